"""The calls that a file holds: one or many, bare or in whatever an API or a tool wrapped them."""

import csv
import hashlib
import io
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice
from pathlib import Path
from typing import Any, NamedTuple

from callgauge.errors import InputError
from callgauge.messages import msg
from callgauge.sources import names, table
from callgauge.sources.fields import Field
from callgauge.sources.table import NoHeaderError, Row, column_name, read_table
from callgauge.sources.text import JSON_SUFFIXES, json_values, read_filled
from callgauge.sources.transcripts import columns, turns
from callgauge.sources.transcripts.columns import SAMPLE, Columns
from callgauge.sources.transcripts.formats import json_format
from callgauge.sources.transcripts.model import TYPED_SUFFIXES, Transcript

SUFFIXES = frozenset((*JSON_SUFFIXES, *TYPED_SUFFIXES, *table.SUFFIXES))

# A workflow tool's list, its item, a request, its body, a webhook, and two to spare.
_DEEPEST = 7
# A list in whose first items there is no call is one of something else.
_TRIED = 5
_CONVERSATION = re.compile(names.pattern("conversation"))


@dataclass(frozen=True, eq=False)
class Entry:
    """One call of a file, parsed but not yet read. A worker that gets it need not open the file.

    Attributes:
        body: A vendor's record, or the rows of the call's turns.
        columns: Those of the rows.
        ids: What the file calls it, the best name first.
        of_platform: As in `Transcript`.
    """

    path: Path
    body: Field | Sequence[Row]
    columns: Columns = turns.PLAIN
    ids: tuple[str, ...] = ()
    of_platform: bool = False

    @property
    def id(self) -> str:
        return next(iter(self.ids), "")

    def read(self) -> Transcript:
        if not isinstance(self.body, Field):
            return (
                turns.read(self.body, self.columns) if self.body else turns.untimed(self.path, [])
            )
        if form := json_format(self.body):
            return replace(form.read(self.body), of_platform=self.of_platform)
        raise self.body.error(msg("holds no conversation, though others in its list do"))

    def to_json(self) -> str:
        body = self.body
        return json.dumps(body.value if isinstance(body, Field) else [row.cells for row in body])

    def digest(self) -> str:
        return hashlib.sha256(self.to_json().encode()).hexdigest()

    def detached(self) -> "Entry":
        """The entry with no hold on the rest of its file, so that it is small to send."""
        body = self.body
        return replace(self, body=Field(body.value, self.path)) if isinstance(body, Field) else self


def entries_in(path: Path) -> list[Entry]:
    """The calls in a JSON file, a table or a typed transcript; none in a file of another kind.

    Raises:
        InputError: The file is unreadable, empty or broken.
    """
    text, suffix = read_filled(path), path.suffix.lower()
    if suffix in JSON_SUFFIXES:
        values = list(json_values(path, text))
        return _fullest(_within(Field(values[0] if len(values) == 1 else values, path)))
    is_typed = suffix in TYPED_SUFFIXES
    try:
        tabular = not is_typed or table.is_unicode_text(path, columns.HEADINGS)
        rows = read_table(path, columns.HEADINGS) if tabular else []
        if (found := _of_table(rows)) or columns.has_speakers(rows):
            return found
    except NoHeaderError:
        pass
    except InputError:
        # What was taken for a header may be a first turn, such as `agent,Hello`.
        if not (found := _of_lines(text, path, is_typed)):
            raise
        return found
    return _of_lines(text, path, is_typed)


def records(document: Field) -> list[Field]:
    """The platforms' call records in a document; else the document itself."""
    found = (entry.body for entry in _fullest(_within(document)) if entry.of_platform)
    return [body for body in found if isinstance(body, Field)] or [document]


def _typed(text: str, path: Path) -> list[Row]:
    from callgauge.sources.transcripts import typed  # Its patterns are slow to compile.

    return typed.rows(text, path)


def _is_conversation(value: object) -> bool:
    """Whether a cell or a field holds a whole conversation, with both sides named."""
    if not isinstance(value, str) or value.count(":") + value.count("]") < 2:
        return False
    speakers = [row.text("speaker") for row in _typed(value, Path())]
    return len({*speakers}) > 1 and any(map(names.is_speaker, speakers))


def _of_lines(text: str, path: Path, is_typed: bool) -> list[Entry]:
    if path.suffix.lower() in table.SUFFIXES:
        try:
            cells = csv.reader(io.StringIO(text), delimiter="\t" if "\t" in text else ",")
            text = "\n".join("\t".join(row) for row in cells)
        except csv.Error:
            return []
    if not (is_typed or _is_conversation(text.replace("\t", ": "))):
        return []
    return [Entry(path, rows)] if (rows := _typed(text, path)) else []


def _within(node: Field, depth: int = 0) -> list[Entry]:
    if depth > _DEEPEST or not _is_nested(node.value):
        return []
    if form := json_format(node):
        ids = tuple(filter(None, form.ids(node))) if form.ids else ()
        return [Entry(node.path, node, ids=ids, of_platform=bool(form.ids))]
    return _in_list(node, depth) if isinstance(node.value, list) else _in_object(node, depth)


def _is_nested(value: Any) -> bool:
    """Whether it is an object or a list, and not merely numbers or pairs of them."""
    if not isinstance(value, list):
        return isinstance(value, dict)
    first = value[0][:1] if value and isinstance(value[0], list) else value[:1]
    return not (first and isinstance(first[0], int | float))


