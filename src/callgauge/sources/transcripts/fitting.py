"""Holding a transcript's times against the speech that the audio shows."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace

from callgauge.call import Span, Word, spans
from callgauge.errors import InputError
from callgauge.locales import any_of
from callgauge.messages import msg
from callgauge.sources.transcripts.model import ROUGH_S, Transcript

# Recognisers pad their input and recorders trim theirs, by less than this many seconds.
_LENGTH_SLACK_S = 2.0
# How far, in seconds, a word of a fitting transcript commonly sticks out of its speech.
_MARGIN_S = 0.25
# Agreement is 1 where all words lie on speech, and 0 where no more do than by chance.
MIN_AGREEMENT = 0.4
# Where speech fills more of the call than this, lying on it proves little either way.
_MAX_CHANCE = 0.7
# A word that was off its speech is put back with at least this length, in seconds.
_WORD_S = 0.1
# Text that may be said with pauses in it: several words, or a number that is written as one. A
# number must keep its whole length, or its masking would leave part of it audible.
_HAS_PAUSES = re.compile(rf" |(?:(?:\d|{any_of('numbers', 'digit')})[-.]?){{3}}")


class MisfitError(InputError):
    """A transcript belongs to other audio, or to other sides."""


class CrossedSidesError(MisfitError):
    """What a transcript gives to the agent is heard on the customer's channel, and the reverse."""


class Speech:
    """The speech of one channel, as a place for words."""

    def __init__(self, speech: Sequence[Span], duration_s: float) -> None:
        self.spans = speech
        self._near = spans.merge((start - _MARGIN_S, end + _MARGIN_S) for start, end in speech)
        self._chance = min(_MAX_CHANCE, spans.total(self._near) / (duration_s or 1))

    def agreement(self, words: Iterable[Word | Span]) -> float:
        """How much better than by chance the words lie on this speech; 1 where there are none."""
        written = spans.merge(word[:2] for word in words)
        if not written:
            return 1.0
        share = spans.total(spans.intersect(written, self._near)) / spans.total(written)
        return (share - self._chance) / (1 - self._chance)

    def shared_s(self, word: Word) -> float:
        """The time that a word shares with this speech; if none, minus its distance from it."""
        if under := spans.touching(self.spans, word.start, word.end):
            return sum(shared_s(span, word) for span in under)
        nearest = self._nearest(word)
        return shared_s(nearest, word) if nearest else float("-inf")

    def place(self, word: Word) -> Word | None:
        """The word with its middle on speech, for which it then counts; None if it is far off."""
        middle = (word.start + word.end) / 2
        if spans.touching(self.spans, middle, middle):
            return word
        if under := spans.touching(self.spans, word.start, word.end):
            if not _HAS_PAUSES.search(word.text):
                under = [max(under, key=lambda span: shared_s(span, word))]
            return Word(max(word.start, under[0].start), min(word.end, under[-1].end), word.text)
        span = self._nearest(word)
        if not span or shared_s(span, word) < -ROUGH_S:
            return None
        length = min(_WORD_S, span.length)
        start = span.start if middle <= span.start else span.end - length
        return Word(round(start, 3), round(start + length, 3), word.text)

    def _nearest(self, word: Word) -> Span | None:
        after = bisect_left(self.spans, (word.start,))
        around = self.spans[max(0, after - 1) : after + 1]
        return max(around, key=lambda span: shared_s(span, word), default=None)


def shared_s(span: Span, word: Word) -> float:
    """The time that both cover; negative by the distance where they are apart."""
    return min(span.end, word.end) - max(span.start, word.start)


def cut_to(transcript: Transcript, duration_s: float) -> Transcript:
    """The transcript, ending with its audio: Whisper may end only with its 30 s window.

    Raises:
        InputError: It was made from audio of another length.
    """
    last_s = max((word.start for words in transcript.words.values() for word in words), default=0)
    if abs(max(last_s, transcript.duration_s or duration_s) - duration_s) > _LENGTH_SLACK_S:
        stated_s = max(transcript.end_s, transcript.duration_s or 0)
        raise misfit(
            transcript,
            msg(
                "its length is {stated_s:.1f} s, the audio's {duration_s:.1f} s",
                stated_s,
                duration_s,
            ),
        )
    words = {
        label: [w._replace(end=max(w.start, duration_s)) if w.end > duration_s else w for w in said]
        for label, said in transcript.words.items()
    }
    return replace(transcript, words=words)


def misfit(transcript: Transcript, why: str, kind: type[MisfitError] = MisfitError) -> MisfitError:
    return kind(transcript.path, msg("the transcript does not fit its recording: {why}", why))
