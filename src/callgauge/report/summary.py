"""A run's metrics in the terminal, by their shapes: times, rates and shares."""

from collections.abc import Mapping, Sequence
from typing import Any

from callgauge.call import Language
from callgauge.report.terminal import print_line, print_table
from callgauge.report.wording import Wording, brief, fraction
from callgauge.runs.run import Run
from callgauge.runs.summary import PERCENTILES
from callgauge.timing.judge.metrics import PEOPLE, TURN_METRICS

# The metrics that groups of calls are compared on.
SEGMENT_LATENCIES = ("p50", "p95")
SEGMENT_RATES = (
    "barge_in_yield_rate",
    "false_barge_in_rate",
    "early_endpoint_rate",
    "no_response_rate",
)
TALKING_TURNS = frozenset(name for names in TURN_METRICS.values() for name in names)
# People's rates of backchannels and interruptions are fractions of a percent.
TURNS_PLACES = 2

Metric = Mapping[str, Any]


def shaped(summary: Mapping[str, Any], key: str) -> dict[str, Metric]:
    """The metrics that have `key`: `p50` for times, `rate`, or `per_minute` for shares."""
    return {
        name: metric
        for name, metric in summary.items()
        if isinstance(metric, Mapping) and key in metric and name not in TALKING_TURNS
    }


def print_summary(run: Run) -> None:
    """Print a run's metrics, whichever command made them."""
    if not run.summary["calls"]:
        return
    t = Wording("terminal", run.language)
    print_line(_heading(run, t))
    if precision_s := run.details.get("precision_s"):
        print_line(t("coarse", ms=round(precision_s * 1000)))
    count, rate, people = t("column.count"), t("column.rate"), t("column.people")
    missing = []
    for key, cells, headings in (
        ("p50", _time, [t("milliseconds"), count, *(f"p{point}" for point in PERCENTILES)]),
        ("rate", rate_cells, [t("column.rates"), count, rate, t("column.interval")]),
        (
            "per_minute",
            _share,
            [t("rhythm"), t("column.per_minute"), people, t("column.share"), people],
        ),
    ):
        metrics = shaped(run.summary, key)
        measured = {name: metric for name, metric in metrics.items() if metric[key] is not None}
        print_table(headings, ([t.label(name), *cells(f, t)] for name, f in measured.items()))
        missing += [t.label(name) for name in metrics if name not in measured]
    print_talking_turns(run.summary, run.language)
    if missing:
        print_line("", f"{t('not_measured').capitalize()}: {', '.join(missing)}")
    _print_causes(run.details.get("signal_causes", {}), t)
    for column, segments in run.details.get("segments", {}).items():
        _print_segments(run, column, segments["groups"], t)


def _heading(run: Run, t: Wording) -> str:
    parts = [t("call_count", n=run.summary["calls"])]
    if duration_s := run.details.get("duration_s"):
        parts.append(t.duration(duration_s))
    if sides := run.details.get("sides"):
        side = t(sides["customer"])
        guessed = "assumed" if sides["customer"] == "left" else "inferred"
        parts.append(t(guessed, side=side) if sides["assumed"] else side)
    return ", ".join(parts)


def _time(metric: Metric, t: Wording) -> list[str]:
    return [t.number(metric[key]) for key in ("n", *(f"p{point}" for point in PERCENTILES))]


def rate_cells(metric: Metric, t: Wording) -> list[str]:
    """A rate as its count, its percentage and its interval."""
    return [fraction(metric), t.percent(metric["rate"]), t.interval(metric["ci"])]


def _share(metric: Metric, t: Wording) -> list[str]:
    both = (metric, metric.get("human"))
    per_minute = (t.number(each["per_minute"], 1) if each else "-" for each in both)
    return [*per_minute, *(t.percent(each["share"]) if each else "-" for each in both)]


def print_talking_turns(summary: Mapping[str, Any], language: Language) -> None:
    """Print those of measures (a) to (e) that a summary has, beside people's."""
    t = Wording("terminal", language)
    headings = ["Talking Turns", t("column.count"), t("column.rate"), t("column.people")]
    judged = any(names[1] in summary for names in TURN_METRICS.values())
    if judged:
        headings += [t("turns.did"), t("column.people"), t("turns.did_not"), t("column.people")]
    rows = []
    for measure, (name, *agreements) in TURN_METRICS.items():
        if metric := summary.get(name):
            human, *agreed = PEOPLE[measure]
            rates = [t.percent(rate, TURNS_PLACES) for rate in (metric["rate"], human)]
            for agreement, theirs in zip(agreements if judged else (), agreed, strict=False):
                rates += [t.percent(summary[agreement]["rate"]), t.percent(theirs)]
            rows.append([t.label(name), fraction(metric), *rates])
    print_table(headings, rows)


def _print_causes(causes: Mapping[str, Mapping[str, int]], t: Wording) -> None:
    rows = (
        [t.name("signal", kind), t.name("cause", cause), f"{count:,}/{sum(counts.values()):,}"]
        for kind, counts in causes.items()
        for cause, count in counts.items()
        if cause != "none"
    )
    print_table([t("column.signal"), t("column.before"), t("column.count")], rows)


def _print_segments(run: Run, column: str, groups: Sequence[Metric], t: Wording) -> None:
    headings = (t(f"short.{name}") for name in (*SEGMENT_LATENCIES, *SEGMENT_RATES))
    rows = (
        [
            run.shown(t.group(group["value"])) + " *" * group["small"],
            t.number(summary["calls"]),
            *(brief(summary["response_latency_ms"][key]) for key in SEGMENT_LATENCIES),
            *(t.percent(summary[name]["rate"]) for name in SEGMENT_RATES),
        ]
        for group in groups
        for summary in [group["summary"]]
    )
    print_table([run.shown(t.name("segment", column)), t("column.calls"), *headings], rows)
    if any(group["small"] for group in groups):
        print_line(t("small"))
