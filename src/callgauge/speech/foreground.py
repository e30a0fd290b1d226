"""A small network that tells a channel's own speaker from other voices behind them.

It hears two seconds of sound round each moment, beside the spectrum of each voice. So it can go
by a voice's colour and by the room that blurs a distant one, as well as by loudness.
`scripts.train_foreground.py` trains it.
"""

from functools import cache
from pathlib import Path

import numpy as np

from callgauge.speech.frames import Mask, decibels, pool
from callgauge.speech.spectrum import BANDS, Floats

WEIGHTS = Path(__file__).parent / "foreground.npz"
# It gives a verdict for each four frames. Each layer also reads the steps this far to either side.
STEP = 4
REACHES = (1, 2, 4, 8, 16, 1)
FEATURES = 5 * BANDS
# Sound further than this under the speaker tells nothing.
_FLOOR_DB = -55


def features(bands: Floats, own: Mask, others: Mask) -> Floats:
    """A row for each step, given some frames of the speaker's `own` and some of the `others`."""
    voice, behind = bands[:, own].mean(axis=1), np.sort(pool(bands[:, others], STEP), axis=1)
    spectra = [voice, behind.mean(axis=1), behind[:, int(0.98 * (behind.shape[1] - 1))]]
    heard = pool(bands, STEP // 2).T.reshape(-1, 2 * BANDS)
    rows = np.hstack([heard, np.tile(np.concatenate(spectra), (len(heard), 1))])
    return np.asarray(np.maximum(decibels(rows / voice.sum()), _FLOOR_DB) / 10 + 3, np.float32)


def beside(values: Floats, reach: int) -> Floats:
    """Each row, between the rows that lie `reach` before and after it."""
    padded = np.zeros((len(values) + 2 * reach, values.shape[1]), np.float32)
    padded[reach:-reach] = values
    return np.hstack([padded[: -2 * reach], values, padded[2 * reach :]])


def layers(rows: Floats, weights: list[Floats]) -> list[Floats]:
    """Each layer's output. The last is the log-odds. A matrix's last row is its bias."""
    first, *middle, last = weights
    outputs = [np.maximum(rows @ first[:-1] + first[-1], 0)]
    for reach, matrix in zip(REACHES, middle, strict=True):
        added = np.maximum(beside(outputs[-1], reach) @ matrix[:-1] + matrix[-1], 0)
        outputs.append(outputs[-1] + added)
    return [*outputs, outputs[-1] @ last[:-1] + last[-1]]


@cache
def _weights() -> list[Floats]:
    with np.load(WEIGHTS) as stored:
        return [stored[name].astype(np.float32) for name in stored.files]


def own_odds(bands: Floats, own: Mask, others: Mask) -> Floats:
    """The log-odds that the channel's own speaker is speaking, in each frame."""
    odds = layers(features(bands, own, others), _weights())[-1][:, 0]
    middles = STEP * np.arange(len(odds)) + (STEP - 1) / 2
    return np.interp(np.arange(bands.shape[1]), middles, odds).astype(np.float32)
