"""Dates and times of day, however they are written or spoken."""

import datetime
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from callgauge.language.numerals import Numeral
from callgauge.locales import all_lists, any_of, regex

MONTHS = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september",
    "october", "november", "december",
)  # fmt: skip
_OTHERS = all_lists("numbers")["calendar"]
MONTH_NUMBERS: dict[str, int] = {m[:3]: n for n, m in enumerate(MONTHS, 1)} | _OTHERS["months"]
_LEAP_YEAR = 2000

# These read a text whose numerals have all been put in figures.
_MONTH = rf"\b(?P<name>{'|'.join(MONTHS)}|(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\b\.?)"
_YEAR = r"(?:,? (?:of )?(?P<year>(?:19|20)(?: ?\d\d| 0[ -]\d))(?![\d-]))?"
_START, _END = r"(?<![\d$])(?<!\d[-./:])", r"(?![-./:]?\d)"
_HALF_DAY = r"(?P<after> ?[ap]\.? ?m\b\.?| in the (?:morning|afternoon|evening)| at night)"
_DATES = tuple(
    re.compile(pattern)
    for pattern in (
        rf"{_START}(?P<year>(?:19|20)\d\d)(?:[-/]|\. ?)(?P<month>\d\d?)(?:[-/]|\. ?)"
        rf"(?P<day>\d\d?){_END}",
        rf"{_START}(?P<month>\d\d?)[-/.](?P<day>\d\d?)[-/.](?P<year>(?:19|20)\d\d){_END}",
        rf"{_START}(?P<day>\d\d?)[-/.](?P<month>\d\d?)[-/.](?P<year>(?:19|20)\d\d){_END}",
        *_OTHERS["dates"],
        rf"(?<!\d)(?P<day>\d\d?)(?:th| of|th of)? {_MONTH}(?! \d\d?(?:th)?\b(?! \d\d?\b)){_YEAR}",
        rf"{_MONTH} (?:the )?(?P<day>\d\d?)(?:th)?{_END}{_YEAR}",
    )
)
_TIMES = tuple(
    re.compile(pattern)
    for pattern in (
        *_OTHERS["times"],
        rf"(?:(?P<before>{any_of('numbers', 'calendar.before')}) ?)?{_START}"
        rf"(?P<hour>\d\d?):(?P<minute>\d\d)(?::\d\d)?(?![:\d]){_HALF_DAY}?",
        rf"\b(?P<part>half past|quarter past|quarter to) (?P<hour>\d\d?)\b{_HALF_DAY}?",
        rf"{_START}(?P<hour>\d\d?)(?:[ .-](?P<minute>\d\d|0[ -]\d))?(?: o['’ ]?clock)?{_HALF_DAY}",
        # Whisper writes "four thirty" as 430, but "500 in the morning" may be a sum.
        rf"(?:(?<=\bat )|{_START}(?=\d+ ?[ap]\.? ?m\b))(?P<hour>\d\d?)(?P<minute>\d\d){_HALF_DAY}",
        rf"{_START}(?P<hour>\d\d?) o['’ ]?clock",
        r"(?<=\bat )(?P<hour>\d\d?)[ -](?P<minute>\d\d|0[ -]\d)(?![\W_]{0,3}\d)",
    )
)


class Moment(NamedTuple):
    """A date, as `2027-03-04` or with no year `--03-04`; or a time, as `15:30`."""

    kind: Literal["date", "time"]
    value: str
    start: int
    end: int


def moments(text: str, found: Sequence[Numeral]) -> list[Moment]:
    """The dates and times in prepared `text`, whose numerals are `found`."""
    # Each pair is one place, as an offset in the figures and as an offset in the text.
    figures, places, done = [], [(0, 0)], 0
    for numeral in found:
        gap = text[done : numeral.start]
        if done and not gap:
            gap = " "
        figures.append(gap + numeral.digits + "th" * numeral.ordinal)
        done = numeral.end
        places.append((places[-1][0] + len(figures[-1]), done))

    def in_text(offset: int) -> int:
        here, there = places[bisect_right(places, offset, key=lambda place: place[0]) - 1]
        return there + offset - here

    return sorted(
        (
            Moment(kind, value, in_text(start), in_text(end))
            for kind, value, start, end in _search("".join(figures) + text[done:])
        ),
        key=lambda moment: moment.start,
    )


def _search(figures: str) -> Iterator[Moment]:
    taken: set[int] = set()
    for pattern in (*_DATES, *_TIMES):
        for match in pattern.finditer(figures):
            parts = {name: part for name, part in match.groupdict().items() if part}
            value = _date(parts) if "day" in parts else _time(parts)
            if value and taken.isdisjoint(range(*match.span())):
                taken.update(range(*match.span()))
                yield Moment("date" if "day" in parts else "time", value, *match.span())


def _figures(parts: dict[str, str], name: str) -> int:
    """A part that may be read in pieces, as "nineteen oh-eight" is."""
    return int(re.sub(r"\D", "", parts.get(name, "0")))


def _date(parts: dict[str, str]) -> str | None:
    month = MONTH_NUMBERS[parts["name"][:3]] if "name" in parts else int(parts["month"])
    year = _figures(parts, "year")
    try:
        date = datetime.date(year or _LEAP_YEAR, month, int(parts["day"]))
    except ValueError:
        return None
    return date.isoformat() if year else f"--{date:%m-%d}"


def _time(parts: dict[str, str]) -> str | None:
    hour, minute = int(parts["hour"]), _figures(parts, "minute")
    if hour > 24 or minute > 59:
        return None
    half = parts.get("before") or parts.get("after")
    if half and hour <= 12:
        late, night, day = (
            bool(regex("numbers", f"calendar.{key}").search(half))
            for key in ("late", "night", "day")
        )
        hour = hour % 12 + 12 * (late or (night and 6 <= hour < 12) or (day and not 6 < hour < 12))
    minutes = (hour * 60 + minute + _OTHERS["parts"].get(parts.get("part"), 0)) % (24 * 60)
    return f"{minutes // 60:02}:{minutes % 60:02}"
