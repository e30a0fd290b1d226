"""What a customer on an errand makes of the agent's turn."""

import re
from functools import cache, lru_cache

from callgauge.call import Language
from callgauge.grading.passages import sentences
from callgauge.language.numbers import find_values
from callgauge.language.phrases import load_phrases
from callgauge.language.refusals import is_refusal
from callgauge.language.text import normalize
from callgauge.locales import all_lists, lists

_LIST = re.compile(r".*:\W*\n")


def stock(name: str, language: Language) -> str:
    """One of the lines that any customer may say."""
    return stock_lines(language)[name]


def stock_lines(language: Language) -> dict[str, str]:
    return dict(lists("customer", language)["says"])


def holds(name: str, text: str) -> bool:
    """Whether a sentence of `text` matches one of the patterns under `name` in customer.toml."""
    return any(map(_pattern(name).search, _normal_sentences(text)))


def requests(text: str) -> list[str]:
    """The sentences of a turn that ask for an answer. A list goes with the one that begins it."""
    asked: list[str] = []
    for one in sentences(text):
        said = text[one.start : one.end].strip(" \n*_\"'”’)")
        if said.endswith(("?", "？")) or (holds("request", said) and not _only_offers(said)):
            if _LIST.match(text, one.start):
                return [*asked, text[one.start :]]
            asked.append(said)
    return asked


def statements(text: str) -> list[str]:
    """Its sentences in normal form, less standing offers, farewells and words such as "when"."""
    said = [one.text for one in sentences(text)]
    said = [each for each in said if not (_only_offers(each) or load_phrases().is_goodbye(each))]
    return [_pattern("open").sub("/", subject(each)) for each in said]


def _only_offers(sentence: str) -> bool:
    return holds("offer", sentence) and not holds("consent", sentence)


def is_closed(request: str) -> bool:
    """Whether yes or no would answer it."""
    closed = holds("read_back", request) or holds("yes_no", request)
    return closed and not (holds("open", request) or holds("solicits", request))


def subject(request: str) -> str:
    """What it asks for, in normal form, less what it says that the answer is for."""
    return " / ".join(_pattern("purpose").sub("", said) for said in _normal_sentences(request))


def promises(text: str) -> bool:
    """Whether a turn ends on what the agent is about to do, with nothing told yet."""
    ending = "".join(one.text for one in sentences(text)[-1:])
    return holds("promise", ending) and not (find_values(text) or grants(text))


def refuses(text: str) -> bool:
    """Whether the agent turns the errand down. Asking who is calling is not that."""
    return any(
        (holds("declines", one.text) or is_refusal(one.text))
        and (holds("failed", one.text) or not holds("only_asks", one.text))
        for one in sentences(text)
    )


def grants(text: str) -> bool:
    """Whether the agent says that it does, or has just done, what it was asked."""
    return not refuses(text) and any(
        holds("grants", one.text) and not holds("not_now", one.text) for one in sentences(text)
    )


@lru_cache(maxsize=1024)
def _normal_sentences(text: str) -> tuple[str, ...]:
    """Kept, since one sentence is tried against many patterns in turn."""
    return tuple(normalize(one.text) for one in sentences(text))


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile("|".join(all_lists("customer")["hears"][name]))
