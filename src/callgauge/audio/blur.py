"""Speech blurred to a hum, in which its timing is heard and none of its words."""

from collections.abc import Iterable
from functools import cache

import numpy as np

from callgauge.call import Samples, Side

# All that is kept of the sound is its level, this often. Words cannot be told from one such band.
FRAME_S = 0.04
# Each side hums at a pitch of its own, in Hz, which is not the speaker's.
_PITCH: dict[Side, int] = {"customer": 130, "agent": 190}
# The hum repeats after this many seconds.
_LOOP_S = 2
# A level under this multiple of the quietest tenth's is the line's own noise, and is left out.
_NOISE = 1.5


def blur(
    samples: Samples, rate: int, side: Side, clear: Iterable[tuple[float, float]] = ()
) -> None:
    """Blur one side's samples in place, but for the `clear` stretches, which are in seconds."""
    size = round(FRAME_S * rate)
    frames = np.pad(samples, (0, -len(samples) % size)).reshape(-1, size)
    if not len(frames):
        return
    power = np.einsum("ij,ij->i", frames, frames) / size
    floor = min(
        _NOISE**2 * np.partition(power, len(power) // 10)[len(power) // 10], power.max() / 10
    )
    level = np.sqrt(np.maximum(power - floor, 0))
    # The level moves from one frame's to the next's within a quarter of a frame, so edges stay.
    rise = np.minimum(np.arange(1, size + 1, dtype=np.float32) * 4 / size, 1)
    before = np.concatenate([level[:1], level[:-1]])[:, None]
    envelope = (before + (level[:, None] - before) * rise).ravel()[: len(samples)]
    hum = np.clip(envelope * np.resize(_hum(rate, side), len(samples)), -1, 1)
    for start, end in clear:
        part = slice(*(max(round(min(edge * rate, len(samples))), 0) for edge in (start, end)))
        hum[part] = samples[part]
    samples[:] = hum


@cache
def _hum(rate: int, side: Side) -> Samples:
    """A loop of made-up vowels at unit level. Its pitch moves, or it would pass for music."""
    turns = 2 * np.pi * np.arange(_LOOP_S * rate, dtype=np.float32) / rate
    pitch = _PITCH[side] * (1 + 0.16 * np.sin(1.5 * turns) + 0.08 * np.sin(4 * turns))
    phase = (2 * np.pi * np.cumsum(pitch, dtype=np.float64) / rate).astype(np.float32)
    formants = (550 + 200 * np.sin(3.5 * turns), 1500 + 500 * np.sin(2.5 * turns))
    hum, power = np.zeros((2, len(turns)), np.float32)
    for harmonic in range(1, 2800 // _PITCH[side]):
        low, high = (1 / (1 + ((harmonic * pitch - hz) / 200) ** 2) for hz in formants)
        hum += (low + high / 3) * np.sin(harmonic * phase + harmonic**2)
        power += (low + high / 3) ** 2 / 2
    return np.asarray(hum / np.sqrt(power), np.float32)
