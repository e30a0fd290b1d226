"""A command is a folder in `suites`, and a file each in `api` and `cli/commands`."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import callgauge

FILES = {
    "suites/toy/__init__.py": """
from callgauge.call import Count, Metrics
from callgauge.report.html.frame import write_page
from callgauge.report.wording import Wording
from callgauge.runs.folder import open_run
from callgauge.runs.gates import parse_gates
from callgauge.runs.summary import metrics_to_json, summarise

def run_toy(*, out, require, progress):
    metrics = Metrics(counts={"toy_rate": Count(1, 4)})
    gates = parse_gates(require, summarise([metrics]))
    with open_run(out, "toy", {}) as writer:
        writer.append({"id": "a", "metrics": metrics_to_json(metrics)})
        return writer.finish(summarise([metrics]), gates=gates)

def write_report(run, audio):
    write_page(run.folder, "toy", Wording("toy", run.language), run=run)
""",
    "suites/toy/strings.toml": 'title = "A toy"',
    "suites/toy/templates/toy.html": """{% extends "frame.html" %}
{% block title %}{{ t("title") }}{% endblock %}
{% block main %}{{ t.rate(run.summary.toy_rate) }}{% endblock %}
""",
    "api/toy.py": """
from callgauge.api.options import measure
from callgauge.suites.toy import run_toy, write_report

def toy(**options):
    return measure(run_toy, write_report, **options)
""",
    "cli/commands/toy.py": """
import typer
from callgauge.api.toy import toy as api
from callgauge.cli.groups import grouped
from callgauge.cli.output import Output

app = typer.Typer()

@app.command()
@grouped
def toy(*, output: Output) -> None:
    output.finish(output.call(api, None))
""",
}


def test_a_new_command_gets_json_gates_junit_and_a_report(tmp_path):
    package = tmp_path / "callgauge"
    shutil.copytree(Path(callgauge.__file__).parent, package)
    for name, text in FILES.items():
        (package / name).parent.mkdir(exist_ok=True)
        (package / name).write_text(text, encoding="utf-8")
    options = ["-o", "run", "--json", "--require", "toy_rate>50%", "--junit", "junit.xml"]
    done = subprocess.run(
        [sys.executable, "-m", "callgauge", "toy", *options],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
    )
    assert done.returncode == 1, done.stderr
    assert json.loads(done.stdout)["summary"]["toy_rate"]["rate"] == 0.25
    page = (tmp_path / "run/report.html").read_text(encoding="utf-8")
    assert "A toy" in page and "25% (1/4)" in page
    assert 'failures="1"' in (tmp_path / "junit.xml").read_text(encoding="utf-8")
