"""Running one task over many items on this machine's cores or on a cluster."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing, suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, Protocol

from callgauge.errors import CallgaugeError, InputError, UsageError
from callgauge.messages import msg
from callgauge.runs.faults import Deliver, Item, Result, attempt
from callgauge.runs.faults import Fault as Fault
from callgauge.runs.machine import available_cores

# Told how many items are done, and how many there are.
Progress = Callable[[int, int], None]

# Items handed out for each worker: enough that none waits, and few enough to hold in memory.
_AHEAD = 4
# On Windows a wait without a time limit cannot be interrupted by Ctrl-C.
_WAKE_S = 0.2


class Pool(Protocol):
    """Workers that each run one task."""

    @property
    def size(self) -> int:
        """How many items can be worked on at once."""

    def submit(self, item: object, deliver: Deliver) -> None:
        """Queue an item."""

    def close(self) -> None:
        """End the workers, and any work in hand."""


def check_workers(wanted: int | None) -> int | None:
    """The user's `workers`, if that is a number of them."""
    if wanted is not None and wanted < 1:
        raise UsageError(msg("workers must be 1 or more, not {wanted}", wanted=wanted))
    return wanted


def count_workers(wanted: int | None, items: int) -> int:
    """How many workers `execute` uses: those wanted or the cores, and no more than the items."""
    return max(1, min(check_workers(wanted) or available_cores(), items))


def open_pool(task: Callable[[Any], Any], workers: int = 1, cluster: str | None = None) -> Pool:
    """Start `workers` processes, or join the Dask scheduler at the address `cluster`."""
    if cluster is None:
        from callgauge.runs.processes import LocalPool

        return LocalPool(task, workers)
    from callgauge.runs.cluster import ClusterPool

    return ClusterPool(task, cluster)


def execute(
    task: Callable[[Item], Result],
    items: Sequence[Item],
    workers: int | None = None,
    cluster: str | None = None,
    fragile: Callable[[Item], bool] = lambda item: False,
) -> Generator[tuple[Item, Result | Fault], None, None]:
    """Yield each item once, with its result, as it finishes.

    Args:
        task: An importable function, or an instance of an importable class. Each worker gets
            one copy, so a model that it loads on first use is loaded once a worker.
        workers: Processes on this machine. With more than one, even a single item is sent away.
        cluster: The address of a Dask scheduler, whose workers are used in their place.
        fragile: Whether an item could crash a process. If none can, a lone worker is this
            process, which saves starting one.

    Raises:
        UsageError: A task raised it, or `MissingExtraError`; it would fail every item alike.
    """
    count = count_workers(workers, len(items))
    alone = cluster is None and (workers or count) == 1 and not any(map(fragile, items))
    if alone or not items:
        for item in items:
            yield item, attempt(task, item)
    else:
        with closing(open_pool(task, count, cluster)) as pool:
            yield from _spread(pool, items)


def _spread(pool: Pool, items: Sequence[Item]) -> Generator[tuple[Item, Any], None, None]:
    answers: SimpleQueue[tuple[Item, Any]] = SimpleQueue()

    def deliver(item: Item, answer: Any) -> None:
        answers.put((item, answer))

    sent = 0
    for received in range(len(items)):
        for item in items[sent : received + _AHEAD * pool.size]:
            pool.submit(item, partial(deliver, item))
            sent += 1
        item, answer = _next(answers)
        if isinstance(answer, Exception):
            raise answer
        yield item, answer


def _next(answers: SimpleQueue[Item]) -> Item:
    while True:
        with suppress(Empty):
            return answers.get(timeout=_WAKE_S)


async def ask(pool: Pool, item: object) -> Any:
    """One item's result, for work in which each result decides the next item.

    Raises:
        CallgaugeError: The item failed; or `UsageError`, where every item would.
    """
    import asyncio
    from concurrent.futures import Future

    future: Future[Any] = Future()
    future.set_running_or_notify_cancel()
    pool.submit(item, future.set_result)
    answer = await asyncio.wrap_future(future)
    if isinstance(answer, Fault):
        raise (
            InputError(answer.source, answer.cause)
            if answer.source
            else CallgaugeError(answer.cause)
        )
    if isinstance(answer, Exception):
        raise answer
    return answer
