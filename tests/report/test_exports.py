import csv
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from callgauge.call import Count, Metrics
from callgauge.errors import InputError, UsageError
from callgauge.report.exports import Exports
from callgauge.runs.gates import parse_gates
from callgauge.runs.run import Failure
from callgauge.runs.summary import rate, summarise
from tests.runs.made import make_run

METRICS = Metrics({"response_latency_ms": (800, 1000), "dead_air_ms": ()}, {"a_rate": Count(1, 4)})


@pytest.fixture
def run(tmp_path):
    record = {
        "id": "=상담 010-1234-5678",
        "source": "calls/=상담 010-1234-5678.wav",
        "metadata": {"지역": "부산, 해운대", "@memo": " +cmd|'calc'", "source": "web"},
        "events": [{"kind": "barge_in", "start_s": 5, "end_s": 6, "yielded": True}],
        "signals": [{"kind": "hello", "start_s": 2, "after": "no_response"}],
    }
    gates = ["a_rate<0.5", "response_latency_ms.p50<500", "dead_air_ms.p50<500"]
    return make_run(
        tmp_path / "run",
        [METRICS],
        records=[record],
        gates=parse_gates(gates, summarise([METRICS])),
        failed=[Failure("<b>\x1b01012345678.wav", "not an audio file")],
    )


def rows(path):
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_csv_is_safe_to_open_in_excel(run, tmp_path):
    Exports(csv=tmp_path / "out" / "calls.csv").write(run)
    (call,) = rows(tmp_path / "out" / "calls.csv")
    assert call["id"].startswith("'=상담")
    assert "1234" not in call["id"] + call["source"]
    assert (call["지역"], call["'@memo"]) == ("부산, 해운대", "' +cmd|'calc'")
    assert call["metadata.source"] == "web"
    assert (call["response_latency_ms.p50"], call["dead_air_ms.p50"]) == ("900.0", "")
    events = rows(tmp_path / "out" / "calls-events.csv")
    assert [(e["id"], e["kind"], e["cause"], e["yielded"]) for e in events] == [
        (call["id"], "hello", "no_response", ""),
        (call["id"], "barge_in", "", "True"),
    ]


def test_csv_replaces_an_earlier_export_but_not_a_manifest(run, tmp_path):
    for _ in range(2):
        Exports(csv=tmp_path / "calls.csv").write(run)
    (tmp_path / "manifest.csv").write_text("id,audio\n", encoding="utf-8")
    with pytest.raises(UsageError, match="not an earlier export"):
        Exports(csv=tmp_path / "manifest.csv")
    (tmp_path / "bot-events.csv").write_text("call,time,event\n", encoding="utf-8")
    with pytest.raises(UsageError, match=r"bot-events\.csv is not an earlier export"):
        Exports(csv=tmp_path / "bot.csv")


def test_junit_replaces_an_earlier_export_but_not_a_recording(run, tmp_path):
    for _ in range(2):
        Exports(junit=tmp_path / "junit.xml").write(run)
    (tmp_path / "a.wav").write_bytes(b"RIFF....WAVE")
    with pytest.raises(UsageError, match="not an earlier export"):
        Exports(junit=tmp_path / "a.wav")


@pytest.mark.parametrize("kind", ["junit", "csv"])
def test_a_path_that_cannot_be_written_is_refused_before_the_work(tmp_path, kind):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="cannot be written"):
        Exports(**{kind: tmp_path / "file" / "export"})
    Exports(**{kind: tmp_path / "new" / "export"})
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


def test_junit_has_a_test_a_gate_and_an_error_a_failed_input(run, tmp_path):
    Exports(junit=tmp_path / "junit.xml").write(run)
    (suite,) = ElementTree.parse(tmp_path / "junit.xml").getroot()
    assert [suite.get(name) for name in ("tests", "failures", "errors")] == ["4", "2", "1"]
    assert [failure.get("message") for failure in suite.iter("failure")] == [
        "response_latency_ms.p50<500: measured 900",
        "dead_air_ms.p50<500: not measured",
    ]
    assert suite[3].get("name").startswith("<b>")
    assert "1234" not in suite[3].get("name")


def test_junit_gives_each_problem_as_text_too(run, tmp_path):
    Exports(junit=tmp_path / "junit.xml").write(run)
    problems = ElementTree.parse(tmp_path / "junit.xml").findall(".//testcase/*")
    assert len(problems) == 3
    assert all(problem.text == problem.get("message") for problem in problems)


def test_junit_is_not_green_where_most_calls_are_excluded(run, tmp_path):
    summary = run.summary | {"excluded_rate": rate(2, 3)}
    Exports(junit=tmp_path / "junit.xml").write(replace(run, summary=summary, failed=()))
    (error,) = ElementTree.parse(tmp_path / "junit.xml").iter("error")
    assert "excluded" in error.text
