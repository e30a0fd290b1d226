"""Find where a call begins on its log's clock.

A bot works on a reply after the customer has stopped and before it is heard. So each logged reply
fits into each heard wait for some range of offsets, and the right offset is the one at which the
most replies fit. The ranges of those replies also say how far off it can be.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from callgauge.call import Call
from callgauge.call.log import CLOCK_TRUSTED_S, EDGE_SLACK_S, Mark, TimedReply
from callgauge.messages import N_, msg
from callgauge.sources.logs.drift import find_drift

# The most fits as good as the best that a log of some other call may be expected to show.
MAX_CHANCE_FITS = 0.05
# A stated clock stands unless it fits under this share of the replies that the best offset fits.
STATED_FIT_SHARE = 0.8
# An offset that fits this share of the replies leaves no drift to look for.
STEADY_FIT_SHARE = 0.9
# How long before or after the recording a bot may log, in seconds: ringing, and wrapping up.
OUTSIDE_CALL_S = 60.0

_NO_ANCHOR = msg(
    "The log's times were not used: it has no replies to match with the speech, and does not say "
    "when the recording began."
)
_NO_FIT = N_(
    "The log's times were not used: its {replies} replies do not fit the speech in one certain "
    "way. It may be another call's log, or the sides may be swapped."
)
_NO_FIT_OF_ONE = msg(
    "The log's times were not used: its one reply has no certain place in the speech."
)

_Seconds = NDArray[np.float64]


class Clock(NamedTuple):
    """The log's time at the start of the call, None if it is unknown, and what to tell the user."""

    zero: float | None
    error_s: float = 0.0
    note: str = ""


class _Fit(NamedTuple):
    """How many replies fit at an offset, and the range that they allow it."""

    replies: int
    low: float
    high: float


class _Ranges(NamedTuple):
    """For each pair of a reply and a wait that could hold it, the zeros that put it there."""

    low: _Seconds
    high: _Seconds
    slack: float

    def holding(self, zero: float) -> NDArray[np.bool_]:
        return (self.low - self.slack <= zero) & (zero <= self.high + self.slack)

    def without(self, zero: float) -> "_Ranges":
        others = ~self.holding(zero)
        return _Ranges(self.low[others], self.high[others], self.slack)

    def fit(self, zero: float) -> _Fit:
        inside = self.holding(zero)
        if not inside.any():
            return _Fit(0, zero, zero)
        # Quartiles, so that a few misheard edges do not narrow the range.
        low, high = np.sort(self.low[inside]), np.sort(self.high[inside])
        spare = (len(low) - 1) // 4
        return _Fit(len(low), float(low[-1 - spare]), float(high[spare]))

    def peak(self) -> tuple[int, float]:
        """The most ranges that share a zero, and that zero."""
        if not len(self.low):
            return 0, 0.0
        opens, closes = np.sort(self.low - self.slack), np.sort(self.high + self.slack)
        counts = np.arange(1, len(opens) + 1) - np.searchsorted(closes, opens)
        return int(counts.max()), float(opens[counts.argmax()])


