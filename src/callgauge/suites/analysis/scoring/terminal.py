"""A scored run in the terminal: outcomes first, then the checks, and then timing."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from callgauge.messages import msg
from callgauge.report.summary import print_summary, rate_cells
from callgauge.report.terminal import print_line, print_table
from callgauge.report.wording import Wording
from callgauge.runs.folder import SCORECARD
from callgauge.runs.run import Run
from callgauge.runs.summary import CARD_PASSED, OUTCOME_RATES, without_scorecard

_MOST_ROWS = 12
_CAUSES = {
    "not_understood": msg("not understood"),
    "wrong_answer": msg("a wrong or contradictory answer"),
    "loop": msg("a loop"),
    "refusal": msg("a refusal"),
    "ignored": msg("a request ignored"),
}

Part = Mapping[str, Any]


def print_scored(run: Run) -> None:
    """Print what a scorecard found, and then the run's other metrics."""
    t, card = Wording("analysis", run.language), run.details[SCORECARD]
    judged = {"title": card["title"], "judged": card["judged"], "calls": card["calls"]}
    print_line(t.note(msg("{title}: {judged:,} of {calls:,} calls judged", **judged)))
    for each in card["unscored"]:
        calls, cause = t("call_count", n=each["calls"]), run.shown(each["cause"])
        print_line(t.note(msg("Not judged, {calls}: {cause}", calls=calls, cause=cause)))
    print_line(*map(t.note, card["notes"]))
    if card["judged"]:
        _print_outcomes(run.summary, card, t)
        _print_reasons(card, t)
        _print_checks(card, t)
        _print_associations(card, t)
        for column, segments in run.details["segments"].items():
            _print_segments(run, column, segments["groups"], t)
    print()
    print_summary(replace(run, summary=without_scorecard(run.summary)))


def _print_outcomes(summary: Part, card: Part, t: Wording) -> None:
    names = [*OUTCOME_RATES, *[CARD_PASSED] * bool(card["checks"])]
    rows = [[t.label(name), *rate_cells(summary[name], t)] for name in names]
    if score := card["score"]:
        mean = t.number(score["mean"])
        rows.append([t.note(msg("Mean score")), "", mean, t.interval(score["ci"], 0)])
    columns = [t(f"column.{name}") for name in ("count", "rate", "interval")]
    print_table([t.note(msg("Outcome")), *columns], rows)
    print_table(
        [t.note(msg("Why calls were not resolved")), t("column.calls")],
        ([t.note(_CAUSES[each["cause"]]), t.number(each["calls"])] for each in card["causes"]),
    )


def _print_reasons(card: Part, t: Wording) -> None:
    if not any(each["reason"] for each in card["reasons"]):
        return
    rows = (
        [
            each["reason"] or t.note(msg("(another reason)")),
            t.number(each["calls"]),
            *rate_cells(each["resolved"], t)[1:],
        ]
        for each in card["reasons"][:_MOST_ROWS]
    )
    title = msg("Reason, by a typical request") if card["grouped"] else msg("Reason")
    headings = [t.note(title), t("column.calls"), t.label("resolved_rate"), t("column.interval")]
    print_table(headings, rows)
    if (more := len(card["reasons"]) - _MOST_ROWS) > 0:
        print_line(t.note(msg("and {more:,} more, in the report and in --json", more=more)))


def _print_checks(card: Part, t: Wording) -> None:
    rows = (
        [
            check["id"] + " !" * check["critical"],
            *rate_cells(check["passed"], t),
            t.number(check["unsure"]),
            t.number(check["not_applicable"]),
        ]
        for check in card["checks"]
    )
    title, passed, unsure, apart = map(
        t.note, (msg("Check"), msg("Passed"), msg("Unsure"), msg("Does not apply"))
    )
    print_table([title, passed, t("column.rate"), t("column.interval"), unsure, apart], rows)
    if any(check["critical"] for check in card["checks"]):
        print_line(t.note(msg("! critical: missing it fails the call")))


def _print_associations(card: Part, t: Wording) -> None:
    rows = [
        [
            t.name("cause", each["fault"]),
            *(t.rate(each[side]) for side in ("with", "without")),
            f"{100 * each['difference']:+.0f}",
            ", ".join(f"{100 * end:+.0f}" for end in each["ci"]),
        ]
        for each in card["associations"]
    ]
    headings = msg("Resolved, by timing fault"), msg("With"), msg("Without"), msg("Points")
    print_table([*map(t.note, headings), t("column.interval")], rows)
    if rows:
        caveat = msg("These go together, which shows no cause: a long, hard call has more faults.")
        print_line(t.note(caveat))


def _print_segments(run: Run, column: str, groups: list[Part], t: Wording) -> None:
    names = (OUTCOME_RATES[0], CARD_PASSED)
    rows = (
        [run.shown(t.group(group["value"])), *(t.rate(group["summary"][name]) for name in names)]
        for group in groups
    )
    print_table([run.shown(t.name("segment", column)), *map(t.label, names)], rows)
