"""Having workers perform trials, here or on a cluster, within the limits of the whole run."""

import asyncio
from collections.abc import Callable, Coroutine, Iterator
from contextlib import AbstractContextManager, contextmanager
from copy import copy
from functools import partial
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from callgauge.errors import CallgaugeError, UsageError
from callgauge.live.line import CLOSE_LIMIT_S
from callgauge.live.transport import LineFault
from callgauge.messages import msg
from callgauge.runs.executor import ask, open_pool
from callgauge.trials.faults import UnscoredError
from callgauge.trials.limits import Limits, Spent
from callgauge.trials.target import Case, Outcome, Target

# Makes, in a worker, the target for one case and its share of the limits.
Opener = Callable[[Any, Limits], AbstractContextManager[Target[Any, Any]]]

_WATCH_S = 0.2


class _Answer(NamedTuple):
    """What came of a trial in a worker. One that failed may still have files."""

    outcomes: list[Any]
    files: dict[str, bytes]
    spent: Spent
    fault: CallgaugeError | None


class Cluster(Target[Case, Outcome]):
    """Stands in for `target`, and gives each call a share of what is left of the limits.

    Args:
        workers: The address of a Dask scheduler, or how many processes to start on this machine.
        opener: For a target that cannot be pickled.
    """

    def __init__(
        self,
        target: Target[Case, Outcome],
        workers: str | int,
        limits: Limits,
        opener: Opener | None,
    ) -> None:
        # Workers on this machine are told to hang up by a file, since their pipes are not read.
        self._scratch = TemporaryDirectory()
        self._stop = None if isinstance(workers, str) else Path(self._scratch.name, "stop")
        task = partial(_work, opener or partial(_copy, target), self._stop)
        self.pool = (
            open_pool(task, cluster=workers)
            if isinstance(workers, str)
            else open_pool(task, workers)
        )
        self.limits, self.spent = limits, Spent()
        self._target = target
        self._shares: list[Limits] = []
        self._returned = asyncio.Event()

    def close(self) -> None:
        self.pool.close()
        self._scratch.cleanup()

    async def perform(self, case: Case, folder: Path, store: Callable[[Outcome], None]) -> None:
        try:
            calls = self._target.dials(case)
            answer = await (self._call(case) if calls else ask(self.pool, (case, self.limits)))
        except UsageError:
            raise
        except CallgaugeError as error:
            raise LineFault(str(error)) from error
        for name, content in answer.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        for outcome in answer.outcomes:
            store(outcome)
        if answer.fault:
            raise answer.fault

    async def _call(self, case: Case) -> _Answer:
        limits = self.limits
        if self._target.dialer:  # A worker knows nothing of when the others dial.
            await self._target.dialer.wait_to_dial()
        while cause := limits.forbids(used := self._promised()):
            if not self._shares:
                raise LineFault(msg("not dialled: {cause}", cause))
            self._returned.clear()
            await self._returned.wait()
        lanes = max(1, limits.lanes - len(self._shares))
        calls = limits.calls and ceil((limits.calls - used.calls) / lanes)
        share = Limits(1, calls, limits.minutes and (limits.minutes - used.minutes) / lanes)
        self._shares.append(share)
        try:
            answer = await self._ask((case, share))
        finally:
            self._shares.remove(share)
            self._returned.set()
        old, new = self.spent, answer.spent
        self.spent = Spent(
            old.calls + new.calls,
            old.minutes + new.minutes,
            old.redials + new.redials,
            None if old.refusals is None or new.refusals is None else old.refusals + new.refusals,
        )
        return answer

    async def _ask(self, order: tuple[Case, Limits]) -> _Answer:
        """On Ctrl-C, let the worker hang up first: a phone call would outlive its process."""
        asking: asyncio.Future[_Answer] = asyncio.ensure_future(ask(self.pool, order))
        try:
            return await asyncio.shield(asking)
        finally:
            if self._stop and not asking.done():
                self._stop.touch()
                await asyncio.wait([asking], timeout=2 * CLOSE_LIMIT_S)
            asking.cancel()

    def _promised(self) -> Spent:
        """A share counts as spent until its worker says how much of it was."""
        return self.spent._replace(
            calls=self.spent.calls + sum(share.calls or 0 for share in self._shares),
            minutes=self.spent.minutes + sum(share.minutes or 0 for share in self._shares),
        )


@contextmanager
def _copy(target: Target[Any, Any], case: object, share: Limits) -> Iterator[Target[Any, Any]]:
    target = copy(target)
    target.dialer = target.dialer and target.dialer.within(share)
    yield target


async def _until_there_is(file: Path, work: Coroutine[Any, Any, None]) -> None:
    task = asyncio.ensure_future(work)
    while not (await asyncio.wait([task], timeout=_WATCH_S))[0]:
        if file.exists() and not task.cancelling():
            task.cancel()
    if not task.cancelled():
        task.result()


def _work(opener: Opener, stop: Path | None, order: tuple[object, Limits]) -> _Answer:
    """In a worker: one trial, in a folder that does not outlast it."""
    outcomes: list[Any] = []
    fault: CallgaugeError | None = None
    with TemporaryDirectory() as name, opener(*order) as target:
        folder = Path(name)
        try:
            trial = target.perform(order[0], folder, outcomes.append)
            target.run(_until_there_is(stop, trial) if stop else trial)
        except UsageError:
            raise
        except CallgaugeError as error:
            fault = error if isinstance(error, UnscoredError) else LineFault(str(error))
        written = (path for path in folder.rglob("*") if path.is_file())
        files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in written}
        return _Answer(outcomes, files, target.dialer.spent if target.dialer else Spent(), fault)
