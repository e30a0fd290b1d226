// The button that disputes a verdict, and beside it the one that saves the disputed ones.

import { breachKey, labels, saveLabels, toggleBreach } from "../disputes.js";
import { button, h } from "../dom.js";
import { find } from "../history.js";
import { t } from "../wording.js";

/** `place` tells this button from the others, and `name` is what it disputes. */
export const dispute = (conversation, place, name, isDisputed, toggle) =>
  h("span.dispute", {},
    isDisputed &&
      button(t("dispute.save", { n: labels(conversation).length }), () => saveLabels(find(conversation.id))),
    button(t("dispute"), toggle, {
      id: `dispute-${place}`, class: "quiet", "aria-pressed": String(Boolean(isDisputed)),
      "aria-label": `${t("dispute")}: ${name}`,
    }));

/** Gives the button for each of a list of breaches. */
export const breachDispute = (conversation, place) => (breach, n) =>
  dispute(conversation, `${place}-breach-${n}`, breach.text, conversation.disputed?.includes(breachKey(breach)),
    () => toggleBreach(conversation.id, breach));
