// Scenarios that are being written. Each is stored in this browser at every keystroke.
//
// A draft is the server's `Draft` with `id`, `updated`, and `saved`: its form, as JSON, when nothing
// in it was unsaved.

const PREFIX = "callgauge.1.scenario.";
// Those that the browser refused to store.
const unstored = new Map();

export const blankCheckpoint = () => ({ id: "", label: "", content: "", required: null, why: "", follow_up: "" });
export const blankQuestion = () =>
  ({ id: "", ask: "", alternatives: [], checkpoints: [blankCheckpoint()], hints: [], example: "", guide: "" });
export const blankForm = (language) => ({
  language,
  title: "",
  briefing: "",
  customer: { persona: "", goal: "", manner: "calm", opening: "", closing: "", knows: [], constraints: [] },
  compliance: { never_say: [], must_say: [] },
  questions: [blankQuestion()],
});

const isBlank = (value) =>
  typeof value === "string"
    ? !value.trim()
    : Object.entries(value ?? {}).every(([key, part]) => key === "id" || isBlank(part));

function filled(items, blank) {
  const kept = items.filter((item) => !isBlank(item));
  return kept.length || !blank ? kept : [items[0] ?? blank()];
}

/** Take the empty rows out of a form. It keeps a question, and each question a checkpoint. */
export function tidy(form) {
  form.questions = filled(form.questions, blankQuestion);
  for (const question of form.questions) question.checkpoints = filled(question.checkpoints, blankCheckpoint);
  for (const key of Object.keys(form.compliance)) form.compliance[key] = filled(form.compliance[key]);
  form.customer.knows = filled(form.customer.knows);
  return form;
}

export const isUnsaved = ({ form, saved }) => JSON.stringify(form) !== saved;
export const isKept = ({ id }) => !unstored.has(id);

export function keep(draft) {
  draft.updated = Date.now();
  try {
    localStorage.setItem(PREFIX + draft.id, JSON.stringify(draft));
    unstored.delete(draft.id);
  } catch {
    unstored.set(draft.id, draft);
  }
}

export function findDraft(id) {
  try {
    return unstored.get(id) ?? JSON.parse(localStorage.getItem(PREFIX + id));
  } catch {
    return null;
  }
}

export function allDrafts() {
  const ids = new Set(unstored.keys());
  try {
    for (const key of Object.keys(localStorage)) if (key.startsWith(PREFIX)) ids.add(key.slice(PREFIX.length));
  } catch {
    // Then all of them are in `unstored`.
  }
  return [...ids].map(findDraft).filter(Boolean).sort((a, b) => b.updated - a.updated);
}

export function discard(id) {
  if (!unstored.delete(id)) localStorage.removeItem(PREFIX + id);
}

/** Show a new draft in the editor. With `isSaved`, nothing in it would be missed if it were left. */
export function edit(fields, isSaved = false) {
  for (const old of allDrafts()) if (!isUnsaved(old)) discard(old.id);
  const id = Date.now().toString(36);
  tidy(fields.form);
  keep({ ...fields, id, saved: isSaved ? JSON.stringify(fields.form) : null });
  location.hash = `#/edit/${id}`;
}

addEventListener("beforeunload", (event) => [...unstored.values()].some(isUnsaved) && event.preventDefault());
