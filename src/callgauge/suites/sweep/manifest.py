"""A table of cases: a row each, of a recording or of a text to be spoken."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from callgauge import audio
from callgauge.call import Language, Samples
from callgauge.errors import InputError
from callgauge.language.text import compose, detect_language, normalize
from callgauge.messages import msg
from callgauge.sources import names
from callgauge.sources.manifest import named_file, named_language
from callgauge.sources.table import Row, read_table
from callgauge.speech.recognition import RATE
from callgauge.speech.synthesis.finishing import finish
from callgauge.suites.sampling import drawn
from callgauge.suites.sweep.cases import Case

# A case is one turn. Anything longer is a call, which `analyze` can cut into turns.
LONGEST_S = 60
LONGEST_TEXT = 600
LONGEST_PAUSE_S = 3
# Every case is held in memory, and tried dozens of times.
MOST_CASES = 2000

# Each column, then the other names that it goes by.
_COLUMNS: dict[str, list[str]] = names.WORDS["cases"]
_MEANINGS = {name: column for column, others in _COLUMNS.items() for name in (*others, column)}
_HEADER = [name for name, column in _MEANINGS.items() if column in ("audio", "text")]
_YES, _NO = names.WORDS["yes"], names.WORDS["no"]
# Excel saves "March 5" as 5-Mar.
_EXCEL_DAY = re.compile(r"^(\d\d?)-(Jan|Feb|Mar|Apr|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec)$")


def read_manifest(
    path: Path, language: Language | None, sample: int | None, seed: int
) -> tuple[list[Case], Language]:
    """The cases, and their language. Where rows name theirs, `language` picks among them.

    Raises:
        InputError: A row is wrong, or its recording cannot be used.
    """
    rows = [_renamed(row) for row in read_table(path, _HEADER)]
    if not rows:
        raise InputError(path, msg("lists no cases"))
    language = language or _only_language(path, rows)
    rows = [row for row in rows if named_language(row) in (None, language)]
    if not rows:
        raise InputError(path, msg("has no case in the language {language}", language))
    named = drawn(list(zip(_ids(rows), rows, strict=True)), sample, seed)
    if len(named) > MOST_CASES:
        raise InputError(
            path, msg("has over {most:,} cases; draw some with --sample N", MOST_CASES)
        )
    return [_case(case_id, row) for case_id, row in named], language


def _renamed(row: Row) -> Row:
    cells = {}
    for name, value in row.cells.items():
        if (column := _MEANINGS.get(name, name)) in cells:
            raise row.error(
                msg("two columns give the {column}; rename the one that does not", column)
            )
        cells[column] = value
    return replace(row, cells=cells)


def _only_language(path: Path, rows: Sequence[Row]) -> Language:
    found = Counter(named_language(row) or detect_language(row.text("text")) for row in rows)
    del found[None]
    if not found:
        raise InputError(path, msg("has no text to tell its language by; give --language"))
    # A stray "OK" among Korean lines is no second language.
    if len(found) > 1 and (any(map(named_language, rows)) or min(found.values()) > len(rows) / 10):
        cause = msg("is in Korean and English; give it a language column, and pick with --language")
        raise InputError(path, cause)
    return found.most_common(1)[0][0] or "en"


def _ids(rows: Sequence[Row]) -> list[str]:
    """Each row's own id, or else its file's name or its number, made unique."""
    ids: dict[str, None] = {}
    for number, row in enumerate(rows, 1):
        name = compose(row.text("id") or Path(_slashed(row)).stem or f"case-{number}")
        if name in ids and "id" in row.cells:
            raise row.error(msg("the id {name!r} is used twice", name))
        while name in ids:
            name += f"-{number}"
        ids[name] = None
    return list(ids)


def _case(case_id: str, row: Row) -> Case:
    text, values = " ".join(compose(row.text("text")).split()), _listed(row, "values")
    refusal, recorded = _flag(row, "refusal"), "audio" in row.cells
    if not normalize(text) and not (recorded and (values or refusal)):
        raise row.error(msg("a case needs its text, or a recording with values or a refusal"))
    if len(text) > LONGEST_TEXT:
        raise row.error(msg("the text is over {most} characters; a case is one turn", LONGEST_TEXT))
    if values and refusal:
        raise row.error(msg("a case has values to understand or is to be refused, but not both"))
    if not 0 <= (pause_s := row.number("pause_s") or 0.0) <= LONGEST_PAUSE_S:
        raise row.error(msg("pause_s must be from 0 to {most} seconds", LONGEST_PAUSE_S))
    return Case(
        case_id,
        case_id,
        "real" if recorded and not _flag(row, "synthetic") else "synthetic",
        text,
        values,
        _listed(row, "retracted"),
        refusal,
        {name: compose(row.text(name)) for name in row.cells if name not in _COLUMNS},
        _recording(row) if recorded else None,
        row.text("voice") or None,
        pause_s,
    )


def _listed(row: Row, column: str) -> tuple[str, ...]:
    cell = row.cells.get(column)
    items = map(str, cell) if isinstance(cell, list) else compose(row.text(column)).split(";")
    values = tuple(
        filter(None, (_EXCEL_DAY.sub(r"\2 \1", compose(item).strip()) for item in items))
    )
    for value in values:
        if not all(map(normalize, value.split("|"))):
            raise row.error(
                msg("{column} holds {value!r}, which has nothing to say in it", column, value)
            )
        if (digits := value.upper().partition("E+"))[2].isdigit() and digits[0][:1].isdigit():
            raise row.error(
                msg(
                    "{column} holds {value!r}: a spreadsheet has rounded this number", column, value
                )
            )
    return values


def _flag(row: Row, column: str) -> bool:
    word = compose(row.text(column)).lower()
    if word not in _YES + _NO:
        raise row.error(msg("{column} is {word!r}; write yes, or leave it empty", column, word))
    return word in _YES


def _slashed(row: Row) -> str:
    return row.text("audio").replace("\\", "/")


def _recording(row: Row) -> Samples:
    if (path := named_file(row, "audio")) is None:
        raise row.error(
            msg("{column} names {file!r}, and there is no such file", "audio", row.text("audio"))
        )
    if (audio.open_audio(path).duration_s or 0) > LONGEST_S:
        cause = msg(
            "is over {most} s long. To cut a call into turns, sweep its `analyze` run", LONGEST_S
        )
        raise InputError(path, cause)
    channels, _ = audio.read(path, RATE)
    samples = max(channels, key=lambda channel: float(np.square(channel).sum()))
    if not len(finish(samples, RATE)):
        raise InputError(path, msg("is silent"))
    return np.array(samples)
