"""One command gathers the models, and everything then runs from that folder with no network."""

import hashlib
import json
import shutil
import subprocess

import huggingface_hub
import pytest

from callgauge.api.bundle import bundle
from callgauge.errors import InputError, UsageError
from callgauge.models import weights
from tests.cli.command import callgauge
from tests.scale import rig

NO_NETWORK = ["unshare", "--map-root-user", "--net"]


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A hub on which every model has every file but a licence, and Supertonic is refused."""

    def snapshot(name, repo_type, revision, allow_patterns):
        if "supertonic" in name:
            raise OSError("403 Forbidden")
        folder = tmp_path / "hub" / name / (revision or "abc123")
        for file in allow_patterns:
            if file == "README.md" or "." in file.rpartition("/")[2].replace("LICENSE.", ""):
                (folder / file).parent.mkdir(parents=True, exist_ok=True)
                (folder / file).write_text(f"---\nlicense: mit\n---\n{file}", encoding="utf-8")
        return folder

    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *a, **k: None)
    monkeypatch.setattr(huggingface_hub, "model_info", lambda name: None)
    monkeypatch.setattr(huggingface_hub, "snapshot_download", snapshot)


def test_all_that_can_be_had_is_gathered_with_checksums_and_licences(hub, tmp_path):
    folder = tmp_path / "모델"
    done = callgauge("bundle", folder, "--json")
    assert (done.status, len(done.json["models"]), len(done.json["failed"])) == (2, 6, 1)
    assert done.json["models"]["openai/whisper-small"]["licence"] == "mit"
    assert "openai/whisper-small/README.md" in (folder / "LICENSES.md").read_text("utf-8")
    sums = dict(
        line.split("  ")[::-1] for line in (folder / "SHA256SUMS").read_text("utf-8").splitlines()
    )
    files = [path for path in folder.glob("*/**/*") if path.is_file()]
    assert sums == {
        path.relative_to(folder).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in files
    }
    assert callgauge("bundle", folder, "--only=recognizer", "--recognizer=tiny").status == 0
    assert len(callgauge("bundle", folder, "--check", "--json").json["models"]) == 7


def test_a_changed_or_missing_file_fails_the_check(hub, tmp_path):
    model = bundle(tmp_path / "b", only=["recognizer"]).folder / "openai/whisper-small"
    assert callgauge("bundle", tmp_path / "b", "--check").status == 0
    (model / "config.json").write_bytes(b"{}")
    (model / "tokenizer.json").unlink()
    done = callgauge("bundle", tmp_path / "b", "--check")
    assert done.status == 2
    assert "config.json: it differs" in done.err and "tokenizer.json: it is missing" in done.err


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    (tmp_path / "notes.txt").touch()
    with pytest.raises(UsageError, match="not a bundle"):
        bundle(tmp_path)


def test_with_a_bundle_nothing_is_downloaded(hub, tmp_path, monkeypatch):
    folder = bundle(tmp_path / "b", only=["recognizer"]).folder
    monkeypatch.setenv("CALLGAUGE_MODELS", str(folder))
    assert weights.fetch("openai/whisper-small", ["config.json"]) == folder / "openai/whisper-small"
    with pytest.raises(InputError, match="not in the bundle"):
        weights.fetch("openai/whisper-medium", ["config.json"])
    monkeypatch.setenv("CALLGAUGE_MODELS", str(tmp_path / "mistyped"))
    with pytest.raises(InputError, match="CALLGAUGE_MODELS names it"):
        weights.fetch("openai/whisper-small", ["config.json"])


def test_a_moved_bundle_transcribes_with_networking_off(tmp_path):
    if not shutil.which("unshare") or subprocess.run([*NO_NETWORK, "true"]).returncode:
        pytest.skip("networking cannot be turned off here")
    assert not bundle(tmp_path / "made", only=["recognizer"], recognizers=["tiny"]).failed
    moved = (tmp_path / "made").rename(tmp_path / "은행")
    calls = rig.write_calls(tmp_path / "calls", "a.wav", seconds=5)
    options = ("--recognizer=tiny", "--language=en", "--customer=left", "--json", "--no-report")
    caches = dict.fromkeys(("HF_HOME", "HF_HUB_CACHE", "CALLGAUGE_CACHE"), str(tmp_path / "empty"))
    done = subprocess.run(
        [*NO_NETWORK, *rig.command("analyze", calls, "-o", tmp_path / "run", *options)],
        env=rig.environment(CALLGAUGE_MODELS=str(moved), **caches),
        capture_output=True,
    )
    assert done.returncode == 0, done.stderr
    assert len(json.loads(done.stdout)["calls"][0]["words"]["agent"]) >= 3
