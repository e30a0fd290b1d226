"""A dash with spaces beside it, between figures: part of a code, a range, or only a pause."""

import re

_RUN = re.compile(
    r"(?<!\d)(?<!\d[.,:])\d{1,15}(?: {0,3}[-–] {0,3}\d{1,15})+(?!\d|[.,:]\d)", flags=re.ASCII
)
_APART = re.compile(r"( +[-–] +)")
_TIGHT = re.compile(r"\d[-–]\d")
# The shortest phone number.
_CODE_DIGITS = 7
_YEARS = range(1900, 2100)
# The end of a range is round, or no more than this many times its start.
_NEAR = 3


def without_spaced_dashes(text: str) -> str:
    """`text` with the groups of a code joined by `-`, and the ends of a range by `~`."""
    return _RUN.sub(lambda run: _read(run[0], text.endswith(") ", 0, run.start())), text)


def _read(run: str, after_area_code: bool = False) -> str:
    if " " not in run:
        return run
    if _TIGHT.search(run) and len(parts := _APART.split(run)) > 1:  # As between two dates.
        return "".join(part if n % 2 else _read(part) for n, part in enumerate(parts))
    groups = re.findall(r"\d+", run)
    is_range = len(groups) == 2 and _is_range(*groups)
    if sum(map(len, groups)) >= _CODE_DIGITS and (after_area_code or not is_range):
        is_code = len(groups) > 2 or (len(groups[0]) >= 3 and len(groups[1]) >= 4)
        if is_code:
            return "-".join(groups)
    # Whisper ends a group of digits with a dash, as in "700- 23".
    return "~".join(groups) if is_range else re.sub(r"(?<=\d)-(?= )", "", run)


def _is_range(first: str, last: str) -> bool:
    low, high = int(first), int(last)
    if low >= high or str(low) != first or str(high) != last:
        return False
    if len(first) >= 3 and len(last) >= 4:  # It may as well be a phone number.
        return low % 10 == high % 10 == 0 or (low in _YEARS and high in _YEARS)
    return high < 10 or high % 5 == 0 or high <= _NEAR * low
