"""The audio that lies beside a page: only what is played, and of that only what was screened."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from callgauge.addresses import RemotePath
from callgauge.audio import Channel, FileAudio, clips, open_audio, write_blocks
from callgauge.audio.blur import blur
from callgauge.call import SIDES, CallAudio, Samples, Side, Span, spans
from callgauge.errors import InputError
from callgauge.report import AudioChoice
from callgauge.report.html.timeline import Playback
from callgauge.runs.contents import AUDIO, name_by_content, remove_report

# The telephone's own rate.
RATE = 8000
# Audio is held in memory this many seconds at a time.
PIECE_S = 60
# Silence reaches this far to each side of a secret: word times are loose, and an echo comes up to
# 0.3 s late.
MARGIN_S = 0.35

# FLAC seeks to the sample and has no encoder delay, so the playhead is true; it keeps the two
# sides apart, and encodes three times as fast as MP3 or Opus. A name never holds a call's id.
_NAME = "clip-{:06}.flac"
# What browsers play. Where one cannot after all, the page turns to the clip.
_PLAYABLE = (".wav", ".wave", ".flac", ".mp3", ".ogg", ".opus", ".m4a", ".mp4", ".webm")


@dataclass(frozen=True)
class AudioClip:
    """A file that holds the `kept` stretches of a call, end to end."""

    url: str
    kept: Sequence[Span]

    def playback(self, window: Span) -> Playback:
        """Where to find `window`, which lies within one of the kept stretches."""
        *before, within = (span for span in self.kept if span.start <= window.start)
        return Playback(self.url, spans.total(before) - within.start)


class ClipWriter:
    """The audio folder of the run in `folder`. Opening it removes an earlier report's files.

    Attributes:
        number: The number in the next file's name.
    """

    def __init__(self, folder: Path, choice: AudioChoice) -> None:
        self._choice = choice
        self._folder = folder / AUDIO
        self.number = 1
        remove_report(folder)

    def record(
        self,
        audio: CallAudio,
        windows: Sequence[Span],
        silenced: Sequence[Span] = (),
        side: Side | None = None,
        clear: Mapping[Side, Sequence[Span]] | None = None,
    ) -> AudioClip:
        """Write `windows` of both sides, the customer on the left, or of one `side` alone.

        Args:
            clear: When each side may be understood; the rest is blurred. None is always.
        """
        kept = spans.merge(windows)
        path = self._folder / _NAME.format(self.number)
        self._folder.mkdir(exist_ok=True)
        write_blocks(path, _blocks(audio, side, kept, silenced, clear), RATE)
        self.number += 1
        return AudioClip(name_by_content(path), kept)

    def link(self, audio: CallAudio) -> str | None:
        """The way from the page to a call's own file, if it is one file that a browser plays."""
        if not isinstance(audio, FileAudio):
            return None
        customer, agent = audio.customer, audio.agent
        path = customer.file.path
        if agent.file.path != path or customer.offset_s or agent.offset_s:
            return None
        if path.suffix.lower() not in _PLAYABLE or isinstance(path, RemotePath):
            return None
        try:
            way = os.path.relpath(path.resolve(), self._folder.parent.resolve())
        except ValueError:  # It is on another drive.
            return None
        return Path(way).as_posix()

    def of_files(
        self, paths: Sequence[Path], window: Span, silenced: Sequence[Span] = ()
    ) -> Playback | None:
        """Write `window` of one two-channel file, or of a file a side. None if they are gone."""
        if self._choice == "none":
            return None
        try:
            files = [open_audio(path) for path in paths]
            audio = FileAudio(Channel(files[0], 0), Channel(files[-1], int(len(files) == 1)))
            return self.record(audio, [window], silenced).playback(window)
        except InputError:
            return None


def secrets(found: Sequence[Sequence[float]]) -> tuple[Span, ...]:
    """What to silence, given when each masked value or keypad tone is heard."""
    return spans.merge((max(start - MARGIN_S, 0), end + MARGIN_S) for start, end in found)


def _blocks(
    audio: CallAudio,
    side: Side | None,
    kept: Sequence[Span],
    silenced: Sequence[Span],
    clear: Mapping[Side, Sequence[Span]] | None,
) -> Iterator[Samples]:
    pieces = [piece for span in kept for piece in _pieces(span)]
    for piece, samples in zip(pieces, clips(audio, side, pieces, RATE), strict=True):
        screen(samples, piece[0], silenced, clear, side)
        yield samples


def screen(
    samples: Samples,
    start_s: float,
    silenced: Sequence[Span],
    clear: Mapping[Side, Sequence[Span]] | None,
    side: Side | None = None,
) -> None:
    """Blur and silence, in place, a piece of both sides or of one, which begins at `start_s`."""
    end_s = start_s + samples.shape[-1] / RATE
    if clear is not None:
        for row, whose in [(samples, side)] if side else zip(samples, SIDES, strict=True):
            found = spans.touching(clear[whose], start_s, end_s)
            blur(row, RATE, whose, [(a - start_s, b - start_s) for a, b in found])
    for hole in spans.touching(silenced, start_s, end_s):
        first, last = (max(round((edge - start_s) * RATE), 0) for edge in hole)
        samples[..., first:last] = 0


def _pieces(span: Span) -> Iterator[tuple[float, float]]:
    starts = [span.start + PIECE_S * index for index in range(int(span.length // PIECE_S) + 1)]
    return pairwise([*starts, span.end])
