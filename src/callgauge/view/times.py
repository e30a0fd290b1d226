"""When a call was made, by the clock on the wall: seconds since 1970, as though that were UTC."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from callgauge.addresses import is_address
from callgauge.runs.run import Record, Run
from callgauge.suites.dates import DATE

_IN_NAME = re.compile(
    r"(?<!\d)(20\d\d)[-_./]?(\d\d)[-_./]?(\d\d)"
    r"(?:[T_ ./-]?(\d\d)[-_:.h]?(\d\d)(?:[-_:.m]?(\d\d))?)?(?![\da-f])"
)
# Asterisk's unique id, or milliseconds. Ten digits alone may be a phone number.
_UNIX_IN_NAME = re.compile(r"(?<!\d)(1\d{9})(?:\.\d+|\d{3})(?!\d)")
_UNIX_CELL = re.compile(r"(1\d{9})(?:\.\d+|\d{3})?")
_OF_TIME = re.compile(r"start|time|date|created|_at$")
# A smaller time in a log counts from the start of its call or its process.
_EARLIEST = 1e9
# On Windows, `fromtimestamp` fails for a time before this.
_EPOCH = datetime(1970, 1, 1)


def seconds(moment: datetime) -> float:
    return moment.replace(tzinfo=UTC).timestamp()


def written(wall_s: float) -> str:
    return f"{_EPOCH + timedelta(seconds=wall_s):%Y-%m-%d %H:%M:%S}"


def stated_time(cells: Mapping[str, str]) -> str | None:
    """The cell that best tells when the call began. It is read with those of the run's others."""
    found: list[tuple[bool, bool, int, str]] = []
    for name, value in cells.items():
        if (unix := _UNIX_CELL.fullmatch(value)) and _OF_TIME.search(name):
            value = written(_local(int(unix[1])))
        if DATE.fullmatch(value):
            found.append(("start" not in name, ":" not in value, len(found), value))
    return min(found)[-1] if found else None


def own_time(run: Run, record: Record) -> tuple[float, str]:
    """A call's time where no manifest gives one, and what it was taken from."""
    if run.command == "analyze":
        if _EARLIEST < (logged := record.get("log_started") or 0) < time.time():
            return _local(logged), "log"
        if named := _in_name(record["id"]) or _in_name(Path(record["source"]).name):
            return named, "name"
        if stamp := next(iter(record["origin"].get("stamps", ())), None):
            return _local(stamp[1] / 1e9), "file"
        if not is_address(file := next(iter(record["origin"]["audio"]), record["source"])):
            with suppress(OSError, ValueError):
                return _local(Path(file).stat().st_mtime), "file"
    return run_time(run), "run"


def run_time(run: Run) -> float:
    with suppress(ValueError):
        return seconds(datetime.fromisoformat(run.started))
    return 0.0


def _in_name(name: str) -> float | None:
    for match in _IN_NAME.finditer(name):
        with suppress(ValueError):
            year, month, day, hour, minute, second = (int(part or 0) for part in match.groups())
            if (moment := datetime(year, month, day, hour, minute, second)).year <= _this_year():
                return seconds(moment)
    if (unix := _UNIX_IN_NAME.search(name)) and int(unix[1]) < time.time():
        return _local(int(unix[1]))
    return None


def _this_year() -> int:
    return time.localtime().tm_year


def _local(unix_s: float) -> float:
    return seconds(datetime.fromtimestamp(max(unix_s, 0)))
