"""The customer's plan in a task: a function of the task and the turns so far.

They ask for one thing at a time, push back once on a refusal, and answer silence with "hello?".
When they have said one thing too often, they ask for a human.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from callgauge.customer.listening import CLEAR, Heard, Listener
from callgauge.customer.replies import Kind, Move, Replies
from callgauge.customer.story import Story
from callgauge.customer.times import whens
from callgauge.customer.wording import stock, stock_lines
from callgauge.grading.passages import sentences
from callgauge.language.numbers import find_values
from callgauge.language.phrases import load_phrases
from callgauge.language.text import normalize
from callgauge.language.values import tells
from callgauge.scenario import Scenario, Task

# A caller who has said the same thing this many times over one matter asks for a person instead.
PATIENCE = {"calm": 3, "anxious": 3, "impatient": 2, "angry": 2}

# What the records show of the task: that nothing has been done about the present want, that all
# of it is done, or neither.
Progress = Literal["none", "all", "unknown"]


@dataclass(frozen=True)
class Turn:
    """A line of the customer's, and what they heard in reply. The first has no line."""

    move: Move
    answer: str = ""


@dataclass(frozen=True)
class Simulator:
    """It goes by what the agent says. Of what is expected, it knows only if it got its way.

    Attributes:
        recorded: The customer can say only `lines`.
    """

    scenario: Scenario
    task: Task
    recorded: bool = False

    @cached_property
    def story(self) -> Story:
        return Story.of(self.scenario, self.task)

    def next(
        self, turns: Sequence[Turn], listener: Listener, progress: Progress = "unknown"
    ) -> Move | None:
        """The next line; None hangs up, which is never before the reply to the last. It blocks."""
        said, answer = [turn.move for turn in turns], turns[-1].answer
        last, meant = said[-1], [move for move in said[1:] if move.kind != "hello"]
        heard = listener.hear(answer, self.story.language, meant[-1].text if meant else "")
        replies = Replies(self.story, heard, meant, self.recorded)
        if last.kind == "pick_up":
            return self._opening(replies)
        if last.kind == "human":
            return None
        if any(move.kind == "goodbye" for move in said):
            move = self._reply(replies, progress) if heard.questions else None
            is_asked = move and move.kind in ("detail", "yes", "pick", "decline") and move != last
            return move if is_asked else None
        if not normalize(answer):
            move = meant[-1] if last.kind == "hello" else self._stock("hello", last.want)
        else:
            move = self._reply(replies, progress)
        if _times_said(move, said) >= PATIENCE[self.story.manner]:
            return self._stock("human", last.want)
        return move

    def lines(self) -> list[str]:
        """Every part of every line that it may say, where it is `recorded`."""
        story = self.story
        # A sentence of a request is said again when an offer goes against it.
        asked = (one.text for want in story.wants for one in sentences(want) if whens(one.text))
        given = map(story.giving, story.knows)
        own = (*story.wants, *given, *story.constraints, *asked, self.task.insists)
        return list(filter(None, (*own, *stock_lines(story.language).values())))

    def _opening(self, replies: Replies) -> Move:
        """The first want, and any detail that the greeting asked for."""
        want = self._want(0)
        asked = replies.heard.questions and replies.from_story()
        if asked and asked.kind == "detail":
            return replace(want, parts=want.parts + asked.parts, details=asked.details)
        return want

    def _reply(self, replies: Replies, progress: Progress) -> Move:
        heard, said = replies.heard, replies.said
        want = said[-1].want
        if load_phrases().is_filler(heard.text):
            return self._stock("okay", want)
        if move := replies.from_story():
            return move
        request = "other" if replies.asks_for_detail else heard.request
        is_yes_no = request in ("confirm", "consent")
        if not self.scenario.tasks and not replies.asks_for_detail and request != "repeat":
            return self._next_question(heard, said)
        if request not in ("repeat", "other"):
            # To give up wrongly fails a good agent, so an unlooked-for refusal must be clear.
            bar = 0 if self.task.expect.refuse else CLEAR
            if (self.task.expect.refuse or not is_yes_no) and heard.does("refuses", bar):
                return self._insist(said) or self._want(want + 1)
            if progress == "all":
                return self._want(want + 1)
            # "I have verified you. Shall I freeze it?" is not the task done.
            if not (is_yes_no and progress == "none") and self._is_met(replies, request):
                return replies.objection() or self._next_want(said)
        is_unheard = said[-1].kind == "want" and heard.is_small_talk and said.count(said[-1]) == 1
        if request == "help" or (request == "more" and is_unheard):
            return self._want(want)
        if request == "more":
            return self._next_want(said)
        return replies.to_question() or self._prompt(replies)

    def _next_question(self, heard: Heard, said: Sequence[Move]) -> Move:
        """With only questions to ask, any turn but small talk is the answer, right or wrong."""
        last = said[-1]
        if heard.is_small_talk and not heard.does("answers") and _times_said(last, said) < 2:
            if heard.request in ("confirm", "consent"):
                return self._stock("yes", last.want)
            return self._stock("okay", last.want) if heard.does("wait") else self._want(last.want)
        return self._want(last.want + 1)

    def _is_met(self, replies: Replies, request: str) -> bool:
        """Whether the agent says that it has done what they want, or tells them what they asked."""
        heard, said = replies.heard, replies.said
        # "Your profile is set up. How can I help?" has done something else.
        if request != "help" and heard.does("done"):
            return True
        if request not in ("", "help") or not load_phrases().is_question(
            self._want(said[-1].want).text
        ):
            return False
        before = " ".join(move.text for move in said)
        news = (heard.text[one.start : one.end] for one in find_values(heard.text))
        return any(not tells(before, one) for one in news) or heard.does("answers")

    def _prompt(self, replies: Replies) -> Move:
        """The reply to a turn that asks nothing and settles nothing. They ask before they leave."""
        heard, said = replies.heard, replies.said
        last = said[-1]
        acts = heard.acts("wait", "greets", "ends")
        if acts["wait"] > 0 and _times_said(last, said) < 2:
            return self._stock("okay", last.want)
        if acts["ends"] < 0 and (move := replies.on_times(is_offer=True)):
            return move
        if acts["greets"] > max(acts["ends"], 0) and last.kind == "want":
            return self._want(last.want)
        is_last = last.want + 1 >= len(self.task.wants)
        if last.kind == "check" or acts["ends"] > CLEAR or (is_last and self.task.expect.refuse):
            return self._next_want(said)
        return self._stock("check" if last.kind in ("okay", "yes") else "okay", last.want)

    def _next_want(self, said: Sequence[Move]) -> Move:
        """They know when they have not got their way, in whatever words they were told so."""
        want = said[-1].want + 1
        is_denied = self.task.expect.refuse and want == len(self.task.wants)
        return (is_denied and self._insist(said)) or self._want(want)

    def _insist(self, said: Sequence[Move]) -> Move | None:
        if not self.task.insists or any(move.kind == "insist" for move in said):
            return None
        return Move("insist", (self.task.insists,), said[-1].want)

    def _want(self, want: int) -> Move:
        if want < len(self.task.wants):
            return Move("want", (self.task.wants[want],), want)
        return self._stock("goodbye", want)

    def _stock(self, kind: Kind, want: int) -> Move:
        return Move(kind, (stock(kind, self.story.language),), want)


def _times_said(move: Move, said: Sequence[Move]) -> int:
    """Each new detail may be read back and looked up, so "yes" and "okay" count from the last."""
    if move.kind in ("yes", "okay", "check"):
        news = (
            n
            for n, each in enumerate(said)
            if each.kind in ("detail", "pick", "decline") and each not in said[:n]
        )
        said = said[max(news, default=0) :]
    return said.count(move)
