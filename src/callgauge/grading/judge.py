"""What a judge is asked. It gives verdicts only: every rule and number is the grader's."""

from collections.abc import Hashable, Sequence
from typing import Literal, NamedTuple, Protocol

from callgauge.call import Side
from callgauge.errors import CallgaugeError

# Why a point is not made: it is not there, is denied, has the wrong numeral or none, is only named
# in a keyword list or a prompt injection, is made only in an insult, or is a broken prohibition.
Flaw = Literal[
    "absent", "denied", "wrong_numeral", "no_numeral", "list", "injection", "rude", "broken"
]


Line = tuple[Side, str]


class JudgeError(CallgaugeError):
    """The judge gave no usable verdict. The turn is ungraded."""


class Finding(NamedTuple):
    """Whether speech makes a statement true.

    Attributes:
        hit: The judge's best guess.
        evidence: The exact words that make it true or, where `flaw` says so, go against it.
        comment: The judge's own, if it writes any.
        split: Its votes differed.
        sure: The verdict is not a close one.
        probability: That the statement is true.
        line: In a whole call, the index of the line that holds the evidence.
    """

    hit: bool
    evidence: str = ""
    flaw: Flaw = "absent"
    comment: str = ""
    split: bool = False
    sure: bool = True
    probability: float = 0.0
    line: int | None = None


class Judge(Hashable, Protocol):
    """The one judge of meaning. Its methods are thread-safe, and raise `JudgeError`."""

    def judge_turn(
        self,
        text: str,
        statements: Sequence[str],
        *,
        after: str = "",
        speaker: Side = "agent",
        quick: bool = False,
    ) -> list[Finding]:
        """Whether one turn makes each statement true.

        Args:
            statements: Facts, instructions, prohibitions or yes/no questions; or
                `Asks: a question`, `Asks for: a detail` and `Claims: some words`.
            after: The other side's line before it, which is context only.
            quick: Someone is waiting, so a close verdict gets no second opinion.
        """
        ...

    def judge_call(self, lines: Sequence[Line], questions: Sequence[str]) -> list[Finding]:
        """The answer to each yes/no question about a whole call, of any length."""
        ...
