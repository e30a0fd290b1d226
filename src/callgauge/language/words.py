"""The words of a turn, and which of them are too ordinary to be part of a personal detail."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from callgauge.language.text import SYLLABLES
from callgauge.locales import all_lists, any_of

Place = tuple[int, int]

_LISTS = all_lists("privacy")
FUNCTION = frozenset(_LISTS["function"].split())
EITHER = frozenset(_LISTS["either"].split())
FIRST_NAMES = frozenset(_LISTS["first_names"].split())
_EVERYDAY = frozenset(_LISTS["everyday"].split())

# A recogniser's sound tags, such as [noise], are passed over.
_TAG = r"\[[^\]]{0,40}\]|<[^>]{0,40}>"
_TOKEN = re.compile(rf"{_TAG}|([^\W_{SYLLABLES}]+(?:['’][a-z]+)?)")
_PIECE = re.compile(r"[a-z]+|[\d@]")
FIGURES = "0 1 2 3 4 5 6 7 8 9"
_ENDING = re.compile(r"(?:e?s|e?d|ings?|ly)$")
_ABSTRACT = ("tion", "tions", "sion", "ness", "ated", "ized", "ously", "fully", "tely")
# How many characters past its beginning a detail is looked for.
REACH = 160

LINK = any_of("masking", "turn.link")
LEAD_IN = re.compile(rf"(?:{_TAG}|[\W_]|{any_of('masking', 'turn.lead_in')}(?![^\W_]))*+")


class Text(NamedTuple):
    """One turn, in lower case and as it was written. A place is the same in both.

    Attributes:
        words: Its runs of Latin letters, its figures one by one, and any `@`.
    """

    lower: str
    written: str
    words: frozenset[str]

    @classmethod
    def of(cls, lower: str, written: str) -> "Text":
        return cls(lower, written, frozenset(_PIECE.findall(lower)))


class QuickPattern:
    """A pattern that is tried only on a text with one of its key words, since most have none.

    Args:
        english: Every match that is not Korean holds one of these `Text.words`.
        korean: Every Korean match holds a match of this quick pattern.
    """

    def __init__(self, pattern: str, english: str = "", korean: str = "") -> None:
        self._source, self._english = pattern, frozenset(english.split())
        self._korean = re.compile(korean) if korean else None

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(self._source)

    def may_be_in(self, text: Text) -> bool:
        if not self._english.isdisjoint(text.words):
            return True
        return bool(self._korean and not text.lower.isascii() and self._korean.search(text.lower))

    def find(self, text: Text, start: int = 0) -> Iterable[re.Match[str]]:
        return self._pattern.finditer(text.lower, start) if self.may_be_in(text) else ()


class Token(NamedTuple):
    start: int
    end: int
    word: str


def tokens(text: Text, start: int = 0, end: int | None = None) -> Iterator[Token]:
    """The words and numbers, Korean ones aside, that begin within reach of `start`."""
    for match in _TOKEN.finditer(text.lower, start, len(text.lower) if end is None else end):
        if end is None and match.start() > start + REACH:
            return
        if match[1]:
            yield Token(*match.span(), match[1].replace("’", "'"))


def past_lead_in(text: Text, start: int = 0) -> int:
    match = LEAD_IN.match(text.lower, start)
    return match.end() if match else start


@lru_cache(maxsize=4096)
def is_ordinary(word: str) -> bool:
    """Whether an English word is a function word or an everyday one, in any of its forms."""
    if word in FUNCTION or word in _EVERYDAY or word.endswith(_ABSTRACT):
        return True
    stem = _ENDING.sub("", word)
    forms = (stem, f"{stem}e", stem[:-1], f"{stem[:-1]}y") if len(stem) > 3 else (stem, f"{stem}e")
    return stem != word and not _EVERYDAY.isdisjoint(forms)


def is_capitalised(text: Text, token: Token) -> bool:
    return text.written[token.start].isupper()


def is_proper(text: Text, token: Token) -> bool:
    """Whether it has a capital that neither a sentence's start nor shouting explains."""
    before = text.lower[max(token.start - 4, 0) : token.start].rstrip(" \"'*")
    return (
        is_capitalised(text, token)
        and not text.written[token.start : token.end].isupper()
        and token.word not in FUNCTION
        and before[-1:] not in ".?!\n"
    )


def gap(text: Text, before: Token, after: Token) -> str:
    return text.lower[before.end : after.start]
