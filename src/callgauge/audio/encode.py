"""Writing audio files, in the format that the suffix names."""

import wave
from collections.abc import Iterable, Iterator
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from callgauge.audio import pcm
from callgauge.audio.resampling import resample_blocks
from callgauge.call import Samples
from callgauge.errors import InputError, UsageError
from callgauge.messages import msg


class _Format(NamedTuple):
    container: str
    codec: str
    options: tuple[tuple[str, str], ...] = ()


_FORMATS = {
    ".flac": _Format("flac", "flac"),
    # Joint stereo would leak each side into the other one.
    ".mp3": _Format("mp3", "libmp3lame", (("joint_stereo", "0"),)),
    ".opus": _Format("ogg", "libopus"),
    ".ogg": _Format("ogg", "libopus"),
    ".webm": _Format("webm", "libopus"),
    ".m4a": _Format("ipod", "aac"),
}
# Bits a second for each channel, at which the lossy codecs keep speech clear.
_BIT_RATE = 24_000


def write(path: str | PathLike[str], samples: Samples, rate: int) -> None:
    """Write samples of shape (n,) or (channels, n). See `write_blocks`."""
    write_blocks(path, [samples], rate)


def write_blocks(path: str | PathLike[str], blocks: Iterable[Samples], rate: int) -> None:
    """Write blocks of shape (n,) or (channels, n) as they come.

    The suffix picks the format: .wav (16-bit), .flac, .mp3, .opus, .ogg, .webm or .m4a. Where a
    codec lacks `rate`, the next higher one that it has is used. The file appears only once whole.
    """
    path = Path(path)
    suffix = path.suffix.lower()
    if suffix != ".wav" and suffix not in _FORMATS:
        raise UsageError(
            msg("{path}: an audio file's name must end in .wav, {names}", path, ", ".join(_FORMATS))
        )
    rows = (np.atleast_2d(np.asarray(block, np.float32)) for block in blocks)
    first = next(rows, np.zeros((1, 0), np.float32))
    partial = path.with_name(f".{path.name}.part")
    try:
        with partial.open("wb") as file:
            if suffix == ".wav":
                _write_wav(file, chain([first], rows), rate, len(first))
            else:
                _write_coded(file, chain([first], rows), rate, len(first), _FORMATS[suffix])
        partial.replace(path)
    except OSError as error:
        raise InputError.unwritable(path, error) from error
    finally:
        if partial.exists():
            partial.unlink()


def _write_wav(file: BinaryIO, blocks: Iterator[Samples], rate: int, channels: int) -> None:
    with wave.open(file, "wb") as out:
        out.setparams((channels, 2, rate, 0, "NONE", ""))
        for block in blocks:
            out.writeframesraw(pcm.encode(block.T))


def _write_coded(
    file: BinaryIO, blocks: Iterator[Samples], rate: int, channels: int, form: _Format
) -> None:
    import av

    rates = av.Codec(form.codec, "w").audio_rates or [rate]
    coded_rate = min((r for r in rates if r >= rate), default=max(rates))
    layout = f"{channels}c"
    with av.open(file, "w", format=form.container) as container:
        stream = container.add_stream(form.codec, coded_rate, dict(form.options), layout=layout)
        assert isinstance(stream, av.AudioStream)
        stream.codec_context.bit_rate = _BIT_RATE * channels
        written = 0
        for block in resample_blocks(blocks, rate, coded_rate):
            if block.size:
                packed = pcm.to_int16(block.T).reshape(1, -1)
                frame = av.AudioFrame.from_ndarray(packed, "s16", layout)
                frame.rate, frame.pts = coded_rate, written
                written += frame.samples
                container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
