// One turn of the review, with each retry beside the first attempt.

import { labels, toggleDispute } from "../disputes.js";
import { announce, button, h, slot } from "../dom.js";
import { addRetry, askedIn, attempts, setGrade } from "../grading.js";
import { find } from "../history.js";
import { questionOf, server } from "../server.js";
import { draft, keepDraft } from "../settings.js";
import { t, translated } from "../wording.js";
import { composer } from "./composer.js";
import { breachDispute, dispute } from "./dispute.js";
import { guide } from "./guide.js";
import { timingOf } from "./summary.js";
import { gradedAnswer } from "./verdicts.js";

function attemptView(conversation, index, nth) {
  const { id, language } = conversation;
  const attempt = attempts(conversation.turns[index])[nth];
  const place = `${index}-${nth}`;
  return gradedAnswer(attempt, language, () => setGrade(id, index, nth, null), {
    point: (point) =>
      dispute(conversation, `${place}-${point.id}`, point.label, attempt.disputed?.includes(point.id),
        () => toggleDispute(id, index, nth, point.id)),
    breach: breachDispute(conversation, place),
  });
}

/** The turn at `index` of a conversation, which is the review's turn `number`. */
export function turnView(id, index, number) {
  const { language, scenario, turns } = find(id);
  const { cue, timing } = turns[index];
  const [shown, help] = [[], slot()];
  const again = h("div.again", { hidden: true });
  const retry = button(t("review.retry"), () => open().box.focus(), { class: "retry" });
  let input;
  let isAwaited = false;

  function open() {
    input = composer({
      id: `retry-${number}`,
      language,
      place: [id, index],
      label: t("review.retry_answer"),
      text: draft(id, index),
      onInput: (text) => keepDraft(id, index, text),
      async onSend(text) {
        isAwaited = true;
        close();
        await addRetry(id, index, text);
        keepDraft(id, index, "");
      },
      onCancel() {
        close();
        keepDraft(id, index, "");
      },
    });
    // Its being there opens the box again after a reload, for a recording that is still kept.
    keepDraft(id, index, draft(id, index) || " ");
    again.append(input.element);
    update();
    return input;
  }

  function close() {
    input.element.remove();
    input = null;
    update();
    retry.focus({ preventScroll: true });
  }

  function update() {
    const conversation = find(id);
    const turn = conversation.turns[index];
    const state = [turn.retries.length, labels(conversation).length, conversation.disputed, server.online];
    attempts(turn).forEach(({ answer, grade, disputed }, nth) => {
      if (!shown[nth]) again.before((shown[nth] = slot("div.attempt")));
      shown[nth].show([answer, grade, disputed, state], () => [
        turn.retries.length > 0 && h("h4", {}, t("review.attempt", { n: nth + 1 })),
        attemptView(conversation, index, nth),
      ]);
    });
    const question = questionOf(scenario, turn.cue.question);
    help.show(question, () => guide(`guide-${number}`, question, language));
    again.hidden = !input;
    retry.hidden = Boolean(input) || !question;
    input?.update();
    const latest = turn.retries.at(-1)?.grade;
    if (isAwaited && latest) {
      isAwaited = false;
      announce(translated(latest).explanation);
    }
  }

  const element = h("li.card.turn", {},
    h("p.row", {},
      h("span.label", {}, t("review.turn", { n: number })),
      cue.kind === "follow_up" && h("small", {}, t("review.follow_up")),
      timing && h("small.timed", {}, timingOf(timing))),
    h("h3", { id: `turn-${number}`, tabindex: -1, lang: language }, askedIn(turns[index])),
    h("div.attempts", {}, again),
    h("div.foot", {}, help, retry));
  if (draft(id, index)) open();
  return { element, update, leave: () => input?.microphone.close() };
}
