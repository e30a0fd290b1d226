"""What the published benchmarks share: how they reach an agent, and how they work through rows."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from statistics import fmean
from typing import Any

from callgauge.call import Language
from callgauge.errors import CallgaugeError
from callgauge.live.clock import Clock, in_lanes
from callgauge.live.dialer import Caps
from callgauge.live.privacy import public_address
from callgauge.live.transport import Dial
from callgauge.runs.executor import Progress
from callgauge.runs.run import Failure
from callgauge.suites.calling import (
    FAULTS_IN_A_ROW,
    NOT_TRIED,
    Calling,
    Limits,
    caps_for,
    is_remote,
)

Job = tuple[str, Callable[[], Awaitable[None]]]


@dataclass(frozen=True)
class Tested:
    """The agent under test, and how to reach it.

    Attributes:
        agent: An address, or an in-process agent or its factory (see `callgauge.live.agent`).
        limits: How many calls to make at once, and the most calls and minutes to spend.
        clock: Left out, it is virtual for `reference` and real for any other.
    """

    __test__ = False  # Its name would have pytest collect it.

    agent: object
    calling: Calling = field(default_factory=Calling)
    limits: Limits = field(default_factory=Limits)
    clock: Clock | None = None

    def dial(self, language: Language) -> Dial:
        return self.calling.dial(self.agent, language)

    def caps(self, dial: Dial) -> Caps:
        return caps_for(self.limits, dial, is_remote(dial, None))

    def to_json(self, dial: Dial) -> dict[str, Any]:
        named = {"agent": public_address(dial.address), "clock": self.clock}
        return named | self.calling.to_json()


def mean(values: Iterable[float | None]) -> float | None:
    """The mean of what was measured; None where nothing was."""
    known = [value for value in values if value is not None]
    return fmean(known) if known else None


class Crew:
    """Does jobs several at a time, and names each that fails.

    Args:
        total: How many jobs there will be, for `progress`.
    """

    def __init__(self, lanes: int, total: int, progress: Progress | None) -> None:
        self._lanes, self._total, self._progress = lanes, total, progress
        self._failed: list[Failure] = []
        self._done = self._in_a_row = self._untried = 0

    @property
    def failures(self) -> list[Failure]:
        untried = [Failure(f"{self._untried} more", NOT_TRIED)] if self._untried else []
        return sorted(self._failed) + untried

    async def do(self, jobs: Iterable[Job]) -> None:
        await in_lanes((partial(self._count, *job) for job in jobs), self._lanes)

    async def _count(self, name: str, job: Callable[[], Awaitable[None]]) -> None:
        await self._attempt(name, job)
        self._done += 1
        if self._progress:
            self._progress(self._done, self._total)

    async def _attempt(self, name: str, job: Callable[[], Awaitable[None]]) -> None:
        if self._in_a_row >= FAULTS_IN_A_ROW:
            self._untried += 1
            return
        try:
            await job()
        except CallgaugeError as error:
            self._in_a_row += 1
            self._failed.append(Failure(name, str(error)))
        else:
            self._in_a_row = 0
