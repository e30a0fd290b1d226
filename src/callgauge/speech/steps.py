"""Sudden steps between sound and silence. A voice fades in and out; audio that is cut does not."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from callgauge.speech.channel import Channel
from callgauge.speech.frames import TINY, Mask, decibels, runs
from callgauge.speech.spectrum import HOP, RATE, Floats

Places = NDArray[np.intp]

_MS = RATE // 1000
# A step is looked for where the level changes this much in three frames, between a sound that is
# within `_RANGE_DB` of the loudest and a silence that is `_QUIET_DB` under it.
_CHANGE_DB, _RANGE_DB, _QUIET_DB = 14, 34, 24
# A level is that of 10 ms, which hold a period of a low voice; an instant is 3 ms.
_HELD, _INSTANT = 10 * _MS, 3 * _MS
# The step lies within this many samples of the frame.
_REACH = 12 * _MS
# A fall from one 10 ms to the next counts up to 25 dB in placing a step. It stands for a jump that
# is so much less, and less again for each dB by which the sound was already changing.
_DEEPEST, _FALL_COST_DB, _FADE_COST = 10**-2.5, 4, 1.5
# A pause lies in these frames, from 30 to 130 ms beyond a step, and this far under its sound.
_PAUSE, _PAUSE_DB = np.arange(5, 18), 18
# A start is compared with the next period of the voice, which follows in so many samples.
_PERIODS = slice(18, 130)
# It is `steady` if its first 10 ms match that period this well, its first instant is no more than
# `_RAMP_DB` under it, and the next 20 ms are no more than `_SWELL_DB` louder, nor die away.
_MATCH, _RAMP_DB, _SWELL_DB = 0.6, 3.0, 3.0


class Steps(NamedTuple):
    """Steps in one direction.

    Attributes:
        level_db: The level of the sound beside each.
        jump_db: How far the level changes from the instant before to the instant after.
        rise_db: How far that sound is over the 20 ms further in.
        shape_db: The sound's level in each band, a row for each step.
        paused: Whether the silence is longer than that of a "p" or "t".
        steady: Whether a start is a voice at full strength from its first instant.
    """

    at_s: NDArray[np.float64]
    level_db: Floats
    jump_db: Floats
    rise_db: Floats
    shape_db: Floats
    paused: Mask
    steady: Mask

    def where(self, chosen: Mask | Places) -> "Steps":
        return Steps._make(column[chosen] for column in self)


def find_steps(channel: Channel, level_db: Floats, peak_db: float, outward: int) -> Steps:
    """In order, the steps down into silence if `outward` is 1, or up out of it if it is -1."""
    levels = level_db[::outward]
    inside, outside = levels[:-3], np.minimum(levels[2:-1], levels[3:])
    quiet = outside < np.minimum(inside - _CHANGE_DB, peak_db - _QUIET_DB)
    frame = runs(quiet & (inside > peak_db - _RANGE_DB), 1)[:, 1]
    if outward < 0:
        frame = np.append(0, len(levels) - 1 - frame[::-1])
    at, level, fall, rise = _steepest(channel.samples, frame * HOP, outward)
    at, jump = _exact(channel.samples, at, outward)
    within = np.clip(np.round(at / HOP - 1.25 * outward).astype(np.intp), 0, len(levels) - 1)
    beyond = within[:, None] + outward * _PAUSE
    silence_db = np.where(beyond < 0, -np.inf, level_db.take(beyond, mode="clip")).max(axis=1)
    paused = silence_db < level - _PAUSE_DB
    steady = np.zeros(len(at), bool)
    if outward < 0:
        asked = jump > _CHANGE_DB
        steady[asked] = _is_steady(channel.samples, at[asked])
    else:
        # A codec may blur the instant of a cut, but it adds no fading before it.
        jump = np.maximum(jump, fall - _FALL_COST_DB - _FADE_COST * np.abs(rise))
    return Steps(at / RATE, level, jump, rise, decibels(channel.bands[:, within].T), paused, steady)


def _energy(samples: Floats, at: Places, outward: int, inside: int, outside: int) -> Floats:
    """The running energy from inside each place to outside it, a row for each."""
    places = at[:, None] + outward * np.arange(-inside, outside)
    sound = samples.take(places, mode="clip") * (places >= 0)
    return np.asarray(np.cumsum(sound * sound, axis=1))


def _steepest(samples: Floats, near: Places, outward: int) -> tuple[Places, Floats, Floats, Floats]:
    """To the millisecond, where the level falls most near each place, if it falls far enough.

    Also the level there, its fall, and its rise over the 20 ms before.
    """
    outside = _REACH + _HELD + _MS
    energy = _energy(samples, near, outward, outside + 2 * _HELD, outside)[:, ::_MS]
    ticks = _HELD // _MS
    held = (energy[:, ticks:] - energy[:, :-ticks]) / _HELD
    before, after = held[:, 2 * ticks : -ticks - 1], held[:, 3 * ticks + 1 :]
    tick = (before / (after + before * _DEEPEST + TINY)).argmax(axis=1)
    marks = tick[:, None] + (0, ticks, 2 * ticks, 3 * ticks + 1)
    first, second, last, gone = np.take_along_axis(held, marks, axis=1).T
    # A click may fill one 10 ms of the lead, so that is at most 6 dB over its weaker half.
    lead_db = decibels(np.minimum((first + second) / 2, 4 * np.minimum(first, second)))
    level_db = decibels(last)
    fall_db = level_db - decibels(gone)
    kept = fall_db > _CHANGE_DB
    at = near + outward * ((tick - 1) * _MS - _REACH)
    return at[kept], level_db[kept], fall_db[kept], (level_db - lead_db)[kept]


def _exact(samples: Floats, near: Places, outward: int) -> tuple[Places, Floats]:
    """The sample that best parts sound from silence near each place, and the jump there."""
    energy = _energy(samples, near, outward, _HELD, _HELD)
    whole, count = energy[:, -1:], np.arange(_HELD // 2, _HELD + _HELD // 2, dtype=np.float32)
    left, rest = energy[:, _HELD // 2 - 1 : -_HELD // 2 - 1], 2 * _HELD - count
    floor = whole * (1e-4 / _HELD) + TINY
    misfit = count * np.log(left / count + floor) + rest * np.log((whole - left) / rest + floor)
    shift = misfit.argmin(axis=1) - _HELD // 2
    marks = np.array([-_INSTANT, 0, _MS // 2, _MS // 2 + _INSTANT]) + _HELD - 1
    close, edge, past, beyond = np.take_along_axis(energy, shift[:, None] + marks, axis=1).T
    return near + outward * shift, decibels(edge - close) - decibels(beyond - past)


def _is_steady(samples: Floats, starts: Places) -> Mask:
    """Whether each sound begins in mid-vowel. A voice takes a period or more to get going."""
    sound = samples.take(starts[:, None] + 1 + np.arange(3 * _HELD), mode="clip")
    head, later = sound[:, :_HELD], sliding_window_view(sound, _HELD, axis=1)[:, _PERIODS]
    powers = np.einsum("ijk,ijk->ij", later, later) + np.sum(head**2, axis=1, keepdims=True)
    match = 2 * np.einsum("ijk,ik->ij", later, head) / (powers + TINY)
    period = later[np.arange(len(starts)), match.argmax(axis=1)]
    opening, then = (decibels(np.sum(part[:, :_INSTANT] ** 2, axis=1)) for part in (head, period))
    levels = decibels(np.sum(sound.reshape(len(starts), 3, _HELD) ** 2, axis=2))
    return np.asarray(
        (match.max(axis=1) > _MATCH)
        & (opening > then - _RAMP_DB)
        & (levels[:, 0] > levels.max(axis=1) - _SWELL_DB)
        & (levels[:, 0] < levels[:, 1] + 2 * _SWELL_DB)
    )
