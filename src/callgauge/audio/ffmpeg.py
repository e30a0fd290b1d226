"""Decoding through PyAV, confined to the one file that was named."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import av
import numpy as np
from av.container import InputContainer

from callgauge.audio import amr
from callgauge.call import Samples
from callgauge.errors import InputError
from callgauge.messages import msg

# Only formats that hold their own sound. Playlists and scripts, whatever their suffix, could
# have FFmpeg open other files or the network.
_CONFINED = {
    "format_whitelist": "wav,w64,flac,mp3,ogg,mov,aac,matroska,aiff,au,caf,amr,asf,nistsphere,"
    "gsm,g722,g729,g723_1,ilbc,avi,flv,mpeg,wv,ac3,voc",
    "protocol_whitelist": "none",
}
_PYAV_VERSION = int(av.__version__.partition(".")[0])
# For `av.open`. Before version 19, PyAV refuses a file whose tags are not UTF-8 unless told not to.
ANY_TAGS: dict[str, Any] = {"metadata_errors": "ignore"} if _PYAV_VERSION < 19 else {}
_HEADERLESS = {".gsm": "gsm", ".g722": "g722", ".g729": "g729", ".g723": "g723_1"}
# A later timestamp than this, in seconds, is sound that was never sent, not rounding or jitter.
_GAP_S = 0.05
# No recorder's clock steps back by this many seconds.
_JITTER_S = 1.0
# Full scale is 1, but some programs write whole-number samples as floats without scaling them.
_LOUDEST = 2.0**31
# The most that a container puts between two packets: the header of a full Ogg page.
_FRAMING_BYTES = 300
# These codecs spread a sound over about this many samples: an eighth of a second at 8 kHz.
_SMEARING = ("mp2", "mp3", "aac", "vorbis", "wmav2")
_SMEAR_SAMPLES = 1000


def describe(path: Path) -> tuple[int, int, float | None, float]:
    """The sample rate, the channels, the length that the header gives, and the codec's smear."""
    with _open(path) as container:
        sound = container.streams.audio[0].codec_context
        rate, channels = sound.sample_rate, sound.channels
        smear_s = _SMEAR_SAMPLES / rate if sound.codec.canonical_name in _SMEARING else 0
        stream = container.streams.audio[0]
        if len(container.streams) > 1 and stream.duration and stream.time_base:  # not the video's
            return rate, channels, float(stream.duration * stream.time_base), smear_s
        # An AMR file's length is a guess from its first frames, which its pauses make wrong.
        if container.duration and container.format.name != "amr":
            return rate, channels, container.duration / av.time_base, smear_s
        return rate, channels, _last_timestamp_s(container), smear_s


def decode(path: Path, block_samples: int, past_stated_length: bool) -> Iterator[Samples]:
    """Yield blocks of shape (channels, n), with silence where timestamps skip ahead."""
    with _open(path, past_stated_length) as container:
        channels = container.streams.audio[0].codec_context.channels
        fifo = av.AudioFifo()
        for missing, frame in _frames(path, container):
            if frame.layout.nb_channels != channels:
                raise InputError(
                    path, msg("its channels change part-way, as when files are joined")
                )
            if missing:
                yield from _drain(path, fifo)
                for done in range(0, missing, block_samples):
                    yield np.zeros((channels, min(block_samples, missing - done)), np.float32)
            frame.pts = None
            try:
                fifo.write(frame)
            except ValueError as error:
                cause = msg("its sample rate or coding changes part-way, as when files are joined")
                raise InputError(path, cause) from error
            if fifo.samples >= block_samples:
                yield from _drain(path, fifo)
        yield from _drain(path, fifo)


