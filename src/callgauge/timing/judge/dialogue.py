"""A call between people as something to learn from, and the same call as other sources give it."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from math import inf
from typing import NamedTuple

import numpy as np

from callgauge.call import SIDES, Call, Side, Span, Track, Word, other, spans
from callgauge.language.phrases import Phrases
from callgauge.timing.judge.labels import (
    PAPER,
    Backchannels,
    Flags,
    Ints,
    find_backchannels,
    milliseconds,
)
from callgauge.timing.silences import silences
from callgauge.timing.stretches import said_in, units

# A "yes" that the other side waited this long for is an answer, and so a turn.
_AWAITED_S = 0.6


class Truth(NamedTuple):
    """Silences: when each began, after whom, and whether the floor then changed hands."""

    at_ms: Ints
    speakers: Ints
    ended: Flags


class Dialogue(NamedTuple):
    """A call, and which of its speech is mere backchannel."""

    call: Call
    backchannels: Backchannels

    @classmethod
    def of(cls, call: Call, acknowledges: Callable[[str], bool]) -> "Dialogue":
        return cls(call, find_backchannels(call, acknowledges))

    def units(self) -> list[tuple[Span, ...]]:
        return [units(self.call.track(side), PAPER, inf) for side in SIDES]

    def turns(self) -> list[tuple[Span, ...]]:
        """Each side's units, less its backchannels."""
        return [
            spans.subtract(own, self.backchannels[side])
            for side, own in zip(SIDES, self.units(), strict=True)
        ]

    def truth(self, as_heard: bool = False) -> Truth:
        """The silences that are left once backchannels are set aside, or else all that are heard.

        Either way, a turn has ended if the next speech that is no backchannel is not that of
        whoever last said more than one.
        """
        turns = self.turns()
        starts = sorted((span.start, side) for side, own in enumerate(turns) for span in own)
        ends = sorted((span.end, -side) for side, own in enumerate(turns) for span in own)
        customer, agent = self.units() if as_heard else turns
        rows = []
        for silence in silences(customer, agent, self.call.duration_s, PAPER.silence_s):
            last, following = (
                bisect_right(edges, (silence.start_s, 2)) for edges in (ends, starts)
            )
            if silence.after and last and following < len(starts):
                ended = starts[following][1] != -ends[last - 1][1]
                rows.append((round(silence.start_s * 1000), SIDES.index(silence.after), ended))
        at_ms, speakers, changes = np.array(rows, np.int64).reshape(-1, 3).T
        return Truth(at_ms, speakers, changes > 0)

    def with_answers(self, phrases: Phrases) -> "Dialogue":
        """The dialogue in which a short answer, such as "yes", is a turn of its own."""
        own = dict(zip(SIDES, self.units(), strict=True))

        def answers(side: Side, said: Span) -> bool:
            asker = own[other(side)]
            at = bisect_right(asker, said)
            if not at or asker[at - 1].end > said.start:
                return False
            start, end = asker[at - 1]
            text = said_in(self.call.track(other(side)), Span(start, end))
            return said.start - end >= _AWAITED_S or phrases.is_question(text)

        kept = {s: [b for b in self.backchannels[s] if not answers(s, b)] for s in SIDES}
        return Dialogue(self.call, kept)

    def _changed(self, change: Callable[[Side, Track], Track]) -> "Dialogue":
        customer, agent = (change(side, self.call.track(side)) for side in SIDES)
        return Dialogue(replace(self.call, customer=customer, agent=agent), self.backchannels)

    def wordless(self) -> "Dialogue":
        return self._changed(lambda _, track: replace(track, words=()))

    def joined(self, bridge_s: float = PAPER.silence_s) -> "Dialogue":
        """With short breaks in speech closed, as a transcript's reader or a detector has them."""
        return self._changed(
            lambda _, track: replace(track, speech=spans.merge(track.speech, bridge_s))
        )

    def by_utterance(self) -> "Dialogue":
        """With words timed only by the unit that they lie in, as in subtitles."""

        def change(_: Side, track: Track) -> Track:
            said = (Word(*unit, track.text(*unit)) for unit in units(track, PAPER, inf))
            return replace(track, words=tuple(word for word in said if word.text))

        return self._changed(change)

    def unacknowledged(self) -> "Dialogue":
        """With no backchannels, as when a bot listens."""

        def change(side: Side, track: Track) -> Track:
            gone = self.backchannels[side]
            words = tuple(word for word in track.words if not spans.touching(gone, *word[:2]))
            return replace(track, speech=spans.subtract(track.speech, gone), words=words)

        return Dialogue(self._changed(change).call, dict.fromkeys(SIDES, ()))

    def lagging(self, tail_s: float) -> "Dialogue":
        """With speech that lasts a little beyond its words, as a detector hears it."""

        def longer(own: Sequence[Span]) -> tuple[Span, ...]:
            return spans.merge((start, round(end + tail_s, 3)) for start, end in own)

        call = self._changed(lambda _, track: replace(track, speech=longer(track.speech))).call
        return Dialogue(call, {side: longer(own) for side, own in self.backchannels.items()})

    def slowed(self, delay_s: float, rng: np.random.Generator) -> "Dialogue":
        """With about `delay_s` more silence wherever the floor changes hands, as with a bot."""
        truth = self.truth(as_heard=True)
        delayed_at = truth.at_ms[truth.ended] + 1
        delays = np.cumsum(np.append(0, rng.uniform(500, 1500, len(delayed_at)) * delay_s)).round()

        def moved(own: Sequence[tuple[float, float]]) -> list[Span]:
            times = milliseconds(own)
            later = (times + delays[np.searchsorted(delayed_at, times)]) / 1000
            return list(map(Span._make, later.tolist()))

        def change(_: Side, track: Track) -> Track:
            times = moved([word[:2] for word in track.words])
            words = (Word(*span, word.text) for span, word in zip(times, track.words, strict=True))
            return Track(tuple(moved(track.speech)), tuple(words))

        duration_s = self.call.duration_s + delays[-1] / 1000
        call = replace(self._changed(change).call, duration_s=duration_s)
        return Dialogue(call, {side: moved(own) for side, own in self.backchannels.items()})
