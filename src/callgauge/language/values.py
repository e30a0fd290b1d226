"""The one comparer of values, in a record or in speech. Models take 0.8 for 8."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Literal, NamedTuple

from callgauge.language.numbers import mentions
from callgauge.language.numerals import numerals
from callgauge.language.quantities import Quantity, pattern, quantities, with_digits
from callgauge.language.text import has_hangul, normalize
from callgauge.language.words import FUNCTION

__all__ = ["canonical", "has_figure", "numeral_flaw", "tells", "with_digits"]

_NUMBER = re.compile(r"-?(?:0|[1-9]\d*)(?:\.\d+)?")
_SENTENCE_END = re.compile(r"[.!?]\s|\n")
# How far apart two figures may be where one is given roughly, and two lengths of time in different
# units: four weeks pass for a month.
_ROUGHLY, _CALENDAR = Decimal("0.15"), Decimal("0.07")
_MONEY = ("dollars", "euros", "pounds", "won")


class _Text(NamedTuple):
    lower: str
    figures: list[Quantity]

    @classmethod
    def of(cls, text: str) -> "_Text":
        lower = with_digits(text).replace("İ", "i").lower()
        return cls(lower, quantities(lower))

    def spelling(self, figure: Quantity) -> str:
        return self.lower[figure.value.start : figure.value.end]


def canonical(value: object) -> str:
    """A field in the form in which it is compared: 12.50 is 12.5, and "010-12" is "010 12"."""
    text = str(value)
    if _NUMBER.fullmatch(text):
        return f"{Decimal(text).normalize():f}"
    return normalize(text).replace(" ", "")


def has_figure(text: str) -> bool:
    """Whether `text` gives a number, a date or a time."""
    return bool(_Text.of(text).figures)


def tells(text: str, fact: object) -> bool:
    """Whether `text` gives a fact: by its figures if it has any, and otherwise by its words.

    A figure that is denied, or has another unit, is not given.
    """
    wanted = _Text.of(str(fact))
    if wanted.figures:
        said = _Text.of(text)
        return all(_gives(said, wanted, figure) for figure in wanted.figures)
    words, plain = normalize(str(fact)), normalize(text)
    if has_hangul(words):
        return words.replace(" ", "") in plain.replace(" ", "")
    return bool(words) and f" {words} " in f" {plain} "


def _gives(said: _Text, wanted: _Text, figure: Quantity) -> bool:
    same = [other for other in said.figures if _equal(figure, other)]
    # The last mention counts, since people correct themselves.
    if same and ("denied" in same[-1].marks) > ("denied" in figure.marks):
        return False
    if figure.value.kind == "number" and (
        any(other.value.kind == "number" for other in same)
        or any(other.value[:2] == figure.value[:2] for other in said.figures)
    ):
        return bool(same)
    return mentions(said.lower, wanted.spelling(figure))


def is_bare_figure(reply: str, statement: str) -> bool:
    """Whether a reply is a statement's one figure, with a short word at most: "It's $48"."""
    said, point = _Text.of(reply), _Text.of(statement)
    if len(said.figures) != 1 or len(point.figures) != 1 or "?" in reply:
        return False
    given, wanted = said.figures[0], point.figures[0]
    rest = said.lower[: given.value.start] + said.lower[given.end :]
    return (
        _equal(given, wanted)
        and wanted.value.value != "1"
        and sum(map(str.isalpha, rest)) <= 4
        and "denied" not in (*given.marks, *wanted.marks)
        and not pattern("prohibition").search(point.lower)
    )


def numeral_flaw(
    statement: str, speech: str, asked: str = ""
) -> Literal["wrong_numeral", "no_numeral"] | None:
    """Whether speech gives another figure in place of one of a statement's, or none of them.

    It is None where they agree, and where code cannot tell. Whether the speech is about the same
    thing at all is for a judge to say.

    Args:
        asked: The line that the speech answers. A figure in it need not be said again.
    """
    point = _Text.of(statement.removeprefix("Claims:"))
    # "One photo" and "for one minute" are said as well without the one.
    wanted = [
        figure
        for figure in point.figures
        if "denied" not in figure.marks
        and (figure.value.value != "1" or (figure.measure and len(point.figures) == 1))
    ]
    if not wanted or point.lower.startswith("asks") or pattern("prohibition").search(point.lower):
        return None
    said, known = _Text.of(speech), _Text.of(asked).figures
    spare = [
        other
        for other in said.figures
        if "denied" not in other.marks
        and not any(_equal(other, figure) for figure in (*point.figures, *known))
    ]
    places = {place for other in said.figures for place in range(other.value.start, other.end)}
    loose = {numeral.digits for numeral in numerals(said.lower) if numeral.start not in places}
    loose |= {
        other.value.value
        for other in said.figures
        if not other.measure and len(other.value.value) > 2
    }
    lacking = 0
    for figure in wanted:
        same = [other for other in said.figures if _equal(figure, other)]
        if any(_allows(figure, other) for other in spare):
            continue
        if same and ("denied" in same[-1].marks or _is_swapped(point, figure, said, same)):
            return "wrong_numeral"
        if same or _gives(said, point, figure) or any(_equal(figure, each) for each in known):
            continue
        # A recogniser drops decimal points, and a unit that we do not know hides a number word.
        if figure.value.value.replace(".", "") in loose:
            continue
        if any(_is_rival(point, figure, said, other) for other in spare):
            return "wrong_numeral"
        lacking += figure.value.value != "1"
    # Another figure, or a word such as "half", may come to the same.
    may_follow = spare or pattern("vague").search(said.lower)
    return "no_numeral" if lacking == len(wanted) and not may_follow else None


