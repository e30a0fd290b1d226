"""Three small networks that tell audio that was cut from a voice that began or stopped.

One judges starts and one ends. The third judges a silence by both its edges: whether the sound
goes on as it stopped. `scripts/train_cuts.py` trains them.
"""

from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from callgauge.speech.frames import Mask
from callgauge.speech.spectrum import Floats
from callgauge.speech.steps import Places, Steps

WEIGHTS = Path(__file__).parent / "cuts.npz"
LAYERS = 3

Network = Literal["start", "end", "splice"]


class Edges(NamedTuple):
    """`Steps` that have been judged: `odds` are the log-odds that each is a cut."""

    at_s: NDArray[np.float64]
    paused: Mask
    sound: Floats
    odds: Floats

    def where(self, chosen: Mask | Places) -> "Edges":
        return Edges._make(column[chosen] for column in self)


def layers(rows: Floats, weights: list[Floats]) -> list[Floats]:
    """The input and each layer's output. The last is the log-odds. Last rows are biases."""
    outputs = [rows]
    for matrix in weights[:-1]:
        outputs.append(np.maximum(outputs[-1] @ matrix[:-1] + matrix[-1], 0))
    return [*outputs, outputs[-1] @ weights[-1][:-1] + weights[-1][-1]]


@cache
def _weights(network: Network) -> list[Floats]:
    with np.load(WEIGHTS) as stored:
        return [stored[f"{network}{n}"].astype(np.float32) for n in range(LAYERS)]


def judged(steps: Steps, network: Network) -> Edges:
    odds = layers(steps.rows, _weights(network))[-1][:, 0]
    return Edges(steps.at_s, steps.paused, steps.sound, odds)


def splice_rows(before: Edges, after: Edges) -> Floats:
    """What the third network is told of the silence between each end and start."""
    odds = np.clip(np.column_stack([before.odds, after.odds]), -8, 8) / 3
    change = after.sound - before.sound
    return np.column_stack(
        [odds, before.paused, before.sound + change / 2, 2 * change, 2 * np.abs(change)]
    )


def splice_odds(before: Edges, after: Edges) -> Floats:
    """The log-odds that each silence was put into the middle of a sound."""
    return layers(splice_rows(before, after), _weights("splice"))[-1][:, 0]
