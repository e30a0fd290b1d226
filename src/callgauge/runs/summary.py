"""Metrics pooled over calls. What was not measured is None, never 0."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import hypot, sqrt
from typing import TYPE_CHECKING, Any, TypedDict, cast

from callgauge.call import Count, Metrics, Share
from callgauge.call.scoring import OUTCOMES
from callgauge.timing.human import HUMAN

if TYPE_CHECKING:
    from callgauge.runs.schema import StoredMetrics

PERCENTILES = (50, 90, 95, 99)
# The normal quantile behind every 95% interval.
Z_95 = 1.959964

# The one metric in which an excluded call counts.
EXCLUDED = "excluded_rate"

# A scorecard's metrics, beside `ID_pass_rate` for each check.
CALL_SCORE, CARD_PASSED = "call_score", "scorecard_pass_rate"
OUTCOME_RATES = tuple(f"{outcome}_rate" for outcome in OUTCOMES)

Summary = dict[str, Any]


class Percentiles(TypedDict):
    """A distribution, in the unit that its name ends with."""

    n: int
    p50: float | None
    p90: float | None
    p95: float | None
    p99: float | None


class Rate(TypedDict):
    """`count` out of `of` chances, with a 95% Wilson interval."""

    count: int
    of: int
    rate: float | None
    ci: list[float] | None


class Pool:
    """Adds up calls' metrics, at 8 bytes a sample.

    Args:
        blank: Names to report, in this order, even where no call has them.
    """

    def __init__(self, blank: Metrics | None = None) -> None:
        self.calls = 0
        self.samples: dict[str, array[float]] = defaultdict(lambda: array("d"))
        self.counts: dict[str, list[Any]] = defaultdict(lambda: [0, 0])
        self.shares: dict[str, list[Any]] = defaultdict(lambda: [0, 0.0, 0.0])
        if blank:
            self.add(vars(blank))
            self.calls = 0

    def add(self, metrics: Mapping[str, Any]) -> None:
        """Count one more call, from the `metrics` of its record."""
        self.calls += not metrics["counts"].get(EXCLUDED, (0,))[0]
        for name, values in metrics["samples"].items():
            self.samples[name].extend(values)
        for name, (hits, of) in metrics["counts"].items():
            count = self.counts[name]
            count[0] += hits
            count[1] += of
        for name, (stretches, seconds, of_seconds) in metrics["shares"].items():
            share = self.shares[name]
            share[0] += stretches
            share[1] += seconds
            share[2] += of_seconds

    def summary(self) -> Summary:
        """The number of calls, and each metric under its name."""
        return {
            "calls": self.calls,
            **{name: percentiles(values) for name, values in self.samples.items()},
            **{name: rate(*count) for name, count in self.counts.items()},
            **{name: _share(name, *share) for name, share in self.shares.items()},
        }


def summarise(calls: Iterable[Metrics], blank: Metrics | None = None) -> Summary:
    """Pool the calls' metrics; with no calls, this is the shape that gates are checked against."""
    pool = Pool(blank)
    for metrics in calls:
        pool.add(vars(metrics))
    return pool.summary()


def without_scorecard(metrics: Mapping[str, Any]) -> dict[str, Any]:
    """A summary, or one part of a call's metrics, less all that a scorecard added."""
    scored = CARD_PASSED in metrics
    return {
        name: metric
        for name, metric in metrics.items()
        if name not in (CALL_SCORE, *OUTCOME_RATES) and not (scored and name.endswith("_pass_rate"))
    }


def percentiles(values: Iterable[float]) -> Percentiles:
    """Percentiles by linear interpolation between the nearest values."""
    ordered = sorted(values)
    p50, p90, p95, p99 = (_percentile(ordered, point) for point in PERCENTILES)
    return {"n": len(ordered), "p50": p50, "p90": p90, "p95": p95, "p99": p99}


def _percentile(ordered: Sequence[float], point: int) -> float | None:
    if not ordered:
        return None
    index, part = divmod((len(ordered) - 1) * point, 100)
    value = ordered[index]
    return round(value + (ordered[index + 1] - value) * part / 100 if part else value, 3)


def rate(count: int, of: int) -> Rate:
    """A rate with its 95% interval."""
    if not of:
        return {"count": count, "of": of, "rate": None, "ci": None}
    return {"count": count, "of": of, "rate": count / of, "ci": wilson(count, of)}


def wilson(count: float, of: int, z: float = Z_95) -> list[float]:
    """Wilson's interval of a rate, which stays sound for few events and at 0 or 1."""
    spread = z * sqrt(count * (of - count) / of + z**2 / 4)
    return [abs(round((count + z**2 / 2 + side * spread) / (of + z**2), 6)) for side in (-1, 1)]


def newcombe(first: tuple[float, int], second: tuple[float, int], z: float = Z_95) -> list[float]:
    """Newcombe's interval of the second rate less the first. Each is a count and its chances."""
    (first_low, first_high), (second_low, second_high) = (
        [abs(end - count / of) for end in wilson(count, of, z)] for count, of in (first, second)
    )
    change = second[0] / second[1] - first[0] / first[1]
    return [change - hypot(second_low, first_high), change + hypot(second_high, first_low)]


def _share(name: str, stretches: int, seconds: float, of_seconds: float) -> dict[str, Any]:
    share: dict[str, Any] = {
        "count": stretches if of_seconds else None,
        "per_minute": round(60 * stretches / of_seconds, 3) if of_seconds else None,
        "share": round(seconds / of_seconds, 6) if of_seconds else None,
    }
    if name in HUMAN:
        share["human"] = HUMAN[name]._asdict()
    return share


def metrics_to_json(metrics: Metrics) -> "StoredMetrics":
    """The `metrics` of a call's record."""
    return cast("StoredMetrics", {name: dict(part) for name, part in vars(metrics).items()})


def metrics_from_json(stored: Mapping[str, Any]) -> Metrics:
    """The reverse of `metrics_to_json`."""
    return Metrics(
        {name: tuple(values) for name, values in stored["samples"].items()},
        {name: Count(*parts) for name, parts in stored["counts"].items()},
        {name: Share(*parts) for name, parts in stored["shares"].items()},
    )
