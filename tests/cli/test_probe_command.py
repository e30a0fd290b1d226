"""`callgauge probe`, its run folder and report, and the pytest fixture."""

import asyncio
import json
import shutil
import signal
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest

from benchmarks.bots import Bot, speech
from callgauge.audio import read, write
from callgauge.cli import main
from callgauge.pytest_plugin import callgauge_probe
from callgauge.runs.run import Run
from callgauge.suites.probe.lines import READY_MADE, line_texts
from tests.browser import browser, page
from tests.endpoint import serve

__all__ = ["browser", "callgauge_probe", "page"]

BOT = "python:benchmarks.bots:Bot"
HASTY = f"{BOT}?endpoint_s=0.45&barge_in_s=0.1&echo_db=-60"
HERE = f"python:{__name__}"
answered = []


class Counted(Bot):
    """Presses Ctrl-C in the third call that it takes."""

    async def answer(self, phone):
        answered.append(phone.dial)
        if len(answered) == 3:
            asyncio.get_running_loop().call_later(1, signal.raise_signal, signal.SIGINT)
        await super().answer(phone)


async def drops_the_call(phone):
    phone.play(speech(2), 8000)
    await asyncio.sleep(4.5)


@pytest.fixture
def probe(tmp_path, capsys):
    def command(agent, *options, only="response", trials=1):
        arguments = ["--clock", "virtual", "--only", only, "--trials", trials, *options]
        with pytest.raises(SystemExit) as stop:
            main(["probe", agent, "-o", str(tmp_path / "run"), *map(str, arguments)])
        return stop.value.code, *capsys.readouterr()

    answered.clear()
    return command


def test_json_has_the_shape_of_analyze_and_the_probes(probe):
    status, out, _ = probe(HASTY, "--json", only="barge-in,backchannel")
    document = json.loads(out)
    assert (status, document["failed"], document["summary"]["calls"]) == (0, [], 2)
    assert document["summary"]["response_latency_ms"]["p50"] == pytest.approx(550, abs=5)
    assert document["summary"]["false_barge_in_rate"]["rate"] == 1
    assert document["summary"]["barge_in_uptake_rate"]["rate"] is None
    assert {"speech", "words", "events", "signals", "silences"} <= document["calls"][0].keys()
    verdicts = {name: result["verdict"] for name, result in document["probes"].items()}
    assert verdicts == {"barge_in": "pass", "backchannel": "fail"}


@pytest.mark.parametrize(
    ("gate", "status"),
    [
        ("probe_pass_rate.rate>=1", 0),
        ("response_latency_ms.p95<500", 1),
        ("echo_pass_rate.rate>0", 1),
    ],
)
def test_gates(probe, tmp_path, gate, status):
    assert probe(BOT, "--require", gate, "--junit", tmp_path / "junit.xml")[0] == status
    assert f'failures="{status}"' in (tmp_path / "junit.xml").read_text("utf-8")


def test_junit_has_a_test_for_each_probe(probe, tmp_path):
    agent, junit = f"{BOT}?reply_s=0.9&prompt_s=99", tmp_path / "junit.xml"
    assert probe(agent, "--junit", junit, only="response,barge_in,silence")[0] == 0
    tests = ElementTree.parse(junit).findall(".//*[@classname='callgauge.probe.probes']")
    assert {test.get("name"): [problem.tag for problem in test] for test in tests} == {
        "response": [],
        "barge_in": ["skipped"],
        "silence": ["failure"],
    }
    assert "Said nothing" in tests[2].findtext("failure")


def test_a_hang_up_is_named_and_its_recording_kept(probe, tmp_path):
    status, _, err = probe(f"{HERE}:drops_the_call")
    assert status == 2
    assert "response-1: the agent hung up 4.5 s into the call" in err
    samples, rate = read(tmp_path / "run/recordings/response-1.wav")
    assert samples.shape == (2, 4.5 * rate)
    assert samples.any(axis=1).all()


