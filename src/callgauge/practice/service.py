"""A model at work behind the server, loaded while the page is already in use."""

import asyncio
import operator
import pickle
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Literal, TypeVar

from callgauge.errors import CallgaugeError
from callgauge.messages import joined
from callgauge.practice import jobs
from callgauge.runs.executor import Fault
from callgauge.runs.processes import Worker
from callgauge.runs.worker import spawn
from callgauge.web.guard import RefusalError

# Requests that may be open at an endpoint at once: one for each trainee of a class.
_ENDPOINT_REQUESTS = 32

State = Literal["idle", "loading", "ready", "failed"]
_T = TypeVar("_T")


class Service:
    """Runs jobs in the order in which they come, once its model has loaded.

    A local model has a process of its own. Loading one holds Python's lock for seconds, in which
    no page would be served and no customer would speak.

    Args:
        load: Gets the model ready. For a local model it, and every job, must be picklable.
        can_wait: The talk goes on without its results, so a local model gives way to the others.
    """

    def __init__(self, load: Callable[[], None], local: bool, can_wait: bool = False) -> None:
        self._load = load
        self._threads = ThreadPoolExecutor(1 if local else _ENDPOINT_REQUESTS)
        self._loaded: Future[None] | None = None
        self._is_closed = False
        task = pickle.dumps(jobs.unhurried if can_wait else operator.call)
        self._worker = Worker(partial(spawn, task)) if local else None

    @property
    def state(self) -> State:
        if self._loaded is None:
            return "idle"
        if not self._loaded.done():
            return "loading"
        return "failed" if self._loaded.exception() else "ready"

    @property
    def failure(self) -> str:
        """Why the model could not be loaded."""
        return str(self._loaded.exception()) if self._loaded and self.state == "failed" else ""

    def start(self) -> Future[None]:
        """Begin to load, unless that is done or under way. A load that failed is tried again."""
        if self._loaded is None or self.state == "failed":
            self._loaded = self._threads.submit(self._do, self._load)
        return self._loaded

    async def run(self, job: Callable[[], _T]) -> _T:
        """The job's result.

        Raises:
            CallgaugeError: The model could not be loaded, or the job failed.
            RefusalError: The server is stopping, so the page should ask again once it is back.
        """
        try:
            await asyncio.shield(asyncio.wrap_future(self.start()))
            return await asyncio.wrap_future(self._threads.submit(self._do, job))
        except CallgaugeError:
            if self._is_closed:
                raise RefusalError(503, "offline", "the server is stopping") from None
            raise

    def close(self) -> None:
        """End the work in hand, and fail what waits."""
        self._is_closed = True
        if self._worker:
            self._worker.stop()
            self._threads.submit(self._worker.close)

    def _do(self, job: Callable[[], _T]) -> _T:
        if self._worker is None:
            return job()
        result: _T | Fault | CallgaugeError = pickle.loads(self._worker.ask(pickle.dumps(job)))
        if isinstance(result, Fault):
            raise CallgaugeError(joined(": ", filter(None, (result.source, result.cause))))
        if isinstance(result, CallgaugeError):
            raise result
        return result
