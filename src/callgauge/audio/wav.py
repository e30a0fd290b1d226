"""The header of a WAV file, whose stated length is often wrong."""

import struct
from typing import BinaryIO, NamedTuple

from callgauge.messages import msg

_EXTENSIBLE = 0xFFFE
_CODECS = {(1, 16): "pcm_s16le", (6, 8): "pcm_alaw", (7, 8): "pcm_mulaw"}
_CHUNK = struct.Struct("<4sI")
_FORMAT = struct.Struct("<HHIIHH")
# Tags and padding after the sound are shorter than this; so is any sound not worth a repair.
_SLACK_BYTES = 160


class Header(NamedTuple):
    """Where a WAV file's sound lies, and how it is coded.

    Attributes:
        codec: FFmpeg's name for it where it is 16-bit PCM or G.711, else None.
        size: The bytes of sound that are really there, from `start` on.
        stated_size: What the header says that there are.
    """

    codec: str | None
    channels: int
    rate: int
    bytes_per_s: int
    start: int
    size: int
    stated_size: int


def read_header(file: BinaryIO, file_size: int) -> Header | None:
    """The header, or None where the file is no RIFF or RF64 WAV.

    Raises:
        ValueError: The header is damaged or cut short.
    """
    opening = file.read(12)
    if opening[:4] not in (b"RIFF", b"RF64", b"BW64") or opening[8:] != b"WAVE":
        return None
    layout, long_size = b"", None
    while len(chunk := file.read(_CHUNK.size)) == _CHUNK.size:
        name, size = _CHUNK.unpack(chunk)
        start = file.tell()
        if name == b"fmt ":
            layout = file.read(min(size, 40))
        elif name == b"ds64":  # RF64's sizes: of the file, then of the sound.
            long_size = int.from_bytes(file.read(16)[8:], "little")
        elif name == b"data" and len(layout) >= _FORMAT.size:
            size = size if long_size is None else long_size
            tag, channels, rate, bytes_per_s, _, bits = _FORMAT.unpack_from(layout)
            if tag == _EXTENSIBLE:
                tag = int.from_bytes(layout[24:26], "little")
            if codec := _CODECS.get((tag, bits)):
                bytes_per_s = rate * channels * bits // 8
            if not (channels and rate and bytes_per_s):
                break
            present = _true_size(file, start, size, file_size)
            return Header(codec, channels, rate, bytes_per_s, start, present, size)
        file.seek(start + size + size % 2)
    raise ValueError(msg("its WAV header is damaged or cut short"))


def _true_size(file: BinaryIO, start: int, stated: int, file_size: int) -> int:
    """The stated size, unless the file ends before it or holds more sound after it."""
    end = start + stated + stated % 2
    if start + stated <= file_size and (
        file_size - end < _SLACK_BYTES or _is_trailer(file, end, file_size)
    ):
        return stated
    return file_size - start


def _is_trailer(file: BinaryIO, position: int, file_size: int) -> bool:
    """Whether a chunk or a tag begins at `position`, or unpadded just before it."""
    for place in (position, position - 1):
        file.seek(place)
        name, size = _CHUNK.unpack(file.read(_CHUNK.size))
        fits = place + _CHUNK.size + size <= file_size
        if name[:3] == b"ID3" or (fits and all(32 <= byte < 127 for byte in name)):
            return True
    return False
