"""The room: its reverberation, and a loudspeaker's echo."""

from functools import lru_cache
from typing import Any

import numpy as np

from callgauge.call import Samples
from callgauge.degrade.activity import gain
from callgauge.degrade.axis import Effect, LineAxis, Scene, Stage
from callgauge.messages import msg

# Direct over reverberant energy at an RT60 of 1 s: Sabine's figure for 1 m in a room of 50 m³.
DIRECT_RATIO = 0.1625
# The round trip through a phone's loudspeaker and microphone, in seconds.
ECHO_DELAY_S = 0.16


def impulse_response(rt60_s: float, rate: int, rng: np.random.Generator) -> Samples:
    """The direct sound and a diffuse tail that falls by 60 dB in `rt60_s`, of energy 1."""
    sizes = _decay(rt60_s, rate)
    # Only the signs are random, so the tail decays exactly whatever the seed.
    signs = rng.bit_generator.random_raw(len(sizes) // 2 + 1).view(np.float32)
    signs[0] = 1
    return np.copysign(sizes, signs[: len(sizes)])


@lru_cache(maxsize=16)
def _decay(rt60_s: float, rate: int) -> Samples:
    sizes = np.geomspace(1, 1e-3, round(rt60_s * rate), endpoint=False)
    sizes[0] = np.sqrt(sizes[1:] @ sizes[1:] * DIRECT_RATIO / rt60_s)
    return np.asarray(sizes / np.linalg.norm(sizes), np.float32)


def _reverb(rt60_s: float, scene: Scene) -> Effect:
    response = impulse_response(rt60_s, scene.rate, scene.rng)
    ringing = np.zeros(len(response), np.float32)
    spectra: dict[int, Any] = {}

    def convolve(samples: Samples) -> Samples:
        """Overlap and add, in a multiple of four blocks: the transform runs four side by side."""
        nonlocal ringing
        count, taps = len(samples), len(response)
        rows = 4 * max(1, count // (16 * taps)) if count >= 2 * taps else 1
        step = max(1, -(-count // rows))
        size = _smooth_size(step + taps)
        blocks = np.zeros((rows, size), np.float32)
        for block, at in zip(blocks, range(0, count, step), strict=False):
            block[: min(step, count - at)] = samples[at : at + step]
        # Under any other norm, NumPy works in double precision.
        if size not in spectra:
            spectra[size] = np.fft.rfft(response * size**0.5, size, norm="ortho")
        product = np.fft.rfft(blocks, norm="ortho")
        product *= spectra[size]
        wet = np.zeros(rows * step + taps, np.float32)
        wet[:taps] = ringing
        for row, block in enumerate(np.fft.irfft(product, size, norm="ortho")):
            wet[row * step : (row + 1) * step + taps] += block[: step + taps]
        ringing = wet[count : count + taps]
        return wet[:count]

    return convolve


def _smooth_size(least: int) -> int:
    """A length with only small factors, which is quick to transform."""
    return min(odd << ((least - 1) // odd).bit_length() for odd in (1, 3, 5, 9, 15))


def _echo(level_db: float, scene: Scene) -> Effect:
    """The far side comes back; where there is none, the caller's own voice does."""
    waiting = np.zeros(round(ECHO_DELAY_S * scene.rate), np.float32)

    def add(samples: Samples) -> Samples:
        nonlocal waiting
        count = len(samples)
        line = np.concatenate([waiting, scene.far(count) if scene.far else samples])
        waiting = line[count:]
        return samples + line[:count] * gain(level_db)

    return add


AXES = (
    LineAxis(
        "reverb",
        msg("the room's RT60"),
        "s",
        Stage.ROOM,
        (0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 1, 1.25, 1.5, 2, 2.5, 3, 4),
        (0.05, 5),
        _reverb,
    ),
    LineAxis(
        "echo",
        msg("the far side coming back 160 ms late"),
        "dB",
        Stage.ECHO,
        (-50, -40, -35, -30, -25, -20, -16, -12, -9, -6, -3, 0),
        (-60, 0),
        _echo,
    ),
)
