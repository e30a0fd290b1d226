"""Where one call's files are, and what the user has said about them."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from callgauge.addresses import as_path
from callgauge.call import Language, Span

if TYPE_CHECKING:
    from callgauge.sources.transcripts.entries import Entry

_SOUND_SETTINGS = ("customer", "channels", "offset_s", "encoding")


@dataclass(frozen=True)
class ReadOptions:
    """What holds for every call, unless its manifest row says otherwise.

    Attributes:
        customer: The customer's channel, "left" or "right"; or, in a transcript that tells
            speakers apart by voice, their label, such as "spk_1". None where the user did not say.
        language: The language spoken, where the user said.
        encoding: How .raw and .pcm files are coded, as `CODING[:RATE[:CHANNELS]]`.
    """

    customer: str | None = None
    language: Language | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class CallSource:
    """One call, found but not yet read. It is small, and can be pickled.

    Attributes:
        audio: No file; one with both sides; or a left file and a right file, a side each.
        beside: Files of the same name as the recording, which may be its transcript or log.
        customer: As in `ReadOptions`.
        guessed: Whether `customer` is only a guess at a channel. A call without any ignores it.
        channels: The customer's and the agent's channel, from 0, where the manifest numbers them.
        offset_s: How much later the agent's audio begins than the customer's; negative if sooner.
        entry: Its part of a file that lists calls, or that is not named for its recording.
        known_as: What a log may call it: its id before that was made unique, and its file's name.
    """

    id: str
    audio: tuple[Path, ...] = ()
    transcript: Path | None = None
    log: Path | None = None
    beside: tuple[Path, ...] = ()
    customer: str | None = None
    guessed: bool = False
    channels: tuple[int, int] | None = None
    offset_s: float | None = None
    encoding: str | None = None
    language: Language | None = None
    transfer_s: float | None = None
    uninterruptible: tuple[Span, ...] = ()
    metadata: Mapping[str, str] = field(default_factory=dict, hash=False)
    known_as: tuple[str, ...] = field(default=(), compare=False)
    entry: "Entry | None" = field(default=None, compare=False, repr=False)

    @property
    def files(self) -> tuple[Path, ...]:
        """Every file that is read for the call, the recording first."""
        return (*self._whole_files(), *([self.entry.path] if self.entry else ()))

    def _whole_files(self) -> tuple[Path, ...]:
        return tuple(filter(None, (*self.audio, self.transcript, self.log, *self.beside)))

    @property
    def name(self) -> str:
        """The file by which a message names the call."""
        return str(self.files[0])

    @property
    def sides_assumed(self) -> bool:
        """Whether the customer is taken to be on the left only because nobody said."""
        return self.customer is None and self.channels is None

    def fingerprint(self) -> str:
        """A digest that changes when a file's size or time does, or what was said of the call."""
        stamps: list[object] = [(file.name, _stamp(file)) for file in self._whole_files()]
        if self.entry:  # A list that has only grown leaves its earlier calls as they were.
            stamps.append(self.entry.digest())
        said = (self.customer, self.channels, self.offset_s, self.encoding, self.language)
        marked = (self.transfer_s, self.uninterruptible, sorted(self.metadata.items()))
        return hashlib.sha256(ascii((stamps, said, marked)).encode()).hexdigest()[:16]

    def to_json(self) -> dict[str, Any]:
        """What it takes to open the call's sound again, and to tell that it is unchanged."""
        return {
            "audio": [str(file.absolute()) for file in self.audio],
            "stamps": [_stamp(file) for file in self.audio],
            **{name: getattr(self, name) for name in _SOUND_SETTINGS},
        }

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        """The inverse of `to_json`: a source for `source_audio`, with no id."""
        settings = {name: stored[name] for name in _SOUND_SETTINGS}
        settings["channels"] = settings["channels"] and tuple(settings["channels"])
        return cls("", tuple(map(as_path, stored["audio"])), **settings)


def _stamp(file: Path) -> tuple[int, int] | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns
