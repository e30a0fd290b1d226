"""How one caller talks on the phone."""

import re
from dataclasses import dataclass
from itertools import pairwise
from random import Random
from typing import NamedTuple, Self

from callgauge.call import Language
from callgauge.customer.wording import stock
from callgauge.language.numbers import spoken_form
from callgauge.locales import logic

# People pause this long between the groups of a number, which is where hasty bots cut in.
_PAUSE_S = (0.45, 0.65)
# How long a silence lasts before they ask whether anyone is there.
_WAIT_S = (5.0, 7.0)
# How far into a turn they acknowledge it, and how far into one they lose patience with it.
_ACKNOWLEDGE_S = (1.6, 2.4)
_BREAK_IN_S = (4.0, 4.8)
# The shares of callers who have each habit. Most do, so that a few calls test every skill.
_SLIPS, _ACKNOWLEDGES, _BREAKS_IN = 0.3, 0.75, 0.6
_BREATH_S = 0.2


class Piece(NamedTuple):
    """Words that are said in one breath, and the silence before them."""

    text: str
    after_s: float = _BREATH_S


@dataclass(frozen=True)
class Habits:
    """A persona. A habit that it lacks is None.

    Attributes:
        pause_s: Between the groups of a number.
        wait_s: The silence after which it says "hello?".
        slips: Whether it begins its first long number wrongly, and corrects itself.
        acknowledge_s: How far into a turn of the agent's it says "okay".
        break_in_s: How far into a long turn it interrupts, once a call.
    """

    pause_s: float
    wait_s: float
    slips: bool
    acknowledge_s: float | None
    break_in_s: float | None

    @classmethod
    def draw(cls, seed: str) -> Self:
        chance = Random(seed)
        pause_s, wait_s, acknowledge_s, break_in_s = (
            round(chance.uniform(*span), 2)
            for span in (_PAUSE_S, _WAIT_S, _ACKNOWLEDGE_S, _BREAK_IN_S)
        )
        return cls(
            pause_s,
            wait_s,
            chance.random() < _SLIPS,
            acknowledge_s if chance.random() < _ACKNOWLEDGES else None,
            break_in_s if chance.random() < _BREAKS_IN else None,
        )


def pieces(text: str, language: Language, pause_s: float, slip: bool) -> list[Piece]:
    """A sentence as it is said: whole, or broken at each group of a long number."""
    own = logic("spoken", language)
    digit = f"(?:{'|'.join(own.DIGITS)})"
    spoken, group = spoken_form(text, language), f"{digit}(?:{own.JOINER}{digit}){{2,}}"
    breaks = list(re.finditer(rf"({group}), (?={group})", spoken))
    if not breaks:
        return [Piece(text)]
    edges = [0, *(found.end() for found in breaks), len(spoken)]
    first, *rest = (spoken[start:end].strip() for start, end in pairwise(edges))
    said = [Piece(first), *(Piece(part, pause_s) for part in rest)]
    start, end = breaks[0].span(1)
    digits = re.findall(digit, spoken[start:end])
    if not slip or digits[-1] == digits[-2]:
        return said
    wrong = own.JOINER.join([*digits[:-2], digits[-1], digits[-2]])
    again = Piece(f"{spoken[start:end]},")
    return [
        Piece(f"{spoken[:start]}{wrong}."),
        Piece(stock("correction", language)),
        again,
        *said[1:],
    ]
