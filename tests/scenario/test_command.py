import json

import pytest
import yaml

from callgauge.scenario import load_scenario
from callgauge.scenario.draft import customer_questions
from tests.cli.command import callgauge, exchange, write_vtt


@pytest.mark.parametrize("language", ["ko", "en"])
@pytest.mark.parametrize("name", ["새 시나리오.yaml", "new.csv"])
def test_a_starter_is_sound_and_never_overwrites(tmp_path, language, name):
    path = tmp_path / name
    assert callgauge("scenario", "starter", path, "--language", language).status == 0
    [scenario] = callgauge("scenario", "check", tmp_path, "--json").json["scenarios"]
    assert (scenario["id"], scenario["language"]) == (path.stem, language)
    assert len(scenario["questions"][0]["hints"]) == 2
    again = callgauge("scenario", "starter", path)
    assert (again.status, load_scenario(path).language) == (2, language)


def test_a_built_in_scenario_can_be_copied(tmp_path):
    callgauge("scenario", "starter", tmp_path / "mine.yaml", "--like", "billing-ko")
    copy = load_scenario(tmp_path / "mine.yaml")
    assert (copy.id, copy.questions) == ("mine", load_scenario("billing-ko").questions)


def test_check_goes_on_past_a_faulty_file(tmp_path):
    result = callgauge("scenario", "check", tmp_path / "gone.yaml", "billing-en")
    assert result.status == 2
    assert "gone.yaml: no such file" in result.err
    assert "questions: 5" in result.out


def test_a_draft_lacks_only_its_checkpoints(tmp_path):
    talk, draft = write_vtt(tmp_path / "call.vtt", exchange()), tmp_path / "draft.yaml"
    assert callgauge("scenario", "draft", talk, "-o", draft).status == 0
    assert "line 14: this question has no checkpoints" in callgauge("scenario", "check", draft).err
    text = draft.read_text(encoding="utf-8") + "  - {id: a, content: State the balance}\n"
    draft.write_text(text, encoding="utf-8")
    assert load_scenario(draft).questions[0].ask == "I would like to check my balance."


def test_a_draft_keeps_users_text_as_text(tmp_path):
    asked = "Why: is *this* {so} #high?"
    (tmp_path / "c.json").write_text(json.dumps([{"role": "customer", "text": asked}]), "utf-8")
    draft = yaml.safe_load(callgauge("scenario", "draft", tmp_path / "c.json").out)
    assert draft["questions"] == [{"id": "q1", "ask": asked, "checkpoints": None}]


@pytest.mark.parametrize(
    ("said", "drafted"),
    [
        ("010-1234-5678로 연락 주세요", "***-****-****로 연락 주세요"),
        (
            "제 이름은 김민지인데 요금이 왜 52,000원이에요?",
            "제 이름은 ***인데 요금이 왜 52,000원이에요?",
        ),
        ("테헤란로 152 101동 1203호로 보내 주세요", "**** *** **** *****로 보내 주세요"),
        ("my name is linda brown and i need a new card", "my name is * * and i need a new card"),
        ("This is Tom Lee, can you mail tom@example.com?", "This is * *, can you mail *@*.*?"),
        (
            "Born 03/05/1992. Can you ship to 12 Oak Street?",
            "Born **/**/****. Can you ship to ** * *?",
        ),
    ],
)
def test_a_draft_masks_personal_details(said, drafted):
    lines = [("agent", "How can I help?"), ("customer", said), ("customer", "네?")]
    assert list(customer_questions(lines)) == [drafted]


def test_a_starter_does_not_adopt_another_scenarios_guide(tmp_path):
    callgauge("scenario", "starter", tmp_path / "mine.yaml")
    result = callgauge("scenario", "starter", tmp_path / "mine.csv")
    assert result.status == 2 and "mine.md" in result.err
    assert not (tmp_path / "mine.csv").exists()
