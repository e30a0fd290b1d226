"""The times that people and exports write beside a turn."""

import re
from typing import NamedTuple

from callgauge.messages import msg
from callgauge.sources import names
from callgauge.sources.fields import MILLISECONDS, epoch_seconds, iso_seconds
from callgauge.sources.table import Row

_CLOCK = re.compile(r"(?:(\d{1,2}):)?(\d{1,3}):(\d\d(?:[.,]\d+)?)")
_WITH_UNIT = re.compile(rf"([\d.,]+) ?(ms|{names.pattern('seconds')})")
_DATED = re.compile(r"(\d{4})[-./] ?(\d\d?)[-./] ?(\d\d?)\.?[ T](\d\d?)(:.*)")
_IN_MILLISECONDS = re.compile(r"(ms|msec|millis|milliseconds)\W*$")
_IN_SECONDS = re.compile(rf"{names.pattern('seconds_heading')}\W*$")
# A number this large counts from 1970, and not from the call's start.
_EPOCH_S = 1e9


class Stamp(NamedTuple):
    """A time in seconds. It is `bare` where neither it nor its column names the unit."""

    seconds: float
    bare: bool = False


def stamp(row: Row, column: str) -> Stamp:
    """Read `3.5`, `3500ms`, `00:03.5`, `0:00:03,500`, a time since 1970, or a date and time."""
    text = row.text(column)
    if clock := _CLOCK.fullmatch(text):
        hours, minutes, seconds = (float(part.replace(",", ".")) for part in clock.groups("0"))
        return Stamp(hours * 3600 + minutes * 60 + seconds)
    if dated := _DATED.fullmatch(text):
        try:
            return Stamp(iso_seconds("{}-{:0>2}-{:0>2}T{:0>2}{}".format(*dated.groups())))
        except ValueError as error:
            raise row.error(
                msg("{column} is {text!r}, which is no date and time", column, text)
            ) from error
    written, unit = found.groups() if (found := _WITH_UNIT.fullmatch(text)) else (text, "")
    number = row.parse_number(written, column)
    if number > _EPOCH_S:
        return Stamp(epoch_seconds(number))
    if unit == "ms" or _IN_MILLISECONDS.search(column):
        return Stamp(number * MILLISECONDS)
    return Stamp(number, bare=not (unit or _IN_SECONDS.search(column)))
