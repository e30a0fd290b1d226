"""What every recogniser takes and gives."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol

from callgauge.call import Language, Samples, Word
from callgauge.errors import CallgaugeError

RATE = 16_000  # Hz, of all sound that a recogniser is given: what speech models are trained on.
_LEVEL = 0.08  # RMS. Whisper skips an utterance that is much softer than its neighbours.


class RecognitionError(CallgaugeError):
    """A recogniser gave no usable answer, so the words are not known."""


@dataclass(frozen=True)
class Recognition:
    """What was said in one utterance.

    Attributes:
        words: Timed from the utterance's start. A recogniser without word times gives one `Word`
            that holds the whole text.
        language: The language, where it was set or could be told.
        foreign: Whether it is surely in neither Korean nor English. None where the language was
            set, or there was too little to tell by.
    """

    words: tuple[Word, ...] = ()
    language: Language | None = None
    foreign: bool | None = None

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


class Recognizer(Protocol):
    """Turns speech into words. Safe to share between threads."""

    def recognize(
        self, utterances: Iterable[Samples], language: Language | None
    ) -> Iterator[Recognition]:
        """Yield one result for each of one speaker's utterances, in order.

        Each is mono speech at `RATE`, and no longer than 30 s.

        Raises:
            RecognitionError: The recogniser failed.
        """
        ...


def levelled(utterance: Samples) -> Samples:
    """The utterance at the level of ordinary speech."""
    spread = float(utterance.std())
    return utterance * (_LEVEL / spread) if spread else utterance


def main_language(results: Iterable[Recognition]) -> Language | None:
    """The language of the most words."""
    words: Counter[Language] = Counter()
    for result in results:
        if result.language and result.words:
            words[result.language] += len(result.text.split())
    return max(words, key=words.__getitem__, default=None)
