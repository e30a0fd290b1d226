"""A scenario's data as YAML that reads back the same, with its author's comments."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import yaml

from callgauge.scenario import lists
from callgauge.scenario.document import Document, Loader, parse_yaml, plain_spaces
from callgauge.scenario.faults import Place

_RULES = (*lists.FORBIDDEN, *lists.PRESCRIBED)
_OTHER_BREAKS = re.compile("[\x85\u2028\u2029]")


class _Quoted(str):
    """Text that the reader must not take for several items."""


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.Node:
        is_quoted = isinstance(text, _Quoted) or _OTHER_BREAKS.search(text)
        style = '"' if is_quoted else "|" if "\n" in text else None
        return self.represent_scalar("tag:yaml.org,2002:str", plain_spaces(text), style)


_Dumper.add_representer(str, _Dumper.represent_text)
_Dumper.add_representer(_Quoted, _Dumper.represent_text)


def to_yaml(data: dict[str, Any], source: str = "") -> str:
    """The file for `data`. Each comment of `source`, its earlier version, stays by its value."""
    text: str = yaml.dump(
        _marked(data), Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=2**31
    )
    if not (comments := list(_comments(source))):
        return text
    old, new = (_lines(parse_yaml(version, Path())) for version in (source, text))
    lines = text.split("\n")
    above = defaultdict(list)
    places = sorted(old, key=old.__getitem__)
    for line, comment in comments:
        following = bisect_left(places, line, key=old.__getitem__)
        place = places[following] if following < len(places) else None
        while place and place not in new:
            place = place[:-1]
        above[len(lines) if place is None else new[place]].append(comment)
    for line in sorted(above, reverse=True):
        indent = " " * (len(lines[line - 1]) - len(lines[line - 1].lstrip()))
        lines[line - 1 : line - 1] = [indent + comment for comment in above[line]]
    return "\n".join(lines)


def _marked(value: Any, is_rule: bool = False, is_item: bool = False) -> Any:
    if isinstance(value, dict):
        return {key: _marked(item, is_rule or key in _RULES) for key, item in value.items()}
    if isinstance(value, list):
        return [_marked(item, is_rule, is_item=True) for item in value]
    if isinstance(value, str) and (is_rule or (is_item and "\n" in value)):
        return _Quoted(value)
    return value


def _comments(text: str) -> Iterator[tuple[int, str]]:
    """Each comment with its line. They are what lies between YAML's tokens."""
    tokens: Iterator[Any] = yaml.scan(text, Loader)
    for before, after in pairwise(tokens):
        between = text[before.end_mark.index : after.start_mark.index].split("\n")
        for line, part in enumerate(between, before.end_mark.line + 1):
            if "#" in part:
                yield line, part[part.index("#") :]


def _lines(document: Document) -> dict[Place, int]:
    """The line of each value, with ids in place of indices, so that items can have moved."""

    def steps(place: Place) -> Iterator[str | int]:
        value: Any = document.data
        for step in place:
            value = value.get(step) if isinstance(value, dict) else value[step]
            is_item = isinstance(step, int) and isinstance(value, dict)
            yield str(value.get("id", step)) if is_item else step
            if not isinstance(value, dict | list) or step in _RULES or step in lists.SENTENCES:
                return

    found: dict[Place, int] = {}
    for place, line in document.lines.items():
        found.setdefault(tuple(steps(place)), line)
    return found
