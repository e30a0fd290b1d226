"""The files and options that say how to measure, and the run folders that hold results."""

import json
from pathlib import Path

import pytest
import yaml

import callgauge
from callgauge.api.analyze import analyze
from callgauge.api.compare import compare
from callgauge.audio.files import parse_encoding
from callgauge.degrade.degradation import Degradation, all_axes
from callgauge.grading.calibration import read_labels
from callgauge.runs.gates import parse_gates
from callgauge.scenario.files import load_scenario
from callgauge.scenario.guide import with_guide
from callgauge.sources.phrase_files import read_phrases
from callgauge.suites.sweep.manifest import read_manifest
from callgauge.timing.judge.model import SHIPPED, load_judge
from tests.fuzz import mutation as fuzz
from tests.sources.test_transcripts import DOCUMENTS

PACKAGE = Path(callgauge.__file__).parent


def texts(text, count):
    return (fuzz.damaged_text(rng, text) for rng in fuzz.seeded(count))


def documents(document, count):
    return (fuzz.damaged_json(rng, document) for rng in fuzz.seeded(count))


def test_phrase_files(tmp_path):
    cases = texts('backchannel = ["네네", "righto"]\n', 100)
    assert fuzz.check_file(tmp_path / "a.toml", lambda path: read_phrases([path]), cases)


def test_sweep_cases(tmp_path):
    def read(path):
        cases, _ = read_manifest(path, None, None, 0)
        fuzz.assert_storable([vars(case) for case in cases])

    row = {"id": "a", "text": "It is 45 dollars", "values": ["45"], "pause_s": 1, "refusal": "no"}
    assert fuzz.check_file(tmp_path / "a.jsonl", read, documents(row, 100))
    text = (PACKAGE / "suites/sweep/data/ko.csv").read_text("utf-8-sig")
    assert fuzz.check_file(tmp_path / "a.csv", read, texts(text, 40))
    fuzz.check_file(tmp_path / "a.jsonl", read, documents({"audio": "a.wav", "text": "Yes"}, 40))


def test_labels(tmp_path):
    row = {"id": 1, "question": "How much?", "answer": "Five", "checkpoint": "Five", "hit": True}
    cases = documents(row, 100)
    assert fuzz.check_file(
        tmp_path / "a.jsonl", lambda p: fuzz.assert_storable(read_labels(p)), cases
    )


def loaded(path):
    fuzz.assert_storable(load_scenario(path).model_dump())


@pytest.mark.parametrize(
    "name", ["starters/ko.yaml", "starters/en.csv", "domains/bookings-en.yaml"]
)
def test_scenarios(tmp_path, name):
    source = PACKAGE / "scenario" / name
    text = source.read_text("utf-8-sig")
    assert fuzz.check_file(tmp_path / source.name, loaded, texts(text, 25))
    if source.suffix == ".yaml":
        document = json.loads(json.dumps(yaml.safe_load(text), default=str))
        assert fuzz.check_file(tmp_path / "a.json", loaded, documents(document, 25))


def test_turn_judges(tmp_path):
    data = SHIPPED.read_bytes()
    size = int.from_bytes(data[:8], "little")

    def case(rng):
        if rng.random() < 0.5:
            return fuzz.damaged_bytes(rng, data, within=size)
        header = json.loads(data[8 : 8 + size])
        entry = rng.choice(list(header.values()))
        entry |= rng.choice([{"dtype": rng.choice(["BF16", "I16", "F64"])}, {"shape": []}])
        text = json.dumps(header).encode()
        return len(text).to_bytes(8, "little") + text + data[8 + size :]

    def read(rng):
        (tmp_path / "judge").write_bytes(case(rng))
        load_judge(tmp_path / "judge")

    assert fuzz.check(read, fuzz.seeded(40)) < 40 * fuzz.EFFORT


@pytest.mark.parametrize(
    ("read", "option"),
    [
        (lambda text: parse_gates(text, {"wait_ms": {"p95": 1}}), "wait_ms.p95 <= 1500"),
        (parse_encoding, "s16le:8000:2"),
        (lambda text: Degradation.parse(f"speed={text}").levels, "1.2"),
    ],
    ids=["gates", "encodings", "levels"],
)
def test_options(read, option):
    cases = [option, *(case.decode(errors="replace") for case in texts(option, 100))]
    assert fuzz.check(lambda text: fuzz.assert_storable(read(text)), cases)


def test_every_axis():
    specs = [f"{axis}={level}" for axis in all_axes() for level in fuzz.TEXTS + fuzz.NUMBERS]
    assert fuzz.check(lambda spec: fuzz.assert_storable(Degradation.parse(spec).levels), specs)


@pytest.mark.parametrize("name", ["run.json", "calls.jsonl"])
def test_run_folders(tmp_path, name):
    for call in "abc":
        (tmp_path / f"{call}.json").write_text(json.dumps(DOCUMENTS["retell"]), "utf-8")
    calls = sorted(tmp_path.glob("*.json"))
    good, bad = (analyze(calls, out=tmp_path / out, workers=1, report=False) for out in "xy")
    records = [{"id": record["id"], "metrics": record["metrics"]} for record in bad.calls()]
    stored = json.loads((bad.folder / "run.json").read_bytes())
    stored |= {"summary": {"calls": 3, "quality": {"score": 0.5, "ci": [0.4, 0.6]}}, "details": {}}
    stored |= {"settings": {"mask": True}}
    lines = (fuzz.damaged_lines(rng, records) for rng in fuzz.seeded(40))

    def compared(path):
        fuzz.assert_storable(compare(good, path.parent).document())

    cases = documents(stored, 30) if name == "run.json" else lines
    assert fuzz.check_file(bad.folder / name, compared, cases)


def test_guides(tmp_path):
    scenario = load_scenario("billing-en")
    text = f"# Guide\n\n## {scenario.questions[0].id}\n\n- Say *why*.\n- Give 3 days.\n\n> Hello\n"
    nested = (f"{text}\n{mark * 1500}a{mark * 1500}".encode() for mark in (">", "*", "- ", "!["))

    def read(path):
        fuzz.assert_storable(with_guide(scenario, path).model_dump())

    assert fuzz.check_file(tmp_path / "a.md", read, [*texts(text, 40), *nested])
