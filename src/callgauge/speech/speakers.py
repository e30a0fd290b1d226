"""Whether two stretches of speech are in one voice. It needs no model."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from callgauge.speech.frames import TINY, quantile
from callgauge.speech.spectrum import RATE, Floats

# Frames of 40 ms hold two periods of the lowest voice.
_WINDOW, _HOP, _SIZE = 320, 80, 512
_PITCH_HZ = (70, 400)
_BANDS, _CEPSTRA = 36, 28
_MELS = np.linspace(np.log1p(120 / 700), np.log1p(3700 / 700), _BANDS + 2)
_BIN_MELS = np.log1p(np.fft.rfftfreq(_SIZE, 1 / RATE) / 700)
_TO_BANDS = np.maximum(1 - np.abs(_BIN_MELS[:, None] - _MELS[1:-1]) / (_MELS[1] - _MELS[0]), 0)
_TO_CEPSTRA = np.cos(np.outer(np.arange(_BANDS) + 0.5, np.arange(1, _CEPSTRA + 1)) * np.pi / _BANDS)
# Less speech than this shows more of its words than of its voice.
_LEAST_S = 2.0
# The `_distance` under which a synthetic voice is from itself, and over which nine in ten other
# voices are. One person can be further from themselves.
_SAME, _OTHER = 0.9, 1.3


def same_voice(first: Floats, second: Floats) -> bool | None:
    """Whether two runs of speech at 8 kHz are one speaker's; None where that is unclear."""
    if min(len(first), len(second)) < _LEAST_S * RATE:
        return None
    distance = _distance(first, second)
    return None if _SAME <= distance <= _OTHER else distance < _SAME


def _distance(first: Floats, second: Floats) -> float:
    """How far apart their mean spectra are, beyond what chance gives, and their pitches."""
    (a, pitch_a), (b, pitch_b) = _frames(first), _frames(second)
    apart = a.mean(axis=0) - b.mean(axis=0)
    within = np.vstack([a - a.mean(axis=0), b - b.mean(axis=0)])
    spread = within.T @ within / len(within) + 1e-3 * np.eye(_CEPSTRA)
    by_chance = 0.4 + 200 / len(a) + 200 / len(b)
    colour = np.log(apart @ np.linalg.solve(spread, apart) / by_chance + TINY)
    voiced = len(pitch_a) and len(pitch_b)
    semitones = abs(np.median(pitch_a) - np.median(pitch_b)) if voiced else 0.0
    return float(colour + 0.1 * min(semitones, 8))


def _frames(samples: Floats) -> tuple[Floats, Floats]:
    """The cepstrum of each loud frame, and the pitch of each voiced one in semitones."""
    frames = sliding_window_view(samples, _WINDOW)[::_HOP] * np.hanning(_WINDOW)
    power = np.abs(np.fft.rfft(frames, _SIZE)) ** 2 + TINY
    level = power.sum(axis=1)
    power = power[level > quantile(level, 0.9) / 100]
    bands = power @ _TO_BANDS
    cepstra = np.log(bands + bands.mean() * 1e-4) @ _TO_CEPSTRA
    shortest, longest = (RATE // hertz for hertz in reversed(_PITCH_HZ))
    correlation = np.fft.irfft(np.sqrt(power))
    correlation = correlation[:, shortest:longest] / correlation[:, :1]
    periods = correlation.argmax(axis=1)[correlation.max(axis=1) > 0.25] + shortest
    return cepstra, -12 * np.log2(periods)