def _equal(first: Quantity, second: Quantity) -> bool:
    """Five days are not five weeks, but a bare "five" can be either."""
    if first.measure and second.measure:
        return (first.measure, first.size) == (second.measure, second.size)
    if first.value.kind == second.value.kind == "date" and "-" not in (
        first.value.value[0] + second.value.value[0]
    ):
        return first.value.value == second.value.value
    if (first.measure or second.measure) and "time" in (first.value.kind, second.value.kind):
        return False
    return not _forms(first).isdisjoint(_forms(second))


def _forms(figure: Quantity) -> set[object]:
    """The ways to give a value: "six" answers for 6 pm, and so does 18:00."""
    kind, value = figure.value[:2]
    if kind == "date":
        return {value[-5:]}
    if kind == "time":
        hour = int(value[:2]) % 12 or 12
        return {Decimal(hour) if value.endswith(":00") else Decimal(f"{hour}.{value[3:]}")}
    return {Decimal(value)}


def _allows(figure: Quantity, other: Quantity) -> bool:
    """Whether two figures that differ can both be true, since one is a limit or is rough."""
    if not (figure.size and other.size) or (other.measure not in ("", figure.measure)):
        return False
    mine, theirs = figure.size, other.size
    if not other.measure:
        mine = Decimal(figure.value.value)
    apart = abs(mine - theirs) / max(abs(mine), abs(theirs))
    if figure.measure == other.measure == "duration" and apart <= _CALENDAR:
        numbers = Decimal(figure.value.value), Decimal(other.value.value)
        if mine / numbers[0] != theirs / numbers[1]:
            return True
    if "roughly" in figure.marks | other.marks and apart <= _ROUGHLY:
        return True
    limits = [each.marks & {"at_most", "at_least"} for each in (figure, other)]
    if all(limits):
        return False
    under, over = ("at_most", "at_least") if theirs < mine else ("at_least", "at_most")
    return under in limits[0] or over in limits[1]


def _is_rival(point: _Text, figure: Quantity, said: _Text, other: Quantity) -> bool:
    """Whether `other` stands where `figure` should."""
    if other.value.value == figure.value.value:
        return True
    if not _is_alike(figure, other):
        return False
    ends = [match.end() for match in _SENTENCE_END.finditer(said.lower)]
    start = max((end for end in ends if end <= other.value.start), default=0)
    end = min((end for end in ends if end > other.value.start), default=len(said.lower))
    subject = _stems(point.lower)
    is_only = len(said.figures) == 1
    return is_only or not subject or not subject.isdisjoint(_stems(said.lower[start:end]))


def _is_alike(figure: Quantity, other: Quantity) -> bool:
    """Whether they measure the same. A bare one is mostly a pronoun."""
    if other.value.value == "1" and not other.measure:
        return False
    return (figure.value.kind, figure.measure) == (other.value.kind, other.measure)


def _is_swapped(point: _Text, figure: Quantity, said: _Text, same: Sequence[Quantity]) -> bool:
    """Whether the figure is given to another thing, and its own thing is given another figure."""
    label, subject = _label(point, figure), _stems(point.lower)
    labels = [_label(said, each) for each in same]
    if not (label and figure.measure and all(labels)) or any(label & each for each in labels):
        return False
    priced = (*_MONEY, "percent")
    return any(
        (other.measure == figure.measure or {other.measure, figure.measure} <= set(priced))
        and not _equal(other, figure)
        and not other.marks
        and label <= (theirs := _label(said, other)) <= subject
        and not any(theirs & each for each in labels)
        for other in said.figures
    )


def _label(text: _Text, figure: Quantity) -> set[str]:
    """The words that name a figure: those before it in its clause."""
    before = _SENTENCE_END.split(text.lower[max(figure.value.start - 80, 0) : figure.value.start])
    return _stems(pattern("and").split(before[-1])[-1])


def _stems(lower: str) -> set[str]:
    """How each word with a meaning of its own begins."""
    words = (word for word in normalize(lower).split() if word.isalpha() and word not in FUNCTION)
    return {word[:2] if has_hangul(word) else word[:4] for word in words if len(word) > 1}
