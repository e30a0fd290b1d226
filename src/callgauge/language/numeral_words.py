"""Number words, found in text one at a time. Each language's are in its `number_words.py`."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from typing import Any, Literal, NamedTuple

from callgauge.locales import all_logic

Role = Literal["figures", "unit", "tens", "small", "big", "times"]


class Atom(NamedTuple):
    """One number word, or one number in figures.

    Attributes:
        role: A `unit` is 0 to 19. `small` scales (백, hundred) add up inside a `big` one (만,
            thousand). `times` is "double" or "triple".
        digits: Its value in figures, as written where it was.
    """

    start: int
    end: int
    role: Role
    digits: str
    ordinal: bool = False

    @property
    def value(self) -> Decimal:
        return Decimal(self.digits)


def table(role: Role, words: str, first: int = 0, step: int = 1) -> dict[str, tuple[Role, str]]:
    """Words for a rising row of values. A slash parts the spellings of one."""
    return {
        word: (role, str(first + n * step))
        for n, spellings in enumerate(words.split())
        for word in spellings.split("/")
    }


# A run of twenty figures is no quantity, and is taken twenty at a time.
_FIGURES = (
    r"(?<![0-9],)[1-9][0-9]{0,2}(?:,[0-9]{3}){1,3}(?:\.[0-9]{1,9})?(?![0-9]|,[0-9])"
    r"|(?<![0-9]\.)[0-9]{1,12}\.[0-9]{1,9}(?![0-9]|\.[0-9])|[0-9]{1,20}"
)


def atoms(text: str) -> Iterator[Atom]:
    """Each possible number word in composed, lower-case `text`."""
    figures_end = -1
    pattern, languages = _candidates()
    for match in pattern.finditer(text):
        start, end = match.span()
        if language := languages.get(match.lastgroup or ""):
            yield from language.atoms(text, start, end, after_figures=start == figures_end)
        else:
            figures_end = end
            digits = match["figures"].replace(",", "")
            if match["k"]:
                digits = f"{(Decimal(digits) * 1000).normalize():f}"
            yield Atom(start, end, "figures", digits, ordinal=bool(match["th"]))


@cache
def _candidates() -> tuple[re.Pattern[str], dict[str, Any]]:
    """One pattern for figures and all languages' words, and the language of each of its groups."""
    groups = {f"words{n}": own for n, own in enumerate(all_logic("number_words"))}
    figures = rf"(?=[0-9])(?P<figures>{_FIGURES})(?:(?P<th>st|nd|rd|th)\b|(?P<k>k)\b)?"
    words = (f"{own.START}(?P<{name}>{own.PATTERN})" for name, own in groups.items())
    return re.compile("|".join((figures, *words))), groups
