"""Which sudden starts and stops fall in mid-word, by the log-odds that `cuts.py` gives them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from callgauge.call import Span, spans
from callgauge.call.voice import Hole
from callgauge.speech.cuts import Edges, splice_odds
from callgauge.speech.frames import median

# A step this close to the edge of speech is that edge. One that close may be its soft fringe.
_NEAR_S, _FRINGE_S = 0.1, 0.3
# Speech between longer silences is an utterance.
_UTTERANCE_GAP_S = 1.4
# Cuts are far rarer in calls than in training, so an edge by itself needs high odds.
_START_ODDS, _END_ODDS = 3.0, 2.5
# It needs this much more in a voice that is trimmed or gated: one whose utterances mostly end
# with more than those odds.
_TRIMMED_COST, _TRIMMED_ODDS = 2.0, -8.0
# An end needs only these, and so much more than the greeting's, where most replies end so.
_USUAL_ODDS, _OVER_GREETING = 0.5, 1.5
# A silence with lower odds than these is surely a pause.
_HOLE_ODDS = -2.0
# An end with lower odds than these is surely no cut.
_SUDDEN_ODDS = -2.5


def find_breaks(
    starts: Edges, ends: Edges, speech: Sequence[Span], crowded: bool
) -> tuple[tuple[float, ...], tuple[float, ...], tuple[Hole, ...]]:
    """The broken starts, the broken ends, and the holes within words.

    A channel is `crowded` if other sound fills the pauses of its speech. That hides how the voice
    fades, so an edge by itself shows nothing.
    """
    utterances = np.array(spans.merge(speech, _UTTERANCE_GAP_S))
    near = np.add(utterances, (-_FRINGE_S, _FRINGE_S)).ravel()
    starts, ends = (s.where(np.searchsorted(near, s.at_s) % 2 == 1) for s in (starts, ends))
    if crowded:
        return (), (), _holes(starts, ends)
    last = _odds_at(ends, utterances[:, 1])
    cost = _TRIMMED_COST * (min(last[0], float(median(last))) > _TRIMMED_ODDS)
    # Every reply may be cut, and then only the greeting shows how this voice ends.
    least = max(_USUAL_ODDS, last[0] + _OVER_GREETING)
    usual = np.count_nonzero(last[1:] > least) > max((len(last) - 1) / 2, 1)
    broken = ends.paused & (ends.odds > min(least if usual else np.inf, _END_ODDS + cost))
    clipped = starts.paused & (starts.odds > _START_ODDS + cost)
    return _times(starts.at_s[clipped]), _times(ends.at_s[broken]), _holes(starts, ends)


def sudden_ends(ends: Edges) -> tuple[float, ...]:
    """The ends that may be cuts. Nearly every cut is among them, and few natural ends."""
    return _times(ends.at_s[ends.paused & (ends.odds > _SUDDEN_ODDS)])


def _odds_at(ends: Edges, edges_s: NDArray[np.float64]) -> NDArray[np.float64]:
    """The odds of a cut at each edge of speech. Where it fades with no step, there are none."""
    first, stop = (np.searchsorted(ends.at_s, edges_s + by) for by in (-_NEAR_S, _NEAR_S))
    return np.where(stop > first, np.append(ends.odds, [0])[stop - 1], -np.inf)


def _holes(starts: Edges, ends: Edges) -> tuple[Hole, ...]:
    """Each end is paired with the next start, or with a surer one just after a codec's pre-echo."""
    first = np.searchsorted(starts.at_s, ends.at_s)
    before, first = ends.where(first < len(starts.at_s)), first[first < len(starts.at_s)]
    second = np.minimum(first + 1, len(starts.at_s) - 1)
    surer = (starts.odds[second] > starts.odds[first]) & starts.paused[second] & before.paused
    surer &= starts.at_s[second] - starts.at_s[first] < _NEAR_S
    after = starts.where(np.where(surer, second, first))
    found = np.column_stack([before.at_s, after.at_s, splice_odds(before, after)]).round(3)
    return tuple(map(Hole._make, found[found[:, 2] > _HOLE_ODDS].tolist()))


def _times(seconds: NDArray[np.float64]) -> tuple[float, ...]:
    return tuple(seconds.round(3).tolist())
