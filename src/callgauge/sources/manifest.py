"""A table that gives each call its files, its sides and any metadata."""

import re
import unicodedata
from pathlib import Path

from callgauge.addresses import beside
from callgauge.audio.files import MAX_DURATION_S, parse_encoding
from callgauge.call import Language, Span, spans
from callgauge.errors import InputError, MissingFileError, UsageError
from callgauge.locales import LANGUAGES
from callgauge.messages import msg
from callgauge.sources import kinds, names
from callgauge.sources.manifest_columns import COLUMNS, FILES, HEADER, check_headings, renamed
from callgauge.sources.source import CallSource, ReadOptions
from callgauge.sources.table import NoHeaderError, Row, is_unicode_text, read_table

_NO_TRANSFER = re.compile(f"[0:.]+|{names.pattern('no')}", re.IGNORECASE)
_STRETCH = re.compile(r"([\d.,]+?)\s*[-–~]\s*([\d.,]+)")


def is_saved_as_text(path: Path) -> bool:
    """Whether a `.txt` file is a manifest, which Excel has saved as "Unicode Text"."""
    return is_unicode_text(path, HEADER)


def read_rows(path: Path) -> list[Row]:
    """The rows of a manifest, each known column under its main name."""
    try:
        rows = read_table(path, (*HEADER, "customer", "agent"))
    except NoHeaderError as error:
        cause = msg(
            "not a manifest: it has no column 'audio', 'customer_audio' or 'transcript'. A chat "
            "log needs the columns 'speaker' and 'text'"
        )
        raise InputError(path, cause) from error
    if not rows:
        raise InputError(path, msg("the manifest lists no calls"))
    return [renamed(row) for row in rows]


def files_of(row: Row) -> dict[str, Path]:
    """The files that a row names and that exist, by column. Paths start at the manifest."""
    return {c: file for c in FILES if c in row.cells and (file := named_file(row, c))}


def source_of(row: Row, options: ReadOptions) -> CallSource:
    """The call in a row. Its id is empty unless the row gives one."""
    check_headings(row)
    files = files_of(row)
    for column in FILES:
        if column in row.cells and column not in files:
            cause = msg(
                "{column} names {file!r}, and there is no such file", column, row.text(column)
            )
            missing = str(_paths(row, column)[0])
            raise MissingFileError(row.path, row.error(cause).cause, row.line, missing)
    if "audio" in files and kinds.is_transcript(files["audio"]):
        files.setdefault("transcript", files.pop("audio"))
    audio = _audio(row, files)
    language = named_language(row)
    metadata = {name: row.text(name) for name in row.cells if name not in COLUMNS}
    return CallSource(
        id=row.text("id"),
        audio=audio,
        transcript=files.get("transcript"),
        log=files.get("log"),
        customer="left" if len(audio) == 2 else _customer(row) or options.customer,
        channels=_channels(row),
        offset_s=_offset_s(row),
        encoding=_encoding(row) or options.encoding,
        language=language or options.language,
        transfer_s=_transfer_s(row),
        uninterruptible=_stretches(row),
        metadata=metadata | ({"language": language} if language else {}),
    )


def named_file(row: Row, column: str) -> Path | None:
    """The file that a cell names, if there is one. Its path starts at the table."""
    return next(filter(_exists, _paths(row, column)), None)


def _paths(row: Row, column: str) -> list[Path]:
    # Explorer's "Copy as path" adds the quotes; macOS may have stored Hangul decomposed.
    written = row.text(column).strip('"').replace("\\", "/")
    spellings = (written, *(unicodedata.normalize(form, written) for form in ("NFC", "NFD")))
    return [beside(row.path, spelling) for spelling in dict.fromkeys(spellings)]


def _exists(file: Path) -> bool:
    try:
        return file.is_file()
    except OSError:
        return False


def _audio(row: Row, files: dict[str, Path]) -> tuple[Path, ...]:
    pair = tuple(files[column] for column in ("customer_audio", "agent_audio") if column in files)
    if pair and ("audio" in files or len(set(pair)) < 2):
        raise row.error(msg("give either audio, or two files as customer_audio and agent_audio"))
    if not (pair or "audio" in files or "transcript" in files):
        raise row.error(
            msg("it names no file: give audio, customer_audio and agent_audio, or transcript")
        )
    return (files["audio"],) if "audio" in files else pair


def _customer(row: Row) -> str:
    by_channel = names.position(row.text("customer_channel"))
    return by_channel if by_channel in names.POSITIONS else names.position(row.text("customer"))


def _channels(row: Row) -> tuple[int, int] | None:
    written = [row.text(column) for column in ("customer_channel", "agent_channel")]
    if not any(written) or names.position(written[0]) in names.POSITIONS:
        return None
    customer, agent = (int(text) - 1 if re.fullmatch(r"\d{1,3}", text) else -1 for text in written)
    if min(customer, agent) < 0 or customer == agent:
        raise row.error(
            msg(
                "customer_channel must be left or right; or it and agent_channel must be two "
                "different numbers, counted from 1"
            )
        )
    return customer, agent


def _offset_s(row: Row) -> float | None:
    milliseconds = row.number("offset_ms")
    offset_s = row.number("offset_s") if milliseconds is None else milliseconds / 1000
    if offset_s and abs(offset_s) > MAX_DURATION_S:
        raise row.error(msg("an offset of {offset_s:g} s is longer than any call", offset_s))
    return offset_s


def _transfer_s(row: Row) -> float | None:
    """None where the cell holds an export's placeholder: no call is handed over as it begins."""
    if _NO_TRANSFER.fullmatch(row.text("transfer_s")) or not (seconds := row.number("transfer_s")):
        return None
    if not 0 < seconds <= MAX_DURATION_S:
        raise row.error(
            msg("transfer_s is {seconds:g}: give seconds since the call began", seconds)
        )
    return seconds


def _encoding(row: Row) -> str:
    if encoding := row.text("encoding"):
        try:
            parse_encoding(encoding)
        except UsageError as error:
            raise row.error(str(error)) from error
    return encoding


def named_language(row: Row) -> Language | None:
    """The language in a row's `language` cell; None where that is empty."""
    written = row.text("language")
    if written and not names.language(written):
        known = ", ".join(LANGUAGES)
        raise row.error(msg("language is {written!r}: it must be one of {known}", written, known))
    return names.language(written)


def _stretches(row: Row) -> tuple[Span, ...]:
    """Read `0-4.5; 30-41`, or in JSON `[[0, 4.5], [30, 41]]`."""
    written = row.text("uninterruptible")
    text = re.sub(r"\[([\d.]+),\s*([\d.]+)\],?", r"\1-\2;", written).strip("[]")
    found = []
    for part in filter(str.strip, re.split(r"[;|]|,\s", text)):
        match = _STRETCH.fullmatch(part.strip())
        edges = [row.parse_number(n, "uninterruptible") for n in match.groups()] if match else []
        if not edges or edges[0] >= edges[1]:
            raise row.error(
                msg("uninterruptible is {written!r}: write seconds as in 0-4.5; 30-41", written)
            )
        found.append(Span(*edges))
    return spans.merge(found)