def test_ctrl_c_keeps_the_finished_calls_and_the_run_resumes(probe, tmp_path):
    assert probe(f"{HERE}:Counted", "--concurrency", 1, trials=4)[0] == 130
    assert len((tmp_path / "run/calls.jsonl").read_bytes().splitlines()) == 2
    started = Run.read(tmp_path / "run").started
    status, out, err = probe(f"{HERE}:Counted", "--json", trials=4)
    assert (status, len(answered)) == (0, 5)
    assert json.loads(out)["reused"] == {"calls": 2, "since": started}
    assert f"reusing 2 of its calls, made from {started} on" in err
    assert f"began at {started} (2 calls" in (tmp_path / "run/report.html").read_text("utf-8")
    assert [call["id"] for call in json.loads(out)["calls"]] == [
        f"response-{n}" for n in (1, 2, 3, 4)
    ]
    assert "different run" in probe(f"{HERE}:Counted", "--seed", 1, trials=4)[2]


def test_a_finished_run_dials_again_and_the_earlier_ones_are_kept(probe, tmp_path, monkeypatch):
    def results(folder):
        files = (path for path in folder.rglob("*.*") if path.name not in (".lock", "mine.txt"))
        return {path.relative_to(folder): path.read_bytes() for path in files}

    assert probe(BOT)[0] == 0
    (tmp_path / "run/mine.txt").write_text("the user's own", "utf-8")
    good = results(tmp_path / "run")
    with monkeypatch.context() as stopped:
        stopped.setattr(Bot, "answer", lambda self, phone: drops_the_call(phone))
        status, out, err = probe(BOT)
    (first,) = (tmp_path / "run/earlier").iterdir()
    assert (status, results(first)) == (2, good)
    assert str(first) in err and "probes pass" not in out
    assert Run.read(first).exit_status == 0 and (tmp_path / "run/mine.txt").exists()

    status, out, _ = probe(BOT, "--json")
    assert status == 0 and "reused" not in json.loads(out)
    kept = sorted((tmp_path / "run/earlier").iterdir())
    assert [Run.read(folder).exit_status for folder in kept] == [0, 2]


def test_no_credential_reaches_the_run_folder(probe, tmp_path):
    private = ["--header", "Authorization: Bearer s3cr3t", "--param", "account=s3cr3t"]
    private += ["--before", "keys:4826#", "--caller-id", "+821055554826"]
    status, out, err = probe(f"{HERE}:Counted", *private)
    assert status == 0
    assert answered[0].headers == {"Authorization": "Bearer s3cr3t"}
    stored = [(tmp_path / "run" / name).read_text("utf-8") for name in ("run.json", "report.html")]
    assert not any(
        secret in text for secret in ("s3cr3t", "4826#", "55554826") for text in [*stored, out, err]
    )


def test_a_seed_repeats_a_run_exactly(probe, tmp_path):
    runs = []
    for seed in (1, 1, 2):
        runs.append(
            json.loads(probe(BOT, "--json", "--seed", seed, only="backchannel")[1])["calls"]
        )
        shutil.rmtree(tmp_path / "run")
    assert runs[0] == runs[1] != runs[2]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--only", "barge"], "choose from response, pause"),
        (["--before", "keys:12x4"], "keys:DIGITS"),
        (["--header", "oops"], "NAME=VALUE"),
        (["--header", "X-A=1\r\nX-B: 2"], "line break"),
        (["--with", "fog=1"], "The axes are"),
        (["--require", "speed.p50<1"], "speed"),
        (["--trials", "201"], "--max-calls"),
        (["--max-minutes", "0"], "above zero"),
        (["--recordings", READY_MADE.parent], "question_1.wav"),
    ],
)
def test_wrong_usage_is_refused_before_any_call(probe, tmp_path, options, cause):
    status, _, err = probe(f"{HERE}:Counted", *options)
    assert (status, answered, (tmp_path / "run").exists()) == (2, [], False)
    assert cause in err


