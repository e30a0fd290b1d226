"""A conversation in text, with any agent that takes it.

    async with open_chat(Dial("chat+http://localhost:8000/v1")) as chat:
        answer = await chat.say("Where is my order?")

Those are `chat+http[s]://`, `openai+ws[s]://`, `reference`, and a `python:` agent with `reply`.
"""

import asyncio
import inspect
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from callgauge.errors import UsageError
from callgauge.live.agent import Agent, TextAgent, load_agent
from callgauge.live.chat_model import (
    REPLY_LIMIT_S,
    Answer,
    ChatSession,
    Completions,
    CutShortFault,
    ToolUser,
    url_of,
)
from callgauge.live.faults import cause_of
from callgauge.live.line import CLOSE_LIMIT_S
from callgauge.live.transport import Dial, LineFault, RunawayFault, transport_for
from callgauge.messages import msg
from callgauge.models.endpoint import api_key
from callgauge.privacy.credentials import public_address


class Chat:
    """One conversation. Get one from `open_chat`."""

    def __init__(self, dial: Dial, session: ChatSession) -> None:
        self._dial, self._session = dial, session

    async def say(self, text: str) -> Answer:
        """Send the customer's next message, and wait for the agent's turn.

        Raises:
            LineFault: No whole answer came. Its message holds no key.
        """
        try:
            async with asyncio.timeout(REPLY_LIMIT_S):
                return await self._session.say(text)
        except TimeoutError:
            raise RunawayFault(msg("no reply within {most:g} s", REPLY_LIMIT_S)) from None
        except (RunawayFault, CutShortFault):
            raise
        except Exception as error:
            key = api_key(url_of(self._dial)) or ""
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


@asynccontextmanager
async def open_chat(dial: Dial, model: str | None = None) -> AsyncIterator[Chat]:
    """Begin a fresh conversation, in which the customer writes first.

    Args:
        dial: The agent. Over `chat+http`, its parameter `instructions` is the system message.
        model: The model to ask for over `chat+http`, where the server has several.

    Raises:
        CallgaugeError: The agent takes no text, or its address or options are wrong.
    """
    session = check_chat(dial, model)
    try:
        yield Chat(dial, session)
    finally:
        with suppress(Exception):  # The conversation is over; nothing here can change it.
            async with asyncio.timeout(CLOSE_LIMIT_S):
                await session.close()


def check_chat(dial: Dial, model: str | None = None) -> ChatSession:
    """The agent's end, if the address and options are right. The agent is not reached."""
    if dial.scheme == "chat":
        return ToolUser(Completions(dial, model), dial)
    if model:
        raise UsageError(msg("--model is for a chat+http agent; others take theirs in the address"))
    if dial.scheme == "openai":
        from callgauge.live.chat_realtime import RealtimeText

        return ToolUser(RealtimeText(dial), dial)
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
            public_address(dial.address),
        )
    )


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
                msg("the agent's `reply` must return text, not {kind}", type(reply).__name__)
            )
        return Answer(reply)

    async def close(self) -> None:
        """The agent was made for this conversation, and goes with it."""
