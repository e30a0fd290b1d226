"""What every importer produces: timed words by speaker, before speakers are given sides."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple, Self

from callgauge.call import Exclusion, Language, Span, Word
from callgauge.sources.fields import Field
from callgauge.sources.names import POSITIONS

TYPED_SUFFIXES = (".txt", ".text", ".md")

# How far an edge may be off, in seconds, for a recogniser that aligns each word to the sound.
ALIGNED_S = 0.1
# For times that are a by-product of decoding or streaming, or that cover a whole utterance.
ROUGH_S = 0.5


def channel_label(index: int) -> str:
    """The speaker label for a channel counted from 0."""
    return POSITIONS[index] if index in (0, 1) else f"channel {index + 1}"


@dataclass
class Transcript:
    """A transcript as its file has it.

    Attributes:
        words: By speaker label: a `channel_label`, a role, any other name, or "" for unknown.
            An entry with no text is speech whose words were not written down.
        redacted: By speaker label, the stretches that the vendor removed.
        noises: By speaker label, sounds in which the vendor found no words.
        aliases: Other names that the file gives its speakers, each with that speaker's label.
        timed: As in `Call`.
        own_clock: Whether its times come from the wall clock, and so may not be a recording's.
        mixed: Whether speakers were told apart by voice in one channel, which hides overlap.
        duration_s: The length of the audio that it was made from, where it says.
        of_platform: Whether a voice platform keeps it as its record of the call.
        is_log: Whether the same file is also the bot's log.
        of_one_file: Whether its times are those of each side's own file.
    """

    path: Path
    precision_s: float
    words: dict[str, list[Word]] = field(default_factory=dict)
    redacted: dict[str, list[Span]] = field(default_factory=dict)
    noises: dict[str, list[Span]] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)
    timed: bool = True
    own_clock: bool = False
    excluded: Exclusion | None = None
    mixed: bool = False
    language: Language | None = None
    duration_s: float | None = None
    transfer_s: float | None = None
    notes: tuple[str, ...] = ()
    of_platform: bool = False
    is_log: bool = False
    of_one_file: bool = False

    def add(self, speaker: str, word: Word) -> None:
        text = unicodedata.normalize("NFC", word.text).replace("\xa0", " ")
        self.words.setdefault(speaker, []).append(Word(word.start, word.end, text))

    def add_utterance(self, speaker: str, utterance: Word) -> None:
        """Add speech whose words have no times of their own."""
        self.precision_s = max(self.precision_s, ROUGH_S)
        self.add(speaker, utterance)

    def append_text(self, speaker: str, text: str) -> None:
        """Join punctuation, which has no time, to the speaker's last word."""
        if words := self.words.get(speaker):
            words[-1] = words[-1]._replace(text=words[-1].text + text)

    def spoken_by(self, speaker: str) -> Self:
        """The transcript with one speaker for all of it. Its length is then not the call's."""
        return replace(
            self,
            words={speaker: list(chain(*self.words.values()))},
            redacted={speaker: list(chain(*self.redacted.values()))},
            duration_s=None,
            mixed=False,
            of_one_file=True,
        )

    @property
    def end_s(self) -> float:
        return max((word.end for word in chain(*self.words.values())), default=0.0)


class JsonFormat(NamedTuple):
    """A JSON importer. `matches` looks only at the shape, and never raises.

    Attributes:
        ids: For the call record of a voice platform: what it calls the call, the best name first.
    """

    matches: Callable[[Field], bool]
    read: Callable[[Field], Transcript]
    ids: Callable[[Field], tuple[str, ...]] | None = None


class TextFormat(NamedTuple):
    """An importer for the files with one of `suffixes`."""

    suffixes: tuple[str, ...]
    read: Callable[[str, Path], Transcript]
