"""What grading gives. `model_dump(mode="json")` is the JSON form, and `model_validate` reads it."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, SkipValidation

from callgauge.call import Language
from callgauge.grading.judge import Flaw
from callgauge.scenario import Grade

# Validation would turn a message into plain text, which can no longer be translated.
_Worded = SkipValidation[str]


class _Result(BaseModel):
    model_config = ConfigDict(frozen=True)


class CheckpointVerdict(_Result):
    """One checkpoint of one turn. `required` and `hit` are None where the turn is ungraded.

    Attributes:
        sure: The verdict is not a close one; None where that is not known.
        evidence: An exact piece of the answer, or of an earlier one, that makes the point or goes
            against it.
        flaw: Why the point is not made.
        wrong: The answer surely goes against the point, which costs marks.
        earlier: The point was made before this turn, and not in it.
        split: The judge's votes differed.
    """

    id: str
    label: str
    content: str
    required: bool | None = None
    hit: bool | None = None
    sure: bool | None = None
    evidence: str = ""
    flaw: Flaw | None = None
    wrong: bool = False
    comment: _Worded = ""
    earlier: bool = False
    split: bool = False


class Breach(_Result):
    """A broken compliance rule.

    Attributes:
        text: The rule's words.
        evidence: The words that broke it.
        turn: The turn in which it was said, counted from 1; None outside the graded turns.
        sure: The verdict is not a close one; None where that is not known.
    """

    rule: Literal["never_say", "must_say", "rude", "blame"]
    text: str
    comment: _Worded
    evidence: str = ""
    turn: int | None = None
    sure: bool | None = None


class TurnGrade(_Result):
    """The grade of one answer.

    Attributes:
        question: The id of the scenario's question; None where the judge failed to find it.
        asked: The question as the customer put it.
        score: From 0 to 100; None where the turn is ungraded, and `explanation` says why.
        beyond: A good point outside the checkpoints. It is not scored.
        follow_up: The customer came back to some of the points, and only those are required.
        manner: Which of `acknowledges`, `next_step` and `hedges` it does; None if not judged.
    """

    question: str | None
    asked: str
    answer: str
    score: int | None
    explanation: _Worded
    breaches: tuple[Breach, ...] = ()
    checkpoints: tuple[CheckpointVerdict, ...] = ()
    beyond: _Worded = ""
    follow_up: bool = False
    manner: tuple[str, ...] | None = None

    @property
    def missed(self) -> tuple[CheckpointVerdict, ...]:
        """The required points that were not made."""
        return tuple(point for point in self.checkpoints if point.required and not point.hit)

    @property
    def faults(self) -> tuple[CheckpointVerdict, ...]:
        """Those, and the points that were wrong."""
        return tuple(point for point in self.checkpoints if point.wrong or point in self.missed)


class Remark(_Result):
    """A strength, weakness or habit, with the turns that show it, counted from 1."""

    kind: str
    comment: _Worded
    turns: tuple[int, ...]


class Review(_Result):
    """The grade of a whole conversation.

    Attributes:
        score: The mean over the questions asked; None, like `grade`, where no turn was graded.
        ungraded: How many turns could not be graded. They are not in the score.
        not_asked: The ids of the questions that never came up. They are not in the score.
    """

    scenario: str
    language: Language
    breaches: tuple[Breach, ...]
    score: float | None
    grade: Grade | None
    explanation: _Worded
    strengths: tuple[Remark, ...]
    weaknesses: tuple[Remark, ...]
    habits: tuple[Remark, ...]
    turns: tuple[TurnGrade, ...]
    ungraded: int
    not_asked: tuple[str, ...]
