"""An answer's sentences, and the search for a quotation in it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from callgauge.language.text import compose, has_hangul, normalize
from callgauge.locales import any_of

# A sentence ends at its stop or, in speech written down without any, at a final ending.
_END = re.compile(
    r"(?<!\b[A-Za-z])(?<!\b(?:[Mm][rs]|[Dd]r|[Ss]t|vs))(?<!\b[Mm]rs)[.!?。…]+[\"'”’)]*(?:\s+|$)"
    rf"|\n\s*|{any_of('grading', 'final')}"
)
# A sentence that is longer, by `text_length`, is cut at a comma or a space: about 60 English words.
MAX_SENTENCE_LENGTH = 360
# A Korean syllable says about as much as this many English letters.
_SYLLABLE_WEIGHT = 2.5


class Sentence(NamedTuple):
    """A sentence as the judge reads it, and its place in the answer as it was typed."""

    text: str
    start: int
    end: int


def text_length(text: str) -> float:
    """The length of composed `text`, in English letters."""
    return len(text) * (_SYLLABLE_WEIGHT if has_hangul(text) else 1)


def without_surrogates(text: str) -> str:
    """Replace lone surrogates, which are left of an emoji cut in two and break tokenizers."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


def blanked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """`text` with line breaks over these spans, so that every place in it stays where it was."""
    for start, end in spans:
        text = text[:start] + "\n" * (end - start) + text[end:]
    return text


def letters_only(text: str) -> str:
    """Only the letters and digits of `text`, in lower case."""
    return normalize(text).replace(" ", "")


def char_ngrams(text: str) -> set[str]:
    """The runs of letters in `text` that are long enough to mean something, ignoring spaces."""
    letters = letters_only(text)
    size = 2 if has_hangul(letters) else 4
    return {letters[n : n + size] for n in range(max(len(letters) - size + 1, 1))}


def overlap(part: str, whole: str) -> float:
    """The share of `part`'s character n-grams that `whole` has."""
    wanted = char_ngrams(part)
    return len(wanted & char_ngrams(whole)) / len(wanted)


def sentences(answer: str) -> list[Sentence]:
    """The sentences that hold any word, in order."""
    text, places = _composed(answer)
    ends = [match.end() for match in _END.finditer(text)]
    found = []
    for first, last in zip([0, *ends], [*ends, len(text)], strict=True):
        for start, end in _pieces(text, first, last):
            piece = text[start:end]
            start, end = end - len(piece.lstrip()), start + len(piece.rstrip())
            if normalize(piece):
                found.append(Sentence(compose(text[start:end]), places[start], places[end]))
    return found


def _pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    size = int(MAX_SENTENCE_LENGTH / (_SYLLABLE_WEIGHT if has_hangul(text[start:end]) else 1))
    while end - start > size:
        least, most = start + size // 3, start + size * 2 // 3
        cuts = (text.rfind(mark, least, most) + 1 for mark in ",; ")
        cut = next(filter(None, cuts), most)
        yield start, cut
        start = cut
    yield start, end


def _composed(text: str) -> tuple[str, list[int]]:
    """`text` with its Hangul composed, and where each character, and the end, lies in `text`."""
    characters, places = [], []
    for match in re.finditer("[\u1100-\u1112][\u1161-\u1175][\u11a8-\u11c2]?|.", text, re.DOTALL):
        characters.append(unicodedata.normalize("NFC", match[0]) if len(match[0]) > 1 else match[0])
        places.append(match.start())
    return "".join(characters), [*places, len(text)]


def locate(quote: str, answer: str) -> tuple[int, int] | None:
    """Where `answer` holds `quote`, whatever its spacing, case and punctuation."""
    if quote.strip() and (start := answer.find(quote)) >= 0:
        return start, start + len(quote)
    text, places = _composed(answer)
    letters = [re.escape(letter) for letter in _composed(quote)[0] if letter.isalnum()]
    match = re.search(r"[\W_]*".join(letters), text, re.IGNORECASE) if letters else None
    return (places[match.start()], places[match.end()]) if match else None
