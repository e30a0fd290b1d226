"""Personal details in file names and metadata, told from the dates and ids that stand there."""

import re
from functools import cache, lru_cache
from typing import Literal

from callgauge.privacy import terms

_MONTH, _DAY = "(?:0[1-9]|1[0-2])", r"(?:0[1-9]|[12]\d|3[01])"
MONTH_DAY = _MONTH + _DAY
_YEAR = r"(?:19|20)\d\d"
_SEP = "[-‐-―._ ]?"
_GAP = "(?: ?[-‐-―._ /] ?)?"
_CLOCK = r"(?:[01]\d|2[0-3])[-_:.]?[0-5]\d(?:[-_:.]?[0-5]\d(?:[-_.,]?\d{3}(?:\d{3})?)?)?"

# Rules are tried in this order at each place, so one that keeps its match shields the digits in it
# from those that follow.
_KEPT_IDS = (
    "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}",  # UUID
    r"(?=(?:\d*[a-f]){2})(?![a-f]*\d{11,}(?![0-9a-f]))(?:[0-9a-f]{8}){2,8}",  # digest
    "[a-z]{2}[0-9a-f]{32}",  # Twilio
)
_KNOWN_SHAPES = (
    rf"(?:\(?0|\+?82{_SEP}\(?0?\)?)(?:1[016-9]|2|[3-6][1-5]|[78]0|50\d?)\)?"  # Korean phone
    rf"{_GAP}\d{{3,4}}{_GAP}\d{{4}}",
    rf"(?:\+?1{_SEP})?\(?[2-9]\d\d\)?{_SEP}\d{{3}}[-._ ]\d{{4}}",  # North American phone
    r"\+\d(?:[-._ ()]{0,2}\d){7,14}",  # any international phone
    rf"\d\d{MONTH_DAY}(?:[-_ ][1-8]|[34])\d{{6}}",  # resident registration
    r"\d{4}(?:[-_ ./]\d{4}){3}",  # card
    r"\d{3}-\d\d-\d{4}",  # social security
)
_DATE = (
    rf"(?:{_YEAR}{_SEP}{_MONTH}{_SEP}{_DAY}|{_YEAR}[-./]\d\d?[-./]\d\d?"
    rf"|\d\d?[-./]\d\d?[-./]{_YEAR})"
)
_KEPT_FIGURES = (
    rf"{_DATE}(?:[-_ t]?{_CLOCK}(?:[-+][01]\d:?[03]0)?(?![-. ]\d{{3,4}}[-. ]\d))?",
    rf"\d\d{MONTH_DAY}[-_ t]{_CLOCK}",
    r"1[5-9]\d{8}(?:\.\d{1,6}|\d{3}|\d{6})?",  # Unix time, from 2017 to 2033
    r"000\d+",  # serial number
    r"(?<!\d\.)\d{1,3}\.\d+(?!\.\d)",  # decimal
    rf"{_YEAR}-\d{{4}}(?!-\d)",  # year and serial number
)
_ANY_LONG_NUMBER = r"\d(?:[-‐-― .]?\d){9,}|\d{3,4}-\d{4}|\d{3,4}[_/]\d{2,6}[_/]\d{5,7}"
_NUMBER_ENDINGS = f"_?{terms('column.number_ending')}?_?{terms('column.number_part')}?"
_COLUMNS = {
    "number": terms("column.number") + _NUMBER_ENDINGS,
    "name": terms("column.name") + r"_?\d?",
    "person": "^" + terms("column.person"),
    "detail": terms("column.detail") + r"_?\d?",
}
EMAIL_ADDRESS = re.compile(r"(?<![a-z\d])[a-z\d][a-z\d._%+'-]{0,63}@[a-z\d-]+(?:\.[a-z\d-]+)+")


@lru_cache(maxsize=1024)
def column_holds(heading: str, kind: Literal["number", "name", "person", "detail"]) -> bool:
    """Whether a manifest's column holds a personal number, the customer's name (not a bot's or a
    queue's), who they are by name or otherwise, or a detail such as an address.
    """
    return bool(re.search(_COLUMNS[kind] + "_?$", re.sub(r"[\W_]+", "_", heading.lower())))


def without_ids(label: str) -> str:
    """Lower-case `label` with a mark over each character of its dates and ordinary ids."""
    return _rules().sub(lambda match: match[0] if match.lastgroup else "x" * len(match[0]), label)


def personal_figures(label: str) -> list[tuple[int, int]]:
    """Where lower-case `label` holds a personal number in figures."""
    return [match.span() for match in _rules().finditer(label) if match.lastgroup]


@cache
def _rules() -> re.Pattern[str]:
    ids, known, kept = map("|".join, (_KEPT_IDS, _KNOWN_SHAPES, _KEPT_FIGURES))
    return re.compile(
        rf"(?<![0-9a-z])(?:{ids})(?![0-9a-z])"
        rf"|(?<!\d)(?:(?P<known>{known})|{kept}|(?P<long>{_ANY_LONG_NUMBER}))(?!\d)"
    )
