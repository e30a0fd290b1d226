"""Working through a run's trials: several at once, on this machine or on a cluster."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Iterable, Sequence
from functools import partial
from typing import Generic, Self

from callgauge.errors import CallgaugeError
from callgauge.language.catalogue import warn
from callgauge.live.clock import in_lanes
from callgauge.messages import msg
from callgauge.runs.executor import Progress
from callgauge.runs.folder import RunWriter
from callgauge.runs.run import Failure
from callgauge.trials.cluster import Cluster, Opener
from callgauge.trials.limits import Limits
from callgauge.trials.target import Case, Outcome, Target

Job = Callable[[], Awaitable[object]]

# After this many faults in a row the other end is down, and more tries would only wait on it.
_FAULTS_IN_A_ROW = 10


class Runner(Generic[Case, Outcome]):
    """Runs trials, counts them, and lists those that fail. Use it in a `with` block.

    Where calls are paid, making one prints the caps.

    Args:
        cluster: The address of a Dask scheduler, whose workers then perform the trials; or a
            number of processes to start on this machine in their place.
        opener: Makes the target in a worker, where it cannot be sent there.
        fills_cluster: Whether to run a trial on each of the cluster's threads.
        faults: The errors that spoil one trial. Any other ends the run.

    Attributes:
        target: What performs the trials. Its `run` runs the coroutines of this class.
        total: How many trials there are, for `progress`.
        failed: The error of each trial that has no outcome, by its name.
        untried: The names of those that came after too many faults in a row.
    """

    def __init__(
        self,
        target: Target[Case, Outcome],
        limits: Limits,
        progress: Progress | None,
        cluster: str | int | None = None,
        *,
        opener: Opener | None = None,
        fills_cluster: bool = False,
        faults: type[CallgaugeError] = CallgaugeError,
    ) -> None:
        if target.dialer and target.dialer.paid:
            warn(limits.notice())
        if cluster is not None:
            target = Cluster(target, cluster, limits, opener)
            if fills_cluster:
                target.limits = limits = limits._replace(concurrency=target.pool.size)
        self.target, self._limits, self._progress = target, limits, progress
        self._faults = faults
        self.failed: dict[str, CallgaugeError] = {}
        self.done = self.total = self._in_a_row = 0
        self.untried: set[str] = set()
        self._lanes = asyncio.Semaphore(limits.lanes)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if isinstance(self.target, Cluster):
            self.target.close()

    @property
    def failures(self) -> list[Failure]:
        """Those that were not tried because the target was down are listed once."""
        listed = sorted(Failure(name, str(error)) for name, error in self.failed.items())
        cause = msg("not tried after {most} faults in a row", _FAULTS_IN_A_ROW)
        return [*listed, Failure(f"{len(self.untried)} more", cause)] if self.untried else listed

    @property
    def redials(self) -> int:
        """How many calls were made again because the line ran late."""
        spender = self.target if isinstance(self.target, Cluster) else self.target.dialer
        return spender.spent.redials if spender else 0

    @property
    def lanes(self) -> int:
        """How many trials can be made at once."""
        return self._limits.lanes

    def resume(self, writer: RunWriter, stored: Collection[str], left: int) -> None:
        """Say that the `stored` trials will not be made again, and count them as done."""
        writer.reuse(stored)
        self.done, self.total = len(stored), len(stored) + left

    async def each(self, jobs: Iterable[tuple[str, Job]]) -> None:
        """Do the named jobs in order, several at once."""
        await in_lanes((partial(self.trial, *job) for job in jobs), self._limits.lanes)

    async def together(self, jobs: Sequence[tuple[str, Job]]) -> None:
        """Do the named jobs all at once, each with an equal share of the limits; count none."""
        if isinstance(self.target, Cluster):
            self.target.limits = self._limits._replace(concurrency=len(jobs))
        await in_lanes((partial(self.attempt, *job) for job in jobs), len(jobs))

    async def trial(self, name: str, job: Job) -> None:
        """Do one job when a lane is free, and count it."""
        async with self._lanes:
            await self.attempt(name, job)
        self.advance()

    async def attempt(self, name: str, job: Job) -> None:
        """Do a job, or one step of it, and note its fault under `name`."""
        if self._in_a_row >= _FAULTS_IN_A_ROW:
            self.untried.add(name)
            return
        try:
            await job()
        except self._faults as error:
            self._in_a_row += 1
            # Its traceback would keep the call's sound in memory.
            error.__cause__ = error.__context__ = None
            self.failed[name] = error.with_traceback(None)
        else:
            self._in_a_row = 0

    def advance(self, trials: int = 1) -> None:
        """Count more trials as done."""
        self.done += trials
        if self._progress:
            self._progress(self.done, self.total)
