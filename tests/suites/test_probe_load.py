"""`probe --load`, on agents of known capacity."""

import asyncio
import json
import signal
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from websockets.asyncio.server import serve

from benchmarks.bots import Bot, Switchboard
from benchmarks.load import served_bot
from callgauge.api.compare import compare
from callgauge.api.probe import Limits, Settings, probe
from callgauge.cli import main
from callgauge.errors import UsageError
from callgauge.live.transports._websocket import OPTIONS
from callgauge.live.transports.python import InProcess
from callgauge.pytest_plugin import callgauge_probe
from callgauge.suites.probe.load.page import write
from callgauge.suites.probe.load.schedule import Level
from tests.browser import browser, page

__all__ = ["browser", "callgauge_probe", "page"]

SMALL = "python:tests.suites.test_probe_load:board"
board = Switchboard(2)


def loaded(agent, folder, levels=(1, 3, 4), hold_s=20, **options):
    settings = Settings(load=levels, hold_s=hold_s, clock="virtual")
    return probe(agent, settings, out=folder, **{"report": False} | options)


def verdicts(run):
    return [level["verdict"] for level in run.details["levels"]]


def point(run):
    return run.summary["load"]["holds"], run.summary["load"]["gives_way_at"]


def command(folder, *options):
    words = ["probe", SMALL, "--clock", "virtual", "--hold", "12", "-o", str(folder), *options]
    try:
        return main(words)
    except SystemExit as stop:
        return stop.code


class Hog(Switchboard):
    """Beyond its capacity it is slow, and also holds up the line's loop."""

    def __init__(self, stall_s, every_s):
        super().__init__(3, "slow")
        self.stall_s, self.every_s = stall_s, every_s

    async def answer(self, phone):
        async def hog():
            while True:
                await asyncio.sleep(self.every_s)
                asyncio.get_running_loop()._skipper.now += self.stall_s

        task = asyncio.ensure_future(hog() if self.calls >= self.capacity else asyncio.sleep(0))
        try:
            await super().answer(phone)
        finally:
            task.cancel()


@pytest.mark.parametrize(
    ("beyond", "sign", "cause"),
    [
        ("hangs_up", "failures", "hung up"),
        ("mute", "failures", "unanswered"),
        ("slow", "latency_p50", None),
        ("stalls", "stall", None),
        ("choppy", "choppy", None),
    ],
)
def test_it_finds_a_known_capacity(tmp_path, beyond, sign, cause):
    bot = Switchboard(3, beyond)
    run = loaded(bot, tmp_path)
    assert (point(run), bot.most, run.exit_status) == ((3, 4), 4, 0)
    top = run.details["levels"][-1]
    assert top["signs"] == [sign]
    assert [(cause in f["cause"], f["calls"]) for f in top["failures"]] == [(True, 1)] * bool(cause)
    latency = [run.summary["load"][n]["response_latency_ms"]["p50"] for n in ("1", "3", "4")]
    assert latency == pytest.approx([900, 900, 2900 if beyond == "slow" else 900], abs=10)


def test_a_sound_agent_whose_latency_varies_holds(tmp_path):
    assert point(loaded(Switchboard(4, spread=0.15, think_s=0.5), tmp_path)) == (4, None)


def test_a_few_very_slow_replies_are_giving_way(tmp_path):
    def bot():
        bot.made += 1
        return Bot(think_s=4 if bot.made == 7 else 0.1)

    bot.made = 0
    run = loaded(bot, tmp_path, (1, 6), 30)
    assert run.details["levels"][-1]["signs"] == ["latency_p95"]


def test_replies_are_timed_only_once_every_call_is_up(tmp_path, monkeypatch):
    monkeypatch.setattr(InProcess, "spacing_s", 10.0)
    run = loaded(Switchboard(2, "slow"), tmp_path, (3,))
    waits = [ms for call in run.metrics() for ms in call.samples["response_latency_ms"]]
    assert waits == pytest.approx([2900] * len(waits), abs=10)
    assert len(waits) >= 3


