"""What a scorecard finds in a call, as it is stored. `docs/scorecards.md` defines each field."""

from typing import Literal, TypedDict, get_args

from callgauge.call.model import Side

Outcome = Literal["resolved", "unresolved", "transferred", "abandoned"]
Cause = Literal["not_understood", "wrong_answer", "loop", "refusal", "ignored"]

OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
CAUSES: tuple[Cause, ...] = get_args(Cause)


class Quote(TypedDict):
    """Words of one turn, masked as the run is. A turn has no times in a chat."""

    evidence: str
    turn: int | None
    speaker: Side | None
    start_s: float | None
    end_s: float | None


class CheckResult(Quote):
    """One check of one call.

    Attributes:
        answer: Yes or no; None where the check does not apply or could not be judged.
        applies: False where its condition is not met.
        probability: Of a yes, where the judge gave one.
        missed: The checkpoints that were missed, or the rules that were broken.
    """

    id: str
    answer: bool | None
    passed: bool | None
    sure: bool | None
    applies: bool
    probability: float | None
    missed: list[str]


class WentWrong(Quote):
    """The turn at which a call went wrong."""

    cause: Cause
    sure: bool


class Scores(TypedDict):
    """All that a scorecard finds in a call.

    Attributes:
        request: Where the customer says what they want.
        score: From 0 to 100, by the weights of the checks that apply.
        unscored: Why nothing was judged, if nothing was.
    """

    checks: list[CheckResult]
    reason: str | None
    request: Quote | None
    outcome: Outcome | None
    outcome_sure: bool | None
    went_wrong: WentWrong | None
    score: float | None
    passed: bool | None
    unscored: str | None


class Answers(TypedDict):
    """What a judge has said of a call, kept so that nothing is asked twice. It holds no words of
    the call but the masked evidence in `graded`.

    Attributes:
        asked: For each question, the fields of a `grading.scorecard.reading.Answer`.
        graded: The results of a scenario's questions and rules, by a digest of those.
    """

    asked: dict[str, tuple[bool, bool, float, int | None, int, int | None]]
    graded: dict[str, list[CheckResult]]


NO_QUOTE: Quote = {"evidence": "", "turn": None, "speaker": None, "start_s": None, "end_s": None}
