"""An agent's subprocesses: on both clocks, and on Windows' loop whatever the system."""

import asyncio
import sys
import time
from asyncio.subprocess import DEVNULL, PIPE
from functools import partial

import pytest

from callgauge.live import clock
from callgauge.live.children import LoopWithChildren

ECHO = "import os\nwhile data := os.read(0, 9999): os.write(1, data)"


def on_windows_loop(main):
    with asyncio.Runner(loop_factory=LoopWithChildren) as runner:
        return runner.run(main)


@pytest.fixture(
    params=[clock.run, partial(clock.run, clock="virtual"), on_windows_loop],
    ids=["real", "virtual", "windows"],
)
def run(request, caplog):
    yield request.param
    assert caplog.get_records("call") == []


def python(code, **pipes):
    return asyncio.create_subprocess_exec(sys.executable, "-Suc", code, **pipes)


def test_a_child_answers_line_by_line_and_takes_more_than_a_pipe_holds(run):
    async def talk():
        child = await python(ECHO, stdin=PIPE, stdout=PIPE)
        child.stdin.write("여보세요\n".encode())
        line = await child.stdout.readline()
        return line.decode(), (await child.communicate(much))[0], child.returncode

    much = bytes(range(256)) * 4000
    assert run(talk()) == ("여보세요\n", much, 0)


def test_a_child_that_ends_without_reading_gives_its_error_and_status(run):
    async def fail():
        child = await python("raise SystemExit('no')", stdin=PIPE, stderr=PIPE)
        return (await child.communicate(bytes(1 << 22)))[1].strip(), child.returncode

    assert run(fail()) == (b"no", 1)


def test_a_child_can_be_killed_with_its_pipes_open(run):
    async def kill():
        child = await python(ECHO, stdin=PIPE, stdout=PIPE)
        child.kill()
        return await child.wait()

    assert run(kill()) != 0


def test_a_shell_runs_and_a_missing_program_is_an_error(run):
    async def start():
        with pytest.raises(FileNotFoundError):
            await asyncio.create_subprocess_exec("no-such-program")
        return await (await asyncio.create_subprocess_shell("exit 3", stdin=DEVNULL)).wait()

    assert run(start()) == 3


def test_input_that_is_closed_before_it_is_all_sent_still_arrives(run):
    async def send():
        child = await python(ECHO, stdin=PIPE, stdout=PIPE)
        child.stdin.write(bytes(1 << 22))
        child.stdin.close()
        return len(await child.stdout.read()), await child.wait()

    assert run(send()) == (1 << 22, 0)


def test_a_child_may_end_before_its_pipes_are_connected(run):
    async def start():
        starting = asyncio.ensure_future(python("raise SystemExit(3)", stdin=PIPE))
        await asyncio.sleep(0)
        time.sleep(0.3)
        return await asyncio.wait_for((await starting).wait(), 20)

    assert run(start()) == 3
