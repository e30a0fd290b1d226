"""A call with no conversation in it is kept and shown, and counts in no figure."""

import json
import sys

import pytest

from callgauge.api.analyze import Settings, analyze
from callgauge.api.refit import refit
from callgauge.errors import UsageError
from callgauge.language.phrases import load_phrases
from callgauge.report.terminal import print_outcome
from callgauge.timing.exclusion import find_exclusion
from callgauge.timing.thresholds import Thresholds
from tests.data import dataset
from tests.timing.timelines import draw

GREETING = "#" * 50
GREETED = "." * 60 + "#" * 25


def kind_of(call):
    found = find_exclusion(call, Thresholds(), load_phrases())
    return found and found.kind


@pytest.mark.parametrize(
    ("said", "kind"),
    [
        ("Hi, it's Jo. I can't come to the phone, so tell me who you are.", "machine"),
        ("고객이 전화를 받을 수 없어 삐 소리 후 음성사서함으로 연결됩니다", "machine"),
        ("For sales, press one. For support, press two.", "machine"),
        ("요금 문의는 1번, 상담원 연결은 0번을 눌러 주세요", "machine"),
        ("The number you have dialed is not in service.", "never_connected"),
        ("지금 거신 번호는 없는 번호입니다", "never_connected"),
        ("Hello, this is Jo speaking, who is calling please?", None),
    ],
)
def test_a_recording_is_known_by_its_words(said, kind):
    assert kind_of(draw(GREETING, GREETED, [said])) == kind


@pytest.mark.parametrize("said", ["I missed your call, and got a voicemail", "Do I press one now?"])
def test_a_caller_who_speaks_of_one_is_no_machine(said):
    call = draw("." * 35 + "#" * 30, "#" * 30 + "." * 45 + "#" * 20, [said], ["How can I help?"])
    assert kind_of(call) is None


@pytest.mark.parametrize(
    ("said", "then", "kind"),
    [
        ("The key to the mailbox is broken.", "Flat nine.", None),
        ("기계에서 삐 소리가 계속 납니다", "네", None),
        ("Hello, I missed your call, what is it about?", "", None),
        ("인터넷 연결이 되지 않아서 전화했어요", "", None),
        ("The mailbox is full.", "Goodbye.", "machine"),
        ("For sales, press one.", "That is not a valid option.", "machine"),
        ("Our office is now closed.", "", "machine"),
        ("The mobile you are calling is switched off.", "", "never_connected"),
    ],
)
def test_a_person_who_speaks_first_is_known_by_answering_or_by_their_manner(said, then, kind):
    customer = GREETING + "." * 45 + ("#" if then else ".") * 10
    assert kind_of(draw(customer, GREETED, [said, then][: 1 + bool(then)])) == kind


def test_a_voicemail_may_follow_the_hello_of_a_bot_that_dials():
    call = draw("." * 10 + GREETING, "#####", ["Please leave a message."], ["Hello?"])
    assert kind_of(call) == "machine"


def test_a_beep_tells_a_voicemail_whatever_its_words():
    assert kind_of(draw(GREETING + "...bbb", GREETED, ["Rick is out fishing."])) == "machine"


def test_a_person_who_answers_after_a_menu_is_measured():
    customer = "#" * 30 + "." * 50 + "#" * 30 + "." * 40 + "#" * 30
    says = ["For the front desk, press one.", "Front desk, who is this?", "Yes, Friday is fine."]
    assert kind_of(draw(customer, "." * 115 + "#" * 30, says)) is None


@pytest.mark.parametrize(
    ("customer", "agent", "kind"),
    [
        (GREETING + "...bbb", GREETED, "machine"),
        (GREETING + "...rrrr", GREETED, "machine"),
        (GREETING, "." * 20 + ("#" * 25 + "." * 60) * 3, "machine"),
        (GREETING, "." * 58 + ("#" * 25 + "." * 60) * 3, None),
        ("." * 50, "." * 50, "never_connected"),
        ("." * 50 + "####", ("r" * 20 + "." * 40) * 3, "never_connected"),
        ("." * 50 + "####" + "." * 100, "r" * 20, None),
        ("." * 200, "#" * 30, None),
    ],
)
def test_without_words(customer, agent, kind):
    assert kind_of(draw(customer, agent)) == kind


