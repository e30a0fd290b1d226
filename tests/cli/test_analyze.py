import json
import os
import shutil
import subprocess
import sys

import pytest

from callgauge.sample import RECORDING
from tests.cli.command import callgauge, exchange, write_vtt


@pytest.fixture(autouse=True)
def calls(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, wait_s in (("a", 1.0), ("상담", 2.0)):
        write_vtt(tmp_path / "calls" / f"{name}.vtt", exchange(wait_s))
    return tmp_path / "calls"


def analyze(*arguments):
    return callgauge("analyze", "--no-report", "--workers", 1, *arguments)


def test_json_keeps_the_contract():
    result = analyze("calls", "--json")
    assert result.status == 0
    summary, (call, other) = result.json["summary"], result.json["calls"]
    assert (summary["calls"], result.json["failed"]) == (2, [])
    assert summary["response_latency_ms"].items() >= {"n": 2, "p50": 1500, "p90": 1900}.items()
    assert summary["barge_in_stop_ms"].items() >= {"n": 0, "p50": None}.items()
    assert summary["barge_in_uptake_rate"] == {"count": 0, "of": 0, "rate": None, "ci": None}
    assert (call["id"], other["id"]) == ("a", "상담")
    assert call["speech"] == {"customer": [[3, 6]], "agent": [[0.5, 2.5], [7, 11]]}
    assert call["events"] == [{"kind": "response", "start_s": 6, "end_s": 7}]
    assert call["silences"][-1].keys() == {"start_s", "end_s", "after", "p_turn_ended"}
    assert call["words"]["customer"][0][0] == 3
    assert call["signals"] == []


@pytest.mark.parametrize(
    ("gate", "status"),
    [("response_latency_ms.p50<1600", 0), ("response_latency_ms.p95<1600", 1)]
    + [(f"{name}.p50<9999", 1) for name in ("barge_in_stop_ms", "stage_llm_ms")],
)
def test_gates_set_the_status(gate, status):
    result = analyze("calls", "--require", gate)
    assert result.status == status
    assert f"{'FAILS' if status else 'holds'}: {gate}" in result.out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--require", "response_latency.p95<1"], "Did you mean response_latency_ms.p95"),
        (["--require", "resolved_rate>50%"], "names a figure that needs --scorecard"),
        (["--require", "call_score.p50>=80"], "names a figure that needs --scorecard"),
        (["--require", "greeting_pass_rate.ci.low>0.9"], "names a figure that needs --scorecard"),
        (["--by", "outcome"], "--by outcome needs --scorecard"),
        (["--by", "age"], "there are line_noise, node, speaking_rate"),
        (["--set", "yield=1"], "yield_s"),
        (["--set", "yield_s=1500"], "in seconds"),
        (["--set", "yield_s=soon"], "yield_s=1.5"),
        (["--uninterruptible", "8-2"], "no stretch"),
        (["--phrases", "absent.toml"], "absent.toml"),
        (["--judge-model", "m"], "needs --judge"),
        (["--recognizer", "python:no_such_module:hear"], "cannot be imported"),
        (["--csv", "calls"], "is a folder"),
        (["--language", "fr"], "'ko'"),
    ],
)
def test_wrong_usage_is_refused_before_any_work(tmp_path, options, message):
    result = analyze("calls", *options)
    assert (result.status, result.out) == (2, "")
    assert message in result.err
    assert not (tmp_path / "callgauge-runs").exists()


def test_a_bad_file_is_named_and_tried_again(calls):
    (calls / "b.wav").write_bytes(b"")
    result = analyze("calls", "-o", "run", "--json", "--require", "calls>5")
    assert (result.status, result.json["summary"]["calls"]) == (2, 2)
    (failure,) = result.json["failed"]
    assert failure["source"].endswith("b.wav")
    assert "empty" in failure["error"]
    assert "b.wav" in result.err
    (calls / "b.wav").unlink()
    assert analyze("calls", "-o", "run").status == 0


def test_a_growing_folder_is_resumed(calls, monkeypatch):
    from callgauge.suites.analysis import loading

    analyze("calls", "-o", "run")
    write_vtt(calls / "a.vtt", exchange(2.5, "Changed."))
    write_vtt(calls / "new.vtt", exchange(0.5))
    loaded, load = [], loading.load
    monkeypatch.setattr(loading, "load", lambda source: loaded.append(source.id) or load(source))
    resumed = analyze("calls", "-o", "run", "--json", "--require", "calls==3", "--by", "node")
    assert (resumed.status, loaded) == (0, ["a", "new"])
    assert resumed.json["calls"] == analyze("calls", "--json").json["calls"]


def test_inputs_that_have_vanished_do_not_empty_a_run(calls, tmp_path):
    analyze("calls", "-o", "run")
    shutil.rmtree(calls)
    assert analyze("calls", "-o", "run").status == 2
    assert (tmp_path / "run" / "calls.jsonl").read_bytes().count(b"\n") == 2


