"""A worker process: how it starts, and what it does. Items and answers are pickled over pipes."""

import gc
import os
import pickle
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import IO, Any, NamedTuple

from callgauge.errors import CallgaugeError, UsageError
from callgauge.messages import msg
from callgauge.runs.faults import attempt
from callgauge.runs.machine import keep_memory

# Ctrl-C reaches every process of the console; the parent alone acts on it.
_START = (
    "import pickle, signal, sys; signal.signal(signal.SIGINT, signal.SIG_IGN);"
    "sys.path[:] = pickle.load(sys.stdin.buffer);"
    "from callgauge.runs.worker import main; main()"
)
_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS"), "1")


class Process(NamedTuple):
    """The parent's handle on a worker."""

    requests: IO[bytes]
    answers: IO[bytes]
    kill: Callable[[], None]
    wait: Callable[[], int]


def spawn(task: bytes, folder: str | None = None) -> Process:
    """Start a fresh interpreter for a pickled task, which works on every system."""
    from subprocess import PIPE, Popen

    setup = pickle.dumps(sys.path) + pickle.dumps(task)
    command = [sys.executable, "-P", "-c", _START]
    environment = os.environ | _ONE_THREAD
    process = Popen(command, stdin=PIPE, stdout=PIPE, cwd=folder, env=environment)
    assert process.stdin and process.stdout
    process.stdin.write(setup)
    return Process(process.stdin, process.stdout, process.kill, process.wait)


def main() -> None:
    """The entry point of a spawned worker."""
    requests, answers = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    _divert_output()
    keep_memory()
    load = cache(partial(_unpickled, pickle.load(requests)))
    _serve(lambda item: load()(item), requests, answers)


def _unpickled(sent: bytes) -> Any:
    try:
        return pickle.loads(sent)
    except Exception as error:  # A module that only the command has, or another system's path.
        raise UsageError(
            msg("a worker cannot import what it is to run: {error}", error=error)
        ) from error


def fork_if_safe(task: Callable[[Any], Any]) -> Process | None:
    """Fork, which saves importing everything again; None unless on Linux with a single thread.

    BLAS's threads are counted too, so a forked worker never runs BLAS on several.
    """
    threads = Path("/proc/self/task")
    if sys.platform != "linux" or not threads.is_dir() or len(list(threads.iterdir())) > 1:
        return None
    (their_requests, requests), (answers, their_answers) = os.pipe(), os.pipe()
    if pid := os.fork():
        os.close(their_requests)
        os.close(their_answers)
        return Process(
            os.fdopen(requests, "wb"),
            os.fdopen(answers, "rb"),
            lambda: os.kill(pid, signal.SIGKILL),
            lambda: os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]),
        )
    try:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        # A collection would touch, and so copy, every page that is shared with the parent.
        gc.freeze()
        # Holding the parent's end of this pipe would hide the parent's death.
        os.close(requests)
        os.close(answers)
        _divert_output()
        _serve(task, os.fdopen(their_requests, "rb"), os.fdopen(their_answers, "wb"))
    finally:
        os._exit(1)


def _divert_output() -> None:
    """Whatever a library prints must land neither among the answers nor in `--json`."""
    os.dup2(2, 1)
    sys.stdout = sys.stderr


def _serve(task: Callable[[Any], Any], requests: IO[bytes], answers: IO[bytes]) -> None:
    with suppress(EOFError, BrokenPipeError):
        while True:
            try:
                answer = attempt(task, _unpickled(pickle.load(requests)))
            except CallgaugeError as error:
                answer = error
            pickle.dump(pickle.dumps(answer), answers)
            answers.flush()
