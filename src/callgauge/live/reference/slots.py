"""From what was heard to a tool's argument, and from a record to words."""

import re
from collections import defaultdict
from collections.abc import Mapping
from datetime import date
from typing import Any

from callgauge.call import Language
from callgauge.language.calendar import MONTHS
from callgauge.language.numbers import find_values
from callgauge.language.text import normalize
from callgauge.locales import lists

_DIGITS = re.compile(r"\^\[0-9\]\{(\d+)\}\$")
_DATE = re.compile(r"\d{4}-(\d\d)-(\d\d)")
_TIME = re.compile(r"(\d\d):(\d\d)")
_NOON = 12


def read_slot(heard: str, schema: Mapping[str, Any], year: str) -> str | float | None:
    """The last value in `heard` that fits a parameter's JSON Schema, as a caller corrects last."""
    if "enum" in schema:
        plain = normalize(heard).replace(" ", "")
        return next((str(one) for one in schema["enum"] if normalize(one) in plain), None)
    said = defaultdict(list)
    for kind, value, _, _ in find_values(heard):
        said["figures" if kind in ("number", "digits") else kind].append(value)
    if length := _DIGITS.fullmatch(schema.get("pattern", "")):
        digits = re.sub(r"\D", "", "".join(said["figures"]))
        return digits[-int(length[1]) :] if len(digits) >= int(length[1]) else None
    if schema["type"] == "number":
        return next((float(n) if "." in n else int(n) for n in reversed(said["figures"])), None)
    if schema.get("format") == "date":
        days = [year + day[1:] if day.startswith("-") else day for day in said["date"]]
        return days[-1] if days and _is_date(days[-1]) else None
    return said["time"][-1] if said["time"] else None


def spoken_fields(fields: Mapping[str, Any], language: Language) -> dict[str, str]:
    """Each field as an agent says it. One that is missing is left out of its sentence."""
    return defaultdict(str, {name: _spoken(value, language) for name, value in fields.items()})


def _is_date(text: str) -> bool:
    try:
        date.fromisoformat(text)
    except ValueError:
        return False
    return True


def _spoken(value: object, language: Language) -> str:
    if isinstance(value, int | float):
        return f"{value:,}"
    says = lists("tasks", language)["says"]
    if day := _DATE.fullmatch(str(value)):
        month, number = map(int, day.groups())
        return str(says["date"]).format(name=MONTHS[month - 1].title(), month=month, day=number)
    if time := _TIME.fullmatch(str(value)):
        hour, minute = int(time[1]), int(time[2])
        return str(says["time" if minute else "hour"]).format(
            hour=hour % _NOON or _NOON, minute=minute, half=says["halves"][hour >= _NOON]
        )
    return str(value)
