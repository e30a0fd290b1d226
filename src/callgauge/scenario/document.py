"""A scenario file as plain data that remembers its lines, and its validation."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any, cast, get_args

import yaml
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from callgauge.call import Language
from callgauge.language.text import compose, detect_language, has_hangul, normalize
from callgauge.scenario import lists
from callgauge.scenario.faults import Fault, Place, ScenarioError, fault, is_worded
from callgauge.scenario.model import Scenario, json_schema
from callgauge.scenario.syntax import syntax_fault
from callgauge.sources.names import LANGUAGE_NAMES
from callgauge.sources.text import read_text

# Fifty times the largest built-in scenario. The count of values also bounds YAML's aliases.
MAX_CHARS = 500_000
MAX_VALUES = 50_000

# Pydantic reports a bad field of a record once for each type that it could have had.
_CELL_TYPES = ("bool", "int", "float", "function-after[_composed(), str]")

# In "Press #1 for sales", YAML would drop all but the first word as a comment.
_NUMBER_SIGN = re.compile(r" #\d")

# A line this long runs on in the next. After a shorter one comes an item that lacks its dash.
_WRAPPED_CHARS = 60
_COLON = re.compile(r"\s*:")

_LISTS = (*lists.FORBIDDEN, *lists.PRESCRIBED, *lists.SENTENCES, "reasons")
# Under these, the author chooses the keys.
_FREE_KEYS = frozenset(("arguments", "details", "has", "knows", "parameters", "set"))


@dataclass
class Document:
    """A file's content before it is known to be a scenario.

    Attributes:
        language: The language in which its faults are told.
        lines: The line of each value, by the keys and indices that lead to it.
    """

    path: Path
    language: Language
    data: dict[str, Any] = field(default_factory=dict)
    lines: dict[Place, int] = field(default_factory=dict)

    def line(self, place: Place) -> int:
        """The line of a value or, where it is absent, of what should hold it."""
        while place and place not in self.lines:
            place = place[:-1]
        return self.lines.get(place, 1)

    def fault(self, line: int | None, kind: str, place: Place = (), **facts: Any) -> Fault:
        return fault(self.path, line, self.language, kind, place, **facts)

    def error(self, line: int | None, kind: str, **facts: Any) -> ScenarioError:
        return ScenarioError([self.fault(line, kind, **facts)])


class Loader(yaml.SafeLoader):
    """Takes `[Where is it?]`, which is sound YAML, though PyYAML ends the text at the `?`."""

    def peek(self, index: int = 0) -> str:
        char: str = super().peek(index)
        return "_" if char == "?" and self.flow_level else char


def read_source(path: Path) -> str:
    return plain_spaces(read_text(path))


def plain_spaces(text: str) -> str:
    """`text` with plain spaces for those that pasting and Korean keyboards bring.

    After one of those, YAML sees no key or indentation, and Markdown no heading or item.
    """
    return re.sub("[\u00a0\u3000]", " ", text)


def read_yaml(path: Path) -> Document:
    """Read a YAML or JSON file."""
    return parse_yaml(read_source(path), path)


def parse_yaml(text: str, path: Path) -> Document:
    """Read the YAML or JSON `text`, which is or will be the content of `path`."""
    document = Document(path, "ko" if has_hangul(compose(text[:MAX_CHARS])) else "en")
    if len(text) > MAX_CHARS:
        raise document.error(None, "too_large")
    if path.suffix.lower() == ".json":
        text = text.replace("\t", " ")  # JSON may be indented with tabs, which YAML forbids.
    try:
        root = yaml.compose(text, Loader)
        if not isinstance(root, yaml.MappingNode):
            raise document.error(1, "not_scenario")
        document.data = _value(root, (), document)
    except yaml.MarkedYAMLError as error:
        raise document.error(*syntax_fault(text, error)) from error
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise document.error(line, "control_character") from error
    except RecursionError as error:
        raise document.error(None, "too_large") from error
    return document


def _value(node: yaml.Node, place: Place, document: Document) -> Any:
    document.lines.setdefault(place, node.start_mark.line + 1)
    if len(document.lines) > MAX_VALUES:
        raise document.error(None, "too_large")
    if isinstance(node, yaml.SequenceNode):
        return [_value(item, (*place, n), document) for n, item in enumerate(node.value)]
    if isinstance(node, yaml.ScalarNode):
        end = node.end_mark
        if node.style is None and _NUMBER_SIGN.match(end.buffer or "", end.pointer or 0):
            raise document.error(end.line + 1, "number_sign")
        return _scalar(node)
    mapping: dict[str, Any] = {}
    for key_node, value_node in node.value:
        key = key_node.value if isinstance(key_node, yaml.ScalarNode) else "?"
        line = key_node.start_mark.line + 1
        if (*place, key) in document.lines:
            raise document.error(line, "repeated_key", key=key)
        last = next(reversed(mapping), None)
        if value_node.value == "" and not _has_colon(key_node) and last:
            if isinstance(mapping[last], str):  # Inside braces, YAML ends a text at its comma.
                mapping[last] += f", {key}"
            continue
        document.lines[*place, key] = line
        value = _value(value_node, (*place, key), document)
        if key in _LISTS and place[:1] != ("world",) and not _FREE_KEYS.intersection(place[-1:]):
            value = _items(key, value_node, value)
        if value is not None:
            mapping[key] = value
    return mapping


def _has_colon(key: yaml.Node) -> bool:
    end = key.end_mark
    return _COLON.match(end.buffer or "", end.pointer or 0) is not None


def _items(key: str, node: yaml.Node, value: Any) -> Any:
    """A list's items as they were meant. YAML joins lines that lack a dash and a space."""
    if isinstance(value, str):
        typed = _typed(node)
        is_prose = key in lists.SENTENCES or (key in lists.PRESCRIBED and _style(node) == ">")
        return value if is_prose and not lists.has_bullet(typed) else lists.read_list(key, typed)
    if not isinstance(value, list):
        return value
    items: list[Any] = []
    for child, item in zip(node.value, value, strict=True):
        if isinstance(item, dict) and isinstance(item.get("text"), str):
            quoted = any(name.value == "text" and _style(text) for name, text in child.value)
            texts = [item["text"]] if quoted else lists.read_item(key, item["text"])
            items += [item | {"text": text} for text in texts]
            continue
        if not isinstance(item, str) or _style(child) in ("'", '"'):
            items.append(item)
            continue
        first, *others = _typed(child).strip().split("\n")
        undashed = key == "never_say" and len(first) < _WRAPPED_CHARS
        if others and (undashed or all(map(lists.has_bullet, others))):
            items += lists.read_list(key, "\n".join((first, *others)))
        else:
            items += lists.read_item(key, item)
    return items


