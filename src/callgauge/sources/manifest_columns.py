"""Which of a manifest's columns are callgauge's, and which are the user's own metadata.

A heading alone does not tell: `caller channel` may say right or app, and `audit` is one letter from
`audio`. So a heading that is only like one of ours counts where its cell is like ours too.
"""

import re
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from callgauge.messages import msg
from callgauge.sources import kinds, names
from callgauge.sources.headings import nearest, spelling
from callgauge.sources.table import Row

# Each column with the other names that it goes by, and names that the user's own may have too.
COLUMNS: dict[str, list[str]] = names.WORDS["manifest"]
_LOOSE: dict[str, list[str]] = names.WORDS["loose"]
FILES = ("audio", "customer_audio", "agent_audio", "transcript", "log")
HEADER = [n for column in FILES[:4] for n in (column, *COLUMNS[column], *_LOOSE.get(column, ()))]

_MEANINGS = {name: column for column, others in COLUMNS.items() for name in (*others, column)}
_ALL = _MEANINGS | {name: column for column, others in _LOOSE.items() for name in others}
_SPELLINGS = {spelling(name): column for name, column in _ALL.items()}

_LABEL = names.pattern("channel")
_SIDE = rf"{names.pattern('side')} ?{_LABEL}?"
_CHANNEL = rf"{_SIDE}|{_LABEL}?\W?\d{{1,2}} ?{names.pattern('channel_ending')}?"
_NUMBER = rf"[-+]?\d[\d.,]* ?(ms|{names.pattern('seconds')})?"
# What a cell of each column looks like. A column that is not here is known only by its names.
_CELLS = {
    **dict.fromkeys(FILES, r"(?!\w+://).*\.[a-z]\w{1,7}"),
    "customer": ".+",
    "uninterruptible": rf"{_NUMBER} ?[-–~] ?\d.*",
    **dict.fromkeys(("customer_channel", "agent_channel"), _CHANNEL),
    **dict.fromkeys(("offset_s", "offset_ms"), _NUMBER),
    "encoding": r".*(law|pcm|s16).*",
    "language": rf"(ko|en)(r|g|[-_]\w+)?|{'|'.join(names.LANGUAGE_NAMES)}",
    # A single digit is a count of transfers, or a yes.
    "transfer_s": rf"(?!\d$){_NUMBER}|\d+:\d\d",
}
# What people and exports put in a cell that has nothing to say.
_NOTHING = re.compile(f"[-–—.]+|{names.pattern('nothing')}", re.IGNORECASE)


def renamed(row: Row) -> Row:
    """The row with each of our columns under its main name, and without their placeholders."""
    cells = dict(row.cells)
    for side in ("customer", "agent"):
        if kinds.is_audio(Path(row.text(side))):
            cells[f"{side}_audio"] = cells.pop(side)
    for name in sorted(cells, key=lambda name: name not in _MEANINGS):
        column = _MEANINGS.get(name) or _respelt(row, name)
        if column in COLUMNS.keys() - {"id"} and _NOTHING.fullmatch(row.text(name)):
            del cells[name]
        elif column and column not in cells:
            cells[column] = cells.pop(name)
    return replace(row, cells=cells)


def check_headings(row: Row) -> None:
    """Refuse a renamed row in which a cell that seems meant for us would pass as metadata."""
    sided = not row.cells.keys().isdisjoint(("customer", "customer_channel", "customer_audio"))
    for name in row.cells:
        if name in COLUMNS:
            continue
        column = _misspelt(name)
        if column and column not in row.cells and _fits(row.text(name), column):
            raise row.error(
                msg(
                    "the column {name!r} is not known. Did you mean {column!r}? If it is your "
                    "own, give it a name less like that",
                    name,
                    column,
                )
            )
        if not sided and _gives_side(name, names.plain(row.text(name))):
            raise row.error(
                msg(
                    "the column {name!r} seems to give a side. Give the customer's side in a "
                    "column named 'customer'",
                    name,
                )
            )


def _respelt(row: Row, name: str) -> str | None:
    """The column of a heading that is loose, or differs only in its spacing or by a remark."""
    column = _SPELLINGS.get(spelling(name))
    # "offset (ms)" is not "offset".
    if column is None or "ms)" in name or not _fits(row.text(name), column):
        return None
    # Under a bare role, a number is that person's own, and not a channel's.
    return None if names.role(name) and row.text(name).isdigit() else column


@lru_cache(maxsize=1024)
def _misspelt(name: str) -> str | None:
    column = None if name in _ALL and names.role(name) else _ALL.get(nearest(name, _ALL) or "")
    # "customer_id" is two letters from "customer" and from "customer_side", but it is no slip.
    return None if column == "customer" and name.startswith(column) else column


def _fits(text: str, column: str) -> bool:
    return column in _CELLS and re.fullmatch(_CELLS[column], names.plain(text)) is not None


def _gives_side(name: str, cell: str) -> bool:
    """A bare L or R may be a size or a grade, so its heading must speak of a side."""
    if not re.fullmatch(_SIDE, cell):
        return False
    of_person = any(map(names.role, re.split(r"[\W_]+", name))) or re.search(
        names.pattern("person"), name
    )
    return bool(re.search(names.pattern("side_heading"), name) or (of_person and cell not in "lr"))
