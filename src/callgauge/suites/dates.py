"""Dates and times in a manifest's cells, as people and spreadsheets write them."""

import re
from collections.abc import Collection, Sequence
from datetime import datetime

from callgauge.locales import any_of, regex

DATE = re.compile(
    r"(\d{4}|\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d?)\.?"
    rf"(?:[T ]+({any_of('numbers', 'calendar.before')})? ?(\d\d?):(\d\d)(?::(\d\d))?.*?([AP]M)?)?"
)
# Where the year, the month and the day stand. Excel saves a date in its own country's order.
_ORDERS = ((0, 1, 2), (2, 0, 1), (2, 1, 0))


def read_times(values: Collection[str]) -> dict[str, datetime]:
    """The time of each value, if all of them are times, and read one way only."""
    whole = [reading for order in _ORDERS if (reading := _reading(values, order))]
    return whole[0] if whole and whole[0] == whole[-1] else {}


def _reading(values: Collection[str], order: Sequence[int]) -> dict[str, datetime]:
    times = {}
    for value in values:
        if (time := _time(value, order)) is None:
            return {}
        times[value] = time
    return times


def _time(value: str, order: Sequence[int]) -> datetime | None:
    """The time as it is written: a centre's day runs by its own clock."""
    if not (match := DATE.fullmatch(value)):
        return None
    *date, half_before, hour, minute, second, half_after = match.groups()
    year, month, day = (date[place] for place in order)
    if len(year) < 4:
        return None
    hour = int(hour or 0)
    if half := half_before or half_after:
        hour = hour % 12 + 12 * bool(regex("numbers", "calendar.late").match(half.lower()))
    try:
        return datetime(int(year), int(month), int(day), hour, int(minute or 0), int(second or 0))
    except ValueError:
        return None
