"""The options of the commands that call an agent."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Option

from callgauge.cli.groups import Group
from callgauge.errors import UsageError
from callgauge.messages import msg

if TYPE_CHECKING:
    from callgauge.suites.calling import Calling
    from callgauge.trials.limits import Limits

ADDRESSES = (
    "twilio+ws://…, pipecat+ws://…, openai+wss://…, elevenlabs:…, gemini:…, vapi:…, sip:…, tel:…, "
    "webrtc+http://…, livekit+wss://…, audiosocket://…, agentsession:module:factory, "
    "python:module:factory, or reference."
)

Agent = Annotated[
    str | None,
    Option("--agent", metavar="AGENT", help=f"chat+http://…/v1 in text; or by a call, {ADDRESSES}"),
]
Conditions = Annotated[
    list[str] | None,
    Option(
        "--with",
        metavar="AXIS=LEVEL",
        help="An axis or preset of `callgauge degrade --list` that holds throughout. Can repeat.",
    ),
]
Model = Annotated[
    str | None,
    Option("--model", metavar="NAME", help="A chat+http agent's model."),
]
Noise = Annotated[
    Path | None, Option("--noise", metavar="FILE", help="The recording that the noise axis plays.")
]
ListLines = Annotated[bool, Option("--list-lines", help="Print the lines to record, and stop.")]
Recordings = Annotated[Path | None, Option(metavar="DIR", help="Your recordings of the lines.")]


class Dialling(Group):
    """How to reach an agent, and how hard to go. `usually` words the defaults."""

    concurrency: Annotated[int | None, Option()] = None
    max_calls: Annotated[int | None, Option()] = None
    max_minutes: Annotated[float | None, Option()] = None
    clock: Annotated[Literal["real", "virtual"] | None, Option()] = None
    before: Annotated[
        list[str] | None,
        Option(
            metavar="STEP",
            help="keys:1234#, say:TEXT or play:FILE, to get past a menu or login. Can repeat.",
        ),
    ] = None
    caller_id: Annotated[
        str | None, Option(metavar="NUMBER", help="The number that calls come from.")
    ] = None
    header: Annotated[
        list[str] | None,
        Option(metavar="NAME=VALUE", help="A SIP or WebSocket header. Can repeat."),
    ] = None
    param: Annotated[
        list[str] | None,
        Option(
            metavar="NAME=VALUE",
            help="A setting of the protocol, such as a Twilio custom parameter. Can repeat.",
        ),
    ] = None

    @property
    def calling(self) -> "Calling":
        from callgauge.suites.calling import Calling

        headers, parameters = _pairs(self.header, "--header"), _pairs(self.param, "--param")
        return Calling(self.before or (), self.caller_id, headers, parameters)

    @property
    def limits(self) -> "Limits":
        from callgauge.trials.limits import Limits

        return Limits(self.concurrency, self.max_calls, self.max_minutes)


def usually(
    concurrency: str = "10",
    calls: str = "1,000 to a remote agent",
    minutes: str = "500 on a remote agent",
    clock: str = "virtual for reference, else real",
    alias: tuple[str, ...] = (),
) -> dict[str, Any]:
    """The limits and the clock of `Dialling`, with a command's own defaults in words."""
    return {
        "concurrency": Option(
            "--concurrency",
            *alias,
            min=1,
            metavar="N",
            help=f"Calls at once. Default: {concurrency}.",
        ),
        "max_calls": Option(min=1, metavar="N", help=f"The most calls to make. Default: {calls}."),
        "max_minutes": Option(metavar="N", help=f"The most minutes to spend. Default: {minutes}."),
        "clock": Option(help=f"Virtual skips a python: agent's idle time. Default: {clock}."),
    }


def _pairs(items: list[str] | None, option: str) -> dict[str, str]:
    """The values of a repeated `NAME=VALUE` option."""
    found = {}
    for item in items or ():
        if not (match := re.fullmatch(r"\s*([\w.-]+)\s*[=:]\s*(.*)", item, re.DOTALL)):
            # It may hold a key, so it is not quoted.
            raise UsageError(msg("write each {option} as NAME=VALUE", option))
        found[match[1]] = match[2]
    return found
