"""A second run of the VAD on a short, high-pitched word, such as a bot's "Hi!".

The network often takes a high voice for noise, and knows it when it is played slowly.
"""

import numpy as np

from callgauge.speech.channel import Channel
from callgauge.speech.frames import TINY, Mask, median, pool, quantile, runs, smooth
from callgauge.speech.network import STEP, speech_probability
from callgauge.speech.spectrum import HOP, RATE, Floats, bin_power, frames

_LENGTH = (frames(0.12), frames(1.2))
# It is within 12 dB of the channel's loudest, and 10 dB clear of its background.
_PROMINENT, _CLEAR = 10**-1.2, 10
_SLOWED = (1.25, 1.5, 1.8)
# A word holds its level for 64 ms, as a click does not. And its spectrum changes from one 32 ms
# to the next, as a chime's does not: they are less alike than this (cosine).
_HELD, _PIECE, _STEADY = frames(0.064), 256, 0.85
_LEVEL = 10**-2.6


def high_words(channel: Channel, loud: Mask, chance: Floats, least: float) -> Mask:
    """The `loud` frames that the network passed over, but gives the `least` chance when slowed."""
    found = np.zeros(len(loud), bool)
    least_power = max(channel.peak * _PROMINENT, quantile(channel.total, 0.3) * _CLEAR)
    for first, stop in runs(loud & channel.talking, frames(0.1)).tolist():
        if not _LENGTH[0] <= stop - first <= _LENGTH[1] or chance[first : stop + 6].max() > 0.9:
            continue
        if channel.total[first:stop].mean() < least_power:
            continue
        sound = channel.samples[first * HOP : stop * HOP]
        if _is_wordlike(sound, channel.total[first:stop]) and _best_chance(sound) > least:
            found[first:stop] = True
    return found


def _is_wordlike(sound: Floats, power: Floats) -> bool:
    if np.diff(runs(power > power.max() / 30, 1)).max() < _HELD:
        return False
    pieces = sound[: len(sound) // _PIECE * _PIECE].reshape(-1, _PIECE)
    spectra = np.abs(np.fft.rfft(pieces * np.hanning(_PIECE)))
    spectra /= np.linalg.norm(spectra, axis=1, keepdims=True) + TINY
    return bool(median(np.vecdot(spectra[1:], spectra[:-1])) < _STEADY)


def _best_chance(sound: Floats) -> float:
    clips = [_slowed(sound, factor) for factor in _SLOWED]
    steps = np.array([len(clip) // STEP for clip in clips])
    chances = np.split(speech_probability(np.concatenate(clips), steps), np.cumsum(steps[:-1]))
    return max(float(smooth(chance, 3).max()) for chance in chances)


def _slowed(sound: Floats, factor: float) -> Floats:
    """What the network is to hear of a sound that is played slowly, in whole steps."""
    size = round(len(sound) * factor)
    slow = np.pad(np.fft.irfft(np.fft.rfft(sound), size).astype(np.float32), RATE // 8)
    power = bin_power(slow * np.sqrt(_LEVEL / smooth(pool(slow**2, HOP), frames(0.1)).max()))
    return np.sqrt(power[: len(power) // STEP * STEP])
