from functools import partial

import pytest

from benchmarks.bots import Bot
from callgauge.api.probe import Settings, probe
from callgauge.call.events import DELIVERY_KINDS
from callgauge.report.wording import load
from callgauge.suites.probe.advice import changes
from callgauge.suites.probe.terminal import print_probes
from tests.report.html.test_analysis import text

FAILURES = (
    *("cut_in", "talked_over", "took_over", "stopped", "talked_on", "went_silent", "missed"),
    *("slow", "unanswered", "only_filler", "dropped_reply", "hung_up", "stayed_silent"),
    *("no_greeting", "late_greeting", "clipped_greeting", *DELIVERY_KINDS),
)


def grouped(**findings):
    trial = {"verdict": "fail", "search_step": False}
    results = {name: {"calls": [trial | {"finding": found}]} for name, found in findings.items()}
    return [(change.cause, *change.trials) for change in changes(results)]


@pytest.mark.parametrize("finding", FAILURES)
def test_every_failure_has_a_remedy(finding):
    ((cause, _),) = grouped(any=finding)
    assert {f"cause.{cause}", f"remedy.{cause}"} <= load("probe").keys()


def test_an_echo_is_blamed_only_where_other_sounds_do_not_stop_the_agent():
    assert grouped(echo="stopped") == [("echo", "echo")]
    found = grouped(pause="cut_in", noise="stopped", echo="stopped", thinking="dropped_reply")
    assert found == [("any_sound", "noise", "echo", "thinking"), ("endpointing", "pause")]


def test_the_page_and_the_terminal_say_what_to_change(tmp_path, capsys):
    hasty = partial(Bot, endpoint_s=0.4, barge_in_s=0.1)
    settings = Settings(only=["pause", "backchannel", "noise"], trials=1, clock="virtual")
    run = probe(hasty, settings, out=tmp_path)
    shown = text(run.report, "changes")
    assert shown.startswith("The agent stops for sounds that are no interruption 3 of 3 probes")
    assert "There are 2 things to change" in shown and "Not run: A question" in shown
    print_probes(run)
    for words in (shown, " ".join(capsys.readouterr().out.split())):
        assert "Wait over 0.7 s of silence before answering" in words
