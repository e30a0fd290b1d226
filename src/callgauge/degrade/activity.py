"""Which frames of a clean clip are active speech, for setting a level against it."""

import numpy as np
from numpy.typing import NDArray

from callgauge.call import Samples
from callgauge.degrade.axis import FRAME_S
from callgauge.errors import UsageError
from callgauge.messages import msg

# Speech is what comes within this many dB of its own mean level: weak consonants do.
RANGE_DB = 25.0
# It must also stand this far over the clip's quietest stretch...
OVER_BACKGROUND_DB = 6.0
# ...which is a true background if this share of the frames are within 3 dB of it. If not, it may
# be soft speech, and all that is within the margin of ITU-T P.56 still counts.
BACKGROUND_SHARE = 0.2
MARGIN_DB = 15.9
# A pause of up to this many frames lies within speech: 200 ms, as in P.56.
PAUSE_FRAMES = 10


class NoSpeechError(UsageError):
    """A level was to be set against speech, and the sound is silent."""


def frames(samples: Samples, rate: int) -> Samples:
    """A row for each whole frame; a shorter clip is one frame."""
    size = max(1, min(round(FRAME_S * rate), len(samples)))
    return samples[: len(samples) // size * size].reshape(-1, size)


def frame_powers(samples: Samples, rate: int) -> NDArray[np.float32]:
    """The mean square of each frame."""
    rows = frames(samples, rate)
    powers: NDArray[np.float32] = np.vecdot(rows, rows) / np.float32(rows.shape[1])
    return powers


def active_speech(samples: Samples, rate: int) -> tuple[float, NDArray[np.intp]]:
    """The mean power of the active speech, and the places of the frames that it is in.

    Raises:
        NoSpeechError: The sound is silent.
    """
    powers = frame_powers(samples, rate)
    ranked = np.sort(powers)
    if not ranked[-1:].any():
        raise NoSpeechError(msg("it is silent, so there is no speech to set a level against"))
    # Entry n is the mean of the nth quietest frame and all that are louder.
    means = (ranked[::-1].cumsum(dtype=float) / np.arange(1, len(ranked) + 1))[::-1]
    width = min(PAUSE_FRAMES, len(powers))
    background = float(np.correlate(powers, np.ones(width)).min()) / width
    low, high = ranked.searchsorted([background / 2, background * 2])
    margin_db = OVER_BACKGROUND_DB if high - low > BACKGROUND_SHARE * len(powers) else MARGIN_DB
    least = min(np.float32(means[0]), ranked[-1])
    for _ in range(3):
        level = float(means[ranked.searchsorted(least)])
        floor = min(background * power(OVER_BACKGROUND_DB), level * power(-margin_db))
        least = np.float32(max(floor, level * power(-RANGE_DB)))
    loud = powers > least
    (at,) = loud.nonzero()
    steps = at[1:] - at[:-1]
    loud[at[0] : at[-1]] |= (steps <= PAUSE_FRAMES + 1).repeat(steps)
    (active,) = loud.nonzero()
    return float(powers[active].sum()) / len(active), active


def power(db: float) -> float:
    """Decibels as a ratio of powers."""
    return float(10 ** (db / 10))


def gain(db: float) -> np.float32:
    """Decibels as a factor for samples."""
    return np.float32(10 ** (db / 20))
