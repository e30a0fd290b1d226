// The list of calls, beside a summary in which each count is a filter.

import { changed, go, link, narrowed } from "../address.js";
import { h, select } from "../dom.js";
import { chip, filterBar, pager, repeated, table } from "../parts.js";
import { ask } from "../server.js";
import { clock, count, figure, t } from "../wording.js";

const SORTS = ["-faults", "-time", "time", "-slowest", "-duration", "score"];
const MANY = ["fault", "signal", "event", "timing", "unsure"];
const MARKS = ["any", "right", "wrong", "missed", "note"];

export async function calls(query) {
  const [all, list] = await Promise.all([ask("runs"), ask("calls", query)]);
  const set = (changes) => go("calls", changed(query, { page: null, ...changes }));
  const sorts = [
    ...SORTS.map((sort) => [sort, t(`sort.${sort}`)]),
    ...list.facets.filter(({ facet }) => !MANY.includes(facet)).map(({ facet, label }) => [facet, label]),
  ];
  return [
    h("h1", {}, t("calls.count", { n: list.total })),
    filterBar("calls", query, all, list,
      select("label", t("labelled.title"), [["", t("labelled.all")], ...MARKS.map((mark) => [mark, t(`labelled.${mark}`)])],
        query.get("label") ?? "", (label) => set({ label })),
      select("sort", t("sort.title"), sorts, query.get("sort") ?? SORTS[0], (sort) => set({ sort }))),
    !list.total ? h("p.soft", {}, t("calls.none")) : h("div.beside", {},
      h("details.summary", { id: "summary", open: matchMedia("(min-width: 60rem)").matches },
        h("summary", {}, t("calls.summary")), list.facets.map((facet) => counts(facet, query, list.total))),
      h("section", {}, rows(list.calls, query, all.runs.length > 1 && query.getAll("run").length !== 1), pager("calls", query, list))),
  ];
}

function counts({ facet, label, values }, query, total) {
  const line = (tag) => {
    const row = h(`a.count.${tag.bad ? "bad" : "plain"}`, { href: link("calls", narrowed(query, [facet, tag.value])) },
      h("span", {}, tag.name), h("b", {}, count(tag.calls)));
    row.style.setProperty("--share", `${(100 * tag.calls) / total}%`);
    return row;
  };
  const open = !["event", "timing"].includes(facet) && !(facet.startsWith("meta.") && values.length > 8);
  return h("details", { id: `facet ${facet}`, open }, h("summary", {}, label), values.map(line));
}

/** What was found in a call, briefly. A score stands for its result, and many failed checks are counted. */
function chips({ tags, score }) {
  const checks = tags.filter(({ facet, bad }) => bad && facet.includes("."));
  const rest = tags.filter((tag) => !(tag.facet === "result" && score != null) && !(checks.length > 2 && checks.includes(tag)));
  const text = ({ facet, name, label, count: n }) =>
    repeated(["outcome", "reason", "cause"].includes(facet) ? name : label, n);
  return [rest.map((tag) => chip(tag, text(tag))), checks.length > 2 && chip(checks[0], t("calls.failed_checks", { n: checks.length }))];
}

function rows(found, query, withRun) {
  const has = (name) => found.some((call) => call[name] != null);
  const columns = [
    [t("calls.call"), (call) => [
      h("a.name", { href: link("call", { run: call.run, call: call.key }, { list: String(changed(query, { page: null })) }) }, call.name),
      h("small", {}, withRun && `${call.run} · `, h("time", {}, call.time.slice(0, 16)))]],
    [t("calls.found"), (call) => [
      h("div.row", {}, chips(call)),
      call.snippet && h("p.snippet", {}, "…", call.snippet[0], h("mark", {}, call.snippet[1]), call.snippet[2], "…")]],
    has("score") && [`>${t("score")}`, (call) => call.score != null && figure(Math.round(call.score))],
    has("slowest") && [`>${t("calls.slowest")}`, (call) => call.slowest != null && figure(1000 * call.slowest, "ms")],
    has("duration") && [`>${t("calls.length")}`, (call) => call.duration > 0 && clock(call.duration)],
  ].filter(Boolean);
  return table(columns.map(([heading]) => heading), found.map((call) => columns.map(([, cell]) => cell(call))));
}
