"""A resumed run loses no finished call to a retention job, and counts none twice."""

import shutil

import pytest

from callgauge import audio
from callgauge.api.analyze import analyze
from callgauge.sample import RECORDING


@pytest.fixture
def calls(tmp_path):
    folder = tmp_path / "calls"
    folder.mkdir()
    sound, rate = audio.read(RECORDING)
    for name, seconds in (("a", 12), ("b", 22), ("c", 28)):
        audio.write(folder / f"{name}.wav", sound[:, : seconds * rate], rate)
    return folder


def run(path, **options):
    return analyze(path, out=path.parent / "run", workers=1, **options)


def ids(result):
    return sorted(record["id"] for record in result.calls("id"))


def test_the_record_of_a_removed_recording_is_kept(calls):
    before = run(calls, report=False).summary
    (calls / "b.wav").unlink()
    for _ in range(2):
        after = run(calls)
        assert (after.summary, after.exit_status) == (before, 0)
    assert "has been removed" in after.details["notes"][0]["note"]


def test_a_renamed_recording_counts_once(calls):
    before = run(calls, report=False).summary
    (calls / "a.wav").unlink()
    shutil.copyfile(calls / "b.wav", calls / "z.wav")
    (calls / "b.wav").unlink()
    after = run(calls, report=False)
    assert (ids(after), after.summary) == (["a", "c", "z"], before)


def test_a_transcript_that_outlives_its_recording_does_not_replace_the_record(calls):
    for suffix in (RECORDING.suffix, ".vtt"):
        shutil.copyfile(RECORDING.with_suffix(suffix), calls / f"d{suffix}")
    before = run(calls, report=False).summary
    (calls / f"d{RECORDING.suffix}").unlink()
    assert run(calls, report=False).summary == before


def test_another_call_that_takes_a_removed_ones_id_does_not_displace_it(calls):
    run(calls, report=False)
    (calls / "a.wav").unlink()
    shutil.copyfile(RECORDING, calls / f"a{RECORDING.suffix}")
    assert run(calls, report=False).summary["calls"] == 4


def test_a_manifest_may_still_list_a_removed_recording(calls):
    manifest = calls.parent / "calls.csv"
    manifest.write_text("file\ncalls/a.wav\ncalls/b.wav\ncalls/c.wav\n", encoding="utf-8")
    run(manifest, report=False)
    (calls / "b.wav").unlink()
    after = run(manifest, report=False)
    assert (after.summary["calls"], after.failed) == (3, ())
    manifest.write_text("file\ncalls/a.wav\n", encoding="utf-8")
    assert ids(run(manifest, report=False)) == ["a", "b"]
