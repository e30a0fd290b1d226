"""Whether a sound stopped an agent, or the agent paused of itself.

A `clear` settles it one way, and a pause in audio that had already been sent the other. Failing
both, the caller makes the same sound again at other points of the agent's speech. The agent's own
pauses then fall anywhere, while a stop comes after the same delay each time.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from math import comb
from typing import NamedTuple

from callgauge.call import Span
from callgauge.call.spans import gaps, intersect, touching
from callgauge.live.agent_speech import cleared
from callgauge.timing.thresholds import Thresholds

LIMITS = Thresholds()
# A shorter break in an agent's speech is no stop.
BREAK_S = 0.3
# The most that a stop without a `clear` may owe to coincidence.
DOUBT = 0.002
# Had each sound stopped the agent, the silences would have at least this much in common.
_COMMON_S = 0.25
# An agent's own pauses begin anywhere in a short sentence's length of time...
_SENTENCE_S = 1.5
# ...and two delays that differ by less than a frame and a half are as alike as can be told.
_SAME_S = 0.03


class Stop(NamedTuple):
    """A sound of the caller's, and the agent's silence that it brought about."""

    sound: Span
    silence: Span

    @property
    def delay_s(self) -> float:
        return self.silence.start - self.sound.start


@dataclass(frozen=True)
class AgentSpeech:
    """The agent's speech up to `until_s`.

    Attributes:
        clears: When it dropped audio that was playing.
        sent_ahead: The audio that it had already sent, each time that the caller disturbed it.
    """

    speech: Sequence[Span]
    until_s: float
    clears: Sequence[float]
    sent_ahead: Sequence[Span] = ()

    def breaks(self, watched: Span) -> list[Span]:
        """The silences, long enough to be stops, that reach into `watched`."""
        silences = gaps([*self.speech, Span(self.until_s, self.until_s)])
        return [gap for gap in touching(silences, *watched) if gap.length >= BREAK_S]

    def suspects(self, watched: Span) -> list[Span]:
        """Those of them that were not already in the agent's audio before it was disturbed."""
        return [gap for gap in self.breaks(watched) if not self._was_sent(gap)]

    def _was_sent(self, gap: Span) -> bool:
        return any(
            start < gap.end < end and not any(start <= at <= gap.end for at in self.clears)
            for start, end in self.sent_ahead
        )

    def is_cleared(self, silence: Span) -> bool:
        return cleared(self.clears, silence.start)


@dataclass(frozen=True)
class Tries:
    """One sound, made once or more over the agent's speech.

    Attributes:
        bid: Whether it bids for the floor, which the agent must then give up until it is over.
    """

    heard: AgentSpeech
    sounds: Sequence[Span]
    bid: bool

    def suspects(self, sound: Span) -> list[Stop]:
        """The silences that `sound` may have brought about."""
        return [
            Stop(sound, gap)
            for gap in self.heard.suspects(watched(sound, self.bid))
            if not self.bid or gap.end >= sound.end or self.heard.is_cleared(gap)
        ]

    def talked_on(self) -> bool:
        """Whether there is no delay after which the agent was silent every time."""
        return not self._common()

    def stops(self, doubt: float = DOUBT) -> list[Stop]:
        """The stops that are proved, in order; `doubt` is the most left to coincidence."""
        stops = [stop for sound in self.sounds for stop in self.suspects(sound) if stop.delay_s > 0]
        if certain := [stop for stop in stops if self._is_cleared(stop)]:
            return certain
        for common in self._common():
            # A pause of its own can hide the start of a stop, but no stop begins late.
            covering = (stop for stop in stops if touching([_after_sound(stop)], *common))
            latest = sorted(covering, key=lambda stop: -stop.delay_s)
            for count in range(len(latest), 1, -1):
                spread_s = latest[0].delay_s - latest[count - 1].delay_s
                if _coincidence(count, len(self.sounds), spread_s) <= doubt:
                    return sorted(latest[:count])
        return []

    def _is_cleared(self, stop: Stop) -> bool:
        """A `clear` that answers a bid may fall in a pause between the agent's own sentences."""
        until_s = min(stop.silence.end, stop.sound.end, watched(stop.sound, self.bid).end)
        in_pause = any(stop.silence.start <= at < until_s for at in self.heard.clears)
        return self.heard.is_cleared(stop.silence) or (self.bid and in_pause)

    def _common(self) -> list[Span]:
        silences = ([_after_sound(stop) for stop in self.suspects(s)] for s in self.sounds)
        common: Sequence[Span] = reduce(lambda a, b: list(intersect(a, b)), silences)
        return [span for span in common if span.length >= _COMMON_S]


def watched(sound: Span, bid: bool) -> Span:
    """When an agent that stops has stopped for `sound`."""
    if bid:
        return Span(sound.start, sound.start + LIMITS.yield_s)
    return Span(sound.start, sound.end + LIMITS.false_barge_in_s)


def _after_sound(stop: Stop) -> Span:
    return Span(stop.delay_s, stop.silence.end - stop.sound.start)


def _coincidence(count: int, tries: int, spread_s: float) -> float:
    """At most, the chance that `count` of so many pauses begin within `spread_s` of each other."""
    return count * comb(tries, count) * (max(spread_s, _SAME_S) / _SENTENCE_S) ** (count - 1)
