// The course of a conversation: its start, the customer's lines, the answers, and its end.

import { changed } from "./changes.js";
import { isGrading } from "./grading.js";
import { find, put, remove, update } from "./history.js";
import { askLines, onReturn } from "./server.js";
import { draft } from "./settings.js";

/** By conversation: the line that is arriving, as `{text}`, or its `{failure}`. */
export const arriving = new Map();

onReturn(() => arriving.forEach((line, id) => line.failure && arriving.delete(id)));

/** Start a conversation and open it. `drill` is the ids of the only questions to ask. */
export function begin(scenario, drill = null) {
  const [seed, salt] = crypto.getRandomValues(new Uint32Array(2));
  const now = Date.now();
  const id = now.toString(36) + salt.toString(36);
  const { title, language } = scenario;
  put({
    id, scenario: scenario.id, title, language, started: now, updated: now, seed, drill,
    turns: [], hungUp: false, ended: false, review: null,
  });
  location.hash = `#/talk/${id}`;
}

export const hasAnswers = ({ turns }) => turns.some((turn) => turn.answer != null);

export const awaitsAnswer = ({ id, turns }) =>
  turns.length > 0 && turns.at(-1).answer == null && !arriving.has(id);

/** `timing` is what was measured of a spoken answer, and null for a typed one. */
export const answer = (id, text, timing) =>
  update(id, ({ turns }) => Object.assign(turns.at(-1), { answer: text, timing }));

export function end(id) {
  if (!hasAnswers(find(id))) {
    // An answer that was written but not sent is still there to go on with.
    if (!draft(id, "talk")) remove(id);
    location.hash = "#/";
    return;
  }
  update(id, (conversation) => Object.assign(conversation, { ended: true, review: null }));
  // Without this a browser may clear the history when its disk runs low.
  navigator.storage?.persist();
  location.hash = `#/review/${id}`;
}

export function resume(id) {
  update(id, (conversation) => Object.assign(conversation, { ended: false, review: null }));
  location.hash = `#/talk/${id}`;
}

// Only once they have said goodbye does the customer wait for grades, to see if anything is open.
function isDue(conversation) {
  const last = conversation.turns.at(-1);
  if (conversation.hungUp || conversation.ended || arriving.has(conversation.id)) return false;
  return !last || (last.cue.kind === "closing" ? !isGrading(conversation) : last.answer != null);
}

const exchange = ({ cue, said, answer, grade }) => ({
  cue,
  said,
  answer: answer ?? "",
  missed: (grade?.checkpoints ?? []).filter((point) => point.required && !point.hit).map(({ id }) => id),
});

/** Fetch the customer's next line if it is their turn, and pass its turn to `onLine`. */
export async function advance(conversation, onLine) {
  if (!isDue(conversation)) return;
  const { id, scenario, seed, drill, turns } = conversation;
  const line = { text: "" };
  const turn = { answer: null, grade: null, timing: null, retries: [] };
  const history = turns.map(exchange);
  arriving.set(id, line);
  changed();
  try {
    await askLines("customer", { scenario, seed, only: drill, history }, ({ piece, ...parts }) => {
      line.text += piece ?? "";
      Object.assign(turn, parts);
      changed();
    });
  } catch (failure) {
    line.failure = failure;
    return changed();
  }
  arriving.delete(id);
  // Another tab may have been quicker.
  if (find(id)?.turns.length !== history.length) return changed();
  update(id, (now) => {
    if (turn.cue) now.turns.push(turn);
    else now.hungUp = true;
    // The call may have been ended meanwhile, and its last turn taken for an answer.
    if (turn.cue?.keeps_open) now.review = null;
  });
  if (turn.cue) onLine(turn);
}

export function retryLine(id) {
  arriving.delete(id);
  changed();
}
