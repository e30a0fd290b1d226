"""Which columns of a spreadsheet hold a scorecard's checks and reasons."""

from collections.abc import Collection, Sequence

from callgauge.locales import all_lists
from callgauge.sources.headings import spelling
from callgauge.sources.table import Row

_WORDS = all_lists("scenario")
# The headings of each key.
CHECK_COLUMNS: dict[str, list[str]] = _WORDS["check"] | _WORDS["scorecard"]
# Where a sheet has no checkpoints, its questions are the checks.
_BORROWED = {
    "ask": _WORDS["question"]["ask"],
    "id": [*_WORDS["question"]["id"], *_WORDS["checkpoint"]["id"]],
}


def has_checkpoints(headings: Collection[str]) -> bool:
    return all(
        _find(headings, names)
        for names in (_WORDS["question"]["ask"], _WORDS["checkpoint"]["content"])
    )


def check_columns(rows: Sequence[Row], as_scorecard: bool) -> dict[str, str]:
    """The heading of each key of a check, and of `reasons`; none in a sheet that is no scorecard.

    Args:
        as_scorecard: Whether the user has said that it is one.
    """
    headings = list(dict.fromkeys(heading for row in rows for heading in row.cells))
    found = {key: own for key, names in CHECK_COLUMNS.items() if (own := _find(headings, names))}
    if has_checkpoints(headings):
        # Beside checkpoints, "check" and "weight" may head the author's own ticks and notes.
        asked = [row.text(found["ask"]) for row in rows] if "ask" in found else []
        if asked and all(" " in text for text in asked if text):
            return found
        return {"reasons": found["reasons"]} if "reasons" in found else {}
    if not (as_scorecard or found.keys() & {"ask", "expect", "critical", "reasons"}):
        return {}
    return {key: own for key, names in _BORROWED.items() if (own := _find(headings, names))} | found


def _find(headings: Collection[str], names: Sequence[str]) -> str | None:
    spelt = set(map(spelling, names))
    return next((heading for heading in headings if spelling(heading) in spelt), None)
