// The top of the review: breaches, then what was said of the whole conversation, then its grade.

import { button, h } from "../dom.js";
import { retryReview, reviewFailures } from "../grading.js";
import { median, partial } from "../statistics.js";
import { explain, seconds, t, translated } from "../wording.js";
import { breachDispute } from "./dispute.js";
import { breaches, toldIn, waiting } from "./verdicts.js";

function goTo(number) {
  const heading = document.getElementById(`turn-${number}`);
  heading.focus({ preventScroll: true });
  heading.scrollIntoView();
}

const turnLink = (n) =>
  button(String(n), () => goTo(n), { class: "turn-link", "aria-label": t("review.turn", { n }) });

const remarks = (review, kind, lang) =>
  review[kind].length > 0 && h(`section.remarks.${kind}`, {},
    h("h2", {}, t(`review.${kind}`)),
    h("ul.bullets", {}, review[kind].map(({ comment, turns }) =>
      h("li", {}, h("span", { lang }, comment), " ", turns.map(turnLink)))));

// A letter would be taken for the grade of the whole call.
const partialGrade = (review, part) =>
  h("div.overall.partial", {},
    h("span.letter", { "aria-hidden": "true" }, `${part.n}/${part.of}`),
    h("div", {},
      h("p", {}, h("b", {}, t("review.partial", part))),
      h("p.muted", {}, t("review.partial_score", { score: Math.round(review.score) }))));

const grade = (review, lang) =>
  h("div.overall", {},
    h("span.letter", { role: "img", "aria-label": t(review.grade ? "review.grade" : "ungraded", review) },
      review.grade ?? "–"),
    h("div", {},
      h("p", {}, h("b", {}, review.score == null ? t("ungraded") : t("score_points", { n: Math.round(review.score) })),
        " · ", h("span", { lang }, review.explanation)),
      h("p.muted", {}, t("pointer"))));

/** What was measured of one spoken answer, in words. */
export function timingOf({ response_ms, talked_over }) {
  if (talked_over) return t("timing.talked_over");
  return response_ms == null ? t("timing.not_measured") : t("timing.after", { time: seconds(response_ms) });
}

function timing(turns) {
  const spoken = turns.map((turn) => turn.timing).filter(Boolean);
  const wait = median(spoken.map((one) => one.response_ms).filter((ms) => ms != null));
  const judged = spoken.filter((one) => one.talked_over != null);
  const over = t("timing.count", { n: judged.filter((one) => one.talked_over).length, of: judged.length });
  const tile = (name, value) => h("div", {}, h("dt", {}, t(name)), h("dd", {}, value || t("not_measured")));
  return spoken.length > 0 && h("section.card.timing", {},
    h("h2", {}, t("timing")),
    h("dl.tiles", {}, tile("timing.wait", wait != null && seconds(wait)), tile("timing.over", judged.length > 0 && over)),
    judged.length < spoken.length && h("p.muted", {}, t("timing.needs")));
}

export function summary(conversation) {
  const { id, language, turns } = conversation;
  const failure = reviewFailures.get(id);
  if (failure) return h("p.notice", {}, explain(failure), " ", button(t("try_again"), () => retryReview(id)));
  if (!conversation.review) return h("div.card", {}, waiting(t("review.waiting")));
  const review = translated(conversation.review, ...turns.map((turn) => turn.grade));
  const [lang, part] = [toldIn(review, language), partial(conversation)];
  return [
    breaches(review.breaches, lang, breachDispute(conversation, "review")),
    h("div.card.summary", {},
      h("div.columns", {}, ["strengths", "weaknesses", "habits"].map((kind) => remarks(review, kind, lang))),
      part ? partialGrade(review, part) : grade(review, lang)),
    timing(turns),
  ];
}
