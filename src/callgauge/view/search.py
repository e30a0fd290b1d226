"""Words as the full-text index holds them, and a person's search as a query of it.

Each Korean syllable is a token, and a Korean word is searched for as a phrase of them. So it is
found whatever its ending and spacing, and at two syllables, which trigrams cannot do.
"""

import re
from collections.abc import Iterable
from unicodedata import normalize

from callgauge.language.text import SYLLABLES

_SYLLABLES = re.compile(f"[{SYLLABLES}]+")
_TERM = re.compile(r'["“]([^"”]*)["”]|(\S+)')
_SNIPPET_CHARS = 60


def tokens(text: str) -> str:
    if text.isascii():
        return text
    return _SYLLABLES.sub(lambda run: f" {' '.join(run[0])} ", normalize("NFKC", text))


def query(search: str) -> str | None:
    """Every word must begin a word of the call; words in quotes must stand together."""
    phrases = [
        f'"{" ".join(words)}"' + "*" * (not is_quoted) for words, is_quoted in _terms(search)
    ]
    return " ".join(phrases) or None


def snippet(search: str, texts: Iterable[str]) -> tuple[str, str, str] | None:
    """The first thing searched for, between the words around it."""
    wanted = "|".join(r"[\W_]*".join(map(re.escape, words)) for words, _ in _terms(search))
    pattern = re.compile(f"(?<![a-z])(?:{wanted})", re.IGNORECASE)
    for text in texts:
        if wanted and (found := pattern.search(text)):
            before, after = text[: found.start()], text[found.end() :]
            return before[-_SNIPPET_CHARS:], found[0], after[:_SNIPPET_CHARS]
    return None


def _terms(search: str) -> list[tuple[list[str], bool]]:
    """Only letters and digits are kept, so nothing that is typed is taken for query syntax."""
    terms = (
        (re.findall(r"[^\W_]+", tokens(quoted or bare)), bool(quoted))
        for quoted, bare in _TERM.findall(search)
    )
    return [(words, is_quoted) for words, is_quoted in terms if words]
