"""Repair: the caller says a wrong value, takes it back, and says the right one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from numpy.random import Generator

from callgauge.degrade.axis import Stage, WordAxis
from callgauge.degrade.script import Script, Token, gives, named_value, slips
from callgauge.language.numbers import find_values
from callgauge.language.numeral_words import atoms
from callgauge.language.numerals import prepare
from callgauge.locales import all_lists
from callgauge.messages import msg

# How far from the right value a wrong one is, in the order tried.
_STEPS = (-1, -2, -3, -4, 1, 2, 3, 4)
_ORDINAL_ENDINGS = {1: "st", 2: "nd", 3: "rd"}


def _repair(script: Script, count: float, rng: Generator) -> Script:
    """Spread the corrections over the wanted values, going round again where there are few."""
    wrongs = {
        place: found
        for place, token in enumerate(script.tokens)
        if token.wanted and (found := _wrong_values(token.value, script))
    }
    places = rng.permutation(list(wrongs)).tolist()
    markers = script.phrases("repair")
    tokens, retracted = [], []
    for place, token in enumerate(script.tokens):
        tries = len(range(places.index(place), int(count), len(places))) if place in wrongs else 0
        for wrong in wrongs.get(place, [])[:tries][::-1]:
            tokens.append(Token(f"{wrong}, {rng.choice(markers)}", fixed=True))
            retracted.append(wrong)
        tokens.append(token)
    return replace(script, tokens=tuple(tokens), retracted=tuple(retracted))


def _wrong_values(right: str, script: Script) -> list[str]:
    """Values of the same kind as `right` that could be taken for no other in the text."""
    others = [*script.values, *(token.value for token in script.tokens if token.value)]
    kinds = [value.kind for value in find_values(right)]
    return [
        wrong
        for wrong in dict.fromkeys(_neighbours(right, kinds, script))
        if not any(gives(wrong, other) for other in others)
        and (not kinds or [value.kind for value in find_values(wrong)] in (kinds, []))
        and (kinds != ["date"] or find_values(wrong))
    ]


def _neighbours(right: str, kinds: Sequence[str], script: Script) -> Iterator[str]:
    def swapped(start: int, end: int, words: Iterator[str]) -> Iterator[str]:
        return (right[:start] + word + right[end:] for word in words)

    for name in named_value().finditer(right):
        yield from swapped(*name.span(), _along(name[0], all_lists("degrade")["named_series"]))
    numbers = list(atoms(prepare(right))) if kinds else []
    # The slip is at the end of a string of digits, and at the start of any other value.
    for start, end, role, _, _ in numbers[::-1] if kinds == ["digits"] else numbers:
        word = right[start:end]
        near = (
            _near_numerals(word)
            if role == "figures"
            else _along(word, all_lists("degrade")["series"])
        )
        yield from swapped(start, end, near)
    if numbers and numbers[0].role in ("small", "big"):
        yield from swapped(numbers[0].start, numbers[0].start, iter(script.phrases("multiples")))
    if not kinds and not named_value().search(right):
        # The wrong value for a name is one that sounds like it.
        *given, last = right.split()
        near_names = slips(last, script.phrases("near_name"), by_letter=True)
        yield from (" ".join([*given, name]) for name in near_names)


def _along(word: str, series: Sequence[str]) -> Iterator[str]:
    for words in map(str.split, series):
        lower = [each.lower() for each in words]
        if word.lower() in lower:
            places = (lower.index(word.lower()) + step for step in _STEPS)
            yield from (words[place] for place in places if 0 <= place < len(words))


def _near_numerals(numeral: str) -> Iterator[str]:
    """A small number goes up or down; in a longer one, the last digit that is not zero does."""
    small = re.fullmatch(r"([1-9]\d?)(st|nd|rd|th)?", numeral, re.IGNORECASE)
    part = small or re.search(r"([1-9])(?=[0,.]*\D*$)", numeral)
    if not part:
        return
    for step in _STEPS:
        number = int(part[1]) + step
        if small and number > 0:
            ending = "th" if 10 < number < 14 else _ORDINAL_ENDINGS.get(number % 10, "th")
            yield f"{number}{ending if small[2] else ''}"
        elif 0 < number < 10:
            yield f"{numeral[: part.start()]}{number}{numeral[part.end() :]}"


AXES = (
    WordAxis(
        "repair",
        msg("wrong values said and taken back"),
        "count",
        Stage.REPAIR,
        (1, 2, 3, 4),
        (0, 4),
        _repair,
    ),
)
