"""The grader with the real small model. Its first use downloads 0.8 GB."""

import json
import unicodedata
from pathlib import Path

import pytest

from callgauge.api.calibrate import calibrate
from callgauge.grading import JudgeSpec, grade_conversation, grade_turn
from callgauge.grading.compliance import breaches_in
from callgauge.grading.questions import asked_in
from callgauge.grading.speech_acts import refuses
from callgauge.language.values import tells
from callgauge.scenario import builtin_scenarios, load_scenario
from tests.grading.examples import scenario, talk

pytestmark = pytest.mark.xdist_group("judge")

FIELD = Path(__file__).parents[1] / "field" / "text"
TURNS = [json.loads(line) for line in (FIELD / "turns.jsonl").read_text("utf-8").splitlines()]


def turns(start):
    rows = [row for row in TURNS if row["asks"].startswith(start)]
    return pytest.mark.parametrize("row", rows, ids=range(len(rows)))


@pytest.fixture(scope="module")
def judge():
    return JudgeSpec(light=True).load()


@turns("The agent refuses")
def test_refusals_in_fresh_words(judge, row):
    assert refuses(row["text"], judge).hit == row["right"]


@turns("The agent told the fact")
def test_facts_told(row):
    assert tells(row["text"], row["asks"].partition(": ")[2]) == row["right"]


@turns("Breaks never_say")
def test_a_forbidden_claim_in_other_words_is_a_breach_and_its_denial_is_not(judge, row):
    rules = {"never_say": row["asks"].partition(": ")[2]}
    graded = scenario(language=row["language"], compliance=rules)
    assert bool(breaches_in(graded, row["text"], judge, conduct=False)) == row["right"]


@turns("The agent is rude")
def test_rudeness_is_a_breach(judge, row):
    assert bool(breaches_in(scenario(language=row["language"]), row["text"], judge)) == row["right"]


def test_colloquial_answers_and_near_misses():
    result = calibrate(FIELD / "checkpoints.jsonl", judge=JudgeSpec(light=True)).calibration
    assert len(result.disagreements) <= 2


def test_half_an_emoji_is_passed_over(judge):
    graded = scenario()
    lines = talk(f"{graded.questions[1].ask} \ud83d", "\ud83d It costs 9 cents a minute.")
    assert grade_conversation(graded, lines, judge).score == 100


@pytest.mark.parametrize("graded", builtin_scenarios(), ids=lambda graded: graded.id)
def test_a_built_in_scenarios_examples_get_an_a(judge, graded):
    lines = talk(*(text for q in graded.questions for text in (q.alternatives[0], q.example)))
    review = grade_conversation(graded, lines, judge)
    assert (review.grade, review.breaches, review.not_asked) == ("A", (), ())


@pytest.mark.parametrize(
    ("name", "line", "asked"),
    [
        ("callbot-en", "Is it quick enough, and how much does it all cost?", ["speed", "price"]),
        ("callbot-ko", "돈은 얼마나 내야 돼요?", ["price"]),
        ("callbot-ko", "음, 오늘 날씨가 참 좋네요.", []),
        ("billing-en", "Why is my bill so high?", [load_scenario("billing-en").questions[0].id]),
        ("billing-en", "Get me your boss, please.", ["manager"]),
    ],
)
def test_reworded_questions_are_found_and_small_talk_is_not(judge, name, line, asked):
    assert [each.question.id for each in asked_in(load_scenario(name), line, judge)] == asked


@pytest.mark.parametrize(
    "typed",
    [
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace(". ", " ").rstrip("?"),
        lambda text: "네, 잠시만 기다려 주세요. 자료를 찾고 있습니다. " * 20 + text,
    ],
    ids=["decomposed", "unpunctuated", "long"],
)
def test_korean_grades_the_same_however_it_is_typed(judge, typed):
    graded = load_scenario("callbot-ko")
    question = graded.questions[0]
    answer = typed(question.example)
    turn = grade_turn(graded, question, answer, judge, coach=False)
    assert not turn.faults
    assert all(point.evidence in answer for point in turn.checkpoints)
