"""What is told by form and not by meaning, from each language's `grading.toml`."""

import re
from functools import cache

from callgauge.locales import LANGUAGES, own_lists


@cache
def form(name: str) -> re.Pattern[str]:
    """One list's pattern for all languages. A Korean one may start inside a word."""
    patterns = [
        each.replace(" ", " ?") if language == "ko" else rf"(?:\b|^)(?:{each})"
        for language in LANGUAGES
        for each in own_lists("grading", language).get(name, ())
    ]
    return re.compile("|".join(patterns), re.IGNORECASE)


def has(text: str, name: str) -> bool:
    """Whether composed `text` shows this form."""
    return form(name).search(text) is not None
