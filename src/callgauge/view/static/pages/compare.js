// Two runs side by side, down to the calls that changed.

import { go, link, note } from "../address.js";
import { h, select } from "../dom.js";
import { chip, notice, pager, repeated, table, withTag } from "../parts.js";
import { ask } from "../server.js";
import { count, figure, range, t } from "../wording.js";

const MOVED = ["worse", "better", "changed", "possibly worse", "possibly better", "possibly changed"];
const TONES = { worse: "bad", better: "good", "possibly worse": "warn" };

export async function compare(asked, signal) {
  const { runs } = await ask("runs");
  if (runs.length < 2) return [h("h1", {}, t("compare.title")), h("p.soft", {}, t("compare.needs_two"))];
  const earlier = (run) => runs.slice(runs.indexOf(run) + 1).find(({ command }) => command === run.command);
  const latest = runs.find(({ name }) => name === (asked.get("after") ?? asked.get("run"))) ?? runs.find(earlier) ?? runs[0];
  const names = {
    before: asked.get("before") ?? (earlier(latest) ?? runs.find((run) => run !== latest)).name,
    after: asked.get("after") ?? latest.name,
  };
  if (!signal.aborted) note(names);
  const query = new URLSearchParams({ ...names, page: asked.get("page") ?? 1 });
  const found = await ask("compare", query);
  const moved = MOVED.flatMap((verdict) => found.figures.filter((each) => each.verdict === verdict));
  const steady = found.figures.filter((each) => !moved.includes(each));
  const named = (key, tags) => tags.length > 0 && [h("span.soft", {}, t(`compare.${key}`)), tags.map((tag) => chip({ ...tag, bad: tag.bad && key === "gained" }, repeated(tag.label, tag.count)))];
  return [
    h("h1", {}, t("compare.title")),
    h("div.controls", {}, ["before", "after"].map((side) => select(side, t(`compare.${side}`),
      runs.map(({ name }) => [name, name]), names[side], (name) => go("compare", names, { [side]: name })))),
    found.warnings.map((text) => notice(text)),
    found.figures.length > 0 && [
      h("h2", {}, t("compare.moved")),
      moved.length ? figures(moved) : h("p.soft", {}, t("compare.none_moved")),
      steady.length > 0 && h("details", { id: "steady" }, h("summary", {}, t("compare.steady", { n: steady.length })), figures(steady))],
    h("h2", {}, t("compare.counts")), counts(found.counts, names),
    h("h2", {}, t("compare.calls")),
    h("p.soft", {}, found.shared ? t("compare.changed", { n: found.shared, changed: found.changed }) : t("compare.none_shared")),
    found.changed > 0 && table([t("calls.call"), t("compare.change"), ""], found.calls.map((call) => [
      call.name, ["gained", "lost"].map((key) => h("div.row", {}, named(key, call[key]))),
      h("div.row", {}, ["before", "after"].map((side) => h("a", { href: link("call", call[side]) }, t(`compare.${side}`))))])),
    pager("compare", query, found),
  ];
}

const figures = (rows) => table(
  [t("trends.metric"), ...["before", "after", "change"].map((key) => `>${t(`compare.${key}`)}`), `>${t("interval")}`, t("compare.verdict")],
  rows.map(({ label, unit, before, after, change, ci, verdict }) => [
    label, figure(before, unit), figure(after, unit), change != null && figure(change, unit, "exceptZero"),
    range(ci, unit, "exceptZero"), h(`span.chip.${TONES[verdict] ?? "plain"}`, {}, t(`verdict.${verdict}`))]));

function counts(sides, names) {
  const key = ({ facet, value }) => JSON.stringify([facet, value]);
  const kinds = [...new Map(sides.flat().map((tag) => [key(tag), tag])).values()];
  return table([t("review.kind"), `>${t("compare.before")}`, `>${t("compare.after")}`], kinds.map((kind) => [
    kind.label,
    ...[names.before, names.after].map((run, side) => {
      const calls = sides[side].find((tag) => key(tag) === key(kind))?.calls;
      return calls ? h("a", { href: withTag(new URLSearchParams({ run }), kind) }, count(calls)) : "–";
    })]));
}
