"""Faults of a recording that show in its turn-taking: a stray voice, or tracks out of sync."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from callgauge.call import Span, spans

# A turn goes on through pauses up to this long, and anything shorter may be a backchannel.
_PAUSE_S, _TURN_S = 1.0, 0.8
# A voice that stops for this long has not gone on and on.
_ENDLESS_PAUSE_S = 3.0
# A slip moves the gaps by this much at least, one way's as the other's to within a half.
_LEAST_SLIP_S = 0.7
# It is judged on three to ten gaps each way on either side, which must lie this many standard
# errors apart. Gaps are taken to scatter by no less than this.
_GAPS, _STANDS_OUT, _LEAST_SCATTER_S = (3, 10), 4.0, 0.15


class Ignoring(NamedTuple):
    """How far a voice ignores the other side.

    It goes on for some `seconds`, through that side's `turns`, each over `turn_s` long. It fills
    a `share` of the second before them, of their middles, and of their last seconds.
    """

    seconds: float
    turns: int
    turn_s: float
    share: float


class Slip(NamedTuple):
    """About when one track moved against the other, and how far."""

    at_s: float
    by_s: float


def takes_no_turns(speech: Sequence[Span], far_speech: Sequence[Span], least: Ignoring) -> bool:
    """Whether `speech` goes on and on, through the far side's turns and all.

    Someone rude starts too soon, or stops too late, or talks in the middle, but not all three.
    """
    talk = spans.merge(speech, _PAUSE_S / 2)
    turns = [t for t in spans.merge(far_speech, _PAUSE_S / 2) if t.length > least.turn_s]
    for stretch in spans.merge(speech, _ENDLESS_PAUSE_S):
        inside = spans.touching(turns, *stretch)
        if stretch.length < least.seconds or len(inside) < least.turns:
            continue
        thirds = [np.linspace(*turn, 4) for turn in inside]
        places = [[Span(a - 1, a), Span(b, c), Span(d - 1, d)] for a, b, c, d in thirds]
        parts = [spans.merge(place) for place in zip(*places, strict=True)]
        if all(spans.total(spans.intersect(p, talk)) > least.share * spans.total(p) for p in parts):
            return True
    return False


def find_slip(customer: Sequence[Span], agent: Sequence[Span]) -> Slip | None:
    """Where one side's gaps all shrink by what the other side's grow.

    A bot that turns slow or rude changes only its own gaps. A track that slips changes both.
    """
    turns = sorted(
        (turn.start + turn.end, side, turn)
        for side, speech in enumerate((customer, agent))
        for turn in spans.merge(
            (s for s in spans.merge(speech, 0.3) if s.length > _TURN_S), _PAUSE_S
        )
    )
    rows = [
        (b.start, now, b.start - a.end)
        for (_, was, a), (_, now, b) in pairwise(turns)
        if was != now
    ]
    if len(rows) < 4 * _GAPS[0]:
        return None
    times, sides, gaps = np.array(rows).T
    ways = [(times[sides == side], gaps[sides == side]) for side in (0, 1)]
    # The steps up to each gap of the customer's, and up to the agent's on either side of it.
    (steps, scores), (replies, reply_scores) = (_steps(way[1]) for way in ways)
    own = np.arange(len(steps))[:, None]
    other = np.clip(np.searchsorted(ways[1][0], ways[0][0])[:, None] + [-1, 0], 0, len(replies) - 1)
    moved = (steps[own] - replies[other]) / 2
    alike = np.abs(steps[own] + replies[other]) < np.abs(moved) / 2
    score = np.minimum(scores[own], reply_scores[other]) * (alike & (np.abs(moved) > _LEAST_SLIP_S))
    best = np.unravel_index(np.argmax(score), score.shape)
    if score[best] < _STANDS_OUT:
        return None
    return Slip(float(ways[0][0][best[0]]), float(abs(moved[best])))


def _steps(gaps: NDArray[np.float64]) -> NDArray[np.float64]:
    """How the median gap changes at each gap, in seconds and in standard errors."""
    least, most = _GAPS
    found = np.zeros((2, len(gaps)))
    values = gaps.tolist()
    for at in range(least, len(gaps) - least + 1):
        before, after = values[max(at - most, 0) : at], values[at : at + most]
        was, now = median(before), median(after)
        off = sorted([abs(gap - was) for gap in before] + [abs(gap - now) for gap in after])
        scatter = max(off[int(0.7 * len(off))], _LEAST_SCATTER_S) + 0.1 * sum(off) / len(off)
        error = scatter * (1 / len(before) + 1 / len(after)) ** 0.5
        found[:, at] = now - was, abs(now - was) / error
    return found
