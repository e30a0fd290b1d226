"""A call's sound as one WAV file that is never stored: any range of it is decoded and masked."""

import math
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from callgauge.addresses import as_path
from callgauge.audio import Channel, FileAudio, clips, open_audio, pcm
from callgauge.audio.seeking import audio_from
from callgauge.call import SIDES, Samples, Span
from callgauge.errors import CallgaugeError
from callgauge.report.html.clips import RATE, screen
from callgauge.report.screening import Shown, shown
from callgauge.runs.run import CALLS_FILE, Record, Run
from callgauge.suites.analysis import reopen_audio
from callgauge.suites.full_duplex.layout import INPUT, OUTPUT
from callgauge.view.entries import masks

PEAKS_PER_S = 50
# Sound is masked in pieces that begin at multiples of this, so a byte is the same in any range.
PIECE_S = 4
_FRAME_BYTES, _HEADER_BYTES = 4, 44
# How far a file's header may be from the length that was measured, in seconds and as a share.
_SAME_S, _SAME_SHARE = 0.3, 0.001
# In these commands the caller's lines are callgauge's own, and hide nothing.
_SCRIPTED = ("probe", "run")


class NoSoundError(Exception):
    """A call cannot be played: it has `none`, or that is `moved`, `replaced` or `unreadable`."""

    def __init__(self, why: str) -> None:
        self.why = why


