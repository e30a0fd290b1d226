import shutil
from pathlib import Path

import pytest

import callgauge

SAMPLE = Path(callgauge.__file__).with_name("sample")


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CALLGAUGE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("callgauge.view.workspace.POLL_S", 0.05)


@pytest.fixture(scope="session")
def record(tmp_path_factory):
    """The sample call as `analyze` stores it, with a card number in its transcript."""
    folder = tmp_path_factory.mktemp("calls")
    shutil.copy(SAMPLE / "call.flac", folder)
    words = (SAMPLE / "call.vtt").read_text("utf-8")
    card = words.replace(
        "Hi, my parcel was due today, and it never came.", "My card is 4111 1111 1111 1111."
    )
    (folder / "call.vtt").write_text(card, "utf-8")
    return next(callgauge.analyze(folder, out=tmp_path_factory.mktemp("run"), report=False).calls())
