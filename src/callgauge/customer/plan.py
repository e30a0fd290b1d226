"""The customer's plan in practice: a function of the scenario and the exchanges so far."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile
from random import Random
from typing import Literal

from callgauge.customer.listening import CLEAR, Heard, Listener
from callgauge.customer.replies import Move, Replies
from callgauge.customer.simulator import PATIENCE
from callgauge.customer.story import Story
from callgauge.language.values import has_figure
from callgauge.locales import lists
from callgauge.scenario import Question, Scenario

# Rudeness is rare, so it needs this score to be believed.
_RUDE = 0.85


@dataclass(frozen=True)
class Cue:
    """One move of the customer's.

    Attributes:
        text: The script's words for it.
        question: The id of the question that it asks, or comes back to.
        asked: That question's own words, without what `text` says before them.
        keeps_open: The agent's last turn was no answer, but a greeting, a question or "one
            moment". It is not to be graded, and the same question still stands.
    """

    kind: Literal["question", "follow_up", "closing"]
    text: str
    question: str | None = None
    asked: str = ""
    keeps_open: bool = False


@dataclass(frozen=True)
class Exchange:
    """A line of the customer's, and the agent's answer.

    Attributes:
        said: The words in which the cue was spoken.
        missed: The ids of the required points that the answer missed, once it has been graded.
        covered: The share of the question's points that the answer seems to make, at a first
            hearing; None where that is not known.
    """

    cue: Cue
    said: str
    answer: str = ""
    missed: tuple[str, ...] = ()
    covered: float | None = None


def next_cue(
    scenario: Scenario,
    history: Sequence[Exchange],
    seed: int = 0,
    only: Collection[str] | None = None,
    listener: Listener | None = None,
) -> Cue | None:
    """The customer's next move; None once they have said goodbye and nothing is left open.

    They ask each question in order, and press once on an answer that makes no point. They come
    back once to one that missed a required point, unless a later answer made it. They never do so
    in the very next line, which therefore need not wait for the answer's grade.

    Args:
        seed: Chooses among the wordings.
        only: The ids of the questions to ask; by default, all.
        listener: Understands the last answer. Without one, they take it for an answer and go on.
    """
    plan = _Plan(scenario, history, Random(f"{seed} {len(history)}"), listener)
    if not (listener and history and history[-1].cue.question and history[-1].answer.strip()):
        return plan.onward(only)
    last, story = history[-1], Story.of(scenario)
    heard = listener.hear(last.answer, scenario.language, last.cue.asked or last.said)
    if heard.does("rude", _RUDE):
        return _after(plan.stock("angered"), plan.onward(only))
    replies = Replies(story, heard, [Move("want", (last.cue.asked or last.cue.text,))])
    may_be_aside = plan.asides <= PATIENCE[story.manner] and (last.covered or 0) <= 0.5
    # This is the slowest step, and most good answers have no need of it.
    move = replies.from_story() if may_be_aside or heard.questions else None
    if may_be_aside and (aside := plan.aside(heard, replies, move)):
        return aside
    reply = _sentences(move) if move and heard.questions else ""
    if last.covered == 0 and (pressing := plan.pressing()):
        return _after(reply, pressing)
    cue = plan.onward(only)
    is_content = (last.covered or 0) > 0.5 and not reply and cue and cue.kind == "question"
    return _after(plan.stock("reassured") if is_content else reply, cue)


@dataclass(frozen=True)
class _Plan:
    scenario: Scenario
    history: Sequence[Exchange]
    chance: Random
    listener: Listener | None

    @property
    def asides(self) -> int:
        """How many turns in a row have been no answer."""
        return len(list(takewhile(lambda past: past.cue.keeps_open, reversed(self.history))))

    def stock(self, name: str) -> str:
        lines = lists("customer", self.scenario.language)["stock"]
        return str(self.chance.choice((lines | lines[self.scenario.customer.manner])[name]))

    def aside(self, heard: Heard, replies: Replies, move: Move | None) -> Cue | None:
        """The reply to a turn that is no answer; None if it is one."""
        cue = self.history[-1].cue
        asked = cue.asked or cue.text

        def staying(*parts: str) -> Cue:
            return replace(cue, text=" ".join(filter(None, parts)), asked=asked, keeps_open=True)

        if (move and move.kind == "detail") or (replies.asks_for_detail and heard.questions):
            move = move or replies.to_question()
            return staying(_sentences(move) if move else "", asked)
        request = heard.request
        if not heard.questions and not has_figure(heard.text) and heard.does("wait"):
            return staying(self.stock("waiting"))
        # To grade a greeting costs the trainee marks, but to pass over an answer costs none.
        greets = not has_figure(heard.text) and heard.does("greets")
        if greets and not heard.is_small_talk:  # An answer may follow the greeting.
            greets = not (self.history[-1].covered or heard.does("answers", CLEAR))
        is_asking = heard.questions and request in ("repeat", "other")
        if not (greets or is_asking or heard.is_small_talk) and heard.does("answers"):
            return None
        if heard.questions and heard.does("wait", CLEAR):
            return staying(self.stock("waiting"))
        if move or request in ("confirm", "consent", "choice", "other"):
            move = move or replies.to_question()
            reply = self.stock("yes") if not move or move.kind == "yes" else _sentences(move)
            return staying(reply, asked)
        if request == "repeat":
            return staying(asked)
        if greets:
            return staying(self.stock("greeted"), asked)
        return staying(asked) if request == "help" else None

    def pressing(self) -> Cue | None:
        """The same question in other words, unless they have pressed on it already."""
        cue = self.history[-1].cue
        question = next((one for one in self.scenario.questions if one.id == cue.question), None)
        if not question or question.id in self._revisited:
            return None
        others = [wording for wording in question.wordings if wording != cue.asked]
        again = self.chance.choice(others or question.wordings)
        return Cue("follow_up", f"{self.stock('pressing')} {again}", question.id, again)

    def onward(self, only: Collection[str] | None) -> Cue | None:
        history, customer = self.history, self.scenario.customer
        is_leaving = bool(history) and history[-1].cue.kind == "closing"
        for question, line in self._open_points():
            again = line or self.chance.choice(question.wordings)
            lead = self.stock("wait" if is_leaving else "back")
            return Cue("follow_up", f"{lead} {again}", question.id, again)
        asked = {exchange.cue.question for exchange in history}
        for question in self.scenario.questions:
            if question.id not in asked and (only is None or question.id in only):
                wording = self.chance.choice(question.wordings)
                cue = Cue("question", wording, question.id, wording)
                return _after("" if history else customer.opening, cue)
        if is_leaving:
            return None
        has_closed = any(exchange.cue.kind == "closing" for exchange in history)
        return Cue("closing", ("" if has_closed else customer.closing) or self.stock("goodbye"))

    @property
    def _revisited(self) -> set[str | None]:
        return {past.cue.question for past in self.history if past.cue.kind == "follow_up"}

    def _open_points(self) -> Iterator[tuple[Question, str]]:
        """Each question to come back to, with the author's line for a missed point if any."""
        questions = {question.id: question for question in self.scenario.questions}
        for place, (past, later) in enumerate(pairwise(self.history), 1):
            question = questions.get(past.cue.question or "")
            if question and question.id not in self._revisited and not later.cue.keeps_open:
                missed = [one for one in question.checkpoints if one.id in past.missed]
                lines = [one.follow_up for one in missed if not self._is_made(one.content, place)]
                if lines:
                    yield question, next(filter(None, lines), "")

    def _is_made(self, point: str, since: int) -> bool:
        """Whether a later answer has made the point after all."""
        answers = [later.answer for later in self.history[since:] if later.answer.strip()]
        listener = self.listener
        return bool(listener and any(listener.odds(one, [point])[0] > CLEAR / 2 for one in answers))


def _after(words: str, cue: Cue | None) -> Cue | None:
    return cue and replace(cue, text=f"{words} {cue.text}".strip())


def _sentences(move: Move) -> str:
    """A bare value gets a stop, since more is to follow it."""
    return " ".join(part if part[-1] in ".?!" else f"{part}." for part in move.parts)
