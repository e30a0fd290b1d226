// The history as a file, to keep or to take to another browser.

import { hasAnswers } from "./conversation.js";
import { download } from "./dom.js";
import { FORMAT_VERSION, all, covers, find, put } from "./history.js";
import { relink } from "./relink.js";
import { Failure } from "./server.js";

const FORMAT = "callgauge-practice";
// Ten years of daily practice are smaller.
const MAX_BYTES = 200 * 2 ** 20;

const text = (value) => typeof value === "string";
const number = (value) => Number.isFinite(value);
const flag = (value) => typeof value === "boolean";
const oneOf = (...values) => (value) => values.includes(value);
const maybe = (fits) => (value) => value == null || fits(value);
const list = (fits) => (value) => Array.isArray(value) && value.every(fits);
const record = (fields) => (value) =>
  value != null && Object.entries(fields).every(([name, fits]) => fits(value[name]));

const breach = record({ comment: text, evidence: text });
const remarks = list(record({ comment: text, turns: list(number) }));
const grade = record({
  score: maybe(number),
  explanation: text,
  breaches: list(breach),
  checkpoints: list(record({
    id: text, label: text, content: text, evidence: text, comment: text,
    required: maybe(flag), hit: maybe(flag),
  })),
});
const attempt = { answer: maybe(text), grade: maybe(grade), disputed: maybe(list(text)) };
const turn = record({
  ...attempt,
  cue: record({ kind: oneOf("question", "follow_up", "closing"), text, question: maybe(text), asked: maybe(text) }),
  said: text,
  timing: maybe(record({ response_ms: maybe(number), talked_over: maybe(flag) })),
  retries: list(record({ ...attempt, answer: text })),
});
const conversation = record({
  id: (value) => text(value) && /^\w+$/.test(value),
  scenario: text,
  title: text,
  language: oneOf("ko", "en"),
  started: number,
  updated: number,
  seed: number,
  drill: maybe(list(text)),
  turns: list(turn),
  hungUp: flag,
  ended: flag,
  disputed: maybe(list(text)),
  review: maybe(record({
    score: maybe(number), grade: maybe(oneOf("A", "B", "C", "D")), explanation: text,
    breaches: list(breach), strengths: remarks, weaknesses: remarks, habits: remarks,
    not_asked: maybe(list(text)),
  })),
});

export function exportHistory() {
  const archive = { format: FORMAT, version: FORMAT_VERSION, conversations: all().filter(hasAnswers) };
  download(`${FORMAT}-${new Date().toLocaleDateString("sv")}.json`, JSON.stringify(archive));
}

/** What to store of an imported conversation, if anything, so that neither copy loses an answer. */
function merged(theirs) {
  const mine = find(theirs.id);
  if (!mine) return [theirs];
  if (covers(theirs, mine)) return covers(mine, theirs) && mine.updated >= theirs.updated ? [] : [theirs];
  return covers(mine, theirs) ? [] : merged({ ...theirs, id: `${theirs.id}_` });
}

/** Add a file's conversations, all or none, and count them. */
export async function importHistory(file) {
  const archive = file.size <= MAX_BYTES && (await new Response(file).json().catch(() => null));
  if (archive?.format !== FORMAT) throw new Failure("not_history", file.name);
  if (archive.version > FORMAT_VERSION) throw new Failure("newer_history", file.name);
  if (!list(conversation)(archive.conversations)) throw new Failure("damaged_history", file.name);
  // Each is held before the next is merged, since a file may have two copies of one.
  const added = await Promise.all(archive.conversations.flatMap((theirs) => merged(theirs).map(put)));
  relink();
  return added.length;
}