def align(
    call: Call, marks: Sequence[Mark], replies: Sequence[TimedReply], stated: float | None
) -> Clock:
    """The log's clock, as it states it if the speech agrees, or else as the speech shows it.

    Args:
        call: The call, with its speech.
        marks: The log's marks, sorted.
        replies: The replies among them.
        stated: When the log says that the recording began. Times small enough to lie in the call
            are taken to count from its start.
    """
    if stated is None and marks[-1].time <= call.duration_s + OUTSIDE_CALL_S:
        stated = 0.0
    if not replies:
        return Clock(stated) if stated is not None else Clock(None, note=_NO_ANCHOR)
    waits = _waits(call)
    ranges = _ranges(replies, waits, EDGE_SLACK_S + (call.precision_s or 0.0))
    steady = ranges.peak()[0] >= STEADY_FIT_SHARE * len(replies)
    if not steady and (note := _drift_note(replies, waits, ranges.slack)):
        return Clock(None, note=note)
    found = _search(ranges, len(replies), len(waits), call.duration_s)
    if stated is not None:
        fit = ranges.fit(stated)
        error_s = max(0.0, fit.low - stated, stated - fit.high)
        if found is None:
            stands = 2 * fit.replies >= len(replies)
        else:
            stands = fit.replies >= STATED_FIT_SHARE * found.replies and error_s <= CLOCK_TRUSTED_S
        if stands:
            return Clock(stated, error_s)
    if found is None:
        note = msg(_NO_FIT, replies=len(replies)) if len(replies) > 1 else _NO_FIT_OF_ONE
        return Clock(None, note=note)
    zero, error_s = (found.low + found.high) / 2, abs(found.high - found.low) / 2
    moved = (
        "" if stated is None else msg(", {zero:.2f} s from where it says it is", abs(zero - stated))
    )
    count = (
        msg("{replies} of its {count} replies fit", found.replies, len(replies))
        if len(replies) > 1
        else msg("its one reply fits")
    )
    note = msg(
        "The log's clock was set by the speech{moved}, to within {ms:.0f} ms: {fit}.",
        moved,
        error_s * 1000,
        count,
    )
    return Clock(zero, error_s, note)


def _drift_note(replies: Sequence[TimedReply], waits: _Seconds, slack: float) -> str:
    """Any drift, as the customer's stops show it if they are logged, or the agent's starts."""
    stops = [reply.start for reply in replies if reply.first == "speech_end"]
    logged, edge = (stops, 0) if len(stops) == len(replies) else ([r.end for r in replies], 1)
    if not (drift := find_drift(logged, waits[:, edge].tolist(), slack)):
        return ""
    turn_s, total_s = abs(drift.per_turn_s), abs(drift.total_s)
    if drift.total_s > 0:
        return msg(
            "The log's times were not used: the recording gains {turn_s:.2f} s a turn on its log, "
            "{total_s:.1f} s over {replies} replies. If the recorder adds that time, the waits in "
            "it may be too long.",
            turn_s,
            total_s,
            drift.replies,
        )
    return msg(
        "The log's times were not used: the recording loses {turn_s:.2f} s a turn to its log, "
        "{total_s:.1f} s over {replies} replies. If the recorder drops that time, the waits in it "
        "may be too short.",
        turn_s,
        total_s,
        drift.replies,
    )


def _waits(call: Call) -> _Seconds:
    """Rows of (the customer stops, the agent next starts), with no other stop between the two."""
    stops = np.array([span.end for span in call.customer.speech])
    starts = np.array([span.start for span in call.agent.speech])
    spoken, first = np.unique(np.searchsorted(stops, starts, side="right"), return_index=True)
    return np.column_stack([stops[spoken[spoken > 0] - 1], starts[first[spoken > 0]]])


def _ranges(replies: Sequence[TimedReply], waits: _Seconds, slack: float) -> _Ranges:
    low = np.subtract.outer([reply.end for reply in replies], waits[:, 1]).ravel()
    high = np.subtract.outer([reply.start for reply in replies], waits[:, 0]).ravel()
    possible = low - slack <= high + slack
    return _Ranges(low[possible], high[possible], slack)


def _search(ranges: _Ranges, replies: int, waits: int, duration_s: float) -> _Fit | None:
    """The best fit, if it has no equal and is too good to be chance."""
    best, zero = ranges.peak()
    if not best or ranges.without(zero).peak()[0] >= best:
        return None
    fit = ranges.fit(zero)
    if best == replies == waits:
        return fit
    widths = float((ranges.high - ranges.low + 2 * ranges.slack).sum())
    chance = min(1.0, widths / replies / duration_s)
    ways = waits * best * math.comb(replies, min(best, replies))
    expected = math.log(ways) + (best - 1) * math.log(max(chance, 1e-9))
    return fit if expected <= math.log(MAX_CHANCE_FITS) else None
