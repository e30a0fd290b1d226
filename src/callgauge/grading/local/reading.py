"""An answer as the local judge reads it: sentences, and how near each comes to a point."""

from collections.abc import Sequence

import numpy as np

from callgauge.grading.local.networks import Embedding, Networks
from callgauge.grading.passages import Sentence, char_ngrams, sentences, text_length
from callgauge.language.text import has_hangul

# How much of a long answer is put to the entailment model with a point, in English letters. It
# was trained on a sentence or two, and is unreliable on much more.
_WINDOW = 450
# A point that sums up much takes a window of this many times its own length, up to twice that.
_WINDOW_POINTS = 4
# Korean with fewer spaces than this to a character was typed without them.
_UNSPACED = 0.08
# How much of the question, from its end, goes before the answer.
_QUESTION_WINDOW = 300


class EmbeddedAnswer:
    """The sentences of an answer, each embedded once for all its checkpoints."""

    def __init__(self, networks: Networks, asked: str, answer: str) -> None:
        self.networks = networks
        self.answer = answer
        self.sentences = sentences(answer)
        self._embeddings = {one: networks.embed(one.text) for one in self.sentences}
        self._grams = {one: char_ngrams(one.text) for one in self.sentences}
        self.asked = " ".join(one.text for one in _ending(sentences(asked)))
        self._question = networks.embed(self.asked) if self.asked else None

    def match_spacing(self, point: str) -> str:
        """A point without its spaces if the answer has none, so that both split alike."""
        spaces = sum(one.text.count(" ") for one in self.sentences)
        text = joined(self.sentences)
        is_unspaced = has_hangul(text) and spaces < _UNSPACED * len(text)
        return point.replace(" ", "") if is_unspaced else point

    def cosine(self, point: Embedding, sentence: Sentence) -> float:
        return float(self._embeddings[sentence].whole @ point.whole)

    def ranked(self, text: str, point: Embedding) -> list[Sentence]:
        """The sentences, from the nearest to a point in meaning and spelling to the farthest."""
        wanted = char_ngrams(text)

        def similarity(one: Sentence) -> float:
            return self.cosine(point, one) + len(wanted & self._grams[one]) / len(wanted)

        return sorted(self.sentences, key=similarity, reverse=True)

    def coverage(self, point: Embedding, passage: Sequence[Sentence]) -> float:
        """How well the passage's words match the point's, from 0 to 1.

        A word of the point counts for less the more the question already holds it, since
        repeating the question is no answer.
        """
        tokens = np.concatenate([self._embeddings[one].tokens for one in passage])
        weights = point.shares + 0.01
        if self._question:
            novelty = 1 - (point.tokens @ self._question.tokens.T).max(axis=1)
            weights = weights * novelty.clip(0.02, 1) ** 2
        return float(np.average((point.tokens @ tokens.T).max(axis=1), weights=weights))

    def ngram_recall(self, text: str, passage: Sequence[Sentence]) -> float:
        """The share of a point's n-grams, outside the question's, that the passage has."""
        wanted = char_ngrams(text) - char_ngrams(self.asked) or char_ngrams(text)
        return len(wanted & set().union(*(self._grams[one] for one in passage))) / len(wanted)

    def quote(self, passage: Sequence[Sentence]) -> str:
        """The answer from the first of these sentences to the last, as it was typed."""
        return self.answer[min(one.start for one in passage) : max(one.end for one in passage)]


def window(ranked: Sequence[Sentence], point: str) -> list[Sentence]:
    """As many of the first sentences as the entailment model reads well, in the order spoken."""
    limit = float(np.clip(_WINDOW_POINTS * text_length(point), _WINDOW, 2 * _WINDOW))
    return sorted(_within(ranked, limit), key=lambda one: one.start)


def joined(passage: Sequence[Sentence]) -> str:
    return " ".join(one.text for one in passage)


def _ending(question: Sequence[Sentence]) -> list[Sentence]:
    return _within(question[::-1], _QUESTION_WINDOW)[::-1]


def _within(ordered: Sequence[Sentence], limit: float) -> list[Sentence]:
    totals = np.cumsum([text_length(one.text) for one in ordered])
    return list(ordered[: max(int((totals <= limit).sum()), 1)])
