// The review of a conversation that has ended.

import { begin, resume } from "../conversation.js";
import { labels } from "../disputes.js";
import { button, h, slot } from "../dom.js";
import { answered, reviewFailures } from "../grading.js";
import { find } from "../history.js";
import { questionOf, scenarioOf, server } from "../server.js";
import { moment, t } from "../wording.js";
import { summary } from "./summary.js";
import { turnView } from "./turn.js";

export function review(id) {
  const { title, language, started, drill, hungUp, scenario: name } = find(id);
  const scenario = scenarioOf(name);
  const top = slot("div.stack.tight");
  const turns = answered(find(id)).map(({ index }, n) => turnView(id, index, n + 1));

  function update() {
    const conversation = find(id);
    const disputes = [conversation.disputed, labels(conversation).length];
    top.show([conversation.review, disputes, reviewFailures.has(id), server.online], () => summary(conversation));
    for (const turn of turns) turn.update();
  }

  function again() {
    const left = find(id).drill?.filter((question) => questionOf(name, question));
    begin(scenario, left?.length ? left : null);
  }

  return {
    title,
    lang: language,
    lead: `${t(drill ? "review.drill" : "review")} · ${moment(started)}`,
    beside: scenario && [
      !hungUp && button(t("review.resume"), () => resume(id)),
      button(t("review.again"), again, { class: "primary" }),
    ],
    element: h("div.stack", {}, top,
      h("section", {}, h("h2", {}, t("review.turns")), h("ol.stack.tight", {}, turns.map((turn) => turn.element)))),
    update,
    leave: () => turns.forEach((turn) => turn.leave()),
  };
}
