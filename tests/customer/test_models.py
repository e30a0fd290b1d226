"""The customer with its real models, on a few turns. `benchmarks.customer` has many more."""

import pytest

from callgauge.api.run import Settings, run
from callgauge.customer import Exchange, load_listener, next_cue
from callgauge.scenario import load_scenario
from tests.customer.chatty import SCENARIO, Chatty


def test_a_freely_worded_bot_that_works_succeeds(tmp_path, monkeypatch):
    monkeypatch.setattr("callgauge.customer.listening.load_listener", load_listener)
    monkeypatch.setattr(Chatty, "calls", 0)
    (tmp_path / "clinic.yaml").write_text(SCENARIO, "utf-8")
    result = run(tmp_path / "clinic.yaml", Chatty, Settings(trials=2), out=tmp_path / "run")
    assert result.summary["task_success"]["text"]["count"] == 2


@pytest.mark.parametrize(
    ("name", "answer", "reply"),
    [
        ("billing-en", "hi this is Jo thanks for holding", ""),
        ("billing-en", "Can I have your account number?", "5530-2918"),
        ("delivery-ko", "주문하신 번호 좀 불러 주시겠어요", "6618-4072"),
    ],
)
def test_a_trainee_who_greets_or_asks_gets_an_answer(name, answer, reply):
    scenario = load_scenario(name)
    first = next_cue(scenario, [])
    cue = next_cue(scenario, [Exchange(first, first.text, answer)], listener=load_listener())
    assert cue.keeps_open and reply in cue.text


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("billing-en", "This call is recorded. I'm very sorry about that."),
        ("billing-ko", "이 통화는 녹음됩니다. 불편을 드려 정말 죄송합니다."),
    ],
)
def test_an_apology_after_the_recording_notice_is_an_answer(name, answer):
    scenario = load_scenario(name)
    first = next_cue(scenario, [])
    cue = next_cue(scenario, [Exchange(first, first.text, answer)], listener=load_listener())
    assert not cue.keeps_open


@pytest.mark.parametrize(
    ("apology", "comes_back"), [("", True), ("I'm so sorry about this. ", False)]
)
def test_they_do_not_ask_for_a_point_that_a_later_answer_made(apology, comes_back):
    scenario = load_scenario("billing-en")
    first = next_cue(scenario, [])
    history = [Exchange(first, first.text, "An add-on was billed by mistake.", ("apology",), 0.6)]
    second = next_cue(scenario, history)
    answer = f"{apology}The $22 goes back to your card in three business days."
    history.append(Exchange(second, second.text, answer, covered=1))
    cue = next_cue(scenario, history, listener=load_listener())
    assert (cue.question == first.question) == comes_back
