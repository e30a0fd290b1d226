"""The local judge of meaning. The small model answers all, and the large one where it is close.

A turn: the small model reads it, and the line before, against each statement. The large model reads
it once for all that are in doubt, and the two scores are weighed together. A figure that code finds
wrong overrules both.

A call: the large model reads it once for all its questions, of which none sees another. The small
model tries the lines nearest to each question, and the best is the evidence.
"""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from threading import Lock

import numpy as np
from safetensors.numpy import load_file

from callgauge.call import Side
from callgauge.errors import UsageError
from callgauge.grading.judge import Finding, Flaw, Line
from callgauge.grading.local import EMBEDDING, ENTAILMENT, HEADS
from callgauge.grading.local.language_model import LanguageModel
from callgauge.grading.local.networks import Entailment, Vectors, network
from callgauge.grading.local.prompts import plain
from callgauge.grading.local.readings import CallReading, TurnReading
from callgauge.language.text import detect_language
from callgauge.language.values import is_bare_figure, numeral_flaw
from callgauge.messages import msg

# In log-odds: under the first the small model is in doubt, and from the second a verdict is sure.
# Beyond the first, the large model changes hardly any verdict on the tuning topics.
DOUBT, SURE = 1.0, 1.7
# What a figure that code finds wrong or missing takes from the log-odds.
PENALTY = {"wrong_numeral": 8.0, "no_numeral": 1.0, None: 0.0}
# The least odds of a bare "$48." that has the right figure. The models want the point said in full.
_BARE_ODDS = 0.8

_loading = Lock()
_language_model = cache(LanguageModel)
_heads = cache(lambda: load_file(HEADS))


class LocalJudge:
    """Judges on this machine, the same way every time.

    Args:
        threads: The cores that it may use; 0 for all.
        light: Do without the large model.
    """

    def __init__(self, threads: int = 0, *, light: bool = False) -> None:
        self._threads, self._is_light = threads, light
        with ThreadPoolExecutor() as pool:
            list(pool.map(network, (ENTAILMENT, EMBEDDING)))

    def warm_up(self) -> None:
        """Download and load now what would otherwise be, at the first close verdict."""
        if not self._is_light:
            self._large()

    def judge_turn(
        self,
        text: str,
        statements: Sequence[str],
        *,
        after: str = "",
        speaker: Side = "agent",
        quick: bool = False,
    ) -> list[Finding]:
        if not statements:
            return []
        reading = TurnReading(text, after, speaker, statements)
        language, each = detect_language(text), range(len(statements))
        with ThreadPoolExecutor(self._threads or None) as pool:
            small = list(pool.map(reading.entailment, each))
            flaws = [numeral_flaw(statement, text, after) for statement in statements]
            odds = [
                _weigh("small", language, one.implies) - PENALTY[flaw]
                for one, flaw in zip(small, flaws, strict=True)
            ]
            close = [n for n in each if abs(odds[n]) < DOUBT and not (quick or self._is_light)]
            if close:
                large = self._ask(reading.prompt(close), [statements[n] for n in close])
                for n, score in zip(close, large, strict=True):
                    odds[n] = _weigh("turn", language, small[n].implies, score) - PENALTY[flaws[n]]
            for n in each:
                if after and is_bare_figure(text, statements[n]):
                    odds[n] = max(odds[n], _BARE_ODDS)

            def finding(n: int) -> Finding:
                flaw = "absent" if odds[n] > 0 else _flaw(small[n], flaws[n])
                has_evidence = odds[n] > 0 or flaw != "absent"
                evidence = reading.evidence(n, odds[n] > 0, quick) if has_evidence else ""
                return _finding(odds[n])._replace(evidence=evidence, flaw=flaw)

            return list(pool.map(finding, each))

    def judge_call(self, lines: Sequence[Line], questions: Sequence[str]) -> list[Finding]:
        if self._is_light:
            raise UsageError(
                msg(
                    "the light judge cannot read a whole call; use the default judge or an endpoint"
                )
            )
        if not questions:
            return []
        reading = CallReading(lines, questions)
        language = detect_language(" ".join(text for _, text in lines))
        with ThreadPoolExecutor(self._threads or None) as pool:
            proofs = list(pool.map(reading.proof, range(len(questions))))
        findings = []
        scores = self._ask(reading.prompt(self._large().count_tokens), questions)
        for proof, score in zip(proofs, scores, strict=True):
            found = _finding(_weigh("call", language, proof.implies, score))
            findings.append(
                found._replace(evidence=proof.words, line=proof.line) if found.hit else found
            )
        return findings

    def _large(self) -> LanguageModel:
        with _loading:
            return _language_model(self._threads)

    def _ask(self, prompt: str, statements: Sequence[str]) -> Vectors:
        """The large model's score for each statement."""
        states = self._large().states(prompt, list(map(plain, statements)))
        scores: Vectors = states @ _heads()["states"]
        return scores


def _weigh(head: str, language: str | None, *scores: float) -> float:
    """The models' scores as log-odds. A language with no weights of its own takes English's."""
    weights = _heads().get(f"{head}.{language}", _heads()[f"{head}.en"])
    return float(np.dot(weights, [*scores, 1]))


def _flaw(small: Entailment, numeral: Flaw | None) -> Flaw:
    """Why a point is not made. Another figure is wrong only if it is about the same thing."""
    if numeral == "wrong_numeral" and max(small) > -1:
        return numeral
    if small.contradicts > 1.5:
        return "denied"
    return "no_numeral" if numeral == "no_numeral" and small.implies > -2 else "absent"


def _finding(odds: float) -> Finding:
    return Finding(odds > 0, sure=abs(odds) >= SURE, probability=1 / (1 + math.exp(-odds)))
