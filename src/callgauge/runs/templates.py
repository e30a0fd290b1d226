"""Messages in a run folder. Their English stands where it belongs, and their templates apart.

An entry of `templates` is `[path, [template, values]]`: the keys that lead to a message, and what
it was made of. Each value is part of that English, so it shows nothing that the English does not.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import reduce
from operator import getitem
from typing import Any

from callgauge.messages import Message

FIELD = "templates"


def with_templates(document: dict[str, Any], fields: Iterable[str]) -> dict[str, Any]:
    """`document` as it is stored, with the templates of the messages in these fields."""
    found = [entry for name in fields for entry in _entries(document.get(name), (name,))]
    return document | {FIELD: found} if found else document


def restore_messages(document: dict[str, Any]) -> None:
    """Make each text a message again, unless it has been edited, and remove the templates."""
    entries = document.pop(FIELD, None)
    for entry in entries if isinstance(entries, list) else ():
        with suppress(AttributeError, LookupError, RecursionError, TypeError, ValueError):
            (*path, last), parts = entry
            holder: Any = reduce(getitem, path, document)
            if (message := _built(parts, len(holder[last]))) == holder[last]:
                holder[last] = message


def _entries(value: object, path: tuple[str | int, ...]) -> Iterator[object]:
    if isinstance(value, Message):
        yield path, _parts(value)
    elif isinstance(value, dict | list | tuple):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _entries(item, (*path, key))


def _parts(text: str) -> object:
    if not isinstance(text, Message):
        return text
    return text.template, {name: _parts(value) for name, value in text.values.items()}


def _built(parts: Any, longest: int) -> str:
    if not isinstance(parts, str):
        template, values = parts
        parts = Message(template, {name: _built(part, longest) for name, part in values.items()})
    if len(parts) > longest:
        raise ValueError("longer than its text")
    return str(parts)
