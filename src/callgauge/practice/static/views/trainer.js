// For whoever writes scenarios: their faults, the ways into the editor, and a box that tries an answer.

import { changed } from "../changes.js";
import { announce, h, select, slot } from "../dom.js";
import { faultList } from "../editor/faults.js";
import { editButton, starts } from "../editor/starts.js";
import { gradeAnswer } from "../grading.js";
import { questionOf, scenarioOf, server } from "../server.js";
import { language, t, translated } from "../wording.js";
import { composer } from "./composer.js";
import { guide } from "./guide.js";
import { gradedAnswer } from "./verdicts.js";

const faultyFiles = (faults) =>
  faults.length > 0 && h("div.notice.bad.faults", {},
    h("strong", {}, t("trainer.faults")),
    [...new Set(faults.map(({ file }) => file))].map((name) => {
      const own = faults.filter(({ file }) => file === name);
      return h("div", {}, faultList(own), own[0].editable && editButton(own[0].editable, name));
    }));

/** Why a model does not work. A trainee is only told that it does not. */
function troubles() {
  const causes = [...Object.values(server.status.services), ...Object.values(server.troubles)]
    .map((reply) => translated(reply))
    .map(({ failure, detail }) => failure || detail);
  return [...new Set(causes.filter(Boolean))];
}

const troubleList = (causes) =>
  causes.length > 0 && h("details.notice.troubles", { id: "troubles" },
    h("summary", {}, t("trainer.troubles")),
    h("ul.bullets", {}, causes.map((cause) => h("li", {}, cause))));

export function trainer() {
  const faults = slot("div.stack.tight", { role: "status" });
  const editing = starts();
  const [pickers, writing, result, help] = [slot("div.pickers"), slot(), slot("div.attempt"), slot()];
  const chosen = {};
  let input;
  // The answer being tried, and the question and files against which it was last graded.
  let trial = null;
  let isBusy = false;

  function pick(choice) {
    Object.assign(chosen, choice);
    trial = null;
    changed();
  }

  function tryAnswer(answer) {
    trial = { answer };
    changed();
  }

  async function grade(scenario, question) {
    const mine = (trial = { answer: trial.answer, revision: server.status.revision });
    isBusy = true;
    mine.grade = await gradeAnswer({ scenario: scenario.id, question: question.id, answer: mine.answer });
    isBusy = false;
    if (mine === trial) announce(translated(mine.grade).explanation);
    changed();
  }

  function box(lang) {
    input?.microphone.cancel();
    input = composer({
      id: "trial", language: lang, label: t("trainer.answer"), sendLabel: t("trainer.try"),
      keepsText: true, onSend: tryAnswer,
    });
    return input.element;
  }

  function update() {
    const { scenarios, status } = server;
    const found = translated({ faults: server.faults }, server).faults;
    faults.show([found, troubles()], () => [faultyFiles(found), troubleList(troubles())]);
    editing.update();
    const scenario =
      scenarioOf(chosen.scenario) ?? scenarios.find((one) => one.own || one.language === language()) ?? scenarios[0];
    if (!scenario) return;
    const question = questionOf(scenario.id, chosen.question) ?? scenario.questions[0];
    if (trial && !isBusy && trial.revision !== status.revision) grade(scenario, question);
    pickers.show([status.revision, scenario.id], () => [
      select("scenario", t("trainer.scenario"), scenarios.map(({ id, title }) => [id, title]), scenario.id,
        (id) => pick({ scenario: id, question: null })),
      select("question", t("trainer.question"), scenario.questions.map(({ id, ask }) => [id, ask]), question.id,
        (id) => pick({ scenario: scenario.id, question: id })),
    ]);
    writing.show(scenario.language, () => box(scenario.language));
    input.update();
    result.show([trial, server.online], () => trial && gradedAnswer(trial, scenario.language, () => tryAnswer(trial.answer)));
    help.show(question, () => guide("guide", question, scenario.language));
  }

  return {
    title: t("trainer"),
    element: h("div.stack", {}, faults, editing.elements,
      h("section", {},
        h("h2", {}, t("trainer.trial")),
        h("p.muted", {}, t("trainer.lead")),
        h("div.card.stack.tight", {}, pickers, writing, result, help))),
    update,
    leave: () => input?.microphone.cancel(),
  };
}
