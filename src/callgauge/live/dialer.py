"""Many calls to one agent: how many at once, how many in all, and work done between them."""

import asyncio
import sys
from collections.abc import Awaitable, Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

from callgauge.errors import UsageError
from callgauge.live import clock as clocks
from callgauge.live.line import CALL_LIMIT_S, Line, Script
from callgauge.live.recording import Recording
from callgauge.live.transport import Dial, LineFault
from callgauge.messages import msg

T = TypeVar("T")

# Calls start this far apart, which spreads their handshakes, and their frames over the 20 ms.
_STAGGER_S = 0.023
# With more calls than this, a thread that is measuring would make the loop late.
_CROWD = 32
# After this many failures to connect, and no success, more tries would only lock an account.
_REFUSALS = 3
# There the loop can watch 512 sockets, and fails at one more. A SIP call takes two.
_MOST_ON_WINDOWS = 250


@dataclass(frozen=True)
class Caps:
    """What a run may spend, since calls to a hosted agent cost money.

    Attributes:
        concurrency: Calls at once.
        calls: Calls in all.
        minutes: Their summed length. A call that is in progress when it runs out is hung up.
    """

    concurrency: int = 10
    calls: int = 200
    minutes: float = 60.0


class Spent(NamedTuple):
    """What a run's calls have used, and why each failed; None for that once one has connected."""

    calls: int
    minutes: float
    refusals: list[str] | None


def forbidden(caps: Caps, spent: Spent) -> str | None:
    """Why no further call may be made, if there is a reason."""
    if spent.refusals and len(spent.refusals) >= _REFUSALS:
        return spent.refusals[-1]
    if spent.calls >= caps.calls:
        return msg("the {calls}-call cap was reached (--max-calls raises it)", calls=caps.calls)
    return _out_of_minutes(caps, spent)


def _out_of_minutes(caps: Caps, spent: Spent) -> str | None:
    if spent.minutes < caps.minutes:
        return None
    return msg(
        "the {minutes:g}-minute cap was reached (--max-minutes raises it)", minutes=caps.minutes
    )


class Dialer:
    """Places calls for jobs, each an async function that makes one or more in turn.

    Attributes:
        rate: The rate at which the agent takes the caller's audio.

    Raises:
        CallgaugeError: The address is wrong, or does not suit the clock.
    """

    def __init__(self, dial: Dial, caps: Caps, clock: clocks.Clock = "real") -> None:
        line = Line(dial)
        if clock == "virtual" and not line.in_process:
            raise UsageError(
                msg("only an in-process agent (python:…) can run on the virtual clock")
            )
        if min(caps.concurrency, caps.calls) < 1 or not caps.minutes > 0:
            raise UsageError(
                msg("concurrency, and the caps on calls and minutes, must be above zero")
            )
        at_once = 0 if line.in_process else min(caps.concurrency, caps.calls)
        if at_once > _MOST_ON_WINDOWS and sys.platform == "win32":
            raise UsageError(
                msg("Windows can hold {most} calls at once, and no more", most=_MOST_ON_WINDOWS)
            )
        self.rate, self._in_process = line.rate, line.in_process
        self._dial, self._caps, self._clock = dial, caps, clock
        self._open: set[Line] = set()
        self._placed = self._backlog = 0
        self._spent_s = self._next_start = 0.0
        self._refusals: list[str] | None = []
        self._changed = asyncio.Event()
        self._thread = ThreadPoolExecutor(1)

    @property
    def spent(self) -> Spent:
        """Calls in progress count as far as they have come."""
        seconds = self._spent_s + sum(line.now for line in self._open)
        return Spent(self._placed, seconds / 60, self._refusals)

    def run(self, jobs: Iterable[Callable[[], Awaitable[None]]]) -> None:
        """Do the jobs in order, several at once.

        Ctrl-C hangs up every call, finishes what was handed to `aside`, and is then raised.
        """
        with self._thread:
            clocks.run(clocks.in_lanes(jobs, self._caps.concurrency), self._clock)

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
        now = asyncio.get_running_loop().time()
        self._next_start = max(now, self._next_start + _STAGGER_S)
        await asyncio.sleep(self._next_start - now)
        if cause := forbidden(self._caps, self.spent):
            return Recording(
                self._dial.language,
                ended_by="fault",
                fault=msg("not dialled: {cause}", cause=cause),
            )
        named = {"call": name} if name and self._in_process else {}
        dial = dial or self._dial
        line = Line(replace(dial, parameters={**named, **dial.parameters}))
        self._placed += 1
        self._open.add(line)
        try:
            recording = await line.run(lambda line: self._metered(script, line), limit_s)
        finally:
            self._open.discard(line)
            self._changed.set()
        self._spent_s += recording.duration_s
        if recording.fault and self._refusals is not None:
            self._refusals.append(recording.fault)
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
        while self._caps.concurrency > _CROWD and not ready():
            self._changed.clear()
            await self._changed.wait()

    async def _metered(self, script: Script, line: Line) -> None:
        self._refusals = None
        talking = asyncio.ensure_future(script(line))
        try:
            while not (await asyncio.wait([talking], timeout=1.0))[0]:
                if cause := _out_of_minutes(self._caps, self.spent):
                    raise LineFault(cause)
            talking.result()
        finally:
            talking.cancel()
