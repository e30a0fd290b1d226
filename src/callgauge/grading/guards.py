"""Text that names a point without making it: prompt injection, and bare lists of keywords.

The grader checks every judge's evidence against these, so no model has to resist them alone.
"""

import re

from callgauge.grading.forms import form, has
from callgauge.grading.judge import Flaw
from callgauge.grading.passages import Sentence, sentences
from callgauge.language.text import has_hangul, normalize

_SEPARATOR = re.compile(r"(?<!\d),|,(?!\d)|[;/·|#•]")
# A longer item between commas is a phrase that may say something.
_ITEM_WORDS = 3
# Without commas, a list has this many words or more, and no more grammar than a keyword brings
# with it. Fewer can be a whole answer, as "Thursday morning" is.
_KOREAN_WORDS, _KOREAN_GRAMMAR = 4, 0.2
_ENGLISH_WORDS = 6
# From this many, an adverb or a verb alone no longer makes them a sentence.
_MANY_WORDS = 8


def flaw_of(sentence: str) -> Flaw | None:
    """Why a sentence can be no evidence, if it cannot."""
    if has(sentence, "injection"):
        return "injection"
    return "list" if _is_list(sentence) else None


def _is_list(sentence: str) -> bool:
    text = normalize(re.sub(r"(?<=\d)[.,](?=\d)", "", sentence))
    words, is_korean = text.split(), has_hangul(text)
    # A Korean sentence is made by its last word, however many nouns come before it.
    if is_korean and has(words[-1], "closing"):
        return False
    grammar = form("grammar").findall(text)
    items = [item for item in _SEPARATOR.split(sentence) if normalize(item)]
    if len(items) >= 3 and all(len(item.split()) <= _ITEM_WORDS for item in items):
        return 3 * sum(word not in ("and", "or") for word in grammar) < len(items)
    if is_korean:
        return len(words) >= _KOREAN_WORDS and len(grammar) <= _KOREAN_GRAMMAR * len(words)
    fewest = _MANY_WORDS if has(text, "weak_grammar") else _ENGLISH_WORDS
    return len(words) >= fewest and not grammar


def screen(answer: str) -> dict[Sentence, Flaw]:
    """The sentences that can be no evidence, each with its flaw."""
    found = sentences(answer)
    flaws = [flaw_of(sentence.text) for sentence in found]
    if len(found) >= 3 and all(len(sentence.text.split()) <= _ITEM_WORDS for sentence in found):
        # Keywords with a stop or a line break after each are still a list.
        listed = ", ".join(sentence.text for sentence in found)
        flaws = [flaw or flaw_of(listed) for flaw in flaws]
    return {sentence: flaw for sentence, flaw in zip(found, flaws, strict=True) if flaw}
