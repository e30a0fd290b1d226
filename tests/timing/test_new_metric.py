"""A new metric takes one file, even one that needs words."""

import subprocess
import sys

import pytest

from callgauge.api.compare import compare
from callgauge.runs.run import Run

METRIC = """
from callgauge.call import Count, Metrics

def count(seen):
    words = " ".join(word.text for word in seen.call.agent.words).split()
    return Metrics(counts={"long_word_rate": Count(sum(len(w) > 4 for w in words), len(words))})
"""
RUN = """
import sys
from callgauge.timing import metrics
metrics.__path__.append(sys.argv.pop(1))
from callgauge.cli import main
main()
"""
COMMANDS = {
    "analyze": "demo",
    "probe": "probe reference --only response --trials 1 --clock virtual",
    "run": "run cards --agent reference --only lost-card --modality voice --trials 1"
    " --preset-trials 0",
}


@pytest.mark.parametrize("arguments", COMMANDS.values(), ids=COMMANDS)
def test_it_is_pooled_gated_compared_exported_and_shown(tmp_path, arguments):
    (tmp_path / "long_words.py").write_text(METRIC, encoding="utf-8")
    options = "-o run --require long_word_rate<0.01 --csv calls.csv --audio none"
    command = [sys.executable, "-c", RUN, tmp_path, *arguments.split(), *options.split()]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 1, done.stderr
    run = Run.read(tmp_path / "run")
    rate = run.rate("long_word_rate")
    assert 0 < rate["count"] < rate["of"]
    assert run.gates == (("long_word_rate<0.01", rate["rate"], False),)
    assert compare(run, run).changes["long_word_rate.rate"].before == pytest.approx(rate["rate"])
    assert f"{rate['count']}/{rate['of']}" in done.stdout
    assert "long_word_rate.rate" in (tmp_path / "calls.csv").read_text(encoding="utf-8-sig")
    assert '<th scope="row">long_word_rate<' in run.report.read_text(encoding="utf-8")
