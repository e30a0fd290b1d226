"""What a transport is: a translator between the line and one wire protocol.

A transport paces nothing, buffers no audio and measures nothing. To add one, write
`live/transports/SCHEME.py` with a `Transport` subclass bound to the name `TRANSPORT`; addresses
that begin `SCHEME+…` or `SCHEME:` then reach it.
"""

import importlib
import json
import pkgutil
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Protocol

import msgspec

from callgauge.call import Language
from callgauge.errors import CallgaugeError, UsageError
from callgauge.messages import msg
from callgauge.privacy.credentials import public_address

# The packet time of nearly every telephone network.
FRAME_S = 0.02
SAMPLE_BYTES = 2
NO_ARGUMENTS: Mapping[str, Any] = {"(not a JSON object)": ""}
# What an agent is told the address and the token of a call's tools by.
TOOL_HEADERS = ("X-Callgauge-Tools-Url", "X-Callgauge-Token")
TOOL_PARAMETERS = ("callgauge_tools_url", "callgauge_token")


class LineFault(CallgaugeError):
    """A call cannot go on. The message is its cause, in words that a user can act on."""


class MalformedFault(LineFault):
    """A message broke the protocol, or belongs to another."""


class RunawayFault(LineFault):
    """The agent was reached, and looped or stalled."""


class OwnFault(LineFault):
    """Our end is the cause, so the call says nothing about the agent."""


class Tools(Protocol):
    """Functions that the caller's end runs for an agent whose protocol asks it to."""

    @property
    def definitions(self) -> Sequence[Mapping[str, Any]]:
        """Each one's `name`, `description`, and `parameters` as a JSON Schema."""

    def call(self, name: str, arguments: Mapping[str, Any]) -> str:
        """Run one at once, and return its result or what was wrong with the request."""


def arguments_in(text: str | bytes) -> Mapping[str, Any]:
    """A tool's arguments, sent as JSON. What is no JSON object suits no tool, which will say so."""
    try:
        parsed = msgspec.json.decode(text or "{}")  # Python's own parser would take NaN.
    except (ValueError, RecursionError):
        parsed = None
    return parsed if isinstance(parsed, dict) else NO_ARGUMENTS


@dataclass(frozen=True)
class Dial:
    """Whom to call, and what to tell them on connecting.

    Attributes:
        agent: An address, or an in-process agent or its factory (see `live.agent`).
        caller_id: The number that the call comes from.
        headers: SIP headers, or those of the WebSocket handshake.
        parameters: The protocol's own settings, such as Twilio's custom parameters.
        tools: What a Realtime agent may call.
    """

    agent: Any
    language: Language = "en"
    caller_id: str | None = None
    headers: Mapping[str, str] = field(default_factory=dict)
    parameters: Mapping[str, str] = field(default_factory=dict)
    tools: Tools | None = None

    @property
    def address(self) -> str:
        """The address with its credentials, if any: for connecting, never for showing."""
        if isinstance(self.agent, str):
            return self.agent
        named = self.agent if hasattr(self.agent, "__qualname__") else type(self.agent)
        return f"python:{named.__module__}:{named.__qualname__}"

    @property
    def scheme(self) -> str:
        return re.split(r"[+:?]", self.address, maxsplit=1)[0].lower()

    def use_tool(self, name: str, arguments: Mapping[str, Any]) -> str:
        """Run a model's call of a tool, and return what to tell the model."""
        if not self.tools:
            return json.dumps({"error": "this tool is not available"})
        return self.tools.call(name, arguments)

    def __repr__(self) -> str:
        return f"Dial({public_address(self.address)!r})"


