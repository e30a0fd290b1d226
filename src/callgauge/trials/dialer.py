"""Many calls to one agent: how many at once, how many in all, and work done between them."""

import asyncio
import math
import sys
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

from callgauge.errors import UsageError
from callgauge.live import clock as clocks
from callgauge.live.line import CALL_LIMIT_S, Line, Script
from callgauge.live.recording import Recording
from callgauge.live.transport import FRAME_S, Dial, OwnFault
from callgauge.messages import msg
from callgauge.trials.faults import StallFault
from callgauge.trials.limits import Limits, Spent

T = TypeVar("T")

# Calls start this far apart, which spreads their handshakes, and their frames over the 20 ms.
_STAGGER_S = 0.023
# With more calls than this, a thread that is measuring would make the loop late.
_CROWD = 32
# A call that our end of the line was late for is made again, up to this many times in all.
_ATTEMPTS = 3
# There the loop can watch 512 sockets, and fails at one more. A SIP call takes two.
_MOST_ON_WINDOWS = 250


class Dialer:
    """Places calls to one agent, within the limits.

    Attributes:
        rate: The rate at which the agent takes the caller's audio.
        paid: Whether the calls cost money.
        spacing_s: The least time between the starts of two calls.

    Raises:
        CallgaugeError: The address is wrong, or does not suit the clock.
    """

    def __init__(self, dial: Dial, limits: Limits, clock: clocks.Clock = "real") -> None:
        line = Line(dial)
        if clock == "virtual" and not line.in_process:
            raise UsageError(
                msg("only an in-process agent (python:…) can run on the virtual clock")
            )
        at_once = 0 if line.in_process else min(limits.lanes, limits.calls or limits.lanes)
        if at_once > _MOST_ON_WINDOWS and sys.platform == "win32":
            raise UsageError(
                msg("Windows can hold {most} calls at once, and no more", _MOST_ON_WINDOWS)
            )
        self.rate, self.paid, self.in_process = line.rate, line.paid, line.in_process
        self.spacing_s = max(_STAGGER_S, line.spacing_s)
        self._dial, self._limits, self._clock = dial, limits, clock
        self._open: set[Line] = set()
        self._placed = self._redials = self._backlog = 0
        self._spent_s, self._last_start = 0.0, -math.inf
        # How many calls are being talked on, and the sum of the times at which they were answered.
        self._talking, self._answered_s = 0, 0.0
        self._refusals: tuple[str, ...] | None = ()
        self._changed = asyncio.Event()
        self._thread = ThreadPoolExecutor(1)

    @property
    def spent(self) -> Spent:
        """Calls in progress count as far as they have come."""
        seconds = self._spent_s
        if self._talking:
            seconds += self._talking * asyncio.get_running_loop().time() - self._answered_s
        return Spent(self._placed, seconds / 60, self._redials, self._refusals)

    def __reduce__(self) -> tuple[object, ...]:
        return Dialer, (self._dial, self._limits, self._clock)

    def within(self, limits: Limits) -> "Dialer":
        """A fresh dialer to the same agent."""
        return Dialer(self._dial, limits, self._clock)

    def run(self, main: Coroutine[Any, Any, None]) -> None:
        """Ctrl-C hangs up every call, finishes the work of `in_thread`, and is then raised."""
        with self._thread:
            clocks.run(main, self._clock)

    async def retry(self, attempt: Callable[[], Awaitable[T]]) -> T:
        """Await `attempt`, which makes a call, and do so again if it raises `StallFault`."""
        for _ in range(_ATTEMPTS - 1):
            with suppress(StallFault):
                return await attempt()
            self._redials += 1
        return await attempt()

    async def wait_to_dial(self) -> None:
        """Let `spacing_s` pass since the call before."""
        now = asyncio.get_running_loop().time()
        self._last_start = max(now, self._last_start + self.spacing_s)
        await asyncio.sleep(self._last_start - now)

    def was_reached(self) -> None:
        """The address and the keys are known to be right, so refusals will not stop the calls."""
        self._refusals = None

    async def call(
        self,
        script: Script,
        limit_s: float = CALL_LIMIT_S,
        name: str | None = None,
        dial: Dial | None = None,
    ) -> Recording:
        """Make one call. One that a cap forbids comes back unconnected, with that as its fault.

        An in-process agent finds `name` in the parameter `call`, to name the call in its own log.
        `dial` is the same agent, with what this call alone is to be given.
        """
        await self._until(lambda: not self._backlog)
        await self.wait_to_dial()
        if cause := self._limits.forbids(self.spent):
            return Recording(
                self._dial.language,
                ended_by="fault",
                fault=msg("not dialled: {cause}", cause),
                own_fault=True,
            )
        named = {"call": name} if name and self.in_process else {}
        dial = dial or self._dial
        line = Line(replace(dial, parameters={**named, **dial.parameters}))
        self._placed += 1
        self._open.add(line)
        try:
            recording = await line.run(lambda line: self._metered(script, line), limit_s)
        finally:
            self._open.discard(line)
            self._changed.set()
        if recording.fault and self._refusals is not None:
            self._refusals += (recording.fault,)
        return recording

    async def in_thread(self, work: Callable[[], T]) -> T:
        """Do slow work, such as measuring or writing, where it makes no call late.

        It is done even if the run is interrupted meanwhile, and never beside other such work.
        """
        if self._clock == "virtual":
            return work()
        self._backlog += 1
        try:
            try:
                await self._until(lambda: not self._open)
            finally:
                done = self._thread.submit(work)
            return await asyncio.shield(asyncio.wrap_future(done))
        finally:
            self._backlog -= 1
            self._changed.set()

    async def _until(self, ready: Callable[[], bool]) -> None:
        """A crowded run goes in waves, calling and measuring by turns; others need not wait."""
        while self._limits.lanes > _CROWD and not ready():
            self._changed.clear()
            await self._changed.wait()

    async def _metered(self, script: Script, line: Line) -> None:
        self.was_reached()
        now = asyncio.get_running_loop().time
        answered_s = now() - line.now
        self._talking += 1
        self._answered_s += answered_s
        talking = asyncio.ensure_future(script(line))
        try:
            while not (await asyncio.wait([talking], timeout=self._next_check_s()))[0]:
                if cause := self._limits.out_of_minutes(self.spent):
                    raise OwnFault(cause)
            talking.result()
        finally:
            talking.cancel()
            self._talking -= 1
            self._answered_s -= answered_s
            self._spent_s += now() - answered_s

    def _next_check_s(self) -> float:
        """A second, or less if the minutes run out sooner: in it, 500 calls use eight of them."""
        left_s = ((self._limits.minutes or math.inf) - self.spent.minutes) * 60
        return min(max(left_s / self._talking, FRAME_S), 1.0)
