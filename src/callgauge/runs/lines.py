"""A line of `calls.jsonl`: a record, and last in it a checksum of all that comes before."""

import json
import re
from codecs import BOM_UTF8
from collections.abc import Callable
from functools import cache
from typing import Any, TypedDict
from zlib import crc32

from callgauge.messages import msg
from callgauge.runs.templates import FIELD, restore_messages, with_templates

Record = dict[str, Any]

# Several lines; with Python's own 8 kB, reading takes as long as parsing.
READ_BYTES = 1 << 18

_WITH_MESSAGES = ("notes", "faults", "excluded_cause", "unscored", "scoring", "load")
_END = b',"crc":"%08x"}'
_END_BYTES = len(_END % 0)
_HEAD = re.compile(rb'\{"id":"(?:[^"\\]|\\.)*"(?:,"stamp":"(?:[^"\\]|\\.)*")?')


def encode(record: Record) -> bytes:
    """In ASCII, so that a program that opens the file in the system's encoding reads it rightly."""
    first = {name: record[name] for name in ("id", "stamp") if name in record}
    body = json.dumps(with_templates(first | record, _WITH_MESSAGES), separators=(",", ":"))[
        :-1
    ].encode()
    return body + _END % crc32(body) + b"\n"


def is_intact(line: bytes) -> bool:
    """Whether a line is as it was written, but for what an editor does to every file."""
    start, end = len(BOM_UTF8) * line.startswith(BOM_UTF8), line.rfind(b"}") + 1
    body = memoryview(line)[start : max(start, end - _END_BYTES)]
    return line[start + len(body) :].rstrip() == _END % crc32(body)


def head(line: bytes) -> Record:
    """The `id` and any `stamp` of an intact line."""
    found = _HEAD.search(line)
    assert found
    return dict(json.loads(found[0] + b"}"))


@cache
def parser(*only: str) -> Callable[[bytes], Record]:
    """Reads the named fields, or all, of a line; ValueError if it is no JSON object."""
    from msgspec.json import Decoder

    fields = dict.fromkeys((*only, FIELD), Any)
    shape = TypedDict("shape", fields, total=False)  # type: ignore[misc]
    decode = Decoder(shape if only else dict).decode

    def parse(line: bytes) -> Record:
        try:
            try:
                record = decode(line)
            except ValueError:
                # Python's own parser also takes NaN, and file names that are not Unicode.
                record = json.loads(line)
        except (json.JSONDecodeError, RecursionError) as error:
            raise ValueError(msg("not JSON")) from error
        if not isinstance(record, dict):
            raise ValueError(msg("not a JSON object"))
        record.pop("crc", None)
        restore_messages(record)
        return record

    return parse
