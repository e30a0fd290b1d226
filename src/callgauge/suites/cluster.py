"""Having a cluster's workers make a suite's tries, within the caps of the whole run."""

import asyncio
from collections.abc import Callable
from math import ceil
from typing import Any, NamedTuple

from callgauge.live.dialer import Caps, Spent, forbidden
from callgauge.live.transport import LineFault
from callgauge.messages import msg
from callgauge.runs.executor import ask, open_pool


class Done(NamedTuple):
    """What a worker answers: a try's outcome, and what its dialer spent on it."""

    outcome: Any
    spent: Spent | None = None


class Dispatcher:
    """Hands out tries, each with a share of what is left of the caps.

    Args:
        task: Given a try and its share as one pair, in a worker.
        cluster: The address of a Dask scheduler.

    Attributes:
        caps: Their `concurrency` is the most tries that the suite has out at once.
    """

    def __init__(self, task: Callable[[Any], Done], cluster: str, caps: Caps) -> None:
        self.pool = open_pool(task, cluster=cluster)
        self.caps = caps
        self._calls, self._minutes, self._open = 0, 0.0, 0
        self._refusals: list[str] | None = []
        self._returned = asyncio.Event()

    async def do(self, job: object, dials: bool) -> Any:
        """A try's outcome.

        Raises:
            CallgaugeError: A cap forbids its call, or its worker failed.
        """
        if not dials:
            return (await ask(self.pool, (job, self.caps))).outcome
        while cause := forbidden(self.caps, Spent(self._calls, self._minutes, self._refusals)):
            if not self._open:
                raise LineFault(msg("not dialled: {cause}", cause=cause))
            self._returned.clear()
            await self._returned.wait()
        lanes = max(1, self.caps.concurrency - self._open)
        calls = ceil((self.caps.calls - self._calls) / lanes)
        share = Caps(1, calls, (self.caps.minutes - self._minutes) / lanes)
        # The share counts as spent until the worker says how much of it was.
        self._add(share.calls, share.minutes, 1)
        try:
            done: Done = await ask(self.pool, (job, share))
        finally:
            self._add(-share.calls, -share.minutes, -1)
            self._returned.set()
        assert done.spent
        self._add(done.spent.calls, done.spent.minutes, 0)
        if done.spent.refusals is None:
            self._refusals = None
        elif self._refusals is not None:
            self._refusals += done.spent.refusals
        return done.outcome

    def close(self) -> None:
        self.pool.close()

    def _add(self, calls: int, minutes: float, tries: int) -> None:
        self._calls += calls
        self._minutes += minutes
        self._open += tries
