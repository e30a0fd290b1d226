// Keeps the history with its questions and checkpoints when their ids change: a sheet's id comes
// from its words, which may be corrected, and older history knows a sheet's rows by position.

import { attempts } from "./grading.js";
import { all, put } from "./history.js";
import { scenarioOf } from "./server.js";

const ALIKE = 0.75;

/**
 * The id that each of the `past` items has among the `present` ones. The tests are tried in order,
 * the surest first. An item that is gone keeps its id, unless that now belongs to another.
 */
function match(past, present, tests) {
  const [ids, free] = [new Map(), new Set(present)];
  for (const test of tests) {
    for (const old of past) {
      const found = !ids.has(old.id) && [...free].find((now) => test(old, now));
      if (!found) continue;
      ids.set(old.id, found.id);
      free.delete(found);
    }
  }
  const taken = new Set(ids.values());
  for (const { id } of past) if (!ids.has(id)) ids.set(id, taken.has(id) ? `${id} (gone)` : id);
  return ids;
}

const same = (key) => (old, now) => old[key] === now[key];
const both = (first, second) => (old, now) => first(old, now) && second(old, now);

/** The length of the question's longest wording in a line, which may begin with a greeting. */
const wordingIn = (text, { wordings }) =>
  Math.max(0, ...wordings.filter((one) => text === one || text.endsWith(` ${one}`)).map((one) => one.length));

function sharesPoints({ points }, { checkpoints }) {
  const shared = points.filter((old) => checkpoints.some((now) => now.content === old.content));
  return 2 * shared.length > Math.max(points.length, checkpoints.length);
}

/** For a question that has no grade to know it by: most of a wording's letter pairs end the line. */
function isReworded({ text, points }, { wordings }) {
  const pairs = (words) => [...words].slice(1).map((letter, n) => words[n] + letter);
  return points.length === 0 && wordings.some((one) =>
    pairs(one).filter((pair) => text.slice(-2 * one.length).includes(pair)).length >= ALIKE * one.length);
}

/** `renamed` has the ids that earlier conversations were given. */
function questionIds(turns, questions, renamed) {
  const past = turns
    .filter(({ cue }) => cue.kind === "question")
    .map(({ cue }) => ({
      id: cue.question,
      text: cue.text,
      points: turns.find((turn) => turn.cue.question === cue.question && turn.grade)?.grade.checkpoints ?? [],
      longest: Math.max(1, ...questions.map((now) => wordingIn(cue.text, now))),
    }));
  const sameWords = (old, now) => wordingIn(old.text, now) === old.longest;
  const asBefore = (old, now) => old.points.length === 0 && renamed.get(old.id) === now.id;
  return match(past, questions, [both(same("id"), sameWords), sameWords, same("id"), sharesPoints, asBefore, isReworded]);
}

function relinkAttempt(attempt, { id, checkpoints }) {
  const { grade, disputed } = attempt;
  if (!grade) return;
  const tests = [both(same("id"), same("content")), same("content"), same("id"), same("label")];
  const ids = match(grade.checkpoints, checkpoints, tests);
  grade.question = id;
  for (const point of grade.checkpoints) point.id = ids.get(point.id);
  if (disputed) attempt.disputed = disputed.map((point) => ids.get(point) ?? point);
}

/** Give the whole history the ids that the scenarios now have. Nothing but ids is changed. */
export function relink() {
  // By scenario. A drill names questions that it has not asked yet, but an earlier call has.
  const renamed = new Map();
  for (const conversation of all()) {
    const { scenario, turns, drill } = conversation;
    const questions = scenarioOf(scenario)?.questions;
    if (!questions) continue;
    const before = JSON.stringify(conversation);
    const earlier = renamed.get(scenario) ?? new Map();
    const ids = new Map([...earlier, ...questionIds(turns, questions, earlier)]);
    renamed.set(scenario, ids);
    conversation.drill = drill && drill.map((id) => ids.get(id) ?? id);
    for (const turn of turns.filter(({ cue }) => ids.has(cue.question))) {
      const id = (turn.cue.question = ids.get(turn.cue.question));
      const question = questions.find((now) => now.id === id) ?? { id, checkpoints: [] };
      for (const attempt of attempts(turn)) relinkAttempt(attempt, question);
    }
    if (JSON.stringify(conversation) !== before) put(conversation);
  }
}