def decode_vox(path: Path, rate: int, block_samples: int) -> Iterator[Samples]:
    """Yield the blocks of a file of Dialogic ADPCM, for which FFmpeg has only the codec."""
    codec: Any = av.CodecContext.create("adpcm_ima_oki", "r")
    codec.sample_rate, codec.layout = rate, "mono"
    with path.open("rb") as file:
        while data := file.read(block_samples // 2):
            yield from (_samples(path, frame) for frame in codec.decode(av.Packet(data)))


@contextmanager
def _open(path: Path, past_stated_length: bool = False) -> Iterator[InputContainer]:
    options = _CONFINED | ({"ignore_length": "1"} if past_stated_length else {})
    with path.open("rb") as file:
        try:
            container = av.open(
                _Seekable(file),
                "r",
                format=_HEADERLESS.get(path.suffix.lower()),
                container_options=options,
                **ANY_TAGS,
            )
        except (av.FFmpegError, OSError) as error:
            raise InputError(
                path, msg("not an audio file, or a damaged or unfinished one")
            ) from error
        with container:
            tracks = container.streams.audio
            if len(tracks) > 1:
                cause = msg(
                    "it has {count} audio tracks. Save each side as a file of its own", len(tracks)
                )
                raise InputError(path, cause)
            if not (tracks and tracks[0].codec_context and tracks[0].codec_context.channels):
                raise InputError(
                    path, msg("not an audio file: it has no sound that can be decoded")
                )
            yield container


class _Seekable:
    """A file whose failed seeks are answered as FFmpeg expects. PyAV would print a traceback."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.name, self.read, self.tell = getattr(file, "name", ""), file.read, file.tell

    def seek(self, offset: int, whence: int) -> int:
        try:
            return self._file.seek(offset, whence)
        except (OSError, ValueError):
            return -1


def _last_timestamp_s(container: InputContainer) -> float | None:
    """The length of a file that was written as a stream, found without decoding it."""
    stream = container.streams.audio[0]
    try:
        last = max((packet.pts or 0 for packet in container.demux(stream)), default=0)
    except av.FFmpegError:
        return None
    return float((last - (stream.start_time or 0)) * (stream.time_base or 0)) or None


def _frames(path: Path, container: InputContainer) -> Iterator[tuple[int, av.AudioFrame]]:
    """Each frame, after the number of samples that its timestamp says are missing before it.

    A recorder leaves such gaps where no packet came. Where bytes were lost too, or the format has
    no gaps, it is damage, and silence in its place would be measured as dead air.
    """
    origin, count, broken, torn = None, 0, False, container.format.name == "flac"
    reached_s, gapped = 0.0, False
    codec = container.streams.audio[0].codec_context
    is_amr = codec.codec.canonical_name in amr.CODECS
    for packet, after_hole in _packets(container):
        torn |= after_hole
        if packet is None or (broken and packet.size):
            raise _damaged(path, reached_s)
        try:
            frames: list[Any] = list(amr.decode(packet, codec)) if is_amr else packet.decode()
        except av.FFmpegError:
            broken = True  # If it is the last one, the file was only cut short.
            continue
        for frame in frames:
            time_s, rate = frame.time, frame.rate
            origin = time_s if origin is None else origin
            late = round((time_s - origin) * rate) - count if time_s else 0
            missing = late if late > _GAP_S * rate else 0
            # Where time runs back after a gap, the gap was one wrong timestamp.
            if (missing and torn) or (gapped and late < -_JITTER_S * rate):
                raise _damaged(path, reached_s)
            gapped |= bool(missing)
            count += missing + frame.samples
            reached_s = count / rate
            yield missing, frame


def _packets(container: InputContainer) -> Iterator[tuple[Any, bool]]:
    """Each packet, and whether bytes were skipped to reach it; None where no more can be found."""
    alone = len(container.streams) == 1
    start, expected = None, 0
    try:
        for packet in container.demux(container.streams.audio[0]):
            hole = False
            if (position := packet.pos) is not None and position != start:
                hole = alone and start is not None and position > expected + _FRAMING_BYTES
                start = expected = position
            expected += packet.size
            yield packet, hole
    except av.FFmpegError:
        if (container.size or 0) > expected + _FRAMING_BYTES:
            yield None, True


def _damaged(path: Path, reached_s: float) -> InputError:
    return InputError(
        path, msg("the file is damaged: it cannot be decoded beyond {reached_s:.1f} s", reached_s)
    )


def _drain(path: Path, fifo: av.AudioFifo) -> Iterator[Samples]:
    """What the queue holds, as one block."""
    if (frame := fifo.read()) is not None:
        yield _samples(path, frame)


def _samples(path: Path, frame: av.AudioFrame) -> Samples:
    kind = np.dtype(av.audio.frame.format_dtypes[frame.format.name])
    channels = frame.layout.nb_channels
    count = frame.samples * (1 if frame.format.is_planar else channels)
    planes: Any = frame.planes
    rows = np.stack([np.frombuffer(plane, kind, count) for plane in planes])
    if not frame.format.is_planar:
        rows = rows.reshape(-1, channels).T
    block = np.ascontiguousarray(rows, np.float32)
    if kind.kind == "u":
        block -= 128
    if kind.kind != "f":
        block /= 1 << (8 * kind.itemsize - 1)
    elif not -_LOUDEST <= block.min(initial=0) <= block.max(initial=0) <= _LOUDEST:
        cause = msg("some samples are not numbers (NaN or infinity), or are far beyond full scale")
        raise InputError(path, msg("the file is damaged: {cause}", cause))
    return block
