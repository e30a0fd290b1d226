"""Fitting a check's threshold to a team's labels."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

# With fewer labels of either answer than this, a threshold would fit only their noise.
FEWEST_OF_EACH = 5
_FOLDS = 5

# The judge's probability of a yes, and a person's answer.
Labelled = tuple[float, bool]
Agreement = Callable[[Sequence[tuple[bool, bool]]], float | None]


class Fit(NamedTuple):
    """A threshold, and how well thresholds fitted so agree on labels that they were not shown."""

    threshold: float
    agreement: float | None


def fit_threshold(rows: Sequence[Labelled], agreement: Agreement) -> Fit | None:
    """None where there are too few labels, or the judge gives no more than yes and no."""
    yeses = sum(label for _, label in rows)
    if min(yeses, len(rows) - yeses) < FEWEST_OF_EACH or len({p for p, _ in rows}) <= 2:
        return None
    dealt = sorted(rows, key=lambda row: row[1])
    unseen = []
    for fold in range(_FOLDS):
        threshold = _best([row for n, row in enumerate(dealt) if n % _FOLDS != fold], agreement)
        unseen += _verdicts(dealt[fold::_FOLDS], threshold)
    return Fit(_best(rows, agreement), agreement(unseen))


def _best(rows: Sequence[Labelled], agreement: Agreement) -> float:
    """Of the thresholds that agree best, the nearest to even odds."""
    between = (round((a + b) / 2, 3) for a, b in pairwise(sorted({p for p, _ in rows})))
    return max(
        (0.5, *between), key=lambda at: (agreement(_verdicts(rows, at)) or 0, -abs(at - 0.5))
    )


def _verdicts(rows: Sequence[Labelled], threshold: float) -> list[tuple[bool, bool]]:
    return [(label, probability >= threshold) for probability, label in rows]
