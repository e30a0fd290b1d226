"""`callgauge replay`, from a recording to its verdict."""

import json
import pickle
import shutil
from dataclasses import replace
from functools import partial
from xml.etree import ElementTree

import pytest

import callgauge as package
from benchmarks.bots import Bot
from benchmarks.replay import record
from callgauge import audio
from callgauge.api.replay import replay, save_tests
from callgauge.errors import InputError, UsageError
from callgauge.pytest_plugin import callgauge_replay
from callgauge.suites.replay import saved
from callgauge.suites.replay.trial import Replayer
from tests.browser import browser, page
from tests.cli.command import callgauge, exchange, write_vtt
from tests.suites import scorecards
from tests.suites.replay.calls import HASTY, QUICK, Agent, cut_in, replayed, states, voice

__all__ = ["browser", "callgauge_replay", "cut_in", "page", "voice"]

ADDRESS = "python:tests.suites.replay.calls:Agent"
OPTIONS = ("--clock=virtual", "--no-transcribe", "--customer=left")
CARD = ("four, five, one, nine", "eight, two, seven, three")


def test_the_command_fails_on_the_faulty_agent_and_passes_on_the_mended_one(cut_in, tmp_path, page):
    more = ("-o", tmp_path / "bad", "--json", "--junit", tmp_path / "j.xml")
    bad = callgauge("replay", cut_in, f"--agent={ADDRESS}?endpoint_s=0.3", *OPTIONS, *more)
    assert bad.status == 1 and bad.json["summary"]["fault_return_rate"]["count"] == 1
    analysed = package.analyze(cut_in, out=tmp_path / "analysed", report=False)
    assert bad.json["summary"].keys() >= {"calls", "response_latency_ms", "early_endpoint_rate"}
    assert bad.json["calls"][0]["events"][0]["kind"] == next(analysed.calls())["events"][0]["kind"]
    assert "Came back" in ElementTree.parse(tmp_path / "j.xml").find(".//failure").text
    good = callgauge("replay", cut_in, "--agent", ADDRESS, *OPTIONS, "-o", tmp_path / "good")
    assert good.status == 0 and "Gone: Cut in at a pause" in good.out
    page.goto((tmp_path / "bad/report.html").as_uri())
    assert page.inner_text("h1") == "A fault came back" and page.locator("audio").count() == 2
    assert page.errors == []


def test_the_run_folder_holds_no_card_number_in_text_or_sound(cut_in, tmp_path):
    assert all(part in cut_in.with_suffix(".vtt").read_text() for part in CARD)
    found = replayed(cut_in, Agent, tmp_path)
    assert not any(part in (tmp_path / "run/calls.jsonl").read_text() for part in CARD)
    sides, rate = audio.read(tmp_path / "run" / found["source"])
    (_, start, _), (_, _, end), (_, later, _) = found["replay"]["played"]
    assert not sides[0, round(start * rate) : round(end * rate)].any()
    assert sides[0, round(later * rate) :].std() > 0.005


def test_an_answer_stays_masked_though_the_new_agent_never_asked(tmp_path, voice):
    turns = [
        ("agent", 0.5, 2.5, "What is your username?"),
        ("customer", 3.0, 4.0, "It is bluefalcon."),
        ("agent", 5.0, 8.0, "Thank you."),
    ]
    call = write_vtt(tmp_path / "a.vtt", turns)
    found = replayed(call, Agent, tmp_path, replace(QUICK, customer=None))
    assert "bluefalcon" not in (tmp_path / "run/calls.jsonl").read_text()
    assert found["words"]["customer"][0][2] == "It is *."
    assert not audio.read(tmp_path / "run" / found["source"])[0][0].any()


def test_a_recording_with_no_words_is_compared_by_its_timing(cut_in, tmp_path):
    found = replayed(shutil.copy(cut_in, tmp_path), HASTY, tmp_path)
    assert (
        found["replay"]["verdict"] == "fail" and "whether the talk still fits" in found["notes"][0]
    )


@pytest.mark.parametrize(
    ("move", "faulty", "kind"),
    [
        ("interruption", partial(Bot, barge_in_s=99, reply_s=7), "ignored_barge_in"),
        ("backchannel", partial(Bot, barge_in_s=0.2, reply_s=7), "false_barge_in"),
        ("question", partial(Bot, think_s=2, reply_s=7), "slow_response"),
    ],
)
def test_a_fault_is_back_gone_or_untested(move, faulty, kind, tmp_path):
    call = record(faulty, move, 0, tmp_path / "call.wav")
    assert (kind, "back") in states(replayed(call, faulty, tmp_path))
    assert (kind, "gone") in states(replayed(call, partial(Bot, reply_s=7), tmp_path))
    if move != "question":  # This agent has finished before the customer would come in.
        found = replayed(call, partial(faulty, reply_s=0.6), tmp_path)
        assert (kind, "untested") in states(found)


def test_a_new_fault_is_shown_and_fails_only_a_gate(cut_in, tmp_path):
    agent = partial(Agent, flaw="twice")
    run = replay(cut_in, agent, QUICK, out=tmp_path, require=["new_fault_rate==0"], report=False)
    assert ("agent_repeat", "new") in states(next(run.calls()))
    assert [gate.passed for gate in run.gates] == [True, False]


def test_an_agent_that_asks_something_else_is_unscored_though_it_cuts_in(cut_in, tmp_path):
    class Verifier(Agent):
        def say(self, sound, text, ahead_s=0.0):
            super().say(sound, "What is your date of birth?", ahead_s)

    run = replay(cut_in, partial(Verifier, 0.3), QUICK, out=tmp_path, report=False)
    (result,) = run.details["replays"]
    assert (result["verdict"], result["elsewhere"]["why"]) == ("unscored", "asked_other")
    assert run.exit_status == 0 and run.rate("unscored_rate")["count"] == 1


