"""Small operations on a value for each frame."""

import math
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from callgauge.speech.spectrum import Floats

Value = TypeVar("Value", np.float32, np.bool_)
Real = TypeVar("Real", np.float32, np.float64)
Mask = NDArray[np.bool_]
# Rows of (first frame, one past the last), sorted and disjoint.
Runs = NDArray[np.intp]
# Power that stands for digital silence: -100 dBFS.
TINY = 1e-10
_DB_PER_LOG = 10 / math.log(10)
# NumPy convolves with a longer kernel than this several times more slowly.
_LONGEST_QUICK = 10


def decibels(power: Floats) -> Floats:
    # NumPy's natural logarithm is four times as quick as its log10.
    return np.asarray(np.log(power + TINY) * _DB_PER_LOG, np.float32)


def runs(mask: Mask, bridge: int = 0) -> Runs:
    """Where `mask` is true, joined across gaps of at most `bridge` frames."""
    padded = np.zeros(len(mask) + 2, bool)
    padded[1:-1] = mask
    found = (padded[1:] != padded[:-1]).nonzero()[0].reshape(-1, 2)
    return join(found, bridge) if bridge else found


def join(found: Runs, bridge: int) -> Runs:
    """Join runs that overlap, or are at most `bridge` frames apart."""
    kept = np.ones(found.shape, bool)
    kept[1:, 0] = kept[:-1, 1] = found[1:, 0] - found[:-1, 1] > bridge
    return found[kept].reshape(-1, 2)


def to_mask(found: Runs, length: int, before: int = 0, after: int = 0) -> Mask:
    """The frames in `found`, each run widened by some frames at either end."""
    mask = np.zeros(length, bool)
    for first, stop in found.tolist():
        mask[max(first - before, 0) : stop + after] = True
    return mask


def pool(values: Floats, size: int) -> Floats:
    """The mean of each `size` frames along the last axis, less an unfinished last group."""
    groups = values.shape[-1] // size
    grouped = values[..., : groups * size].reshape(*values.shape[:-1], groups, size)
    return grouped @ np.full(size, 1 / size, np.float32)


def smooth(values: Floats, size: int) -> Floats:
    """A centred moving mean."""
    if size > min(_LONGEST_QUICK, len(values)):
        padded = np.zeros(len(values) + size - 1, np.float32)
        padded[size // 2 :][: len(values)] = values / np.float32(size)
        mean = np.zeros(len(values), np.float32)
        for at in range(0, size, _LONGEST_QUICK):
            ones = np.ones(min(_LONGEST_QUICK, size - at), np.float32)
            mean += np.correlate(padded[at:], ones)[: len(values)]
        return mean
    return np.asarray(np.convolve(values, np.full(size, 1 / size, np.float32), "same"), np.float32)


def spread(values: NDArray[Value], before: int, after: int) -> NDArray[Value]:
    """Let each value reach some frames before and after itself, the greatest winning."""
    wide = values.copy()
    for shift in range(1, before + 1):
        np.maximum(wide[..., :-shift], values[..., shift:], out=wide[..., :-shift])
    for shift in range(1, after + 1):
        np.maximum(wide[..., shift:], values[..., :-shift], out=wide[..., shift:])
    return wide


def quantile(values: Floats, share: float) -> float:
    """The value that `share` of a non-empty array lies under; far quicker than NumPy's own."""
    # `np.partition` is slower where many values are equal, as in digital silence.
    return float(np.sort(values)[int(share * (len(values) - 1))])


def median(values: NDArray[Real]) -> NDArray[Real]:
    """The median along the first axis. NumPy's own is slower, and takes 15 ms to load."""
    ranked = np.sort(values, axis=0)
    return np.asarray((ranked[(len(ranked) - 1) // 2] + ranked[len(ranked) // 2]) / 2)
