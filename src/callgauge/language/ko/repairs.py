"""Telling a Korean self-repair from the everyday use of 아니."""

import re

_CLAUSE_END = re.compile(r"(?:[요데고서다까면죠지니게건도는은가이며냐야어아]|거든)$")
_COPULA = re.compile(r"(?:이요|이에요|예요|입니다|요)$")
LONGEST_COPULA = len("이에요")


def is_repair(slip: str, mark: str, after: str) -> bool:
    """Whether the word after `mark` takes the place of the word before it."""
    if "죄송" in mark:
        return False
    stem, repair = _COPULA.sub("", slip), _COPULA.sub("", after)
    same_ending = len(stem) > 1 and stem != repair and stem[-1:] == repair[-1:]
    return same_ending or not _CLAUSE_END.search(slip) or slip.endswith("이요")
