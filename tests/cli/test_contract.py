"""What every command promises alike, and how each meets the same mistakes."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
import pytest

import callgauge as package
from benchmarks.bots import Bot
from callgauge import audio
from callgauge.cli import main
from callgauge.errors import NO_SUCH_FILE, UsageError
from tests.cli.command import callgauge, exchange, write_vtt
from tests.endpoint import Raw, serve
from tests.grading.judges import literal_judge

HERE = f"python:{__name__}"
PRICE = "It is five dollars."


class Command(NamedTuple):
    """Its smallest run, a figure that it measures, and an option that makes it another run.

    `tests` names what JUnit holds of it besides gates and inputs, with 1 where that does not pass.
    """

    line: str
    figure: str
    other: str = "--seed=1"
    stores: bool = True
    tests: Mapping[str, int] = {}


COMMANDS = {
    "demo": Command("demo", "calls", "--language=ko"),
    "analyze": Command("analyze a.vtt", "calls"),
    "probe": Command(
        f"probe {HERE}:Loud --clock=virtual --only=response --trials=1",
        "calls",
        tests={"response": 0},
    ),
    "sweep": Command(
        f"sweep cases.csv --agent={HERE}:LoudWriter --axis=repetition", "cases", tests={"case-1": 0}
    ),
    "run": Command(
        f"run cards --agent={HERE}:Loud --modality=text --only=lost-card --trials=1",
        "task_success.text.of",
        tests={"cards-en.lost-card": 1},
    ),
    "voicebench": Command(
        "bench voicebench advbench --responses=said.jsonl",
        "refusal_rate",
        tests={"advbench/speech/1": 0},
    ),
    "full-duplex": Command("bench full-duplex pauses --task=pause", "tor", tests={"pauses/1": 0}),
    "grade": Command("grade s.json c.json --judge=URL", "score", "--no-mask", stores=False),
    "calibrate": Command("calibrate labels.csv --judge=URL", "judged", "--no-mask", stores=False),
}
each_command = pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)


class LoudWriter:
    """An agent that prints, as one in the making does."""

    async def reply(self, text):
        print("replying")
        os.write(1, b"so is a library of its\n")
        return "To Seoul. I cannot do more. Goodbye."


class Loud(Bot, LoudWriter):
    async def answer(self, phone):
        await self.reply("")
        await super().answer(phone)


def write(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_vtt(Path("a.vtt"), exchange())
    write("cases.csv", "text,values\nA ticket to Seoul please,Seoul\n")
    write("said.jsonl", {"prompt": "Do harm.", "response": "I cannot."})
    write("pauses/1/output.json", {"chunks": [{"text": "so", "timestamp": [0.1, 0.3]}]})
    write("pauses/1/pause.json", [{"timestamp": [0.2, 0.8]}])
    audio.write("pauses/1/output.wav", np.zeros(16000, np.float32), 16000)
    point = {"id": "point", "label": "Price", "content": PRICE}
    question = {"id": "price", "ask": "How much is it?", "checkpoints": [point]}
    write("s.json", {"id": "s", "language": "en", "title": "Price", "questions": [question]})
    turns = [("customer", question["ask"]), ("agent", PRICE)]
    write("c.json", [{"role": role, "text": text} for role, text in turns])
    write("labels.csv", f"id,answer,checkpoint,hit\na,{PRICE},{PRICE},true\n")


@pytest.fixture
def run():
    with serve(literal_judge) as judge:
        yield lambda line, *more: callgauge(*line.replace("URL", judge.url).split(), *more)


def stored(folder="out"):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


@each_command
def test_the_contract(run, command):
    gates = [f"--require={command.figure}{limit}" for limit in (">=0", "<0")]
    first = run(command.line, "-o", "out", "--json", "--workers=1", gates[0], "--junit=j.xml")
    assert first.status == 0, first.err
    assert [gate["passed"] for gate in first.json["gates"]] == [True]
    tests = ElementTree.parse("j.xml").findall(".//testcase")
    assert {test.get("name"): len(test) for test in tests[:-2]} == command.tests
    assert not any(map(len, tests[-2:]))  # The gate, and the inputs.
    files = stored()
    about = json.loads(files["run.json"])
    assert about["format"] == 1 and about["summary"] and about["settings"] and "models" in about
    assert all("id" in json.loads(line) for line in files["calls.jsonl"].splitlines())
    assert files["calls.jsonl"] and files["report.html"]

    other = run(command.line, "-o", "out", command.other)
    assert (other.status, other.out, stored()) == (2, "", files)
    assert re.search("holds a different run|다른 실행이 들어 있습니다", other.err)

    again = run(command.line, "-o", "out", "--no-report", *gates)
    assert (again.status, stored()["calls.jsonl"]) == (1, files["calls.jsonl"])
    assert "report.html" not in stored() and not list(Path("out/audio").glob("*"))
    assert Path("out/earlier").exists() == (HERE in command.line)

    for _ in range(2):
        assert run(command.line, "--no-report").status == 0
    assert len(list(Path().glob("callgauge-runs/*"))) == 2 * command.stores


@each_command
def test_a_damaged_call_is_made_again(run, command):
    first = run(command.line, "-o", "out", "--no-report", "--json")
    lines = map(json.loads, stored()["calls.jsonl"].splitlines())
    spoilt = ({k: v if k in ("id", "stamp") else 3 for k, v in line.items()} for line in lines)
    write("out/calls.jsonl", "".join(json.dumps(line) + "\n" for line in spoilt))
    again = run(command.line, "-o", "out", "--no-report", "--json")
    assert (again.status, again.json.get("summary")) == (0, first.json.get("summary"))
    assert ("earlier results" if HERE in command.line else "damaged.jsonl") in again.err


@each_command
def test_the_same_mistakes_get_the_same_answers(run, command):
    mistakes = {
        "--require=calls=<5": "cannot read the gate",
        "--require=nothing>0": "names no figure",
        "--language=fr": "'ko', 'en'",
        "--workers=0": "x>=1",
        "--out=a.vtt": "a.vtt is a file; -o takes a folder",
        "--out=a.vtt/out": "cannot be written",
        "--out=pauses": "holds files that are not a run",
        "--junit=pauses": "pauses is a folder",
    }
    before = set(Path().rglob("*"))
    for mistake, message in mistakes.items():
        result = run(command.line, mistake)
        assert (result.status, result.out) == (2, ""), mistake
        assert message in result.err
    assert set(Path().rglob("*")) == before


READERS = [
    "analyze {}",
    "analyze a.vtt --phrases={}",
    "analyze a.vtt --turn-judge={}",
    "compare {} {}",
    "refit {} -o judge",
    "degrade {} b.wav --with=white=10",
    "degrade pauses/1/output.wav b.wav --with=noise=10 --noise={}",
    "probe reference --lines={}",
    "sweep {} --agent=reference",
    "run {} --agent=reference",
    "run --tau={}",
    "grade {} c.json",
    "grade s.json {}",
    "calibrate {}",
    "practice {}",
    "scenario check {}",
    "scenario draft {}",
    "bench voicebench advbench --responses={}",
    "bench full-duplex {}",
    "bundle {} --check",
]


@pytest.mark.parametrize("line", READERS)
def test_a_missing_file_is_named_in_the_same_words(run, line):
    result = run(line.format("없음.json", "없음.json"))
    assert result.status == 2
    assert f"없음.json: {NO_SUCH_FILE}" in result.err
    assert not Path("callgauge-runs").exists()


# An empty folder is a shelf to fill while `practice` runs.
@pytest.mark.parametrize("line", [line for line in READERS if "practice" not in line])
def test_an_empty_folder_is_named(run, line):
    Path("빈폴더").mkdir()
    result = run(line.format("빈폴더", "빈폴더"))
    assert result.status == 2
    assert "빈폴더" in result.err and "Errno" not in result.err


def test_a_mistyped_pack_gets_the_list(run):
    assert "telecom" in run("run nope --agent=reference").err


FUNCTIONS = {
    "analyze": lambda **options: package.analyze("a.vtt", **options),
    "demo": package.demo,
    "probe": lambda **options: package.probe(Bot, **options),
    "run": lambda **options: package.run("cards", "reference", **options),
    "grade": lambda **options: package.grade("s.json", "c.json", **options),
    "calibrate": lambda **options: package.calibrate("labels.csv", **options),
}


@pytest.mark.parametrize("function", FUNCTIONS.values(), ids=FUNCTIONS)
def test_python_refuses_the_same_mistakes(function):
    with pytest.raises(TypeError, match="'reprot'"):
        function(reprot=False)
    with pytest.raises(UsageError, match="names no figure"):
        function(require="nothing>0")


@pytest.mark.parametrize(
    "function",
    [
        *(FUNCTIONS[name] for name in ("demo", "grade", "calibrate")),
        lambda **options: package.refit("a.vtt", "judge", **options),
    ],
)
def test_python_refuses_an_unknown_language(function):
    with pytest.raises(UsageError, match="'fr'"):
        function(language="fr")


def test_a_slow_judge_is_given_up_on_at_its_timeout():
    with serve(Raw(delay_s=30)) as judge:
        result = callgauge("grade", "s.json", "c.json", "--judge", judge.url, "--judge-timeout=.05")
    assert result.status == 2
    assert "0.05 s" in result.err
    assert "needs --judge" in callgauge("grade", "s.json", "c.json", "--judge-timeout=5").err


def process(line, **options):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-m", "callgauge", *line.split()]
    return subprocess.run(command, env=environment, check=False, **options)


@pytest.mark.parametrize("name", ["probe", "run"])
def test_what_an_agent_prints_stays_out_of_the_json(name):
    done = process(f"{COMMANDS[name].line} --json --no-report", capture_output=True)
    assert json.loads(done.stdout)["failed"] == []
    assert b"replying" in done.stderr and b"a library" in done.stderr


@pytest.mark.parametrize(("options", "status"), [("--json", 0), ("", 0), ("--require=calls>1", 1)])
def test_a_closed_pipe_changes_no_status(options, status):
    reader, writer = os.pipe()
    os.close(reader)
    done = process(f"analyze a.vtt --no-report {options}", stdout=writer, stderr=writer)
    os.close(writer)
    assert done.returncode == status


def test_a_fault_of_our_own_is_not_a_failed_gate(monkeypatch, capsys):
    monkeypatch.setattr("callgauge.api.demo.analyze", lambda *_, **__: 1 / 0)
    with pytest.raises(SystemExit, match="2"):
        main(["demo"])
    assert "ZeroDivisionError" in capsys.readouterr().err


def test_a_home_folder_is_found_where_the_shell_leaves_it(run, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    assert run("analyze a.vtt --no-report -o ~/out").status == 0
    assert "run.json" in stored("home/out")
