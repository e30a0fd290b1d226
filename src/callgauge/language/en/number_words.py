"""English number words."""

import re
from collections.abc import Iterator

from callgauge.language.numeral_words import Atom, Role, table
from callgauge.language.numerals import Numeral

_ORDINALS = table(
    "unit",
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth "
    "thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth",
    1,
) | table("tens", "twentieth thirtieth", 20, 10)
_WORDS: dict[str, tuple[Role, str]] = {
    **table(
        "unit",
        "zero/oh/o/nought one two three four five six seven eight nine/niner ten eleven twelve "
        "thirteen fourteen fifteen sixteen seventeen eighteen nineteen",
    ),
    **table("tens", "twenty thirty forty fifty sixty seventy eighty ninety", 20, 10),
    **table("times", "double triple/treble quadruple", 2),
    **_ORDINALS,
    "hundred": ("small", "100"),
    **{
        word: ("big", str(1000**n))
        for n, word in enumerate(("thousand", "million", "billion", "trillion"), 1)
    },
}
_NOT_A_COUNT = re.compile(
    r"\b(?:no|any|some|every|this|that|which|the|new|old|other|another|good) one\b(?! (?:is|of) \d)"
    r"|\bone (?:moment|sec)\b"
)
# A quick test of where a word may start, and then the word.
START = "(?<![a-z'’])(?=[bdefhmnoqstz])"
PATTERN = f"(?:{'|'.join(_WORDS)})(?![a-z]|['’]c)"


def atoms(text: str, start: int, end: int, after_figures: bool) -> Iterator[Atom]:
    """The number words in a match of `PATTERN`."""
    word = text[start:end]
    yield Atom(start, end, *_WORDS[word], ordinal=word in _ORDINALS)


def is_meant(text: str, numeral: Numeral) -> bool:
    """False where a lone numeral of this language is a word that only looks like one."""
    start, end = numeral[:2]
    near = _NOT_A_COUNT.finditer(text, max(start - 10, 0), end + 10)
    idiom = any(match.start() <= start < match.end() for match in near)
    return not (idiom or text[start:end] in ("oh", "o", "first", "second"))


def digits_meant(said: str, digits: str) -> int:
    """How many digits of a row are meant as such: all, only the first, or none as in "oh, oh"."""
    return len(digits) if digits.strip("0") or "oh" not in said else 0
