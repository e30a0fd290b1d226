"""One metric over runs, days or segments, with 95% intervals.

The events of one call are alike, so each interval is widened by how much calls differ: a rate has
Wilson's interval at its effective size, and a percentile has Woodruff's, which is made from that.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from callgauge.runs.comparison import FEWEST_CALLS
from callgauge.runs.summary import Z_95, wilson
from callgauge.view.table import Mask, Places
from callgauge.view.workspace import Snapshot

Floats = NDArray[np.float64]
Filter = list[tuple[str, str]]

PERIODS = {"hour": "h", "day": "D", "week": "W", "month": "M"}
MOST_POINTS, MOST_SERIES = 120, 6
# NumPy's weeks begin on a Thursday, as 1970 did.
_TO_MONDAY = np.timedelta64(3, "D")


class Estimate(NamedTuple):
    """`ci` is None with too few calls, or where a percentile lies too near the end of its data."""

    value: float
    ci: tuple[float, float] | None
    calls: int


class Group(NamedTuple):
    """A place along the axis, or a line of the chart, and the filter that lists its calls."""

    value: str
    filter: Filter
    position: float


class Point(NamedTuple):
    x: Group
    series: Group | None
    estimate: Estimate


def trend(
    snapshot: Snapshot, mask: Mask, metric: str, percentile: int, by: str, split: str | None
) -> tuple[list[Point], bool]:
    """The metric in each group that has it, and whether some groups were left out for room."""
    table = snapshot.table
    number, shape = table.metrics[metric]
    owner, rows = table.measures
    wanted = np.flatnonzero(rows[:, 0] == number)
    wanted = wanted[mask[owner[wanted]]]
    owner, rows = owner[wanted], rows[wanted, 1:].astype(float)
    across, xs = _groups(snapshot, by)
    lines, series = _groups(snapshot, split) if split else (np.zeros(len(table), int), [None])
    across, lines = across[owner], lines[owner]
    shown_x = np.unique(across[across >= 0])
    sizes = np.bincount(lines[lines >= 0])
    shown_lines = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    is_cut = len(shown_x) > MOST_POINTS or len(shown_lines) > MOST_SERIES
    kept = np.isin(across, shown_x[-MOST_POINTS:]) & np.isin(lines, shown_lines[:MOST_SERIES])
    cells = np.where(kept, across * len(series) + lines, -1)
    points = []
    for cell, among in _split(cells):
        estimate = _estimate(shape, owner[among], rows[among], percentile / 100)
        points.append(Point(xs[cell // len(series)], series[cell % len(series)], estimate))
    return points, is_cut


def _split(cells: Places) -> Iterator[tuple[int, Places]]:
    order = np.argsort(cells, kind="stable")
    for among in np.split(order, np.flatnonzero(np.diff(cells[order])) + 1):
        if len(among) and cells[among[0]] >= 0:
            yield int(cells[among[0]]), among


def _groups(snapshot: Snapshot, by: str) -> tuple[Places, list[Any]]:
    """Each call's group, or -1, and the groups in order."""
    table = snapshot.table
    if by == "run":
        ranks = np.full(
            max([table.run.max(initial=0), *(o.id for o in snapshot.runs.values())]) + 1, -1
        )
        ranks[[opened.id for opened in snapshot.runs.values()]] = np.arange(len(snapshot.runs))
        return ranks[table.run], [Group(n, [("run", n)], x) for x, n in enumerate(snapshot.runs)]
    if by not in PERIODS:
        groups, values = table.groups(by)
        return groups, [Group(value, [(by, value)], x) for x, value in enumerate(values)]
    shift = _TO_MONDAY * (by == "week")
    moments = table.columns["time"].astype("datetime64[s]") + shift
    periods, groups = np.unique(moments.astype(f"datetime64[{PERIODS[by]}]"), return_inverse=True)
    unit = "datetime64[m]" if by == "hour" else "datetime64[D]"
    following = (periods.astype(int) + 1).astype(periods.dtype)
    firsts, ends = periods.astype(unit) - shift, following.astype(unit) - shift
    lasts = (ends.astype(int) - 1).astype(ends.dtype)
    return groups, [
        Group(str(first).replace("T", " "), [("from", str(first)), ("to", str(last))], float(x))
        for first, last, x in zip(firsts, lasts, periods.astype(int), strict=True)
    ]


def _estimate(shape: str, owner: NDArray[Any], rows: Floats, quantile: float) -> Estimate:
    if shape == "samples":
        return _percentile(np.unique(owner, return_inverse=True)[1], rows[:, 0], quantile)
    hits, of = rows.T
    value, calls = float(hits.sum() / of.sum()), len(of)
    if calls < FEWEST_CALLS:
        return Estimate(value, None, calls)
    if shape == "counts":
        return Estimate(value, _share_interval(hits, of, value), calls)
    reach = Z_95 * _variance(hits, of) ** 0.5
    return Estimate(value, (max(value - reach, 0), value + reach), calls)


def _percentile(call: Places, values: Floats, quantile: float) -> Estimate:
    value, of = float(np.quantile(values, quantile)), np.bincount(call).astype(float)
    if len(of) < FEWEST_CALLS:
        return Estimate(value, None, len(of))
    low, high = _share_interval(np.bincount(call, values <= value).astype(float), of, quantile)
    # With few values, even the largest may lie below the true percentile.
    if max(quantile, 1 - quantile) ** len(values) > 0.025:
        return Estimate(value, None, len(of))
    ends = np.quantile(values, low, method="lower"), np.quantile(values, high, method="higher")
    return Estimate(value, (float(ends[0]), float(ends[1])), len(of))


def _variance(hits: Floats, of: Floats) -> float:
    """Of the ratio of two sums, where calls are drawn whole."""
    residuals = hits - of * hits.sum() / of.sum()
    return float((residuals**2).sum() * len(of) / (len(of) - 1) / of.sum() ** 2)


def _share_interval(hits: Floats, of: Floats, share: float) -> tuple[float, float]:
    size, seen = of.sum(), hits.sum() / of.sum()
    if variance := _variance(hits, of):
        size = min(size, seen * (1 - seen) / variance)
    size = max(round(size), 1)
    low, high = wilson(share * size, size)
    return low, min(high, 1.0)
