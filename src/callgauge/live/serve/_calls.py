"""Taking calls: each gets an agent, and ends when either side hangs up or fails."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from ipaddress import ip_address
from typing import Any

from callgauge.errors import CallgaugeError
from callgauge.live.agent import DEFAULT_RATE, Phone, load_voice_agent
from callgauge.live.serve._far_end import FarEnd
from callgauge.live.transport import Dial, LineFault
from callgauge.live.transports._wire import quoted
from callgauge.messages import msg, redacted

# A caller sends audio all the time, so one that has sent none for this long is gone.
IDLE_LIMIT_S = 10.0


class CallHandler:
    """Answers the calls of one server.

    Raises:
        InputError: The agent cannot be made, or takes no calls.
    """

    def __init__(self, dial: Dial, on_fault: Callable[[str], None]) -> None:
        self._dial, self._on_fault = dial, on_fault
        self._calls: set[asyncio.Future[Any]] = set()
        load_voice_agent(dial)

    @contextmanager
    def one_call(self) -> Iterator[None]:
        """Whatever goes wrong meanwhile is reported, and ends only this call."""
        task = asyncio.current_task()
        assert task
        self._calls.add(task)
        try:
            yield
        except asyncio.CancelledError:  # The server is closing; the wire has yet to say goodbye.
            task.uncancel()
        except TimeoutError:
            self._on_fault(msg("a call ended: it had not begun after {most:g} s", IDLE_LIMIT_S))
        except Exception as error:
            kind = "" if isinstance(error, CallgaugeError) else f"{type(error).__name__}: "
            cause = redacted(str(error), quoted)
            self._on_fault(msg("a call ended: {kind}{cause}", kind, cause))
        finally:
            self._calls.discard(task)

    async def converse(
        self,
        end: FarEnd,
        listen: Callable[[], Awaitable[None]],
        caller_id: str | None = None,
        headers: Mapping[str, str] | None = None,
        parameters: Mapping[str, str] | None = None,
    ) -> None:
        """Let an agent take the call, while `listen` hands the caller's messages to `end`."""
        agent = load_voice_agent(self._dial)
        dial = replace(
            self._dial, caller_id=caller_id, headers=headers or {}, parameters=parameters or {}
        )
        end.phone = Phone(dial, end, getattr(agent, "rate", DEFAULT_RATE))
        tasks = [asyncio.ensure_future(work) for work in (agent.answer(end.phone), listen())]
        try:
            while not (await asyncio.wait(tasks, timeout=1, return_when="FIRST_COMPLETED"))[0]:
                if end.phone.now - end.heard_at > IDLE_LIMIT_S:
                    raise LineFault(msg("the caller sent no audio for {most:g} s", IDLE_LIMIT_S))
            for task in tasks:
                if task.done():
                    task.result()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            end.stop()

    async def hang_up(self) -> None:
        calls = list(self._calls)
        for call in calls:
            call.cancel()
        await asyncio.gather(*calls, return_exceptions=True)


def reachable(bound: tuple[Any, ...]) -> str:
    """`host:port` at which this machine can call a socket that it has bound."""
    host = ip_address(bound[0])
    if host.version == 6:
        return f"[{'::1' if host.is_unspecified else host}]:{bound[1]}"
    return f"{'127.0.0.1' if host.is_unspecified else host}:{bound[1]}"
