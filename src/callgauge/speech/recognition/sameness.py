"""Telling that two utterances are one recording, played twice.

Sounding alike is not enough, since "fifteen dollars" sounds like "fifty dollars". The two waves
are laid over each other, and must cancel at every moment.
"""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from callgauge.call import Samples
from callgauge.speech.recognition.base import RATE

_FRAME = RATE // 100
_SLACK = 15  # Frames, by which the detector may place an edge differently.
_MOMENT = 3  # Frames: shorter than any sound of speech.
_ALIKE = 0.9  # The correlation of loudness from which the waves are worth comparing.
_LEFT_OVER = 0.05  # Of a moment's power. Another sound leaves about all of it.
_INAUDIBLE = 0.001  # Of the utterance's mean power: under its softest consonant.


class Wave:
    """An utterance, with its high notes raised so that a consonant counts as a vowel does."""

    def __init__(self, utterance: Samples) -> None:
        self.samples = np.diff(utterance)
        self.samples /= self.samples.std() + 1e-12
        loudness = np.sqrt(_powers(self.samples))
        loudness -= loudness.mean()
        self._loudness = loudness / (np.linalg.norm(loudness) + 1e-12)

    def same_as(self, other: "Wave") -> bool:
        if abs(len(self._loudness) - len(other._loudness)) > _SLACK:
            return False
        if np.correlate(np.pad(self._loudness, _SLACK), other._loudness).max() < _ALIKE:
            return False
        first, second = _aligned(self.samples, other.samples)
        second *= (first @ second) / (second @ second)
        power, left = (
            sliding_window_view(_powers(each), _MOMENT).mean(axis=1)
            for each in (first, first - second)
        )
        return bool((left <= _LEFT_OVER * power + _INAUDIBLE).all())


def _powers(samples: Any) -> Any:
    return np.square(samples[: len(samples) // _FRAME * _FRAME]).reshape(-1, _FRAME).mean(axis=1)


def _aligned(first: Samples, second: Samples) -> tuple[Any, Any]:
    """Both waves whole, on one circle of time, in step to a fraction of a sample."""
    size = 1 << (max(len(first), len(second)) + 2 * _SLACK * _FRAME).bit_length()
    first = np.pad(first, (0, size - len(first)))
    spectrum = np.fft.rfft(second, size)
    fit = np.fft.irfft(np.fft.rfft(first) * spectrum.conj())
    lag = int(fit.argmax())
    before, peak, after = fit[lag - 1], fit[lag], fit[(lag + 1) % size]
    delay = lag + float((after - before) / (2 * (2 * peak - before - after) + 1e-12))
    return first, np.fft.irfft(spectrum * np.exp(-2j * np.pi * np.fft.rfftfreq(size) * delay))
