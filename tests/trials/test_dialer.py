"""The limits on calls, on small agents."""

import asyncio

import pytest

from benchmarks.bots import Bot
from callgauge.live.clock import in_lanes
from callgauge.live.transport import Dial
from callgauge.live.transports.python import InProcess
from callgauge.trials.dialer import Dialer
from callgauge.trials.limits import Limits


def placed(limits, calls, seconds=20):
    dialer, recordings = Dialer(Dial(Bot), limits, "virtual"), []

    async def job():
        recordings.append(await dialer.call(lambda line: asyncio.sleep(seconds)))

    dialer.run(in_lanes([job] * calls, limits.lanes))
    return recordings


def test_the_cap_on_calls_holds():
    recordings = placed(Limits(concurrency=2, calls=3), 5, seconds=1)
    assert sum(recording.connected for recording in recordings) == 3
    assert sum("--max-calls" in (recording.fault or "") for recording in recordings) == 2


def test_the_cap_on_minutes_hangs_up():
    recordings = placed(Limits(concurrency=2, minutes=0.5), 4)
    assert all("--max-minutes" in recording.fault for recording in recordings)
    assert sum(recording.duration_s for recording in recordings) == pytest.approx(30, abs=2.1)


def test_dialling_stops_after_three_refusals(monkeypatch):
    tries = []

    async def refuse(_):
        tries.append(1)
        raise ConnectionRefusedError

    monkeypatch.setattr(InProcess, "connect", refuse)
    assert all("refused" in recording.fault for recording in placed(Limits(), 20))
    assert len(tries) == 3


def test_a_crowded_run_measures_only_between_calls():
    dialer, talking, seen = Dialer(Dial(Bot), Limits(concurrency=33)), set(), []

    async def script(line):
        talking.add(line)
        await asyncio.sleep(0.1)
        talking.remove(line)

    async def job():
        await dialer.call(script)
        await dialer.in_thread(lambda: seen.append(len(talking)))

    dialer.run(in_lanes([job] * 36, 33))
    assert seen == [0] * 36
