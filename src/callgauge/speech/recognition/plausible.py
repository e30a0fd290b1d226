"""Telling what a recogniser heard from what it made up."""

from callgauge.language.text import count_hangul, normalize
from callgauge.locales import regex

# Letters a second, with a Hangul syllable as three: half again as many as in the fastest talk.
_LETTERS_PER_S = 36
_SPARE_LETTERS = 4
_HANGUL_LETTERS = 3


def plausible(text: str, seconds: float) -> bool:
    """Whether a caller or an agent could have said `text` in that time. Saying nothing is not."""
    plain = normalize(text)
    letters = len(plain.replace(" ", "")) + (_HANGUL_LETTERS - 1) * count_hangul(plain)
    signs_off = regex("replies", "sign_off").search(plain)
    return 0 < letters <= _SPARE_LETTERS + _LETTERS_PER_S * seconds and not signs_off
