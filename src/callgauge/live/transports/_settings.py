"""Turning `--param NAME=VALUE` into the nested JSON that sets up a session."""

import json
from collections.abc import Mapping
from typing import Any, TypeVar

from callgauge.errors import UsageError
from callgauge.live.transport import Dial
from callgauge.messages import msg

T = TypeVar("T")

# Where in the JSON each parameter goes, and its type; or each word that it takes, and its value.
Settings = Mapping[str, tuple[tuple[str, ...], type | Mapping[str, object]]]

_EXPECTED = {int: msg("a whole number"), float: msg("a number"), bool: msg("true or false")}


def filled_in(tree: dict[str, Any], settings: Settings, dial: Dial) -> dict[str, Any]:
    """`tree`, with each of the settings that the user gave."""
    for name in filter(settings.__contains__, dial.parameters):
        (*path, last), kind = settings[name]
        place = tree
        for step in path:
            place = place.setdefault(step, {})
        place[last] = (
            value(dial, name, kind) if isinstance(kind, type) else one_of(dial, name, kind)
        )
    return tree


def value(dial: Dial, name: str, kind: type, default: str = "") -> Any:
    text = dial.parameters.get(name, default)
    if kind is str:
        return text
    try:
        found = json.loads(text.lower())
    except ValueError:
        found = None
    if type(found) is not kind and (type(found), kind) != (int, float):
        raise UsageError(msg("--param {name} takes {expected}", name, _EXPECTED[kind]))
    return found


def one_of(dial: Dial, name: str, choices: Mapping[str, T], default: str = "") -> T:
    if (word := dial.parameters.get(name, default).lower()) not in choices:
        raise UsageError(msg("--param {name} is one of {names}", name, ", ".join(choices)))
    return choices[word]


def all_but(dial: Dial, *settings: str) -> dict[str, str]:
    """The other parameters, where a protocol passes them on to the agent as its variables."""
    return {name: text for name, text in dial.parameters.items() if name not in settings}
