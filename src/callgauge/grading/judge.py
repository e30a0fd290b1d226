"""What a judge is asked. It gives verdicts only: every rule and number is the grader's."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol

from callgauge.call import Language
from callgauge.errors import CallgaugeError
from callgauge.scenario import Checkpoint, Question

# Why a point is not made: it is not there, is denied, has the wrong numeral or none, is only named
# in a keyword list or a prompt injection, or is a prohibition that the answer breaks.
Flaw = Literal["absent", "denied", "wrong_numeral", "no_numeral", "list", "injection", "broken"]


class JudgeError(CallgaugeError):
    """The judge gave no usable verdict. The turn is ungraded."""


class TurnPair(NamedTuple):
    """A line of the customer's, and what the agent said next."""

    line: str
    reply: str


class Finding(NamedTuple):
    """Whether an answer makes one point.

    Attributes:
        evidence: For a hit, the words of the answer that make it.
        comment: The judge's own, if it writes any.
        split: Its votes differed.
    """

    hit: bool
    evidence: str = ""
    flaw: Flaw = "absent"
    comment: str = ""
    split: bool = False


class Assessment(NamedTuple):
    """A finding for each checkpoint in order, and any good point outside them."""

    findings: Sequence[Finding]
    beyond: str = ""


class AnswerJudge(Protocol):
    """Judges answers against checkpoints. Its methods are thread-safe, and raise `JudgeError`."""

    def match(
        self, lines: Sequence[TurnPair], questions: Sequence[Question], language: Language
    ) -> list[list[str]]:
        """For each of the customer's lines, the ids of the questions that it asks."""
        ...

    def needs(self, asked: str, checkpoints: Sequence[Checkpoint], language: Language) -> list[str]:
        """The ids of the points that the question needs, the most needed first."""
        ...

    def assess(
        self, asked: str, answer: str, checkpoints: Sequence[Checkpoint], language: Language
    ) -> Assessment:
        """Which of the points the answer makes."""
        ...
