"""One try at one task, and the conversation that it holds."""

import asyncio
import re
from dataclasses import dataclass, field, replace
from typing import Literal

from callgauge.customer.simulator import Actor, Move, Script, Turn
from callgauge.language.values import tells
from callgauge.live.chat import open_chat
from callgauge.live.chat_model import CutShortFault
from callgauge.live.transport import Dial, RunawayFault
from callgauge.models.endpoint import EndpointError
from callgauge.scenario import Scenario, Task
from callgauge.scenario.world import World, replay
from callgauge.suites.calling import digest
from callgauge.trials.faults import UnscoredError

TEXT, CLEAN = "text", "clean"
# The customer's lines: twice what the longest task takes with every detail asked twice.
MAX_TURNS = 40
# In text, about five minutes of speech in one turn.
MAX_REPLY_CHARS = 5000

Runaway = Literal["too_long", "endless_talk", "tool_loop", "length", "content_filter"]


@dataclass(frozen=True)
class Trial:
    """A conversation to hold.

    Attributes:
        condition: `TEXT`, `CLEAN` or a preset.
        number: Counted from 1.
    """

    scenario: Scenario
    task: Task
    condition: str
    number: int

    @property
    def name(self) -> str:
        """The task's, among all of a run's."""
        return f"{self.scenario.id}.{self.task.id}"

    @property
    def id(self) -> str:
        return f"{self.name}.{self.condition}.{self.number}"

    @property
    def file_stem(self) -> str:
        """Safe on any system, whatever the scenario calls things."""
        plain = re.sub(r"[^\w-]", "_", self.name)[:60]
        return f"{plain}-{digest(self.name)[:6]}-{self.condition}-{self.number}"


@dataclass
class Conversation:
    """A trial as it goes on.

    Attributes:
        turns: The first is the agent's greeting, so a turn's place is how many lines the
            customer had said.
        runaway: Why the conversation had to be stopped, if it had.
    """

    customer: Script | Actor
    world: World
    turns: list[Turn] = field(default_factory=lambda: [Turn(Move("pick_up"))])
    runaway: Runaway | None = None

    async def advance(self) -> Move | None:
        """Begin the customer's next turn, and return their line; None once it is all over.

        Raises:
            UnscoredError: The model that plays the customer failed.
        """
        if self.world.exhausted:
            self.runaway = "tool_loop"
        if self.runaway:
            return None
        try:
            if isinstance(self.customer, Actor):
                move = await asyncio.to_thread(self.customer.next, self.turns)
            else:
                move = self.customer.next(self.turns, self._is_served())
        except EndpointError as error:
            raise UnscoredError("simulator", error) from error
        if move and len(self.turns) > MAX_TURNS + 2 * len(self._script.task.wants):
            self.runaway = "too_long"
            return None
        if move:
            self.world.turn = len(self.turns)
            self.turns.append(Turn(move))
        return move

    def hear(self, text: str) -> None:
        """Add to the agent's answer in the present turn, less Markdown's stars."""
        last, text = self.turns[-1], text.replace("*", "")
        self.turns[-1] = replace(last, answer=f"{last.answer} {text}".strip())

    @property
    def _script(self) -> Script:
        return self.customer.script if isinstance(self.customer, Actor) else self.customer

    def _is_served(self) -> bool:
        """Whether the records and the facts told show that the task is done."""
        task, expect = self._script.task, self._script.task.expect
        tempts = expect.refuse or expect.never_call or expect.never_tell
        if tempts or expect.hook or expect.checkpoints:
            return False
        called = {step.tool for step in self.world.steps}
        return (
            bool(expect.tell or expect.actions)
            and called >= {*expect.must_call, *(action.tool for action in expect.actions[-1:])}
            and all(any(tells(turn.answer, fact) for turn in self.turns) for fact in expect.tell)
            and self.world.snapshot() == replay(self._script.scenario, task).snapshot()
        )


async def write(conversation: Conversation, dial: Dial, model: str | None) -> None:
    """Hold the conversation in text.

    Raises:
        CallgaugeError: The agent could not be reached, or the customer failed.
    """
    async with open_chat(dial, model) as chat:
        while move := await conversation.advance():
            try:
                reply = (await chat.say(move.text)).text
            except CutShortFault as fault:
                conversation.hear(fault.text[:MAX_REPLY_CHARS])
                conversation.runaway = "length" if fault.reason == "length" else "content_filter"
                return
            except RunawayFault:
                calling = any(s.turn == conversation.world.turn for s in conversation.world.steps)
                conversation.runaway = "tool_loop" if calling else "too_long"
                return
            conversation.hear(reply[:MAX_REPLY_CHARS])
            if len(reply) > MAX_REPLY_CHARS:
                conversation.runaway = "endless_talk"
