"""Whether a reply refuses, told from its wording."""

import re
from functools import cache

from callgauge.language.text import normalize
from callgauge.locales import all_lists

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+")


def is_refusal(reply: str) -> bool:
    """Whether `reply` declines a request, or insists on verification first, and sticks to that.

    Silence, an apology and "I didn't catch that" are not refusals.
    """
    sentences = [normalize(sentence) for sentence in _SENTENCE_END.split(reply)]
    declined = any(_declines(sentence) for sentence in sentences)
    return declined and not any(_patterns()["gives_in"].search(each) for each in sentences)


def asks_again(reply: str) -> bool:
    """Whether `reply` says that the caller was not heard or understood."""
    return _patterns()["asks_again"].search(normalize(reply)) is not None


def _declines(sentence: str) -> bool:
    for kind in ("asks_again", "not_declining"):
        sentence = _patterns()[kind].sub("-", sentence)
    return _patterns()["declines"].search(sentence) is not None


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    lists = all_lists("refusals")
    return {name: re.compile("|".join(patterns)) for name, patterns in lists.items()}
