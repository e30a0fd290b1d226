"""Serving an in-process agent over a wire protocol: the other end of each transport.

Each wire is one module with an async context manager, `listen(calls, host, port)`, that yields
the address to call.
"""

import errno
import importlib
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Literal, get_args

from callgauge.errors import InputError, UsageError
from callgauge.language.catalogue import warn
from callgauge.live.serve._calls import CallHandler
from callgauge.live.transport import Dial
from callgauge.messages import msg

Wire = Literal["twilio", "pipecat", "openai", "elevenlabs", "gemini", "vapi", "audiosocket", "sip"]
WIRES: tuple[Wire, ...] = get_args(Wire)
LOOPBACK = "127.0.0.1"


@asynccontextmanager
async def serving(
    dial: Dial,
    wire: Wire = "twilio",
    host: str = LOOPBACK,
    port: int = 0,
    on_fault: Callable[[str], None] = warn,
) -> AsyncIterator[str]:
    """Take calls meanwhile, and yield the address at which to make them.

    Args:
        dial: The agent, or its factory, which is called once a call; and its language.
        port: 0 takes any that is free.
        on_fault: Told why a call ended, whenever that was not a hang-up.

    Raises:
        CallgaugeError: The agent cannot be made, or the port cannot be had.
    """
    if wire not in WIRES:
        raise UsageError(msg("the wire is one of {names}; not {wire!r}", ", ".join(WIRES), wire))
    if not host.strip() or not 0 <= port < 1 << 16:
        raise UsageError(msg("give a host to listen on, such as 127.0.0.1, and a port under 65536"))
    calls = CallHandler(dial, on_fault)
    listen = importlib.import_module(f"{__name__}.{wire}").listen
    async with AsyncExitStack() as stack:
        try:
            address = await stack.enter_async_context(listen(calls, host, port))
        except OSError as error:
            reason = (
                msg("it is in use") if error.errno == errno.EADDRINUSE else error.strerror or error
            )
            cause = msg("cannot listen there ({reason}); choose another --host or --port", reason)
            raise InputError(f"{host}:{port}", cause) from error
        stack.push_async_callback(calls.hang_up)
        yield address
