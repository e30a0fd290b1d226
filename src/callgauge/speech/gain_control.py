"""A background that is not the same under speech as in the pauses.

Gain control lifts it in the pauses. A noise gate, or a codec that sends nothing in silence (DTX),
lets it through only round speech.
"""

import numpy as np

from callgauge.speech.channel import BLOCK, Channel
from callgauge.speech.frames import Mask, decibels, median, pool, quantile, runs, smooth, to_mask
from callgauge.speech.spectrum import Floats, frames

# Gain control lifts the background 6 dB or more. It keeps its colour meanwhile, to 3.5 dB in a
# band, as music does not. It rises no faster than this, in dB a frame, and can fall at once.
_LIFTED, _SAME_COLOUR_DB, _RISE_DB = 4.0, 3.5, 0.4
# It gives way to speech by this much, and does no harm while it is 25 dB under that.
_GIVES_WAY_DB, _HARMLESS = 3.0, 10**-2.5
# A gate stays open for at least 12 frames (0.1 s) after speech. What it passes then is 6 dB or more
# over the background in the pauses.
_HANGOVER, _GATED = 12, 4.0
# It matters if it is within 36 dB of the loudest speech.
_AUDIBLE = 10**-3.6
# Endings that are this background are alike, and steady, to 4 dB, and do not fade as speech does.
# The sound before them seldom dips far under them, as it does under a last "s".
_ALIKE_DB, _FADES_DB, _DIPS_DB = 4.0, 2.5, 8.0


def levelling(channel: Channel, voiced: Mask) -> Floats | None:
    """Each frame's gain that holds the background level; None where no gain control moves it."""
    idle = ~to_mask(runs(voiced), len(voiced), frames(0.2), frames(0.2))[::BLOCK]
    if idle.sum() < 30 or voiced.sum() < frames(0.5):
        return None
    power = channel.blocks.sum(axis=0)
    lifted = idle & (power > max(_LIFTED * quantile(power, 0.01), channel.peak * _HARMLESS))
    if lifted.sum() < 0.3 * idle.sum():
        return None
    level = decibels(channel.blocks[:, lifted])
    colour = median((level - level.mean(axis=0)).T)[:, None]
    if quantile((level - colour).std(axis=0), 0.5) > _SAME_COLOUR_DB:
        return None
    # Even under speech, the emptiest few bands show how loud the background is.
    held = channel.bands + np.roll(channel.bands, 1, axis=1) + np.roll(channel.bands, -1, axis=1)
    floor_db = smooth(np.sort(decibels(held) - colour - level.mean(), axis=0)[1:5].mean(axis=0), 3)
    ramp = _RISE_DB * np.arange(len(floor_db))
    floor_db = smooth(np.minimum.accumulate(floor_db - ramp) + ramp, 5)
    usual_db = quantile(floor_db[voiced], 0.5)
    if quantile(floor_db[::BLOCK][lifted], 0.5) < usual_db + 10 * np.log10(_LIFTED):
        return None
    # A noise that merely comes and goes does not give way just as someone begins to speak.
    starts = runs(voiced, frames(1.5))[:, :1]
    later = np.minimum(starts[starts[:, 0] > frames(1.5)] + np.arange(frames(0.7)), len(voiced) - 1)
    drops = floor_db[later - frames(1)].min(axis=1) - floor_db[later].min(axis=1)
    if not len(drops) or quantile(drops, 0.5) < _GIVES_WAY_DB:
        return None
    return np.asarray(10 ** (np.minimum(usual_db - floor_db, 10) / 20), np.float32)


def hangovers(channel: Channel, loud: Mask, voiced: Mask, rough: Floats) -> Mask | None:
    """The frames in which a gate is still open after speech; None where there is no gate.

    There, each utterance ends in the same sound, and hardly any of it is quieter than that.
    """
    sounds = runs(loud, frames(0.05))
    spoken = np.cumsum(voiced)[sounds - np.array([0, 1])]
    sounds = sounds[(spoken[:, 1] > spoken[:, 0]) & (sounds[:, 1] - sounds[:, 0] > 2 * _HANGOVER)]
    if len(sounds) < 3:
        return None
    # `loud` reaches some three frames past a sound.
    at = sounds[:, 1:] - 4 - np.arange(_HANGOVER)
    endings = channel.bands[:, at].mean(axis=2)
    usual = median(endings.T)[:, None]
    if usual.sum() < channel.peak * _AUDIBLE:
        return None
    # In steady noise all endings are alike, and stand out only in the voice's few lowest bands.
    if quantile(usual[:, 0] / rough.mean(axis=1), 0.55) < _GATED:
        return None
    off_db = np.abs(decibels(endings) - decibels(usual)).mean(axis=0)
    if quantile(off_db, 0.5) > _ALIKE_DB:
        return None
    level = decibels(channel.bands[:, at]).mean(axis=0)
    if quantile(level.std(axis=1), 0.5) > _ALIKE_DB:
        return None
    late, early = np.split(level, 2, axis=1)
    inside = np.sort(pool(channel.bands[:, to_mask(sounds, len(loud), -4, -4)], 4), axis=1)
    dips_db = decibels(usual[:, 0]) - decibels(inside[:, inside.shape[1] // 5])
    if quantile((early - late).mean(axis=1), 0.5) > _FADES_DB or dips_db.max() > _DIPS_DB:
        return None
    open_still = np.zeros(len(loud), bool)
    open_still[at[off_db < _ALIKE_DB + 1]] = True
    return open_still
