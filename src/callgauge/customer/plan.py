"""What the customer does next: a pure function of the scenario and the exchanges so far."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Literal

from callgauge.locales import lists
from callgauge.scenario import Question, Scenario


@dataclass(frozen=True)
class Cue:
    """One move of the customer's.

    Attributes:
        text: The script's words for it.
        question: The id of the question that it asks, or comes back to.
    """

    kind: Literal["question", "follow_up", "closing"]
    text: str
    question: str | None = None


@dataclass(frozen=True)
class Exchange:
    """A line of the customer's, and the agent's answer.

    Attributes:
        said: The words in which the cue was spoken.
        missed: The ids of the required points that the answer missed, once it has been graded.
    """

    cue: Cue
    said: str
    answer: str = ""
    missed: tuple[str, ...] = ()


def next_cue(
    scenario: Scenario,
    history: Sequence[Exchange],
    seed: int = 0,
    only: Collection[str] | None = None,
) -> Cue | None:
    """The customer's next move; None once they have said goodbye and nothing is left open.

    They ask each question in order, and come back once to an answer that missed a required point.
    That is never in the very next line, which therefore need not wait for the answer's grade.

    Args:
        seed: Chooses among the wordings.
        only: The ids of the questions to ask; by default, all.
    """
    chance = Random(f"{seed} {len(history)}")

    def stock(name: str) -> str:
        return str(chance.choice(lists("customer", scenario.language)["stock"][name]))

    is_leaving = bool(history) and history[-1].cue.kind == "closing"
    for question, line in _open_points(scenario, history):
        again = line or chance.choice(question.wordings)
        return Cue("follow_up", f"{stock('wait' if is_leaving else 'back')} {again}", question.id)
    asked = {exchange.cue.question for exchange in history}
    for question in scenario.questions:
        if question.id not in asked and (only is None or question.id in only):
            opening = "" if history else scenario.customer.opening
            text = f"{opening} {chance.choice(question.wordings)}".strip()
            return Cue("question", text, question.id)
    if is_leaving:
        return None
    has_closed = any(exchange.cue.kind == "closing" for exchange in history)
    closing = "" if has_closed else scenario.customer.closing
    return Cue("closing", closing or stock("goodbye"))


def _open_points(scenario: Scenario, history: Sequence[Exchange]) -> Iterator[tuple[Question, str]]:
    """Each question to come back to, with the author's line for a missed point if there is one."""
    questions = {question.id: question for question in scenario.questions}
    revisited = {past.cue.question for past in history if past.cue.kind == "follow_up"}
    for past in history[:-1]:
        question = questions.get(past.cue.question or "")
        if question and question.id not in revisited:
            lines = [point.follow_up for point in question.checkpoints if point.id in past.missed]
            if lines:
                yield question, next(filter(None, lines), "")
