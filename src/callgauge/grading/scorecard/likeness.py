"""Texts as vectors of what they are about, with the small talk of any call taken out.

The embedding model puts what it does not understand, which is most Korean, beside "yes, thank
you". With small talk taken out, such a text has a short vector and is like nothing.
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
# So is one that the model finds this like a line of it.
_MEANT_ALIKE = 0.55


def topic_vectors(texts: Sequence[str], language: Language) -> "Vectors":
    """A vector for each text, as long as the share of it that is not small talk."""
    vectors, directions = _embedded(texts), _small_talk(language)[1]
    rest: Vectors = vectors - vectors @ directions.T @ directions
    return rest


def is_small_talk(sentence: str, language: Language) -> bool:
    words = lists("call_questions", language)
    if any(overlap(sentence, line) >= _SPELT_ALIKE for line in words["small_talk"]):
        return True
    if not words["embedded"]:
        return False
    alike = _small_talk(language)[0] @ _embedded([sentence])[0]
    return bool(alike.max() >= _MEANT_ALIKE)


@cache
def _small_talk(language: Language) -> tuple["Vectors", "Vectors"]:
    """Its lines' vectors, and the directions that they span."""
    vectors = _embedded(lists("call_questions", language)["small_talk"])
    return vectors, np.linalg.svd(vectors, full_matrices=False)[2]


def _embedded(texts: Sequence[str]) -> "Vectors":
    from callgauge.grading.local.networks import sentence_vectors

    return sentence_vectors(texts)


def unit(vectors: "Vectors") -> "Vectors":
    """Each at length 1. One of no length stays so."""
    scaled: Vectors = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-6)
    return scaled
