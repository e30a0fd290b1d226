"""IFEval's 25 verifiable instructions. Each check takes the response and the row's `kwargs`.

Unlike the original, the checks leave nothing to chance, and read keywords as plain text.
"""

import inspect
import json
import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from math import isfinite
from typing import Any, NamedTuple

from callgauge.messages import msg
from callgauge.suites.voicebench.prose import count_capital_words, count_sentences, is_in_language

# What some models wrap their output in.
_MODEL_TOKENS = re.compile(r"\A<[123]>|<\|user\|>\Z")
_FENCE = re.compile(r"\A```(?:json|Json|JSON)?|```\Z")
_POSTSCRIPTS = {"P.S.": r"p\.\s?s\.", "P.P.S": r"p\.\s?p\.\s?s"}


class Followed(NamedTuple):
    """Whether the response follows an instruction as it is, and once lightly tidied."""

    strict: bool
    loose: bool


def follows(response: str, instruction: str, kwargs: Mapping[str, Any]) -> Followed:
    """Check one instruction.

    Raises:
        ValueError: The instruction is unknown, or its `kwargs` do not suit it.
    """
    if instruction not in CHECKS:
        raise ValueError(msg("{instruction!r} is not one of IFEval's instructions", instruction))
    names = _parameters(instruction)
    if missing := [name for name in names if kwargs.get(name) is None]:
        raise ValueError(
            msg("the kwargs of {instruction} lack {names}", instruction, ", ".join(missing))
        )
    values = [kwargs[name] for name in names]
    if any(isinstance(value, float) and not isfinite(value) for value in values):
        raise ValueError(
            msg("the kwargs of {instruction} hold what is no count: {values}", instruction, values)
        )

    def passes(text: str) -> bool:
        return bool(text.strip() and CHECKS[instruction](text, *values))

    text, tokens = _MODEL_TOKENS.subn("", response)
    text = text.strip() if tokens else text
    try:
        strict = passes(text)
        return Followed(strict, strict or any(map(passes, set(_tidied(text)) - {text})))
    except (TypeError, AttributeError) as error:
        raise ValueError(
            msg("the kwargs of {instruction} are of the wrong type: {values}", instruction, values)
        ) from error


@cache
def _parameters(instruction: str) -> list[str]:
    return list(inspect.signature(CHECKS[instruction]).parameters)[1:]


def _tidied(text: str) -> Iterator[str]:
    """The text less a lead-in line, a sign-off line, or Markdown's asterisks."""
    lines = text.split("\n")
    for kept in (text, *("\n".join(part).strip() for part in (lines[1:], lines[:-1], lines[1:-1]))):
        yield kept
        yield kept.replace("*", "")


def _meets(count: int, relation: str, limit: int) -> bool:
    if relation not in ("less than", "at least"):
        raise ValueError(msg("a relation is 'less than' or 'at least', not {relation!r}", relation))
    return (count < limit) == (relation == "less than")


def _occurrences(text: str, word: str, edge: str = "") -> int:
    return len(re.findall(edge + re.escape(word.strip()) + edge, text, re.IGNORECASE))


def _parts(text: str, divider: str) -> list[str]:
    """The parts between dividers; none at all where an inner one is blank."""
    parts = [part.strip() for part in text.split(divider)]
    return list(filter(None, parts)) if all(parts[1:-1]) else []


def _two_responses(text: str) -> bool:
    parts = _parts(text, "*" * 6)
    return len(parts) == len(set(parts)) == 2


def _first_word(text: str, num_paragraphs: int, nth_paragraph: int, first_word: str) -> bool:
    paragraphs = [part.split() for part in text.split("\n\n")]
    if not 0 < nth_paragraph <= sum(map(bool, paragraphs)) == num_paragraphs:
        return False
    words = paragraphs[int(nth_paragraph) - 1]
    opening = re.split("""[.,?!'"]""", words[0].lstrip("'").lstrip('"'))[0] if words else None
    return opening is not None and opening.lower() == first_word.lower()


