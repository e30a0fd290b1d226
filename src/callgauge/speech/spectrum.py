"""The one short-time spectrum that the detector network, echo and edges all read."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

# Calls carry nothing above 4 kHz, and the network was trained on these windows.
RATE = 8000
WINDOW = 128
HOP = 64
BINS = WINDOW // 2 + 1
FRAME_S = HOP / RATE

# Bands of FFT bins (62.5 Hz each), from 125 Hz, above mains hum. A last "s" lies in the top one.
BAND_EDGES = (2, 4, 6, 8, 10, 12, 15, 18, 21, 25, 29, 34, 39, 45, 52, 58, 65)
BANDS = len(BAND_EDGES) - 1

_TAPER = np.hanning(WINDOW + 1)[:-1]
# From the middle of a frame outward. The middle sample is in both halves, so it counts half.
_OUTWARD = np.append(0.5, _TAPER[HOP + 1 :])[:, None]
_TURNS = 2 * np.pi * np.outer(np.arange(HOP), np.arange(BINS)) / WINDOW
# Cosines for every bin, and sines for all but the first and last, whose sines are zero.
_COSINES = (np.cos(_TURNS) * _OUTWARD).astype(np.float32)
_SINES = (np.sin(_TURNS[:, 1:-1]) * _OUTWARD).astype(np.float32)
BAND_OF_BIN = np.searchsorted(BAND_EDGES[1:-1], np.arange(BINS), side="right")
# Scaled so that a frame's bands sum to the mean square of the sound in them.
_TO_BANDS = np.zeros((BINS, BANDS), np.float32)
for _bin in range(BAND_EDGES[0], BAND_EDGES[-1]):
    _TO_BANDS[_bin, BAND_OF_BIN[_bin]] = 2 / (WINDOW * np.sum(_TAPER**2))
_SQUARES_TO_BANDS = np.vstack([_TO_BANDS, _TO_BANDS[1:-1]])


def frames(seconds: float) -> int:
    return round(seconds / FRAME_S)


def squares(samples: Floats, first: int = 0, parts: Floats | None = None) -> Floats:
    """The squared cosine and sine parts of each frame. Frame i is centred on sample i * HOP.

    Given `parts`, it fills that from the frame `first` on.
    """
    if parts is None:
        parts = np.empty((-(-len(samples) // WINDOW) * 2, WINDOW), np.float32)
    padded = np.zeros((len(parts) + 1) * HOP, np.float32)
    heard = samples[max(first - 1, 0) * HOP : (first + len(parts)) * HOP]
    padded[0 if first else HOP :][: len(heard)] = heard
    # Cosines are the same either side of the middle, and sines opposite. That halves the work.
    after = padded[HOP:].reshape(-1, HOP)
    before = padded[1 : 1 - HOP].reshape(-1, HOP)[:, ::-1].copy()
    np.matmul(after + before, _COSINES, out=parts[:, :BINS])
    np.matmul(np.subtract(after, before, out=before), _SINES, out=parts[:, BINS:])
    return np.square(parts, out=parts)


def bin_power(parts: Floats) -> Floats:
    """The power in each FFT bin, from `squares`."""
    power = parts[..., :BINS].copy()
    power[..., 1:-1] += parts[..., BINS:]
    return power


def band_power(parts: Floats) -> Floats:
    """The power in each band, from `squares`, with a row for each band."""
    return np.asarray(_SQUARES_TO_BANDS.T @ parts.T)
