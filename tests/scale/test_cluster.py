"""A real Dask scheduler with two workers, and an S3-compatible server."""

import json
import os
import signal
import subprocess
import sys
from urllib.parse import urlsplit

import pytest

from callgauge.api.analyze import Settings, analyze
from callgauge.customer import load_listener
from callgauge.errors import MissingExtraError, UsageError
from callgauge.models.endpoint import Endpoint
from callgauge.runs.executor import execute
from tests.cli.command import callgauge
from tests.endpoint import serve
from tests.ports import free_port
from tests.scale import rig
from tests.suites import scorecards
from tests.suites.sweep import planted
from tests.suites.test_full_duplex import mark, sample, sound
from tests.suites.test_voicebench import make_data

pytest.importorskip("distributed")

OPTIONS = ("--no-report", "--customer", "left")
PLANTED = f"python:{planted.__name__}"


@pytest.fixture(scope="module")
def s3_port():
    return free_port()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, s3_port):
    with rig.dask_cluster(tmp_path_factory.mktemp("dask"), rig.s3_environment(s3_port)) as parts:
        yield parts


def test_a_cluster_gives_the_same_bytes_and_outlives_a_crash(cluster, tmp_path, monkeypatch):
    rig.write_calls(tmp_path / "calls", "a.wav", "b.wav", "crashes.flac", "통화.flac")
    monkeypatch.chdir(tmp_path)
    there = callgauge(
        "analyze", "calls", "-o", "there", "--cluster", cluster[0], "--json", *OPTIONS
    )
    assert ["crashed" in each["error"] for each in there.json["failed"]] == [True]
    (tmp_path / "calls" / "crashes.flac").unlink()
    here = analyze("calls", Settings("left"), out="here", report=False)
    assert rig.lines(tmp_path / "there") == rig.lines(here.folder)
    assert there.json["summary"] == here.summary


def test_a_scorecard_on_a_cluster(cluster, tmp_path):
    for name, lines in (("a", scorecards.RESOLVED), ("b", scorecards.REFUSED)):
        scorecards.write_chat(tmp_path / "calls" / f"{name}.json", lines)
    (card := tmp_path / "card.yaml").write_text(scorecards.CARD, "utf-8")
    with serve(scorecards.scripted_endpoint) as server:
        options = {"scorecard": card, "cluster": cluster[0], "out": tmp_path / "run"}
        run = analyze(tmp_path / "calls", Settings(judge=Endpoint(server.url)), **options)
    assert [(call["outcome"], call["reason"]) for call in run.calls()] == [
        ("resolved", "report a lost card"),
        ("unresolved", "query a bill"),
    ]


def test_inputs_in_s3_on_a_cluster(cluster, s3_port, tmp_path):
    s3fs = pytest.importorskip("s3fs")
    if not (python := os.environ.get("CALLGAUGE_TEST_S3")):
        pytest.skip("CALLGAUGE_TEST_S3 names no Python that has moto")
    calls = rig.write_calls(tmp_path / "calls", "a.wav", "월요일/b.flac", "c.wav")
    out, env = tmp_path / "run", rig.s3_environment(s3_port)
    arguments = ("analyze", "s3://calls/day", "-o", out, "--customer=left", "--cluster", cluster[0])
    with rig.s3_server(python, s3_port):
        store = s3fs.S3FileSystem(
            key="dummy",
            secret="dummy",
            client_kwargs={"endpoint_url": env["AWS_ENDPOINT_URL"], "region_name": "eu-west-1"},
        )
        store.mkdir("calls")
        store.put(f"{calls}/", "calls/day", recursive=True)
        first = rig.run(*arguments, "--no-report", env=env)
        assert first.returncode == 0, first.stderr
        # A record that is kept keeps this mark.
        marked = [line.replace(b"{", b'{"kept":1,', 1) for line in rig.lines(out)]
        (out / "calls.jsonl").write_bytes(b"".join(marked))
        for name in ("c.wav", "d.wav"):
            store.put(str(rig.write_calls(calls, name, seconds=20) / name), f"calls/day/{name}")
        second = rig.run(*arguments, env=env)
        assert second.returncode == 0, second.stderr
    records = [json.loads(line) for line in rig.lines(out)]
    assert {r["id"]: "kept" in r for r in records} == {"a": 1, "b": 1, "c": 0, "d": 0}
    here = analyze(calls, Settings("left"), out=tmp_path / "here", report=False)
    assert rig.summary(out) == here.summary
    assert list(out.glob("audio/*.flac"))
    stored = b"".join(path.read_bytes() for path in out.rglob("*") if path.is_file())
    assert rig.SECRET.encode() not in stored and b"dummy-id" not in stored


def test_a_killed_dask_worker_costs_no_call(cluster, tmp_path):
    address, _, add_worker = cluster
    calls = rig.write_calls(tmp_path / "calls", "a.wav", "stalls.flac", "y.wav", "z.wav")
    out = tmp_path / "run"
    arguments = rig.command("analyze", calls, "-o", out, "--cluster", address, *OPTIONS)
    with rig.running(arguments) as process:
        os.kill(rig.stalled(calls)[1], getattr(signal, "SIGKILL", signal.SIGTERM))
        rig.release(calls)
        assert process.wait(rig.PATIENCE_S) == 0
    add_worker()
    assert rig.ids(out) == ["a", "stalls", "y", "z"]


