"""`calibrate` on a team's labels for a scorecard's checks."""

import json
from random import Random

import pytest

from callgauge.api.calibrate import calibrate
from callgauge.errors import InputError
from callgauge.grading.calibration import cohens_kappa
from callgauge.grading.judge import Finding
from callgauge.grading.scorecard.thresholds import fit_threshold
from tests.cli.command import callgauge
from tests.endpoint import serve
from tests.suites.scorecards import REFUSED, RESOLVED, scripted, scripted_endpoint, write_chat

BIRTH, GREETS = "Did the agent ask for the date of birth?", "Did the agent greet?"


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
    return path


def test_labels_name_their_calls_files_and_each_call_is_read_once(tmp_path):
    write_chat(tmp_path / "calls" / "a.json", RESOLVED)
    write_chat(tmp_path / "calls" / "b.json", REFUSED)
    rows = [f"calls/a.json,{BIRTH},yes", f"calls/b.json,{BIRTH},no", f"calls\\a.json,{GREETS},no"]
    (tmp_path / "labels.csv").write_text("\n".join(["conversation,check,hit", *rows]), "utf-8")
    with serve(scripted_endpoint) as server:
        options = ("--judge", server.url, "-o", tmp_path / "run")
        result = callgauge("calibrate", tmp_path / "labels.csv", *options)
    assert (result.status, len(server.requests)) == (0, 2), result.err
    assert not any("1980" in request.prompt for request in server.requests)
    checks = json.loads((tmp_path / "run" / "run.json").read_bytes())["summary"]["checks"]
    assert [(c["check"], c["agreement"], c["kappa"]) for c in checks] == [
        *((BIRTH, 1, 1), (GREETS, 0, 0))
    ]
    for shown in (result.out, (tmp_path / "run" / "report.html").read_text("utf-8")):
        assert "you said no, the judge yes" in shown
        assert BIRTH in shown


def test_a_threshold_is_fitted_to_a_lenient_judge_and_survives_resuming(tmp_path):
    rows = [
        {"check": GREETS, "conversation": [{"role": "agent", "text": str(n)}], "hit": n >= 80}
        for n in (*range(40, 70, 3), *range(90, 100))
    ]
    labels = write_rows(tmp_path / "labels.jsonl", rows)
    with scripted() as judge:
        judge.judge_call = lambda lines, _: [
            Finding(int(lines[0][1]) > 50, probability=int(lines[0][1]) / 100)
        ]
        first = calibrate(labels, out=tmp_path / "run", report=False).calibration.summary
        judge.judge_call = None
        again = calibrate(labels, out=tmp_path / "run", report=False).calibration.summary
    (check,) = first["checks"]
    assert (check["kappa"], check["threshold"], check["fitted_kappa"]) == (0.4, 0.785, 1)
    assert again == first


def test_fitting_is_judged_on_labels_that_it_has_not_seen():
    random = Random(0)
    fits = [
        fit_threshold([(random.random(), n % 2 == 0) for n in range(20)], cohens_kappa)
        for _ in range(40)
    ]
    assert abs(sum(fit.agreement for fit in fits) / len(fits)) < 0.1
    assert fit_threshold([(n / 20, n > 15) for n in range(20)], cohens_kappa) is None


@pytest.mark.parametrize("conversation", [[], 7, ["hello"], [{"role": "dog", "text": "woof"}]])
def test_a_faulty_conversation_is_named_by_its_line(tmp_path, conversation):
    good = {"check": GREETS, "conversation": [{"role": "agent", "text": "Hi"}], "hit": True}
    labels = write_rows(tmp_path / "labels.jsonl", [good, good | {"conversation": conversation}])
    with pytest.raises(InputError, match="line 2: conversation must"):
        calibrate(labels)
