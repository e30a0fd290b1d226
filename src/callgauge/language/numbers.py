"""The values in a text, however they are written or spoken."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from decimal import Decimal
from functools import cache, partial
from typing import Literal, NamedTuple

from callgauge.call.spans import grouped
from callgauge.language.calendar import moments
from callgauge.language.numerals import Numeral, numerals, prepare
from callgauge.language.spoken import spoken_form
from callgauge.locales import all_logic, any_of, regex

__all__ = ["Value", "find_values", "mentions", "numbers_in", "remembering_values", "spoken_form"]

_SEPARATOR = re.compile(rf"[-–.,()/ ]{{0,3}}|{any_of('numbers', 'separator')}")
# Figures in groups, as against a range such as 100-200.
_CODE = re.compile(r"0\d|\d{3,30}[-.) ]+\d{2,}[-. ]\d{3}|\d{3,30}(?<!00)[- ]\d{4}|\d{6}-\d{7}")
_CENTS = re.compile(r" dollars?,? (?:and )?")
_MINUS = re.compile(rf"(?:(?<![\w)])[-−]\$?|{any_of('numbers', 'minus')})$")


class Value(NamedTuple):
    """A value, and its place in the composed text.

    Attributes:
        value: A `number` as `52000` or `3.5`; `digits`, such as a phone number, as `01012345678`;
            a `date` as `2027-03-04`, or `--03-04` with no year; a `time` as `15:30`.
    """

    kind: Literal["number", "digits", "date", "time"]
    value: str
    start: int
    end: int


_remembered: ContextVar[Callable[[str], tuple[Value, ...]]] = ContextVar("remembered")


@contextmanager
def remembering_values() -> Iterator[None]:
    """Parse each text only once within this task. Nothing that was said is kept after it."""
    token = _remembered.set(cache(_find_values))
    try:
        yield
    finally:
        _remembered.reset(token)


def find_values(text: str) -> tuple[Value, ...]:
    """Every number, string of digits, date and time in `text`, in order."""
    return _remembered.get(_find_values)(text)


def _find_values(text: str) -> tuple[Value, ...]:
    text = prepare(text)
    found = numerals(text)
    values = [Value(*moment) for moment in moments(text, found)]
    dated = {place for value in values for place in range(value.start, value.end)}
    undated = (numeral for numeral in found if numeral.start not in dated)
    for group in grouped(undated, partial(_continues, text)):
        values += _values(text, group)
    return tuple(_with_cents(text, sorted(values, key=lambda value: value.start)))


def numbers_in(text: str) -> set[Decimal]:
    """The numbers in `text`, those inside its dates and times included."""
    numbers = set()
    prepared = prepare(text)
    for kind, value, start, end in find_values(text):
        if kind in ("number", "digits"):
            numbers.add(Decimal(value))
        elif kind == "date":
            numbers.update(map(Decimal, filter(None, value.split("-"))))
        else:
            numbers.update(numeral.value for numeral in numerals(prepared[start:end]))
    return numbers


def mentions(text: str, expected: str | float | Decimal) -> bool:
    """Whether `text` gives every value in `expected`, in any spelling: 4 is not in "14".

    A date with no year matches that day of any year, and a time with no half of the day matches
    either. It is False where `expected` holds no value.
    """
    wanted = find_values(expected if isinstance(expected, str) else f"{Decimal(str(expected)):f}")
    return bool(wanted) and all(
        _gives(text, value) for value in {v[:2]: v for v in wanted}.values()
    )


def _gives(text: str, wanted: Value) -> bool:
    if wanted.kind == "number" and Decimal(wanted.value) in numbers_in(text):
        return True
    if wanted.kind in ("number", "digits"):
        return wanted.value in _digit_strings(prepare(text))
    return any(
        said.kind == wanted.kind and _same_moment(text, said, wanted) for said in find_values(text)
    )


def _same_moment(text: str, said: Value, wanted: Value) -> bool:
    if said.kind == "date":
        either_year = "-" in (said.value[0], wanted.value[0])
        return said.value == wanted.value or (either_year and said.value[-5:] == wanted.value[-5:])
    hour = int(said.value[:2])
    words = prepare(text)[said.start : said.end]
    open_half = 0 < hour < 12 and not re.search(f"^0|{any_of('numbers', 'calendar.early')}", words)
    return wanted.value in (said.value, open_half and f"{hour + 12}{said.value[2:]}")


def _digit_strings(text: str) -> set[str]:
    """Each run of numerals as one string, for numbers read in groups: "twelve thirty-four"."""
    runs = grouped(numerals(text), lambda run, n: _SEPARATOR.fullmatch(text, run[-1].end, n.start))
    strings = {"".join(n.digits for n in run).replace(".", "") for run in runs if len(run) > 1}
    return {digits for digits in strings if len(digits) > 2} | {
        value.value for value in find_values(text) if value.kind == "digits"
    }


def _continues(text: str, group: list[Numeral], numeral: Numeral) -> bool:
    """Digits read one by one belong together, as do figures joined as in 010-1234-5678."""
    last = group[-1]
    gap = text[last.end : numeral.start]
    if not _SEPARATOR.fullmatch(gap) or "." in last.digits + numeral.digits or numeral.ordinal:
        return False
    if _repeats_a_digit(last) and _repeats_a_digit(numeral):
        # "Oh, five of them" opens with a word, and not with a zero.
        exclaims = regex("numbers", "interjection").fullmatch(text, last.start, last.end)
        return len(group) > 1 or "," not in gap or not exclaims
    if last.spoken or numeral.spoken:
        return False
    return "," not in gap and (len(group) > 1 or _CODE.match(text, last.start) is not None)


def _repeats_a_digit(numeral: Numeral) -> bool:
    """Whether it is a digit read out alone, "double five" or "eleven"."""
    return numeral.spoken and len(set(numeral.digits)) == 1


def _lone_value(text: str, numeral: Numeral) -> Value:
    start, end, digits = numeral.start, numeral.end, numeral.digits
    if digits[0] == "0" and digits.isdigit() and len(digits) > 1:
        return Value("digits", digits, start, end)
    sign = "-" if _MINUS.search(text, max(start - 9, 0), start) else ""
    value = numeral.value / (2 if text.endswith("half a ", 0, start) else 1)
    return Value("number", f"{sign}{value.normalize():f}", start, end)


def _values(text: str, group: list[Numeral]) -> list[Value]:
    if len(group) == 1:
        return [_lone_value(text, group[0])] if _is_meant(text, group[0]) else []
    start, end = group[0].start, group[-1].end
    digits = "".join(numeral.digits for numeral in group)
    meant = min(own.digits_meant(text[start:end], digits) for own in all_logic("number_words"))
    if meant == 1:
        return [Value("number", digits[0], start, start + 1)]
    return [Value("digits", digits, start, end)] if meant else []


def _is_meant(text: str, numeral: Numeral) -> bool:
    """Whether a lone numeral is a number, and no word that looks like one."""
    if not numeral.spoken or text[numeral.start].isdigit():
        return True
    return all(own.is_meant(text, numeral) for own in all_logic("number_words"))


def _with_cents(text: str, values: list[Value]) -> list[Value]:
    joined: list[Value] = []
    for value in values:
        last = joined[-1] if joined else None
        if (
            last
            and last.value.isdigit()
            and value.value.isdigit()
            and _CENTS.fullmatch(text, last.end, value.start)
            and text.startswith(" cent", value.end)
        ):
            amount = Decimal(last.value) + Decimal(value.value) / 100
            joined[-1] = Value("number", f"{amount.normalize():f}", last.start, value.end)
        else:
            joined.append(value)
    return joined
