"""A call: two tracks of speech on one clock, and whatever else is known of it."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol, TypeAlias

from callgauge.call.log import BotLog
from callgauge.call.spans import Span
from callgauge.call.voice import Voice
from callgauge.locales import Language as Language
from callgauge.messages import msg

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Side = Literal["customer", "agent"]
SoundKind = Literal["noise", "echo", "dtmf", "ring", "music", "beep", "redacted"]
ExclusionKind = Literal["unreliable_audio", "machine", "never_connected"]
Samples: TypeAlias = "NDArray[np.float32]"

SIDES: tuple[Side, Side] = ("customer", "agent")
SIDE_NAMES = {"customer": msg("the customer"), "agent": msg("the agent")}


def other(side: Side) -> Side:
    return "agent" if side == "customer" else "customer"


class Word(NamedTuple):
    """A word, or a whole utterance where its source has no word times."""

    start: float
    end: float
    text: str

    def shared_among(self, texts: Sequence[str]) -> Iterator[Word]:
        """A word for each of `texts`, with equal shares of this one's time."""
        step = (self.end - self.start) / max(len(texts), 1)
        for n, text in enumerate(texts):
            yield Word(round(self.start + n * step, 3), round(self.start + (n + 1) * step, 3), text)


class Sound(NamedTuple):
    """Something on one side's channel that is not that side's speech.

    `noise` is a sudden sound, `echo` the other side's voice coming back, `dtmf` a key press (its
    digit is never kept), `ring` and `music` the line's own, `beep` a voicemail's, and `redacted` a
    stretch that a vendor silenced.
    """

    start: float
    end: float
    kind: SoundKind


class Exclusion(NamedTuple):
    """Why a call counts in no metric. `cause` says it in words."""

    kind: ExclusionKind
    cause: str


class CallAudio(Protocol):
    """Both sides as sound, read on demand so that a long call never lies in memory whole."""

    def blocks(self, rate: int) -> Iterator[Samples]:
        """Yield the call from its start at `rate` Hz, in blocks of any length.

        A block has shape (2, n): the customer's row, then the agent's, full scale being 1.
        """
        ...


@dataclass(frozen=True)
class Track:
    """What one side did.

    Attributes:
        speech: When it spoke, sorted and disjoint.
        words: What it said, sorted by start. Words may be missing where `speech` is not.
        sounds: What else its channel carried, sorted by start.
        speech_db: The level of its speech in dBFS, where there is audio and speech.
        noise_db: The level of its background in dBFS, where there is audio.
        voice: How its speech sounds, where there is audio. Only the agent's is measured.
    """

    speech: tuple[Span, ...] = ()
    words: tuple[Word, ...] = ()
    sounds: tuple[Sound, ...] = ()
    speech_db: float | None = None
    noise_db: float | None = None
    voice: Voice | None = field(default=None, compare=False, repr=False)

    def text(self, start: float, end: float) -> str:
        """The words whose middle lies between `start` and `end`.

        Where there are none, a whole utterance that covers the middle of that time stands in.
        """
        first = bisect_left(self.words, start, key=_middle)
        last = bisect_left(self.words, end, lo=first, key=_middle)
        if first == last:
            middle, beside = (start + end) / 2, self.words[max(first - 1, 0) : first + 1]
            return " ".join(w.text for w in beside if w.start <= middle < w.end and " " in w.text)
        return " ".join(word.text for word in self.words[first:last])


def _middle(word: Word) -> float:
    return (word.start + word.end) / 2


@dataclass(frozen=True)
class Call:
    """One conversation, wherever it came from.

    Attributes:
        audio: The sound, where there is any.
        log: What the bot's own records say, on the call's clock.
        metadata: The user's columns, such as an age band or a bot version.
        precision_s: How far an edge may be off, where times come from a transcript alone.
        separate_sides: False where both voices shared a channel, so overlap cannot be seen.
        by_channel: True where nothing but the order of its channels says who the customer is.
        uninterruptible: Stretches in which the agent is not meant to yield.
        transfer_s: When the agent handed the call over; its metrics end there.
        timed: False for a chat log or a typed transcript. Its tracks then have no `speech`,
            and its words are whole utterances whose times give only their order.
        excluded: Why it counts in no metric, if it does not.
        notes: What a reader of the metrics should know, such as a repaired header.
    """

    id: str
    duration_s: float
    customer: Track = Track()
    agent: Track = Track()
    language: Language | None = None
    audio: CallAudio | None = field(default=None, compare=False, repr=False)
    log: BotLog | None = None
    metadata: Mapping[str, str] = field(default_factory=dict)
    precision_s: float | None = None
    separate_sides: bool = True
    uninterruptible: tuple[Span, ...] = ()
    transfer_s: float | None = None
    timed: bool = True
    by_channel: bool = False
    excluded: Exclusion | None = None
    notes: tuple[str, ...] = ()

    def track(self, side: Side) -> Track:
        return self.customer if side == "customer" else self.agent

    def noting(self, *notes: str) -> Call:
        """The same call, with more notes."""
        return replace(self, notes=(*self.notes, *notes))
