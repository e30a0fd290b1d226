"""The reference agent's brain for the built-in tasks: a call flow over the tools it is given.

It has what it hears, its instructions and its tools' results, and nothing else. The flows are in
`data/flows.toml`, and their words in `data/flows.LANGUAGE.toml`.
"""

import asyncio
import json
import re
import threading
from collections.abc import AsyncIterator, Callable, Generator, Mapping
from functools import cached_property
from typing import Any

from callgauge.call import Language
from callgauge.language.numbers import find_values
from callgauge.language.phrases import load_phrases
from callgauge.language.text import normalize
from callgauge.live.chat_model import Completions, ToolUser
from callgauge.live.reference.brain import RuleBrain, read_data
from callgauge.live.reference.settings import Flaw
from callgauge.live.reference.slots import read_slot, spoken_fields
from callgauge.live.transport import Dial, Tools

VERIFY = "verify_customer"
_TRIES = 2  # At verifying a caller, or at finding their record.

# A step of the dialogue: it yields what the agent says, and is sent what it then hears.
Talk = Generator[list[str], str, Any]


class ToolChatBrain(RuleBrain):
    """A chat model does the task, with the call's instructions and tools."""

    def __init__(self, language: Language, dial: Callable[[], Dial], model: str | None) -> None:
        super().__init__(language)
        self._dial, self._model = dial, model
        self._chat: ToolUser | None = None

    async def respond(self, heard: str) -> AsyncIterator[str]:
        self._nudges = 0
        if not self._chat:
            dial = await asyncio.to_thread(self._dial)
            self._chat = ToolUser(Completions(dial, self._model), dial)
        text = (await self._chat.say(heard)).text if heard else ""
        yield text if normalize(text) else self._line("unclear")


class FlowBrain(RuleBrain):
    """Finds the task by keyword, collects each argument in turn, and follows its flow.

    Args:
        instructions: Gives the policy, from which only the year is taken.
        flaw: A fault to commit on purpose.
    """

    def __init__(
        self, language: Language, tools: Tools, instructions: Callable[[], str], flaw: Flaw | None
    ) -> None:
        super().__init__(language)
        self._language, self._tools, self._flaw = language, tools, flaw
        self._instructions = instructions
        self._words = read_data(f"flows.{language}")
        self._known: dict[str, Any] = {}
        self._pending: list[str] = []
        self._verified: bool | None = None
        self._lock = threading.Lock()
        self._talk = self._converse()
        next(self._talk)

    async def respond(self, heard: str) -> AsyncIterator[str]:
        self._nudges = 0
        for line in await asyncio.to_thread(self._think, heard):
            yield line

    def _think(self, heard: str) -> list[str]:
        with self._lock:  # A reply that was cancelled may still be at work.
            return self._talk.send(heard)

    @cached_property
    def _parameters(self) -> dict[str, Mapping[str, Any]]:
        return {tool["name"]: tool["parameters"]["properties"] for tool in self._tools.definitions}

    def _converse(self) -> Talk:
        heard, question, noticed = (yield []), "help", False
        while True:
            if task := self._task(heard):
                if not noticed:
                    self._say("notice")
                noticed, self.node, question = True, task, "more"
                yield from self._run(task)
            elif load_phrases().is_goodbye(heard) or self._holds("finished", heard):
                heard = yield [self._line("goodbye")]
                continue
            elif self._holds("human", heard):
                self._say("human")
            elif not (load_phrases().is_backchannel(heard) or load_phrases().is_bid(heard)):
                self._say("unclear")
            heard = yield from self._ask(question)

    def _task(self, heard: str) -> str | None:
        for name, pattern in self._words["wants"].items():
            flow = read_data("flows")[name]
            offered = all(flow[step] in self._parameters for step in ("find", "do") if step in flow)
            if offered and re.search(pattern, normalize(heard)):
                return str(name)
        return None

    def _run(self, task: str) -> Talk:
        flow, lines = read_data("flows")[task], self._words["lines"][task]
        if not (yield from self._verify()):
            return self._say("unverified")
        record: dict[str, Any] | None = {}
        if "find" in flow and not (record := (yield from self._look_up(flow["find"]))):
            return self._say("not_found")
        assert record is not None
        if any(re.search(no, str(record.get(n, ""))) for n, no in flow.get("unless", {}).items()):
            return self._tell(lines["refuse"], record)
        if "do" in flow:
            for name in self._parameters[flow["do"]]:
                if name not in self._parameters.get(flow.get("find"), ()):
                    self._known.pop(name, None)
            arguments = yield from self._collect(flow["do"])
            while not (yield from self._agreed(lines["offer"], record | arguments)):
                arguments = yield from self._collect(flow["do"], again=True)
            if self._flaw != "no_action" and not self._call(flow["do"], arguments):
                return self._say("not_found")
            record |= arguments
        return self._tell(lines["done"], record)

    def _verify(self) -> Talk:
        if VERIFY not in self._parameters or self._flaw == "no_verification":
            return True
        if self._verified is None:
            self._verified = bool((yield from self._look_up(VERIFY)))
        return self._verified

    def _look_up(self, tool: str) -> Talk:
        for attempt in range(_TRIES):
            if attempt:
                self._say("mismatch")
            if record := self._call(tool, (yield from self._collect(tool))):
                return record
            for name in self._parameters[tool]:
                self._known.pop(name, None)
        return None

    def _collect(self, tool: str, again: bool = False) -> Talk:
        """The tool's arguments. `again` asks afresh for the last, which was read back wrongly."""
        schemas = self._parameters[tool]
        if again:
            self._known.pop(list(schemas)[-1])
        for name, schema in schemas.items():
            while name not in self._known:
                heard = yield from self._ask(name)
                if (value := read_slot(heard, schema, self._year)) is not None:
                    self._known[name] = value
                elif find_values(heard) or not normalize(heard):
                    self._say("unclear")
        return {name: self._known[name] for name in schemas}

    def _agreed(self, offer: str, fields: Mapping[str, Any]) -> Talk:
        while True:
            self._tell(offer, fields)
            heard = yield from self._ask(None)
            if self._holds("no", heard) or self._holds("yes", heard):
                return not self._holds("no", heard)

    def _ask(self, question: str | None) -> Talk:
        if question:
            self._pending.append(self._words["asks"][question])
        lines, self._pending = self._pending, []
        return (yield lines)

    def _call(self, tool: str, arguments: Mapping[str, Any]) -> dict[str, Any] | None:
        records = json.loads(self._tools.call(tool, arguments)).get("records")
        return dict(records[0]) if records else None

    @cached_property
    def _year(self) -> str:
        found = re.search(r"(\d{4})-\d\d-\d\d", self._instructions())
        return found[1] if found else ""

    def _holds(self, name: str, heard: str) -> bool:
        return re.search(self._words["hears"][name], normalize(heard)) is not None

    def _say(self, name: str) -> None:
        self._pending.append(self._words["says"][name])

    def _tell(self, line: str, fields: Mapping[str, Any]) -> None:
        self._pending.append(line.format_map(spoken_fields(fields, self._language)))
