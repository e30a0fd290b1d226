"""What marks a sentence as a question, an offer and so on, from each language's `cues.toml`."""

import re
from functools import cache

from callgauge.call import Language
from callgauge.language.numbers import find_values
from callgauge.locales import LANGUAGES, lists


def entries(name: str, language: Language) -> list[str]:
    """One list of a language's file, as it is written there."""
    return list(lists("cues", language)[name])


def source(name: str, language: Language) -> str:
    """A cue's pattern in one language, to build into a larger one."""
    pattern = "|".join(entries(name, language)) or "(?!)"
    if language == "ko":
        return pattern.replace(" ", " ?")
    return pattern.replace("n’t", "n’?t").replace("’", "['’]")


@cache
def cue(name: str) -> re.Pattern[str]:
    """A cue's pattern for all languages. A Korean one may start inside a word."""
    spaced = "|".join(source(name, language) for language in LANGUAGES if language != "ko")
    return re.compile(rf"\b(?:{spaced})|{source(name, 'ko')}", re.IGNORECASE)


def has(text: str, *names: str) -> bool:
    """Whether composed `text` shows any of these cues."""
    return any(cue(name).search(text) for name in names)


def has_numeral(text: str) -> bool:
    """Whether `text` gives a number, or names a day or a length of time."""
    return has(text, "when") or bool(find_values(text))
