"""Each guide works as it is written, and its Korean version has the same steps."""

import os
import tomllib
from pathlib import Path
from xml.etree import ElementTree

import httpx2
import pytest

from callgauge.runs.run import Run
from tests.cli.command import callgauge
from tests.guides import FOLDER, Reader, blocks, keep_only
from tests.test_docs import links
from tests.view.serving import PATIENCE_S, Client, until

NAMES = ["find-faults", "test-in-ci", "replay-a-call", "audit", "train-agents"]


@pytest.fixture
def follow(tmp_path, monkeypatch):
    """Opens a guide in an empty folder. The test must take every one of its commands."""
    monkeypatch.chdir(tmp_path)
    opened = []
    yield lambda name: opened.append(Reader(name)) or opened[-1]
    assert [reader.steps for reader in opened] == [[]]


def calls_in_view(guide):
    with guide.serve("callgauge view") as url, Client(base_url=url, timeout=PATIENCE_S) as client:
        until(lambda: client.get("/api/runs").status_code != 503)
        return client.names()


@pytest.mark.parametrize("name", NAMES)
def test_both_languages_have_the_same_steps_and_sound_links(name):
    assert blocks(name) == blocks(f"{name}.ko")
    for page in (FOLDER / f"{name}.md", FOLDER / f"{name}.ko.md"):
        assert [link for link in links(page) if not (FOLDER / link).is_file()] == []
        assert any(link.endswith(".png") for link in links(page))


def test_every_guide_is_tested():
    assert {page.name.partition(".")[0] for page in FOLDER.iterdir()} == set(NAMES)


def test_find_faults(follow):
    guide = follow("find-faults")
    guide.run("callgauge demo")
    guide.run("callgauge analyze")
    report = Path("runs/monday/report.html").read_text(encoding="utf-8")
    for fault in ("Cut in at a pause", "Slow reply", "Ignored interruption", "False stop"):
        assert fault in report
    assert calls_in_view(guide) == ["sample"]


def test_test_in_ci(follow):
    guide = follow("test-in-ci")
    guide.run("callgauge probe", status=1)
    guide.run("callgauge probe")
    # A bot in this process stands in for the reader's own. Its babble would fail `speech`.
    bot = ("python:benchmarks.bots:Bot", "--clock=virtual", "--skip=speech", "--trials=1")
    (_, _, _, *options), _ = guide.take("callgauge probe twilio+ws://localhost:7860/ws")
    result = callgauge("probe", *bot, *options)
    assert result.status == 0, result.out
    assert ElementTree.parse("probe.xml").find(".//testcase[@name='barge_in']") is not None


def test_replay_a_call(follow):
    guide = follow("replay-a-call")
    guide.run("callgauge probe")
    guide.take("python -m pip install .[voice]")
    project = tomllib.loads((FOLDER.parents[1] / "pyproject.toml").read_text(encoding="utf-8"))
    assert "voice" in project["project"]["optional-dependencies"]
    guide.run("callgauge replay")
    keep_only("false_barge_in", Path("tests/calls/backchannel-1/replay.yaml"))
    guide.run("callgauge replay", status=1)
    guide.run("callgauge replay")
    guide.take("python -m pip install pytest")
    assert "1 passed" in guide.run("python -m pytest").out


def test_audit_as_far_as_the_judge(follow):
    guide = follow("audit")
    guide.run("callgauge demo")
    assert "checks: 3" in guide.run("callgauge scenario check").out
    guide.take("callgauge analyze")
    guide.take("callgauge view")


@pytest.mark.xdist_group("judge")
@pytest.mark.skipif(
    not os.environ.get("CALLGAUGE_TEST_LARGE"), reason="CALLGAUGE_TEST_LARGE=1 downloads 5 GB"
)
def test_audit_with_the_large_model(follow, monkeypatch):
    monkeypatch.delenv("CALLGAUGE_JUDGE")
    guide = follow("audit")
    guide.run("callgauge demo")
    guide.run("callgauge scenario check")
    guide.run("callgauge analyze")
    (call,) = Run.read("runs/audit").calls()
    assert [type(check["answer"]) for check in call["checks"]] == [bool] * 3
    assert calls_in_view(guide) == ["sample"]


def test_train_agents(follow):
    guide = follow("train-agents")
    assert "billing" in guide.run("callgauge scenario list").out
    guide.run("callgauge scenario starter")
    assert Path("scenarios/our-billing.md").is_file()
    guide.run("callgauge scenario check")
    with guide.serve("callgauge practice") as url:
        offered = httpx2.get(f"{url}api/scenarios", timeout=PATIENCE_S).json()
    assert offered["scenarios"][0]["id"] == "our-billing"
