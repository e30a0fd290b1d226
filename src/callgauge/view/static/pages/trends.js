// One figure over runs, days or segments.

import { filters, go, link, narrowed } from "../address.js";
import { chart } from "../chart.js";
import { h, select } from "../dom.js";
import { filterBar, notice, table } from "../parts.js";
import { ask } from "../server.js";
import { count, figure, range, t } from "../wording.js";

const PERIODS = ["run", "hour", "day", "week", "month"];
const PERCENTILES = ["50", "90", "95"];

export async function trends(query) {
  const [all, trend] = await Promise.all([ask("runs"), ask("trend", query)]);
  const metric = trend.metrics.find(({ value }) => value === trend.metric);
  const pairs = (options) => options.map(({ value, label }) => [value, label]);
  const choice = (name, options, chosen) => select(name, t(`trends.${name}`), options, chosen, (value) => go("trends", query, { [name]: value }));
  if (!metric) return [h("h1", {}, t("tab.trends")), filterBar("trends", query, all, trend), h("p.soft", {}, t("trends.none"))];

  const percentile = query.get("percentile") ?? PERCENTILES[0], split = query.get("split") ?? "";
  const part = { samples: t(`part.p${percentile}`), shares: t("part.per_minute") }[metric.shape];
  const title = part ? `${metric.label} (${part})` : metric.label;
  const axes = [...PERIODS.map((by) => [by, t(`by.${by}`)]), ...pairs(trend.facets)];
  const points = trend.points.map((point) =>
    ({ ...point, href: link("calls", narrowed(filters(query), ...point.x.filter, ...(point.series?.filter ?? []))) }));
  const named = (value) => axes.find(([key]) => key === value)?.[1] ?? value;
  return [
    h("h1", {}, title),
    h("div.controls", {},
      choice("metric", pairs(trend.metrics), trend.metric),
      metric.shape === "samples" && choice("percentile", PERCENTILES.map((point) => [point, t(`part.p${point}`)]), percentile),
      choice("by", axes, trend.by),
      choice("split", [["", t("trends.no_split")], ["run", t("by.run")], ...pairs(trend.facets)], split)),
    filterBar("trends", query, all, trend),
    trend.cut && notice(t("trends.cut")),
    points.length > 0 && h("figure.card", {}, chart(points, trend.unit, PERIODS.includes(trend.by), title), h("figcaption.soft", {}, t("trends.about"))),
    table([named(trend.by), ...(split ? [named(split)] : []), `>${t("trends.value")}`, `>${t("interval")}`, `>${t("trends.calls")}`],
      points.map((point) => [
        h("a", { href: point.href }, point.x.label), ...(split ? [point.series.label] : []),
        figure(point.value, trend.unit), range(point.ci, trend.unit) || t("trends.too_few"), count(point.calls)])),
  ];
}
