"""The figures in a text, each with its unit and with the words that deny or limit it."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache
from itertools import pairwise

from callgauge.language.numbers import Value, find_values
from callgauge.language.numerals import Numeral, numerals, prepare
from callgauge.language.text import compose, has_hangul
from callgauge.locales import all_lists, any_of

_DAY = 86_400
# What each unit measures, and its size. A month is taken as 30 days.
_SIZES: dict[str, tuple[str, int | str]] = {
    "millisecond": ("duration", "0.001"),
    "second": ("duration", 1),
    "minute": ("duration", 60),
    "hour": ("duration", 3600),
    "day": ("duration", _DAY),
    "week": ("duration", 7 * _DAY),
    "month": ("duration", 30 * _DAY),
    "year": ("duration", 360 * _DAY),
    "cent": ("dollars", "0.01"),
    "dollar": ("dollars", 1),
    "euro": ("euros", 1),
    "penny": ("pounds", "0.01"),
    "pound": ("pounds", 1),
    "won": ("won", 1),
    "percent": ("percent", 1),
}
_SIGNS = {"$": "dollar", "€": "euro", "£": "pound", "₩": "won"}
# How many characters before a figure can bear on it.
_REACH = 30
_ORDINAL_ENDINGS = {"1": "st", "2": "nd", "3": "rd"}


@dataclass(frozen=True)
class Quantity:
    """A figure, and its place in the text that `with_digits` gives.

    Attributes:
        measure: What its unit measures; empty where it has none that is known.
        size: How much of that.
        end: Past its unit.
        marks: Any of `denied`, `at_most`, `at_least` and `roughly`.
    """

    value: Value
    measure: str
    size: Decimal | None
    end: int
    marks: frozenset[str]


def with_digits(text: str) -> str:
    """`text`, composed, with its spoken numbers, times and dates in digits."""
    spelt = all_lists("values")["spelt"]
    text = _spelt().sub(lambda match: spelt.get(match[0].lower(), match[0]), compose(text))
    lower = prepare(text)
    spoken = {numeral.start: numeral for numeral in numerals(lower) if numeral.spoken}
    pieces, done = [], 0
    for value in _sure_values(lower):
        words = [spoken[place] for place in range(value.start, value.end) if place in spoken]
        written = _written(text, lower, value, words)
        if written is not None:
            pieces += [text[done : value.start], written]
            done = value.end
            # Korean writes a unit close to its digits.
            done += (
                lower.startswith(" ", done)
                and has_hangul(lower[done : done + 2])
                and _unit().match(lower, done) is not None
            )
    return "".join(pieces) + text[done:]


def _sure_values(lower: str) -> list[Value]:
    found = find_values(lower)
    return [value for value in found if not pattern("doubtful").match(lower, value.start)]


def _written(text: str, lower: str, value: Value, words: list[Numeral]) -> str | None:
    """A value in digits; None where it is best left as it is."""
    said = text[value.start : value.end]
    if value.kind in ("date", "time"):
        return _each_numeral(said, value)
    if not words:
        return said.replace(",", "") if value.kind == "number" else None
    # "One of them" and "third party" count nothing.
    if words[-1].ordinal:
        return _ordinal(value.value) if len(value.value) > 1 else None
    if value.value == "1" and not _unit().match(lower, value.end):
        return None
    if lower.endswith("half a ", 0, value.start) or pattern("idiom").match(lower, value.start):
        return None
    if "dollar" in said.lower():  # The value is in dollars, and the word after it is "cents".
        return _each_numeral(said, value)
    return value.value.lstrip("-")


def _each_numeral(said: str, value: Value) -> str:
    """Each numeral in digits. Those of "four thirty" and "nineteen eighty" are joined."""
    written, done, joined = "", 0, 0
    for numeral in numerals(said.lower()):
        gap = said[done : numeral.start]
        if done and numeral.spoken and gap in (" ", "-"):
            if value.kind == "time":
                gap, joined = "" if joined else ":", 1
            elif (year := re.search(r"\d+$", written)) and value.value.startswith(
                year[0] + numeral.digits
            ):
                gap = ""
        digits = _ordinal(numeral.digits) if numeral.ordinal else numeral.digits
        written, done = written + gap + digits, numeral.end
        done += numeral.spoken and said.startswith(" ", done) and has_hangul(said[done : done + 2])
    return written + said[done:]


def _ordinal(digits: str) -> str:
    return digits + ("th" if digits[-2:-1] == "1" else _ORDINAL_ENDINGS.get(digits[-1], "th"))


def quantities(lower: str) -> list[Quantity]:
    """The figures in lower-case text that has been through `with_digits`, in order."""
    found = [_quantity(lower, value) for value in _sure_values(lower)]
    # The first end of a range has the unit of the second.
    for n, (first, second) in enumerate(pairwise(found)):
        is_range = pattern("range").fullmatch(lower, first.end, second.value.start)
        is_bare = first.size is not None and not first.measure
        if is_range and is_bare and second.measure and (number := Decimal(second.value.value)):
            size = Decimal(first.value.value) * (second.size or 0) / number
            found[n] = replace(first, measure=second.measure, size=size)
    return found


def _quantity(lower: str, value: Value) -> Quantity:
    measure, size, end = "", None, value.end
    if value.kind == "number":
        size = Decimal(value.value)
        name = _SIGNS.get(lower[value.start - 1 : value.start])
        if "dollar" in lower[value.start : end]:
            name = "dollar"
        if unit := _unit().match(lower, end):
            name, end = name or unit.lastgroup, unit.end()
        if name:
            measure, size = _SIZES[name][0], size * Decimal(_SIZES[name][1])
    before = max(value.start - _REACH, 0)
    marks = frozenset(
        mark
        for mark in ("denied", "at_most", "at_least", "roughly")
        if pattern(f"{mark}_before", "$").search(lower, before, value.start)
        or pattern(f"{mark}_after").match(lower, end)
    )
    return Quantity(value, measure, size, end, marks)


@cache
def pattern(name: str, ending: str = "") -> re.Pattern[str]:
    """One list of every language's `values.toml`."""
    return re.compile(f"(?:{any_of('values', name)}){ending}")


@cache
def _unit() -> re.Pattern[str]:
    named = (f"(?P<{name}>{any_of('values', f'units.{name}')})" for name in _SIZES)
    return re.compile(f"[ -]?(?:{'|'.join(named)})[a-z]*")


@cache
def _spelt() -> re.Pattern[str]:
    words = sorted(all_lists("values")["spelt"], key=len, reverse=True)
    idiom = any_of("values", "idiom")
    return re.compile(rf"(?<!\w)(?:{idiom}|{'|'.join(words)})(?![a-z])", re.IGNORECASE)
