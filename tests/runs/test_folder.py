import errno
import json
import subprocess
import sys

import pytest

from callgauge.api.options import measure
from callgauge.errors import CallgaugeError, InputError, UsageError
from callgauge.runs.folder import open_run
from callgauge.runs.run import Run

SETTINGS = {"inputs": ("calls",), "thresholds": {"yield_s": 2.0}}
WANTED = {"a": "1", "b": "1", "통화": "1"}


def fill(folder, wanted=WANTED, settings=SETTINGS):
    """Run to the end, finishing calls in reverse; return the ids that had to be measured."""
    with open_run(folder, "analyze", settings) as writer:
        done = writer.resume(wanted)
        missing = [call_id for call_id in wanted if call_id not in done]
        for call_id in reversed(missing):
            writer.append({"id": call_id, "stamp": wanted[call_id]})
        writer.finish({"calls": len(wanted)})
    return missing


def ids(folder):
    return [call["id"] for call in Run.read(folder).calls()]


def test_calls_end_in_input_order_and_are_not_measured_again(tmp_path):
    assert fill(tmp_path) == list(WANTED)
    assert fill(tmp_path) == []
    assert ids(tmp_path) == list(WANTED)
    assert json.loads((tmp_path / "run.json").read_bytes())["format"] == 1


def test_a_kill_at_any_byte_loses_only_the_torn_call(tmp_path):
    fill(tmp_path)
    whole = (tmp_path / "calls.jsonl").read_bytes()
    for length in range(len(whole)):
        (tmp_path / "calls.jsonl").write_bytes(whole[:length])
        assert fill(tmp_path) == list(WANTED)[whole[:length].count(b"\n") :]
        assert (tmp_path / "calls.jsonl").read_bytes() == whole


def test_changed_and_new_inputs_are_measured_and_removed_ones_leave(tmp_path):
    fill(tmp_path)
    assert fill(tmp_path, {"a": "2", "b": "1", "c": "1"}) == ["a", "c"]
    assert ids(tmp_path) == ["a", "b", "c"]


def test_a_call_stored_twice_counts_once(tmp_path):
    with open_run(tmp_path, "probe", {}) as writer:
        writer.append({"id": "a", "try": 1})
        writer.append({"id": "a", "try": 2})
        assert list(writer.calls()) == [{"id": "a", "try": 2}]


