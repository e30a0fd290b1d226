// Points with their intervals, a line for each series. Each point leads to its calls.

import { h, svg } from "./dom.js";
import { figure, range } from "./wording.js";

const HEIGHT = 300, LEFT = 62, RIGHT = 12, TOP = 12, BOTTOM = 32;
// A label of the horizontal axis takes about this many pixels a letter.
const LETTER = 7, MOST_LETTERS = 18;

/** Round values, about five of them, from `low` to `high` or a little beyond. */
function ticks(low, high) {
  const rough = (high - low || 1) / 4, power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((each) => each * power >= rough);
  const first = Math.floor(low / step);
  return Array.from({ length: Math.max(Math.ceil(high / step) - first, 1) + 1 }, (_, n) => (first + n) * step);
}

export function chart(points, unit, isJoined, title) {
  const width = Math.max(document.querySelector("main").clientWidth - 34, 280);
  const values = points.flatMap(({ value, ci }) => [value, ...(ci ?? [])]);
  const levels = ticks(Math.min(0, ...values), Math.max(0, ...values));
  const y = (value) => TOP + ((HEIGHT - TOP - BOTTOM) * (levels.at(-1) - value)) / (levels.at(-1) - levels[0]);

  const places = [...new Map(points.map(({ x }) => [x.position, x])).values()];
  // Days keep their distance, so that a gap shows. Anything else is evenly spaced.
  const isTime = places[0].filter[0][0] === "from";
  const rank = ({ position }) => (isTime ? position - places[0].position : places.findIndex((x) => x.position === position));
  const slot = (width - LEFT - RIGHT) / (rank(places.at(-1)) + 1);
  const series = [...new Set(points.map((point) => point.series?.label))];
  const x = (place, line = (series.length - 1) / 2) =>
    LEFT + slot * (rank(place) + 0.5) + (line - (series.length - 1) / 2) * Math.min(10, slot / (series.length + 1));

  let taken = 0;
  const labels = places.map((place) => {
    const most = isTime ? MOST_LETTERS : Math.max(Math.floor(slot / LETTER) - 1, 8);
    const text = place.label.length > most ? `…${place.label.slice(1 - most)}` : place.label;
    const half = (LETTER * text.length) / 2, middle = Math.min(x(place), width - half);
    if (middle - half < taken) return null;
    taken = middle + half + LETTER;
    return svg("text", { x: middle, y: HEIGHT - 10, "text-anchor": "middle" }, text);
  });
  const lines = series.map((name, line) => {
    const own = points.filter((point) => point.series?.label === name);
    return svg("g", { class: `series s${line}` },
      isJoined && svg("polyline", { points: own.map((point) => `${x(point.x, line)},${y(point.value)}`).join(" ") }),
      own.map(({ x: place, value, ci, href }) => svg("a", { href, tabindex: -1 },
        svg("title", {}, [place.label, name, figure(value, unit), range(ci, unit)].filter(Boolean).join(" · ")),
        ci && svg("line", { x1: x(place, line), x2: x(place, line), y1: y(ci[0]), y2: y(ci[1]) }),
        svg("circle", { cx: x(place, line), cy: y(value), r: 4.5, class: ci ? null : "hollow" }))));
  });
  return [
    series[0] && h("p.row", {}, series.map((name, line) => h(`span.key.s${line}`, {}, name))),
    svg("svg", { class: "chart", viewBox: `0 0 ${width} ${HEIGHT}`, role: "img", "aria-label": title },
      levels.map((level) => [
        svg("line", { class: "grid", x1: LEFT, x2: width - RIGHT, y1: y(level), y2: y(level) }),
        svg("text", { x: LEFT - 8, y: y(level) + 4, "text-anchor": "end" }, figure(Number(level.toPrecision(6)), unit))]),
      labels, lines),
  ];
}
