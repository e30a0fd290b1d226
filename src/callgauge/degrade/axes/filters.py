"""Butterworth filters: the distance to the microphone, and a thin handset.

They run a block at a time, as products of matrices. That takes a third of the time of SciPy's
loop over samples, and spares the second that importing it takes.
"""

from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from callgauge.call import Samples
from callgauge.degrade.axis import Effect, LineAxis, Scene, Stage
from callgauge.messages import msg

# They fall by 24 dB an octave.
ORDER = 4
_BLOCK = 32
# Ringing that has fallen to this share of its size is over.
_FAINT = 1e-7
# Where the zeros of each kind lie.
_LOW_PASS, _HIGH_PASS = -1, 1


class _Butterworth(NamedTuple):
    """A filter as the ringing of its poles, one of each conjugate pair.

    Attributes:
        within: From a block to its own output.
        excites: From a block to the ringing at its end, as real and imaginary parts.
        rings: From that ringing to the next block's output.
        memory: How many samples it rings for.
    """

    poles: NDArray[np.complex128]
    within: Samples
    excites: Samples
    rings: Samples
    memory: int

    def run(self, blocks: Samples) -> Samples:
        ringing = (blocks @ self.excites).view(np.complex64).T.copy()
        span = 1  # Each step doubles the number of blocks whose ringing is carried on.
        while span * _BLOCK < self.memory:
            kept = (self.poles[:, None] ** (span * _BLOCK)).astype(np.complex64)
            ringing[:, span:] += kept * ringing[:, :-span]
            span *= 2
        filtered = blocks @ self.within
        filtered[1:] += ringing.T[:-1].copy().view(np.float32) @ self.rings
        return filtered.ravel()


@lru_cache(maxsize=64)
def _butterworth(zero: int, cutoff: float) -> _Butterworth:
    """By the bilinear transform and partial fractions. `cutoff` is a share of the rate."""
    analog = np.tan(np.pi * cutoff) * 1j * np.exp(1j * np.pi * (np.arange(ORDER) + 0.5) / ORDER)
    every = (1 + analog) / (1 - analog)
    gain = abs(np.prod(every + zero)) / 2**ORDER
    poles = every[: ORDER // 2]
    slopes = np.polyval(np.polyder(np.poly(every)), poles)
    residues = 2 * gain * (poles - zero) ** ORDER / (poles * slopes)
    steps = np.arange(_BLOCK)
    decay = poles ** steps[:, None]
    decay[abs(decay) < _FAINT] = 0  # Processors work on tiny numbers a hundred times more slowly.
    response = np.append(gain, (decay @ residues).real[1:])
    return _Butterworth(
        poles,
        np.triu(response[steps - steps[:, None]]).astype(np.float32),
        decay[::-1].astype(np.complex64).view(np.float32),
        np.conj(decay * poles * residues).astype(np.complex64).view(np.float32).T.copy(),
        round(np.log(_FAINT) / np.log(abs(poles).max())),
    )


def _filter(zero: int, cutoff_hz: float, scene: Scene) -> Effect:
    if cutoff_hz >= scene.rate / 2:
        return (lambda samples: samples) if zero == _LOW_PASS else np.zeros_like
    design = _butterworth(zero, cutoff_hz / scene.rate)
    past = np.zeros(design.memory, np.float32)

    def run(samples: Samples) -> Samples:
        nonlocal past
        padding = np.zeros(-(len(past) + len(samples)) % _BLOCK, np.float32)
        sound = np.concatenate([padding, past, samples], dtype=np.float32)
        past = sound[-len(past) :]
        return design.run(sound.reshape(-1, _BLOCK))[len(sound) - len(samples) :]

    return run


AXES = (
    LineAxis(
        "far_field",
        msg("distance, as a low-pass filter"),
        "Hz",
        Stage.DISTANCE,
        (3400, 2800, 2300, 1900, 1500, 1200, 1000, 800, 600, 450, 300, 200),
        (100, 20_000),
        partial(_filter, _LOW_PASS),
    ),
    LineAxis(
        "low_cut",
        msg("a thin handset, as a high-pass filter"),
        "Hz",
        Stage.HANDSET,
        (100, 300, 500, 800, 1100, 1500, 1900, 2400, 3000),
        (20, 3500),
        partial(_filter, _HIGH_PASS),
    ),
)
