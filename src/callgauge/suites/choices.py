"""Checking the words that a user picks a setting by, alike in every suite."""

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import get_args

from callgauge.errors import UsageError
from callgauge.messages import msg


def check_choice(name: str, value: object, kind: object, optional: bool = False) -> None:
    """Refuse a value that is not one of the `Literal` type `kind`."""
    if value not in get_args(kind) and not (optional and value is None):
        choices = reduce(lambda one, other: msg("{one} or {other}", one, other), get_args(kind))
        raise UsageError(msg("the {name} must be {choices}, not {value!r}", name, choices, value))


def listed(given: str | Iterable[str]) -> list[str]:
    """The names in an option that can repeat, or hold several with commas between."""
    items = [given] if isinstance(given, str) else given
    return [name.strip() for item in items for name in item.split(",")]


def picked(given: str | Iterable[str], known: Sequence[str], what: str) -> list[str]:
    """Those of `known` that are named, however they are spelled; `all` names them all."""
    spellings = {_plain(name): [name] for name in known} | {"all": list(known)}
    chosen: set[str] = set()
    for name in listed(given):
        if _plain(name) not in spellings:
            raise UsageError(
                msg(
                    "there is no {what} {name!r}; choose from {names}", what, name, ", ".join(known)
                )
            )
        chosen.update(spellings[_plain(name)])
    return [name for name in known if name in chosen]


def _plain(name: str) -> str:
    return name.lower().replace("-", "").replace("_", "")
