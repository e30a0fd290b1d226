"""Grade a finished conversation against a scenario's checkpoints."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike, fspath
from typing import Any, Unpack

from callgauge.api.options import Options
from callgauge.call import Language
from callgauge.errors import UsageError
from callgauge.grading import JudgeSpec, Review, grade_conversation, review
from callgauge.grading.judge import Line
from callgauge.grading.lines import Conversation, read_conversation
from callgauge.messages import msg
from callgauge.scenario import Scenario, load_scenario
from callgauge.sources import ReadOptions
from callgauge.speech.recognition import RecognizerSpec
from callgauge.suites.choices import check_choice
from callgauge.suites.grading.store import Outcome, Store


@dataclass(frozen=True)
class Graded(Outcome):
    """A conversation's review, the judge's name, and notes on how the input was read.

    Attributes:
        not_asked: The wording of each question that never came up.
    """

    review: Review
    judge: str
    notes: Sequence[str]
    not_asked: Sequence[str]

    def document(self) -> dict[str, Any]:
        """The result as JSON."""
        about = {"judge": self.judge, "notes": list(self.notes)}
        return self.review.model_dump(mode="json") | about | super().document()


def grade(
    scenario: Scenario | str | PathLike[str],
    conversation: Sequence[Line] | str | PathLike[str],
    *,
    judge: JudgeSpec | None = None,
    language: Language | None = None,
    customer: str | None = None,
    recognizer: RecognizerSpec | None = None,
    mask: bool = True,
    **options: Unpack[Options],
) -> Graded:
    """Find the scenario's questions in a conversation, and grade each answer.

    Args:
        scenario: A scenario, its file, or the name of a built-in one.
        conversation: A transcript or recording, or pairs of "customer" or "agent" and their words.
        judge: The local one by default.
        language: The language spoken; the scenario's by default.
        customer: The customer's channel, "left" or "right", or their speaker label.
        recognizer: For a recording with no transcript; local Whisper by default.
        mask: Whether personal numbers are masked in the run folder.
        options: `out`, without which nothing is stored; `report`, `junit`, `progress`; and
            `require`, on `score`, `breaches`, `ungraded` or `not_asked`, as in `score>=80`.

    Raises:
        CallgaugeError: An input cannot be used, or a gate is wrong.
    """
    check_choice("language", language, Language, optional=True)
    if not isinstance(scenario, Scenario):
        scenario = load_scenario(scenario, language)
    if not scenario.questions:
        raise UsageError(
            msg("the scenario {id} has no questions, so there is nothing to grade", id=scenario.id)
        )
    store = Store("grade", _summary(review(scenario, [])), mask, **options)
    if isinstance(conversation, str | PathLike):
        source = fspath(conversation)
        reading = ReadOptions(customer, language or scenario.language)
        read = read_conversation(conversation, reading, recognizer)
    elif all(side in ("customer", "agent") for side, _ in conversation):
        source, read = "conversation", Conversation(list(conversation))
    else:
        raise UsageError(msg('each line of a conversation is ("customer" or "agent", its text)'))

    judge = judge or JudgeSpec()
    settings = {"scenario": scenario.model_dump(mode="json"), "customer": customer}
    with store.opened(source, settings, judge):
        if stored := store.resume([(source, read.lines, None)]):
            result = Review.model_validate(stored[source])
        else:
            result = grade_conversation(scenario, read.lines, judge.load())
            store.add(source, result.model_dump(mode="json"), is_final=not result.ungraded)
        store.tell(1, 1)
        failures = [turn.explanation for turn in result.turns if turn.score is None]
        outcome = store.finish(_summary(result), failures, scenario.language)
    not_asked = [question.ask for question in scenario.questions if question.id in result.not_asked]
    return Graded(*outcome, result, judge.name, read.notes, not_asked)


def _summary(result: Review) -> dict[str, Any]:
    counts = {"breaches": len(result.breaches), "not_asked": len(result.not_asked)}
    return {"score": result.score, "ungraded": result.ungraded, **counts}
