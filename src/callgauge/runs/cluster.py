"""Workers on a Dask cluster.

Dask only places the items. Each is handed on to a worker process like those on local cores, so
the results are the same, and a crash takes neither Dask's worker nor its other tasks with it.
"""

import logging
import pickle
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from threading import Lock, Thread, Timer
from types import ModuleType
from typing import Any, NamedTuple
from uuid import uuid4

from callgauge import __version__
from callgauge.errors import CallgaugeError, MissingExtraError, UsageError
from callgauge.language.catalogue import for_terminal
from callgauge.messages import msg
from callgauge.runs.faults import Deliver, Fault
from callgauge.runs.processes import Worker
from callgauge.runs.worker import spawn

_CONNECT_S = 10
# How often the cluster's threads are counted again, since workers come and go.
_RECOUNT_S = 2.0
# A process with no work for this long is ended: its command may have been killed.
_IDLE_S = 120.0
_DASK_LOG = logging.getLogger("distributed.client")


class _Job(NamedTuple):
    """What every item of one pool has in common."""

    token: str
    task: bytes
    version: str
    folder: str


class ClusterPool:
    """The workers of the Dask scheduler at `address`, each running `task`.

    Raises:
        UsageError: The scheduler cannot be reached.
    """

    def __init__(self, task: Callable[[Any], Any], address: str) -> None:
        try:
            distributed = import_module("distributed")
        except ImportError as error:
            raise MissingExtraError(msg("A cluster"), "scale") from error
        try:
            self._job = _Job(uuid4().hex, pickle.dumps(task), __version__, str(Path.cwd()))
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            cause = msg("a cluster can run only what it can import, such as python:module:name")
            raise UsageError(msg("{cause} ({error})", cause=cause, error=error)) from error
        if "@" in address or not address.strip():
            raise UsageError(msg("a cluster's address is that of its scheduler: tcp://HOST:8786"))
        try:
            self._client = _connected(distributed, address)
        except Exception as error:  # Dask raises OSError, ValueError, TypeError and RuntimeError.
            raise UsageError(
                msg(
                    "no Dask scheduler could be reached at {address}: {error}",
                    address=address,
                    error=error,
                )
            ) from error
        _DASK_LOG.addFilter(self._worth_logging)
        self._address, self._futures = address, set[Any]()
        self._threads, self._counted = 0, -_RECOUNT_S
        if not self._client.nthreads():
            print(
                for_terminal(msg("Waiting for a worker to join {address}", address=address)),
                file=sys.stderr,
                flush=True,
            )

    @property
    def size(self) -> int:
        if time.monotonic() > self._counted + _RECOUNT_S:
            with suppress(Exception):  # The running items report a lost scheduler.
                self._threads = sum(self._client.nthreads().values())
            self._counted = time.monotonic()
        return max(1, self._threads)

    def submit(self, item: object, deliver: Deliver) -> None:
        # Sent as bytes, or Dask would take a string in the item for the key of another task.
        request = pickle.dumps((self._job, pickle.dumps(item)))
        try:
            future = self._client.submit(_ask, request, key=f"callgauge-{uuid4().hex}")
        except Exception as error:
            raise self._lost(error) from error
        self._futures.add(future)
        future.add_done_callback(partial(self._finished, deliver))

    def close(self) -> None:
        with suppress(Exception):  # It may be gone.
            self._client.cancel(list(self._futures))
            self._client.run(_stop_job, self._job.token, on_error="ignore", callback_timeout=5)
        self._client.close()
        _DASK_LOG.removeFilter(self._worth_logging)

    def _worth_logging(self, record: logging.LogRecord) -> bool:
        """A lost scheduler gets a message of ours, in place of Dask's traceback."""
        return not record.exc_info

    def _finished(self, deliver: Deliver, future: Any) -> None:
        from distributed import KilledWorker

        try:
            answer = pickle.loads(future.result())
        except KilledWorker:
            answer = Fault(msg("each of the cluster's workers that took it died"))
        except BaseException as error:  # A cancelled future raises no `Exception`.
            answer = error if isinstance(error, CallgaugeError) else self._lost(error)
        self._futures.discard(future)
        deliver(answer)

    def _lost(self, error: BaseException) -> CallgaugeError:
        return UsageError(
            msg(
                "the cluster at {address} gave up the work ({kind}: {error}). Its scheduler and "
                "workers must be running, with callgauge installed. Finished calls are kept, and "
                "the same command resumes",
                address=self._address,
                kind=type(error).__name__,
                error=error,
            )
        )


def _connected(distributed: ModuleType, address: str) -> Any:
    """A client. Dask's own timeout does not cover a server that listens but is no scheduler."""
    client: Future[Any] = Future()

    def connect() -> None:
        try:
            client.set_result(distributed.Client(address, timeout=_CONNECT_S, set_as_default=False))
        except Exception as error:
            client.set_exception(error)

    Thread(target=connect, daemon=True).start()
    if not wait([client], _CONNECT_S + 2).done:
        raise OSError(
            msg("something else listens there, such as its dashboard; the usual port is 8786")
        )
    return client.result()


# In each of Dask's workers: the processes of each job, and those of them that are free.
_workers: defaultdict[str, set[Worker]] = defaultdict(set)
_free: dict[Worker, Timer] = {}
_lock = Lock()


def _ask(request: bytes) -> bytes:
    job, item = pickle.loads(request)
    if job.version != __version__:
        raise UsageError(
            msg(
                "this is callgauge {version}, but the cluster has {other_version}",
                version=job.version,
                other_version=__version__,
            )
        )
    worker = _acquire(job)
    answer = worker.ask(item)
    with _lock:
        _free[worker] = timer = Timer(_IDLE_S, _release, (job.token, worker))
        timer.daemon = True
        timer.start()
    return answer


def _acquire(job: _Job) -> Worker:
    with _lock:
        if worker := next(filter(_free.__contains__, _workers[job.token]), None):
            _free.pop(worker).cancel()
            return worker
        # On a shared drive, relative paths then mean what they mean to the command.
        folder = job.folder if Path(job.folder).is_dir() else None
        _workers[job.token].add(worker := Worker(partial(spawn, job.task, folder)))
        return worker


def _release(token: str, worker: Worker) -> None:
    """End a process, unless it has been given work again."""
    with _lock:
        if not (timer := _free.pop(worker, None)):
            return
        timer.cancel()
        _workers[token].discard(worker)
        if not _workers[token]:
            del _workers[token]
    worker.close()


def _stop_job(token: str) -> None:
    """End a job's processes, and the work that they have in hand."""
    with _lock:
        workers = list(_workers.get(token, ()))
    for worker in workers:
        worker.stop()
        _release(token, worker)
