// The microphone's button: from pressing it to the recognised words.

import { h, slot } from "../dom.js";
import { Failure, ask, server } from "../server.js";
import { t } from "../wording.js";
import { record } from "./microphone.js";
import { dropRecording, keepRecording, keptRecording } from "./recordings.js";
import { heard, hush } from "./speaker.js";

/**
 * `line()` is the customer's line that is being answered. `onWords` takes the recognised text and
 * its timing, and `onFailure` a Failure. A recording that could not be recognised is "kept": under
 * `place`, if there is one, it also outlasts the page.
 */
export function dictation({ language, place, line, onStart, onWords, onFailure }) {
  const { rates, limits } = server.status;
  const level = h("meter", { "aria-hidden": "true" });
  const element = slot("button.microphone", { type: "button", id: "microphone", onclick: toggle });
  let state;
  let microphone;
  let recording;
  let awaitsServer = false;
  // Counts each giving up, so that a reply to what was given up is ignored.
  let round = 0;

  function enter(next) {
    element.dataset.state = state = next;
    element.show(state, () => [state === "recording" && level, t(`microphone.${state}`)]);
  }

  function onSound(seconds, peak) {
    level.value = Math.max(Math.sqrt(Math.max(peak, 0)), level.value * 0.99);
    if (seconds < limits.recording_s) return;
    stop().then(() => state === "idle" && onFailure(new Failure("recording_stopped")));
  }

  async function start() {
    if (state !== "idle") return;
    enter("opening");
    try {
      const opened = await record(rates.microphone, onSound);
      if (state !== "opening") return opened.close();
      microphone = opened;
      enter("recording");
      onStart();
      // The recogniser loads meanwhile. If it cannot, `stop` will be told why.
      ask("microphone", {}).catch(() => {});
    } catch (failure) {
      enter("idle");
      onFailure(failure);
    }
  }

  async function stop() {
    enter("recognising");
    hush();
    const [mine, said] = [round, line()];
    const { sound, startMs } = await microphone.take(limits.recording_s);
    if (mine !== round) return;
    recording = { language, sound, line: heard(said, startMs) };
    if (place) keepRecording(place, recording);
    await recognise();
  }

  async function recognise() {
    enter("recognising");
    const mine = round;
    const reply = recording.sound ? ask("hear", recording).catch((failure) => ({ failure })) : {};
    const { text, failure, ...timing } = await reply;
    if (mine !== round) return;
    if (failure) {
      awaitsServer = failure.code === "offline";
      enter("kept");
      return onFailure(awaitsServer ? new Failure("recording_waits") : failure);
    }
    cancel();
    if (text) onWords(text, timing);
    else onFailure(new Failure("nothing_heard"));
  }

  /** Close the microphone. A finished recording stays for the next time that its box is shown. */
  function close() {
    if (state === "recording") microphone.close();
    round += 1;
    recording = null;
    enter("idle");
  }

  /** Close the microphone, and drop what it has recorded. */
  function cancel() {
    if (recording && place) dropRecording(place);
    close();
  }

  function toggle() {
    return ({ recording: stop, recognising: cancel, kept: recognise }[state] ?? start)();
  }

  function update() {
    if (state === "kept" && awaitsServer && server.online) recognise();
  }

  async function restore() {
    const kept = await keptRecording(place);
    if (!kept || state !== "idle" || round > 0) return;
    recording = kept;
    recognise();
  }

  enter("idle");
  if (place) restore();
  return { element, start, toggle, close, cancel, update, state: () => state };
}
