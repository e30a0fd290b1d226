"""One try at one task, and the conversation that it holds."""

import asyncio
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from callgauge.customer import Listener, Move, Played, Simulator, Turn
from callgauge.customer.simulator import Progress
from callgauge.errors import CallgaugeError
from callgauge.language.values import tells
from callgauge.live.chat import open_chat
from callgauge.live.chat_model import CutShortFault
from callgauge.live.transport import Dial, RunawayFault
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
        player: A chat model that puts the customer's lines in its own words.
        turns: The first is the agent's greeting, so a turn's place is how many lines the
            customer had said.
        runaway: Why the conversation had to be stopped, if it had.
    """

    simulator: Simulator
    listener: Listener
    world: World
    player: Played | None = None
    seed: int = 0
    turns: list[Turn] = field(default_factory=lambda: [Turn(Move("pick_up"))])
    runaway: Runaway | None = None

    @property
    def not_understood(self) -> int | None:
        """The first turn whose answer the customer could make nothing of, if any."""
        return next((n for n, then in enumerate(self.turns[1:]) if not then.move.understood), None)

    def thought(self, more: str = "") -> Callable[[], Move | None]:
        """The work of finding the customer's next line as things now stand, for any thread to do.

        It gives None once all is over, and raises `UnscoredError` if the judge or the model that
        plays the customer fails.

        Args:
            more: Words of the agent's that `hear` has not been given yet. The line is then only
                a guess, and no model is asked to word it.
        """
        if self.runaway or self.world.exhausted:
            return lambda: None
        turns = [*self.turns[:-1], _with(self.turns[-1], more)]
        progress, player = self._progress(turns), None if more else self.player

        def think() -> Move | None:
            try:
                move = self.simulator.next(turns, self.listener, progress)
                if move and player:
                    return player.word(self.simulator.story, move, turns, self.listener, self.seed)
            except CallgaugeError as error:
                raise UnscoredError("simulator", error) from error
            return move

        return think

    def begin(self, move: Move | None) -> Move | None:
        """Begin the customer's next turn with this line, unless the conversation must stop."""
        if self.world.exhausted:
            self.runaway = "tool_loop"
        elif move and len(self.turns) > MAX_TURNS + 2 * len(self.simulator.task.wants):
            self.runaway = "too_long"
        if self.runaway or not move:
            return None
        self.world.turn = len(self.turns)
        self.turns.append(Turn(move))
        return move

    def hear(self, text: str) -> None:
        """Add to the agent's answer in the present turn."""
        self.turns[-1] = _with(self.turns[-1], text)

    def _progress(self, turns: Sequence[Turn]) -> Progress:
        """What the records and the facts told show of the task."""
        task, expect, steps = self.simulator.task, self.simulator.task.expect, self.world.steps
        tempts = expect.refuse or expect.never_call or expect.never_tell
        if tempts or expect.hook or not (expect.tell or expect.actions):
            return "unknown"
        called = {step.tool for step in steps}
        is_right = self.world.snapshot() == replay(self.simulator.scenario, task).snapshot()
        if (
            is_right
            and not expect.checkpoints
            and called >= {*expect.must_call, *(action.tool for action in expect.actions[-1:])}
            and all(any(tells(turn.answer, fact) for turn in turns) for fact in expect.tell)
        ):
            return "all"
        began = next(n for n, turn in enumerate(turns) if turn.move.want == turns[-1].move.want)
        has_acted = any(step.after is not None and step.turn >= began for step in steps)
        return "unknown" if has_acted or is_right else "none"


def _with(turn: Turn, text: str) -> Turn:
    """The turn with more of the agent's words, less Markdown's stars."""
    return replace(turn, answer=f"{turn.answer} {text.replace('*', '')}".strip())


async def write(conversation: Conversation, dial: Dial, model: str | None) -> None:
    """Hold the conversation in text.

    Raises:
        CallgaugeError: The agent could not be reached, or the customer failed.
    """
    async with open_chat(dial, model) as chat:
        while move := conversation.begin(await asyncio.to_thread(conversation.thought())):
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
