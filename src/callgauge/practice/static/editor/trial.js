// The trial answer beside the editor. It is graded again when its question has been changed.

import { changed } from "../changes.js";
import { announce, button, h, slot } from "../dom.js";
import { gradeAnswer } from "../grading.js";
import { server } from "../server.js";
import { composer } from "../views/composer.js";
import { chip, gradedAnswer } from "../views/verdicts.js";
import { t, translated } from "../wording.js";
import { blankForm, tidy } from "./drafts.js";

// Grading takes seconds, so it waits for a pause in the typing.
const PAUSE_MS = 1200;

/** `current()` gives the form and its open question. */
export function trial(current) {
  const [asked, writing, result] = [slot("div.stack.tight"), slot(), slot("div.attempt")];
  // By question: the answer, its grade, and the request that the grade is for.
  const trials = new WeakMap();
  let input;
  let isBusy = false;
  let pause = { request: null, isOver: false };

  /** Only what a grade depends on. */
  function request({ language, compliance }, { ask, checkpoints }, answer) {
    const question = { ask, checkpoints: checkpoints.map((point) => ({ ...point, id: "", follow_up: "" })) };
    const form = tidy(structuredClone({ ...blankForm(language), compliance, questions: [question] }));
    return JSON.stringify({ form, answer });
  }

  function tryAnswer(answer) {
    const { form, question } = current();
    trials.set(question, { answer });
    pause = { request: request(form, question, answer), isOver: true };
    changed();
  }

  async function grade(mine, wanted) {
    isBusy = true;
    mine.grade = await gradeAnswer(JSON.parse(wanted), "editor/grade");
    mine.request = wanted;
    isBusy = false;
    announce(translated(mine.grade).explanation);
    changed();
  }

  function catchUp(mine, wanted) {
    if (pause.request !== wanted) {
      const own = (pause = { request: wanted, isOver: false });
      setTimeout(() => {
        own.isOver = true;
        changed();
      }, PAUSE_MS);
    }
    if (pause.isOver && !isBusy) grade(mine, wanted);
  }

  function box(language) {
    const text = input?.box.value;
    input?.microphone.cancel();
    input = composer({
      id: "trial", language, text, label: t("trainer.answer"), sendLabel: t("trainer.try"),
      keepsText: true, onSend: tryAnswer,
    });
    return input.element;
  }

  function outcome(mine, isStale, language) {
    if (isStale) return gradedAnswer({ answer: mine.answer }, language);
    if (mine.grade.failed?.code === "faults") return h("p.notice", {}, t("editor.trial.unready"));
    const { score, checkpoints } = mine.grade;
    return [
      score != null &&
        h("p.row", {}, checkpoints.map((point) => chip(point, language)), h("b", {}, t("score_points", { n: score }))),
      gradedAnswer(mine, language, () => tryAnswer(mine.answer)),
    ];
  }

  function update() {
    const { form, question } = current();
    const mine = question && trials.get(question);
    const wanted = mine && request(form, question, mine.answer);
    const isStale = Boolean(mine) && mine.request !== wanted;
    if (isStale) catchUp(mine, wanted);
    writing.show(form.language, () => box(form.language));
    writing.hidden = !question;
    input.update();
    const useExample = () => tryAnswer((input.box.value = current().question.example));
    asked.show([question?.ask, Boolean(question?.example.trim())], () => [
      question?.ask.trim()
        ? h("p.bubble", { lang: form.language }, question.ask)
        : h("p.muted", {}, t("editor.trial.help")),
      question?.example.trim() && button(t("editor.trial.example"), useExample, { class: "add" }),
    ]);
    result.show([mine, isStale, server.online], () => mine && outcome(mine, isStale, form.language));
  }

  const element = h("aside.card.trial", { "aria-labelledby": "trial-title" },
    h("h2", { id: "trial-title" }, t("trainer.trial")), asked, writing, result);
  return { element, update, leave: () => input?.microphone.cancel() };
}
