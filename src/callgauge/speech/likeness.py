"""Speech that says again what came just before it, told by how its spectrum moves.

A synthesiser renders the same words a little differently each time. So pairs of stretches are
first compared coarsely, all at once, and the few that are alike are aligned by dynamic time
warping. They must then match throughout: "press one for sales, press two for bills" does not.
"""

from collections.abc import Sequence

import numpy as np

from callgauge.call import Span
from callgauge.call.voice import Likeness
from callgauge.speech.frames import Runs, runs, smooth, to_mask
from callgauge.speech.spectrum import BANDS, FRAME_S, Floats

# The spectrum is read in slices of this many frames (32 ms).
SLICE = 4
_SLICE_S = SLICE * FRAME_S
# Slices further under the voice's loud syllables are pauses, and bands further still are noise.
_SOUNDING_DB, _FLOOR_DB = -28, -50
# A repeat begins and ends at pauses of more than this many slices, and holds up to so many.
_PAUSE, _MOST_PHRASES = 2, 16
# It holds from 1 s to 20 s of sound, and within this factor as much as what it repeats.
_SHORTEST, _LONGEST, _STRETCH = round(1.0 / _SLICE_S), round(20 / _SLICE_S), 1.25
# The coarse comparison parts each stretch in so many, and lets pairs this alike through.
_PARTS, _COARSE = 8, 0.55
# Once aligned, they are this alike on average, and this alike in every third of a second.
_MEAN, _LEAST, _MOMENT = 0.8, 0.59, 10
# What it costs the alignment to hold a slice, or to skip one.
_WARP_COST = 0.1
# Cepstra 0 to 9. The higher vary less, and are weighted up.
_ORDERS = np.arange(10)
_CEPSTRA = np.cos(np.outer(np.arange(BANDS) + 0.5, _ORDERS) * np.pi / BANDS).astype(np.float32)


def find_repeats(bands_db: Floats, level_db: Floats, speech: Sequence[Span]) -> list[Likeness]:
    """The repeats in a voice, given each slice's bands and level in dB from its loud syllables."""
    spoken = to_mask(np.round(np.array(speech) / _SLICE_S).astype(np.intp), len(level_db))
    sounding = spoken & (level_db > _SOUNDING_DB)
    phrases = runs(sounding, _PAUSE)
    if len(phrases) < 2:
        return []
    cepstra = np.maximum(bands_db[sounding], _FLOOR_DB) @ _CEPSTRA
    cepstra -= cepstra.mean(axis=0)
    cepstra /= np.sqrt(cepstra.std(axis=0)) + 1e-3
    bounds = np.append(0, np.cumsum(sounding)[phrases[:, 1] - 1])
    pairs = _pairs(bounds)
    pairs = pairs[_coarse_likeness(cepstra, bounds[pairs]) > _COARSE]
    found: list[tuple[int, int, int]] = []
    # The shortest come first, so that four sayings are three repeats and not one long one.
    lasts = phrases[pairs[:, 1] - 1, 1] - phrases[pairs[:, 0], 0]
    for first, again, stop in pairs[lasts.argsort(kind="stable")].tolist():
        if not any(again < end and start < stop for _, start, end in found) and _match(
            cepstra[bounds[first] : bounds[again]], cepstra[bounds[again] : bounds[stop]]
        ):
            found.append((first, again, stop))
    times = (phrases * _SLICE_S).round(3).tolist()
    return [
        Likeness(Span(times[a][0], times[b - 1][1]), Span(times[b][0], times[c - 1][1]))
        for a, b, c in sorted(found)
    ]


def _pairs(bounds: Runs) -> Runs:
    """Neighbouring stretches of about one length: the phrases at which they start, meet and end."""
    again = np.repeat(np.arange(1, len(bounds) - 1), _MOST_PHRASES)
    first = again - 1 - np.arange(len(again)) % _MOST_PHRASES
    first, again = first[first >= 0], again[first >= 0]
    length = bounds[again] - bounds[first]
    longer = np.minimum(np.searchsorted(bounds, bounds[again] + length), len(bounds) - 1)
    pairs = np.concatenate(
        [np.stack([first, again, stop], axis=1) for stop in (longer, longer - 1)]
    )
    short, long = np.sort(np.diff(bounds[pairs]), axis=1).T
    return np.asarray(
        pairs[(short >= _SHORTEST) & (long <= np.minimum(_STRETCH * short, _LONGEST))]
    )


def _coarse_likeness(cepstra: Floats, edges: Runs) -> Floats:
    sums = np.cumsum(np.vstack([np.zeros_like(cepstra[:1]), cepstra]), axis=0)
    cuts = edges[:, :2, None] + np.diff(edges)[..., None] * np.arange(_PARTS + 1) // _PARTS
    parts = np.diff(sums[cuts], axis=2)
    parts -= parts.mean(axis=2, keepdims=True)
    outlines = _unit(parts.reshape(len(edges), 2, _PARTS * len(_ORDERS)))
    return np.asarray(np.sum(outlines[:, 0] * outlines[:, 1], axis=1))


def _match(first: Floats, again: Floats) -> bool:
    alike = _unit(first) @ _unit(again).T
    # Most pairs fail even if each slice may take its best match, in any order.
    if not _is_close(alike.max(axis=1)):
        return False
    # Each slice of the first moves on by up to two of the second. Two columns pad the left.
    total = np.full((len(first), len(again) + 2), -np.inf, np.float32)
    total[0, 2:5] = alike[0, :3]
    same, one_back, two_back = total[:, 2:], total[:, 1:-1], total[:, :-2]
    cost = np.array(_WARP_COST, np.float32)
    for stay, step, skip, gain, best in zip(
        same, one_back, two_back, alike[1:], same[1:], strict=False
    ):
        np.add(np.maximum(np.maximum(stay, skip) - cost, step), gain, out=best)
    column = len(again) - 1 + int(total[-1, -3:].argmax())
    if total[-1, column] < (_MEAN - _WARP_COST) * len(first):
        return False
    path = np.empty(len(first), np.float32)
    for row in range(len(first) - 1, -1, -1):
        path[row] = alike[row, column - 2]
        if row:
            skip, step, stay = total[row - 1, column - 2 : column + 1].tolist()
            ways = [skip - _WARP_COST, step, stay - _WARP_COST]
            column += ways.index(max(ways)) - 2
    return _is_close(path)


def _is_close(path: Floats) -> bool:
    moments = smooth(path, _MOMENT)[_MOMENT // 2 : -_MOMENT // 2]
    return bool(path.mean() > _MEAN and moments.min() > _LEAST)


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-6))
