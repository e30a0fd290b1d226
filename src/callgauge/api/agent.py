"""Serve the reference agent, or any in-process agent, over a wire protocol."""

import asyncio
from collections.abc import Callable

from callgauge.call import Language
from callgauge.errors import UsageError
from callgauge.live import clock
from callgauge.live.reference import ReferenceAgent, Settings
from callgauge.live.serve import LOOPBACK, Wire, serving
from callgauge.live.transport import Dial
from callgauge.messages import msg

__all__ = ["Settings", "serve_agent"]


def serve_agent(
    agent: object = None,
    *,
    wire: Wire = "twilio",
    host: str = LOOPBACK,
    port: int = 0,
    language: Language = "en",
    on_ready: Callable[[str], None] = print,
) -> None:
    """Take calls until interrupted.

    Args:
        agent: The reference agent's `Settings`; or `python:module:factory`, or an in-process
            agent or its factory (see `callgauge.live.agent`). Left out, the reference agent.
        wire: The protocol to speak.
        host: The interface to listen on. Whoever can reach it can call.
        port: 0 takes any that is free.
        language: The language that the agent speaks.
        on_ready: Given the address to call, once calls can be taken.

    Raises:
        CallgaugeError: The agent cannot be made, or the port cannot be had.
    """
    dial = Dial(_in_process(agent, language), language)

    async def serve() -> None:
        async with serving(dial, wire, host, port) as address:
            on_ready(address)
            while True:  # On Windows, Ctrl-C is seen only when the loop wakes.
                await asyncio.sleep(0.5)

    clock.run(serve())


def _in_process(agent: object, language: Language) -> object:
    if isinstance(agent, str) and not agent.startswith("python:"):
        name, _, query = agent.partition("?")
        if name != "reference":
            raise UsageError(msg("the agent to serve is reference, or python:module:factory"))
        agent = Settings.parse(query)
    if agent is None or isinstance(agent, Settings):
        reference = ReferenceAgent(agent, language)
        reference.prepare()
        return reference
    return agent
