// The scenario editor: the form, the trial answer beside it, and saving.

import { changed } from "../changes.js";
import { begin } from "../conversation.js";
import { button, download, h, slot } from "../dom.js";
import { ask, poll, scenarioOf, server } from "../server.js";
import { explain, t, translated } from "../wording.js";
import { findDraft, isKept, isUnsaved, keep, tidy } from "./drafts.js";
import { faultList, mark, placed, storyFaults } from "./faults.js";
import { fields, idOf } from "./fields.js";
import { parts } from "./parts.js";
import { trial } from "./trial.js";

// With no room beside the form, the trial answer stands under the open question.
const narrow = matchMedia("(width < 58rem)");

export function editor(id) {
  let draft = findDraft(id);
  const [body, notes, bar] = [h("div.stack"), slot("div.stack.tight"), slot("div.bar")];
  const element = h("div.editor", {}, h("div.stack.tight", {}, notes, body));
  const trying = trial(() => ({ form: draft.form, question: draft.form.questions[open] }));
  let open = 0;
  let rights = null;
  let isAsking = false;
  let faults = [];
  // Each takes back one removal, and gives its place.
  let undos = [];
  // How the last saving went: `{done}` with a string's key, or `{failure}`.
  let outcome = {};
  let isBusy = false;

  const canSave = () => Boolean(rights?.saves && (draft.file || rights.folder));

  function touch() {
    outcome = {};
    keep(draft);
    changed();
  }

  function onInput(place) {
    const isMended = (fault) => fault.place.every((key, n) => String(key) === String(place[n]));
    for (const fault of faults.filter(isMended)) mark({ ...fault, text: "" });
    faults = faults.filter((fault) => !isMended(fault));
    touch();
  }

  function onChange(place, undo) {
    if (undo) undos.push(undo);
    if (place[0] === "questions") open = place[1] ?? -1;
    faults = [];
    touch();
    draw(idOf(place));
  }

  function onOpen(n) {
    open = n === open ? -1 : n;
    draw(idOf(["questions", n, "open"]));
    changed();
  }

  function draw(focus = document.activeElement.id) {
    const unfolded = [...body.querySelectorAll("details[open]")].map((details) => details.id);
    body.replaceChildren(...parts(fields(draft.form, { onInput, onChange }), open, onOpen));
    for (const name of unfolded) document.getElementById(name)?.setAttribute("open", "");
    const question = body.querySelectorAll(".question")[open];
    if (narrow.matches) question ? question.append(trying.element) : trying.element.remove();
    else element.append(trying.element);
    faults.forEach(mark);
    const target = focus && document.getElementById(focus);
    if (target) (target.querySelector("textarea") ?? target).focus();
  }

  function showFaults(found) {
    faults = found;
    const [{ place }] = found;
    if (place[0] === "questions") open = place[1];
    outcome = { done: "editor.mend" };
    draw(idOf(place));
    document.getElementById(`${idOf(place)}-fault`)?.scrollIntoView({ block: "center" });
  }

  /** Send the draft to `route`, and hand the reply to `take`, which gives the key of what to say. */
  async function send(route, changes, take) {
    if (isBusy) return;
    const question = draft.form.questions[open];
    open = tidy(draft.form).questions.indexOf(question);
    [faults, undos] = [[], []];
    touch();
    draw();
    const unsent = storyFaults(draft.form);
    if (unsent.length) return showFaults(unsent.map(placed));
    isBusy = true;
    const sent = JSON.stringify(draft.form);
    try {
      outcome = { done: take(await ask(route, { ...draft, ...changes }), sent) };
    } catch (failure) {
      const found = (failure.reply?.faults ?? []).map(placed);
      if (found.length && found.every(Boolean)) showFaults(found);
      else outcome = { failure };
    }
    isBusy = false;
    keep(draft);
    changed();
  }

  function save(changes = {}) {
    const isConverted = draft.is_sheet && changes.file !== null && !changes.overwrite;
    if (isConverted && !confirm(t("editor.confirm_sheet", { file: draft.name }))) return;
    send("editor/save", changes, ({ form, ...stored }, sent) => {
      Object.assign(draft, stored, { saved: JSON.stringify(form) });
      // What was typed meanwhile stays, unsaved.
      if (JSON.stringify(draft.form) === sent) adopt(form);
      poll().catch(() => {});
      return "editor.saved";
    });
  }

  /** Take the saved form, which has ids. Its questions stay the same objects, as trials go by them. */
  function adopt(form) {
    const questions = form.questions.map((question, n) => Object.assign(draft.form.questions[n], question));
    draft.form = { ...form, questions };
    draft.saved = JSON.stringify(draft.form);
    draw();
  }

  const downloadFiles = () =>
    send("editor/files", {}, (files) => {
      for (const [name, text] of Object.entries(files)) download(name, text);
      return "editor.downloaded";
    });

  function undo() {
    onChange(undos.pop()());
  }

  function failed(failure) {
    if (failure.code === "faults") return faultList(translated(failure.reply).faults);
    return h("p", {}, explain(failure), failure.code === "changed" && h("span.row", {},
      rights.folder && button(t("editor.save_new"), () => save({ file: null })),
      button(t("editor.overwrite"), () => save({ overwrite: true }))));
  }

  function status() {
    if (isBusy) return t("editor.saving");
    if (outcome.done) return t(outcome.done, { file: draft.name, n: faults.length });
    if (!isUnsaved(draft)) return draft.name ?? "";
    return t(isKept(draft) ? "editor.unsaved" : "editor.unkept");
  }

  function update() {
    const scenario = !isUnsaved(draft) && scenarioOf(draft.scenario);
    const whereTo = rights && (canSave() ? !draft.file && "editor.folder" : "editor.elsewhere");
    notes.show([whereTo, draft.unread, draft.pasted], () => [
      whereTo && h("p.muted", {}, t(whereTo, rights)),
      draft.pasted && h("p.notice", {}, t("editor.pasted")),
      draft.unread?.length > 0 && h("p.notice", {}, t("editor.unread", { names: draft.unread.join(", ") })),
    ]);
    bar.show([status(), outcome, undos.length > 0, canSave(), Boolean(scenario)], () => [
      outcome.failure && h("div.notice.bad", { role: "alert" }, failed(outcome.failure)),
      h("p.status", { role: "status" }, status()),
      undos.length > 0 && button(t("editor.undo"), undo, { id: "undo" }),
      scenario && button(t("editor.practise"), () => begin(scenario)),
      button(t("editor.download"), downloadFiles, { id: "download", class: canSave() ? null : "primary" }),
      canSave() && button(t("editor.save"), () => save(), { id: "save", class: "primary" }),
    ]);
    if (!rights && !isAsking && server.online) askRights();
    trying.update();
  }

  async function askRights() {
    isAsking = true;
    rights = await ask("editor/rights").catch(() => null);
    isAsking = false;
    if (rights) changed();
  }

  /** The same draft may be open in another tab. */
  function onStorage() {
    const stored = findDraft(id);
    if (!(stored?.updated > draft.updated)) return;
    [draft, faults, undos] = [stored, [], []];
    draw(null);
    changed();
  }

  function onKey(event) {
    if (!(event.ctrlKey || event.metaKey) || event.code !== "KeyS") return;
    event.preventDefault();
    if (canSave()) save();
    else downloadFiles();
  }

  const leaving = new AbortController();
  const { signal } = leaving;
  addEventListener("storage", onStorage, { signal });
  addEventListener("keydown", onKey, { signal });
  narrow.addEventListener("change", () => draw(), { signal });
  draw(null);

  return {
    title: t("editor"),
    element: h("div", {}, element, bar),
    update,
    leave() {
      if (!findDraft(id)) keep(draft);
      leaving.abort();
      trying.leave();
    },
  };
}
