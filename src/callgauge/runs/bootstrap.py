"""How a run's metrics would vary, had it drawn other calls.

Whole calls are resampled, since the events of one call are alike: forty slow replies in a single
call are less evidence than one in each of forty.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from callgauge.call import Metrics

RESAMPLES = 4000
# A larger run is dealt at random into this many hands of calls, which are resampled in their
# place: the variance is the same, and the cost no longer grows with the run.
MOST_UNITS = 500
# More distinct values than this are rounded up onto as many of their own quantiles.
MOST_VALUES = 4000
COMPARED_PERCENTILES = (50, 95)

Floats = NDArray[np.float64]


class Resampled(NamedTuple):
    """A metric in each resample (NaN where it had no events), and the calls that inform it."""

    values: Floats
    calls: int


def resample(calls: Iterable[Metrics], seed: Sequence[int]) -> dict[str, Resampled]:
    """Resample a run; metrics are named as in a gate, such as `response_latency_ms.p95`."""
    samples: dict[str, array[float]] = defaultdict(lambda: array("d"))
    ratios: dict[str, array[float]] = defaultdict(lambda: array("d"))
    total = 0
    for call, metrics in enumerate(calls):
        total += 1
        for name, values in metrics.samples.items():
            samples[name].extend([part for value in values for part in (call, value)])
        for name, count in metrics.counts.items():
            ratios[f"{name}.rate"].extend((call, *count))
        for name, share in metrics.shares.items():
            ratios[f"{name}.per_minute"].extend((call, 60 * share.stretches, share.of_seconds))
            ratios[f"{name}.share"].extend((call, share.seconds, share.of_seconds))
    if not total:
        return {}
    random = np.random.default_rng(seed)
    units = min(total, MOST_UNITS)
    unit_of = random.permutation(total) % units
    weights = random.multinomial(units, np.full(units, 1 / units), RESAMPLES).astype(np.float64)
    resampled = {name: _ratio(np.array(rows), unit_of, weights) for name, rows in ratios.items()}
    for name, rows in samples.items():
        for point, each in _percentiles(np.array(rows), unit_of, weights).items():
            resampled[f"{name}.p{point}"] = each
    return resampled


def _ratio(rows: Floats, unit_of: NDArray[np.intp], weights: Floats) -> Resampled:
    call, hits, of = rows.reshape(-1, 3).T
    unit = unit_of[call.astype(np.intp)]
    above, below = (weights @ np.bincount(unit, part, weights.shape[1]) for part in (hits, of))
    return Resampled(above / np.where(below > 0, below, np.nan), int(np.count_nonzero(of)))


def _percentiles(rows: Floats, unit_of: NDArray[np.intp], weights: Floats) -> dict[int, Resampled]:
    if not len(rows):
        return {}
    call, values = rows.reshape(-1, 2).T
    grid = np.unique(values)
    if len(grid) > MOST_VALUES:
        grid = np.unique(np.sort(values)[np.linspace(0, len(values) - 1, MOST_VALUES, dtype=int)])
    counts = np.zeros((weights.shape[1], len(grid)))
    np.add.at(counts, (unit_of[call.astype(np.intp)], np.searchsorted(grid, values)), 1)
    at_most = weights @ counts.cumsum(axis=1)
    total = at_most[:, -1]

    def ranked(rank: Floats) -> Floats:
        return np.asarray(grid[(at_most > rank[:, None]).argmax(axis=1)])

    found = {}
    for point in COMPARED_PERCENTILES:
        rank = (total - 1) * point / 100
        low, high = ranked(np.floor(rank)), ranked(np.ceil(rank))
        values = np.where(total > 0, low + (high - low) * (rank % 1), np.nan)
        found[point] = Resampled(values, len(np.unique(call)))
    return found
