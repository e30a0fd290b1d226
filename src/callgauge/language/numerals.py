"""Number words joined into numerals: "오만 이천", "fifty-two thousand", "double five"."""

from collections.abc import Sequence
from decimal import Decimal
from functools import partial
from typing import NamedTuple

from callgauge.call.spans import grouped
from callgauge.language.numeral_words import Atom, atoms
from callgauge.language.text import compose
from callgauge.locales import regex

_INFINITY = Decimal("Infinity")
_POINT = regex("numbers", "point")


class Numeral(NamedTuple):
    """One number as it stands in a text; a digit that is read out alone is one too.

    Attributes:
        digits: Its figures, with any leading zeros and decimal point.
        spoken: Whether it holds a number word.
        scale: The largest scale word in it (십, hundred, 만), or 1.
        spelled: Whether it is a digit read out alone, or "double five".
    """

    start: int
    end: int
    digits: str
    spoken: bool
    scale: int = 1
    ordinal: bool = False
    spelled: bool = False

    @property
    def value(self) -> Decimal:
        return Decimal(self.digits)


def prepare(text: str) -> str:
    """The form that `numerals` reads. Its offsets are those of `compose(text)`."""
    return compose(text).replace("İ", "i").lower()


def numerals(text: str) -> list[Numeral]:
    """Everything in prepared `text` that could be a number, the 이 of "이 카드" included."""
    found: list[Numeral] = []
    for run in grouped(atoms(text), partial(_adjacent, text)):
        at = 0
        while at < len(run):
            numeral, at = _read(run, at)
            if numeral:
                found.append(numeral)
    return _join_decimals(text, found)


def _adjacent(text: str, run: list[Atom], atom: Atom) -> bool:
    before = run[-1]
    gap = text[before.end : atom.start]
    if gap in (" and ", ", "):
        return before.role == "big" or (before.role == "small" and gap == " and ")
    return gap in ("", " ", "-") and not before.ordinal


def _read(run: Sequence[Atom], at: int) -> tuple[Numeral | None, int]:
    """The longest well-formed numeral at `run[at]`, and where the next one starts."""
    first = run[at]
    if first.role == "times":
        digit = run[at + 1] if at + 1 < len(run) else None
        if digit and len(digit.digits) == 1 and digit.role != "times":
            digits = digit.digits * int(first.digits)
            return Numeral(first.start, digit.end, digits, spoken=True, spelled=True), at + 2
        return None, at + 1
    value, end = _cardinal(run, at)
    used = run[at:end]
    digits = first.digits if len(used) == 1 else f"{value.normalize():f}"
    scale = max((int(a.digits) for a in used if a.role in ("small", "big")), default=1)
    spoken = len(used) > 1 or first.role != "figures"
    last, spelled = used[-1], spoken and len(digits) == 1
    return Numeral(first.start, last.end, digits, spoken, scale, last.ordinal, spelled), end


def _cardinal(run: Sequence[Atom], at: int) -> tuple[Decimal, int]:
    """Read sections such as "오만" and "이천 삼백", each under a smaller scale than the last."""
    total, limit = Decimal(0), _INFINITY
    while at < len(run):
        section, end = _section(run, at, limit)
        if end == len(run) or run[end].role != "big":
            return total + section, end
        scale = run[end].value
        if scale >= limit:
            break
        total, limit, at = total + (section if end > at else 1) * scale, scale, end + 1
    return total, at


def _section(run: Sequence[Atom], at: int, limit: Decimal) -> tuple[Decimal, int]:
    total = Decimal(0)
    while at < len(run):
        count, end = _count(run, at)
        if end < len(run) and run[end].role == "small":
            scale = run[end].value
            amount = (count if end > at else 1) * scale
            if amount >= limit or (end > at and not count):
                if not count and limit == _INFINITY:
                    return total, end  # A zero stands alone, whatever follows it.
                break
            total, limit, at = total + amount, scale, end + 1
        elif limit == _INFINITY or (0 < count < limit and not _starts_group(run, at)):
            return total + count, end
        else:
            break
    return total, at


def _starts_group(run: Sequence[Atom], at: int) -> bool:
    """Whether `run[at]` begins digits read one by one, as 일 does in "오만 일이삼사"."""
    if run[at].role == "figures":
        return run[at].digits[0] == "0" or (
            run[at - 1].role == "small" and run[at].start > run[at - 1].end
        )
    return (
        at + 1 < len(run)
        and run[at].role == run[at + 1].role == "unit"
        and run[at - 1].end < run[at].start
        and run[at].end == run[at + 1].start
    )


def _count(run: Sequence[Atom], at: int) -> tuple[Decimal, int]:
    """A number with no scale word: "7", "seven", "fifty-two", "스물다섯"."""
    first = run[at]
    if first.role not in ("figures", "unit", "tens"):
        return Decimal(0), at
    if first.role == "tens" and at + 1 < len(run):
        second = run[at + 1]
        if second.role == "unit" and 0 < second.value < 10:
            return first.value + second.value, at + 2
    return first.value, at + 1


def _join_decimals(text: str, found: list[Numeral]) -> list[Numeral]:
    joined: list[Numeral] = []
    in_fraction = False
    for numeral in found:
        last = joined[-1] if joined else None
        if last is None or not numeral.spoken or "." in numeral.digits:
            joined.append(numeral)
            in_fraction = False
        elif in_fraction and len(numeral.digits) == 1 and numeral.start - last.end <= 1:
            joined[-1] = last._replace(end=numeral.end, digits=last.digits + numeral.digits)
        elif in_fraction := bool(
            "." not in last.digits and _POINT.fullmatch(text, last.end, numeral.start)
        ):
            digits = f"{last.digits}.{numeral.digits}"
            joined[-1] = last._replace(end=numeral.end, digits=digits, spoken=True, spelled=False)
        else:
            joined.append(numeral)
    return joined
