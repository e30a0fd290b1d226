"""A tool's parameters, as an agent is shown them and as its arguments are read."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, time
from typing import Any

from callgauge.language.values import canonical
from callgauge.scenario.tasks import Cell, Parameter, Row, Tool

# Longer than any address or note; an agent that sends more is running on.
MAX_ARGUMENT_CHARS = 2000


class BadArgumentsError(ValueError):
    """The arguments do not suit the tool. The message is for the agent."""


def definition(tool: Tool) -> dict[str, Any]:
    """The tool as a function for a model, with a JSON Schema of its parameters."""
    return {
        "name": tool.name,
        "description": tool.description,
        "parameters": {
            "type": "object",
            "properties": {name: _schema(each) for name, each in tool.parameters.items()},
            "required": list(tool.parameters),
            "additionalProperties": False,
        },
    }


def read_arguments(tool: Tool, given: Mapping[str, Any]) -> Row:
    """The arguments, each in the one form that its type has.

    Raises:
        BadArgumentsError: One is missing, unknown or malformed.
    """
    if set(given) != set(tool.parameters):
        raise BadArgumentsError(f"{tool.name} takes: {', '.join(tool.parameters) or 'nothing'}")
    row: Row = {}
    for name, parameter in tool.parameters.items():
        value = given[name]
        if type(value) in (str, int, float) and len(str(value)) <= MAX_ARGUMENT_CHARS:
            with suppress(ValueError):
                row[name] = _read(parameter, str(value).strip())
        if name not in row:
            raise BadArgumentsError(f"{name} must be {_form(parameter)}")
    return row


def _schema(parameter: Parameter) -> dict[str, Any]:
    schema: dict[str, Any] = {
        "type": "number" if parameter.type == "number" else "string",
        "description": f"{parameter.description} ({_form(parameter)})".strip(),
    }
    if parameter.choices:
        schema["enum"] = list(parameter.choices)
    if parameter.type == "digits":
        schema["pattern"] = f"^[0-9]{{{parameter.length or '1,'}}}$"
    if parameter.type == "date":
        schema["format"] = "date"
    if parameter.type == "time":
        schema["pattern"] = "^[0-9]{2}:[0-9]{2}$"
    return schema


def _form(parameter: Parameter) -> str:
    if parameter.choices:
        return f"one of {', '.join(parameter.choices)}"
    return {
        "text": "text",
        "digits": "1 digit" if parameter.length == 1 else f"{parameter.length or 'only'} digits",
        "number": "a number",
        "date": "a date as YYYY-MM-DD",
        "time": "a 24-hour time as HH:MM",
    }[parameter.type]


def _read(parameter: Parameter, text: str) -> Cell:
    if parameter.choices:
        options = [canonical(choice) for choice in parameter.choices]
        return parameter.choices[options.index(canonical(text))]
    match parameter.type:
        case "date":
            return date.fromisoformat(text).isoformat()
        case "time":
            return time.fromisoformat(text.zfill(5)).isoformat("minutes")
        case "digits":
            digits = re.sub(r"[\s-]", "", text)
            if re.fullmatch(f"[0-9]{{{parameter.length or '1,'}}}", digits):
                return digits
        case "number":
            if re.fullmatch(r"-?[0-9]{1,15}(,[0-9]{3}){0,4}(\.[0-9]+)?", text):
                number = float(text.replace(",", ""))
                return int(number) if number.is_integer() else number
        case "text":
            if text:
                return text
    raise ValueError(text)
