"""Disfluency and slips. Values are never touched, so what the caller means stays the same."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import TypeVar

from numpy.random import Generator

from callgauge.degrade.axis import Stage, WordAxis
from callgauge.degrade.script import Script, Token, slips
from callgauge.messages import msg

_Reword = Callable[[Script, float, Generator], Script]
_Choice = TypeVar("_Choice")


def _pick(options: Mapping[int, list[_Choice]], share: float, rng: Generator) -> dict[int, _Choice]:
    """One option at each of `share` of the places. A higher share keeps the picks of a lower."""
    places = rng.permutation([place for place in options if options[place]]).tolist()
    picks = [(place, options[place][rng.integers(len(options[place]))]) for place in places]
    return dict(picks[: math.ceil(round(share * len(places), 6))])


def _insert(script: Script, words: Mapping[int, Iterable[str]]) -> Script:
    """Put words before the tokens at those places."""
    tokens: list[Token] = []
    for place, token in enumerate(script.tokens):
        tokens += [*(Token(word, fixed=True) for word in words.get(place, ())), token]
    return replace(script, tokens=tuple(tokens))


def _fillers(axis: str) -> _Reword:
    def reword(script: Script, share: float, rng: Generator) -> Script:
        said = [
            place for place, token in enumerate(script.tokens) if token.value or not token.fixed
        ]
        picks = _pick(dict.fromkeys(said, script.phrases(axis)), share, rng)
        return _insert(script, {place: [filler] for place, filler in picks.items()})

    return reword


def _repetition(script: Script, share: float, rng: Generator) -> Script:
    """Words are said twice, or now and then three times."""
    options = {
        place: [[f"{word},"] * times for times in (1, 1, 2)]
        for place, token in enumerate(script.tokens)
        if not token.fixed and (word := token.text.rstrip(",.?!…")) and word[-1].isalpha()
    }
    return _insert(script, _pick(options, share, rng))


def _false_start(script: Script, count: float, rng: Generator) -> Script:
    openings = rng.permutation(script.phrases("false_start")).tolist()
    return _insert(script, {0: openings[: int(count)]})


def _slips(axis: str, by_letter: bool) -> _Reword:
    def reword(script: Script, share: float, rng: Generator) -> Script:
        rules, tokens = script.phrases(axis), script.tokens
        options = {n: slips(t.text, rules, by_letter) for n, t in enumerate(tokens) if not t.fixed}
        picks = _pick(options, share, rng)
        changed = (Token(picks[n]) if n in picks else token for n, token in enumerate(tokens))
        return replace(script, tokens=tuple(token for token in changed if token.text))

    return reword


def _share(name: str, summary: str, reword: _Reword) -> WordAxis:
    return WordAxis(
        name, summary, "share", Stage.WORDS, (0.1, 0.2, 0.35, 0.5, 0.75, 1), (0, 1), reword
    )


AXES = (
    _share(
        "grammar", msg("words with a slip, of those that can have one"), _slips("grammar", False)
    ),
    _share(
        "mispronunciation",
        msg("words with a wrong sound, of those that can have one"),
        _slips("mispronunciation", True),
    ),
    _share("repetition", msg("words that are repeated"), _repetition),
    _share(
        "interjection", msg('words that follow "you know" or the like'), _fillers("interjection")
    ),
    _share("filled_pause", msg('words that follow "um" or the like'), _fillers("filled_pause")),
    WordAxis(
        "false_start",
        msg("openings that are given up"),
        "count",
        Stage.WORDS,
        (1, 2, 3, 4),
        (0, 4),
        _false_start,
    ),
)
