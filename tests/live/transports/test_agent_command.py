"""`callgauge agent` in one process, and the command that it prints in another."""

import json
import os
import sys
from pathlib import Path

import pytest

from callgauge.cli import main
from tests.live.peers.processes import running

BOT = "python:benchmarks.bots:Bot?greeting_s=0.8&reply_s=3"


def status(*arguments):
    with pytest.raises(SystemExit) as stopped:
        main(arguments)
    return stopped.value.code or 0


def test_the_printed_command_calls_it_and_stores_no_key(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(Path(__file__).parents[3]), *sys.path]))
    monkeypatch.setenv("TWILIO_AUTH_TOKEN", "s3cret-token")
    run = tmp_path / "run"
    with running([sys.executable, "-m", "callgauge", "agent", BOT, "--port", "0"], tmp_path) as bot:
        address = bot.wait_for(r"callgauge probe (twilio\+ws://127\.0\.0\.1:\d+/ws)$")[1]
        # One call is all that is allowed, so a machine too loaded to keep time reports just that.
        few = ["--only", "response", "--trials", "1", "--max-calls", "1"]
        status("probe", address, *few, "--header", "X-Key=s3cret-key", "--json", "-o", str(run))
    result = json.loads(capsys.readouterr().out)
    if result["failed"]:
        assert "the 1-call cap" in result["failed"][0]["error"]
    else:
        assert result["summary"]["response_latency_ms"]["p50"] > 800
    assert (run / "recordings" / "response-1.wav").exists()
    assert not any(b"s3cret" in path.read_bytes() for path in run.rglob("*") if path.is_file())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--endpointing-ms", "5"], "from 50 to 10000"),
        ([BOT, "--barge-in", "any"], "--barge-in sets up the reference agent"),
        (["twilio+ws://localhost/ws"], "reference, or python:module:factory"),
        (["python:no_such_module:bot", "--port", "0"], "no_such_module"),
        ([BOT, "--host", ""], "give a host"),
    ],
)
def test_mistakes_are_named(arguments, cause, capsys):
    assert status("agent", *arguments) == 2
    assert cause in capsys.readouterr().err
