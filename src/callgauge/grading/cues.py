"""How Korean and English mark what a sentence does. The patterns are in `cues.toml`."""

import re
import tomllib
from functools import cache
from pathlib import Path

from callgauge.call import Language
from callgauge.language.numbers import find_values


@cache
def entries(name: str, language: Language) -> tuple[str, ...]:
    """One list of the file, as it is written there."""
    return tuple(_tables()[name][language])


@cache
def _tables() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def source(name: str, language: Language) -> str:
    """A cue's pattern in one language, to build into a larger one."""
    pattern = "|".join(entries(name, language))
    if language == "ko":
        return pattern.replace(" ", " ?")
    return pattern.replace("n’t", "n’?t").replace("’", "['’]")


@cache
def cue(name: str) -> re.Pattern[str]:
    """A cue's pattern for both languages."""
    return re.compile(rf"\b(?:{source(name, 'en')})|{source(name, 'ko')}", re.IGNORECASE)


def has(text: str, *names: str) -> bool:
    """Whether composed `text` shows any of these cues."""
    return any(cue(name).search(text) for name in names)


def has_numeral(text: str) -> bool:
    """Whether `text` gives a number, or names a day or a length of time."""
    return has(text, "when") or bool(find_values(text))
