"""Run folders as they are found later: old, opened in an editor, or damaged."""

import json
import shutil
from pathlib import Path

import pytest

from callgauge.api.analyze import analyze
from callgauge.api.compare import compare
from callgauge.errors import InputError
from callgauge.report.exports import Exports
from callgauge.runs.folder import open_run
from callgauge.runs.run import Run
from callgauge.runs.schema import AnalysisFields, AnyRecord, CallRecord
from callgauge.runs.summary import summarise
from callgauge.sample import RECORDING
from tests.cli.command import exchange, write_vtt
from tests.fuzz import mutation as fuzz

# Written by the first release of format 1, from the sample call. It must never be written anew.
FORMAT_1 = Path(__file__).with_name("format-1")
EDITORS = {
    "Notepad": lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"),
    "blank lines": lambda data: data.replace(b"\n", b"\n\n"),
}


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(FORMAT_1, tmp_path / "old")


def lines_of(folder):
    return [json.loads(line) for line in (folder / "calls.jsonl").read_bytes().splitlines()]


def rewrite(folder, records):
    (folder / "calls.jsonl").write_text("".join(json.dumps(r) + "\n" for r in records), "ascii")


def test_a_folder_of_format_1_opens_whole(old, tmp_path):
    run, stored = Run.read(old), json.loads((old / "run.json").read_bytes())
    assert run.to_json().items() >= stored.items()
    assert list(run.calls()) == lines_of(old)
    assert run.gates == (("response_latency_ms.p95<1500", 2263, False),)
    assert summarise(run.metrics())["response_latency_ms"] == run.percentiles("response_latency_ms")
    assert compare(old, old).changes["response_latency_ms.p50"][:3] == (887, 887, 0)
    Exports(csv=tmp_path / "calls.csv").write(run)
    assert (tmp_path / "calls-events.csv").read_bytes().count(b"\n") == 1 + 12 + 1


@pytest.mark.parametrize("command", ["analyze", "probe"])
def test_a_folder_of_format_1_resumes_with_every_call(old, command):
    stored = json.loads((old / "run.json").read_bytes()) | {"command": command}
    (old / "run.json").write_text(json.dumps(stored), "ascii")
    for _ in range(2):
        with open_run(old, command, stored["settings"], stored["models"]) as writer:
            assert writer.resume() == {"call"}
            assert list(writer.calls()) == lines_of(FORMAT_1)
    assert Run.read(old).callgauge == "0.1.0"


def probed(folder):
    """The calls that a command other than `analyze` finds on resuming; it then stores two."""
    with open_run(folder, "probe", {}) as writer:
        found = writer.resume()
        for name in sorted({"a", '통화 "1"'} - found):
            writer.append({"id": name, "faults": []})
        return found


@pytest.mark.parametrize("saved", EDITORS.values(), ids=EDITORS)
def test_saving_in_an_editor_changes_nothing(tmp_path, saved):
    probed(tmp_path)
    before = list(Run.read(tmp_path).calls())
    for path in (tmp_path / "calls.jsonl", tmp_path / "run.json"):
        path.write_bytes(saved(path.read_bytes()))
    assert list(Run.read(tmp_path).calls()) == before
    assert len(probed(tmp_path)) == 2
    assert list(Run.read(tmp_path).calls()) == before


@pytest.mark.parametrize("change", [{"faults": 3}, {"crc": None}])
def test_a_changed_line_is_set_aside_and_its_call_made_again(tmp_path, change, capsys):
    probed(tmp_path)
    first, second = (tmp_path / "calls.jsonl").read_bytes().splitlines(keepends=True)
    changed = json.dumps(json.loads(first) | change).encode() + b"\n"
    (tmp_path / "calls.jsonl").write_bytes(changed + second)
    assert probed(tmp_path) == {'통화 "1"'}
    assert (tmp_path / "damaged.jsonl").read_bytes() == changed
    assert "damaged.jsonl" in capsys.readouterr().err


def test_a_sound_edit_to_an_analysis_is_kept(tmp_path):
    run = analyze(RECORDING, out=tmp_path, workers=1, report=False)
    rewrite(tmp_path, [line | {"metadata": {"team": "a"}} for line in lines_of(tmp_path)])
    again = analyze(RECORDING, out=tmp_path, workers=1, report=False)
    assert again.summary == run.summary
    assert [call["metadata"] for call in again.calls()] == [{"team": "a"}]


@pytest.fixture
def again(tmp_path):
    """Analyses a transcript with its log, into the same folder each time, and writes all it can."""
    path = write_vtt(tmp_path / "a.vtt", [*exchange(2.5), ("customer", 9, 11, "Hello? No, wait.")])
    log = "time,event,name\n0,node,balance\n6,speech_end,\n6.2,asr_final,"
    path.with_suffix(".log.csv").write_text(log, "utf-8")
    options = {"by": ["node", "speaking_rate"], "csv": tmp_path / "calls.csv", "workers": 1}
    return lambda **more: analyze(path, out=tmp_path / "run", **options, **more)


@pytest.mark.parametrize(
    "change", [{"events": "none"}, {"words": []}, {"events": [{"kind": "response"}]}]
)
def test_a_misshapen_call_is_named_and_then_repaired(again, change):
    run = again(report=False)
    whole = lines_of(run.folder)
    rewrite(run.folder, [whole[0] | change])
    with pytest.raises(InputError, match=rf"line 1: damaged; run the same .*\$\.{min(change)}"):
        list(run.calls())
    again(report=False)
    assert lines_of(run.folder) == whole


def test_no_damage_to_a_call_stops_a_resumed_run(again):
    folder = again(report=False).folder
    cases = (fuzz.damaged_lines(rng, lines_of(folder)) for rng in fuzz.seeded(25))
    resumed = fuzz.check_file(folder / "calls.jsonl", lambda _: again(), list(cases))
    assert resumed == 25 * fuzz.EFFORT


def test_no_damage_to_run_json_gives_a_traceback(again):
    folder = again(report=False).folder
    stored = json.loads((folder / "run.json").read_bytes())
    stored |= {"summary": {}, "details": {}}
    cases = (fuzz.damaged_json(rng, stored) for rng in fuzz.seeded(25))
    assert fuzz.check_file(folder / "run.json", lambda _: again(), cases)


def test_a_comparison_says_when_calls_are_missing_or_doubled(old):
    rewrite(old, lines_of(old) * 2)
    assert "holds 2 calls, and its run.json counts 1" in compare(FORMAT_1, old).warnings[0]
    (old / "calls.jsonl").unlink()
    with pytest.raises(InputError, match=r"calls\.jsonl: no such file"):
        compare(FORMAT_1, old)


def test_all_that_analyze_writes_is_in_the_schema(again):
    run = again(report=False)
    (record,) = run.calls()
    assert record["events"] and record["nodes"]
    typed = {*AnyRecord.__annotations__, *CallRecord.__annotations__}
    assert record.keys() <= typed | AnalysisFields.__annotations__.keys()
    assert run.checked(json.dumps(record).encode()) == record