def _style(node: yaml.Node) -> str | None:
    return getattr(node, "style", None)


def _typed(node: yaml.Node) -> str:
    """A text with the line breaks that it has in the file."""
    if _style(node) not in (None, ">"):
        return str(_scalar(cast(yaml.ScalarNode, node)))
    start, end = node.start_mark, node.end_mark
    typed = (start.buffer or "")[start.pointer : end.pointer]
    return typed.partition("\n")[2] if _style(node) else re.sub(r"^&\S+\s+", "", typed)


def _scalar(node: yaml.ScalarNode) -> Any:
    """The value as it was typed: YAML by itself reads 010 as 8, 12:30 as 750 and no as false."""
    text: str = node.value
    kind = node.tag.rpartition(":")[2]
    if kind == "null":
        return None
    if kind == "bool" and text in ("true", "false"):
        return text == "true"
    if kind in ("int", "float"):
        with suppress(ValueError):
            number = int(text) if kind == "int" else float(text)
            if str(number) == text:
                return number
    # JSON escapes an emoji as two surrogates, which YAML leaves apart.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def validate(document: Document) -> Scenario:
    """The scenario that a document describes.

    Raises:
        ScenarioError: With every fault that can be found.
    """
    data = {"id": document.path.stem, **document.data, "language": spoken(document)}
    data.pop("$schema", None)
    if data["language"] in get_args(Language):
        document.language = data["language"]
    faults = list(_duplicate_ids(document, data.get("questions"), ("questions",)))
    faults += _duplicate_ids(document, data.get("tasks"), ("tasks",))
    try:
        scenario = Scenario.model_validate(data)
    except ValidationError as error:
        faults += [_explain(document, details) for details in _root_causes(error.errors())]
    if faults:
        distinct = {str(found): found for found in faults}.values()
        raise ScenarioError(sorted(distinct, key=lambda found: found.line or 0))
    return scenario


