// Every run, with its gates and whatever is amiss.

import { link } from "../address.js";
import { h } from "../dom.js";
import { chip, notice, troubles, withTag } from "../parts.js";
import { ask } from "../server.js";
import { count, t } from "../wording.js";

export async function runs() {
  const all = await ask("runs", { counts: 1 });
  return [
    h("h1", {}, t("runs.count", { n: all.runs.length })),
    all.faults.map(({ name, cause }) => notice(`${name}: ${t("runs.unreadable", { cause })}`, "bad")),
    all.runs.map(card),
  ];
}

function card(run) {
  const own = new URLSearchParams({ run: run.name });
  return h("section.card", {},
    h("h2", {}, run.name),
    h("p.soft", {}, h("a", { href: link("calls", own) }, t("calls.count", { n: run.calls })),
      ` · ${t(`command.${run.command}`)} · ${run.started.slice(0, 16)}`),
    troubles(run).map((text) => notice(text)),
    !run.writable && h("p.soft", {}, t("call.read_only")),
    run.gates.map(({ gate, value, passed }) =>
      notice([t(passed ? "runs.holds" : "runs.fails", { value: value ?? t("not_measured") }), " ", h("code", {}, gate)], passed ? "good" : "bad")),
    h("p.row", {}, run.faults.map((tag) => chip(tag, [tag.label, " ", h("b", {}, count(tag.calls))], withTag(own, tag)))),
    run.failures > 0 && h("details", {}, h("summary", {}, t("runs.failed", { n: run.failures })),
      h("ul", {}, run.failed.map(({ source, cause }) => h("li", {}, h("code", {}, source), `: ${cause}`)))));
}
