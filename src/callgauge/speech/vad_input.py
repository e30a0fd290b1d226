"""The clips that the VAD network is run on: only sounds above the background, to save time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from callgauge.speech.channel import Channel
from callgauge.speech.echo import Echo
from callgauge.speech.frames import TINY, Mask, join, runs, smooth, spread
from callgauge.speech.network import STEP, speech_probability
from callgauge.speech.spectrum import BAND_OF_BIN, BINS, Floats, frames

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


class Clips(NamedTuple):
    """The parts of a channel that the network is to hear, end to end.

    Attributes:
        frames: Which frames they are.
        magnitudes: A spectrum for each of those.
        steps: How many of the network's steps each clip has.
    """

    frames: NDArray[np.intp]
    magnitudes: Floats
    steps: NDArray[np.intp]


def cut_clips(
    channel: Channel, loud: Mask, lost: Mask, excess: Floats, background: float, echo: Echo | None
) -> Clips:
    """Cut out a channel's sounds, each at an ordinary level.

    Args:
        channel: The sound.
        loud: The frames that stand above the background.
        lost: The frames of lost packets, which are left out.
        excess: How much power each frame has beyond the background.
        background: The background's power.
        echo: What may remain of an echo, which the network should not hear.
    """
    kept = np.flatnonzero(~lost)
    sounds = runs(loud[kept], _LEAD)
    sounds = sounds[sounds[:, 1] - sounds[:, 0] >= _SHORTEST] + np.array([-_LEAD, _TAIL])
    clips = join(np.clip(sounds // STEP, 0, len(kept) // STEP), 0) * STEP
    lengths = clips[:, 1] - clips[:, 0]
    firsts = np.cumsum(lengths) - lengths
    rows = kept[np.arange(lengths.sum()) + np.repeat(clips[:, 0] - firsts, lengths)]
    if not len(rows):
        return Clips(rows, np.empty((0, BINS), np.float32), lengths)
    heard = rows
    if background > _SILENT:
        # A packet that a codec hid is a dip far under the background. The frame before stands in.
        whole = spread(-channel.total, 1, 1)[rows] < -background / 10
        heard = rows[np.maximum.accumulate(np.where(whole, np.arange(len(rows)), 0))]
    power = channel.bins.take(heard, axis=0)
    if echo:
        left = 1 - echo.residue[:, rows] / (channel.bands[:, rows] + TINY)
        power *= (np.maximum(left, _DEEPEST_CUT) ** 2).T[:, BAND_OF_BIN]
    peaks = np.maximum.reduceat(smooth(excess, frames(0.1))[rows], firsts)
    gains = np.minimum(_LEVEL / (peaks + TINY), min(_MAX_GAIN, _MAX_BACKGROUND / background))
    power *= np.repeat(gains, lengths)[:, None]
    return Clips(rows, np.sqrt(power, out=power), lengths // STEP)


def speech_chances(channels: Sequence[Clips]) -> list[Floats]:
    """The chance of speech in each frame of each channel's clips. One batch is the quickest."""
    steps = np.concatenate([clips.steps for clips in channels])
    chance = speech_probability(np.concatenate([clips.magnitudes for clips in channels]), steps)
    ends = np.cumsum([len(clips.frames) for clips in channels])
    return np.split(np.repeat(chance, STEP), ends[:-1])
