"""Walking a JSON document so that whatever is wrong is named by its place."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

from callgauge.audio.files import MAX_DURATION_S
from callgauge.call import Language, Word
from callgauge.errors import InputError
from callgauge.messages import joined, msg
from callgauge.sources import names
from callgauge.sources.text import MAX_NUMBER

MILLISECONDS = 0.001
# No epoch time in seconds is this large, so one that is counts in thousandths or less.
_EPOCH_LIMIT_S = 1e11


def epoch_seconds(time: float) -> float:
    """A time since 1970 in seconds, whether it was in seconds, or milli-, micro- or nanoseconds."""
    while time > _EPOCH_LIMIT_S:
        time /= 1000
    return time


def iso_seconds(text: str) -> float:
    """An ISO 8601 time in seconds since the epoch, taken as UTC where it names no zone."""
    moment = datetime.fromisoformat(text)
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


@lru_cache(maxsize=1024)
def _snake_case(key: str) -> str:
    return re.sub("(?<=[a-z])[A-Z]", r"_\g<0>", key).lower() if key[:1].islower() else key


class Field:
    """A value in a document, or the absence of one. It is true where it holds something.

    A key in camelCase is also found in snake_case, which is how Python SDKs dump their objects.
    """

    __slots__ = ("_key", "_parent", "value")

    def __init__(self, value: Any, parent: "Field | Path", key: str | int = "") -> None:
        self.value = value
        self._parent = parent
        self._key = key

    def __getitem__(self, key: str) -> "Field":
        if isinstance(self.value, dict):
            value = self.value.get(key)
            return Field(self.value.get(_snake_case(key)) if value is None else value, self, key)
        if self.value is None:
            return Field(None, self, key)
        raise self.wrong(msg("an object"))

    def __iter__(self) -> Iterator["Field"]:
        if not isinstance(self.value, list):
            raise self.wrong(msg("a list"))
        return (Field(item, self, place) for place, item in enumerate(self.value))

    def __bool__(self) -> bool:
        return self.value not in (None, "", [], {})

    def has(self, *keys: str | int) -> bool:
        """Whether something lies at the end of these keys and indices. It never raises."""
        value = self.value
        for key in keys:
            if isinstance(key, int):
                value = value[key] if isinstance(value, list) and key < len(value) else None
            elif isinstance(value, dict):
                value = value[key] if key in value else value.get(_snake_case(key))
            else:
                return False
        return value is not None

    def either(self, *keys: str) -> "Field":
        """The first of these fields that is there, else the first."""
        return self[next((key for key in keys if self.has(key)), keys[0])]

    def each(self) -> list["Field"]:
        """The items of a list that may be absent."""
        return [] if self.value is None else list(self)

    def first(self) -> "Field":
        """The first item of a list."""
        return next(iter(self), Field(None, self, 0))

    def text(self) -> str:
        if not isinstance(self.value, str):
            raise self.wrong("text")
        return self.value.strip()

    def label(self) -> str:
        """A name or a whole number as text; "" where it is absent."""
        value = self.value
        if isinstance(value, int) or (isinstance(value, float) and value.is_integer()):
            return str(int(value))
        return "" if value is None else self.text()

    def keyword(self) -> str:
        """A label that is one of a fixed few, such as a role, in lower case."""
        return names.keyword(self.label())

    def language(self) -> Language | None:
        """The language that a label stands for, if callgauge knows it."""
        return names.language(self.label())

    def number(self) -> float:
        """A number, also one written as text."""
        try:
            if not isinstance(self.value, bool) and abs(number := float(self.value)) < MAX_NUMBER:
                return number
        except (TypeError, ValueError, OverflowError):
            pass
        raise self.wrong(msg("a number"))

    def number_or_none(self) -> float | None:
        """A number that may be absent."""
        return None if self.value is None else self.number()

    def moment(self) -> float | None:
        """A time since 1970 in seconds, whichever unit it was written in."""
        return None if self.value is None else epoch_seconds(self.number())

    def seconds(self, unit_s: float = 1.0) -> float:
        """A time in the call, given in units of `unit_s`."""
        return self.within_call(self.number() * unit_s)

    def within_call(self, seconds: float) -> float:
        """`seconds`, which were read from this field, if they can be a time in a call."""
        if not 0 <= seconds <= MAX_DURATION_S:
            raise self.wrong(
                msg("a time within {most} hours of the call's start", MAX_DURATION_S // 3600)
            )
        return round(seconds, 3)

    def word(self, start: str, end: str, text: str, unit_s: float = 1.0) -> Word:
        """The word whose times and text lie under these keys."""
        return self.spanning(
            self[start].seconds(unit_s), self[end].seconds(unit_s), self[text].text()
        )

    def spanning(self, start: float, end: float, text: str) -> Word:
        """The word that this field describes."""
        if end < start:
            raise self.error(msg("ends at {end:g} s, before it starts at {start:g} s", end, start))
        return Word(start, end, text)

    def check_finished(self) -> None:
        """Refuse the document where this field is the status of an unfinished job."""
        if self and self.keyword() != "completed":
            raise self.error(msg("is {label!r}: the transcription did not finish", self.label()))

    def wrong(self, expected: str) -> InputError:
        """The error for a value that is not what it should be. It never quotes the value."""
        if self.value is None and isinstance(self._parent, Field) and self._parent.value is None:
            return self._parent.wrong("there")
        return self.error(
            msg("is missing") if self.value is None else msg("should be {expected}", expected)
        )

    def error(self, fault: str) -> InputError:
        steps: list[object] = []
        field = self
        while isinstance(field._parent, Field):
            steps[:0] = [f"[{field._key}]"] if isinstance(field._key, int) else [".", field._key]
            field = field._parent
        place = joined("", steps[1:] if steps[:1] == ["."] else steps) or msg("the document")
        return InputError(field._parent, joined(" ", (place, fault)))

    @property
    def path(self) -> Path:
        """The file that the document came from."""
        return self._parent.path if isinstance(self._parent, Field) else self._parent
