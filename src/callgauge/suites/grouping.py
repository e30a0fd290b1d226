"""Parting the values of a column into groups that a table can show."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from math import isfinite

from callgauge.messages import msg

# More groups than this cannot be read; the smallest are put together.
MOST_GROUPS = 60
# A column of numbers with more values than this is cut into quarters.
MOST_NUMBERS = 12

UNKNOWN = "(unknown)"
OTHERS = "(others)"


def group_names(
    values: Counter[str], unit: str = "", edges: Sequence[float] = ()
) -> dict[str, str]:
    """Each value's group, in the order in which to show them.

    Args:
        values: How often each occurs.
        unit: That of `edges`.
        edges: Where the groups of a measured quantity part.
    """
    return _bands(values, unit, edges) or _largest(values)


def _bands(values: Counter[str], unit: str, edges: Sequence[float]) -> dict[str, str]:
    """Each value's range, in rising order, if all are numbers."""
    try:
        numbers = dict(sorted(((value, float(value)) for value in values), key=lambda p: p[1]))
    except ValueError:
        return {}
    if not all(map(isfinite, numbers.values())) or any(map(_is_id, numbers)):
        return {}
    if edges:
        names = [msg(unit, band=name) for name in _range_names(edges)]
    elif len(numbers) > MOST_NUMBERS:
        ordered = sorted(numbers[value] for value in values.elements())
        edges = tuple(sorted({ordered[len(ordered) * quarter // 4] for quarter in (1, 2, 3)}))
        names = _range_names(edges)
    else:
        return {value: value for value in numbers}
    return {value: names[bisect_right(edges, number)] for value, number in numbers.items()}


def _is_id(value: str) -> bool:
    """Whether a number is written as no quantity is, such as 0042."""
    return value[:1] == "0" and value[1:2].isdigit()


def _range_names(edges: Sequence[float]) -> list[str]:
    between = (msg("{low:.12g} to <{high:.12g}", low, high) for low, high in pairwise(edges))
    return [f"<{edges[0]:.12g}", *between, f">={edges[-1]:.12g}"]


def _largest(values: Counter[str]) -> dict[str, str]:
    kept = {value: value for value in sorted(dict(values.most_common(MOST_GROUPS)))}
    return kept | {value: OTHERS for value in values if value not in kept}
