"""Holes in a channel's sound: lost packets, and a recording that was written in pieces."""

import numpy as np

from callgauge.speech.channel import Channel
from callgauge.speech.frames import Mask, decibels, median, runs, to_mask
from callgauge.speech.spectrum import FRAME_S, frames

# A hole is under -85 dBFS, and a longer one than this may as well be a pause.
_EMPTY = 10**-8.5
_LONGEST = frames(0.45)
# Speech does not fall to nothing from within 25 dB of its peak in two frames, and come back so.
# A line on which it does that this often loses packets.
_CLIFF, _LEAST_CLIFFS = 10**-2.5, 4
# A chopped recording rises and falls at one steady rate (Hz), faster than syllables do, and by
# this much either way (dB).
_CHOP_HZ, _CHOP_DB = (9, 45), 5.0
_CHOP_PIECE = 256


def lost_frames(channel: Channel) -> Mask:
    """The frames in which packets were lost. On a line that loses none, there are none."""
    total = channel.total
    holes = runs(total < _EMPTY)
    holes = holes[(holes[:, 0] > 1) & (holes[:, 1] < len(total) - 1)]
    holes = holes[holes[:, 1] - holes[:, 0] <= _LONGEST]
    steep = total[holes + np.array([-2, 1])] > channel.peak * _CLIFF
    if np.count_nonzero(steep.all(axis=1)) < _LEAST_CLIFFS:
        return np.zeros(len(total), bool)
    # The frame at either edge is partly in the hole.
    return to_mask(holes, len(total), 1, 1)


def chop_rate(channel: Channel) -> float | None:
    """How many times a second the sound drops out, if it does so steadily."""
    count = len(channel.total) // _CHOP_PIECE
    loud = channel.talking[: count * _CHOP_PIECE].reshape(count, _CHOP_PIECE).mean(axis=1) > 0.4
    if loud.sum() < 2:
        return None
    level = decibels(channel.total[: count * _CHOP_PIECE].reshape(count, _CHOP_PIECE)[loud])
    taper = np.hanning(_CHOP_PIECE)
    swings = np.abs(np.fft.rfft((level - level.mean(axis=1, keepdims=True)) * taper))
    hertz = np.fft.rfftfreq(_CHOP_PIECE, FRAME_S)
    inside = (hertz >= _CHOP_HZ[0]) & (hertz <= _CHOP_HZ[1])
    swing_db = np.sort(swings, axis=0)[len(swings) // 3][inside] * 2 / taper.sum()
    best = int(np.argmax(swing_db))
    # Speech swings less and less as the rate rises. Chopping stands above the rates beside it.
    beside = median(swing_db[max(best - 6, 0) : best + 7])
    return float(hertz[inside][best]) if swing_db[best] > max(_CHOP_DB, 5 * beside) else None
