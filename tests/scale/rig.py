"""Small calls, and the command and its servers as real processes, all on loopback."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path

from callgauge import audio, sample
from tests.ports import free_port

ROOT = Path(__file__).parents[2]
HOOKS = Path(__file__).with_name("hooks")
SECRET = "dummy-secret-for-tests"
# Only a hang takes this long, however busy the machine is.
PATIENCE_S = 180


@cache
def _sound():
    return audio.read(Path(sample.__file__).with_name("call.flac"), 8000)[0]


def write_calls(folder, *names, seconds=12):
    """Stretches of the sample call, each of a length of its own."""
    for extra, name in enumerate(names):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        audio.write(folder / name, _sound()[:, : (seconds + extra) * 8000], 8000)
    return folder


def environment(**more):
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("AWS_", "FSSPEC_", "DASK_"))}
    return kept | {
        "PYTHONPATH": os.pathsep.join(map(str, (HOOKS, ROOT, *sys.path))),
        "AWS_EC2_METADATA_DISABLED": "true",
        **more,
    }


def command(*arguments):
    return [sys.executable, "-m", "callgauge", *map(str, arguments)]


def run(*arguments, env=None, **options):
    return subprocess.run(
        command(*arguments),
        env=env or environment(),
        capture_output=True,
        encoding="utf-8",
        timeout=PATIENCE_S,
        **options,
    )


@contextmanager
def running(arguments, env=None, **options):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(arguments, env=env or environment(), **quiet | options) as process:
        try:
            yield process
        finally:
            process.kill()


def until(ready):
    deadline = time.monotonic() + PATIENCE_S
    while not (result := ready()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


def stalled(folder):
    """The process that is held on `stalls.*`, and its parent, once there is one."""
    until((folder / ".stalled").exists)
    return tuple(map(int, (folder / ".stalled").read_bytes().split()))


def release(folder):
    (folder / ".stalled").write_bytes(b"")


def lines(out):
    path = out / "calls.jsonl"
    return path.read_bytes().splitlines(keepends=True) if path.exists() else []


def ids(out):
    return [json.loads(line)["id"] for line in lines(out)]


def summary(out):
    return json.loads((out / "run.json").read_bytes())["summary"]


def _listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def dask_cluster(folder, env=None, workers=2):
    """A scheduler's address, its process, and a function that adds a worker."""
    port = free_port()
    address = f"tcp://127.0.0.1:{port}"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:

        def start(part, *arguments):
            module = [sys.executable, "-m", f"distributed.cli.dask_{part}"]
            return stack.enter_context(running([*module, *arguments, *local], env, cwd=folder))

        def add_worker():
            start("worker", address, "--nthreads=1", "--no-nanny", "--local-directory=.")

        scheduler = start("scheduler", f"--port={port}")
        for _ in range(workers):
            add_worker()
        until(lambda: _listening(port))
        yield address, scheduler, add_worker


@contextmanager
def s3_server(python, port):
    with running([python, "-m", "moto.server", "-H", "127.0.0.1", "-p", str(port)]) as server:
        until(lambda: _listening(port))
        yield server


def s3_environment(port):
    return environment(
        AWS_ACCESS_KEY_ID="dummy-id-for-tests",
        AWS_SECRET_ACCESS_KEY=SECRET,
        AWS_ENDPOINT_URL=f"http://127.0.0.1:{port}",
        FSSPEC_S3_ENDPOINT_URL=f"http://127.0.0.1:{port}",
        AWS_DEFAULT_REGION="us-east-1",
        AWS_CONFIG_FILE=os.devnull,
        AWS_SHARED_CREDENTIALS_FILE=os.devnull,
        AWS_MAX_ATTEMPTS="1",
    )
