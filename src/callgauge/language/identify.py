"""Which of our languages words are in, if any. Names, figures and loanwords tell nothing."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path

from callgauge.language.text import compose, count_hangul, strip_tags
from callgauge.locales import LANGUAGES, own_lists

# A language's code, or "other" for one that has no folder or no `identify.toml`.
Spoken = str

_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")
_ADDRESS = re.compile(r"(?<!\S)\S+?(?:@|://)\S+|\bwww\.\S+")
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
    ours, others = _function_words()
    language = max(ours, key=lambda code: sum(word in ours[code] for word in words))
    own = ours[language]
    hits = sum(word in own for word in words)
    telling = [word for word in words if word not in own and word not in names]
    different = set(telling)
    foreign = max(
        (sum(w in known for w in telling) for known in others if len(known & different) >= fewest),
        default=0,
    )
    foreign += len(_OTHER_SCRIPT.findall(plain)) // _LETTERS_A_WORD
    korean = count_hangul(plain)
    if korean >= max(fewest, hits, foreign):
        return "ko"
    # Other languages use some of English's shortest words too: a, no, in, is, me.
    if foreign >= max(fewest, hits):
        return "other"
    if len(different) >= _LONG and hits < _SCARCE * len(words):
        return "other" if _is_foreign(" ".join(telling), language) else None
    return language if hits >= fewest and hits > foreign else None


def _names(text: str) -> set[str]:
    """The words of names such as "Juan de la Cruz", where `text` has capitals and small letters."""
    name = r"[A-ZÀ-Þ][a-zß-ÿ]+"
    found = re.findall(rf"{name}(?: (?:[a-z]{{1,3}} ){{0,2}}{name})+", text)
    return {word for whole in found for word in whole.lower().split()}


@cache
def _function_words() -> tuple[dict[str, frozenset[str]], list[frozenset[str]]]:
    """Those of each of our languages that lists them, and those of other languages."""
    listed = {code: own_lists("identify", code).get("function", "") for code in LANGUAGES}
    ours = {code: frozenset(words.split()) for code, words in listed.items() if words}
    others = tomllib.loads(Path(__file__).with_name("function_words.toml").read_text("utf-8"))
    return ours, [frozenset(words.split()) for code, words in others.items() if code not in ours]


def _is_foreign(text: str, language: str) -> bool:
    """Ask the slow identifier, which knows 55 languages."""
    from langdetect import DetectorFactory, LangDetectException, detect_langs

    DetectorFactory.seed = 0
    try:
        return all(guess.lang != language for guess in detect_langs(text))
    except LangDetectException:
        return False
