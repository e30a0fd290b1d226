"""What every text agent provides, and the text agent that is an LLM behind an API."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from callgauge.errors import UsageError
from callgauge.live.transport import Dial, LineFault, RunawayFault, arguments_in
from callgauge.messages import msg
from callgauge.models.endpoint import Cut, Endpoint, Message, ToolCall

# A model that thinks, and calls tools, has answered by now.
REPLY_LIMIT_S = 120.0
# More rounds of tool calls than this, with no word to the customer, are a loop.
TOOL_ROUNDS = 10


class CutShortFault(LineFault):
    """The agent's model was stopped before the end of its reply.

    Attributes:
        reason: `length` or `content_filter`.
        text: What it had written by then.
    """

    def __init__(self, cut: Cut, text: str) -> None:
        super().__init__(cut.cause)
        self.reason, self.text = cut.reason, text


class Answer(NamedTuple):
    """One turn of the agent's: its text, and each tool that it called, with the arguments."""

    text: str
    tool_calls: tuple[tuple[str, Mapping[str, Any]], ...] = ()


class ChatSession(Protocol):
    """The agent's end of one conversation. Making one checks the address, and opens nothing."""

    async def say(self, text: str) -> Answer: ...

    async def close(self) -> None: ...


class Model(Protocol):
    """A language model behind an API. Its tools are run at this end."""

    async def hear(self, text: str) -> None: ...

    async def respond(self) -> tuple[str, Sequence[ToolCall]]: ...

    def tool_result(self, call_id: str, output: str) -> None: ...

    async def close(self) -> None: ...


def url_of(dial: Dial) -> str:
    return dial.address[len(dial.scheme) + 1 :]


class ToolUser:
    """A model's turn: it calls tools and is told their results, until it has only words."""

    def __init__(self, model: Model, dial: Dial) -> None:
        self._model, self._dial = model, dial

    async def say(self, text: str) -> Answer:
        await self._model.hear(text)
        texts, used = [], []
        for _ in range(TOOL_ROUNDS):
            said, calls = await self._model.respond()
            texts.append(said)
            for call_id, name, written in calls:
                used.append((name, arguments := arguments_in(written)))
                self._model.tool_result(call_id, self._dial.use_tool(name, arguments))
            if not calls:
                return Answer(" ".join(filter(None, texts)), tuple(used))
        raise RunawayFault(
            msg("the agent called tools {most} times over without answering", TOOL_ROUNDS)
        )

    async def close(self) -> None:
        await self._model.close()


class Completions:
    """An OpenAI-compatible chat API, which is sent the whole conversation each turn."""

    def __init__(self, dial: Dial, model: str | None) -> None:
        if dial.headers or dial.caller_id or set(dial.parameters) - {"instructions"}:
            raise UsageError(
                msg(
                    "a chat+http agent takes no --header or --caller-id, and no --param but "
                    "instructions. Its key goes in the environment variable CALLGAUGE_API_KEY"
                )
            )
        definitions = dial.tools.definitions if dial.tools else ()
        self._tools = [{"type": "function", "function": each} for each in definitions]
        self._endpoint = Endpoint(url_of(dial), model, REPLY_LIMIT_S)
        system = dial.parameters.get("instructions")
        self._messages: list[Message] = [{"role": "system", "content": system}] if system else []

    async def hear(self, text: str) -> None:
        self._messages.append({"role": "user", "content": text})

    async def respond(self) -> tuple[str, Sequence[ToolCall]]:
        reply = await asyncio.to_thread(self._endpoint.chat, list(self._messages), self._tools)
        if reply.cut:
            raise CutShortFault(reply.cut, reply.text)
        self._messages.append(reply.message)
        return reply.text, reply.tool_calls

    def tool_result(self, call_id: str, output: str) -> None:
        self._messages.append({"role": "tool", "tool_call_id": call_id, "content": output})

    async def close(self) -> None:
        """Nothing stays open between requests."""
