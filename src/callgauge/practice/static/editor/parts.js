// The parts of the editor's form. `f` is what `fields` gives.

import { h } from "../dom.js";
import { languageNames, t } from "../wording.js";
import { blankCheckpoint, blankQuestion } from "./drafts.js";
import { idOf } from "./fields.js";

const MANNERS = ["calm", "anxious", "impatient", "angry"];

const part = (name, ...boxes) => h("section", {}, h("h2", {}, t(`editor.${name}`)), boxes);
const card = (...boxes) => h("div.card.boxes", {}, boxes);
const pair = (...boxes) => h("div.pair", {}, boxes);
const heading = (name) => h("div", {}, h("h3", {}, t(`editor.${name}`)), h("small", {}, t(`editor.${name}.help`)));

function checkpoint(f, place) {
  const name = t("editor.checkpoint", { n: place.at(-1) + 1 });
  const needs = [[null, t("editor.required.auto")], [true, t("required")], [false, t("optional")]];
  return h("li.item.boxes", { id: idOf(place), role: "group", "aria-label": name },
    h("div.row.spread", {}, h("span.label", {}, name), f.remove(place, name)),
    f.text([...place, "content"], "content"),
    pair(f.text([...place, "label"], "label"), f.choice([...place, "required"], "required", needs)),
    h("details", { id: idOf([...place, "more"]) },
      h("summary", {}, t("editor.more")),
      pair(f.text([...place, "why"], "why"), f.text([...place, "follow_up"], "follow_up"))));
}

/** The question that is open is the one that the trial answer is for. */
function question(f, { ask, checkpoints }, n, isOpen, onOpen) {
  const place = ["questions", n];
  const name = t("editor.question", { n: n + 1 });
  return h("li.card.question", { id: idOf(place) },
    h("h3", {}, h("button", { id: idOf([...place, "open"]), "aria-expanded": String(isOpen), onclick: () => onOpen(n) },
      h("span.label", {}, name), !isOpen && h("span", { lang: f.form.language }, ask))),
    isOpen && h("div.boxes", {},
      f.text([...place, "ask"], "ask"),
      f.lines([...place, "alternatives"], "alternatives"),
      heading("checkpoints"),
      h("p.fault", { id: `${idOf([...place, "checkpoints"])}-fault` }),
      h("ol.boxes", {}, checkpoints.map((_, m) => checkpoint(f, [...place, "checkpoints", m]))),
      f.add([...place, "checkpoints"], "checkpoints", blankCheckpoint, "content"),
      h("h3", {}, t("guide")),
      f.lines([...place, "hints"], "hints"),
      f.text([...place, "example"], "example", true),
      f.text([...place, "guide"], "notes", true),
      h("div.row.foot", {}, f.move(place, -1), f.move(place, 1), f.remove(place, name))));
}

/** A list whose items each have two boxes. */
const rows = (f, place, name, blank, boxes) => [
  heading(name),
  h("ul.boxes", {}, f.form[place[0]][place[1]].map((_, n) =>
    h("li.item.entry", { id: idOf([...place, n]) },
      pair(Object.entries(boxes).map(([key, label]) => f.text([...place, n, key], label))),
      f.remove([...place, n], `${t(`editor.${name}`)} ${n + 1}`)))),
  f.add(place, name, blank, Object.keys(boxes)[0]),
];

const rules = (f, key) =>
  rows(f, ["compliance", key], key, () => ({ text: "", why: "" }), { text: "rule", why: "rule_why" });

export const parts = (f, open, onOpen) => [
  part("call", card(
    pair(f.text(["title"], "title"), f.choice(["language"], "language", languageNames())),
    f.text(["briefing"], "briefing", true))),
  part("questions",
    h("ol.boxes", {}, f.form.questions.map((one, n) => question(f, one, n, n === open, onOpen))),
    f.add(["questions"], "questions", blankQuestion, "ask")),
  part("story", card(
    f.text(["customer", "persona"], "persona"),
    pair(
      f.text(["customer", "goal"], "goal"),
      f.choice(["customer", "manner"], "manner", MANNERS.map((name) => [name, t(`editor.manner.${name}`)]))),
    pair(f.text(["customer", "opening"], "opening"), f.text(["customer", "closing"], "closing")),
    f.lines(["customer", "constraints"], "constraints"),
    rows(f, ["customer", "knows"], "knows", () => ["", ""], { 0: "asked_for", 1: "they_say" }))),
  part("rules", card(rules(f, "never_say"), rules(f, "must_say"))),
];
