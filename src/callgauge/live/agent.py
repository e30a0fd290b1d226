"""Agents that run in process: an async function, or an object, that answers a `Phone`.

    async def parrot(phone):
        async for frame in phone:
            phone.play(frame)

`python:module:name` names such a function, or a class or factory that is called once a call and
returns an `Agent`. Options after a `?` in the address reach the factory as keyword arguments,
which are strings. Time is the event loop's, so `asyncio.sleep` works on either clock.
"""

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol, Self, runtime_checkable
from urllib.parse import parse_qsl

import numpy as np

from callgauge.audio.pcm import decode, encode
from callgauge.call import Samples
from callgauge.errors import InputError
from callgauge.live.transport import Dial, LineFault, Receiver
from callgauge.messages import msg
from callgauge.models.imports import import_object
from callgauge.privacy.credentials import public_address

DEFAULT_RATE = 16000


class Phone:
    """The agent's end of a call. Iterate over it for the caller's audio, 20 ms at a time.

    Attributes:
        rate: The rate of that audio in Hz: the agent's own `rate` attribute, or 16,000.
        dial: The call's `language`, `caller_id`, `headers` and `parameters`.
        keys: The keys that the caller presses.
    """

    def __init__(self, dial: Dial, line: Receiver, rate: int) -> None:
        self.rate = rate
        self.dial = dial
        self.keys: asyncio.Queue[str] = asyncio.Queue()
        self._line = line
        self._frames: asyncio.Queue[bytes] = asyncio.Queue()
        self._answered_at = asyncio.get_running_loop().time()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Samples:
        return decode(await self._frames.get())

    @property
    def now(self) -> float:
        """Seconds since the call was answered."""
        return asyncio.get_running_loop().time() - self._answered_at

    @property
    def speaking(self) -> bool:
        """Whether any of the agent's audio has yet to play."""
        return self._line.queued_s > 0

    def play(self, audio: "Samples | bytes", rate: int | None = None, text: str = "") -> None:
        """Queue mono audio (floats, 16-bit integers or their bytes), and the text that it says."""
        if text:
            self._line.said(text)
        if isinstance(audio, np.ndarray):
            if audio.squeeze().ndim > 1:
                raise LineFault(
                    msg("the agent played an array of shape {shape}; it must be mono", audio.shape)
                )
            audio = encode(audio) if audio.dtype.kind == "f" else audio.astype("<i2").tobytes()
        self._line.play(audio, rate or self.rate)

    def clear(self) -> float:
        """Stop talking at once, and return the seconds of audio that were dropped."""
        return self._line.clear()

    async def played(self) -> None:
        """Wait until the audio now queued has played or been cleared."""
        done = asyncio.Event()
        self._line.mark(done.set)
        await done.wait()

    def heard(self, text: str) -> None:
        """Note what the agent understood the caller to say."""
        self._line.heard(text)

    def tool_call(self, name: str, arguments: Mapping[str, Any]) -> None:
        """Note a call of one of the agent's tools."""
        self._line.tool_call(name, arguments)

    def deliver(self, pcm: bytes) -> None:
        """Take a frame from the line. Agents have no use for this."""
        self._frames.put_nowait(pcm)


@runtime_checkable
class Agent(Protocol):
    """A voice agent."""

    async def answer(self, phone: Phone) -> None:
        """Take one call. Returning hangs up; the caller's hanging up cancels this."""


@runtime_checkable
class TextAgent(Protocol):
    """An agent that can also hold its conversation in text.

    If it has a method `begin(dial)`, that is called first, as a call's `phone.dial` would be read.
    A `reply` that is not `async` runs in a thread.
    """

    async def reply(self, text: str) -> str:
        """Answer the customer's next message."""


@dataclass(frozen=True)
class _Function:
    answer: Callable[[Phone], Awaitable[None]]
    rate: int


def load_agent(dial: Dial) -> Agent | TextAgent:
    """Make the in-process agent for one call.

    Raises:
        InputError: It cannot be imported or made, or is no agent.
    """
    source = public_address(dial.address)
    target, _, query = dial.address.partition("?")
    try:
        found = import_object(target) if isinstance(dial.agent, str) else dial.agent
        if isinstance(found, type) or not _is_agent(found):
            found = found(**dict(parse_qsl(query)))
    except Exception as error:
        raise InputError(source, msg("cannot make the agent: {error}", error)) from error
    if inspect.iscoroutinefunction(found):
        return _Function(found, getattr(found, "rate", DEFAULT_RATE))  # type: ignore[return-value]
    if not isinstance(found, Agent | TextAgent):
        raise InputError(
            source, msg("an agent is an async function of a phone, or has `answer(phone)`")
        )
    return found


def load_voice_agent(dial: Dial) -> Agent:
    """As `load_agent`, for one that must take calls."""
    if not isinstance(agent := load_agent(dial), Agent):
        raise InputError(public_address(dial.address), msg("this agent takes text, but no calls"))
    return agent


def _is_agent(found: object) -> bool:
    return isinstance(found, Agent | TextAgent) or inspect.iscoroutinefunction(found)