def test_a_threshold_changes_the_figures_and_so_the_run(tmp_path):
    write_vtt(
        tmp_path / "barge.vtt",
        [
            ("agent", 0, 5.5, "Let me read you the terms."),
            ("customer", 4, 8, "Wait, that is wrong."),
        ],
    )

    def yields(*options):
        return analyze("barge.vtt", "--json", *options).json["summary"]["barge_in_yield_rate"]

    assert [yields("-o", "run")["rate"], yields("--set", "yield_s=1")["rate"]] == [1, 0]
    assert yields("--uninterruptible", "0-5")["rate"] is None
    refused = analyze("barge.vtt", "-o", "run", "--set", "yield_s=1")
    assert refused.status == 2
    assert "yield_s was 2.0, now 1.0" in refused.err


def test_workers_change_nothing(calls):
    shutil.copy(RECORDING, calls)
    one, two = (
        callgauge("analyze", "calls", "--no-report", "--json", "--workers", n) for n in "12"
    )
    assert one.json["summary"]["calls"] == 3
    assert one.json | {"folder": ""} == two.json | {"folder": ""}


def test_segments_by_a_manifest_column(tmp_path):
    manifest = "transcript,버전\ncalls/a.vtt,[old]\ncalls/상담.vtt,신규\n"
    (tmp_path / "day.csv").write_text(manifest, encoding="utf-8")
    out = analyze("day.csv", "--by", "버전").out
    rows = [line.split()[:4] for line in out.splitlines()]
    assert ["[old]", "*", "1", "1,000"] in rows
    assert ["신규", "*", "1", "2,000"] in rows


@pytest.mark.parametrize("encoding", ["cp949", "cp1252"])
@pytest.mark.parametrize("options", [["--json"], ["--language", "ko"]])
def test_any_console_can_take_the_output(calls, encoding, options):
    write_vtt(calls / "é😀.vtt", exchange()[:1])
    command = [sys.executable, "-m", "callgauge", "analyze", "calls", "--no-report", "--workers=1"]
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    done = subprocess.run([*command, *options], env=environment, capture_output=True, check=False)
    assert b"Traceback" not in done.stderr
    assert done.stdout
    if "--json" in options:
        assert "상담" in [call["id"] for call in json.loads(done.stdout.decode("ascii"))["calls"]]


def test_a_korean_code_page_gets_the_nearest_spaces_and_dashes():
    text = "1.2\xa0s, 3–4, −5 — 통화 é"
    code = f"from callgauge.cli import streams; streams.prepare(); print({text!a})"
    environment = os.environ | {"PYTHONIOENCODING": "cp949"}
    printed = subprocess.check_output([sys.executable, "-c", code], env=environment)
    assert printed.decode("cp949").strip() == r"1.2 s, 3-4, -5 - 통화 \xe9"


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "callgauge", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "analyze" in done.stdout
    assert not imported & {"numpy", "pydantic", "rich", "jinja2", "openai", "yaml"}


def test_demo_writes_a_report_and_compares_with_itself(tmp_path):
    result = callgauge("demo", "-o", "run")
    assert result.status == 0
    assert "Response latency" in result.out
    assert (tmp_path / "run" / "report.html").is_file()
    compared = callgauge("compare", "run", "run", "--json", "--junit", "gates.xml")
    assert compared.json["summary"]["response_latency_ms"]["p50"]["change"] == 0
    assert "too few calls" in callgauge("compare", "run", "run").out
    assert callgauge("compare", "run", "calls").status == 2


def test_the_sample_is_copied_over_nothing(tmp_path):
    mine = write_vtt(tmp_path / "here" / "sample.vtt", exchange()).read_bytes()
    recording, transcript = callgauge("demo", "--copy-to", "here", "--json").json["copied"]
    assert (tmp_path / recording).stat().st_size and (tmp_path / transcript).read_bytes() == mine
    refused = callgauge("demo", "--copy-to", transcript)
    assert refused.status == 2 and "cannot be written" in refused.err


def test_a_word_that_names_no_judge_is_refused_with_the_choices():
    scored = callgauge("analyze", "calls", "--scorecard=default", "--judge=light")
    assert scored.status == 2 and "only the URL of an API, not 'light'" in scored.err
    graded = callgauge("grade", "billing-en", "call.json", "--judge=ligth")
    assert graded.status == 2 and "light, full or the URL of an API, not 'ligth'" in graded.err


def test_a_log_gives_stages_and_nodes(calls):
    marks = ["0,node,balance", "6,speech_end,", "6.2,asr_final,", "6.6,llm_first_token,"]
    rows = ["time,event,name", *marks, "6.8,tts_first_audio,"]
    (calls / "a.log.csv").write_text("\n".join(rows), encoding="utf-8")
    result = analyze("calls", "--by", "node", "--require", "stage_llm_ms.p50==400", "--json")
    assert result.status == 0
    assert sum(result.json["calls"][0]["stages"][0]["stages_ms"].values()) == 1000
    assert [
        (group["value"], group["summary"]["response_latency_ms"]["p50"])
        for group in result.json["segments"]["node"]["groups"]
    ] == [("balance", 1000), ("(unknown)", 2000)]


def test_files_that_fail_alike_share_a_line(calls):
    for name in ("x", "y"):
        (calls / f"{name}.wav").touch()
    result = analyze("calls")
    (line,) = (line for line in result.err.splitlines() if "empty" in line)
    assert ("x.wav" in line, "y.wav" in line, result.status) == (True, True, 2)
