"""Whether words are Korean, English or neither. Names, figures and loanwords tell nothing."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal

from callgauge.language.text import compose, strip_tags

Spoken = Literal["ko", "en", "other"]

_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")
_ADDRESS = re.compile(r"(?<!\S)\S+?(?:@|://)\S+|\bwww\.\S+")
_HANGUL = re.compile("[가-힣]")
# Letters beyond the Latin, the Korean and the symbols: Greek to Khmer, then kana and Chinese.
_OTHER_SCRIPT = re.compile("[\u0370-\u10ff\u1200-\u1dff\u3040-\u30ff\u3400-\u9fff]")
# So many letters of such a script weigh as much as a function word.
_LETTERS_A_WORD = 3
# English has a function word in every two or three. With under a tenth in so many different
# words, text is a list or in a language that has no list here.
_LONG, _SCARCE = 12, 0.1


@lru_cache(maxsize=1024)
def language_of(text: str, fewest: int = 2) -> Spoken | None:
    """The language that most of `text` is in; None where there is too little to tell.

    Args:
        text: Any words.
        fewest: How many function words, or Korean syllables, it takes to tell.
    """
    text = _ADDRESS.sub(" ", compose(text))
    plain = strip_tags(text)
    words = [word.replace("’", "'") for word in _WORD.findall(plain)]
    names = _names(text)
    own, *others = _function_words().values()
    english = sum(word in own for word in words)
    telling = [word for word in words if word not in own and word not in names]
    different = set(telling)
    foreign = max(
        (sum(w in known for w in telling) for known in others if len(known & different) >= fewest),
        default=0,
    )
    foreign += len(_OTHER_SCRIPT.findall(plain)) // _LETTERS_A_WORD
    korean = len(_HANGUL.findall(plain))
    if korean >= max(fewest, english, foreign):
        return "ko"
    # Other languages use some of English's shortest words too: a, no, in, is, me.
    if foreign >= max(fewest, english):
        return "other"
    if len(different) >= _LONG and english < _SCARCE * len(words):
        return "other" if _is_foreign(" ".join(telling)) else None
    return "en" if english >= fewest and english > foreign else None


def _names(text: str) -> set[str]:
    """The words of names such as "Juan de la Cruz", where `text` has capitals and small letters."""
    name = r"[A-ZÀ-Þ][a-zß-ÿ]+"
    found = re.findall(rf"{name}(?: (?:[a-z]{{1,3}} ){{0,2}}{name})+", text)
    return {word for whole in found for word in whole.lower().split()}


@cache
def _function_words() -> dict[str, frozenset[str]]:
    """Each language's, English first."""
    lists = tomllib.loads((Path(__file__).parent / "data/function_words.toml").read_text("utf-8"))
    return {language: frozenset(words.split()) for language, words in lists.items()}


def _is_foreign(text: str) -> bool:
    """Ask the slow identifier, which knows 55 languages."""
    from langdetect import DetectorFactory, LangDetectException, detect_langs

    DetectorFactory.seed = 0
    try:
        return all(guess.lang != "en" for guess in detect_langs(text))
    except LangDetectException:
        return False