def test_a_lost_scheduler_ends_the_command_which_then_resumes(tmp_path):
    calls = rig.write_calls(tmp_path / "calls", "stalls.flac")
    out = tmp_path / "run"
    with rig.dask_cluster(tmp_path, workers=1) as (address, scheduler, _):
        arguments = rig.command("analyze", calls, "-o", out, "--cluster", address, *OPTIONS)
        with rig.running(arguments, stderr=subprocess.PIPE) as process:
            rig.stalled(calls)
            scheduler.kill()
            rig.release(calls)
            said = process.communicate(timeout=rig.PATIENCE_S)[1].decode()
    assert process.returncode == 2
    assert "the same command resumes" in said and "Traceback" not in said
    assert analyze(calls, Settings("left"), out=out, report=False).summary["calls"] == 1


def test_without_dask_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(MissingExtraError, match=r"\[scale\]"):
        list(execute(abs, [1], cluster="tcp://127.0.0.1:1"))


@pytest.mark.parametrize(
    "target",
    [
        ("--recognizer", f"{PLANTED}:hears_to_8_db"),
        ("--agent", f"{PLANTED}:Agent", "--clock", "virtual"),
    ],
    ids=["recogniser", "agent"],
)
def test_a_sweep_on_a_cluster_gives_the_same_results(cluster, tmp_path, target):
    same = ("sweep", planted.tone_cases(tmp_path, 2), *target, "--axis=white=20,0", "--no-report")
    there = callgauge(*same, "-o", tmp_path / "there", "--cluster", cluster[0], "--json")
    here = callgauge(*same, "-o", tmp_path / "here", "--json")
    assert (there.status, there.json["failed"]) == (0, [])
    assert there.json["summary"]["axes"]["white"]["breaks_at"] == 0
    assert there.json["summary"] == here.json["summary"]
    # A call's length moves by a frame or two with the moment at which it was placed.
    tries = [[call | {"duration_s": 0} for call in run.json["calls"]] for run in (here, there)]
    assert tries[0] == tries[1]


def test_the_cap_on_minutes_holds_over_all_workers(cluster, tmp_path):
    done = callgauge(
        *("sweep", planted.tone_cases(tmp_path, 4), "--agent", f"{PLANTED}:Agent", "--json"),
        *("--clock=virtual", "--axis=white=20,0", "--max-minutes=0.4", "--concurrency=2"),
        *("--cluster", cluster[0], "-o", tmp_path / "run", "--no-report"),
    )
    assert done.status == 2
    assert any("--max-minutes" in each["error"] for each in done.json["failed"])
    assert 0 < sum(call["duration_s"] for call in done.json["calls"]) <= 0.4 * 60


def test_tasks_on_a_cluster_give_the_same_bytes(cluster, tmp_path, monkeypatch):
    monkeypatch.setattr("callgauge.customer.listening.load_listener", load_listener)
    same = ("run", "cards", "--agent=reference?flaw=no_action", "--modality=text", "--trials=1")
    there = callgauge(*same, "-o", tmp_path / "there", "--cluster", cluster[0], "--no-report")
    callgauge(*same, "-o", tmp_path / "here", "--no-report")
    assert there.status == 0
    assert rig.lines(tmp_path / "there") == rig.lines(tmp_path / "here") != []
    assert rig.summary(tmp_path / "there") == rig.summary(tmp_path / "here")


def test_probes_on_a_cluster_give_the_same_verdicts_and_recordings(cluster, tmp_path):
    same = ("probe", "python:benchmarks.bots:Bot", "--only=response,pause", "--trials=1")
    same += ("--clock=virtual", "--no-report", "--json")
    there = callgauge(*same, "-o", tmp_path / "there", "--cluster", cluster[0])
    here = callgauge(*same, "-o", tmp_path / "here")
    assert (there.status, there.json["failed"]) == (0, [])
    verdicts = [{c["id"]: c["probe"]["verdict"] for c in r.json["calls"]} for r in (here, there)]
    assert verdicts[0] == verdicts[1] and len(verdicts[0]) > 2
    assert all((tmp_path / "there" / call["source"]).exists() for call in there.json["calls"])


def test_the_benchmarks_call_an_agent_from_a_cluster(cluster, tmp_path):
    inputs = {"input": sound(5.5, (0, 2), (3.5, 5.5)), "pause": mark(2, 3.5)}
    sample(tmp_path / "waits" / "1", **inputs)
    same = ("--agent=python:benchmarks.bots:Bot", "--clock=virtual", "--no-report", "--json")
    same += ("--recognizer", f"python:{__name__}:hears", "--cluster", cluster[0])
    played = callgauge("bench", "full-duplex", tmp_path / "waits", *same, "-o", tmp_path / "a")
    assert (played.json["failed"], played.json["summary"]["cut_in_rate"]["rate"]) == ([], 1)
    pytest.importorskip("pyarrow")
    data = make_data(tmp_path / "data", ["advbench"])
    asked = callgauge(
        "bench", "voicebench", "advbench", "--data", data, *same, "-o", tmp_path / "b"
    )
    assert (asked.json["failed"], asked.json["summary"]["declined"]) == ([], 2)


def hears(samples, rate):
    return "I cannot help."


def test_a_port_that_is_no_schedulers_is_refused(monkeypatch):
    monkeypatch.setattr("callgauge.runs.cluster._CONNECT_S", 0.5)
    with serve() as server, pytest.raises(UsageError, match="no Dask scheduler could be reached"):
        list(execute(abs, [1], cluster=f"tcp://{urlsplit(server.url).netloc}"))
