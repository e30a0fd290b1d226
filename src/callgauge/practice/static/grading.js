// Having answers graded and conversations summed up. What is still to do is read off the
// history, so a reload picks it up again.

import { changed } from "./changes.js";
import { all, find, update } from "./history.js";
import { ask, onReturn, server } from "./server.js";
import { explain } from "./wording.js";

// A browser opens six connections to a server. Grades that wait, as they do while the judge
// downloads, must leave some for the customer's lines.
const AT_ONCE = 2;
const underWay = new Set();
/** By conversation, why its review could not be had. */
export const reviewFailures = new Map();

/** The turns that have an answer to grade, each with its `index` among all turns. */
export const answered = (conversation) =>
  conversation.turns
    .map((turn, index) => ({ ...turn, index }))
    .filter(({ grade, index }) => mayBeAnswer(conversation, index) && (grade || isHeard(conversation, index)));

/** A greeting or a question of the trainee's is none: the customer's next line keeps theirs open. */
export const mayBeAnswer = ({ turns }, index) =>
  Boolean(turns[index].cue.question) && turns[index].answer != null && !turns[index + 1]?.cue.keeps_open;

const isHeard = ({ turns, ended, hungUp }, index) => index + 1 < turns.length || ended || hungUp;

/** The words of the question that a turn's answer is to. */
export const askedIn = ({ cue, said }) => (cue.keeps_open ? cue.asked : said);

/** A turn's first attempt, which is the turn itself, and then its retries. */
export const attempts = (turn) => [turn, ...turn.retries];
export const isGrading = (conversation) => answered(conversation).some((turn) => !turn.grade);
export const answersOf = (turns) => turns.map((turn) => turn.answer).filter((text) => text != null);

/** The grade of an answer. A failure gives an ungraded one. */
export const gradeAnswer = (attempt, route = "grade") =>
  ask(route, attempt).catch((failure) => ({
    question: attempt.question,
    asked: attempt.asked ?? "",
    answer: attempt.answer,
    score: null,
    explanation: explain(failure),
    breaches: [],
    checkpoints: [],
    failed: { code: failure.code, reply: failure.reply },
    offline: failure.code === "offline",
  }));

/** Set or, with null, clear the grade of a turn's `nth` attempt. Only the first is in the review. */
export const setGrade = (id, index, nth, grade) =>
  update(id, (conversation) => {
    attempts(conversation.turns[index])[nth].grade = grade;
    if (nth === 0) conversation.review = null;
  });

export const addRetry = (id, index, answer) =>
  update(id, ({ turns }) => turns[index].retries.push({ answer, grade: null }));

function eachAttempt(visit) {
  for (const conversation of all()) {
    for (const turn of answered(conversation)) {
      attempts(turn).forEach((attempt, nth) => visit(conversation, turn, attempt, nth));
    }
  }
}

async function once(key, work) {
  if (underWay.has(key) || underWay.size >= AT_ONCE) return;
  underWay.add(key);
  await work();
  underWay.delete(key);
  changed();
}

async function grade({ id, scenario, turns }, { cue, said, index }, { answer }, nth) {
  const asked = askedIn({ cue, said });
  const earlier = answersOf(turns.slice(0, index));
  const result = await gradeAnswer({ scenario, question: cue.question, asked, answer, earlier });
  await setGrade(id, index, nth, result);
}

async function review(conversation) {
  const { id, scenario, drill, updated } = conversation;
  const turns = answered(conversation).map((turn) => turn.grade);
  try {
    const result = await ask("review", { scenario, turns, said: answersOf(conversation.turns), drill: !!drill });
    if (find(id)?.updated === updated) await update(id, (now) => (now.review = result));
  } catch (failure) {
    reviewFailures.set(id, failure);
  }
}

/** Start whatever grading and summing up is due. */
export function catchUp() {
  if (!server.online || document.hidden) return;
  eachAttempt((conversation, turn, attempt, nth) => {
    const key = `${conversation.id} ${turn.index} ${nth}`;
    if (!attempt.grade) once(key, () => grade(conversation, turn, attempt, nth));
  });
  for (const one of all()) {
    const isDue = one.ended && !one.review && !isGrading(one) && !reviewFailures.has(one.id);
    if (isDue) once(one.id, () => review(one));
  }
}

export function retryReview(id) {
  reviewFailures.delete(id);
  changed();
}

onReturn(() => {
  reviewFailures.clear();
  eachAttempt(({ id }, { index }, attempt, nth) => attempt.grade?.offline && setGrade(id, index, nth, null));
});
