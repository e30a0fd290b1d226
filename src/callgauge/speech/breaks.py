"""Which steps in a voice break a word.

Many stacks trim each utterance, and many lines have a noise gate, so a step alone is no fault.
It is one where it is much louder than the steps that this voice usually makes.
Levels here are in dB from the voice's loud syllables.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from callgauge.call import Span, spans
from callgauge.call.voice import Hole
from callgauge.speech.frames import Mask, quantile
from callgauge.speech.spectrum import FRAME_S, Floats
from callgauge.speech.steps import Steps

Times = NDArray[np.float64]

# A step this close to the edge of speech is that edge.
_NEAR_S = 0.1
# Speech between longer silences is an utterance.
_UTTERANCE_GAP_S = 1.4
# A voice that closes its own lips jumps by up to 20 dB. A step that jumps by less than `_SHARP_DB`
# counts as `_BLUR_COST` times that much weaker.
_SUDDEN_DB, _SHARP_DB, _BLUR_COST = 20, 24, 2.5
# A codec may blur one edge of a hole to this. The two edges then jump by that much together.
_BLURRED_DB, _BOTH_DB = 14, 50
# A sound that has just risen by more than this counts as up to this much weaker.
_BURST_DB, _BURST_COST_DB = 3, 10
# The habit is the lower quartile of the utterances' last levels, or the greeting's where that is
# lower, since every reply may be cut. It is at least that of a voice that fades, or of an abrupt
# one. An end is broken this far above it.
_FADED_DB, _ABRUPT_DB, _BROKEN_DB = -33.0, -12.0, 12
# Some synthesisers leave a last sound that loud now and then. Under this level, it is a fault
# only where most replies end so.
_SURE_DB = -14.5
# Two sharp steps make a hole from this level, if it is shorter than any pause. So do those that
# are this far above the habit, where the sound goes on as it stopped.
_HOLE_DB, _PAUSE_S, _RESUMED_DB = -26, 0.1, 7
# It does so if its bands differ by no more than this, or after a long break, its level. Bands
# 25 dB under the strongest are noise.
_ALIKE_DB, _SHAPE_RANGE_DB = 4.5, 25
# Lost audio strikes sounds above this level half the time. Where it has struck under that share
# of so many holes, they are the "p" and "t" of a synthesiser such as eSpeak, which is abrupt.
_VOWEL_DB, _VOWEL_SHARE, _MANY = -10, 0.2, 4
# A start is broken only above this level, and not in a voice that usually ends above that.
_START_DB, _TRIMMED_DB = -14.5, -24


def find_breaks(
    starts: Steps, ends: Steps, level_db: Floats, speech: Sequence[Span]
) -> tuple[tuple[float, ...], tuple[float, ...], tuple[Hole, ...]]:
    """The broken starts, the broken ends, and the holes within words."""
    utterances = np.array(spans.merge(speech, _UTTERANCE_GAP_S))
    near = np.add(utterances, (-_NEAR_S, _NEAR_S)).ravel()
    starts, ends = (s.where(np.searchsorted(near, s.at_s) % 2 == 1) for s in (starts, ends))
    # Each end is paired with the next start, if there is one.
    following = np.searchsorted(starts.at_s, ends.at_s)
    paired = (following < len(starts.at_s)) & (ends.level_db > _HOLE_DB)
    before, after = ends.where(paired), starts.where(following[paired])
    least_db = np.minimum(before.jump_db, after.jump_db)
    sharp = (least_db > _BLURRED_DB) & (before.jump_db + after.jump_db > _BOTH_DB)
    brief = sharp & (after.at_s - before.at_s < _PAUSE_S)
    in_vowel = np.minimum(before.level_db, after.level_db) > _VOWEL_DB
    abrupt = brief.sum() >= _MANY and in_vowel[brief].mean() < _VOWEL_SHARE

    last_db = _last_levels_db(ends, level_db, utterances[:, 1])
    habit_db = min(quantile(last_db, 0.25), float(last_db[0]))
    habit_db = max(habit_db, _ABRUPT_DB if abrupt else _FADED_DB)
    broken, sure = _broken_ends(ends, habit_db, utterances[1:, 1])
    clipped = _in_mid_vowel(starts) & starts.paused & (starts.level_db > _START_DB)
    clipped &= quantile(last_db, 0.5) < _TRIMMED_DB and not abrupt

    broken = broken[paired]
    alike = _are_alike(before.shape_db, after.shape_db)
    long = after.at_s - before.at_s > _UTTERANCE_GAP_S
    alike |= broken & long & (np.abs(before.level_db - after.level_db) < _ALIKE_DB)
    spliced = alike & (broken | (before.level_db > habit_db + _RESUMED_DB))
    spliced &= sharp | (least_db > _SUDDEN_DB) | _in_mid_vowel(after)
    held = (spliced | brief | (sharp & sure[paired])) & (in_vowel | (not abrupt))
    holes = map(Hole, _times(before.at_s[held]), _times(after.at_s[held]), spliced[held].tolist())
    return _times(starts.at_s[clipped]), _times(ends.at_s[sure]), tuple(holes)


def _broken_ends(ends: Steps, habit_db: float, replies_s: Times) -> tuple[Mask, Mask]:
    """The ends that may be broken, and those that surely are, given where the replies end."""
    strength_db = ends.level_db - _BLUR_COST * np.maximum(_SHARP_DB - ends.jump_db, 0)
    # The burst of a last "t" or "k" is brief, and may be all that a trim leaves of it.
    strength_db -= np.clip(ends.rise_db - _BURST_DB, 0, _BURST_COST_DB)
    broken = ends.paused & (strength_db > habit_db + _BROKEN_DB)
    cut_replies = np.count_nonzero(_steps_at(ends.where(broken), replies_s) >= 0)
    return broken, broken & ((strength_db > _SURE_DB) | (cut_replies > max(len(replies_s) / 2, 1)))


def _in_mid_vowel(starts: Steps) -> Mask:
    return starts.steady & (starts.jump_db > _SHARP_DB)


def _times(seconds: Times) -> tuple[float, ...]:
    return tuple(seconds.round(3).tolist())


def _last_levels_db(ends: Steps, level_db: Floats, edges_s: Times) -> Floats:
    """The level at which each utterance stops: at a step, or where it sinks into the background."""
    if len(edges_s) == 1:
        return np.full(1, -np.inf, np.float32)
    ends = ends.where(ends.jump_db > _BLURRED_DB)
    found = _steps_at(ends, edges_s)
    last_db = level_db.take((edges_s / FRAME_S).astype(np.intp) - 1, mode="clip")
    last_db[found >= 0] = ends.level_db[found[found >= 0]]
    return last_db


def _steps_at(steps: Steps, edges_s: Times) -> NDArray[np.intp]:
    """Which step lies at each edge of speech; -1 where none does."""
    first, stop = (np.searchsorted(steps.at_s, edges_s + by) for by in (-_NEAR_S, _NEAR_S))
    return np.where(stop > first, stop - 1, -1)


def _are_alike(before_db: Floats, after_db: Floats) -> Mask:
    floor_db = np.maximum(before_db, after_db).max(axis=1, keepdims=True) - _SHAPE_RANGE_DB
    apart_db = np.maximum(before_db, floor_db) - np.maximum(after_db, floor_db)
    return np.asarray(np.abs(apart_db).mean(axis=1) < _ALIKE_DB)
