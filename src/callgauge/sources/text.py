"""The one place where a user's text file becomes a string."""

import csv
import io
import json
import re
from collections.abc import Iterator
from os import PathLike
from typing import Any

from callgauge.addresses import as_path
from callgauge.errors import InputError
from callgauge.messages import msg
from callgauge.sources.workbook import is_workbook, read_sheets

# Several times the transcript of the longest call, or a manifest of a million calls.
MAX_TEXT_BYTES = 256 << 20
# Above any time in nanoseconds since 1970, and far enough under infinity for any sum.
MAX_NUMBER = 1e20

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")

# What Korean and Western Excel and Notepad write.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp949", "cp1252")
# The words that are not ASCII, or all of a file that begins as UTF-16 does. Shown a whole table,
# chardet takes a few Korean words among English file names for Western text.
_BEYOND_ASCII = re.compile(rb"(?s)[\x80-\xff](?:(?<=\A[\xfe\xff]).*|[A-Za-z\x80-\xff]*)")
_ENDLESS = msg("it nests too deeply, or holds an endless number")
_NOT_BLANK = re.compile(r"\S")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
# An escaped backslash, a whole pair of surrogates, or else one that stands alone.
_ESCAPE = re.compile(r"(?i)(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f][\da-f]{2}")


def read_bytes(path: str | PathLike[str]) -> bytes:
    """The content of a text file or a workbook."""
    try:
        if as_path(path).stat().st_size > MAX_TEXT_BYTES:
            raise InputError(
                path, msg("too large for a text file: over {most} MB", MAX_TEXT_BYTES >> 20)
            )
        return as_path(path).read_bytes()
    except OSError as error:
        raise InputError.unreadable(path, error) from error


def read_text(path: str | PathLike[str]) -> str:
    """A file's text, with `\\n` ending its lines. A workbook gives its sheets as CSV.

    Raises:
        InputError: The file is unreadable, too large, or not text.
    """
    if not is_workbook(data := read_bytes(path)):
        return decode(path, data)
    text = io.StringIO()
    for sheet in read_sheets(path, data):
        csv.writer(text, lineterminator="\n").writerows(sheet.rows)
    return text.getvalue()


def read_filled(path: str | PathLike[str]) -> str:
    """As `read_text`, for a file that must not be blank."""
    if not (text := read_text(path)).strip():
        raise InputError(path, msg("the file is empty"))
    return text


def decode(path: str | PathLike[str], data: bytes) -> str:
    """The text in `data`, which is the content of `path`."""
    try:
        text = data.decode(_encoding(path, data))
    except UnicodeDecodeError as error:
        cause = msg("not UTF-8 text, or damaged here. Save it again as UTF-8")
        raise InputError(path, cause, data.count(b"\n", 0, error.start) + 1) from error
    if "\0" in text:
        raise InputError(path, msg("not UTF-8 text: it holds zero bytes. Save it again as UTF-8"))
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _encoding(path: str | PathLike[str], data: bytes) -> str:
    """JSON is Unicode by its standard. Any other file may be in a code page of Windows."""
    if as_path(path).suffix.lower() in JSON_SUFFIXES:
        return json.detect_encoding(data)
    if not (words := b" ".join(_BEYOND_ASCII.findall(data))):
        return "ascii"
    import chardet

    return str(chardet.detect(words, include_encodings=_ENCODINGS, compat_names=False)["encoding"])


def mend_json(text: str) -> str:
    """JSON with U+FFFD for each half of an emoji, which a cut message leaves and UTF-8 lacks."""
    if not _SURROGATE.search(text):
        return text
    return _ESCAPE.sub(lambda found: found[1] or r"\ufffd", text)


def parse_toml(text: str, path: str | PathLike[str], example: str) -> dict[str, Any]:
    """The TOML document in `text`, a line of which should look like `example`."""
    import tomllib

    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            path, msg("is not TOML: {error}. A line reads: {example}", error, example)
        ) from error
    except (RecursionError, ValueError) as error:
        raise InputError(path, msg("not usable TOML: {cause}", _ENDLESS)) from error


def parse_json(text: str, path: str | PathLike[str], first_line: int = 1) -> Any:
    """The JSON document in `text`, which begins on `first_line` of the file `path`."""
    try:
        return json.loads(mend_json(text))
    except json.JSONDecodeError as error:
        unfinished = error.pos >= len(text.rstrip()) or _stops_short(text, error)
        cause = msg("it stops part-way, as if half-written") if unfinished else error.msg.lower()
        raise InputError(
            path, msg("not valid JSON: {cause}", cause), first_line + error.lineno - 1
        ) from error
    except (RecursionError, ValueError) as error:
        raise InputError(path, msg("not usable JSON: {cause}", _ENDLESS), first_line) from error


def _stops_short(text: str, error: json.JSONDecodeError) -> bool:
    """Whether a document that began as JSON fails on its last line and is never closed."""
    return (
        error.pos > 0
        and "\n" not in text[error.pos :].rstrip()
        and (error.msg.startswith("Unterminated") or not text.rstrip().endswith(("}", "]")))
    )


def read_json(path: str | PathLike[str]) -> Any:
    """The JSON document in a file."""
    return parse_json(read_filled(path), path)


def json_values(path: str | PathLike[str], text: str) -> Iterator[Any]:
    """The JSON values that follow each other in a file."""
    decoder = json.JSONDecoder()
    text, end = mend_json(text), 0
    while start := _NOT_BLANK.search(text, end):
        try:
            value, end = decoder.raw_decode(text, start.start())
        except (RecursionError, ValueError):
            # Fails in the same place, with a message for the user.
            line = text.count("\n", 0, start.start()) + 1
            value, end = parse_json(text[start.start() :], path, line), len(text)
        yield value
