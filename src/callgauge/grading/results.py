"""What grading gives. `model_dump(mode="json")` is the JSON form, and `model_validate` reads it."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, SkipValidation

from callgauge.call import Language
from callgauge.scenario import Grade


class _Result(BaseModel):
    model_config = ConfigDict(frozen=True)


class CheckpointVerdict(_Result):
    """One checkpoint of one turn. `required` and `hit` are None where the turn is ungraded.

    Attributes:
        evidence: For a hit, an exact piece of the answer, or of the earlier one that made it.
        earlier: The point was made before this turn, and not in it.
        split: The judge's votes differed.
    """

    id: str
    label: str
    content: str
    required: bool | None = None
    hit: bool | None = None
    evidence: str = ""
    comment: str = ""
    earlier: bool = False
    split: bool = False


class Breach(_Result):
    """A broken compliance rule.

    Attributes:
        text: The rule's words.
        evidence: The sentence that held forbidden words.
        turn: The turn in which it was said, counted from 1; None outside the graded turns.
    """

    rule: Literal["never_say", "must_say"]
    text: str
    comment: str
    evidence: str = ""
    turn: int | None = None


class TurnGrade(_Result):
    """The grade of one answer.

    Attributes:
        question: The id of the scenario's question; None where the judge failed to find it.
        asked: The question as the customer put it.
        score: From 0 to 100; None where the turn is ungraded, and `explanation` says why.
        beyond: A good point outside the checkpoints. It is not scored.
    """

    question: str | None
    asked: str
    answer: str
    score: int | None
    # Validation would turn a message into plain text.
    explanation: SkipValidation[str]
    breaches: tuple[Breach, ...] = ()
    checkpoints: tuple[CheckpointVerdict, ...] = ()
    beyond: str = ""

    @property
    def missed(self) -> tuple[CheckpointVerdict, ...]:
        """The required points that were not made."""
        return tuple(point for point in self.checkpoints if point.required and not point.hit)


class Remark(_Result):
    """A strength, weakness or habit, with the turns that show it, counted from 1."""

    kind: str
    comment: str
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
    explanation: str
    strengths: tuple[Remark, ...]
    weaknesses: tuple[Remark, ...]
    habits: tuple[Remark, ...]
    turns: tuple[TurnGrade, ...]
    ungraded: int
    not_asked: tuple[str, ...]
