"""The cells of an Excel workbook, as the text that CSV would hold."""

import io
from datetime import date, time, timedelta
from os import PathLike
from typing import TYPE_CHECKING, NamedTuple

from callgauge.errors import InputError
from callgauge.messages import msg

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

# Counted up to a sheet's last used row and column: a million rows of twenty columns.
MAX_CELLS = 20_000_000

_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class Sheet(NamedTuple):
    """A sheet's name, and its rows from the first."""

    name: str
    rows: list[list[str]]


def is_workbook(data: bytes) -> bool:
    return data.startswith(_SIGNATURES)


def read_sheets(path: str | PathLike[str], data: bytes) -> list[Sheet]:
    """The sheets that Excel shows of the workbook `data`, which is the content of `path`."""
    import python_calamine as calamine

    try:
        book = calamine.load_workbook(io.BytesIO(data))
        shown = (
            book.get_sheet_by_name(about.name, load_merged_cells=True)
            for about in book.sheets_metadata
            if about.visible == calamine.SheetVisibleEnum.Visible
            and about.typ == calamine.SheetTypeEnum.WorkSheet
        )
        return [Sheet(sheet.name, _rows(path, sheet)) for sheet in shown]
    except calamine.CalamineError as error:
        cause = msg(
            "not a workbook that can be opened ({error}). Save it as .xlsx, with no password", error
        )
        raise InputError(path, cause) from error


def _rows(path: str | PathLike[str], sheet: "CalamineSheet") -> list[list[str]]:
    """A cell that is merged over several rows holds its value in each of them."""
    if (sheet.total_height + 1) * (sheet.total_width + 1) > MAX_CELLS:
        raise InputError(
            path, msg("the sheet {name!r} spans over {most:,} cells", sheet.name, MAX_CELLS)
        )
    cells = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = [[_text(cell).replace("\r\n", "\n").strip() for cell in row] for row in cells]
    for (top, column), (bottom, _) in sheet.merged_cell_ranges:
        for row in rows[top + 1 : bottom + 1]:
            row[column : column + 1] = rows[top][column : column + 1]
    return rows


def _text(cell: object) -> str:
    match cell:
        case bool():
            return str(cell).upper()
        case float():
            return f"{cell:.16g}"
        case date() | time():
            return cell.isoformat()
        case timedelta():
            minutes, seconds = divmod(cell.total_seconds(), 60)
            return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
    # An error, such as #NAME?, has its text as its value.
    return str(getattr(cell, "value", cell))
