// The lines of a conversation in progress.

import { arriving, retryLine } from "../conversation.js";
import { button, h, slot } from "../dom.js";
import { mayBeAnswer, setGrade } from "../grading.js";
import { server } from "../server.js";
import { settings } from "../settings.js";
import { explain, t, translated } from "../wording.js";
import { breaches, chip, toldIn, ungraded, waiting } from "./verdicts.js";

const bubble = (side, lang, text) =>
  h(`div.line.${side}`, {}, h("span.who", {}, t(side)), h("p.bubble", { lang }, text));

function feedback({ id, language }, turn, index) {
  const grade = turn.grade && translated(turn.grade);
  if (grade && grade.score == null) return ungraded(grade, () => setGrade(id, index, 0, null));
  if (!settings.scoresAtOnce) return null;
  if (!grade) return waiting(t("grading"));
  const shown = grade.checkpoints.filter((point) => point.required || point.hit || point.wrong);
  return [
    breaches(grade.breaches, toldIn(grade, language)),
    h("p.row", {},
      shown.map((point) => chip(point, language)),
      h("small.turn-score", {}, t("score_points", { n: grade.score }))),
  ];
}

const exchange = (conversation, turn, index) => [
  bubble("customer", conversation.language, turn.said),
  turn.failure && h("small", {}, t("talk.scripted", { detail: turn.failure })),
  turn.answer != null && bubble("you", conversation.language, turn.answer),
  mayBeAnswer(conversation, index) && h("div.feedback", {}, feedback(conversation, turn, index)),
];

function latest({ id, language, hungUp, turns }) {
  const line = arriving.get(id);
  if (line?.failure) return h("p.notice", {}, explain(line.failure), " ", button(t("try_again"), () => retryLine(id)));
  if (hungUp) return h("p.over", {}, t("talk.over"));
  // After a goodbye there may be nothing more to come.
  if (line && (line.text || turns.at(-1)?.cue.kind !== "closing")) return bubble("customer", language, line.text || "…");
  return null;
}

export function transcript() {
  const turns = h("ol");
  const last = slot();
  const element = h("div.transcript", { role: "region", tabindex: 0, "aria-label": t("talk.transcript") }, turns, last);
  const toEnd = () => (element.scrollTop = element.scrollHeight);
  // A growing answer, or a phone's keyboard, must not cover the question.
  new ResizeObserver(toEnd).observe(element);

  function update(conversation) {
    const line = arriving.get(conversation.id);
    const before = element.scrollHeight;
    // One who has scrolled up to read is left there.
    const isAtEnd = before - element.scrollTop - element.clientHeight < element.clientHeight / 2;
    conversation.turns.forEach((turn, index) => {
      const item = turns.children[index] ?? turns.appendChild(slot("li"));
      item.show([turn, mayBeAnswer(conversation, index), settings.scoresAtOnce, server.online], () => exchange(conversation, turn, index));
    });
    last.show([line?.text, line?.failure?.code, conversation.hungUp], () => latest(conversation));
    if (isAtEnd && element.scrollHeight !== before) toEnd();
  }

  return { element, update };
}
