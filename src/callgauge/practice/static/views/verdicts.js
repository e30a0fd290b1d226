// A graded answer: the trainee's words with the evidence marked, the comments, and last the score.

import { button, h } from "../dom.js";
import { server } from "../server.js";
import { explain, language, t, translated } from "../wording.js";

/** The language of a grade's comments. One that was stored without translations has the call's. */
export const toldIn = (grade, spoken) => (grade.translations ? language() : spoken);

/** `beside(breach, n)` gives what stands next to a breach. */
export const breaches = (list, lang, beside) =>
  list.map((breach, n) =>
    h("p.notice.bad.breach", {},
      h("span", {},
        h("strong", {}, t("breach")), " ", h("span", { lang }, breach.comment), " ",
        isClose(breach) && h("small", {}, t("point.close"))),
      beside?.(breach, n)));

export const waiting = (text) => h("p.waiting", {}, server.online ? text : t("waiting"));

export const ungraded = (grade, onRetry) =>
  h("p.notice.ungraded", {},
    h("strong", {}, t("ungraded")), " ", grade.failed ? explain(grade.failed) : grade.explanation, " ",
    button(t("retry_grading"), onRetry));

const state = (point) => (point.hit ? "hit" : point.wrong ? "wrong" : point.required ? "missed" : "skipped");
const isClose = (verdict) => verdict.sure === false || verdict.split;
const SIGNS = { hit: "✓", wrong: "!", missed: "✕", skipped: "–" };

export const chip = (point, lang) =>
  h(`span.chip.${state(point)}${isClose(point) ? ".close" : ""}`, {},
    h("span", { role: "img", "aria-label": t(`point.${state(point)}`) }, SIGNS[state(point)]),
    " ",
    h("span", { lang }, point.label),
    isClose(point) && h("small", {}, ` · ${t("point.close")}`));

/** The answer, cut wherever a piece of evidence starts or ends, since two may overlap. */
function marked(answer, grade) {
  const quotes = [
    ...(grade?.checkpoints ?? []).filter((point) => point.hit && !point.earlier),
    ...(grade?.checkpoints ?? []).filter((point) => point.wrong).map(({ evidence }) => ({ evidence })),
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
          beside?.(point)),
        h("p", { lang: toldIn(grade, lang) }, point.comment)))),
  ];
}

/** `beside.point` and `beside.breach` give what stands next to each. */
export function gradedAnswer({ answer, grade: stored }, lang, onRetry, beside = {}) {
  const quoted = h("blockquote.answer", { lang }, marked(answer, stored));
  if (!stored) return [quoted, waiting(t("grading"))];
  const grade = translated(stored);
  const comments = { lang: toldIn(grade, lang) };
  const told = [breaches(grade.breaches, comments.lang, beside.breach), quoted];
  if (grade.score == null) return [told, ungraded(grade, onRetry)];
  return [
    told,
    points(grade, true, lang, beside.point),
    points(grade, false, lang, beside.point),
    grade.beyond && h("p.beyond", comments, grade.beyond),
    h("p.score", {}, h("span", comments, grade.explanation), h("b", {}, t("score_points", { n: grade.score }))),
  ];
}
