"""A sweep in words, for the terminal and for the page."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from math import ceil
from typing import TYPE_CHECKING

from callgauge.degrade import Level, all_axes
from callgauge.locales import logic
from callgauge.report import unsure
from callgauge.report.terminal import print_line, print_table
from callgauge.report.wording import Wording
from callgauge.runs.run import Record, Run
from callgauge.runs.summary import Summary
from callgauge.suites.sweep.cases import KINDS

if TYPE_CHECKING:
    from callgauge.suites.sweep.plan import Cost, Plan

# More cases than this that fail when clean are counted, and not listed.
_MOST_LISTED = 5


def notice(plan: Plan, cost: Cost) -> str:
    """What a sweep is about to spend."""
    t = Wording("sweep", plan.language)
    kind = "calls" if plan.target.dialer else "clips"
    parts = [t(f"notice.{kind}", n=cost.calls, minutes=ceil(cost.minutes))] * bool(cost.calls)
    parts += [t("notice.texts", n=cost.texts)] * bool(cost.texts)
    return f"{plan.name}: {' '.join(parts) or t('notice.nothing')}"


def kinds(run: Run) -> dict[str, Summary]:
    """The metrics of each kind of case that was tried."""
    found = {kind: run.summary[kind] for kind in KINDS if kind in run.summary}
    return {kind: metrics for kind, metrics in found.items() if metrics["clean_pass_rate"]["of"]}


def level(axis: str, value: Level, t: Wording | None = None) -> str:
    """A level and, given the words for it, its unit."""
    name = all_axes()[axis].unit
    if isinstance(value, str):
        return value
    if name == "share":
        return f"{value * 100:g}%"
    if t and name == "dB SNR":
        return t("over_noise", db=f"{value:g}")
    return f"{value:g}" + {"count": "", "x": "x"}.get(name, f" {name}" * bool(t))


def verdict(axis: str, point: Summary, t: Wording) -> str:
    """Where an axis breaks."""
    if point["holds"] is None:
        return t("not_measured")
    return t("holds") if point["holds"] else level(axis, point["breaks_at"], t)


def interval(axis: str, point: Summary, t: Wording) -> str:
    """The mildest and harshest levels at which it may break; empty where it surely holds."""
    mild, harsh = point["interval"] or (None, None)
    if mild is None:
        return ""
    if harsh is None:
        return t("or_beyond", level=level(axis, mild, t))
    if mild == harsh:
        return level(axis, mild, t)
    return t("between", mild=level(axis, mild), harsh=level(axis, harsh, t))


def error_name(run: Run) -> str:
    return str(logic("spoken", run.language).ERROR_RATE)


def headline(run: Run, t: Wording) -> str:
    """Of every kind of case. What fails when clean comes first, as no curve shows it."""
    each = list(kinds(run).values())
    failed, tried = _failed(each, "clean_pass_rate")
    if failed == tried:
        return t("headline.none_clean" if tried else "headline.nothing")
    parts = [t("headline.fail_clean", n=failed, of=tried)] * bool(failed)
    if unrefused := _failed(each, "refusal_rate")[0]:
        parts.append(t("headline.unrefused", n=unrefused))
    points = [(axis, point["holds"]) for f in each for axis, point in f["axes"].items()]
    measured = {axis for axis, holds in points if holds is not None}
    if broken := {axis for axis, holds in points if holds is False}:
        parts.append(t("headline.breaks", n=len(measured), broken=len(broken)))
    elif measured:
        parts.append(t("headline.rest_hold" if failed else "headline.holds", n=len(measured)))
    if (robustness := run.summary["robustness"]) is not None:
        key = "headline.rest_robustness" if failed else "headline.robustness"
        parts.append(t(key, value=t.number(robustness, 2)))
    return " ".join(parts) or t("headline.clean")


def weakest(run: Run, t: Wording) -> str | None:
    """The biggest problem of a sweep whose cases all pass when clean; None if it has none."""
    each = list(kinds(run).values())
    if _failed(each, "clean_pass_rate")[0] or _failed(each, "refusal_rate")[0]:
        return None

    def how_far(curve: Summary) -> float:
        levels = [point["level"] for point in curve["levels"]]
        return levels.index(curve["breaks_at"]) / len(levels)

    if broken := [curve for curve in run.details["curves"] if curve["holds"] is False]:
        axis, at = (min(broken, key=how_far)[key] for key in ("axis", "breaks_at"))
        return t("weakest.axis", axis=t.name("axis", axis), level=level(axis, at, t))
    rates = [(r["rate"], name) for f in each for name, r in f["presets"].items() if r["of"]]
    rate, name = min(rates, default=(1, ""))
    if rate == 1:
        return None
    return t("weakest.preset", line=t.name("condition", name), rate=t.percent(rate))


def _failed(each: Sequence[Summary], rate: str) -> tuple[int, int]:
    """How many cases of these kinds failed, and how many were tried."""
    passed, tried = (sum(metrics[rate][part] for metrics in each) for part in ("count", "of"))
    return tried - passed, tried


def segments(run: Run) -> dict[str, list[Summary]]:
    """The columns that were asked for; unasked, those with at least half their table measured."""
    return {
        column: groups
        for column, groups in run.details["segments"].items()
        if run.settings["by"] or _is_half_measured(groups)
    }


def _is_half_measured(groups: Sequence[Summary]) -> bool:
    cells = [point["holds"] for group in groups for point in group["axes"].values()]
    cells += [group["robustness"] for group in groups if group["presets"]]
    return 2 * cells.count(None) <= len(cells)


def remarks(run: Run, t: Wording) -> Iterator[str]:
    """The differences between kinds of case, and what the verdicts rest on."""
    summary = run.summary
    for name in ("text_to_voice", "synthetic_to_real"):
        change = summary.get(name)
        if change and change["drop"] is not None:
            yield t(f"drop.{name}", **_change(change, t))
            if not change["paired"]:
                yield t("drop.unpaired")
            if change["refusals"]["drop"] is not None:
                yield t(f"drop.{name}_refusals", **_change(change["refusals"], t))
            if change.get("robustness_drop") is not None:
                ends = {kind: t.number(summary[kind]["robustness"], 2) for kind in KINDS[:2]}
                yield t("drop.robustness", **ends)
    if "agent" in run.settings and (n := summary["judged_on_transcript"]):
        yield t("on_transcript", n=n)
    if own := run.details["reply_recognizer"]:
        yield t(
            "reply_recognizer",
            n=own["replies"],
            name=own["name"],
            measure=error_name(run),
            error=t.percent(own["error_rate"]),
        )
        if own["value_rate"]["of"]:
            yield t("reply_recognizer_values", values=t.rate(own["value_rate"]))


def _change(change: Summary, t: Wording) -> dict[str, str]:
    rates = {side: t.rate(change[side]) for side in ("before", "after")}
    return {**rates, "drop": t("points", n=round(100 * change["drop"]))}


def reason(record: Record, t: Wording) -> str:
    """Why a try passed or failed."""
    return unsure.marked(t.name("reason", record["reason"]), record, t)


def left_out(run: Run) -> list[Record]:
    """The clean tries that failed."""
    ids = set(run.details["left_out"])
    return [record for record in run.calls() if record["id"] in ids]


def print_sweep(run: Run) -> None:
    """Print each kind's breaking points and presets, the segments, and the remarks."""
    t, found = Wording("sweep", run.language), kinds(run)
    if not found:
        return
    print_line(f"{headline(run, t)} ({t('tries', n=run.summary['calls'])})")
    if close := unsure.notice(run.calls("sure"), run, t):
        print_line(close)
    print_table(["", *(t(f"kind.{kind}") for kind in found)], _score_rows(run, found, t))
    rows = (
        [
            name,
            *[t(f"kind.{kind}")] * (len(found) > 1),
            verdict(name, point, t),
            interval(name, point, t),
        ]
        for kind, metrics in found.items()
        for name, point in metrics["axes"].items()
    )
    breaks = t("column.breaks_under", share=t.percent(run.settings["share"]))
    print_table([t("column.axis"), *[""] * (len(found) > 1), breaks, t("column.range")], rows)
    for column, groups in segments(run).items():
        axes = list(run.settings["axes"])
        headings = [column, t("column.clean"), t("robustness"), *axes]
        print_table(headings, (_segment_row(group, axes, len(found) > 1, t) for group in groups))
    print_line("", *remarks(run, t), *_left_out_lines(run, t))


