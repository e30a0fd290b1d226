"""Texts as vectors of what they are about, with the small talk of any call taken out.

With that taken out, a line such as "yes, thank you" has a short vector and is like nothing.
"""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from callgauge.call import Language
from callgauge.grading.passages import overlap
from callgauge.locales import lists

if TYPE_CHECKING:
    from callgauge.grading.local.networks import Vectors

# A sentence with this much of its spelling in one line of small talk is small talk.
_SPELT_ALIKE = 0.6
# So is one whose vector is shorter than this.
_SUBSTANCE = 0.48


def topic_vectors(texts: Sequence[str], language: Language) -> "Vectors":
    """A vector for each text, as long as the share of it that is not small talk."""
    vectors, directions = _embedded(texts), _small_talk(language)
    rest: Vectors = vectors - vectors @ directions.T @ directions
    return rest


def is_small_talk(sentence: str, language: Language) -> bool:
    lines = lists("call_questions", language)["small_talk"]
    if any(overlap(sentence, line) >= _SPELT_ALIKE for line in lines):
        return True
    return bool(np.linalg.norm(topic_vectors([sentence], language)) < _SUBSTANCE)


@cache
def _small_talk(language: Language) -> "Vectors":
    """The directions that its lines span."""
    vectors = _embedded(lists("call_questions", language)["small_talk"])
    return np.linalg.svd(vectors, full_matrices=False)[2]


def _embedded(texts: Sequence[str]) -> "Vectors":
    from callgauge.grading.local.networks import sentence_vectors

    return sentence_vectors(texts)


def unit(vectors: "Vectors") -> "Vectors":
    """Each at length 1. One of no length stays so."""
    scaled: Vectors = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-6)
    return scaled
