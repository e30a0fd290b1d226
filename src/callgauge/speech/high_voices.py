"""A second hearing for a short, bright word, such as a bot's "Hi!".

The network often takes a voice over some 300 Hz for noise, and knows it when it is played slowly.
"""

import numpy as np

from callgauge.speech.channel import Channel
from callgauge.speech.frames import TINY, Mask, runs, smooth
from callgauge.speech.network import STEP, speech_probability
from callgauge.speech.spectrum import HOP, RATE, Floats, bin_power, frames, squares

_LENGTH = (frames(0.14), frames(1.2))
# It is within 12 dB of the channel's loudest.
_PROMINENT = 10**-1.2
_PITCH_HZ = (230, 800)
_SLOWED = (1.4, 1.7)
# Pitch is measured on pieces of 32 ms. A word holds one for three of them, and it glides by 4%
# or more, as a beep's does not.
_PIECE, _LEAST_PIECES, _GLIDE = 256, 3, 1.04
_LEVEL = 10**-2.6


def high_words(channel: Channel, loud: Mask, chance: Floats, least: float) -> Mask:
    """The `loud` frames that the network passed over, but gives the `least` chance when slowed."""
    found = np.zeros(len(loud), bool)
    for first, stop in runs(loud & channel.talking, frames(0.1)).tolist():
        if not _LENGTH[0] <= stop - first <= _LENGTH[1] or chance[first : stop + 6].max() > 0.9:
            continue
        if channel.total[first:stop].mean() < channel.peak * _PROMINENT:
            continue
        sound = channel.samples[first * HOP : stop * HOP]
        if _glides_high(sound) and max(_chance(sound, factor) for factor in _SLOWED) > least:
            found[first:stop] = True
    return found


def _glides_high(sound: Floats) -> bool:
    pieces = sound[: len(sound) // _PIECE * _PIECE].reshape(-1, _PIECE)
    # Four points to a sample, since a high voice's period is only a few samples long.
    alike = np.fft.irfft(np.abs(np.fft.rfft(pieces, 2 * _PIECE)) ** 2, 8 * _PIECE)
    shortest, longest = (4 * RATE // hertz for hertz in _PITCH_HZ[::-1])
    alike = alike[:, shortest:longest] / (alike[:, :1] + TINY)
    periods = shortest + alike.argmax(axis=1)[alike.max(axis=1) > 0.65]
    steps = periods[1:] / periods[:-1]
    gliding = (steps != 1) & (np.abs(np.log(steps)) < 0.2)
    return bool(
        gliding.sum() >= _LEAST_PIECES and np.abs(np.log(steps[gliding])).sum() > np.log(_GLIDE)
    )


def _chance(sound: Floats, factor: float) -> float:
    size = round(len(sound) * factor)
    slow = np.pad(np.fft.irfft(np.fft.rfft(sound), size).astype(np.float32), RATE // 8)
    power = bin_power(squares(slow * np.sqrt(_LEVEL / smooth(slow**2, RATE // 10).max())))
    steps = len(power) // STEP
    chance = speech_probability(np.sqrt(power[: steps * STEP]), np.array([steps]))
    return float(smooth(chance, 3).max())
