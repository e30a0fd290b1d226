"""Spend the network only on the sounds that stand above a channel's background."""

import numpy as np

from callgauge.speech.channel import Channel
from callgauge.speech.frames import TINY, Mask, join, runs, smooth, spread
from callgauge.speech.network import STEP, speech_probability
from callgauge.speech.spectrum import BAND_OF_BIN, Floats, bin_power, frames

# The network starts cold on each clip, so it first hears a little of what came before. It needs
# a little of what follows to settle on a short word.
_LEAD = frames(0.1)
_TAIL = frames(0.13)
# Anything shorter is a click.
_SHORTEST = frames(0.04)
# Each clip is played to the network at an ordinary level (-26 dBFS), so that a whisper counts as
# much as a shout; but never so loud that the background passes -35 dBFS and murmur turns to talk.
_LEVEL = 10**-2.6
_MAX_BACKGROUND = 10**-3.5
_MAX_GAIN = 10**4.0
# Under -70 dBFS a background is too faint to show a hole in it.
_SILENT = 10**-7.0
# The most that a band is turned down for echo, as a factor of amplitude.
_DEEPEST_CUT = 0.03


def listen(
    channel: Channel, loud: Mask, excess: Floats, background: float, residue: Floats | None
) -> Floats:
    """The network's chance of speech in each frame; 0 where it was not asked.

    Args:
        channel: The sound.
        loud: The frames that stand above the background.
        excess: By how much power they do.
        background: The background's power.
        residue: What may remain of an echo, which the network should not hear.
    """
    chance = np.zeros(len(loud), np.float32)
    sounds = runs(loud, _LEAD)
    sounds = sounds[sounds[:, 1] - sounds[:, 0] >= _SHORTEST] + np.array([-_LEAD, _TAIL])
    clips = join(np.clip(sounds // STEP, 0, len(loud) // STEP), 0) * STEP
    if not len(clips):
        return chance
    rows = np.concatenate([np.arange(first, stop) for first, stop in clips.tolist()])
    # A lost packet is a hole far under the background. The network hears the frame before it.
    whole = spread(-channel.total, 1, 1)[rows] < -background / 10
    mended = rows[np.maximum.accumulate(np.where(whole, np.arange(len(rows)), 0))]
    power = bin_power(channel.parts[mended if background > _SILENT else rows])
    if residue is not None:
        kept = np.maximum(1 - residue[:, rows] / (channel.bands[:, rows] + TINY), _DEEPEST_CUT)
        power *= (kept**2).T[:, BAND_OF_BIN]
    lengths = clips[:, 1] - clips[:, 0]
    peaks = np.maximum.reduceat(smooth(excess, frames(0.1))[rows], np.cumsum(lengths) - lengths)
    gains = np.minimum(_LEVEL / (peaks + TINY), min(_MAX_GAIN, _MAX_BACKGROUND / background))
    power *= np.repeat(gains, lengths)[:, None]
    chance[rows] = np.repeat(speech_probability(np.sqrt(power, out=power), lengths // STEP), STEP)
    return chance
