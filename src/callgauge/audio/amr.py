"""AMR's frames. In a pause (DTX) an encoder sends ones with no speech, which FFmpeg refuses."""

from collections.abc import Iterator
from typing import Any

import av
import numpy as np

# The bytes of each type of frame that holds speech, with its header (3GPP TS 26.101 and 26.201).
_SPEECH_BYTES = {
    "amr_nb": (13, 14, 16, 18, 20, 21, 27, 32),
    "amr_wb": (18, 24, 33, 37, 41, 47, 51, 59, 61),
}
CODECS = frozenset(_SPEECH_BYTES)
# The next type describes the background noise. Those for a lost frame and for none are a header.
_NOISE_BYTES = 6
_EMPTY_TYPES = (14, 15)
_FRAMES_PER_S = 50


def decode(packet: "av.Packet[Any]", codec: av.AudioCodecContext) -> Iterator[av.AudioFrame]:
    """The sound of a packet, with silence for each frame that holds no speech."""
    sizes, data, at = _SPEECH_BYTES[codec.codec.canonical_name], bytes(packet), 0
    while at < len(data):
        kind = data[at] >> 3 & 15
        if kind == len(sizes) or kind in _EMPTY_TYPES:
            size = _NOISE_BYTES if kind == len(sizes) else 1
            assert codec.format
            nothing = np.zeros((1, codec.sample_rate // _FRAMES_PER_S), np.float32)
            frames = [av.AudioFrame.from_ndarray(nothing, codec.format.name, codec.layout.name)]
            frames[0].rate = codec.sample_rate
        else:
            size = sizes[kind] if kind < len(sizes) else len(data)
            frames = codec.decode(av.Packet(data[at : at + size]))
        for frame in frames:
            if not at and packet.time_base:
                frame.pts, frame.time_base = packet.pts, packet.time_base
            yield frame
        at += size