def spoken(document: Document) -> Any:
    """The language that is stated, or else the questions', which a comment or name cannot sway."""
    if (stated := document.data.get("language")) is not None:
        return LANGUAGE_NAMES.get(normalize(str(stated)), stated)
    parts = (document.data.get(key) for key in ("questions", "checks"))
    items = [item for part in parts if isinstance(part, list) for item in part]
    asked = " ".join(str(item.get("ask", "")) for item in items if isinstance(item, dict))
    return detect_language(asked) or document.language


def _duplicate_ids(document: Document, items: Any, place: Place) -> Iterator[Fault]:
    first: dict[str, int] = {}
    for n, item in enumerate(items if isinstance(items, list) else ()):
        if not isinstance(item, dict):
            continue
        name, line = compose(str(item.get("id", ""))).strip(), document.line((*place, n, "id"))
        if name and name in first:
            yield document.fault(
                line, "duplicate_id", (*place, n, "id"), id=name, first=first[name]
            )
        first.setdefault(name, line)
        yield from _duplicate_ids(document, item.get("checkpoints"), (*place, n, "checkpoints"))


def _root_causes(errors: list[ErrorDetails]) -> Iterator[ErrorDetails]:
    """Leave out that a list is too short where that is only because its items are faulty."""
    return (error for error in errors if error["type"] != "too_short" or not error["input"])


def _explain(document: Document, error: ErrorDetails) -> Fault:
    place, kind = error["loc"], error["type"]
    if place and place[-1] in _CELL_TYPES and not error["type"].startswith(("missing", "extra")):
        place, kind = place[:-1], "not_a_cell"
    key = next((step for step in reversed(place) if isinstance(step, str)), "")
    facts = {"key": key, "value": error["input"], "problem": error["msg"], **error.get("ctx", {})}
    if kind in ("missing", "too_short", "string_too_short"):
        kind = "no_checkpoints" if key == "checkpoints" else "missing"
    elif kind == "extra_forbidden":
        close = get_close_matches(key.lower(), _known_keys(place) - {key}, n=1, cutoff=0.7)
        kind, facts["close"] = "misspelt_key" if close else "unknown_key", "".join(close)
    elif kind == "literal_error":
        facts["expected"] = str(facts["expected"]).replace(" or ", " / ")
    elif kind == "dict_type":
        kind = "model_type"
    elif not is_worded(kind):
        kind = "invalid"
    return document.fault(document.line(place), kind, place, **facts)


def _known_keys(place: Place) -> set[str]:
    """The keys that may stand beside the one at `place`."""
    schema = json_schema()
    holder = next((step for step in reversed(place[:-1]) if isinstance(step, str)), None)
    if holder is None:
        return set(schema["properties"])
    parts = (schema, *schema["$defs"].values())
    declared = str([part["properties"].get(holder) for part in parts])
    held = [part for name, part in schema["$defs"].items() if f"/{name}'" in declared]
    return {key for part in held or parts for key in part["properties"]}