def test_an_agent_that_hangs_up_is_unscored(cut_in, tmp_path):
    async def rude(phone):
        agent = Agent()
        agent.phone = phone
        agent.greet()
        await phone.played()
        agent.later(0)

    result = replayed(cut_in, rude, tmp_path)["replay"]
    assert (result["verdict"], result["elsewhere"]["why"]) == ("unscored", "hung_up")


def test_a_check_that_fails_again_has_come_back(cut_in, tmp_path):
    (card := tmp_path / "card.yaml").write_text(scorecards.CARD)
    with scorecards.scripted():
        found = replayed(cut_in, Agent, tmp_path, scorecard=card)
    checks = [(c["id"], c["state"]) for c in found["replay"]["changes"] if c["kind"] == "check"]
    assert checks == [("verified", "back")] and found["replay"]["verdict"] == "fail"


def test_a_saved_test_is_safe_and_brings_the_fault_back(cut_in, tmp_path, voice, callgauge_replay):
    suite = tmp_path / "suite"
    for _ in range(2):
        assert callgauge("replay", cut_in, "--save", suite, *OPTIONS).status == 0
    (test,) = suite.iterdir()
    text = (test / "replay.yaml").read_text() + " ".join(voice.said)
    assert "My card number is" in text and not any(part in text for part in CARD)
    assert "4, 5, 1, 9" not in text and "kind: early_endpoint" in text
    voice.said.clear()
    quick = {"clock": "virtual", "recognizer": None}
    assert callgauge_replay(suite, Agent, **quick).rate("replay_pass_rate")["count"] == 1
    with pytest.raises(pytest.fail.Exception, match="cut-in: Came back: Cut in at a pause"):
        callgauge_replay(suite, HASTY, **quick)
    assert voice.said == []  # A saved test needs no voice.


def test_a_saved_test_never_takes_the_name_of_a_windows_device(tmp_path, voice):
    calls = [write_vtt(tmp_path / f"{name}.vtt", exchange()) for name in ("Con_", "홍길동 (2)")]
    assert callgauge("replay", *calls, "--save", tmp_path / "시험").status == 0
    assert {test.name for test in (tmp_path / "시험").iterdir()} == {"Con-call", "홍길동-2"}


def test_a_transcript_alone_is_spoken_by_the_voice(tmp_path, voice):
    call = write_vtt(tmp_path / "a.vtt", exchange(wait_s=3))
    found = replayed(call, partial(Bot, think_s=2), tmp_path, replace(QUICK, customer=None))
    assert ("slow_response", "back") in states(found) and "synthetic" in found["notes"][0]


def test_what_cannot_be_replayed_is_named_with_its_cause(cut_in, tmp_path, voice):
    sides, rate = audio.read(cut_in)
    audio.write(tmp_path / "mono.wav", sides.sum(axis=0), rate)
    scorecards.write_chat(tmp_path / "chat.json", scorecards.RESOLVED)
    (tmp_path / "t").mkdir()
    (tmp_path / "t/replay.yaml").write_text("language: en\ncustomer: [")
    causes = {"mono.wav": "mono mix", "chat.json": "has no times", "t": "not a saved test"}
    for name, cause in causes.items():
        with pytest.raises(UsageError, match=f"{name}.*{cause}"):
            replay(tmp_path / name, Agent, replace(QUICK, customer=None), out=tmp_path / "run")
    assert not (tmp_path / "run").exists()
    tests, failed = save_tests(shutil.copy(cut_in, tmp_path), tmp_path / "suite", QUICK)
    assert tests == [] and "needs the customer's words" in failed[0].error
    assert callgauge("replay", cut_in).status == 2


EDITED = """\
language: en
duration_s: 9
faults:
{faults}
customer:
- {{start: 3, end: 5, cue: after, text: {text}}}
agent:
- {{start: 0, end: 2}}
"""


def test_a_slip_in_an_edited_test_is_named(tmp_path):
    def read(faults="", text="Hello"):
        (tmp_path / "replay.yaml").write_text(EDITED.format(faults=faults, text=text))
        return saved.tests_in(tmp_path)[0].read()

    assert read().faults == ()
    with pytest.raises(InputError, match=r"replay.yaml, line 6: not a saved test \(expected"):
        read(text="Note: hello")
    with pytest.raises(InputError, match=r"no fault 'false_stop'.*false_barge_in"):
        read(faults="- {start: 3, end: 4, kind: false_stop}")


def test_no_gate_holds_when_no_call_was_made(cut_in, tmp_path):
    async def broken(phone):
        raise RuntimeError("down")

    run = replay(cut_in, broken, QUICK, out=tmp_path / "run", report=False)
    assert (run.exit_status, list(run.gates)) == (2, [])


def test_an_interrupted_run_resumes_and_a_trial_can_be_sent_to_a_worker(
    cut_in, tmp_path, monkeypatch
):
    made, perform = [], Replayer.perform

    async def twice(self, case, folder, store):
        made.append(case.id)
        if len(made) == 2:
            raise OSError("stopped")
        await perform(self, pickle.loads(pickle.dumps(case)), folder, store)

    monkeypatch.setattr(Replayer, "perform", twice)
    options = {"out": tmp_path, "limits": package.api.replay.Limits(1), "report": False}
    with pytest.raises(OSError, match="stopped"):
        replay(cut_in, Agent, replace(QUICK, trials=2), **options)
    run = replay(cut_in, Agent, replace(QUICK, trials=2), **options)
    assert made == ["cut-in#1", "cut-in#2", "cut-in#2"]
    assert json.dumps(run.details["replays"]).count('"pass"') == 2