@pytest.mark.parametrize(
    ("stall_s", "every_s", "cause"), [(0.06, 0.1, "late at p95"), (0.4, 8, "itself stalled")]
)
def test_our_own_lateness_is_not_blamed_on_the_agent(tmp_path, stall_s, every_s, cause):
    gates = ["load.4.response_latency_ms.p95<9000", "load.holds>=3"]
    run = loaded(Hog(stall_s, every_s), tmp_path, require=gates)
    assert verdicts(run) == ["holds", "holds", "not_measured"]
    assert (point(run), run.exit_status) == ((3, None), 2)
    assert [(source, cause in error) for source, error in run.failed] == [("load-4", True)]
    assert [(gate.value, gate.passed) for gate in run.gates] == [(None, False), (3, True)]
    assert run.summary["response_latency_ms"]["p99"] == pytest.approx(900, abs=10)


def test_an_agent_that_is_slow_to_take_audio_is_not_our_lateness(tmp_path, monkeypatch):
    bot = Switchboard(3, beyond=None)

    async def send(transport, pcm, send=InProcess.send_audio):
        await asyncio.sleep(2 if bot.calls > 3 and 8 < transport.line.now < 9 else 0)
        await send(transport, pcm)

    monkeypatch.setattr(InProcess, "send_audio", send)
    run = loaded(bot, tmp_path)
    assert point(run) == (3, 4)
    assert "fell behind" in run.details["levels"][-1]["failures"][0]["cause"]


def test_a_cap_that_runs_out_is_not_blamed_on_the_agent(tmp_path):
    planned = sum(Level(calls, 20, 0.023).minutes() for calls in (1, 4))
    run = loaded(Switchboard(1, "mute"), tmp_path, (1, 4), limits=Limits(minutes=planned))
    assert verdicts(run) == ["holds", "not_measured"]
    assert "--max-minutes" in run.failed[0].error
    assert run.details["duration_s"] == pytest.approx(planned * 60, abs=0.5)


def test_an_agent_that_is_never_reached_is_no_finding(tmp_path, monkeypatch):
    tries = []

    async def refuse(_):
        tries.append(1)
        raise ConnectionRefusedError

    monkeypatch.setattr(InProcess, "connect", refuse)
    run = loaded(Bot, tmp_path, (10, 20), report=True)
    assert (point(run), run.exit_status, len(tries)) == ((None, None), 2, 3)
    assert "connection refused" in run.failed[0].error


def test_a_greeting_that_fills_the_hold_is_not_a_pass(tmp_path):
    run = loaded(lambda: Bot(greeting_s=15), tmp_path, (1,), 10)
    assert (verdicts(run), "--hold" in run.failed[0].error) == (["not_measured"], True)


def test_an_interrupted_run_reuses_its_whole_levels(tmp_path):
    def interrupt(done, total):
        if done == 4:
            raise KeyboardInterrupt

    class Counting(Switchboard):
        taken = 0

        async def answer(self, phone):
            self.taken += 1
            await super().answer(phone)

    with pytest.raises(KeyboardInterrupt):
        loaded(Counting(3), tmp_path, progress=interrupt)
    run = loaded(bot := Counting(3), tmp_path)
    assert (bot.taken, point(run), run.details["reused"]["calls"]) == (4, (3, 4), 4)


def test_several_processes_make_one_load(tmp_path):
    """The clock is real, so a busy machine may leave the level not measured."""
    with served_bot(capacity=4) as address:
        settings = Settings(load=[6], hold_s=10)
        run = probe(address, settings, limits=Limits(calls=6), workers=2, out=tmp_path)
    calls = list(run.calls())
    assert [call["id"] for call in calls] == [f"load-6-{n}" for n in range(1, 7)]
    assert [call["duration_s"] > 9 for call in calls] == [True] * 4 + [False] * 2
    assert all((tmp_path / call["source"]).is_file() for call in calls[:4])
    assert run.details["processes"] == 2
    assert point(run) == (None, 6) or "callgauge itself" in run.failed[0].error


