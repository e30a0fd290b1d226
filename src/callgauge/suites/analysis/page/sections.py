"""The parts of a summary that a table or chart shows, picked and put in order."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, get_args

from callgauge.call import SignalKind
from callgauge.report.html.charts import Point
from callgauge.report.summary import shaped
from callgauge.runs.summary import Percentiles, Rate, Summary, rate, without_scorecard
from callgauge.suites.grouping import UNKNOWN
from callgauge.timing.judge.metrics import VERDICT_RATES
from callgauge.timing.stages import BARGE_IN_STAGES, RESPONSE_STAGES

_STAGES = {"response": ("stage", RESPONSE_STAGES), "barge_in": ("barge_in", BARGE_IN_STAGES)}
# The metrics that have a section of their own.
_SHOWN_APART = {
    *(f"{prefix}_{name}_ms" for prefix, names in _STAGES.values() for name in names),
    "stage_join_rate",
    *(f"{kind}_rate" for kind in get_args(SignalKind)),
    *VERDICT_RATES,
}
# The most rows of a segment's table, points of a trend, and lines of a list of notes or failures.
MOST_GROUPS, MOST_POINTS, MOST_LINES = 30, 120, 50

Group = Mapping[str, Any]


class Trouble(NamedTuple):
    """A trouble signal: the calls that have it, and what came before it, the commonest first."""

    kind: str
    rate: Rate
    causes: Sequence[tuple[str, int]]


def unshown(summary: Summary, key: str) -> list[str]:
    """The names of the metrics of one shape that no other section shows."""
    return [name for name in shaped(without_scorecard(summary), key) if name not in _SHOWN_APART]


def stages(summary: Summary) -> dict[str, dict[str, Percentiles]]:
    """The stages that logs gave, for responses and for barge-ins. A kind with none is left out."""
    found = {
        kind: {
            name: metric
            for name in names
            if (metric := summary.get(f"{prefix}_{name}_ms")) and metric["n"]
        }
        for kind, (prefix, names) in _STAGES.items()
    }
    return {kind: metrics for kind, metrics in found.items() if metrics}


def troubles(summary: Summary, details: Mapping[str, Any]) -> list[Trouble]:
    """Each kind of trouble signal, the commonest first."""
    causes = details.get("signal_causes", {})
    found = [
        Trouble(
            kind,
            summary.get(f"{kind}_rate") or rate(0, 0),
            sorted(causes.get(kind, {}).items(), key=lambda cause: -cause[1]),
        )
        for kind in get_args(SignalKind)
    ]
    return sorted(found, key=lambda trouble: -trouble.rate["count"])


def listed(groups: Sequence[Group], trend: bool) -> list[Group]:
    """The groups that a table has room for, in their order: the latest, or else the largest."""
    if trend:
        return list(groups[-MOST_GROUPS:])
    places = sorted(range(len(groups)), key=lambda place: -groups[place]["summary"]["calls"])
    return [groups[place] for place in sorted(places[:MOST_GROUPS])]


def trend(groups: Sequence[Group], metric: str, part: str) -> list[Point]:
    """One number of a metric, such as `p50` or `rate`, in each of the latest groups."""
    return [
        Point(group["value"], found.get(part), found.get("ci"), group["small"])
        for group in groups[-MOST_POINTS:]
        if group["value"] != UNKNOWN
        for found in [group["summary"].get(metric, {})]
    ]
