"""A conversation in text, with any agent that takes it.

    async with open_chat(Dial("chat+http://localhost:8000/v1")) as chat:
        answer = await chat.say("Where is my order?")

Those are `chat+http[s]://`, `openai+ws[s]://`, `reference`, and a `python:` agent with `reply`.
"""

import asyncio
import inspect
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any, NamedTuple, Protocol

from callgauge.errors import UsageError
from callgauge.live.agent import Agent, TextAgent, load_agent
from callgauge.live.faults import cause_of
from callgauge.live.line import CLOSE_LIMIT_S
from callgauge.live.privacy import public_address
from callgauge.live.transport import Dial, LineFault, RunawayFault, arguments_in, transport_for
from callgauge.messages import msg
from callgauge.models.endpoint import Cut, Endpoint, Message, ToolCall, api_key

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


class Partner(Protocol):
    """The agent's end of one conversation. Making one checks the address, and opens nothing."""

    async def say(self, text: str) -> Answer: ...

    async def close(self) -> None: ...


class Model(Protocol):
    """A language model behind an API. Its tools are run at this end."""

    async def hear(self, text: str) -> None: ...

    async def respond(self) -> tuple[str, Sequence[ToolCall]]: ...

    def tool_result(self, call_id: str, output: str) -> None: ...

    async def close(self) -> None: ...


class Chat:
    """One conversation. Get one from `open_chat`."""

    def __init__(self, dial: Dial, partner: Partner) -> None:
        self._dial, self._partner = dial, partner

    async def say(self, text: str) -> Answer:
        """Send the customer's next message, and wait for the agent's turn.

        Raises:
            LineFault: No whole answer came. Its message holds no key.
        """
        try:
            async with asyncio.timeout(REPLY_LIMIT_S):
                return await self._partner.say(text)
        except TimeoutError:
            raise RunawayFault(msg("no reply within {most:g} s", most=REPLY_LIMIT_S)) from None
        except (RunawayFault, CutShortFault):
            raise
        except Exception as error:
            key = api_key(_url(self._dial)) or ""
            raise LineFault(cause_of(error, msg("the chat broke"), self._dial, [key])) from None


def takes_text(dial: Dial) -> bool:
    """Whether the agent can hold a conversation in text."""
    if dial.scheme == "python":
        return isinstance(load_agent(dial), TextAgent)
    return dial.scheme in ("chat", "openai", "reference")


def takes_calls(dial: Dial) -> bool:
    """Whether the agent can be called.

    Raises:
        UsageError: The address is no agent's.
    """
    if dial.scheme == "chat":
        return False
    transport_for(dial)
    return dial.scheme != "python" or isinstance(load_agent(dial), Agent)


def check_chat(dial: Dial, model: str | None = None) -> None:
    """Raise what `open_chat` would for a wrong address or option, without reaching the agent."""
    partner_for(dial, model)


@asynccontextmanager
async def open_chat(dial: Dial, model: str | None = None) -> AsyncIterator[Chat]:
    """Begin a fresh conversation, in which the customer writes first.

    Args:
        dial: The agent. Over `chat+http`, its parameter `instructions` is the system message.
        model: The model to ask for over `chat+http`, where the server has several.

    Raises:
        CallgaugeError: The agent takes no text, or its address or options are wrong.
    """
    partner = partner_for(dial, model)
    try:
        yield Chat(dial, partner)
    finally:
        with suppress(Exception):  # The conversation is over; nothing here can change it.
            async with asyncio.timeout(CLOSE_LIMIT_S):
                await partner.close()


def partner_for(dial: Dial, model: str | None) -> Partner:
    if dial.scheme == "chat":
        return _ToolUser(_Completions(dial, model), dial)
    if model:
        raise UsageError(msg("--model is for a chat+http agent; others take theirs in the address"))
    if dial.scheme == "openai":
        from callgauge.live.chat_realtime import RealtimeText

        return _ToolUser(RealtimeText(dial), dial)
    if dial.scheme == "reference":
        from callgauge.live.reference import ReferenceAgent, Settings

        settings = Settings.parse(dial.address.partition("?")[2])
        return _InProcess(ReferenceAgent(settings, dial.language), dial)
    if dial.scheme == "python" and isinstance(agent := load_agent(dial), TextAgent):
        return _InProcess(agent, dial)
    raise UsageError(
        msg(
            "{address} takes no text. Those that do are chat+http[s]://, openai+ws[s]://, "
            "reference, and a python: agent with `reply(text)`",
            address=public_address(dial.address),
        )
    )


def _url(dial: Dial) -> str:
    return dial.address[len(dial.scheme) + 1 :]


class _InProcess:
    def __init__(self, agent: TextAgent, dial: Dial) -> None:
        self._agent, self._dial = agent, dial
        self._begin = getattr(agent, "begin", None)

    async def say(self, text: str) -> Answer:
        if begin := self._begin:
            self._begin = None
            begin(self._dial)
        answer: Callable[[str], object] = self._agent.reply
        # One that is not async would hold up every other conversation.
        blocks = not inspect.iscoroutinefunction(answer)
        reply: object = asyncio.to_thread(answer, text) if blocks else answer(text)
        while inspect.isawaitable(reply):
            reply = await reply
        if not isinstance(reply, str):
            raise LineFault(
                msg("the agent's `reply` must return text, not {kind}", kind=type(reply).__name__)
            )
        return Answer(reply)

    async def close(self) -> None:
        """The agent was made for this conversation, and goes with it."""


class _ToolUser:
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
            msg(
                "the agent called tools {tool_rounds} times over without answering",
                tool_rounds=TOOL_ROUNDS,
            )
        )

    async def close(self) -> None:
        await self._model.close()


class _Completions:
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
        self._endpoint = Endpoint(_url(dial), model, REPLY_LIMIT_S)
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