@pytest.mark.skipif(sys.platform == "win32", reason="it sends SIGINT")
def test_ctrl_c_has_each_process_say_goodbye(tmp_path):
    async def interrupted():
        up, last = asyncio.Queue(), asyncio.Queue()

        async def take(socket):
            up.put_nowait(await socket.recv())
            last.put_nowait(json.loads([message async for message in socket][-1])["event"])

        async with serve(take, "127.0.0.1", 0, **OPTIONS) as server, asyncio.timeout(60):
            address = f"twilio+ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"
            words = ["probe", address, "--load", "2", "--workers", "2", "-o", str(tmp_path)]
            with subprocess.Popen([sys.executable, "-m", "callgauge", *words]) as process:
                await up.get(), await up.get()
                process.send_signal(signal.SIGINT)
                return [await last.get(), await last.get()]

    assert asyncio.run(interrupted()) == ["stop", "stop"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--load", "1,10,50,200", "--hold", "30"], "add --max-calls 261 --max-minutes 2"),
        (["--load", "150", "--hold", "30"], "add --max-minutes 1"),
        (["--load", "1,x"], "numbers of calls"),
        (["--load", "0"], "numbers of calls"),
        (["--load", ""], "numbers of calls"),
        (["--load", "2", "--hold", "nan"], "--hold"),
        (["--hold", "20"], "name one with --load"),
        (["--load", "2", "--only", "pause"], "leave out --only"),
        (["--load", "2", "--concurrency", "5"], "leave out --concurrency"),
        (["--load", "2", "--require", "load.3.failure_rate<1%"], "names no figure"),
    ],
)
def test_wrong_usage_is_refused_before_any_call(tmp_path, capsys, options, cause):
    assert command(tmp_path / "run", *options) == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "run").exists()


def test_a_gate_on_a_load_says_that_it_needs_one(tmp_path):
    with pytest.raises(UsageError, match="names a figure that needs --load"):
        probe("reference", require=["load.holds>=3"], out=tmp_path / "run")


def test_the_terminal_gates_and_junit(tmp_path, capsys):
    options = ["--require", "load.holds>=3", "--junit", str(tmp_path / "j.xml"), "--no-report"]
    assert command(tmp_path / "run", "--load", "3, 1,2", *options) == 1
    shown = capsys.readouterr().out
    assert shown.startswith("The agent holds 2 calls at once, and gives way at 3")
    assert "1 call: the agent hung up" in shown
    cases = ElementTree.parse(tmp_path / "j.xml").iterfind(
        ".//*[@classname='callgauge.probe.load']"
    )
    assert [case.find("failure") is not None for case in cases] == [False, False, True]


def test_json_and_compare(tmp_path, capfd):
    assert command(tmp_path, "--load", "1,3", "--json", "--no-report") == 0
    document = json.loads(capfd.readouterr().out)
    assert document["summary"]["load"]["3"]["failure_rate"]["count"] == 1
    assert [level["verdict"] for level in document["levels"]] == ["holds", "gives_way"]
    assert len(document["calls"]) == 4
    assert compare(tmp_path, tmp_path).changes["failure_rate.rate"].change == 0


def test_the_fixture_fails_where_the_agent_gives_way(callgauge_probe):
    with pytest.raises(pytest.fail.Exception, match=r"3 calls at once: 33% \(1/3\)"):
        callgauge_probe(board, load=[3], hold_s=12, clock="virtual")


def test_the_report_fits_a_phone(tmp_path, page):
    run = loaded(Switchboard(3, "stalls"), tmp_path)
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(write(run.folder).as_uri())
    assert page.inner_text("h1") == "The agent holds 3 calls at once, and gives way at 4"
    assert page.locator("#levels tbody tr").count() == page.locator("#calls .player").count() == 3
    assert "Stalled for" in page.inner_text("#calls")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.errors == []
