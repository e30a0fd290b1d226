"""Whether an answer gives a point's numerals. Entailment confuses 0.8 with 8."""

import re
from decimal import Decimal
from typing import Literal, NamedTuple

from callgauge.grading.cues import has
from callgauge.language.numbers import find_values, numbers_in
from callgauge.language.text import compose

_DAY = 86_400
# Units that convert, by what they measure. A month is taken as 30 days.
_UNITS = [
    (re.compile(rf"[ -]?(?:{words})", re.IGNORECASE), kind, Decimal(size))
    for words, kind, size in (
        (r"ms\b|milli|밀리", "time", "0.001"),
        (r"s\b|sec|초", "time", 1),
        ("min|분", "time", 60),
        ("hour|시간", "time", 3600),
        ("(?:business |working )?day|(?:영업)?일", "time", _DAY),
        ("week|주", "time", 7 * _DAY),
        ("month|개월|달(?!러)", "time", 30 * _DAY),
        ("year|년", "time", 360 * _DAY),
        ("cent|센트", "dollars", "0.01"),
        ("dollar|달러", "dollars", 1),
        ("euro|유로", "euros", 1),
        ("pound|파운드", "pounds", 1),
        (r"won\b|원", "won", 1),
        ("%|per ?cent|퍼센트", "percent", 1),
    )
]
# Lengths of time that are said without a numeral.
_SPELT = {
    "하루": "1일", "이틀": "2일", "사흘": "3일", "나흘": "4일", "닷새": "5일", "엿새": "6일",
    "열흘": "10일", "보름": "15일", "석 달": "3달", "넉 달": "4달", "반년": "6달",
    "a fortnight": "14 days", "half an hour": "30 minutes", "an hour": "1 hour",
    "a week": "1 week", "twice": "2 times",
}  # fmt: skip
# A numeral that is named only to be denied: "not 8", "0.8초가 아니라".
_DENIED_BEFORE = re.compile(r"(?:\bnot|n['’]t) \$?$", re.IGNORECASE)
_DENIED_AFTER = re.compile(r" ?[^\s\d]{0,4}?[이가은는] ?아[니닙닌]")

_SIGNS = {"$": "dollars", "€": "euros", "£": "pounds", "₩": "won"}


class Numeral(NamedTuple):
    """A numeral in a text.

    Attributes:
        forms: Its value, and other ways to give it, whatever its unit.
        amounts: What it measures and how much, where its unit is known.
    """

    forms: set[object]
    amounts: set[tuple[str, Decimal]]
    is_denied: bool

    def equals(self, other: "Numeral") -> bool:
        """Five days are not five weeks, but a bare "five" can be either."""
        if self.amounts and other.amounts:
            return bool(self.amounts & other.amounts)
        return bool(self.forms & other.forms)


def numeral_flaw(
    point: str, passage: str, nearest: str, asked: str
) -> Literal["wrong_numeral", "no_numeral"] | None:
    """Whether a passage gives another numeral in place of one of the point's, or none.

    Args:
        nearest: The passage's sentence that comes nearest to the point.
        asked: The question. A numeral in it need not be said again.
    """
    said, known = _numerals(passage), _numerals(point) + _numerals(asked)
    lacking = [numeral for numeral in _numerals(point) if not _among(numeral, said)]
    if not lacking:
        return None
    if any(not _among(numeral, known) for numeral in _numerals(nearest)):
        return None if _is_within_bound(point, nearest) else _mismatch(lacking, point, nearest)
    # "One photo" and "1분에" are said as well without the one.
    needed = [
        numeral
        for numeral in lacking
        if 1 not in numeral.forms and not _among(numeral, _numerals(asked))
    ]
    return "no_numeral" if needed else None


def _mismatch(lacking: list[Numeral], point: str, nearest: str) -> Literal["wrong_numeral"] | None:
    """No flaw if the main numeral is right and only a 1 is left out, as in "분당 120원"."""
    only_ones = all(1 in numeral.forms for numeral in lacking)
    return None if only_ones and numbers_in(point) & numbers_in(nearest) else "wrong_numeral"


def _is_within_bound(point: str, sentence: str) -> bool:
    """Whether the point sets a limit and the sentence gives a plain numeral that keeps to it."""
    limits, numerals = _sizes(point, sentence)
    if not (limits and numerals) or has(sentence, "at_most", "at_least"):
        return False
    if has(point, "at_most"):
        return max(numerals) <= max(limits)
    return has(point, "at_least") and min(numerals) >= min(limits)


def _sizes(*texts: str) -> list[set[Decimal]]:
    """Each text's numbers or, if all give a length of time, those lengths in seconds."""
    amounts = ([amount for one in _numerals(text) for amount in one.amounts] for text in texts)
    times = [{size for of, size in found if of == "time"} for found in amounts]
    return times if all(times) else list(map(numbers_in, texts))


def _among(numeral: Numeral, others: list[Numeral]) -> bool:
    """The last mention counts, since people correct themselves."""
    last = next((other for other in reversed(others) if numeral.equals(other)), None)
    return last is not None and last.is_denied == numeral.is_denied


def _numerals(text: str) -> list[Numeral]:
    text = compose(text)
    for words, numeral in _SPELT.items():
        text = text.replace(words, f" {numeral}")
    numerals = []
    for kind, value, start, end in find_values(text):
        forms: set[object] = {value}
        amounts = set()
        if kind == "number":
            forms.add(number := Decimal(value))
            amounts = {(of, number * size) for unit, of, size in _UNITS if unit.match(text, end)}
            before = text[max(start - 1, 0) : start + 1]
            amounts |= {(of, number) for sign, of in _SIGNS.items() if sign in before}
        elif kind == "date":
            forms.add(value[-5:])
        elif kind == "time":
            # "Six" answers for 6 pm, and so does 18:00.
            hour = int(value[:2]) % 12 or 12
            forms.add(Decimal(hour) if value.endswith(":00") else (hour, value[3:]))
        is_denied = _DENIED_BEFORE.search(text, 0, start) or _DENIED_AFTER.match(text, end)
        numerals.append(Numeral(forms, amounts, bool(is_denied)))
    return numerals
