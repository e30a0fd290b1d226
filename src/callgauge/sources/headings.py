"""Telling which of our columns a person's heading stands for."""

import re
import unicodedata
from collections.abc import Iterable

# A remark in brackets, as in "Question (required)", and all that is not a letter or a digit.
_NOISE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|[\W_]")
# A name of this many letters may hold one slip, and one of this many two. Hangul counts in jamo.
_SLIPS_FROM = (4, 8)


def spelling(heading: str) -> str:
    """What is the same for "never say", "neversay" and "never say (one a line)"."""
    return _NOISE.sub("", heading)


def nearest(heading: str, names: Iterable[str]) -> str | None:
    """The name of which `heading` may be a misspelling."""
    from rapidfuzz.distance import OSA

    typed = _letters(heading)
    slips = {name: OSA.distance(typed, _letters(name)) for name in names}
    near = [n for n in slips if slips[n] <= sum(len(_letters(n)) >= size for size in _SLIPS_FROM)]
    return min(near, key=slips.__getitem__, default=None)


def _letters(heading: str) -> str:
    return unicodedata.normalize("NFD", spelling(heading))
