// Starts the page, and shows the screen that the address names.
//
// A view is `{title, element, update}`, and may have `lang` (of its title), `lead`, `beside` (its
// title), `focus` (what to focus first) and `leave`.

import { changed, onChange } from "./changes.js";
import { announcer, h } from "./dom.js";
import { findDraft } from "./editor/drafts.js";
import { editor } from "./editor/view.js";
import { catchUp } from "./grading.js";
import { find, openHistory } from "./history.js";
import { relink } from "./relink.js";
import { onCatalogue, watchServer } from "./server.js";
import { frame } from "./views/frame.js";
import { home } from "./views/home.js";
import { progress } from "./views/progress.js";
import { review } from "./views/review.js";
import { talk } from "./views/talk.js";
import { trainer } from "./views/trainer.js";
import { language } from "./wording.js";

const VIEWS = { home, talk, review, progress, trainer, editor };
const shell = frame();
const screen = h("div.screen");
// A second click this soon and this near is the other half of a double click or tap.
const DOUBLE_MS = 500;
const DOUBLE_PX = 4;
let shown = null;
let lastClick = null;

/** The view to show, and its conversation. Whether that has ended decides between two views. */
function route() {
  const [, name, id] = location.hash.split("/");
  if (name === "progress" || name === "trainer") return { name };
  // An open editor keeps its draft, even if another tab has discarded it.
  if (name === "edit") return shown?.id === id || findDraft(id) ? { name: "editor", id } : { name: "trainer" };
  const conversation = find(id);
  return conversation ? { name: conversation.ended ? "review" : "talk", id } : { name: "home" };
}

function open(name, id, key) {
  const isFirst = !shown;
  const hasMoved = document.body.dataset.view !== name || shown.id !== id;
  shown?.view.leave?.();
  const view = VIEWS[name](id);
  const heading = h("h1", { tabindex: -1, lang: view.lang }, view.title);
  shown = { key, id, view };
  document.title = `${view.title} · callgauge`;
  document.body.dataset.view = name;
  announcer.replaceChildren();
  screen.replaceChildren(
    h("div.title", {}, h("div", {}, heading, view.lead && h("p.lead", {}, view.lead)), h("div.row", {}, view.beside)),
    view.element);
  if (!hasMoved) return;
  // On a phone, focusing the box would cover the customer's first line with the keyboard.
  const first = matchMedia("(pointer: fine)").matches && view.focus;
  (first || (isFirst ? null : heading))?.focus({ preventScroll: true });
  scrollTo(0, 0);
}

/** A double click's first half may change the screen. Its second must not press what is there now. */
function onClick(event) {
  const { detail, timeStamp, x, y } = event;
  const last = lastClick;
  const isSoon = last && timeStamp - last.timeStamp < DOUBLE_MS && Math.hypot(x - last.x, y - last.y) < DOUBLE_PX;
  const isSecond = last && detail > 0 && (detail > 1 || isSoon);
  if (isSecond && last.hash !== location.hash) {
    event.preventDefault();
    event.stopPropagation();
  } else lastClick = { timeStamp, x, y, hash: location.hash };
}

function refresh() {
  const { name, id } = route();
  const key = [name, id, language()].join();
  shell.update(name === "editor" ? "trainer" : name);
  if (key !== shown?.key) open(name, id, key);
  shown.view.update();
  catchUp();
}

await openHistory();
onCatalogue(relink);
await watchServer();
document.body.append(shell.header, h("main", {}, shell.about, screen), announcer);
onChange(refresh);
addEventListener("click", onClick, { capture: true });
addEventListener("hashchange", changed);
document.addEventListener("visibilitychange", changed);
refresh();
