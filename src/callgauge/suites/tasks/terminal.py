"""A run of tasks in words, for the terminal and for the page."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from callgauge.degrade import PRESETS
from callgauge.report import agent_speech, unsure
from callgauge.report.summary import print_talking_turns
from callgauge.report.terminal import print_line, print_table
from callgauge.report.wording import Wording, fraction
from callgauge.runs.run import Record, Run
from callgauge.suites.tasks.quality import PARTS, cause
from callgauge.suites.tasks.tracing import SKILLS

_MOST_FINDINGS = 4
# The faults whose detail begins with a tool that should have been called.
_SKIPS = ("called_too_soon", "not_called")


class Finding(NamedTuple):
    """A fault that lowers one part of the score.

    Attributes:
        name: A kind of fault, a cause of failure on bad lines, or a skill.
        calls: The trials that show it, the plainest first.
    """

    part: str
    name: str
    hits: int
    of: int
    calls: Sequence[Record]

    @property
    def is_habit(self) -> bool:
        """Whether it showed more than once, and more often than not."""
        return self.hits > max(1, self.of / 2)

    def title(self, t: Wording) -> str:
        """What goes wrong. Steps that were skipped are named, the commonest first."""
        if self.part != "task_success":
            return t(f"finding.{self.name}")
        if self.name not in _SKIPS:
            return t(f"fault.{self.name}")
        steps = Counter(call["faults"][0]["detail"].partition(" → ")[0] for call in self.calls)
        names = ", ".join(step for step, _ in steps.most_common())
        return t(f"skips.{self.name}", steps=names)

    def text(self, t: Wording) -> str:
        return t("found", what=self.title(t), count=self.hits, of=self.of)


def findings(run: Run, records: Sequence[Record]) -> list[Finding]:
    """Habits first, the commonest leading; then the weakest part's faults, and so on.

    A part's score is rough where there are few tasks, but a habit is plain however few there are.
    """
    quality = run.summary["quality"]
    found = [*_task_findings(records, quality["basis"]), *_lines(records), *_skills(run, records)]
    scores = {part: quality[part]["score"] for part in PARTS}

    def rank(finding: Finding) -> tuple[float, float, float]:
        share, score = finding.hits / finding.of, scores[finding.part]
        return -share * finding.is_habit, 2 if score is None else score, -share

    return sorted(found, key=rank)


def _task_findings(records: Sequence[Record], basis: str) -> Iterator[Finding]:
    tried = [r for r in records if r["condition"] == basis and cause(r, records) != "turn_taking"]
    failed = [record for record in tried if record["faults"]]
    for kind, count in Counter(record["faults"][0]["kind"] for record in failed).items():
        calls = [record for record in failed if record["faults"][0]["kind"] == kind]
        yield Finding("task_success", kind, count, len(tried), calls)


def _lines(records: Sequence[Record]) -> Iterator[Finding]:
    """A task that fails on the best line says nothing about the bad ones."""
    doable = {r["task"] for r in records if r["success"] and r["condition"] not in PRESETS}
    tried = [record for record in records if record["condition"] in PRESETS]
    failed = [record for record in tried if record["faults"] and record["task"] in doable]
    for name, traced in (("mishearing", "mishearing"), ("untraced", None)):
        if calls := [record for record in failed if cause(record, records) == traced]:
            yield Finding("robustness", name, len(calls), len(tried), calls)


def _skills(run: Run, records: Sequence[Record]) -> Iterator[Finding]:
    for skill in SKILLS:
        name = f"{skill}_pass_rate"
        counts = [(r["metrics"]["counts"].get(name, (0, 0)), r) for r in records]
        counts.sort(key=lambda pair: (pair[1]["condition"] in PRESETS, pair[0][0] - pair[0][1]))
        if calls := [record for (hits, of), record in counts if hits < of]:
            rate = run.rate(name)
            yield Finding("turn_taking", skill, rate["of"] - rate["count"], rate["of"], calls)


def fault_text(fault: Record, t: Wording) -> str:
    step, arrow, tool = fault["detail"].partition(" → ")
    if fault["kind"] == "called_too_soon" and arrow:
        return t("skips.before", step=step, tool=tool)
    what = t(f"fault.{fault['kind']}") + (f": {fault['detail']}" if fault["detail"] else "")
    return unsure.marked(what, fault, t)


def first_fault(record: Record, t: Wording) -> str:
    fault = record["faults"][0]
    return t("at_turn", turn=fault["turn"], what=fault_text(fault, t))


def headline(run: Run, t: Wording) -> str:
    quality = run.summary["quality"]
    if not (weakest := quality["weakest"]):
        return t("headline.tau" if "tau" in run.summary else "headline.nothing")
    part, score = t(f"part.{weakest}"), t.number(quality[weakest]["score"], 2)
    if quality["score"] is None:
        alone = sum(quality[name]["score"] is not None for name in PARTS) == 1
        kind = "alone" if alone else "sound" if quality[weakest]["score"] == 1 else "partly"
        return t(f"headline.{kind}", part=part, score=score)
    kind = "flawless" if quality["score"] == 1 else "whole"
    return t(f"headline.{kind}", quality=t.number(quality["score"], 2), part=part, score=score)


def unmeasured(run: Run, t: Wording) -> str | None:
    """Why there is no product, if there is none."""
    if run.summary["quality"]["score"] is not None or not run.summary["calls"]:
        return None
    if run.settings["modality"] == "text":
        return t("no_product.text")
    return t("no_product.other" if run.settings["preset_trials"] else "no_product.presets")


def reliability(run: Run) -> dict[str, Any]:
    """Each success rate that has a pass^k."""
    rates = {**run.summary["task_success"], "tau": run.summary.get("tau")}
    return {name: rate for name, rate in rates.items() if rate and rate["of"]}


def drops(run: Run, t: Wording) -> list[str]:
    """The drop from text to voice, and what the failures in voice were traced to."""
    drop, causes = run.summary["text_to_voice_drop"], run.summary["voice_only_failures"]
    lines = [
        t(
            f"drop.{name}",
            drop=t("points", n=round(100 * f["drop"])),
            low=f"{100 * f['ci'][0]:.0f}",
            high=f"{100 * f['ci'][1]:.0f}",
        )
        for name, f in (("success", drop), ("guardrails", drop["guardrails"]))
        if f["tasks"]
    ]
    return lines + [t("drop.causes", **causes)] * any(causes.values())


def print_tasks(run: Run) -> None:
    """Print the score and its parts, what lowers them, and pass^k."""
    t, quality, records = Wording("tasks", run.language), run.summary["quality"], list(run.calls())
    print(headline(run, t))
    for line in filter(None, (unmeasured(run, t), unsure.notice(records, run, t))):
        print(line)
    if records:
        parts = {**{name: quality[name] for name in PARTS}, "quality": quality}
        rows = (
            [t(f"part.{name}"), t.number(part["score"], 2), t.interval(part["ci"], 2)]
            for name, part in parts.items()
        )
        print_table(["", t("heading.score"), t("column.interval")], rows)
    for n, finding in enumerate(findings(run, records)[:_MOST_FINDINGS]):
        call = finding.calls[0]
        explains = call["faults"] and finding.part != "turn_taking"
        shown = f"{call['id']}: {first_fault(call, t)}" if explains else call["id"]
        print("\n" * (n == 0) + f"{t(f'part.{finding.part}')}: {finding.text(t)}")
        print_line(f"   {shown}")
    _print_rates(run, t)
    print_talking_turns(run.summary, run.language)
    if lines := [*agent_speech.lines(run, t), *drops(run, t)]:
        print("", *lines, sep="\n")


def _print_rates(run: Run, t: Wording) -> None:
    rates = reliability(run)
    ks = list(dict.fromkeys(k for rate in rates.values() for k in rate["pass_k"]))
    rates |= {name: run.rate(f"{name}_pass_rate") for name in PRESETS}
    rows = [
        [
            t(f"condition.{name}"),
            fraction(rate),
            t.interval(rate["ci"]),
            *("" if (p := rate.get("pass_k", {}).get(k)) is None else f"{p:.3f}" for k in ks),
        ]
        for name, rate in rates.items()
        if rate["of"]
    ]
    print_table(["", t("heading.passed"), t("column.interval"), *(f"pass^{k}" for k in ks)], rows)
