"""Telling what a recogniser heard from what it made up."""

import re

from callgauge.language.text import count_hangul, normalize
from callgauge.locales import regex

# Letters a second: half again as many as in the fastest talk.
_LETTERS_PER_S = 36
_SPARE_LETTERS = 4
_SYLLABLE_LETTERS = 3  # What a Hangul syllable or a digit read alone counts as.
_LONE_DIGIT = re.compile(r"\b\d\b")


def plausible(text: str, seconds: float) -> bool:
    """Whether a caller or an agent could have said `text` in that time. Saying nothing is not."""
    plain = normalize(text)
    syllables = count_hangul(plain) + len(_LONE_DIGIT.findall(plain))
    letters = len(plain.replace(" ", "")) + (_SYLLABLE_LETTERS - 1) * syllables
    signs_off = regex("replies", "sign_off").search(plain)
    return 0 < letters <= _SPARE_LETTERS + _LETTERS_PER_S * seconds and not signs_off
