"""The times that a text names, as sets of dates, weekdays and minutes that code can compare."""

import datetime
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import Literal, NamedTuple

from callgauge.customer.wording import form
from callgauge.language.numbers import Value, find_values
from callgauge.language.numerals import prepare
from callgauge.language.text import compose
from callgauge.locales import all_lists

# A date is its month times 100 plus its day; `ahead` counts days from today.
Axis = Literal["date", "weekday", "ahead", "minute"]

_ALL: dict[Axis, Sequence[int]] = {
    "date": [100 * month + day for month in range(1, 13) for day in range(1, 32)],
    "weekday": range(7),
    "ahead": range(2),
    "minute": range(24 * 60),
}
_NOON, EVENING = 12 * 60, 17 * 60
_WORDS: dict[str, tuple[Axis, Sequence[int]]] = {
    "workdays": ("weekday", range(5)),
    "weekend": ("weekday", range(5, 7)),
    "today": ("ahead", [0]),
    "tomorrow": ("ahead", [1]),
    "morning": ("minute", range(_NOON)),
    "afternoon": ("minute", range(_NOON, EVENING + 60)),
    "evening": ("minute", range(EVENING, 24 * 60)),
    "noon": ("minute", [_NOON]),
}
# Said with no half of the day, a time before this is in the afternoon.
_OPENING = 7 * 60
# The parts of one time lie no more than this many characters apart.
_NEAR = 16


class _Mention(NamedTuple):
    axis: Axis
    values: frozenset[int]
    start: int
    end: int
    either_half: bool = False


@dataclass(frozen=True)
class When:
    """One time, such as "Friday at 3" or "mornings". An axis that it does not name is open.

    Attributes:
        words: As it was said.
    """

    axes: dict[Axis, frozenset[int]]
    words: str

    @property
    def is_exact(self) -> bool:
        """Whether it names one date or one minute."""
        return any(len(self.axes.get(axis, ())) == 1 for axis in ("date", "minute"))

    def meets(self, other: "When") -> bool:
        """Whether one moment could be both."""
        return all(self.axes[axis] & other.axes[axis] for axis in self.axes.keys() & other.axes)

    def lies_in(self, other: "When") -> bool:
        return all(axis in self.axes and self.axes[axis] <= own for axis, own in other.axes.items())


def whens(
    text: str, today: datetime.date | None = None, late: frozenset[int] = frozenset()
) -> list[When]:
    """The times that `text` names. In "Monday at 9 or 11", both are on Monday.

    Args:
        today: With it, a date has a weekday, and "tomorrow" a date.
        late: Minutes of the evening that a bare "eight" is taken to mean.
    """
    text = compose(text)
    lower = prepare(text)
    groups: list[list[_Mention]] = []
    for mention in _spans(lower, sorted(_mentions(lower), key=lambda one: one.start)):
        if groups and _continues(lower, groups[-1], mention):
            groups[-1].append(mention)
        else:
            groups.append([mention])
    found = [_when(text, group, late) for group in groups]
    # "How can I help you today?" names no time.
    found = [one for one in found if one.axes != {"ahead": {0}}]
    return [_dated(one, today) if today else one for one in _shared(found)]


def _mentions(lower: str) -> Iterator[_Mention]:
    values = find_values(lower)
    for value in values:
        if mention := _figure(lower, value):
            yield mention
    for pattern, axis, held in _words():
        for match in pattern.finditer(lower):
            if not any(value.start <= match.start() < value.end for value in values):
                yield _Mention(axis, held, *match.span())


@cache
def _words() -> list[tuple[re.Pattern[str], Axis, frozenset[int]]]:
    weekdays = all_lists("customer")["times"]["weekdays"]
    return [
        *((re.compile(day), "weekday", frozenset([n % 7])) for n, day in enumerate(weekdays)),
        *((form(f"times.{name}"), axis, frozenset(held)) for name, (axis, held) in _WORDS.items()),
    ]


def _figure(lower: str, value: Value) -> _Mention | None:
    kind, figure, start, end = value
    if kind == "date":
        return _Mention("date", frozenset([int(figure[-5:].replace("-", ""))]), start, end)
    if kind == "time":
        minute = 60 * int(figure[:2]) + int(figure[3:])
        is_open = 60 <= minute < _NOON and not form("times.early").search(lower[start:end])
        return _Mention("minute", frozenset([minute]), start, end, is_open)
    if not figure.isdecimal() or not 1 <= int(figure) <= 31:
        return None
    number = int(figure)
    if _before("day_before", lower, start) and (unit := form("times.day_after").match(lower, end)):
        if lower[start:end] in ("first", "second", "third"):
            return None
        return _Mention("date", frozenset(range(100 + number, 1300, 100)), start, unit.end())
    follows = _before("hour_before", lower, start) or re.search(
        rf"\bat [\w:.]+,? (?:{form('forms.list').pattern}) $|\b(?:between|from) [\w:]+ \w+ $",
        lower[:start],
    )
    if number <= 12 and follows and form("times.hour_after").match(lower, end):
        return _Mention("minute", frozenset([60 * number]), start, end, number < 12)
    return None


