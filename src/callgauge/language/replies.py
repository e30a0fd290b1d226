"""Small closed classes of wording that show what one utterance has to do with the one before."""

import re

from callgauge.language.text import normalize
from callgauge.locales import any_of


def asks_again(text: str) -> bool:
    """Whether the customer asks to hear something again."""
    return _holds("asks_again", text)


def did_not_hear(text: str) -> bool:
    """Whether the agent says that it did not catch what was said, or asks to hear it again."""
    return _holds("did_not_hear", text)


def may_check(text: str) -> bool:
    """Whether the customer may be asking about what was just said: "which day?", "Friday?"."""
    return len(text.split()) <= 2 or _holds("checks", text)


def promises_more(text: str) -> bool:
    """Whether the agent says that it is at work, so that more is to follow."""
    return _holds("holds", text)


def goes_on(text: str) -> bool:
    """Whether the agent adds to its last words, or prompts for an answer to them."""
    return _holds("goes_on", text)


def opens_reply(text: str) -> bool:
    """Whether `text` begins as a reply to the customer does: "sure", "I'm sorry to hear that"."""
    return _holds("opens", text)


def opens_sentence(text: str) -> bool:
    """Whether `text` begins with a word that has a capital only at the start of a sentence."""
    return _holds("opens_sentence", text)


def refers_back(text: str) -> bool:
    """Whether `text` begins with a word that leans on the sentence before: "it", "that"."""
    return _holds("refers_back", text)


def names_language(text: str) -> bool:
    """Whether `text` speaks of a language."""
    return _holds("languages", text)


def _holds(name: str, text: str) -> bool:
    return bool(text) and re.search(any_of("replies", name), normalize(text)) is not None
