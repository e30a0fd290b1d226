import asyncio
import gc
import signal
import sys
import threading

import pytest

from callgauge.live import clock


@pytest.mark.skipif(sys.platform == "win32", reason="no signal can be sent to one thread there")
def test_ctrl_c_in_a_notebook_cancels_the_calls():
    outcome = []

    async def calls():
        await asyncio.sleep(0.1)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        try:
            await asyncio.sleep(10)
        except asyncio.CancelledError:
            outcome.append("hung up")
            raise

    async def cell():
        with pytest.raises(KeyboardInterrupt):
            clock.run(calls())

    loop = asyncio.new_event_loop()
    loop.run_until_complete(cell())
    loop.close()
    assert outcome == ["hung up"]


def press_twice():
    signal.raise_signal(signal.SIGINT)
    signal.raise_signal(signal.SIGINT)


def interrupt():
    raise KeyboardInterrupt


@pytest.mark.parametrize("kind", ["real", "virtual"])
@pytest.mark.parametrize("stop", [press_twice, interrupt, sys.exit])
def test_a_stop_inside_a_job_hangs_up_the_others_and_logs_nothing(stop, kind, caplog):
    hung_up = []

    async def call():
        try:
            await asyncio.Event().wait()
        finally:
            for _ in range(20):
                await asyncio.sleep(0)
            hung_up.append(True)

    async def stopper():
        stop()

    async def main():
        await asyncio.gather(call(), clock.in_lanes([call, stopper], 2))

    with pytest.raises(SystemExit if stop is sys.exit else KeyboardInterrupt):
        clock.run(main(), kind)
    gc.collect()
    assert (hung_up, caplog.messages) == ([True, True], [])
