"""Worker processes on this machine, each fed one item at a time by its own thread.

A worker never imports the user's script, so that needs no `__main__` guard, and a crash fails
only the item that caused it. Under `loky` a crash fails every waiting item. `pebble` isolates it,
but needs the guard unless it forks, which is unsafe in a notebook, or starts workers with `loky`.
Two workers then take 1.0 s of CPU to start, against 0.02 s for these where they can be forked.
"""

import pickle
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from threading import Lock, Thread
from typing import Any

from callgauge.messages import msg
from callgauge.runs.faults import Deliver, Fault
from callgauge.runs.worker import Process, fork_if_safe, spawn

# A worker may be killed from outside, so an item is blamed only when a second one dies on it.
_ATTEMPTS = 2


class Worker:
    """One process at a time, replaced when it dies.

    Args:
        start: Starts a process.
        process: One that is running already.
    """

    def __init__(self, start: Callable[[], Process], process: Process | None = None) -> None:
        self._start, self._process = start, process
        self._stopped = False
        self._lock = Lock()

    def ask(self, item: bytes) -> bytes:
        """The pickled answer to a pickled item."""
        for _ in range(_ATTEMPTS):
            with self._lock:
                if self._stopped:
                    return pickle.dumps(Fault("stopped"))
                process = self._process = self._process or self._start()
            try:
                pickle.dump(item, process.requests)
                process.requests.flush()
                return bytes(pickle.load(process.answers))
            except (EOFError, OSError, pickle.UnpicklingError):
                status = self.close()
        return pickle.dumps(
            Fault(msg("it crashed the worker (exit status {status})", status=status))
        )

    def stop(self) -> None:
        """End the work in hand, from another thread."""
        with self._lock:
            self._stopped = True
            if self._process:
                self._process.kill()

    def close(self) -> int | None:
        """End the process, and return its exit status."""
        with self._lock:
            process, self._process = self._process, None
        if not process:
            return None
        process.kill()
        with suppress(OSError), process.answers:
            process.requests.close()
        return process.wait()


class LocalPool:
    """`size` workers that each run `task`."""

    def __init__(self, task: Callable[[Any], Any], size: int) -> None:
        self.size = size
        self._waiting: SimpleQueue[tuple[object, Deliver] | None] = SimpleQueue()
        self._workers = [
            Worker(lambda: spawn(pickle.dumps(task)), fork_if_safe(task)) for _ in range(size)
        ]
        self._threads = [Thread(target=self._feed, args=(w,), daemon=True) for w in self._workers]
        for thread in self._threads:
            thread.start()

    def submit(self, item: object, deliver: Deliver) -> None:
        self._waiting.put((item, deliver))

    def close(self) -> None:
        for worker in self._workers:
            worker.stop()
            self._waiting.put(None)
        for thread in self._threads:
            thread.join()

    def _feed(self, worker: Worker) -> None:
        for item, deliver in iter(self._waiting.get, None):
            try:
                answer = pickle.loads(worker.ask(pickle.dumps(item)))
            except Exception as error:
                answer = error
            deliver(answer)
        worker.close()
