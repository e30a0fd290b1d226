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
_COSINES = (np.cos(_TURNS) * _OUTWARD).astype(np.float32)
_SINES = (np.sin(_TURNS) * _OUTWARD).astype(np.float32)
BAND_OF_BIN = np.searchsorted(BAND_EDGES[1:-1], np.arange(BINS), side="right")
# Scaled so that a frame's bands sum to the mean square of the sound in them.
_TO_BANDS = np.zeros((BANDS, BINS), np.float32)
for _bin in range(BAND_EDGES[0], BAND_EDGES[-1]):
    _TO_BANDS[BAND_OF_BIN[_bin], _bin] = 2 / (WINDOW * np.sum(_TAPER**2))


def frames(seconds: float) -> int:
    return round(seconds / FRAME_S)


def bin_power(samples: Floats, first: int = 0, power: Floats | None = None) -> Floats:
    """The power in each FFT bin, a row for each frame. Frame i is centred on sample i * HOP.

    Given `power`, it fills that from the frame `first` on.
    """
    if power is None:
        power = np.empty((-(-len(samples) // WINDOW) * 2, BINS), np.float32)
    heard = samples[max(first - 1, 0) * HOP : (first + len(power)) * HOP]
    if len(heard) < (size := (len(power) + 1) * HOP):
        heard, part = np.zeros(size, np.float32), heard
        heard[0 if first else HOP :][: len(part)] = part
    # Cosines are the same either side of the middle, and sines opposite. That halves the work.
    after = heard[HOP:].reshape(-1, HOP)
    before = heard[1 : 1 - HOP].reshape(-1, HOP)[:, ::-1].copy()
    np.square(np.matmul(after + before, _COSINES, out=power), out=power)
    sines = np.subtract(after, before, out=before) @ _SINES
    power += np.square(sines, out=sines)
    return power


def band_power(power: Floats) -> Floats:
    """The power in each band, from `bin_power`, with a row for each band."""
    return np.asarray(_TO_BANDS @ power.T)
