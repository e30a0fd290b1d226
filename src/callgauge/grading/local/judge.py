"""The local judge."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from callgauge.call import Language
from callgauge.grading import cues
from callgauge.grading.judge import Assessment, Finding, TurnPair
from callgauge.grading.local.acts import judge_instruction
from callgauge.grading.local.cascade import LocalJudge
from callgauge.grading.local.facts import Claim
from callgauge.grading.local.instruction import APOLOGISE, EMPATHISE, read_instruction
from callgauge.grading.local.matching import Matcher
from callgauge.grading.local.networks import Networks
from callgauge.grading.local.reading import EmbeddedAnswer
from callgauge.grading.passages import overlap
from callgauge.grading.wording import say
from callgauge.language.text import compose
from callgauge.scenario import Checkpoint, Question

# A question needs its two nearest points, and up to two more if they are nearly as near.
_FEWEST, _MOST = 2, 4
_NEARLY = 0.3
# A typical needed point's similarity. It is given to points that similarity cannot rank.
_NEAR = 0.6
# A complaint needs an apology or empathy, though it shares no word with one.
_COMPLAINT = {"en": "I am unhappy or worried.", "ko": "나는 불만이나 걱정이 있다."}


class LocalAnswerJudge(LocalJudge):
    """Judges on this machine, the same way every time."""

    def __init__(self, networks: Networks, threads: int = 0) -> None:
        self._networks = networks
        self._threads = threads or None

    def match(
        self, lines: Sequence[TurnPair], questions: Sequence[Question], language: Language
    ) -> list[list[str]]:
        return list(map(Matcher(self._networks, questions, language).match, lines))

    def needs(self, asked: str, checkpoints: Sequence[Checkpoint], language: Language) -> list[str]:
        asked = compose(asked)
        question = self._networks.embed(asked).whole

        def similarity(point: Checkpoint) -> float:
            steps = read_instruction(point.content)
            if any(step.act in (APOLOGISE, EMPATHISE) for step in steps):
                complains = self._networks.entail(asked, _COMPLAINT[language]).implies > 0
                return _NEAR * complains
            if any(step.forbidden for step in steps):
                return _NEAR
            text = f"{point.label} {point.content}"
            cosine = float(self._networks.embed(text).whole @ question) + overlap(asked, text)
            is_numeral = cues.has_numeral(point.content) or any(
                step.wants_numeral for step in steps
            )
            return cosine + _NEARLY * (is_numeral and cues.has(asked, "asks_numeral"))

        scores = np.array([similarity(point) for point in checkpoints])
        count = np.clip((scores >= scores.max() - _NEARLY).sum(), _FEWEST, _MOST)
        return [checkpoints[n].id for n in np.argsort(-scores, kind="stable")[:count]]

    def assess(
        self, asked: str, answer: str, checkpoints: Sequence[Checkpoint], language: Language
    ) -> Assessment:
        reading = EmbeddedAnswer(self._networks, asked, answer)
        with ThreadPoolExecutor(self._threads) as pool:
            findings = list(pool.map(lambda point: _find(reading, point.content), checkpoints))
        return Assessment(findings, _beyond(reading, findings, language))


def _find(reading: EmbeddedAnswer, point: str) -> Finding:
    if not (steps := read_instruction(point)):
        return Claim(reading, point).finding()
    finding = judge_instruction(reading, steps)
    # Korean's polite form both orders and describes: "먼저 사과합니다".
    if not finding.hit and point.rstrip(". ").endswith("니다"):
        return Claim(reading, point).finding()
    return finding


def _beyond(reading: EmbeddedAnswer, findings: Sequence[Finding], language: Language) -> str:
    """A courtesy that no checkpoint has taken as its evidence."""
    for sentence in reading.sentences:
        quote = reading.quote([sentence])
        is_taken = any(quote in finding.evidence for finding in findings)
        is_courtesy = cues.has(sentence.text, "empathy", "apology", "restating")
        if is_courtesy and not is_taken and not cues.has(sentence.text, "withheld"):
            return say("beyond", language, quote=quote)
    return ""
