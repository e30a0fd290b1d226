// Scores over time, the points most often missed, and the history with its export and deletion.

import { exportHistory, importHistory } from "../archive.js";
import { begin, hasAnswers } from "../conversation.js";
import { button, h, slot } from "../dom.js";
import { all, remove } from "../history.js";
import { questionOf, scenarioOf, server } from "../server.js";
import { mostMissed, partial, scored } from "../statistics.js";
import { explain, moment, t } from "../wording.js";
import { chart } from "./chart.js";

// As many of one scenario's points as one can work on at a time. The rest are a click away.
const MISSED_SHOWN = 8;

const section = (name, ...parts) => h("section", {}, h("h2", {}, t(name)), parts);

function drill(scenario, points) {
  const questions = [...new Set(points.map((point) => point.question))];
  const lang = scenario.language;
  const rows = (some) => h("ul.rows", {}, some.map(({ label, question, missed, of }) =>
    h("li", {},
      h("span", { lang }, h("b", {}, label), h("small", {}, questionOf(scenario.id, question).ask)),
      h("small", {}, t("progress.missed_count", { missed, n: of })))));
  const rest = points.slice(MISSED_SHOWN);
  return h("div.card.drill", {},
    h("div.row", {},
      h("h3", { lang }, scenario.title),
      button(t("progress.drill", { n: questions.length }), () => begin(scenario, questions), { class: "primary" })),
    rows(points.slice(0, MISSED_SHOWN)),
    rest.length > 0 &&
      h("details", { id: `more-${scenario.id}` }, h("summary", {}, t("progress.more", { n: rest.length })), rows(rest)));
}

function drills(conversations) {
  const points = mostMissed(conversations);
  const names = [...new Set(points.map((point) => point.scenario))];
  return names.length > 0 && section("progress.missed",
    names.map((name) => drill(scenarioOf(name), points.filter((point) => point.scenario === name))));
}

function result(conversation) {
  const { ended, review } = conversation;
  if (!ended) return t("history.unfinished");
  if (partial(conversation)) return t("history.partial", partial(conversation));
  return review?.grade ? `${review.grade} · ${t("score_points", { n: Math.round(review.score) })}` : t("ungraded");
}

function entry(conversation) {
  const { id, title, language, started, ended, drill } = conversation;
  const forget = () => confirm(t("history.confirm_one")) && remove(id);
  return h("li", {},
    h("span", {},
      h("a", { href: `#/${ended ? "review" : "talk"}/${id}`, lang: language }, title),
      h("small", {}, moment(started), drill && ` · ${t("drill")}`)),
    h("span.result", {}, result(conversation)),
    button(t("history.delete"), forget, {
      class: "quiet", "aria-label": `${t("history.delete")}: ${title}, ${moment(started)}`,
    }));
}

function keeping() {
  const note = h("p.note", { role: "status" });
  const picker = h("input", { type: "file", accept: ".json", hidden: true, onchange: read });
  async function read() {
    note.textContent = await importHistory(picker.files[0]).then((n) => t("history.imported", { n }), explain);
    picker.value = "";
  }
  async function clear() {
    if (!confirm(t("history.confirm_all"))) return;
    await Promise.all(all().map(({ id }) => remove(id)));
    note.textContent = t("history.deleted");
  }
  return section("history.keeping",
    h("p.muted", {}, t("history.where")),
    h("div.row", {},
      button(t("history.export"), exportHistory),
      button(t("history.import"), () => picker.click()),
      button(t("history.delete_all"), clear, { class: "danger" }),
      picker),
    note);
}

export function progress() {
  const body = slot("div.stack");
  function update() {
    const past = all().filter(hasAnswers);
    body.show([past.map((one) => [one.id, one.updated]), server.status.revision], () => past.length ? [
      drills(past),
      scored(past).length > 0 &&
        section("progress.scores", h("div.card", {}, chart(scored(past)), h("p.muted", {}, t("pointer")))),
      section("history", h("ul.card.rows.history", {}, past.toReversed().map(entry))),
    ] : h("p.card", {}, t("progress.empty"), " ", h("a", { href: "#/" }, t("progress.begin"))));
  }
  return { title: t("progress"), element: h("div.stack", {}, body, keeping()), update };
}