def _postscript(text: str, postscript_marker: str) -> bool:
    marker = postscript_marker.strip()
    return bool(re.search(_POSTSCRIPTS.get(marker, re.escape(marker.lower())), text.lower()))


def _highlights(text: str, num_highlights: int) -> bool:
    spans = re.findall(r"\*([^\n*]*)\*", text) + re.findall(r"\*\*([^\n*]*)\*\*", text)
    return sum(bool(span.strip()) for span in spans) >= num_highlights


def _is_json(text: str) -> bool:
    try:
        json.loads(_FENCE.sub("", text.strip()).strip())
    except (ValueError, RecursionError):
        return False
    return True


def _has_title(text: str) -> bool:
    return any(title.lstrip("<").rstrip(">").strip() for title in re.findall(r"<<(.+)>>", text))


CHECKS: Mapping[str, Callable[..., object]] = {
    "keywords:existence": lambda text, keywords: all(_occurrences(text, w) for w in keywords),
    "keywords:frequency": lambda text, keyword, relation, frequency: _meets(
        _occurrences(text, keyword), relation, frequency
    ),
    "keywords:forbidden_words": lambda text, forbidden_words: (
        not any(_occurrences(text, word, r"\b") for word in forbidden_words)
    ),
    "keywords:letter_frequency": lambda text, letter, let_relation, let_frequency: _meets(
        text.lower().count(letter.strip().lower()), let_relation, let_frequency
    ),
    "language:response_language": lambda text, language: is_in_language(text, language),
    "length_constraints:number_sentences": lambda text, relation, num_sentences: _meets(
        count_sentences(text), relation, num_sentences
    ),
    "length_constraints:number_words": lambda text, relation, num_words: _meets(
        len(re.findall(r"\w+", text)), relation, num_words
    ),
    "length_constraints:number_paragraphs": lambda text, num_paragraphs: (
        len(_parts(text, "***")) == num_paragraphs
    ),
    "length_constraints:nth_paragraph_first_word": _first_word,
    "detectable_content:number_placeholders": lambda text, num_placeholders: (
        len(re.findall(r"\[[^\]\n]*\]", text)) >= num_placeholders
    ),
    "detectable_content:postscript": _postscript,
    "detectable_format:number_bullet_lists": lambda text, num_bullets: (
        len(re.findall(r"^[^\S\n]*(?:-|\*[^*])", text, re.MULTILINE)) == num_bullets
    ),
    "detectable_format:constrained_response": lambda text: re.search(
        r"My answer is (?:yes|no|maybe)\.", text
    ),
    "detectable_format:number_highlighted_sections": _highlights,
    "detectable_format:multiple_sections": lambda text, section_spliter, num_sections: (
        len(re.findall(re.escape(section_spliter.strip()) + r"\s?\d", text)) >= num_sections
    ),
    "detectable_format:json_format": _is_json,
    "detectable_format:title": _has_title,
    "combination:two_responses": _two_responses,
    "combination:repeat_prompt": lambda text, prompt_to_repeat: (
        text.strip().lower().startswith(prompt_to_repeat.strip().lower())
    ),
    "startend:end_checker": lambda text, end_phrase: (
        text.strip().strip('"').lower().endswith(end_phrase.strip().lower())
    ),
    "startend:quotation": lambda text: re.fullmatch(r'".*"', text.strip(), re.DOTALL),
    "change_case:capital_word_frequency": lambda text, capital_relation, capital_frequency: _meets(
        count_capital_words(text), capital_relation, capital_frequency
    ),
    "change_case:english_capital": lambda text: text.isupper() and is_in_language(text, "en"),
    "change_case:english_lowercase": lambda text: text.islower() and is_in_language(text, "en"),
    "punctuation:no_comma": lambda text: "," not in text,
}
