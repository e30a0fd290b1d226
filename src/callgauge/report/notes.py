"""Notes and the causes of failures in Korean.

They are made, stored and exported in English, and are put into Korean only where a report shows
them, by the patterns in `notes_ko/`: each English message, and its Korean. A {} is whatever the
message fills in, and the Korean may take those in another order, as {1} and {0}. What no pattern
fits, such as a library's own message, stays as it is.
"""

import re
import tomllib
from functools import cache
from pathlib import Path

CATALOGUE = Path(__file__).with_name("notes_ko")
# No message of ours is longer, or holds others more deeply. Matching is quick within these.
_MOST_CHARS, _MOST_NESTED = 1000, 6


def in_korean(english: str, depth: int = 0) -> str:
    """`english` in Korean. What stands in a pattern's blanks is translated in its turn."""
    if len(english) <= _MOST_CHARS and depth < _MOST_NESTED:
        for pieces, korean in _patterns():
            if all(piece in english for piece in pieces) and (
                found := re.fullmatch("(.*?)".join(map(re.escape, pieces)), english, re.DOTALL)
            ):
                return korean.format(*(in_korean(blank, depth + 1) for blank in found.groups()))
    return english


def catalogue() -> dict[str, str]:
    """Each English pattern, and its Korean."""
    files = (tomllib.loads(path.read_text("utf-8")) for path in sorted(CATALOGUE.glob("*.toml")))
    return {english: korean for file in files for english, korean in file.items()}


@cache
def _patterns() -> list[tuple[list[str], str]]:
    """The wordiest first, so that "{}: {}" only parts what nothing else fits."""
    patterns = [(english.split("{}"), korean) for english, korean in catalogue().items()]
    return sorted(patterns, key=lambda pattern: -sum(map(len, pattern[0])))
