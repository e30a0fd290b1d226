"""The limits on calls, on small agents."""

import asyncio
import errno

import pytest

from benchmarks.bots import Bot
from callgauge.api.probe import Settings, probe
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


def test_a_crowd_does_not_overrun_the_cap_on_minutes():
    recordings = placed(Limits(concurrency=30, minutes=1), 30)
    assert sum(recording.duration_s for recording in recordings) == pytest.approx(60, abs=1)
    assert all(recording.own_fault for recording in recordings)


def test_calls_start_as_far_apart_as_their_transport_asks(monkeypatch):
    starts = []

    async def connect(transport, connect=InProcess.connect):
        starts.append(asyncio.get_running_loop().time())
        await connect(transport)

    monkeypatch.setattr(InProcess, "connect", connect)
    monkeypatch.setattr(InProcess, "spacing_s", 1.5)
    placed(Limits(), 3, seconds=0.1)
    assert starts == pytest.approx([0, 1.5, 3])


@pytest.mark.parametrize(("limit_s", "connected"), [(None, False), (45, True)])
def test_a_transport_may_let_a_call_ring_longer(monkeypatch, limit_s, connected):
    async def ring(transport, connect=InProcess.connect):
        await asyncio.sleep(20)
        await connect(transport)

    monkeypatch.setattr(InProcess, "connect", ring)
    monkeypatch.setattr(InProcess, "answer_limit_s", limit_s)
    assert placed(Limits(), 1, seconds=0.1)[0].connected == connected


def test_a_lack_of_sockets_is_our_own_fault(monkeypatch):
    async def connect(_):
        raise OSError(errno.EMFILE, "Too many open files")

    monkeypatch.setattr(InProcess, "connect", connect)
    (recording,) = placed(Limits(), 1)
    assert recording.own_fault
    assert "ulimit" in recording.fault


@pytest.mark.parametrize("paid", [True, False])
def test_paid_calls_show_their_caps_before_the_first_is_dialled(
    monkeypatch, capsys, tmp_path, paid
):
    shown = []

    async def connect(transport, connect=InProcess.connect):
        shown.append(capsys.readouterr().err)
        await connect(transport)

    monkeypatch.setattr(InProcess, "connect", connect)
    monkeypatch.setattr(InProcess, "paid", paid)
    settings = Settings(only=["greeting"], trials=1, clock="virtual")
    probe(Bot, settings, limits=Limits(minutes=2.5), out=tmp_path, report=False)
    assert ("200 calls (--max-calls) or 2.5 minutes" in shown[0]) == paid