def test_a_different_run_is_refused_and_left_whole(tmp_path):
    fill(tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(UsageError, match=r"yield_s was 2\.0, now 1\.0"):
        fill(tmp_path, settings=SETTINGS | {"thresholds": {"yield_s": 1.0}})
    assert before == {path: path.read_bytes() for path in tmp_path.iterdir()}


def test_a_setting_that_was_left_out_is_said_in_words(tmp_path):
    fill(tmp_path, settings=SETTINGS | {"language": None})
    with pytest.raises(UsageError, match="language was not set, now ko"):
        fill(tmp_path, settings=SETTINGS | {"language": "ko"})


def test_a_setting_that_the_stored_run_lacks_is_no_difference(tmp_path):
    fill(tmp_path, settings=SETTINGS | {"probes": ["a"]})
    newer = {"thresholds": {"yield_s": 2.0, "stall_s": 1.5}, "probes": ["b", "a"], "more": True}
    assert fill(tmp_path, settings=SETTINGS | newer) == []


@pytest.mark.parametrize("added", [{"agent": "reference"}, {"headers": {"X-Team": "1a"}}])
def test_an_agent_or_a_header_that_the_stored_run_lacks_is_one(tmp_path, added):
    fill(tmp_path, settings={"headers": {}})
    with pytest.raises(UsageError, match="different run"):
        fill(tmp_path, settings={"headers": {}} | added)


def test_the_clips_go_with_their_report(tmp_path):
    fill(tmp_path)
    (tmp_path / "audio").mkdir()
    for name in ("report.html", "audio/clip-000001.flac", "audio/clip-mine.flac"):
        (tmp_path / name).touch()
    fill(tmp_path)
    assert Run.read(tmp_path).report is None
    assert [path.name for path in (tmp_path / "audio").iterdir()] == ["clip-mine.flac"]


def test_a_kill_while_a_live_run_is_moved_aside_leaves_it_whole(tmp_path, monkeypatch):
    fill(tmp_path)
    with monkeypatch.context() as killed, pytest.raises(ZeroDivisionError):
        killed.setattr("shutil.copy2", lambda *paths: 1 / 0)
        open_run(tmp_path, "analyze", SETTINGS, live=True).__enter__()
    with open_run(tmp_path, "analyze", SETTINGS, live=True) as writer:
        assert writer.resume() == set()
    assert [ids(folder) for folder in (tmp_path / "earlier").iterdir()] == [list(WANTED)]


@pytest.mark.parametrize(
    ("name", "content"),
    [("notes.txt", "mine"), ("calls.jsonl", "{}"), ("run.json", "[1]"), ("run.json", '{"x": 1}')],
)
def test_a_folder_of_other_files_is_refused_untouched(tmp_path, name, content):
    (tmp_path / name).write_text(content, encoding="utf-8")
    with pytest.raises(CallgaugeError):
        fill(tmp_path)
    assert [(p.name, p.read_text("utf-8")) for p in tmp_path.iterdir()] == [(name, content)]


def test_a_later_format_is_named(tmp_path):
    (tmp_path / "run.json").write_text('{"format": 2}', encoding="utf-8")
    with pytest.raises(InputError, match="has format 2"):
        Run.read(tmp_path)


def is_refused_to_another_process(folder):
    script = (
        f"import callgauge.runs.folder as f; f.open_run({str(folder)!a}, 'a', {{}}).__enter__()"
    )
    other = subprocess.run([sys.executable, "-c", script], capture_output=True)
    return b"another callgauge is writing" in other.stderr


def test_two_runs_cannot_share_a_folder_in_one_process_or_in_two(tmp_path):
    with open_run(tmp_path, "a", {}):
        with pytest.raises(UsageError, match="another callgauge"), open_run(tmp_path, "a", {}):
            pass
        assert is_refused_to_another_process(tmp_path)


def test_the_folder_is_held_while_its_report_is_written(tmp_path):
    fill(tmp_path)
    refused = []

    def write_report(run, audio):
        refused.append(is_refused_to_another_process(run.folder))
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(InputError, match=r"no room to write.*Finished calls are kept"):
        measure(lambda **_: Run.read(tmp_path), write_report)
    assert refused == [True]
    assert fill(tmp_path) == []


def test_on_windows_a_folder_that_cannot_be_written_is_not_said_to_be_no_file(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(sys, "platform", "win32")
    inside, itself = (
        InputError.unwritable(tmp_path, PermissionError(errno.EACCES, "denied", str(path))).cause
        for path in (tmp_path / ".lock", tmp_path)
    )
    assert (inside, itself) == ("cannot be written: denied", "a folder; name a file")


def test_a_withdrawn_run_gives_way_to_the_corrected_command(tmp_path):
    with open_run(tmp_path, "analyze", {"customer": "left"}) as writer:
        writer.append({"id": "a", "stamp": "1"})
        writer.withdraw()
    assert fill(tmp_path, settings={"customer": "right"}) == list(WANTED)


def test_without_a_folder_each_run_gets_a_fresh_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert fill(None) == fill(None) == list(WANTED)
    assert len(list((tmp_path / "callgauge-runs").iterdir())) == 2


@pytest.mark.parametrize(("calls", "left"), [([], 0), ([{"id": "a"}], 1)])
def test_a_refused_run_leaves_no_empty_folder_of_its_own(tmp_path, monkeypatch, calls, left):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(UsageError), open_run(None, "analyze", {}) as writer:
        for record in calls:
            writer.append(record)
        raise UsageError("no scheduler answers")
    assert len(list((tmp_path / "callgauge-runs").iterdir())) == left
