// Scores over time. Lengths across are in percent, so the chart fits any width and its text keeps its size.

import { svg } from "../dom.js";
import { day, t } from "../wording.js";

const SHOWN = 30;
const HEIGHT = 190;
const y = (score) => 12 + (100 - score) * 1.5;

export function chart(conversations) {
  const shown = conversations.slice(-SHOWN);
  const scores = shown.map(({ review }) => Math.round(review.score));
  const x = (n) => `${10 + 87 * (shown.length > 1 ? n / (shown.length - 1) : 0.5)}%`;
  const date = (n, anchor) => svg("text", { x: x(n), y: HEIGHT - 4, "text-anchor": anchor }, day(shown[n].started));
  const label = t("progress.chart", { scores: scores.join(", ") });
  return svg("svg", { class: "chart", width: "100%", height: HEIGHT, role: "img", "aria-label": label },
    [0, 50, 100].map((score) => [
      svg("line", { class: "rule", x1: 30, x2: "100%", y1: y(score), y2: y(score) }),
      svg("text", { x: 24, y: y(score) + 4, "text-anchor": "end" }, score),
    ]),
    scores.slice(1).map((score, n) =>
      svg("line", { class: "trend", x1: x(n), y1: y(scores[n]), x2: x(n + 1), y2: y(score) })),
    shown.map(({ title, started }, n) =>
      svg("circle", { cx: x(n), cy: y(scores[n]), r: 5 },
        svg("title", {}, `${title}, ${day(started)}: ${t("score_points", { n: scores[n] })}`))),
    shown.length > 1 ? [date(0, "start"), date(shown.length - 1, "end")] : date(0, "middle"));
}
