"""The page of `analyze --scorecard`, with a scripted judge."""

import re

import numpy as np
import pytest

from callgauge import audio
from callgauge.api.analyze import analyze
from callgauge.report.html.timeline import drawn
from callgauge.runs.run import Run
from callgauge.suites.analysis.page import write
from tests.report.html.drawn import RATE, recorded, store
from tests.report.html.test_analysis import text
from tests.suites.scorecards import CARD, REFUSED, RESOLVED, scripted, write_chat, write_timed

DOWN = [*RESOLVED, ("agent", "JUDGE-DOWN")]


@pytest.fixture
def score(tmp_path):
    (tmp_path / "card.yaml").write_text(CARD, "utf-8")

    def score(**options):
        with scripted():
            card, out = tmp_path / "card.yaml", tmp_path / "run"
            return analyze(tmp_path / "calls", scorecard=card, out=out, workers=1, **options).report

    return score


def test_the_page_leads_with_outcomes_and_quotes_the_evidence(tmp_path, score):
    planted = [REFUSED[0], ("customer", "My bill, <b>4111 1111 1111 1111</b>."), *REFUSED[2:]]
    write_chat(tmp_path / "calls/a.json", planted)
    for name, lines in {"b": REFUSED, "c": RESOLVED, "d": DOWN}.items():
        write_chat(tmp_path / f"calls/{name}.json", lines)
    report = score()
    assert (
        "1 of 3 calls were resolved. The commonest failure: the agent refused."
        in text(report)[:200]
    )
    assert "The outcome of 1 call could not be judged" in text(report, "outcomes")
    reasons, checks = text(report, "reasons"), text(report, "checks")
    assert reasons.index("query a bill 2 0%") < reasons.index("report a lost card 2 100% 1 of 1")
    assert "Agent turn 3 I cannot open that." in reasons
    assert "<b>" in reasons and "4111" not in report.read_text("utf-8")
    assert "should be no Missed in 2 of 3 calls" in checks
    assert "Agent turn 3 I promise a letter on Friday." in checks
    assert "d 0:00 not measured not judged" in text(report, "calls")
    assert "pass_rate" not in text(report) and "Call score" not in text(report, "figures")


def test_what_was_not_judged_is_no_pass(tmp_path, score):
    write_chat(tmp_path / "calls/a.json", DOWN)
    shown = text(score(), "outcomes")
    assert shown.startswith("No call’s outcome could be judged")
    assert "%" not in shown.replace("95% interval", "")


def test_a_sample_is_said_to_be_one(tmp_path, score):
    for n in range(4):
        write_chat(tmp_path / f"calls/{n}.json", RESOLVED)
    assert text(score(sample=2), "outcomes").startswith("2 of 2 sampled calls were resolved.")
    assert "sample" not in text(score(sample=9), "outcomes")


def test_an_unsure_answer_is_marked(tmp_path, score, monkeypatch):
    from tests.suites import scorecards

    def close(*given, sure=scorecards.find):
        found = sure(*given)
        return scorecards.Finding(
            found.hit, found.evidence, probability=0.5, line=found.line, sure=False
        )

    monkeypatch.setattr(scorecards, "find", close)
    write_chat(tmp_path / "calls/a.json", REFUSED)
    report = score()
    assert "unsure of 1 outcome" in text(report, "outcomes")
    assert all("a unsure" in text(report, section) for section in ("reasons", "checks"))


@pytest.mark.parametrize(
    ("resolved", "worded"), [(0, "resolved less often, by 100 points"), (4, "No clear difference")]
)
def test_a_difference_is_claimed_only_where_its_interval_leaves_out_none(
    tmp_path, score, resolved, worded
):
    for n in range(5):
        write_timed(tmp_path / f"calls/quick{n}.vtt", RESOLVED)
        write_timed(tmp_path / f"calls/slow{n}.vtt", RESOLVED if n < resolved else REFUSED, 3.5)
    shown = text(score(), "associations")
    assert worded in shown and "does not show that one causes the other" in shown


def test_evidence_plays_its_own_turn_with_secrets_silenced(tmp_path, score):
    write_timed(tmp_path / "calls/a.vtt", REFUSED)
    scored = Run.read(score().parent)
    (stored,) = scored.calls()
    turn = stored["went_wrong"]
    sound = recorded(drawn(stored), tmp_path)
    secret = [(turn["start_s"] + 2, turn["end_s"])]
    with_sound = stored | {"has_audio": True, "origin": sound["origin"], "masked": secret}
    folder = store(
        tmp_path / "heard", [with_sound], mask=False, scorecard=scored.details["scorecard"]
    )
    page = write(folder).read_text("utf-8")
    pattern = r'quote" data-start="(\S+)" data-end="\S+" data-shift="(\S+?)".*?src="(.+?)"'
    start, shift, url = re.search(pattern, page, re.S).groups()
    assert float(start) == pytest.approx(turn["start_s"], abs=0.5)
    heard = audio.read(folder / url)[0][0] * 1000
    at = round((turn["start_s"] + float(shift)) * RATE)
    assert heard[at] == pytest.approx(turn["start_s"], abs=0.04)
    assert not np.any(heard[at + 2 * RATE : at + 3 * RATE])