def test_a_codecs_delay_is_not_charged_to_the_agent(probe):
    summary = json.loads(probe(f"{BOT}?hearing_db=-40", "--json", "--with", "codec=g722")[1])[
        "summary"
    ]
    assert summary["response_latency_ms"]["p50"] == pytest.approx(900, abs=5)


def test_noise_runs_through_the_whole_call(probe, tmp_path):
    assert probe(f"{BOT}?hearing_db=-40", "--with", "white=30")[0] == 0
    (caller, _), rate = read(tmp_path / "run/recordings/response-1.wav")
    assert 20 * np.log10(caller[: 2 * rate].std()) == pytest.approx(-22 - 30, abs=2)


def test_both_languages_have_every_line_and_english_ships_ready_made():
    names = line_texts("en").keys()
    assert line_texts("ko").keys() == names == {path.stem for path in READY_MADE.iterdir()}


def test_korean_from_recordings(probe, tmp_path):
    assert "short_answer.wav" in probe("", "--list-lines", "--language", "ko")[1]
    options = ["--language", "ko", "--recordings", READY_MADE]
    status, out, _ = probe(BOT, *options, only="short_answer")
    assert status == 0
    assert "0.90초 만에 답했습니다" in out
    record = json.loads((tmp_path / "run/calls.jsonl").read_bytes())
    assert record["words"]["customer"][0][2] == "네."


def test_own_lines_through_a_speech_endpoint(probe, tmp_path, monkeypatch):
    monkeypatch.setenv("CALLGAUGE_CACHE", str(tmp_path / "cache"))
    write(tmp_path / "voice.wav", np.pad(speech(1), 800), 8000)
    (tmp_path / "lines.toml").write_text('question_1 = "Where is my parcel?"', "utf-8")
    with serve((tmp_path / "voice.wav").read_bytes()) as server:
        options = ["--lines", tmp_path / "lines.toml", "--voice-url", server.url, "--json"]
        status, out, _ = probe(BOT, *options, "--voice-model", "m")
    assert status == 0
    assert json.loads(out)["calls"][0]["words"]["customer"][0][2] == "Where is my parcel?"
    assert server.requests[0].json["input"] == "Where is my parcel?"


@pytest.mark.parametrize(
    ("text", "cause"),
    [("question_9 = 'a'", "unknown line"), ("question_1 = 3", "must be text"), ("a b", "not TOML")],
)
def test_a_bad_file_of_lines_is_named(probe, tmp_path, text, cause):
    (tmp_path / "lines.toml").write_text(text, "utf-8")
    status, _, err = probe(BOT, "--lines", tmp_path / "lines.toml")
    assert status == 2
    assert "lines.toml" in err and cause in err


def test_the_report_shows_both_trade_offs_and_plays_the_failure(probe, tmp_path, page):
    probe(HASTY, only="pause,barge_in,backchannel")
    page.goto((tmp_path / "run/report.html").as_uri())
    assert page.inner_text("h1") == "The agent answers before the caller has finished"
    assert "2 of 3 probes fail" in page.inner_text("#changes")
    assert "It cuts in at a pause of 0.60" in page.inner_text("#trades")
    assert page.locator("#trades circle.bad").count() == 2
    page.click("#pause-1 .play")
    page.wait_for_selector("#pause-1.started")
    assert not page.errors
    assert all(url.startswith(("file:", "data:")) for url in page.asked)


def test_the_fixture_passes_a_good_agent_and_explains_a_bad_one(callgauge_probe):
    quick = {"only": ["backchannel"], "trials": 1, "clock": "virtual"}
    assert callgauge_probe(Bot, **quick).summary["calls"] == 1
    with pytest.raises(pytest.fail.Exception, match=r"backchannel-1: FAIL\. Stopped for it"):
        callgauge_probe(HASTY, **quick)
    callgauge_probe(HASTY, require="response_latency_ms.p95<600", **quick)


def test_the_plugin_is_light_to_import():
    code = "import sys, callgauge.pytest_plugin; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
