"""Linear PCM, little-endian, to and from samples."""

import numpy as np
from numpy.typing import NDArray

from callgauge.call import Samples

FULL_SCALE = 32768


def decode(data: bytes) -> Samples:
    """The samples of 16-bit PCM."""
    return np.frombuffer(data, "<i2").astype(np.float32) / np.float32(FULL_SCALE)


def decode_channels(data: bytes, channels: int) -> Samples:
    """A row of samples for each channel of interleaved 16-bit PCM, less an unfinished frame."""
    rows = np.empty((channels, len(data) // (2 * channels)), np.float32)
    if channels == 2:
        # Parting 32-bit words takes half the time of reading every other sample.
        pairs = np.frombuffer(data, "<i4", rows.shape[1])
        rows[0], rows[1] = pairs.astype(np.int16), pairs >> 16
    else:
        rows.T[:] = np.frombuffer(data, "<i2", rows.size).reshape(-1, channels)
    rows *= 1 / FULL_SCALE
    return rows


def encode(samples: Samples) -> bytes:
    """16-bit PCM; what lies beyond full scale is clipped."""
    return to_int16(samples).tobytes()


def to_int16(samples: Samples) -> NDArray[np.int16]:
    """Samples rounded and clipped to 16 bits."""
    return np.clip(np.rint(samples * FULL_SCALE), -FULL_SCALE, FULL_SCALE - 1).astype("<i2")
