"""A program that follows the manual of version 0.2.0 keeps working."""

import asyncio
import doctest
import re
import shutil
from ast import PyCF_ALLOW_TOP_LEVEL_AWAIT
from pathlib import Path
from pkgutil import resolve_name
from unittest.mock import patch

import numpy as np
import pytest

from callgauge.api.scenario import write_starter
from callgauge.call import Call
from callgauge.live.reference import ReferenceAgent
from callgauge.sample import RECORDING
from tests.cli.command import exchange, write_vtt
from tests.endpoint import serve

RELEASED = Path(__file__).with_name("0.2.0")
_, *_parts = re.split(r"(?m)^#: (.+)\n", (RELEASED / "examples.txt").read_text(encoding="utf-8"))
EXAMPLES = dict(zip(_parts[::2], _parts[1::2], strict=True))
# These only define functions for callgauge to call, or are run by a test of their own.
LEFT_OUT = ("probe", "python", "tasks", "transcribe 1", "transcripts", "words")
# What downloads a model or data, takes minutes or serves for ever. Only its signature is checked.
SLOW = {
    "full-duplex-bench 1": "callgauge.api.bench_full_duplex.full_duplex",
    "practice 1": "callgauge.api.practice.practice",
    "sweep 1": "callgauge.api.sweep.sweep",
    "voicebench 1": "callgauge.api.bench_voicebench.voicebench",
    "voices 1": "callgauge.speech.synthesis.open_voice",
}
# The names in its text and tables, by the module under `callgauge` that has them.
NAMES = {
    "": "analyze demo compare refit probe sweep run grade calibrate Run Settings",
    ".api.agent": "serve_agent",
    ".api.analyze": "analyze Settings",
    ".api.bench_full_duplex": "full_duplex Settings",
    ".api.bench_voicebench": "voicebench Settings",
    ".api.bundle": "bundle check_bundle",
    ".api.calibrate": "calibrate",
    ".api.compare": "compare",
    ".api.degrade": "degrade",
    ".api.demo": "demo",
    ".api.grade": "grade",
    ".api.practice": "practice Settings Address",
    ".api.probe": "probe Settings Limits lines_to_record",
    ".api.refit": "refit",
    ".api.run": "run Settings Limits lines_to_record",
    ".api.scenario": "check_scenarios write_starter draft_scenario",
    ".api.sweep": "sweep plan Settings Limits lines_to_record",
    ".customer": "next_cue Scripted Played",
    ".errors": "CallgaugeError UsageError",
    ".grading": "JudgeSpec grade_turn review",
    ".live.transport": "Dial Transport",
    ".scenario": "builtin_scenarios load_scenario Scenario",
    ".scenario.model": "json_schema",
    ".timing.thresholds": "Thresholds",
}


@pytest.fixture
def follow(tmp_path, monkeypatch):
    """Runs examples one after another, among the files and variables that they take for granted."""
    monkeypatch.chdir(tmp_path)
    names = {
        "samples": np.sin(np.arange(16_000, dtype=np.float32) / 10) / 4,
        "frame": np.zeros(320, np.float32),
        "call": Call("a", 1.0),
        "call_id": "a",
        "my_agent": ReferenceAgent,
        "my_function": lambda samples, rate, language: "카드",
    }

    def follow(name):
        with serve({"polite": True}, models=("qwen3",)) as server:
            code = EXAMPLES[name].replace("http://localhost:11434/v1", server.url)
            code = re.sub(r'RecognizerSpec\((?:"small")?\)', "RecognizerSpec(my_function)", code)
            if waiting := eval(compile(code, name, "exec", PyCF_ALLOW_TOP_LEVEL_AWAIT), names):
                asyncio.run(waiting)
        return names

    return follow


@pytest.mark.parametrize("module", NAMES)
def test_its_names_can_be_imported(module):
    assert all(callable(resolve_name(f"callgauge{module}:{n}")) for n in NAMES[module].split())


def test_its_python_page_runs(follow, capsys):
    for folder in ("calls", "extra"):
        Path(folder).mkdir()
        shutil.copy(RECORDING.with_suffix(".vtt"), folder)
    shutil.copy(RECORDING, "calls")
    assert follow("python 1")["run"].exit_status == 1
    assert re.search(r"'count': 1, 'of': 2, 'rate': 0.5.*\ncall \d+\n", capsys.readouterr().out)
    write_vtt(Path("a.vtt"), exchange(0.5))
    Path("monday.csv").write_text("transcript,bot_version\na.vtt,2\n", encoding="utf-8")
    run = follow("python 2")["run"]
    assert run.summary["calls"] and "bot_version" in run.details["segments"]
    assert follow("python 3")["change"].before > 1500


def test_its_page_on_words_gives_the_same_answers():
    example = doctest.DocTestParser().get_doctest(EXAMPLES["words 1"], {}, "words", None, 0)
    assert doctest.DocTestRunner().run(example) == (0, 4)


@pytest.mark.parametrize("name", SLOW)
def test_its_slow_examples_fit_the_signatures(follow, name):
    with patch(SLOW[name], autospec=True) as function:
        follow(name)
    assert function.called


@pytest.mark.parametrize("name", [n for n in EXAMPLES if not n.startswith((*LEFT_OUT, *SLOW))])
def test_its_other_examples_run(follow, name):
    if name == "scenarios 1":
        write_starter("mine.yaml")
    names = follow(name)
    match name.split()[0]:
        case "degrade":
            assert names["said"].retracted == ("3월",) and len(names["sent"]) == 320
        case "endpoints":
            assert names["verdict"].polite
        case "stage-latency":
            assert Path("stages.jsonl").read_bytes().count(b"\n") == 6