class Receiver(Protocol):
    """The line, as a transport sees it. Call each method the moment its message arrives."""

    def play(self, pcm: bytes, rate: int) -> None:
        """Queue any length of the agent's audio: 16-bit little-endian mono at `rate` Hz.

        Raises:
            LineFault: The audio is malformed, at an impossible rate, or a flood.
        """

    def place(self, pcm: bytes, rate: int, offset_s: float) -> None:
        """Like `play`, for a packet that belongs `offset_s` after the end of the audio so far.

        That is over zero when packets before it are missing, and under zero when it is one of
        those, come late.
        """

    def clear(self) -> float:
        """Drop the audio that has not played, fire every mark, and return the seconds dropped."""

    def mark(self, played: Callable[[], None]) -> None:
        """Call `played` once all the audio now queued has played or been cleared."""

    @property
    def queued_s(self) -> float:
        """How much audio is waiting to play."""

    def said(self, text: str) -> None:
        """Note the agent's own text for one utterance."""

    def heard(self, text: str) -> None:
        """Note what the agent made of one utterance of the caller's."""

    def tool_call(self, name: str, arguments: Mapping[str, Any]) -> None:
        """Note that the agent called a tool."""


class Transport(ABC):
    """One call over one protocol.

    The line awaits `connect`, then runs `listen` beside its own calls of `send_audio`, and ends
    with `close` whatever happened. It puts a time limit on each. Any exception ends the call:
    raise `LineFault` to word the cause yourself.

    Attributes:
        rate: The rate in Hz at which the agent takes the caller's audio; set by `__init__`.
        in_process: Whether the agent runs on the line's event loop, and so on a virtual clock.
        paid: Whether a call costs money, so that a run shows its caps before it dials. Set it on
            the class, or in `__init__` where it depends on the address.
        answer_limit_s: How long a call may ring, if not the line's usual limit.
        spacing_s: The least time between the starts of two calls, where a carrier sets one.
    """

    rate: int = 8000
    in_process = False
    paid = False
    answer_limit_s: float | None = None
    spacing_s = 0.0

    def __init__(self, dial: Dial, line: Receiver) -> None:
        """Check the address and do any slow imports, but open nothing.

        One transport is made and thrown away before a run, so that a `UsageError` raised here
        comes before any call, and no import stalls a call in progress.
        """
        self.dial = dial
        self.line = line

    @abstractmethod
    async def connect(self) -> None:
        """Return once the call is answered. The call's clock starts then."""

    @abstractmethod
    async def listen(self) -> None:
        """Hand what the agent sends to `self.line`, and return when the agent hangs up."""

    @abstractmethod
    async def send_audio(self, pcm: bytes) -> None:
        """Send the `FRAME_S` that the caller has just spoken: 16-bit little-endian mono."""

    async def send_key(self, key: str) -> bool:
        """Signal a key press out of band. On False, the line plays its tones instead."""
        return False

    @abstractmethod
    async def close(self) -> None:
        """Hang up and let go of everything, even if `connect` failed or was cancelled."""

    def doubt(self) -> str | None:
        """What to check if the agent turns out mute, where the wire gave no sign of life."""
        return None

    def secrets(self) -> tuple[str, ...]:
        """Keys taken from the environment, which the line then strikes out of any message."""
        return ()

    @classmethod
    def offering_tools(cls, dial: Dial, url: str, token: str) -> Dial:
        """The dial that tells the agent where its tools are served: by default, in headers."""
        offer = dict(zip(TOOL_HEADERS, (url, token), strict=True))
        return replace(dial, headers={**dial.headers, **offer})


def transport_for(dial: Dial) -> type[Transport]:
    """The transport that an address names.

    Raises:
        UsageError: No transport has that scheme.
    """
    modules = pkgutil.iter_modules([str(Path(__file__).with_name("transports"))])
    schemes = sorted(module.name for module in modules if not module.name.startswith("_"))
    if dial.scheme not in schemes:
        raise UsageError(
            msg(
                "{address!r} is not the address of a voice agent. It should start with one of: "
                "{names}; as in twilio+ws://localhost:7860/ws",
                public_address(dial.address),
                ", ".join(schemes),
            )
        )
    found: type[Transport] = importlib.import_module(
        f"{__package__}.transports.{dial.scheme}"
    ).TRANSPORT
    return found
