// The panel beside the conversation: hints, the briefing, and the trainee's choices.

import { button, checkbox, h, select, slot } from "../dom.js";
import { questionOf, scenarioOf } from "../server.js";
import { choose, settings } from "../settings.js";
import { deviceVoice, hush } from "../voice/speaker.js";
import { t } from "../wording.js";

function hintList(hints, lang) {
  const toggle = button(t(settings.hints ? "hints.hide" : "hints.show"), () => choose({ hints: !settings.hints }), {
    id: "toggle-hints", class: "quiet", "aria-expanded": String(settings.hints),
  });
  const list = hints.length
    ? h("ul.bullets", { lang }, hints.map((hint) => h("li", {}, hint)))
    : h("p.muted", {}, t("hints.none"));
  return [h("div.row", {}, h("h2", {}, t("hints")), toggle), settings.hints && list];
}

function choices(hasDeviceVoice) {
  const voices = ["off", hasDeviceVoice && "device", "server"].filter(Boolean);
  const chosen = settings.voice === "device" && !hasDeviceVoice ? "server" : settings.voice;
  function setVoice(voice) {
    hush();
    choose({ voice });
  }
  return [
    checkbox("scores", t("talk.scores_at_once"), settings.scoresAtOnce, (scoresAtOnce) => choose({ scoresAtOnce })),
    select("voice", t("voice"), voices.map((name) => [name, t(`voice.${name}`)]), chosen, setVoice),
  ];
}

export function panel() {
  const hints = slot("section.card.hints");
  const briefing = slot("div");
  const options = slot("div.options");

  function update({ scenario, language, turns }) {
    const now = questionOf(scenario, turns.at(-1)?.cue.question)?.hints ?? [];
    const known = scenarioOf(scenario)?.briefing;
    const hasDeviceVoice = Boolean(deviceVoice(language));
    hints.show([now, settings.hints], () => hintList(now, language));
    briefing.show(known, () => known &&
      h("section.card", {}, h("h2", {}, t("briefing")), h("p.briefing", { lang: language }, known)));
    options.show([settings.voice, hasDeviceVoice], () => choices(hasDeviceVoice));
  }

  return { hints, elements: [h("aside.panel", { "aria-label": t("talk.panel") }, hints, briefing), options], update };
}
