// The box in which an answer is typed or spoken.

import { button, h, slot } from "../dom.js";
import { Failure, server, wellFormed } from "../server.js";
import { dictation } from "../voice/dictation.js";
import { explain, t } from "../wording.js";

/**
 * `onSend` takes the answer and, if it was spoken, its timing. While `isReady()` is false the
 * trainee can write but not send. `line()` is what they are answering, and `place` is where their
 * recording is kept. With `onCancel`, the box has a button that gives it up.
 */
export function composer({
  id, language, place, label, text = "", sendLabel = t("send"), keepsText = false, onSend, onCancel,
  line = () => null, isReady = () => true, onInput = () => {}, onMicrophone = () => {},
}) {
  const note = slot("p.note", { id: `${id}-note`, role: "alert" });
  const box = h("textarea", {
    id, lang: language, rows: 2, placeholder: label, "aria-label": label, "aria-describedby": note.id,
    // A browser's spelling check may send the text to its maker.
    spellcheck: "false", autocomplete: "off", enterkeyhint: "send", onkeydown, oninput,
  });
  const microphone = dictation({ language, place, line, onStart, onWords, onFailure });
  const sender = h("button.primary", { type: "submit" }, sendLabel);
  let timing = null;
  box.value = text.trimStart();
  microphone.element.id = `${id}-microphone`;

  const isKept = () => microphone.state() === "kept";
  const tell = (message) =>
    note.show([message, isKept()], () => [message, isKept() && [" ", button(t("microphone.discard"), stopListening)]]);

  function onkeydown(event) {
    // Enter also ends a Korean syllable. Safari reports that one by its key code alone.
    if (event.isComposing || event.keyCode === 229) return;
    if (event.key === "Enter" && !event.shiftKey) send(event);
    if (event.key !== "Escape") return;
    if (onCancel && microphone.state() === "idle" && !box.value.trim()) onCancel();
    else stopListening();
  }

  function cancel() {
    microphone.cancel();
    onCancel();
  }

  function stopListening() {
    microphone.cancel();
    tell("");
  }

  function oninput() {
    if (microphone.state() !== "recognising" && !isKept()) stopListening();
    if (!box.value) timing = null;
    onInput(box.value);
  }

  function onStart() {
    tell(t("microphone.help"));
    box.focus({ preventScroll: true });
    onMicrophone();
  }

  function onWords(words, measured) {
    // Only the first words of an answer say how long it took to come.
    timing ??= box.value.trim() ? null : measured;
    box.value = `${box.value.trim()} ${words}`.trim();
    box.focus();
    tell(t("microphone.check"));
    onInput(box.value);
  }

  function onFailure(failure) {
    tell(explain(failure));
    box.focus();
  }

  function send(event) {
    event.preventDefault();
    if (microphone.state() === "recording" || (isKept() && !box.value.trim())) microphone.toggle();
    if (microphone.state() === "recognising") return tell(t("microphone.wait"));
    if (!isKept()) microphone.cancel();
    const answer = wellFormed(box.value.trim());
    if ([...answer].length > server.status.limits.answer_chars) return onFailure(new Failure("answer_too_long"));
    if (answer && isReady()) {
      if (!keepsText) box.value = "";
      stopListening();
      onSend(answer, timing);
      timing = null;
    }
    box.focus({ preventScroll: true });
  }

  const element = h("form.composer", { onsubmit: send },
    box,
    h("div.actions", {},
      h("small.keys", {}, t("keys")), onCancel && button(t("cancel"), cancel), microphone.element, sender),
    note);

  function update() {
    sender.setAttribute("aria-disabled", String(!isReady()));
    microphone.update();
  }

  return { element, box, microphone, update, onFailure };
}
