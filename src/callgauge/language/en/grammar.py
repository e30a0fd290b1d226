"""How an English word leaves its sentence. It can only show that more must follow."""

import re

_DANGLING = re.compile(
    "an?|the|my|your|our|their|its|every|and|but|or|because|if|whether|than|unless|although"
    "|i|im|ive|ill|we|they|he|she|very|uh|um|er"
)
# These end a question or a short answer ("who am I speaking with", "yes it is"), and little else.
_STRANDED = re.compile(
    "to|of|for|with|about|from|at|into|by|is|are|was|were|am|be|can|could|would|will|should"
    "|have|has|had|some|any|another|as"
)


def closure(word: str) -> str | None:
    """How the word leaves the sentence; None if it tells nothing."""
    if _DANGLING.fullmatch(word):
        return "dangling"
    return "stranded" if _STRANDED.fullmatch(word) else None
