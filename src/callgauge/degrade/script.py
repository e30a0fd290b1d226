"""A text as the wording axes see it: words that may change, and values that may not."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple, Self

from callgauge.call import Language
from callgauge.language.ko.number_words import COUNTER
from callgauge.language.numbers import find_values, mentions
from callgauge.language.text import compose
from callgauge.locales import all_lists, lists

_WORD = re.compile(r"\S+")


class Token(NamedTuple):
    """A word, or all the words of one value.

    Attributes:
        fixed: True for a value, and for what an axis put in. No axis changes or splits it.
        value: The value itself, without the particles and punctuation around it.
        wanted: Whether the value is one that the agent must understand.
    """

    text: str
    fixed: bool = False
    value: str = ""
    wanted: bool = False


@dataclass(frozen=True)
class Script:
    """A text in tokens.

    Attributes:
        values: What the agent must understand.
        retracted: The wrong values that a repair has put in.
    """

    tokens: tuple[Token, ...]
    language: Language
    values: tuple[str, ...]
    retracted: tuple[str, ...] = ()

    @classmethod
    def of(cls, text: str, language: Language, values: Sequence[str]) -> Self:
        text = compose(text)
        values = tuple(filter(None, (compose(value).strip() for value in values)))
        tokens: list[Token] = []
        spans = _value_spans(text, values)
        done = 0
        for word in _WORD.finditer(text):
            if word.start() < done:
                continue
            done, inside = word.end(), []
            while spans and spans[0][0] < done:
                inside.append(spans.pop(0))
                if rest := _WORD.match(text, inside[-1][1] - 1):
                    done = max(done, rest.end())
            value = text[inside[0][0] : max(end for _, end in inside)] if inside else ""
            wanted = bool(value) and (not values or any(gives(value, each) for each in values))
            tokens.append(Token(text[word.start() : done], bool(value), value, wanted))
        return cls(tuple(tokens), language, values)

    @property
    def text(self) -> str:
        return " ".join(token.text for token in self.tokens if token.text)

    def phrases(self, axis: str) -> Any:
        """What the data file lists for an axis, in this text's language."""
        return lists("degrade", self.language)[axis]


def gives(said: str, value: str) -> bool:
    """Whether `said` gives the value, to the letter or in another spelling."""
    if any(found.value == value for found in find_values(said)):
        return True
    # A number may lie inside another, as 4 does in "four hundred", so letters prove nothing.
    return mentions(said, value) if find_values(value) else bool(_literally(value).search(said))


def slips(word: str, rules: Sequence[Sequence[str]], by_letter: bool) -> list[str]:
    """Each form that one of the rules makes of a word, keeping its punctuation and capital."""
    parts = re.fullmatch(r"(\W*)(\w(?:.*\w)?)(\W*)", word)
    if not parts:
        return []
    before, core, after = parts.groups()
    plain = unicodedata.normalize("NFD" if by_letter else "NFC", core.lower())
    changed = (re.sub(pattern, new, plain, count=1) for pattern, new in rules)
    forms = [compose(form) for form in changed if form != plain]
    return [before + (form.capitalize() if core[0].isupper() else form) + after for form in forms]


@cache
def named_value() -> re.Pattern[str]:
    """A month, a weekday or the like. "May" and "March" are months only with their capitals."""
    words = sorted(" ".join(all_lists("degrade")["named_series"]).split(), key=len, reverse=True)
    spellings = (word if word in ("May", "March") else f"(?i:{word})" for word in words)
    return re.compile(rf"(?<!\w)(?:{'|'.join(spellings)})(?![A-Za-z])(?<!May(?= I\b))")


def _literally(value: str) -> re.Pattern[str]:
    words = r"\s*".join(map(re.escape, value.split()))
    return re.compile(rf"(?<![A-Za-z\d]){words}(?![A-Za-z\d])", re.IGNORECASE)


def _value_spans(text: str, values: Sequence[str]) -> list[tuple[int, int]]:
    def numbers() -> Iterator[tuple[int, int]]:
        for value in find_values(text):
            counter = COUNTER.match(text, value.end)
            sign = text[value.start - 1 : value.start] in ("$", "£", "€", "₩")
            yield value.start - sign, counter.end() if counter else value.end

    patterns = (named_value(), *map(_literally, values))
    return sorted([*numbers(), *(m.span() for pattern in patterns for m in pattern.finditer(text))])
