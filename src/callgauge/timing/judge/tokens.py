"""Words as numbers. A judge's file holds hashes of its vocabulary, not the words."""

import re
from functools import lru_cache
from zlib import crc32

import numpy as np

from callgauge.call import Track
from callgauge.language.text import normalize
from callgauge.timing.grammar import closure
from callgauge.timing.judge.labels import Ints, milliseconds

# The columns of `Tokens.keys`. Korean marks the end of a sentence in its last syllables.
WORD, LAST_LETTER, LAST_LETTERS, PAIR, TRIPLE = range(5)
# A word belongs to the speech in which it is this far from its end, or else at its middle.
_ANCHOR_MS = 300
# Recognisers' spellings, as Switchboard's transcribers have them.
_SPELLINGS = {
    **dict.fromkeys(("mhm", "mmhm", "mmhmm", "mhmm"), "umhum"),
    **dict.fromkeys(("hm", "hmm", "mm", "mmm"), "hum"),
    **dict.fromkeys(("zero", "two", "three", "four", "five", "six", "seven", "eight", "nine"), "0"),
    "ok": "okay",
    "alright": "right",
}
_VARIANT = re.compile(r"_\d$")
_DIGITS = re.compile(r"\d+")


class Tokens:
    """One side's words, in the order in which they were finished.

    Attributes:
        end_ms: When each was finished. A whole utterance's words are finished together.
        length_ms: How long each took; 0 where only its utterance is timed.
        keys: A row a word, of non-zero hashes.
        closures: How each leaves its sentence.
    """

    def __init__(self, track: Track, speech: Ints) -> None:
        said = [_hashes(word.text) for word in track.words]
        counts = np.array([len(hashes) for hashes in said], np.int64)
        starts, ends = milliseconds([word[:2] for word in track.words]).T
        # A recogniser's word often ends a little after its sound does.
        anchors = np.maximum((starts + ends) // 2, ends - _ANCHOR_MS)
        sound_ends = speech[np.searchsorted(speech[:, 0], anchors) - 1, 1]
        ends = np.where(sound_ends > starts, np.minimum(ends, sound_ends), ends)
        order = np.argsort(ends.repeat(counts), kind="stable")
        self.end_ms: Ints = ends.repeat(counts)[order]
        self.length_ms: Ints = ((ends - starts) * (counts == 1)).repeat(counts)[order]
        flat = [key for hashes in said for row in hashes for key in row]
        rows = np.array(flat, np.int64).reshape(-1, 4)[order]
        single = rows[:, :3]
        self.closures: Ints = rows[:, 3]
        pairs = _joined(single[:, WORD], single[:, WORD])
        self.keys: Ints = np.column_stack([single, pairs, _joined(pairs, single[:, WORD])])


def _joined(earlier: Ints, words: Ints) -> Ints:
    before = np.concatenate([[1], earlier])[:-1]
    return np.asarray((before * 1_000_003 + words) % (2**32 - 5) + 1)


@lru_cache(maxsize=1 << 15)
def _hashes(text: str) -> tuple[tuple[int, ...], ...]:
    """For each word: the hashes of it and of its two endings, and its `closure`."""
    return tuple(
        (
            *(crc32(p.encode(errors="replace")) + 1 for p in (w, f"-{w[-1]}", f"={w[-2:]}")),
            closure(w),
        )
        for w in map(_plain, text.split())
        if w
    )


def is_digit(word: str) -> bool:
    """Whether a word is digits, or the English name of one."""
    return _plain(word) in ("0", "one")


def _plain(word: str) -> str:
    """Punctuation is dropped, since a recogniser chooses it after hearing what follows."""
    if word.endswith("]-"):
        return "<cut>"
    plain = _DIGITS.sub("0", normalize(_VARIANT.sub("", word)).replace(" ", ""))
    return _SPELLINGS.get(plain, plain) or ("<laugh>" if "laugh" in word else "")
