// The ways into the editor: unsaved work, the team's files, and the four starts of a new scenario.

import { changed } from "../changes.js";
import { button, h, slot } from "../dom.js";
import { Failure, ask, scenarioOf, server } from "../server.js";
import { explain, language, moment, t, translated } from "../wording.js";
import { allDrafts, blankForm, discard, edit, isUnsaved } from "./drafts.js";
import { faultList } from "./faults.js";

// In Base64, a file of this size fits in a request.
const MAX_FILE_BYTES = 4 * 2 ** 20;
// It holds a real customer's words, so it is never stored. It outlasts a change of page.
let pasted = "";

async function openFile(file) {
  const unsaved = allDrafts().find((draft) => draft.file === file && isUnsaved(draft));
  if (unsaved) location.hash = `#/edit/${unsaved.id}`;
  else edit(await ask("editor/open", { file }), true);
}

async function copy(id) {
  const draft = await ask("editor/open", { copy_of: id });
  draft.form.title = t("start.copy_title", scenarioOf(id), draft.form.language);
  edit(draft);
}

async function upload(file) {
  if (file.size > MAX_FILE_BYTES) throw new Failure("too_large");
  const bytes = new Uint8Array(await file.arrayBuffer());
  const content = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const draft = await ask("editor/upload", { name: file.name, content });
  draft.form.title ||= file.name.replace(/\.\w+$/, "");
  edit(draft);
}

async function paste() {
  edit({ ...(await ask("editor/paste", { text: pasted, language: language() })), pasted: true });
  pasted = "";
}

/** Gives `[note, attempt]`: `attempt(work)` does the work, and the note says why it failed. */
function noted() {
  const note = h("div.failure", { role: "alert" });
  const show = (failure) => note.replaceChildren(h("div.notice.bad", {},
    failure.code === "faults" ? faultList(translated(failure.reply).faults) : explain(failure)));
  function attempt(work) {
    note.replaceChildren();
    work.catch(show);
  }
  return [note, attempt];
}

/** A button that opens one of the team's files in the editor. */
export function editButton(file, name) {
  const [note, attempt] = noted();
  const label = t("start.edit");
  return [button(label, () => attempt(openFile(file)), { "aria-label": `${label}: ${name}` }), note];
}

function start(name, controls) {
  const [note, attempt] = noted();
  return h("li.card.start", {},
    h("h3", {}, t(`start.${name}`)), h("p.muted", {}, t(`start.${name}.help`)), controls(attempt), note);
}

function ways() {
  const originals = slot("select", { id: "original", "aria-label": t("trainer.scenario") });
  const element = h("ul.cards", {},
    start("blank", () => button(t("start.blank.go"), () => edit({ form: blankForm(language()) }, true), { id: "blank" })),
    start("copy", (attempt) =>
      h("div.row", {}, originals, button(t("start.copy.go"), () => attempt(copy(originals.value)), { id: "copy" }))),
    start("sheet", (attempt) => {
      const onchange = () => attempt(upload(picker.files[0]).finally(() => (picker.value = "")));
      const accept = ".xlsx,.xlsm,.xls,.csv,.tsv,.txt,.yaml,.yml,.json";
      const picker = h("input", { id: "sheet", type: "file", accept, hidden: true, onchange });
      return [button(t("start.sheet.go"), () => picker.click()), picker];
    }),
    start("paste", (attempt) => [
      h("textarea", {
        id: "pasted", spellcheck: "false", placeholder: t("start.paste.example"), "aria-label": t("start.paste"),
        oninput: ({ target }) => (pasted = target.value),
      }, pasted),
      button(t("start.paste.go"), () => attempt(paste()), { id: "paste" }),
    ]));
  const rank = ({ own, language: spoken }) => (own ? 0 : spoken === language() ? 1 : 2);
  const update = () => originals.show(server.status.revision, () =>
    server.scenarios.toSorted((a, b) => rank(a) - rank(b)).map(({ id, title }) => h("option", { value: id }, title)));
  return { element, update };
}

const listed = (name, items) =>
  items.length > 0 && h("section", {}, h("h2", {}, t(name)), h("ul.card.rows.files", {}, items));

function unsavedRow({ id, form, name, updated }) {
  const title = form.title || name || form.questions[0]?.ask || t("start.untitled");
  function onclick() {
    if (confirm(t("start.confirm_discard", { title }))) discard(id);
    changed();
  }
  return h("li", {},
    h("span", {}, h("a", { href: `#/edit/${id}`, lang: form.language }, title), h("small", {}, moment(updated))),
    button(t("start.discard"), onclick, { class: "quiet", "aria-label": `${t("start.discard")}: ${title}` }));
}

const ownRow = ({ title, language: lang, questions, file }) =>
  h("li", {},
    h("span", {}, h("b", { lang }, title), h("small", {}, t("home.questions", { n: questions.length }))),
    editButton(file, title));

export function starts() {
  const [unsaved, own, fresh] = [slot(), slot(), ways()];
  function update() {
    const drafts = allDrafts().filter(isUnsaved);
    unsaved.show(drafts.map(({ id, updated }) => [id, updated]), () => listed("start.unsaved", drafts.map(unsavedRow)));
    own.show(server.status.revision, () => listed("home.own", server.scenarios.filter((one) => one.own).map(ownRow)));
    fresh.update();
  }
  return { elements: [unsaved, own, h("section", {}, h("h2", {}, t("start")), fresh.element)], update };
}
