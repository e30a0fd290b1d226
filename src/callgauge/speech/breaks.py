"""Which steps in a voice break a word, by the log-odds that `cuts.py` gives them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from callgauge.call import Span, spans
from callgauge.call.voice import Hole
from callgauge.speech.cuts import Edges, splice_odds

# A step this close to the edge of speech is that edge.
_NEAR_S = 0.1
# Speech between longer silences is an utterance.
_UTTERANCE_GAP_S = 1.4
# Cuts are far rarer in calls than in training, so an edge by itself needs high odds.
_START_ODDS, _END_ODDS = 3.0, 3.0
# An end needs only these where most replies end so.
_USUAL_ODDS = 0.0
# The odds that make a hole of a silence, and those that make it surely a splice.
_HOLE_ODDS, _SPLICE_ODDS = 0.0, 1.0


def find_breaks(
    starts: Edges, ends: Edges, speech: Sequence[Span]
) -> tuple[tuple[float, ...], tuple[float, ...], tuple[Hole, ...]]:
    """The broken starts, the broken ends, and the holes within words."""
    utterances = np.array(spans.merge(speech, _UTTERANCE_GAP_S))
    near = np.add(utterances, (-_NEAR_S, _NEAR_S)).ravel()
    starts, ends = (s.where(np.searchsorted(near, s.at_s) % 2 == 1) for s in (starts, ends))
    # Each end is paired with the next start, if there is one.
    following = np.searchsorted(starts.at_s, ends.at_s)
    paired = following < len(starts.at_s)
    before, after = ends.where(paired), starts.where(following[paired])
    odds = splice_odds(before, after)
    held = odds > _HOLE_ODDS
    spliced = odds[held] > _SPLICE_ODDS
    holes = map(Hole, _times(before.at_s[held]), _times(after.at_s[held]), spliced.tolist())
    clipped = starts.paused & (starts.odds > _START_ODDS)
    return _times(starts.at_s[clipped]), _broken_ends(ends, utterances[1:, 1]), tuple(holes)


def _broken_ends(ends: Edges, replies_s: NDArray[np.float64]) -> tuple[float, ...]:
    """When speech stopped in mid-word, given where the replies end."""
    likely = ends.where(ends.paused & (ends.odds > _USUAL_ODDS))
    first, stop = (np.searchsorted(likely.at_s, replies_s + by) for by in (-_NEAR_S, _NEAR_S))
    usual = np.count_nonzero(stop > first) > max(len(replies_s) / 2, 1)
    return _times(likely.at_s[usual | (likely.odds > _END_ODDS)])


def _times(seconds: NDArray[np.float64]) -> tuple[float, ...]:
    return tuple(seconds.round(3).tolist())
