// A graded answer: the trainee's words with the evidence marked, the comments, and last the score.

import { button, h } from "../dom.js";
import { t } from "../wording.js";

export const breaches = (list, lang) =>
  list.map(({ comment }) => h("p.notice.bad", {}, h("strong", {}, t("breach")), " ", h("span", { lang }, comment)));

export const waiting = (text) => h("p.waiting", {}, text);

export const ungraded = (grade, onRetry) =>
  h("p.notice.ungraded", {},
    h("strong", {}, t("ungraded")), " ", grade.explanation, " ", button(t("retry_grading"), onRetry));

const state = (point) => (point.hit ? "hit" : point.required ? "missed" : "skipped");
const SIGNS = { hit: "✓", missed: "✕", skipped: "–" };

export const chip = (point, lang) =>
  h(`span.chip.${state(point)}`, {},
    h("span", { role: "img", "aria-label": t(`point.${state(point)}`) }, SIGNS[state(point)]),
    " ",
    h("span", { lang }, point.label));

/** The answer, cut wherever a piece of evidence starts or ends, since two may overlap. */
function marked(answer, grade) {
  const quotes = [
    ...(grade?.checkpoints ?? []).filter((point) => point.hit && !point.earlier),
    ...(grade?.breaches ?? []),
  ];
  const spans = quotes
    .map(({ evidence, label }) => ({ label, start: answer.indexOf(evidence), size: evidence.length }))
    .filter(({ start, size }) => start >= 0 && size > 0);
  const edges = spans.flatMap(({ start, size }) => [start, start + size]);
  const cuts = [...new Set([0, answer.length, ...edges])].sort((a, b) => a - b);
  return cuts.slice(1).map((end, n) => {
    const piece = answer.slice(cuts[n], end);
    const over = spans.filter(({ start, size }) => start <= cuts[n] && end <= start + size);
    if (!over.length) return piece;
    const ending = over.filter(({ label, start, size }) => label && start + size === end);
    const names = ending.map(({ label }) => label).join(" · ") || null;
    return h(over.every(({ label }) => label) ? "mark" : "mark.bad", { "data-points": names }, piece);
  });
}

function points(grade, required, lang, beside) {
  const chosen = grade.checkpoints.filter((point) => point.required === required);
  const name = t(required ? "required" : "optional");
  return chosen.length > 0 && [
    h("p.label", { "aria-hidden": "true" }, name),
    h("ul.points", { "aria-label": name }, chosen.map((point) =>
      h("li", {},
        h("div.row", {},
          chip(point, lang),
          point.earlier && h("small", {}, t("point.earlier")),
          point.split && h("small", {}, t("point.split")),
          beside(point)),
        h("p", { lang }, point.comment)))),
  ];
}

/** `beside(point)` gives what stands next to a verdict. */
export function gradedAnswer({ answer, grade }, lang, onRetry, beside = () => null) {
  const quoted = h("blockquote.answer", { lang }, marked(answer, grade));
  if (!grade) return [quoted, waiting(t("grading"))];
  const told = [breaches(grade.breaches, lang), quoted];
  if (grade.score == null) return [told, ungraded(grade, onRetry)];
  return [
    told,
    points(grade, true, lang, beside),
    points(grade, false, lang, beside),
    grade.beyond && h("p.beyond", { lang }, grade.beyond),
    h("p.score", {}, h("span", { lang }, grade.explanation), h("b", {}, t("score_points", { n: grade.score }))),
  ];
}
