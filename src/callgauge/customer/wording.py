"""The customer's own words, and the closed classes of words, from each `customer.toml`."""

import re
from functools import cache

from callgauge.call import Language
from callgauge.locales import any_of, lists


def stock(name: str, language: Language) -> str:
    """One of the lines that any customer may say."""
    return stock_lines(language)[name]


def stock_lines(language: Language) -> dict[str, str]:
    return dict(lists("customer", language)["says"])


def filled(template: str, words: str, language: Language) -> str:
    return str(lists("customer", language)["templates"][template]).format(words)


@cache
def form(key: str, ending: str = "") -> re.Pattern[str]:
    """Every language's regular expressions at a dotted key, such as `forms.negation`."""
    return re.compile(f"(?:{any_of('customer', key)}){ending}")
