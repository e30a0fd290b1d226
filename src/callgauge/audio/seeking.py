"""A recording from some moment on, without decoding all that comes before it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from callgauge.audio.files import _SAMPLE_BYTES, BLOCK_SAMPLES, AudioFile
from callgauge.audio.sides import Channel, FileAudio
from callgauge.call import Samples
from callgauge.errors import InputError

# A decoder that starts in mid-stream has settled after this many seconds.
_PREROLL_S = 2.0
# In these, FFmpeg makes the timestamps by counting samples.
_COUNTED = {"mp3", "aac", "flac", "wav", "w64", "aiff", "au", "caf"}
# In these, a recorder wrote them, and its clock may have drifted from its samples.
_STAMPED = {"ogg", "mov", "matroska"}
_DRIFT_S = 0.1


def audio_from(audio: FileAudio, start_s: int, duration_s: float) -> FileAudio:
    """The same sound, beginning `start_s` into a call whose measured length is `duration_s`."""

    def rest(channel: Channel) -> Channel:
        file, offset_s = channel.file, channel.offset_s
        drift_s = abs((file.duration_s or 0) + offset_s - duration_s)
        skip = round(max(start_s - offset_s, 0) * file.rate)
        skipping = _Rest(**vars(file), skip=skip, is_steady=drift_s <= _DRIFT_S)
        return Channel(skipping, channel.index, max(offset_s - start_s, 0))

    return FileAudio(rest(audio.customer), rest(audio.agent)) if start_s else audio


@dataclass(frozen=True)
class _Rest(AudioFile):
    """A file less its first `skip` samples. `is_steady`: its timestamps agree with its samples."""

    skip: int = 0
    is_steady: bool = False

    def _decoded(self) -> Iterator[Samples]:
        if self.codec in _SAMPLE_BYTES:
            start, end = self.extent
            start += self.skip * _SAMPLE_BYTES[self.codec] * self.channels
            if start < end:
                yield from AudioFile._decoded(replace(self, extent=(start, end)))
            return
        at, blocks = self._sought() or (0, super()._decoded())
        for block in blocks:
            if at + block.shape[1] > self.skip:
                yield block[:, max(self.skip - at, 0) :]
            at += block.shape[1]

    def _sought(self) -> tuple[int, Iterator[Samples]] | None:
        """Blocks from a little before `skip`, and their first sample's place; None if in doubt."""
        start_s = self.skip / self.rate - _PREROLL_S
        if start_s > 0 and not (self.codec or self.notes):
            formats = _COUNTED | _STAMPED if self.is_steady else _COUNTED
            blocks = _decode_near(self.path, start_s, formats)
            with suppress(InputError, StopIteration):
                at_s, first = next(blocks)
                if 0 <= at_s <= start_s + _PREROLL_S / 2:
                    rest = (block for _, block in blocks)
                    return round(at_s * self.rate), chain([first], rest)
        return None


def _decode_near(path: Path, start_s: float, formats: set[str]) -> Iterator[tuple[float, Samples]]:
    """Blocks from about `start_s`, each beside the time at which the first of them begins."""
    import av
    import numpy as np

    from callgauge.audio.ffmpeg import _drain, _frames, _open

    with _open(path) as container:
        stream = container.streams.audio[0]
        if container.format.name.partition(",")[0] not in formats or not stream.time_base:
            return
        try:
            if (origin_s := next(container.decode(stream)).time) is None:
                return
            container.seek(round((origin_s + start_s) / stream.time_base), stream=stream)
        except (av.FFmpegError, StopIteration):
            return
        fifo, at_s = av.AudioFifo(), None
        for missing, frame in _frames(path, container):
            if at_s is None:
                at_s = -1.0 if frame.time is None else frame.time - origin_s
            if missing or fifo.samples >= BLOCK_SAMPLES:
                yield from ((at_s, block) for block in _drain(path, fifo))
            for done in range(0, missing, BLOCK_SAMPLES):
                shape = frame.layout.nb_channels, min(BLOCK_SAMPLES, missing - done)
                yield at_s, np.zeros(shape, np.float32)
            frame.pts = None
            fifo.write(frame)
        yield from ((at_s or 0.0, block) for block in _drain(path, fifo))
