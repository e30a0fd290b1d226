"""Whether a sentence is over, by the grammar of its last word.

Each language's rules are in its `grammar.py`. Nothing in them is fitted to a corpus.
"""

from functools import lru_cache

from callgauge.locales import all_logic

# How a word leaves its sentence: one that tells nothing, three in Korean, and two in English.
UNREAD, UNFINISHED, UNCLEAR, FINISHED, DANGLING, STRANDED = range(6)
_CLOSURES = (None, "unfinished", "unclear", "finished", "dangling", "stranded")


@lru_cache(maxsize=1 << 15)
def closure(word: str) -> int:
    """How a word, without its punctuation, leaves the sentence."""
    found = (language.closure(word) for language in all_logic("grammar"))
    return _CLOSURES.index(next(filter(None, found), None))
