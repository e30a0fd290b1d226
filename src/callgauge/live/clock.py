"""The event loops that calls run on: one in real time, and one that skips idle time."""

import asyncio
import ctypes
import gc
import selectors
import sys
import time
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, Literal, TypeVar

from threadpoolctl import threadpool_limits

if sys.platform == "win32":
    from callgauge.live.children import LoopWithChildren as _SystemLoop
else:
    _SystemLoop = asyncio.SelectorEventLoop

Clock = Literal["real", "virtual"]
T = TypeVar("T")

# The longest that another thread may keep the interpreter from the loop; the default is 5 ms.
_THREAD_TURN_S = 0.0005


class _RealLoop(_SystemLoop):
    """On Windows, before Python 3.13, the loop's own clock moves in steps of 16 ms."""

    def __init__(self, selector: selectors.BaseSelector | None = None) -> None:
        super().__init__(selector)
        # The loop fires a timer early by up to this, which it took from that other clock.
        self._clock_resolution = time.get_clock_info("perf_counter").resolution

    # It is read several times a frame, so no Python function stands in between.
    time = staticmethod(time.perf_counter)

    async def shutdown_default_executor(self, timeout: float | None = None) -> None:
        """Do not wait for a thread that nothing awaits: it may be stuck on a dead endpoint."""


class _SkippingSelector(selectors.DefaultSelector):
    """Jumps over a wait, unless a thread or a socket could end it early."""

    now = 0.0
    threads = 0

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        # The loop always has one socket of its own, by which threads wake it.
        if timeout is None or self.threads or len(self.get_map()) > 1:
            began = time.perf_counter()
            ready = super().select(timeout)
            waited = time.perf_counter() - began
            self.now += waited if timeout is None else min(waited, timeout)
            return ready
        self.now += timeout
        return []


class _VirtualLoop(_RealLoop):
    """Code on the loop takes no time; work in a thread, or behind a socket, takes its real time."""

    def __init__(self) -> None:
        self._skipper = _SkippingSelector()
        super().__init__(self._skipper)

    def time(self) -> float:
        return self._skipper.now

    def run_in_executor(self, executor: Any, func: Callable[..., T], *args: Any) -> Any:  # type: ignore[override]
        work = super().run_in_executor(executor, func, *args)
        self._skipper.threads += 1
        work.add_done_callback(self._thread_done)
        return work

    def _thread_done(self, _work: object) -> None:
        self._skipper.threads -= 1


def run(main: Coroutine[Any, Any, T], clock: Clock = "real") -> T:
    """Run `main` on a fresh loop. Ctrl-C cancels it, and is raised once it has wound up."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:  # A notebook or an async test has this thread's loop.
        return _run_in_thread(main, clock)
    loop = _VirtualLoop if clock == "virtual" else _RealLoop
    with _punctual(), asyncio.Runner(loop_factory=loop) as runner:
        try:
            return runner.run(main)
        except (KeyboardInterrupt, SystemExit) as stop:
            _wind_up(runner.get_loop(), stop)
            raise


def _wind_up(loop: asyncio.AbstractEventLoop, stop: BaseException) -> None:
    """End every task after a second Ctrl-C, or an exit from a callback, has broken off the loop.

    Each task that passes `stop` on breaks the loop off again, and asyncio would then leave the
    others half ended. Only a new Ctrl-C does that here.
    """

    def report(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        if context.get("exception") is not stop:
            loop.default_exception_handler(context)

    loop.set_exception_handler(report)
    if not (tasks := asyncio.all_tasks(loop)):
        return
    for task in tasks:
        task.cancel()
    ended = asyncio.gather(*tasks, return_exceptions=True)
    while not ended.done():
        try:
            loop.run_until_complete(ended)
        except (KeyboardInterrupt, SystemExit) as again:
            if again is not stop:
                raise


def _run_in_thread(main: Coroutine[Any, Any, T], clock: Clock) -> T:
    """Ctrl-C reaches only this thread, so it is passed on: the calls would otherwise go on."""
    started: Future[Any] = Future()

    async def cancellable() -> T:
        started.set_result(asyncio.current_task())
        return await main

    with ThreadPoolExecutor(1) as pool:
        work = pool.submit(lambda: run(cancellable(), clock))
        try:
            return work.result()
        except KeyboardInterrupt:
            task = started.result()
            with suppress(RuntimeError):  # It has just finished, and its loop is closed.
                task.get_loop().call_soon_threadsafe(task.cancel)
            raise


async def in_lanes(jobs: Iterable[Callable[[], Awaitable[None]]], lanes: int) -> None:
    """Do the jobs in order, `lanes` at once. The first error cancels the others, and is raised."""
    waiting = iter(jobs)

    async def work() -> None:
        for job in waiting:
            await job()

    try:
        async with asyncio.TaskGroup() as group:
            for _ in range(lanes):
                group.create_task(work())
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None


@contextmanager
def _punctual() -> Iterator[None]:
    """Hold off what would stall the loop: spinning BLAS threads, full collections, long turns."""
    with ExitStack() as undo:
        undo.enter_context(threadpool_limits(1))
        gc.freeze()
        undo.callback(gc.unfreeze)
        undo.callback(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(_THREAD_TURN_S)
        if sys.platform == "win32":  # Where timers otherwise fire in steps of 16 ms.
            ctypes.windll.winmm.timeBeginPeriod(1)
            undo.callback(ctypes.windll.winmm.timeEndPeriod, 1)
        yield
