"""Run folders that version 0.2.0 wrote still open, compare, report and resume.

They were made from the sample call and the reference agent, by the commands in `COMMANDS`. Only
their paths were changed, to `ROOT`. They must never be written anew.
"""

import json
import os
import shutil
from importlib import import_module
from pathlib import Path
from zlib import crc32

import pytest

from callgauge.api.compare import compare
from callgauge.runs.run import Run
from callgauge.sample import RECORDING
from tests.cli.command import callgauge

RELEASED = Path(__file__).with_name("0.2.0")
COMMANDS = {
    "analyze": "analyze calls --by node",
    "probe": "probe reference --only response --trials 1 --clock virtual",
    "run": "run cards --agent reference --modality text --trials 1",
    "sweep": "sweep cases.csv --agent reference --axis white=20",
    "voicebench": "bench voicebench advbench --responses responses.jsonl",
    "full-duplex": "bench full-duplex v1_0",
}
SUITES = {"analyze": "analysis", "run": "tasks", "full-duplex": "full_duplex"}
LIVE = ("probe", "run", "sweep")
CALLS_CHANGED_AT = 1_700_000_000


@pytest.fixture(autouse=True)
def released(tmp_path, monkeypatch):
    """The folders and their inputs, as if they had been made in the working folder."""
    shutil.copytree(RELEASED, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    for suffix in (".flac", ".vtt"):
        shutil.copy(RECORDING.with_suffix(suffix), "calls")
    for path in Path("calls").iterdir():
        os.utime(path, (CALLS_CHANGED_AT, CALLS_CHANGED_AT))
    root = json.dumps(Path.cwd().as_posix())[1:-1].encode()
    for name in COMMANDS:
        run, calls = Path(name, "run.json"), Path(name, "calls.jsonl")
        run.write_bytes(run.read_bytes().replace(b"ROOT", root))
        lines = calls.read_bytes().replace(b"ROOT", root).splitlines()
        bodies = (line.rpartition(b',"crc":')[0] for line in lines)
        calls.write_bytes(b"".join(b'%b,"crc":"%08x"}\n' % (body, crc32(body)) for body in bodies))


def stored_calls(name):
    records = map(json.loads, Path(name, "calls.jsonl").read_bytes().splitlines())
    return [{key: value for key, value in record.items() if key != "crc"} for record in records]


def again(name):
    done = callgauge(*COMMANDS[name].split(), "-o", name, "--no-report")
    assert done.status == 0, done
    assert not Path(name, "damaged.jsonl").exists()
    return Run.read(name)


@pytest.mark.parametrize("checksums", [True, False], ids=["checksums", "none"])
@pytest.mark.parametrize("name", COMMANDS)
def test_it_opens_whole(name, checksums):
    calls = stored_calls(name)
    if not checksums:
        Path(name, "calls.jsonl").write_text("".join(f"{json.dumps(c)}\n" for c in calls), "ascii")
    run = Run.read(name)
    assert run.to_json() == json.loads(Path(name, "run.json").read_bytes())
    assert calls and list(run.calls()) == calls


@pytest.mark.parametrize("name", COMMANDS)
def test_its_report_is_written_again(name):
    import_module(f"callgauge.suites.{SUITES.get(name, name)}.page").write(Path(name))
    assert "</html>" in Run.read(name).report.read_text(encoding="utf-8")


@pytest.mark.parametrize("name", [name for name in COMMANDS if name not in LIVE])
def test_an_offline_run_resumes_and_compares(name):
    before = shutil.copytree(name, "before")
    assert again(name).callgauge == "0.2.0"
    # A Full-Duplex-Bench sample's files have new times, so it is measured again, with a new stamp.
    unstamped = [[c | {"stamp": ""} for c in Run.read(each).calls()] for each in (before, name)]
    assert unstamped[0] == unstamped[1]
    changes = compare(before, name).changes.values()
    assert changes and not any(change.change for change in changes)


@pytest.mark.parametrize("name", LIVE)
def test_a_finished_live_run_is_moved_aside_whole_and_compares(name):
    files = {file: Path(name, file).read_bytes() for file in ("run.json", "calls.jsonl")}
    run = again(name)
    (earlier,) = Path(name, "earlier").iterdir()
    assert {file: (earlier / file).read_bytes() for file in files} == files
    assert compare(earlier, run).changes


@pytest.mark.parametrize("name", LIVE)
def test_an_interrupted_live_run_keeps_its_calls(name):
    path, calls = Path(name, "run.json"), stored_calls(name)
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"status": "running"}), "ascii")
    assert again(name).details["reused"]["calls"] == len(calls)
    assert stored_calls(name) == calls
