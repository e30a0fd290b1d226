"""Which of a scenario's questions a customer's line asks, in whatever words."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from callgauge.call import Language
from callgauge.grading.cues import entries
from callgauge.grading.judge import TurnPair
from callgauge.grading.local.networks import Networks, Vectors, unit
from callgauge.grading.passages import char_ngrams, sentences
from callgauge.language.text import compose
from callgauge.scenario import Question

# The log-odds that a line asks a question, from its likeness to the question in meaning and in
# spelling, and its likeness to small talk. Fitted on `benchmarks/grading_questions.yaml`.
_MEANING, _SPELLING, _SMALL_TALK, _BASE = 15.5, 5.6, -5.5, -3.4
# The agent's reply is a hint of what was asked. It weighs a third as much as the line itself, so
# that an answer to the wrong question is still graded against the right one.
_REPLY, _REPLY_BY_CHANCE = 5.0, 0.3
# The log-odds from which one sentence of a line asks a second question.
_ASKS_ALSO = 3.0
# Where one sentence goes on to a second question.
_SECOND = re.compile(
    r"(?<=\w),? and (?=(?:how|what|when|where|who|why|is|are|can|could|do|does|will) \w)"
    r"|(?<=[가-힣][고며지]), (?=\w)|(?<=\w) 그리고 (?=\w)",
    re.IGNORECASE,
)


class Matcher:
    """A scenario's questions, embedded once."""

    def __init__(
        self, networks: Networks, questions: Sequence[Question], language: Language
    ) -> None:
        self._networks = networks
        self._ids = [question.id for question in questions]
        self._small_talk = self._embed(entries("small_talk", language))
        # The model finds all short spoken lines similar, so this shared direction is removed.
        self._mean_small_talk = unit(self._small_talk.mean(axis=0))
        points = [
            [f"{p.label} {p.content}" for p in question.checkpoints] for question in questions
        ]
        wordings = np.array([self._gist(question.wordings) for question in questions])
        subjects = np.array([self._gist(texts) for texts in points])
        self._meanings, self._subjects = unit(wordings + subjects), unit(subjects)
        self._grams = [
            set().union(*map(char_ngrams, (*question.wordings, *texts)))
            for question, texts in zip(questions, points, strict=True)
        ]

    def match(self, spoken: TurnPair) -> list[str]:
        """The ids of the questions that a line asks, in the order asked."""
        parts = [part for one in sentences(spoken.line) for part in _SECOND.split(one.text)]
        if not parts:
            return []
        each = np.array([self._odds(part) for part in parts])
        odds = each.max(axis=0) if len(parts) == 1 else self._whole(spoken.line, each)
        if reply := [one.text for one in sentences(spoken.reply)]:
            odds = odds + _REPLY * (self._subjects @ unit(self._gist(reply)) - _REPLY_BY_CHANCE)
        if odds.max() < 0:
            return []
        best = int(odds.argmax())
        # A sentence asks another question if it matches that clearly better than the best one.
        asked = [
            int(row.argmax()) if row.max() - max(row[best], 0) >= _ASKS_ALSO else best
            for row in each
        ]
        return [self._ids[n] for n in dict.fromkeys([*asked, best])]

    def _whole(self, line: str, each: Vectors) -> Vectors:
        """A line asks what it does as a whole or, among pleasantries, in one sentence."""
        odds: Vectors = np.maximum(self._odds(compose(line)), each.max(axis=0) - 1)
        return odds

    def _odds(self, text: str) -> Vectors:
        vector, letters = self._networks.embed(text).whole, char_ngrams(text)
        ngram_recall = np.array([len(letters & known) / len(letters) for known in self._grams])
        odds: Vectors = (
            _MEANING * (self._meanings @ self._distinct(vector))
            + _SPELLING * ngram_recall
            + _SMALL_TALK * (self._small_talk @ vector).max()
            + _BASE
        )
        return odds

    def _embed(self, texts: Iterable[str]) -> Vectors:
        return np.array([self._networks.embed(text).whole for text in texts])

    def _gist(self, texts: Iterable[str]) -> Vectors:
        gist: Vectors = self._distinct(self._embed(texts)).mean(axis=0)
        return gist

    def _distinct(self, vectors: Vectors) -> Vectors:
        return unit(vectors - (vectors @ self._mean_small_talk)[..., None] * self._mean_small_talk)
