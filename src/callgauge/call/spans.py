"""Stretches of time, and arithmetic on sorted runs of them."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple, TypeVar

T = TypeVar("T")

# Times are rounded to milliseconds, so a smaller difference is floating-point error.
EPSILON_S = 1e-6
_START, _END = itemgetter(0), itemgetter(1)


class Span(NamedTuple):
    """From `start` to `end`, in seconds since the call began."""

    start: float
    end: float

    @property
    def length(self) -> float:
        return self.end - self.start


def merge(spans: Iterable[tuple[float, float]], bridge_s: float = 0.0) -> tuple[Span, ...]:
    """Sort spans, drop empty ones, and join those that are at most `bridge_s` apart."""
    merged: list[Span] = []
    for start, end in sorted(spans):
        if end <= start:
            continue
        if merged and start - merged[-1].end <= bridge_s + EPSILON_S:
            merged[-1] = Span(merged[-1].start, max(merged[-1].end, end))
        else:
            merged.append(Span(start, end))
    return tuple(merged)


def touching(spans: Sequence[Span], start: float, end: float) -> Sequence[Span]:
    """Those of the merged `spans` that share some time with `start` to `end`."""
    first = bisect_right(spans, start, key=_END)
    return spans[first : bisect_left(spans, end, lo=first, key=_START)]


def intersect(first: Sequence[Span], second: Sequence[Span]) -> tuple[Span, ...]:
    """The time that lies in both of two merged runs."""
    return tuple(
        Span(max(a.start, b.start), min(a.end, b.end)) for a in first for b in touching(second, *a)
    )


def subtract(spans: Sequence[Span], removed: Sequence[Span]) -> tuple[Span, ...]:
    """The time in `spans` that is not in `removed`; both are merged runs."""
    kept = []
    for start, end in spans:
        for hole in touching(removed, start, end):
            if hole.start > start:
                kept.append(Span(start, hole.start))
            start = hole.end
        if start < end:
            kept.append(Span(start, end))
    return tuple(kept)


def gaps(spans: Sequence[Span]) -> tuple[Span, ...]:
    """The time between neighbours in a merged run."""
    return tuple(Span(before.end, after.start) for before, after in pairwise(spans))


def total(spans: Iterable[Span]) -> float:
    """The summed length, in seconds."""
    return sum(end - start for start, end in spans)


def grouped(items: Iterable[T], continues: Callable[[list[T], T], object]) -> list[list[T]]:
    """The items in order, each in the group before it if it `continues` that group."""
    groups: list[list[T]] = []
    for item in items:
        if groups and continues(groups[-1], item):
            groups[-1].append(item)
        else:
            groups.append([item])
    return groups
