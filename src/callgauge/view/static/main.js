// The frame, and which page is in it.

import { filters, here, link } from "./address.js";
import { announcer, button, h } from "./dom.js";
import { call } from "./pages/call.js";
import { calls } from "./pages/calls.js";
import { compare } from "./pages/compare.js";
import { queue, review } from "./pages/review.js";
import { runs } from "./pages/runs.js";
import { trends } from "./pages/trends.js";
import { notice } from "./parts.js";
import { ask } from "./server.js";
import { language, nextLanguage, switchLanguage, t } from "./wording.js";

const TABS = { calls, review, trends, compare, runs };
const PAGES = new Map(Object.entries({ ...TABS, call, queue }));
const POLL_MS = 4000, RETRY_MS = 700;

const header = h("header", {}), news = h("div", { role: "status" }), main = h("main", { tabindex: -1 });
let leaving = new AbortController(), shown, version;

function frame(page, query) {
  const carried = filters(page === "call" ? new URLSearchParams(query.get("list") ?? "") : query);
  const current = page === "call" ? (query.has("queue") ? "review" : "calls") : page;
  const other = nextLanguage();
  document.documentElement.lang = language;
  header.replaceChildren(
    h("a.brand", { href: "#/" }, "callgauge"),
    h("nav", {}, Object.keys(TABS).map((tab) =>
      h("a", { href: link(tab, carried), "aria-current": tab === current && "page" }, t(`tab.${tab}`)))),
    button(other.name, () => { switchLanguage(); show(); }, { id: "language", lang: other.code }));
}

/** Draw the page that the address names. A page is given a signal that fires when it is left. */
async function show() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const { page, query } = here();
  // A control keeps the focus as the page is redrawn. A finding does not, since the call is another.
  const focused = !document.activeElement?.closest(".findings") && document.activeElement?.id;
  frame(page, query);
  main.setAttribute("aria-busy", "true");
  let content;
  try {
    content = await (PAGES.get(page) ?? calls)(query, signal);
  } catch (failure) {
    const passes = ["indexing", "changed"].includes(failure.code);
    if (passes) setTimeout(() => signal.aborted || show(), RETRY_MS);
    content = [notice(failure.message, passes ? "plain" : "bad"), !passes && h("p", {}, h("a", { href: "#/" }, t("calls.all")))];
  }
  if (signal.aborted) return;
  const open = [...main.querySelectorAll("details[id]")].map((details) => [details.id, details.open]);
  main.replaceChildren(...[content].flat(Infinity).filter(Boolean));
  for (const [id, isOpen] of open) document.getElementById(id)?.toggleAttribute("open", isOpen);
  main.removeAttribute("aria-busy");
  news.replaceChildren();
  document.title = `${main.querySelector("h1")?.textContent ?? t("tab.calls")} · callgauge`;
  const place = `${page} ${query.get("page")} ${query.get("call")}`;
  if (shown !== place) scrollTo(0, 0);
  ((focused && document.getElementById(focused)) || main).focus({ preventScroll: true });
  shown = place;
  main.dispatchEvent(new Event("shown"));
}

/** A list is not redrawn under its reader's hands: they are told, and choose when. */
async function poll() {
  const now = document.hidden ? version : (await ask("status").catch(() => ({}))).version;
  if (version && now && now !== version && here().page !== "call") {
    news.replaceChildren(notice([t("news"), " ", button(t("refresh"), show)], "plain"));
  }
  version = now ?? version;
  setTimeout(poll, POLL_MS);
}

document.body.append(header, news, main, announcer);
addEventListener("hashchange", show);
addEventListener("keydown", (event) => {
  const search = document.getElementById("search");
  if (event.key !== "/" || !search || event.target.matches("input, textarea")) return;
  event.preventDefault();
  search.focus();
});
await show();
poll();
