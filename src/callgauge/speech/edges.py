"""From evidence in each frame to edges in samples."""

import numpy as np

from callgauge.speech.frames import TINY, Runs, pool, runs
from callgauge.speech.spectrum import HOP, RATE, Floats


def best_runs(evidence: Floats, cost: float) -> Runs:
    """The runs that gather the most evidence when each edge has a `cost` (Viterbi's path).

    An edge can only lie where the evidence changes sign, so the search goes run by run.
    """
    positive = runs(evidence > 0)
    sums = np.concatenate([[0], np.cumsum(evidence, dtype=np.float64)])[positive]
    best: list[list[int]] = []
    start = stop = 0
    low, high, inside = np.inf, 0.0, False
    for (first, last), (before, after) in zip(positive.tolist(), sums.tolist(), strict=True):
        if inside and before < high - 2 * cost:
            best.append([start, stop])
            inside, low = False, np.inf
        if not inside and before < low:
            low, start = before, first
        if after > (high if inside else low + 2 * cost):
            inside, high, stop = True, after, last
    if inside:
        best.append([start, stop])
    return np.array(best, np.intp).reshape(-1, 2)


def sharpen(samples: Floats, found: Runs) -> Runs:
    """Each run's edges in samples, moved to the millisecond at which the sound's power changes."""
    tick, reach = RATE // 1000, 28
    around = found[..., None] * HOP - HOP // 2 + np.arange(-reach * tick, reach * tick + 1)
    sound = samples.take(around, mode="clip")
    # The difference keeps hum and rumble out of it.
    tilted = (sound[..., 1:] - 0.8 * sound[..., :-1]) ** 2
    power = pool(tilted, tick).astype(np.float64)
    power += power.max(axis=-1, keepdims=True, initial=0) * 1e-3 + TINY
    sums, count = np.cumsum(power, axis=-1), np.arange(1, 2 * reach)
    before, after = sums[..., :-1] / count, (sums[..., -1:] - sums[..., :-1]) / count[::-1]
    misfit = count * np.log(before) + count[::-1] * np.log(after)
    misfit[(after > before) != np.array([True, False])[:, None]] = np.inf
    moved = np.where(np.isfinite(misfit).any(axis=-1), misfit.argmin(axis=-1) + 1, reach)
    return np.asarray(around[..., 0] + moved * tick)


def without_smear(samples: Floats, edges: Runs, smear_s: float) -> Runs:
    """Move edges inward past the faint smear that a codec spreads round a sudden change.

    An edge moves to a rise of 10 dB, if all before that is 18 dB under the sound beyond. A soft
    consonant looks the same, which is why this is done only as far as a codec can smear.
    """
    tick, side = RATE // 250, 3
    reach = round(smear_s * RATE / tick)
    if reach < 2 * side:
        return edges
    inward = np.array([1, -1])
    places = edges[..., None] + inward[:, None] * np.arange(reach * tick)
    power = pool(samples.take(places, mode="clip") ** 2, tick) + TINY
    means = np.lib.stride_tricks.sliding_window_view(power, side, axis=-1).mean(axis=-1)
    so_far = (np.cumsum(power, axis=-1) / np.arange(1, reach + 1))[..., side - 1 : -side]
    faint = so_far < power.max(axis=-1, keepdims=True) * 10**-1.8
    rise = np.where(faint, means[..., side:] / means[..., :-side], 0)
    moves = (rise.max(axis=-1) > 10) & (np.diff(edges) > 2 * reach * tick)
    return np.asarray(edges + moves * inward * (rise.argmax(axis=-1) + side) * tick)
