"""A transcript's errors: words in English, and characters in Korean, whose spacing is loose."""

import re
from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from callgauge.call import Count, Language
from callgauge.language.numbers import spoken_form
from callgauge.language.text import compose, normalize
from callgauge.locales import logic

_BETWEEN_DIGITS = re.compile(r"(?<=\d)(?=\d)")


def count_errors(reference: str, heard: str, language: Language) -> Count:
    """The edits that turn `heard` into `reference`, and the length of the reference.

    Case, punctuation and the writing of numbers are no errors: "2599" is heard rightly whether
    it was said as an amount or digit by digit.
    """
    counts = [
        Count(Levenshtein.distance(said, guess), len(said))
        for said in _readings(reference, language)
        for guess in _readings(heard, language)
    ]
    return min(counts, key=lambda count: count.hits)


def _readings(text: str, language: Language) -> list[Sequence[str]]:
    text = compose(text)
    forms = (spoken_form(form, language) for form in (text, _BETWEEN_DIGITS.sub("; ", text)))
    return [logic("spoken", language).error_units(normalize(form).split()) for form in forms]