def _in_list(node: Field, depth: int) -> list[Entry]:
    first = list(islice(node, _TRIED))
    listed = any((form := json_format(item)) and form.ids for item in first[:1])
    if not listed and (found := _of_messages(node.value, node.path)):
        return found
    found_in = [_within(item, depth + 1) for item in first]
    if not any(found_in):
        return []
    items = list(node)
    found_in += [_within(item, depth + 1) for item in items[_TRIED:]]
    return [
        entry
        for item, found in zip(items, found_in, strict=True)
        for entry in found or [Entry(node.path, item, ids=_ids(item))]
    ]


def _in_object(node: Field, depth: int) -> list[Entry]:
    held = {key: found for key in node.value if (found := _within(node[key], depth + 1))}
    if len(held) == len(node.value) > 1 and not any(map(_CONVERSATION.search, held)):  # by id
        return [e if e.ids else replace(e, ids=(key,)) for key in held for e in held[key]]
    texts = (v for key, v in node.value.items() if _CONVERSATION.search(key.lower()))
    found = max(
        held.values(), key=lambda found: (found[0].of_platform, len(found)), default=[]
    ) or [Entry(node.path, _typed(text, node.path)) for text in texts if _is_conversation(text)]
    if not held:
        found = found[:1]
    return [replace(found[0], ids=_ids(node))] if len(found) == 1 and not found[0].ids else found


def _named(name: str) -> tuple[str, ...]:
    return (name,) if name else ()


def _ids(node: Field) -> tuple[str, ...]:
    if not isinstance(node.value, dict):
        return ()
    plain = {key: value for key, value in node.value.items() if isinstance(value, str | int)}
    row = _row(plain, node.path, 0)
    return _named(row.text(columns.call_column([row], a_row_each=True)))


def _row(item: dict[str, Any], path: Path, place: int) -> Row:
    # LangChain keeps a message's content one level down.
    item = item["data"] | item if isinstance(item.get("data"), dict) else item
    cells = {column_name(key): value for key, value in item.items() if value not in (None, "")}
    return Row(path, place, cells)


def _of_messages(items: list[Any], path: Path) -> list[Entry]:
    """The conversations in a list whose items are turns: objects, pairs or typed lines."""
    if all(isinstance(item, str) for item in items):
        text = "\n".join(items)
        return [Entry(path, _typed(text, path))] if _is_conversation(text) else []
    if all(isinstance(item, list) and list(map(type, item)) == [str, str] for item in items):
        rows = [turns.turn(Row(path, place, {}), *pair) for place, pair in enumerate(items, 1)]
        labels = {speaker for speaker, _ in items}
        known = any(map(names.is_speaker, labels)) or len(labels) == 2 < len(items)
        return [Entry(path, rows)] if known else []
    if not all(isinstance(item, dict) for item in items):
        return []

    def as_rows(some: list[dict[str, Any]]) -> list[Row]:
        return [_row(item, path, place) for place, item in enumerate(some, 1)]

    return _of_turns(as_rows(items)) if _of_turns(as_rows(items[:SAMPLE])) else []


def _of_table(rows: list[Row]) -> list[Entry]:
    """The conversations in a table: each in one cell, or each in a run of rows."""
    cells = ((name, cell) for row in rows[:SAMPLE] for name, cell in row.cells.items())
    whole = (n for n, cell in cells if _CONVERSATION.search(n) and _is_conversation(cell))
    if (found := _of_turns(rows)) or not (column := next(whole, "")):
        return found
    call = columns.call_column(rows, a_row_each=True)
    return [
        Entry(row.path, _typed(row.text(column), row.path), ids=_named(row.text(call)))
        for row in rows
    ]


def _of_turns(rows: list[Row]) -> list[Entry]:
    if layout := columns.turn_columns(rows):
        texts = [row.cells[layout.text] for row in rows[:SAMPLE] if layout.text in row.cells]
        if sum(map(_is_conversation, texts)) > len(texts) / 2:
            return []
        return [
            Entry(part[0].path, part, layout, _named(name))
            for name, part in _by_call(rows)
            if any(layout.text in row.cells for row in part)
        ]
    sides, found = columns.side_columns(rows), []
    for name, part in _by_call(rows) if sides else ():
        cells = ((row, side) for row in part for side in row.cells if side in sides)
        said = [turns.turn(row, side, row.text(side)) for row, side in cells]
        found.append(Entry(part[0].path, said, ids=_named(name)))
    return found


def _by_call(rows: list[Row]) -> Iterator[tuple[str, list[Row]]]:
    """The rows of each conversation. A row with no id is of the one above, and a sheet is one."""
    column = columns.call_column(rows)
    for sheet, own in groupby(rows, lambda row: row.sheet):
        calls: dict[str, list[Row]] = {}
        name = sheet
        for row in own:
            name = row.text(column) or name
            calls.setdefault(name, []).append(row)
        yield from calls.items()


def _fullest(found: list[Entry]) -> list[Entry]:
    """One entry for each call, though a platform sends several webhooks about it."""
    calls: dict[object, list[Entry]] = {}
    for entry in found:
        calls.setdefault(entry.id if entry.of_platform and entry.id else entry, []).append(entry)
    return [max(same, key=fullness) if same[1:] else same[0] for same in calls.values()]


class Fullness(NamedTuple):
    """How much an entry says of its call. Of two, the greater says more."""

    worded: bool = False
    timed: bool = False
    usable: bool = False
    size: int = 0


def fullness(entry: Entry) -> Fullness:
    try:
        transcript = entry.read()
    except InputError:
        return Fullness()
    worded = any(transcript.words.values())
    usable = worded or bool(transcript.excluded)
    return Fullness(worded, worded and transcript.timed, usable, len(entry.to_json()))
