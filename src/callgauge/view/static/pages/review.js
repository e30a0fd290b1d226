// The queues of findings to check, and how often each kind has proved right.

import { changed, filters, go, link } from "../address.js";
import { h, select } from "../dom.js";
import { filterBar, notice, table, withTag } from "../parts.js";
import { ask, url } from "../server.js";
import { count, figure, range, t } from "../wording.js";

const SIZES = ["10", "30", "100", "300"];

/** The findings that were passed over in this tab, which a queue does not offer again. */
export const skipped = new Set();
export const nameOf = ({ run, call, at }) => JSON.stringify([run, call, Number(at)]);

export async function review(query) {
  skipped.clear();
  const [all, found] = await Promise.all([ask("runs"), ask("review", query)]);
  const card = (name) => h("section.card", {},
    h("h2", {}, t(`review.${name}`)), h("p.soft", {}, t(`review.${name}_about`)),
    h("p", {}, found.left[name]
      ? h("a.button.main", { id: name, href: link("queue", query, { queue: name, facet: null, value: null }) }, t("review.start", { n: found.left[name] }))
      : t("review.empty")));
  return [
    h("h1", {}, t("review.title")),
    filterBar("review", query, all, found,
      select("size", t("review.size"), SIZES.map((size) => [size, size]), query.get("size") ?? "30", (size) => go("review", query, { size }))),
    h("div.pair", {}, card("sample"), card("unsure")),
    h("h2", {}, t("review.precision")), h("p.soft", {}, t("review.precision_about")),
    table([t("review.kind"), `>${t("review.found")}`, `>${t("review.right")}`, `>${t("interval")}`, `>${t("review.all")}`, `>${t("labelled.missed")}`, ">"],
      found.kinds.map((kind) => row(kind, query))),
    found.for_calibrate > 0 && h("section.card", {},
      h("h2", {}, t("review.calibrate")), h("p", {}, t("review.calibrate_about"), " ", h("code", {}, "callgauge calibrate calibration.jsonl")),
      h("p", {}, h("a.button", { href: url("calibration", filters(query)), download: "calibration.jsonl" }, t("review.download", { n: found.for_calibrate })))),
  ];
}

function row(kind, query) {
  const { facet, value, sampled, labelled } = kind;
  const marked = (label, text) => h("a", { href: link("calls", filters(query), { label, facet, value }) }, text);
  const wrong = labelled.of - labelled.count;
  return [
    kind.label,
    kind.found > 0 && h("a", { href: withTag(query, kind) }, count(kind.found)),
    sampled.of > 0 && [h("b", {}, figure(sampled.rate, "percent")), ` (${sampled.count}/${sampled.of})`],
    range(sampled.ci, "percent"),
    labelled.of > 0 && [marked("right", t("review.n_right", { n: labelled.count })), " · ", marked("wrong", t("review.n_wrong", { n: wrong }))],
    kind.missed > 0 && marked("missed", count(kind.missed)),
    sampled.of < Math.min(kind.found, query.get("size") ?? 30) && h("a", { href: link("queue", query, { queue: "sample", facet, value }) }, t("review.check")),
  ];
}

/** Not a page of its own: it leads to the next finding of a queue. */
export async function queue(query, signal) {
  const { left, next } = await ask("queue", query);
  const first = next.find((each) => !skipped.has(nameOf(each)));
  const rest = changed(query, { queue: null });
  if (first && !signal.aborted) location.replace(link("call", first, { queue: query.get("queue"), list: String(rest), left }));
  if (first) return [];
  return [
    h("h1", {}, t("review.title")), notice(t(left ? "review.only_skipped" : "review.done", { n: left }), "good"),
    h("p", {}, h("a.button.main", { href: link("review", rest, { facet: null, value: null }) }, t("review.precision"))),
  ];
}
