"""Sudden steps between sound and silence, each described for the networks of `cuts.py`."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from callgauge.speech.channel import Channel
from callgauge.speech.frames import TINY, Mask, decibels, pool, quantile, runs
from callgauge.speech.spectrum import HOP, RATE, Floats

Places = NDArray[np.intp]

_MS = RATE // 1000
# A step is looked for where the level changes this much in three frames, between a sound that is
# within `_RANGE_DB` of the loud syllables and a silence that is `_QUIET_DB` under them.
_CHANGE_DB, _RANGE_DB, _QUIET_DB = 12, 38, 24
# A level is that of 10 ms, which hold a period of a low voice.
_HELD = 10 * _MS
# The step lies within this many samples of the frame. A fall counts up to 25 dB in placing it.
_REACH, _DEEPEST = 12 * _MS, 10**-2.5
# A pause lies in these frames, from 30 to 130 ms beyond a step, and this far under its sound.
_PAUSE, _PAUSE_DB = np.arange(5, 18), 12
# The sound at a step is compared with the voice's next period inward, so many samples away.
_PERIODS = slice(18, 130)
# The frames whose level is read, outward from a step, and those whose bands are read too.
_CONTOUR = np.array([-48, -40, -33, -27, -22, -18, -15, -12, *range(-10, 6), 7, 9, 12, 15, 19])
_COLOUR = np.array([-16, -10, -6, -3, -2, 2])
# Sound further than this under the loud syllables tells nothing.
_FLOOR_DB = -60
# For its habit, a voice is followed down to this level, or to so much over the line's noise, and
# across silences of that many frames.
_HABIT_DB, _OVER_NOISE_DB, _BRIDGE = -45, 9, 60


class Steps(NamedTuple):
    """Steps in one direction, a row for each.

    Attributes:
        paused: Whether the silence is longer than that of a "p" or "t".
        sound: The sound beside it: its level in each band, its pitch, and how periodic it is.
        rows: All that a network is told of it.
    """

    at_s: NDArray[np.float64]
    paused: Mask
    sound: Floats
    rows: Floats


def find_steps(channel: Channel) -> tuple[Steps, Steps]:
    """In order, the steps up out of silence, and those down into it."""
    level_db = decibels(channel.total)
    loud_db = quantile(level_db[level_db >= quantile(level_db, 0.998) - 25], 0.9)
    level_db -= loud_db
    habit = _habit(level_db)
    return _steps(channel, level_db, loud_db, habit, -1), _steps(
        channel, level_db, loud_db, habit, 1
    )


def _habit(level_db: Floats) -> Floats:
    """How loudly this voice's phrases begin and end, which shows a noise gate or a trim."""
    noise_db = quantile(level_db, 0.1)
    found = runs(level_db > max(_HABIT_DB, noise_db + _OVER_NOISE_DB), _BRIDGE)
    found = found[found[:, 1] - found[:, 0] > _BRIDGE // 2]
    edges_db = level_db[np.add(found, (1, -3))] if len(found) > 1 else np.full((1, 2), _HABIT_DB)
    ranks = (np.array([0, 0.25, 0.5]) * (len(edges_db) - 1)).astype(np.intp)
    return np.append(np.sort(edges_db, axis=0)[ranks], [noise_db]).astype(np.float32)


def _steps(
    channel: Channel, level_db: Floats, loud_db: float, habit: Floats, outward: int
) -> Steps:
    def scaled(db: Floats) -> Floats:
        return np.asarray(np.maximum(db, _FLOOR_DB) / 15 + 2, np.float32)

    def heard(power: Floats) -> Floats:
        return scaled(decibels(power) - loud_db)

    at = _places(channel.samples, level_db, outward)
    frame, last = np.round(at / HOP).astype(np.intp)[:, None], len(level_db) - 1
    # Before the recording, all is taken to be silent.
    padded_db = np.append(np.float32(_FLOOR_DB), level_db)
    contour_db, pause_db = (
        padded_db.take(frame + 1 + outward * frames, mode="clip") for frames in (_CONTOUR, _PAUSE)
    )
    colours = channel.bands.T[np.clip(frame + outward * _COLOUR, 0, last)]
    beside = channel.bands.T[np.clip(np.round(at / HOP - 1.25 * outward).astype(np.intp), 0, last)]
    wave = _around(channel.samples, at, outward, 32 * _MS, 16 * _MS)
    power, treble = wave**2, np.diff(wave, prepend=np.float32(0)) ** 2
    inward = wave[:, 32 * _MS - 1 :: -1].copy()
    pitch, match, period = _next_period(inward)
    sound = np.column_stack([heard(beside), pitch, match])
    rows = [
        sound,
        heard(pool(colours, 2)).reshape(len(at), len(_COLOUR) * beside.shape[1] // 2),
        scaled(contour_db),
        heard(pool(power, 2 * _MS)),
        heard(pool(treble, 2 * _MS)),
        heard(pool(power[:, 28 * _MS : 36 * _MS], _MS // 2)),
        heard(pool(period**2, 2 * _MS)),
        np.tile(scaled(habit), (len(at), 1)),
    ]
    paused = pause_db.max(axis=1) < decibels(beside.sum(axis=1)) - loud_db - _PAUSE_DB
    return Steps(at / RATE, paused, sound, np.hstack(rows, dtype=np.float32))


def _around(samples: Floats, at: Places, outward: int, inside: int, outside: int) -> Floats:
    """The samples from inside each place to outside it, a row for each."""
    places = at[:, None] + outward * np.arange(-inside, outside)
    return np.asarray(samples.take(places, mode="clip") * (places >= 0))


def _places(samples: Floats, level_db: Floats, outward: int) -> Places:
    """The sample at which each step lies."""
    levels = level_db[::outward]
    inside, outside = levels[:-3], np.minimum(levels[2:-1], levels[3:])
    quiet = outside < np.minimum(inside - _CHANGE_DB, -_QUIET_DB)
    frame = runs(quiet & (inside > -_RANGE_DB), 1)[:, 1]
    if outward < 0:
        frame = np.append([0], len(levels) - 1 - frame[::-1])
    return np.sort(_exact(samples, _steepest(samples, frame * HOP, outward), outward))


def _steepest(samples: Floats, near: Places, outward: int) -> Places:
    """To the millisecond, where the level falls most near each place, if it falls far enough."""
    reach, ticks = _REACH + _HELD + _MS, _HELD // _MS
    energy = np.cumsum(pool(_around(samples, near, outward, reach, reach) ** 2, _MS), axis=1)
    held = energy[:, ticks:] - energy[:, :-ticks]
    before, after = held[:, : -ticks - 1], held[:, ticks + 1 :]
    fall = before / (after + before * _DEEPEST + TINY)
    at = near + outward * (fall.argmax(axis=1) * _MS - _REACH)
    return np.asarray(at[decibels(fall.max(axis=1)) > _CHANGE_DB - 2])


def _exact(samples: Floats, near: Places, outward: int) -> Places:
    """The sample that best parts sound from silence near each place."""
    energy = np.cumsum(_around(samples, near, outward, _HELD, _HELD) ** 2, axis=1)
    whole, count = energy[:, -1:], np.arange(_HELD // 2, _HELD + _HELD // 2, dtype=np.float32)
    left, rest = energy[:, _HELD // 2 - 1 : -_HELD // 2 - 1], 2 * _HELD - count
    floor = whole * (1e-4 / _HELD) + TINY
    misfit = count * np.log(left / count + floor) + rest * np.log((whole - left) / rest + floor)
    return np.asarray(near + outward * (misfit.argmin(axis=1) - _HELD // 2))


def _next_period(inward: Floats) -> tuple[Floats, Floats, Floats]:
    """The 10 ms further in that best match those at a step: how far, how well, and their sound.

    A voice takes a period or more to start or stop, so a close match means a cut.
    """
    head, later = inward[:, :_HELD], sliding_window_view(inward, _HELD, axis=1)[:, _PERIODS]
    energy = np.cumsum(inward**2, axis=1)
    powers = (energy[:, _HELD - 1 :] - energy[:, : 1 - _HELD])[:, _PERIODS]
    match = 2 * np.einsum("ijk,ik->ij", later, head) / (powers + energy[:, _HELD, None] + TINY)
    best = match.argmax(axis=1)
    pitch = np.log2((best + _PERIODS.start) / 50, dtype=np.float32)
    return pitch, 2 * np.clip(match.max(axis=1), 0, 1), later[np.arange(len(best)), best]