def _score_rows(run: Run, found: Mapping[str, Summary], t: Wording) -> Iterator[list[str]]:
    each = list(found.values())
    for name in ("clean_pass_rate", "value_rate", "refusal_rate"):
        if any(metrics[name]["of"] for metrics in each):
            yield [t(f"score.{name}"), *(t.rate(metrics[name]) for metrics in each)]
    if any(metrics["error_rate"] is not None for metrics in each):
        name = t("score.error_rate", measure=error_name(run))
        yield [name, *(t.percent(metrics["error_rate"]) for metrics in each)]
    for name in run.settings["presets"]:
        rates = (t.rate(f["presets"][name]) if f["presets"] else "" for f in each)
        yield [t.name("condition", name), *rates]
    if any(metrics["robustness"] is not None for metrics in each):
        yield [
            t("robustness"),
            *(t.number(f["robustness"], 2) if f["presets"] else "" for f in each),
        ]


def _segment_row(group: Summary, axes: list[str], several: bool, t: Wording) -> list[str]:
    name = t.group(group["value"]) + f" ({t('kind.' + group['kind'])})" * several
    points = (verdict(a, group["axes"][a], t) if a in group["axes"] else "" for a in axes)
    return [name, t.rate(group["clean_pass_rate"]), t.number(group["robustness"], 2), *points]


def _left_out_lines(run: Run, t: Wording) -> Iterator[str]:
    if not (records := left_out(run)):
        return
    yield t("left_out.lead", n=len(records))
    for record in records[:_MOST_LISTED]:
        came = record["reply" if record["basis"] == "reply" else "heard"] or ""
        case = f"{run.shown(record['case'])} ({t('kind.' + record['kind'])})"
        yield f"  {case}: {reason(record, t)}: {came:.100}".rstrip(": ")
    if len(records) > _MOST_LISTED:
        yield "  ..."
