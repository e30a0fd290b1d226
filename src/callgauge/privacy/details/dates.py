"""Dates of birth and cards' expiry dates, told from other dates by the words around them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from callgauge.language.calendar import MONTH_NUMBERS, MONTHS
from callgauge.language.numerals import numerals
from callgauge.language.words import (
    FIGURES,
    LINK,
    REACH,
    Place,
    QuickPattern,
    Text,
    past_lead_in,
)
from callgauge.locales import all_lists
from callgauge.privacy import rule, terms
from callgauge.privacy.details.kind import Kind
from callgauge.privacy.identifiers import MONTH_DAY

# In characters.
_SHORT_ANSWER = 60
_MONTH = re.compile(
    rf"\b(?:{'|'.join(MONTHS)}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\b(?! (?:i|you|be)\b)"
    f"|{terms('date.month_name')}"
)
_BETWEEN = re.compile(f"{terms('date.between')}*+")
_UNIT = re.compile(
    f" ?(?:{terms('date.year')}|(?P<month>{terms('date.month')})|{terms('date.day')})"
)
_QUANTITY = re.compile(f" ?{terms('date.quantity')}")
_BIRTH, _EXPIRY = terms("date.birth"), terms("date.expiry")
_NAMED = rf"{terms('date.date')}?{LINK}?(?: (?:on|in|(?:at )?(?:the )?end of)\b)?"
_BIRTH_WORDS = ("birth birthday birthdate birthyear dob b born", terms("date.birth_keys"))
_EXPIRY_WORDS = (
    "exp expiry expiration expire expires expired expiring valid good out card",
    terms("date.expiry_keys"),
)
_BIRTH_NAMED = QuickPattern(_BIRTH + _NAMED, *_BIRTH_WORDS)
_EXPIRY_NAMED = QuickPattern(_EXPIRY + _NAMED, *_EXPIRY_WORDS)
_BORN_AFTER = QuickPattern(
    f"{terms('date.born')}| is my {_BIRTH}", _BIRTH_WORDS[0], terms("date.born_keys")
)
# With no cue, a whole date this long ago is far more often a birthday than anything else.
_OLD_YEAR = QuickPattern(
    rf"(?<![\d$])(?:19\d\d|200\d)(?P<compact>{MONTH_DAY})?(?!\d)|{terms('date.old_year')}"
    f"|(?P<short>{terms('date.short_year')})",
    english=f"{FIGURES} nineteen",
    korean=terms("date.year_keys"),
)
_SINCE = re.compile(r"\b(?:since|from|until|opened|joined|bought)\b")


class _Date(NamedTuple):
    """Numbers and months in a row, and the figures of each."""

    start: int
    end: int
    parts: tuple[str, ...]
    has_month: bool

    @property
    def is_date(self) -> bool:
        return len(self.parts) > 1 or self.has_month or len(self.parts[0]) > 3


def _dates(text: Text, start: int = 0, end: int | None = None) -> list[_Date]:
    lower = text.lower[start:end]
    for ending, readable in all_lists("masking")["date"]["endings"]:
        lower = lower.replace(ending, readable)
    found = [
        _Date(n.start, n.end, (n.digits,), has_month=False)
        for n in numerals(lower)
        if not _QUANTITY.match(lower, n.end) and lower[n.start - 1 : n.start] not in ("$", ":")
    ]
    found += [
        _Date(*m.span(), (str(MONTH_NUMBERS[m[0][:3]]),), has_month=True)
        for m in _MONTH.finditer(lower)
    ]
    dates: list[_Date] = []
    for part in sorted(found):
        unit = _UNIT.match(lower, part.end)
        if unit and unit["month"]:
            part = part._replace(has_month=True)
        stop = start + (unit.end() if unit else part.end)
        last = dates[-1] if dates else None
        if last and _BETWEEN.fullmatch(lower, min(last.end - start, part.start), part.start):
            has_month = last.has_month or part.has_month
            dates[-1] = _Date(last.start, stop, last.parts + part.parts, has_month)
        elif lower[part.start : part.end] not in ("oh", "o") or not lower.startswith(",", part.end):
            dates.append(part._replace(start=start + part.start, end=stop))
    return [date for date in dates if date.parts != ("0",)]


def _named(cue: QuickPattern, text: Text) -> Iterator[tuple[int, _Date]]:
    for match in cue.find(text):
        start = past_lead_in(text, match.end())
        for date in _dates(text, match.end(), match.end() + REACH)[:1]:
            if date.start <= start and date.is_date:
                yield match.start(), date


def _around(text: Text, place: int) -> Iterator[_Date]:
    start = text.lower.rfind(" ", 0, max(place - REACH // 2, 0)) + 1
    dates = _dates(text, max(start, place - REACH), place + REACH // 2)
    return (date for date in dates if date.start <= place <= date.end)


def _birthdays(text: Text) -> Iterator[Place]:
    yield from (date[:2] for _, date in _named(_BIRTH_NAMED, text))
    for match in _BORN_AFTER.find(text):
        yield from (date[:2] for date in _around(text, match.start()))
    for match in _OLD_YEAR.find(text):
        if _SINCE.search(text.lower, max(match.start() - 30, 0), match.start()):
            continue
        if match["compact"]:
            yield match.span()
        for date in _around(text, match.start()):
            small = sum(len(part) <= 2 for part in date.parts)
            written = re.search(r"\d[-./] ?\d\d?[-./] ?\d", text.lower[date.start : date.end])
            is_old = match["short"] or any(
                re.fullmatch(r"19|19\d\d|200\d", part) for part in date.parts
            )
            is_whole = small >= 2 and 3 + (match[0] == "nineteen") <= len(date.parts) <= 5
            if is_whole and is_old and (date.has_month or written):
                yield date[:2]


def _expiries(text: Text) -> Iterator[Place]:
    for at, date in _named(_EXPIRY_NAMED, text):
        # A plan or a coupon expires too, and on a day; a card has only a month and a year.
        if not rule("date.not_card").search(text.lower[max(at - 30, 0) : at]):
            yield date[:2]


def _answer(text: Text) -> Iterator[Place]:
    start, dates = past_lead_in(text), _dates(text, 0, 4 * REACH)
    is_plain = len(text.lower) <= _SHORT_ANSWER and any(date.is_date for date in dates)
    for date in dates:
        is_last = len(text.lower[date.end :].strip(" .")) <= 2
        opens = date.start <= start and (date.is_date or is_last)
        # Amid other talk, a day with no year is more likely that of a visit or a trip.
        has_year = len(date.parts) > 2 or any(len(part) > 3 for part in date.parts)
        if is_plain or opens or has_year:
            yield date[:2]


def long_past(text: Text) -> Iterator[Place]:
    """A whole date whose year, in two figures or four, is too long ago for a visit or a bill."""
    if not (
        _MONTH.search(text.lower) or re.search(rf"\d[-./ ]+\d|{terms('date.month')}", text.lower)
    ):
        return
    for date in _dates(text):
        is_written = re.fullmatch(r"\d+([-./ ])\d\d?\1\d+", text.lower[date.start : date.end])
        if len(date.parts) > 2 and (date.has_month or is_written):
            is_old = any(re.fullmatch(r"(?:19)?[4-9]\d|20[01]\d", part) for part in date.parts)
            if is_old and not _SINCE.search(text.lower):
                yield date[:2]


def month_and_year(text: Text) -> Iterator[Place]:
    """An answer that opens with a date and no more parts than a card's has."""
    for date in _dates(text)[:1]:
        ending = text.lower[date.start : date.end][-4:]
        has_day = re.search(rf"\d(?:st|nd|rd|th)|{terms('date.day')}", ending)
        if date.start <= past_lead_in(text) and 1 < len(date.parts) <= 3 and not has_day:
            yield date[:2]


def read_back(text: Text, known: str) -> Iterator[Place]:
    """Where the date `known` is said again, perhaps in another form."""

    def figures(date: _Date) -> set[str]:
        return {part[-2:].lstrip("0") for part in date.parts}

    parts = {part for date in _dates(Text.of(known, known)) for part in figures(date)}
    runs = " ".join(re.findall(r"\d{4,}", known))
    parts |= {pair.lstrip("0") for pair in re.findall(r"\d\d", runs)}
    for date in _dates(text, 0, 4 * REACH):
        if date.is_date and len(figures(date) & parts) >= min(len(parts), 2):
            yield date[:2]


BIRTH = Kind("birth", QuickPattern(_BIRTH, *_BIRTH_WORDS), _birthdays, _answer)
EXPIRY = Kind("expiry", QuickPattern(_EXPIRY, *_EXPIRY_WORDS), _expiries, _answer)
