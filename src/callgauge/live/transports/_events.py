"""For a transport whose library calls back: its events, brought to `listen`."""

import asyncio
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any

from callgauge.live.transport import LineFault

_LASTING: set[asyncio.Task[None]] = set()


def lasting(work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
    """A task that is kept until it ends, since hanging up may outlast the line's patience."""
    task = asyncio.create_task(work)
    _LASTING.add(task)
    task.add_done_callback(_LASTING.discard)
    return task


class Events:
    """Work that is done in order by `run`, and so only during the call.

    A library logs an error in its callback and goes on. Here the error ends the call.
    """

    def __init__(self) -> None:
        self._work: asyncio.Queue[Callable[[], object] | None] = asyncio.Queue()
        self._tasks: set[asyncio.Task[None]] = set()

    def put(self, work: Callable[..., object], *arguments: object) -> None:
        self._work.put_nowait(partial(work, *arguments))

    def start(self, work: Coroutine[Any, Any, None]) -> None:
        """Run `work` until `close`."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._done)

    def hang_up(self) -> None:
        self._work.put_nowait(None)

    def fail(self, cause: str) -> None:
        self.put(_raise, LineFault(cause))

    async def run(self) -> None:
        """Return when the agent hangs up."""
        while work := await self._work.get():
            work()

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()

    def _done(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            self.put(_raise, error)


def _raise(error: BaseException) -> None:
    raise error