def _before(name: str, lower: str, place: int) -> re.Match[str] | None:
    return form(f"times.{name}", "$").search(lower, max(place - 20, 0), place)


def _spans(lower: str, mentions: Sequence[_Mention]) -> Iterator[_Mention]:
    """The mentions, with "from 2 to 5" as one, and "after 3" as all that comes after it."""
    is_taken = False
    for first, second in pairwise([*mentions, None]):
        assert first
        if is_taken:
            is_taken = False
            continue
        axis, low, high = first.axis, min(_likely(first)), max(_likely(first))
        gap = lower[first.end : second.start] if second and second.axis == axis else None
        start, end = first.start, first.end
        # "Move it from the 4th to the 16th" names two dates.
        if second and gap and _is_span(lower, first, gap):
            is_taken, high, end = True, max(_likely(second)), second.end
        elif len(first.values) > 1 and axis != "minute":
            yield first
            continue
        elif (word := _before("from_before", lower, start)) and axis == "minute":
            high, start = _ALL[axis][-1], word.start()
        elif word and "from" not in word[0]:
            low, high, start = high + 1, _ALL[axis][-1], word.start()
        elif word := form("times.from_after").match(lower, end):
            high, end = _ALL[axis][-1], word.end()
        elif word := _before("until_before", lower, start):
            low, high, start = 0, low - ("by" not in word[0]), word.start()
        elif word := form("times.until_after").match(lower, end):
            low, high, end = 0, low - ("전" in word[0]), word.end()
        else:
            yield first
            continue
        if held := frozenset(one for one in _ALL[axis] if low <= one <= high):
            yield _Mention(axis, held, start, end)


def _is_span(lower: str, first: _Mention, gap: str) -> bool:
    if _before("between", lower, first.start) and form("forms.list").search(gap):
        return True
    return first.axis != "date" and form("times.to").fullmatch(gap) is not None


def _likely(mention: _Mention) -> frozenset[int]:
    if mention.either_half and min(mention.values) < _OPENING:
        return frozenset(minute + _NOON for minute in mention.values)
    return mention.values


def _both_halves(mention: _Mention) -> frozenset[int]:
    return mention.values | {minute + _NOON for minute in mention.values if mention.either_half}


def _continues(lower: str, group: Sequence[_Mention], mention: _Mention) -> bool:
    """Whether a mention says more of the time before it, as "at 3" does of "Friday"."""
    gap = lower[group[-1].end : mention.start]
    if len(gap) > _NEAR or form("forms.list").search(gap) or re.search(r"[?!;\n]|\w\w\. ", gap):
        return False
    same = [_both_halves(one) for one in group if one.axis == mention.axis]
    return all(values & _both_halves(mention) for values in same)


def _when(text: str, group: Sequence[_Mention], late: frozenset[int]) -> When:
    axes: dict[Axis, frozenset[int]] = {}
    for mention in sorted(group, key=lambda one: one.either_half):
        known = axes.get(mention.axis)
        values = _both_halves(mention) & (known or late) if mention.either_half else None
        values = values or _likely(mention)
        axes[mention.axis] = values & known if known else values
    return When(axes, text[group[0].start : group[-1].end])


def _shared(found: Sequence[When]) -> Iterator[When]:
    """A time with no day is on the last day named; a day with no time has the last time, if one."""
    day: dict[Axis, frozenset[int]] = {}
    timed = [one for one in found if "minute" in one.axes]
    for one in found:
        if one.axes.keys() != {"minute"}:
            day = {axis: held for axis, held in one.axes.items() if axis != "minute"}
        shared = day | one.axes
        if timed == list(found[-1:]) and len(timed[0].axes) > 1:
            shared.setdefault("minute", timed[0].axes["minute"])
        yield replace(one, axes=shared)


def _dated(when: When, today: datetime.date) -> When:
    year = (today + datetime.timedelta(ahead) for ahead in range(366))
    dates, ahead = when.axes.get("date", ()), when.axes.get("ahead", ())
    days = (d for n, d in enumerate(year) if n in ahead or 100 * d.month + d.day in dates)
    if len(dates) > 1 or not (day := next(days, None)):
        return when
    known = {"date": frozenset([100 * day.month + day.day]), "weekday": frozenset([day.weekday()])}
    return replace(when, axes=known | when.axes)  # type: ignore[arg-type]
