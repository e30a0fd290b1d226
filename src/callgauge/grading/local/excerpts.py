"""Finding the parts of a long text that bear on a statement, so that the models read only those."""

from collections.abc import Sequence

import numpy as np

from callgauge.grading.local.networks import Vectors, sentence_vectors
from callgauge.grading.passages import overlap

# How much shared spelling counts beside likeness of meaning. It finds names and figures.
_SPELLING = 0.5


def relevance(statements: Sequence[str], parts: Sequence[str]) -> Vectors:
    """How near each part (columns) is to each statement (rows)."""
    spelling = np.array([[overlap(one, part) for part in parts] for one in statements], np.float32)
    return sentence_vectors(statements) @ sentence_vectors(parts).T + _SPELLING * spelling


def within(budget: float, lengths: Sequence[float], wanted: Sequence[int]) -> list[int]:
    """The first of the `wanted` parts whose `lengths` fit in `budget`, in the text's order."""
    taken = []
    for index in dict.fromkeys(wanted):
        if lengths[index] <= budget:
            taken.append(index)
            budget -= lengths[index]
    return sorted(taken)


def in_turns(nearness: Vectors) -> list[int]:
    """Each statement's nearest part, then each one's second, and so on."""
    ranked: list[int] = np.argsort(-nearness, kind="stable").T.ravel().tolist()
    return ranked