def write(path, *turns):
    cues = [
        f"00:{5 * n:02}.000 --> 00:{5 * n + 4:02}.000\n<v {side}>{text}\n"
        for n, (side, text) in enumerate(turns)
    ]
    path.write_text("\n".join(["WEBVTT\n", *cues]), encoding="utf-8")


def write_calls(folder, people, machines):
    for n in range(people):
        write(folder / f"p{n}.vtt", ("customer", "Where is my parcel?"), ("agent", "On its way."))
    for n in range(machines):
        write(folder / f"m{n}.vtt", ("customer", "Please leave a message."), ("agent", "Hello."))
    return folder


@pytest.mark.parametrize(("people", "status"), [(2, 0), (1, 2), (0, 2)])
def test_excluded_calls_count_only_in_their_own_rate(tmp_path, capsys, people, status):
    run = analyze(write_calls(tmp_path, people, 2), out=tmp_path / "run", workers=1)
    assert (run.summary["calls"], run.percentiles("response_latency_ms")["n"]) == (people, people)
    assert (run.rate("excluded_rate")["rate"], run.exit_status) == (2 / (2 + people), status)
    kept = [(record["excluded"], record["events"]) for record in run.calls()][:2]
    assert kept == [("machine", [])] * 2
    print_outcome(run, sys.stdout)
    for shown in (capsys.readouterr().out, run.report.read_text("utf-8")):
        assert "Excluded from every figure: 2 calls" in shown and "a voicemail answered" in shown


def test_the_rate_can_be_gated(tmp_path):
    calls, gate = write_calls(tmp_path, 3, 1), ["excluded_rate<10%"]
    assert analyze(calls, out=tmp_path / "run", require=gate, report=False).exit_status == 1


def test_the_report_of_a_chat_shows_its_signals_and_says_why_it_has_no_waits(tmp_path):
    chat = tmp_path / "chat.txt"
    chat.write_text("Agent: How can I help?\nCustomer: I want to talk to a human.\nAgent: No.\n")
    page = analyze(chat, out=tmp_path / "run").report.read_text("utf-8")
    assert "100%" in page.partition('id="signals"')[2].partition("</section>")[0]
    assert "no call with times" in page and "never answered" not in page


def test_a_judge_is_not_refitted_on_excluded_calls(tmp_path):
    with pytest.raises(UsageError, match=r"(?s)and 2 can be used.*a voicemail answered"):
        refit(write_calls(tmp_path, 2, 9), out=tmp_path / "judge", workers=1)


def test_what_a_transfer_leaves_out_is_said(tmp_path, capsys):
    write(
        tmp_path / "a.vtt",
        ("agent", "How can I help?"),
        ("customer", "A person, please."),
        ("agent", "I'll transfer you to a colleague."),
        ("customer", "Thank you."),
        ("agent", "Hello, my name is Sam."),
    )
    run = analyze(tmp_path / "a.vtt", Settings(language="ko"), out=tmp_path / "run")
    assert run.details["transferred"] == {"calls": 1, "duration_s": 10.0}
    print_outcome(run, sys.stdout)
    assert "호 전환: 통화 1건" in capsys.readouterr().out


def test_words_in_a_third_language_give_timing_only(tmp_path):
    write(
        tmp_path / "a.vtt",
        ("customer", "Hola, no me ha llegado el paquete que pedí la semana pasada."),
        ("agent", "Lo siento mucho. ¿Cuál es el número de su pedido, por favor?"),
    )
    run = analyze(tmp_path / "a.vtt", out=tmp_path / "run", report=False)
    assert run.percentiles("response_latency_ms")["p50"] == 1000
    assert "hello_rate" not in run.summary
    assert "only its timing" in run.details["notes"][0]["note"]


def test_no_real_caller_is_taken_for_a_recording():
    for file in dataset("conversations").glob("*/dev.jsonl"):
        for line in file.read_text("utf-8").splitlines():
            first = next(t["text"] for t in json.loads(line)["turns"] if t["role"] == "customer")
            assert kind_of(draw(GREETING, GREETED, [first])) is None, first
