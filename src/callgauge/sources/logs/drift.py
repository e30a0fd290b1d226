"""Find a recording that runs steadily away from its log.

A recorder that adds or drops sound at each turn moves by so much a turn; one whose sample rate is
wrong moves by so much a second. Either way the offsets between logged and heard moments lie on a
line. Turns differ in length by seconds, so another call's log leaves no such line.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise, product
from statistics import fmean, linear_regression, median
from typing import NamedTuple

# The most lines as good as the best that a log of some other call may be expected to show.
MAX_CHANCE_LINES = 0.001
# A line must hold this share of the logged moments.
MIN_SHARE = 0.7
# More than this, in seconds a turn, is no fault of a recorder.
MAX_GAIN_S = 3.0

# A line is tried from each of the first few logged moments, paired with each of the first heard.
_FIRST_LOGGED, _FIRST_HEARD = 5, 10
_MISSES_IN_A_ROW = 4
# No edge is heard more exactly than this, in seconds.
_EDGE_S = 0.03


class Drift(NamedTuple):
    """What the recording gains on its log, in seconds; under zero where it loses.

    Attributes:
        replies: How many of the log's replies bear that out.
    """

    per_turn_s: float
    total_s: float
    replies: int


class _Line(NamedTuple):
    """Pairs of a logged and a heard moment, by index, and how far the farthest is off the line."""

    pairs: list[tuple[int, int]]
    drift: Drift
    worst_s: float


def find_drift(logged: Sequence[float], heard: Sequence[float], slack_s: float) -> Drift | None:
    """The drift between the same moments of each turn, if it is too steady to be chance.

    Args:
        logged: Those moments on the log's clock, in order. Either list may lack a few.
        heard: Those moments in the recording.
        slack_s: How far the two may disagree on one moment.
    """
    starts = list(
        product(range(len(logged) - 1)[:_FIRST_LOGGED], range(len(heard) - 1)[:_FIRST_HEARD])
    )
    lines = [
        line
        for along in (range(len(heard)), heard)
        for start in starts
        if (line := _follow(logged, heard, along, start, slack_s))
    ]
    if not lines:
        return None
    best = max(lines, key=lambda line: (len(line.pairs), -line.worst_s))
    held = len(best.pairs)
    if held < MIN_SHARE * len(logged) or abs(best.drift.total_s) <= 2 * slack_s:
        return None
    # Any two calls whose turns are all alike in length lie on a line.
    turns = [(heard[b] - heard[a]) / (b - a) for (_, a), (_, b) in pairwise(best.pairs)]
    usual = median(turns)
    spread_s = 4 * fmean(abs(turn - usual) for turn in turns)
    chance = 2 * max(best.worst_s, _EDGE_S) / max(spread_s, _EDGE_S)
    # Two points make any line, so only the others count.
    ways = 2 * len(starts) * math.comb(len(logged), held)
    expected = math.log(ways) + (held - 2) * math.log(chance)
    return best.drift if expected <= math.log(MAX_CHANCE_LINES) else None


def _follow(
    logged: Sequence[float],
    heard: Sequence[float],
    along: Sequence[float],
    start: tuple[int, int],
    slack_s: float,
) -> _Line | None:
    """The line through `start` and the pair after it, refitted as each further pair joins it."""
    pairs = [start, (start[0] + 1, start[1] + 1)]
    places = [along[j] for _, j in pairs]
    offsets = [heard[j] - logged[i] for i, j in pairs]
    if abs(offsets[1] - offsets[0]) > MAX_GAIN_S:
        return None
    slope, base = linear_regression(places, offsets)
    for i in range(start[0] + 2, len(logged)):
        if i - pairs[-1][0] > _MISSES_IN_A_ROW:
            break
        after = pairs[-1][1] + 1
        near = bisect_left(heard, logged[i] + offsets[-1], after)
        off = {
            j: abs(heard[j] - logged[i] - base - slope * along[j])
            for j in range(max(after, near - 2), min(near + 2, len(heard)))
        }
        if off and off[j := min(off, key=off.__getitem__)] <= slack_s:
            pairs.append((i, j))
            places.append(along[j])
            offsets.append(heard[j] - logged[i])
            slope, base = linear_regression(places, offsets)
    total_s = slope * (places[-1] - places[0])
    worst_s = max(abs(y - base - slope * x) for x, y in zip(places, offsets, strict=True))
    return _Line(pairs, Drift(total_s / (pairs[-1][1] - start[1]), total_s, len(pairs)), worst_s)