@dataclass(frozen=True)
class Sound:
    """Both sides, the customer on the left. A sweep keeps no sound of the agent."""

    audio: FileAudio
    duration_s: float
    shown: Shown
    has_agent: bool

    @property
    def size(self) -> int:
        return _HEADER_BYTES + _FRAME_BYTES * round(self.duration_s * RATE)

    def read(self, start: int, end: int) -> Iterator[bytes]:
        """The bytes of the file from `start` up to `end`."""
        if start < _HEADER_BYTES:
            yield self._header()[start:end]
        piece_bytes = PIECE_S * RATE * _FRAME_BYTES
        first = max(start - _HEADER_BYTES, 0) // piece_bytes
        at = _HEADER_BYTES + first * piece_bytes
        pieces = self._pieces(first * PIECE_S)
        while at < end:
            yield pcm.encode(next(pieces).T)[max(start - at, 0) : end - at]
            at += piece_bytes

    def peaks(self) -> bytes:
        """A byte for each side's level, `PEAKS_PER_S` times a second; 0 where it is silenced."""
        count, step = math.ceil(self.duration_s * PEAKS_PER_S), RATE // PEAKS_PER_S
        levels = np.zeros((len(SIDES), count), np.float32)
        minutes = range(0, math.ceil(self.duration_s), 60)
        blocks = clips(self.audio, None, ((start, start + 60) for start in minutes), RATE)
        for start_s, block in zip(minutes, blocks, strict=True):
            whole = np.abs(block[:, : block.shape[1] // step * step])
            place = levels[:, start_s * PEAKS_PER_S :][:, : whole.shape[1] // step]
            place[:] = whole.reshape(len(SIDES), -1, step).max(axis=2)[:, : place.shape[1]]
        levels[1] *= self.has_agent
        for start, end in self.shown.silenced:
            levels[:, int(start * PEAKS_PER_S) : math.ceil(end * PEAKS_PER_S)] = 0
        loudest = np.maximum(levels.max(axis=1, keepdims=True, initial=0), 0.05)
        return bytes((levels / loudest * 255).astype(np.uint8).tobytes())

    def _pieces(self, start_s: int) -> Iterator[Samples]:
        # A resampler needs the sound before a piece as well.
        lead_s = min(start_s, 1)
        audio = audio_from(self.audio, start_s - lead_s, self.duration_s)
        offsets = range(0, math.ceil(self.duration_s) + PIECE_S - start_s, PIECE_S)
        spans = ((lead_s + offset, lead_s + offset + PIECE_S) for offset in offsets)
        for offset, samples in zip(offsets, clips(audio, None, spans, RATE), strict=True):
            screen(samples, start_s + offset, self.shown.silenced, self.shown.clear)
            yield np.pad(samples, ((0, 0), (0, PIECE_S * RATE - samples.shape[1])))

    def _header(self) -> bytes:
        form = (16, 1, len(SIDES), RATE, RATE * _FRAME_BYTES, _FRAME_BYTES, 16)
        parts = (b"RIFF", self.size - 8, b"WAVEfmt ", *form, b"data", self.size - _HEADER_BYTES)
        return struct.pack("<4sI8sIHHIIHH4sI", *parts)


def open_sound(run: Run, record: Record, raw: bool = False) -> Sound:
    """The sound of the files that a record names, masked as its run is unless it is to be `raw`.

    Raises:
        NoSoundError: There is none, or it is not the sound for which the masks were made.
    """
    try:
        if run.command == "analyze":
            audio, duration_s = _original(run, record), record["duration_s"]
        else:
            audio, duration_s = _kept(run, record)
    except FileNotFoundError:
        raise NoSoundError("moved") from None
    except (CallgaugeError, OSError):
        raise NoSoundError("unreadable") from None
    return Sound(
        audio, duration_s, _screening(run, record, duration_s, raw), run.command != "sweep"
    )


def _screening(run: Run, record: Record, duration_s: float, raw: bool) -> Shown:
    if "speech" not in record:
        blank = dict.fromkeys(SIDES, ())
        record = record | {"duration_s": duration_s, "speech": blank, "words": blank}
    # A benchmark's questions are public, and a sweep keeps no sound that holds a detail.
    what = shown(record, masks(run) and run.command != "sweep" and "subset" not in record)
    if raw:
        return Shown(what.call, (), None)
    # Words without times cannot say which of the sound is harmless.
    if what.clear is not None and not record.get("timed", True):
        return what._replace(clear=dict.fromkeys(SIDES, ()))
    if run.command in _SCRIPTED and what.clear is not None:
        whole = (Span(0, duration_s),)
        known = what.call.agent.words or any(turn["agent"] for turn in record.get("turns", ()))
        return what._replace(clear={"customer": whole, "agent": whole if known else ()})
    return what


def _original(run: Run, record: Record) -> FileAudio:
    """The user's own recording, if it is still the one that was measured."""
    origin = record["origin"]
    if not origin["audio"]:
        raise NoSoundError("none")
    found = [as_path(file).stat() for file in origin["audio"]]
    if "stamps" in origin:
        same = [[each.st_size, each.st_mtime_ns] for each in found] == origin["stamps"]
    else:
        measured_ns = (run.folder / CALLS_FILE).stat().st_mtime_ns
        same = all(each.st_mtime_ns <= measured_ns for each in found)
    if not same:
        raise NoSoundError("replaced")
    audio = reopen_audio(run, record)
    if not isinstance(audio, FileAudio):
        raise NoSoundError("none")
    if "stamps" not in origin and not _lasts(audio, record["duration_s"]):
        raise NoSoundError("replaced")
    return audio


def _kept(run: Run, record: Record) -> tuple[FileAudio, float]:
    """The recording of a test."""
    if run.command == "bench-full-duplex":
        paths = [Path(record["source"], name) for name in (INPUT, OUTPUT)]
    else:
        name = (record.get("audio") or {}).get("file") or record.get("source")
        if not name:
            raise NoSoundError("none")
        paths = [(run.folder / name).resolve()]
        if not paths[0].is_relative_to(run.folder.resolve()):
            raise NoSoundError("moved")
    if not all(path.exists() for path in paths):
        raise NoSoundError("moved")
    first, last = open_audio(paths[0]), open_audio(paths[-1])
    audio = FileAudio(Channel(first), Channel(last, last.channels - 1 if len(paths) == 1 else 0))
    if "masked" in record and not _lasts(audio, record["duration_s"]):
        raise NoSoundError("replaced")
    return audio, _length_s(audio, exact=False)


def _lasts(audio: FileAudio, duration_s: float) -> bool:
    """A header's length can be a guess, so where it disagrees the file is decoded."""
    slack_s = _SAME_S + _SAME_SHARE * duration_s
    return any(abs(_length_s(audio, exact) - duration_s) <= slack_s for exact in (False, True))


def _length_s(audio: FileAudio, exact: bool) -> float:
    return max(
        offset_s + (file.exact_duration_s() if exact else file.duration_s or 0)
        for file, offset_s in {(c.file, c.offset_s) for c in (audio.customer, audio.agent)}
    )
