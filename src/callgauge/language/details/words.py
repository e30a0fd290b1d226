"""The words of a turn, and which of them are too ordinary to be part of a personal detail."""

import re
import tomllib
from collections.abc import Callable, Iterable, Iterator
from importlib.resources import files
from typing import NamedTuple

Place = tuple[int, int]

_LISTS = tomllib.loads((files("callgauge.language") / "data/ordinary.toml").read_text("utf-8"))
FUNCTION = frozenset(_LISTS["function"].split())
EITHER = frozenset(_LISTS["either"].split())
SURNAMES, GIVEN = ("".join(_LISTS[name].split()) for name in ("surnames", "given"))
_EVERYDAY = frozenset(_LISTS["everyday"].split())

# A recogniser's sound tags, such as [noise], are passed over.
_TOKEN = re.compile(r"\[[^\]]{0,40}\]|<[^>]{0,40}>|([^\W_가-힣]+(?:['’][a-z]+)?)")
_ENDING = re.compile(r"(?:e?s|e?d|ing|ly)$")
_ABSTRACT = ("tion", "tions", "sion", "ness")
# How many characters past its beginning a detail is looked for.
REACH = 160

# What joins a detail to the words that name it: "my address is", "주소는".
LINK = (
    r"(?:(?: (?:on|for|in) (?:file|record|(?:the|my|your|this|that) \w+))?"
    r"(?:['’]s| (?:is|was|as|to|(?:would|will|should) be))\b|[\"']? ?[:=]|[은는이가](?= ))"
)
# What people say before they come to the answer.
LEAD_IN = re.compile(
    r"(?:\[[^\]]{0,40}\]|<[^>]{0,40}>|[\W_]|(?:y(?:es|eah|ep|up)|no|sure(?: thing)?|ok(?:ay)?|oh"
    r"|ah|u+[hm]+|er+m?|[hm]{2,}|well|so|hi|hello|hey|sorry|right|alright|of course|certainly"
    r"|absolutely|please|thanks|sir|ma['’]?am|and|the|just|actually|i think|(?:hang|hold) on"
    r"|(?:it|that|this|he|she)(?:['’]?s|['’](?:ll|d)| will| would| should)?|is|be|i(?:['’]?m| am)"
    r"|(?:put|book) it|mrs?|ms|miss|dr|under|for"
    r"|[네예아어음저그](?=\W)|잠[시깐]만요?|저는|그러니까)(?![^\W_]))*+"
)


class Text(NamedTuple):
    """One turn, in lower case and as it was written. A place is the same in both."""

    lower: str
    written: str


class Token(NamedTuple):
    start: int
    end: int
    word: str


class Kind(NamedTuple):
    """A kind of personal detail.

    Attributes:
        cue: The words that ask for it.
        evident: Finds it where the turn itself shows what it is.
        answer: Finds it in a turn that was asked for it.
    """

    name: str
    cue: re.Pattern[str]
    evident: Callable[[Text], Iterable[Place]]
    answer: Callable[[Text], Iterable[Place]]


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
