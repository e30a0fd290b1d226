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
