"""Telling what a recogniser heard from what it made up."""

import re

from callgauge.language.text import normalize
from callgauge.locales import any_of

# Letters a second, with a Hangul syllable as three: half again as many as in the fastest talk.
_LETTERS_PER_S = 36
_SPARE_LETTERS = 4
_HANGUL_LETTERS = 3
_SYLLABLE = re.compile("[가-힣]")


def plausible(text: str, seconds: float) -> bool:
    """Whether a caller or an agent could have said `text` in that time. Saying nothing is not."""
    plain = normalize(text)
    letters = len(plain.replace(" ", "")) + (_HANGUL_LETTERS - 1) * len(_SYLLABLE.findall(plain))
    signs_off = re.search(any_of("replies", "sign_off"), plain)
    return 0 < letters <= _SPARE_LETTERS + _LETTERS_PER_S * seconds and not signs_off
