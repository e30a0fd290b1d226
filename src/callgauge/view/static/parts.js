// What several pages are made of.

import { changed, filters, go, link, narrowed, without } from "./address.js";
import { h, select } from "./dom.js";
import { t } from "./wording.js";

/** An option of the command line is set apart, and never broken across lines. */
const withOptions = (text) => text.split(/(--[a-z-]+)/).map((part, n) => (n % 2 ? h("code.option", {}, part) : part));

export const notice = (text, tone = "warn") => h(`p.notice.${tone}`, {}, typeof text === "string" ? withOptions(text) : text);

export const chip = (tag, text = tag.label, href = null) =>
  h(`${href ? "a" : "span"}.chip.${tag.bad ? "bad" : "plain"}`, { href }, text);

export const repeated = (text, n) => (n > 1 ? `${text} ×${n}` : text);

export const withTag = (query, tag) => link("calls", narrowed(filters(query), [tag.facet, tag.value]));

/** A table that becomes a list of cards on a phone. A heading that begins with ">" is of numbers. */
export function table(headings, rows) {
  const kind = (place) => (headings[place].startsWith(">") ? ".number" : "");
  const names = headings.map((heading) => heading.replace(/^>/, ""));
  return h("table", {},
    h("thead", {}, h("tr", {}, names.map((name, place) => h(`th${kind(place)}`, { scope: "col" }, name)))),
    h("tbody", {}, rows.map((cells) =>
      h("tr", {}, cells.map((cell, place) => h(`td${kind(place)}`, { "data-label": names[place] }, cell))))));
}

export function pager(page, query, { page: at, pages }) {
  const to = (number, key) => number >= 1 && number <= pages && h("a.button", { id: key, href: link(page, query, { page: number }) }, t(key));
  return pages > 1 && h("nav.row", {}, to(at - 1, "previous"), h("span.soft", {}, t("page", { at, pages })), to(at + 1, "next"));
}

/** What is amiss with a run, in sentences. */
export const troubles = (run) => [
  run.status !== "finished" && t(`runs.${run.status}`),
  run.damaged > 0 && t("runs.damaged", { n: run.damaged }),
  run.damaged_labels > 0 && t("runs.damaged_labels", { n: run.damaged_labels }),
].filter(Boolean);

/** The controls that say which calls a page is about, and a removable chip for each other condition. */
export function filterBar(page, query, all, reply, ...more) {
  const set = (changes) => go(page, changed(query, { page: null, ...changes }));
  const date = (name) => h("label.field", {}, h("span", {}, t(`filter.${name}`)),
    h("input", { id: name, type: "date", value: query.get(name)?.slice(0, 10),
      // A year that is still being typed is a valid date too.
      onchange: ({ target }) => target.value.startsWith("0") || set({ [name]: target.value }) }));
  const removable = (text, rest) =>
    h("a.chip.chosen", { href: link(page, rest), "aria-label": t("filter.remove", { what: text }) }, text, " ×");
  const chosen = query.getAll("run");
  const chips = [
    chosen.length > 1 && chosen.map((name) => removable(name, without(query, "run", name))),
    reply.tags.map((tag) => removable(tag.label, without(query, tag.facet, tag.value))),
    query.has("label") && removable([t(`labelled.${query.get("label")}`), reply.kind?.label].filter(Boolean).join(": "),
      changed(query, { label: null, facet: null, value: null })),
  ].flat().filter(Boolean);
  const meant = all.runs.filter((run) => !chosen.length || chosen.includes(run.name));
  const amiss = meant.flatMap((run) => troubles(run).map((text) => `${run.name}: ${text}`));
  if (!chosen.length) amiss.push(...all.faults.map(({ name, cause }) => `${name}: ${t("runs.unreadable", { cause })}`));
  return [
    h("form.controls", { role: "search", onsubmit: (event) => { event.preventDefault(); set({ q: event.target.q.value.trim() }); } },
      h("label.field.wide", {}, h("span", {}, t("filter.search")),
        h("input", { id: "search", name: "q", type: "search", value: query.get("q"), placeholder: t("filter.example"),
          onsearch: ({ target }) => target.value || set({ q: null }) })),
      h("button.unseen", { tabindex: -1 }, t("filter.search")),
      all.runs.length > 1 && select("run", t("run"), [["", t("filter.all_runs")], ...all.runs.map(({ name }) => [name, name])],
        chosen.length === 1 ? chosen[0] : "", (run) => set({ run })),
      date("from"), date("to"), more),
    chips.length > 0 && h("p.row", {}, chips),
    amiss.slice(0, 3).map((text) => notice(text)),
    amiss.length > 3 && notice(h("a", { href: link("runs") }, t("runs.more", { n: amiss.length - 3 }))),
  ];
}
