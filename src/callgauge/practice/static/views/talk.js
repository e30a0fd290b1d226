// A conversation in progress.

import { changed } from "../changes.js";
import { advance, answer, awaitsAnswer, end } from "../conversation.js";
import { announce, button, h, slot } from "../dom.js";
import { answered } from "../grading.js";
import { find } from "../history.js";
import { Failure, scenarioOf } from "../server.js";
import { choose, draft, keepDraft, settings } from "../settings.js";
import { hush, say } from "../voice/speaker.js";
import { t, translated } from "../wording.js";
import { composer } from "./composer.js";
import { panel } from "./panel.js";
import { transcript } from "./transcript.js";

// Where the panel lies under the conversation, the hints move up to the answer's box.
const narrow = matchMedia("(width < 50rem) or (height < 30rem)");
narrow.addEventListener("change", changed);

function place({ scenario, drill, turns }) {
  const n = turns.filter((turn) => turn.cue.kind === "question" && !turn.cue.keeps_open).length;
  const of = Math.max(n, (drill ?? scenarioOf(scenario)?.questions ?? []).length);
  return n > 0 && t(drill ? "talk.drill_place" : "talk.place", { n, of });
}

export function talk(id) {
  const { title, language, turns: past } = find(id);
  const lines = transcript();
  const side = panel();
  const progress = slot("small");
  const ending = button(t("talk.end"), () => end(id), { id: "end" });
  const announced = new Set(past.flatMap((turn, index) => (turn.grade ? [index] : [])));
  // A draft outlives its sending until the answer is stored, and must not then come back.
  const isSent = past[draft(id, "sent to")]?.answer != null;
  let wasSpoken = false;
  let isOpen = true;

  const input = composer({
    id: "answer",
    language,
    place: [id, "talk"],
    label: t("talk.answer"),
    text: isSent ? "" : draft(id, "talk"),
    line: () => find(id).turns.at(-1)?.said,
    isReady: () => awaitsAnswer(find(id)),
    onInput: keep,
    // An answer can be timed only against a line that was heard.
    onMicrophone() {
      // So that the call is offered again, with its recording, even if nothing has been typed.
      keep(input.box.value || " ");
      if (!settings.voice) choose({ voice: "device" });
    },
    async onSend(text, timing) {
      hush();
      wasSpoken = timing != null;
      keepDraft(id, "sent to", String(find(id).turns.length - 1));
      await answer(id, text, timing);
      keep(input.box.value);
    },
  });

  function keep(text) {
    keepDraft(id, "talk", text);
    keepDraft(id, "sent to", "");
  }

  function onLine({ said, cue }) {
    if (!isOpen) return;
    announce(said, language);
    if ((settings.voice ?? "off") !== "off") say(said, language).catch(onMute);
    // One who speaks finds the line open, as on the phone, and so can also speak too soon.
    if (wasSpoken && cue.question && !input.box.value) input.microphone.start();
  }

  function onMute(failure) {
    if (failure.code === "offline") return;
    choose({ voice: "off" });
    input.onFailure(new Failure("no_voice"));
  }

  function announceGrades(conversation) {
    for (const { grade, index } of answered(conversation)) {
      if (!grade || announced.has(index)) continue;
      announced.add(index);
      if (settings.scoresAtOnce || grade.score == null) announce(translated(grade).explanation);
    }
  }

  function update() {
    const conversation = find(id);
    advance(conversation, onLine);
    lines.update(conversation);
    side.update(conversation);
    input.update();
    if (narrow.matches !== (side.hints.parentNode === call)) {
      if (narrow.matches) input.element.before(side.hints);
      else side.elements[0].prepend(side.hints);
    }
    progress.show(place(conversation), () => place(conversation));
    ending.classList.toggle("primary", conversation.hungUp);
    announceGrades(conversation);
  }

  function leave() {
    isOpen = false;
    input.microphone.close();
    hush();
  }

  const call = h("div.card.call", {}, lines.element, input.element);
  const element = h("div.talk", {}, call, side.elements);
  return { title, lang: language, beside: [progress, ending], element, focus: input.box, update, leave };
}
