// Verdicts that the trainee thinks wrong, and the file of them that `callgauge calibrate` reads.

import { download } from "./dom.js";
import { answered, askedIn, answersOf, attempts } from "./grading.js";
import { update } from "./history.js";
import { t } from "./wording.js";

function toggle(holder, key) {
  const disputed = holder.disputed ?? [];
  holder.disputed = disputed.includes(key) ? disputed.filter((one) => one !== key) : [...disputed, key];
}

export const toggleDispute = (id, index, nth, point) =>
  update(id, ({ turns }) => toggle(attempts(turns[index])[nth], point));

// A breach shows in its turn and in the summary, so the conversation holds its dispute.
export const breachKey = ({ rule, text, evidence }) => JSON.stringify([rule, text, evidence]);
export const toggleBreach = (id, breach) => update(id, (conversation) => toggle(conversation, breachKey(breach)));

const pointLabels = ({ id, language, turns }) =>
  answered({ turns }).flatMap((turn) =>
    attempts(turn).flatMap(({ answer, grade, disputed }, nth) =>
      (grade?.checkpoints ?? [])
        .filter((point) => disputed?.includes(point.id))
        .map((point) => ({
          id: `${id}-${turn.index + 1}-${nth + 1}-${point.id}`,
          language,
          question: point.earlier ? "" : askedIn(turn),
          answer: point.earlier ? answersOf(turns.slice(0, turn.index)).join("\n") : answer,
          checkpoint: point.content,
          hit: !point.hit,
        }))));

/** A disputed breach says that its rule, written as a checkpoint, was kept. */
function breachLabels({ id, language, turns, review, disputed = [] }) {
  const graded = [review, ...answered({ turns }).flatMap(attempts).map(({ grade }) => grade)];
  const breaches = new Map(graded.flatMap((one) => one?.breaches ?? []).map((one) => [breachKey(one), one]));
  return disputed.filter((key) => breaches.has(key)).map((key, n) => {
    const { rule, text, evidence } = breaches.get(key);
    return {
      id: `${id}-breach-${n + 1}`,
      language,
      question: "",
      answer: evidence || answersOf(turns).join("\n"),
      checkpoint: t(`dispute.${rule}`, { text }, language),
      hit: true,
      rule,
    };
  });
}

/** A conversation's disputed verdicts as labels: each says the opposite of the judge. */
export const labels = (conversation) => [...pointLabels(conversation), ...breachLabels(conversation)];

export const saveLabels = (conversation) =>
  download(
    `callgauge-labels-${conversation.id}.jsonl`,
    labels(conversation).map((label) => `${JSON.stringify(label)}\n`).join(""),
  );
