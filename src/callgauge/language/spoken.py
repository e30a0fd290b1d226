"""Text as a voice should read it: numbers, money, dates and symbols put into words."""

import re
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from callgauge.call import Language
from callgauge.language.dashes import without_spaced_dashes
from callgauge.language.text import compose
from callgauge.locales import any_of, logic

if TYPE_CHECKING:
    from unicode_rbnf import RbnfEngine

Rule = tuple[str, str | Callable[[re.Match[str]], str]]

NUMBER = r"(?:\d{1,3}(?:,\d{3}){1,4}(?!\d)|\d{1,15}(?!\d))(?:\.\d+)?"
DATE = (
    r"(?<![\d-])((?:19|20)\d\d)(?:[-/]|\. ?)(0?[1-9]|1[0-2])(?:[-/]|\. ?)(0?[1-9]|[12]\d|3[01])"
    r"(?![\d-])"
)
TIME = r"(?<![\d:])([01]?\d|2[0-4]):([0-5]\d)(?![\d:])"
# Read digit by digit: groups as in a phone or card number, a leading zero, or a long bare run.
CODE = (
    r"(?<![\d.,$₩])(?:\+?(?:\d{1,3}[- ])?\(\d{2,4}\) ?\d{3,4}[- ]\d{4}|\+?\d+(?:-\d+){2,}"
    r"|\d{3,}-\d{4,}"
    r"|\d{3,4}(?: \d{3,4}){2,}|\d{3}\.\d{3,4}\.\d{4}|0\d{2,}(?: \d{3,4})*"
    rf"|\d{{7,}}(?!\d| ?{any_of('numbers', 'amount')})|\d{{16,}})(?![.,]?\d)"
)
RANGE = r"(?<=\d) *[~–-] *(?=\d)"
CODE_CUE = f"({any_of('spoken', 'code_cue')})"


def spoken_form(text: str, language: Language) -> str:
    """`text` with its figures and symbols written as they are said in `language`."""
    text = without_spaced_dashes(compose(text))
    for pattern, replacement in logic("spoken", language).RULES:
        text = re.sub(pattern, replacement, text, flags=re.ASCII)
    return " ".join(text.split())


@cache
def _engine(language: Language) -> "RbnfEngine":
    from unicode_rbnf import RbnfEngine

    return RbnfEngine.for_language(language)


def spell(number: str | int, language: Language, rules: str) -> str:
    return _engine(language).format_number(int(number), ruleset_names=[f"spellout-{rules}"]).text


def digits(figures: str, language: Language) -> str:
    """Digit by digit, with a comma, and so a breath, after each group."""
    groups = re.findall(r"\d+", figures)
    if len(groups) == 1 and len(groups[0]) > 6:
        groups = re.findall(r"^01\d|\d{1,4}", groups[0])
    own = logic("spoken", language)
    return ", ".join(own.JOINER.join(own.DIGITS[int(d)] for d in group) for group in groups)
