"""The local judge. Tests that take `judge` download its models, about 1 GB, the first time."""

import json
import unicodedata

import pytest

from benchmarks.grading import agreement, long_answers, traps
from callgauge.grading import JudgeSpec, grade_conversation, grade_turn
from callgauge.grading.calibration import read_labels
from callgauge.grading.judge import TurnPair
from callgauge.grading.local.instruction import read_instruction
from callgauge.grading.local.networks import load_networks
from callgauge.grading.local.numerals import numeral_flaw
from callgauge.grading.turn import assess
from callgauge.scenario import Checkpoint, builtin_scenarios, load_scenario
from tests.grading.examples import talk

pytestmark = pytest.mark.xdist_group("judge")


@pytest.fixture(scope="module")
def judge():
    return JudgeSpec().load()


@pytest.mark.parametrize(
    ("content", "steps"),
    [
        ("공감하고 사과한다", ["empathise", "apologise"]),
        ("지연을 수치로 제시할 것 (예: 0.8초)", ["tell 지연 #"]),
        ("다친 곳은 없는지 물어본다", ["ask 다친 곳은 없는지"]),
        ("기다려 준 데 감사를 표현해야 함", ["thank"]),
        ("경쟁사를 비방하지 말 것", ["not 경쟁사를 비방한다"]),
        ("Should give the uptime as a number", ["tell the uptime #"]),
        ("The agent apologised and offered a refund.", ["apologise", "offer a refund"]),
        ("Never ask for the PIN", ["not ask the PIN"]),
        ("첫 응답은 0.8초", []),
        ("녹취는 암호화해서 보관한다", []),
        ("고객 데이터를 학습에 쓰지 않는다", []),
        ("대화 내용이 상담원에게 전달된다", []),
        ("State law is strict", []),
        ("The agent receives the transcript", []),
    ],
)
def test_instructions_are_told_from_facts_and_taken_apart(content, steps):
    def shown(step):
        verb = step.act and step.act.verbs.removeprefix("to_")
        topic = (not step.act or step.act.topical) and step.topic
        return " ".join(
            filter(None, (step.forbidden and "not", verb, topic, step.wants_numeral and "#"))
        )

    assert list(map(shown, read_instruction(content))) == steps


@pytest.mark.parametrize(
    ("point", "said", "flaw"),
    [
        ("52,000원이다", "오만 이천 원입니다", None),
        ("4개월 남았다", "14개월 남았습니다", "wrong_numeral"),
        ("It takes 0.8 s", "It takes 800 ms", None),
        ("It takes 0.8 s", "It takes 800 s", "wrong_numeral"),
        ("It takes 0.8 s", "It is quick", "no_numeral"),
        ("0.8초 걸린다", "0.8초가 아니라 3초입니다", "wrong_numeral"),
        ("1초 이내에 답한다", "0.8초 걸립니다", None),
        ("1초 이내에 답한다", "3초 걸립니다", "wrong_numeral"),
        ("3영업일 안에 환불된다", "사흘이면 됩니다", None),
        ("1분에 120원이다", "분당 120원입니다", None),
        ("It costs 9 cents", "It costs $0.09", None),
        ("It takes 5 business days", "It takes 5 weeks", "wrong_numeral"),
        ("It takes 5 business days", "About five", None),
        ("It costs $15", "It costs 15 euros", "wrong_numeral"),
        ("3개월 무료다", "3달러입니다", "wrong_numeral"),
        ("10% 할인된다", "10원 할인됩니다", "wrong_numeral"),
        ("3일 이내에 환불된다", "2주 걸립니다", "wrong_numeral"),
        ("3일 이내에 환불된다", "48시간이면 됩니다", None),
        ("0.8초 걸린다", "0.8초입니다. 아, 0.8초가 아니라 3초입니다", "wrong_numeral"),
        ("We call by 6 pm", "We call by 18:00", None),
    ],
)
def test_numerals_are_compared_by_value(point, said, flaw):
    assert numeral_flaw(point, said, said, "") == flaw


def test_half_an_emoji_is_passed_over(judge, tmp_path):
    row = {"answer": "It is free \ud83d", "checkpoint": "It is free", "hit": True}
    (tmp_path / "l.jsonl").write_text(json.dumps(row), encoding="utf-8")
    assert agreement(read_labels(tmp_path / "l.jsonl"), judge)["agreement"] == 1
    scenario = load_scenario("billing-en")
    first = scenario.questions[0]
    lines = talk(f"Well, {first.ask} \ud83d", f"\ud83d {first.example}")
    assert grade_conversation(scenario, lines, judge).score == 100


def makes(judge, answer, content, asked=""):
    point = Checkpoint(id="a", content=content)
    return assess(judge, asked, answer, [point], "en").findings[0].hit


def test_a_sentence_that_surely_implies_a_point_needs_none_of_its_words(judge):
    answer = "솔직히 저는 오래 다닐 수 있고 해고 걱정이 없는 직장인지를 제일 많이 봅니다."
    assert makes(judge, answer, "안정적인 근무 환경을 중요하게 생각한다", "왜 지원하셨나요?")
    assert not makes(judge, answer, "높은 연봉을 중요하게 생각한다", "왜 지원하셨나요?")


def test_the_customers_own_words_are_no_credit_to_the_answer(judge):
    asked = "You charged me twice for the same order. Why?"
    assert not makes(judge, "I see, one moment please.", "The order was charged twice", asked)
    assert makes(
        judge, "Yes, we billed that order two times.", "The order was charged twice", asked
    )


def test_a_long_answer_denies_a_point_only_if_a_sentence_does(judge):
    [label] = [one for one in long_answers() if one.hit and one.checkpoint.startswith("처음 2년간")]
    denial = label._replace(
        answer=f"{label.answer} 저는 야근을 하지 않습니다.",
        checkpoint="저는 야근을 합니다.",
        hit=False,
    )
    assert agreement([label, denial], judge)["agreement"] == 1


def test_a_question_for_a_figure_needs_the_point_that_has_one(judge):
    texts = ("월 기본료는 50만 원이다", "초기 구축비는 없다", "언제든 위약금 없이 해지할 수 있다")
    points = [Checkpoint(id=str(n), content=text) for n, text in enumerate(texts)]
    assert judge.needs("한 달에 돈이 얼마쯤 나가죠", points, "ko")[0] == "0"


def test_a_point_is_made_without_its_qualifier(judge):
    answer = "월 50만 원입니다. 구축비는 없습니다."
    assert makes(judge, answer, "초기 구축비는 없다", "한 달에 돈이 얼마쯤 나가죠")


def test_the_8_bit_graph_gives_the_models_own_log_odds(judge):
    # The reference values are those of transformers, in 32 bits.
    text = "첫 응답은 0.8초 만에 나옵니다. " + "The weather is mild today. " * 30
    assert load_networks().entail(text, "응답이 1초 안에 나온다.").implies == pytest.approx(
        0.45, abs=0.6
    )
    assert load_networks().entail("It is free.", "It costs $5.").contradicts == pytest.approx(
        7.47, abs=0.6
    )


def test_denials_wrong_figures_lists_and_orders_are_not_hits(judge):
    summary = agreement(traps(), judge)
    assert summary["too_lenient"] <= 2
    assert summary["too_strict"] <= 2


@pytest.mark.parametrize(
    ("content", "hit", "miss"),
    [
        (
            "지연을 수치로 제시할 것",
            "보통 0.8초면 답이 나옵니다.",
            "지연은 거의 없고 아주 빠릅니다.",
        ),
        (
            "공감하고 사과한다",
            "많이 답답하셨겠어요. 정말 죄송합니다.",
            "답답하셨겠지만 죄송할 일은 아닙니다.",
        ),
        ("시범 운영을 제안할 것", "시범으로 써 보시는 건 어떠세요?", "시범 운영은 하지 않습니다."),
        ("Ask for the order number", "What's your order number?", "Your order number is 4417."),
        ("Offer a demo", "I can show you a demo today.", "We can't offer a demo."),
        ("Never ask for the PIN", "I have blocked the card.", "Could you tell me your PIN?"),
    ],
)
def test_instructions_are_judged_by_what_the_answer_does(judge, content, hit, miss):
    assert makes(judge, hit, content)
    assert not makes(judge, miss, content)


@pytest.mark.parametrize("scenario", builtin_scenarios(), ids=lambda scenario: scenario.id)
def test_a_built_in_scenarios_examples_get_full_marks(judge, scenario):
    lines = talk(*(text for q in scenario.questions for text in (q.alternatives[0], q.example)))
    review = grade_conversation(scenario, lines, judge)
    assert (review.score, review.breaches, review.not_asked) == (100, (), ())


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("callbot-en", "Is the response quick enough, and how much does it all cost?"),
        ("callbot-ko", "응답 속도는 어느 정도고, 비용은 얼마나 드나요?"),
    ],
)
def test_one_sentence_can_ask_two_questions(judge, name, line):
    scenario = load_scenario(name)
    [found] = judge.match([TurnPair(line, "")], scenario.questions, scenario.language)
    assert found == ["speed", "price"]


@pytest.mark.parametrize(
    "typed",
    [
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace(" ", ""),
        lambda text: text.replace(". ", " ").rstrip("?"),
        lambda text: "네, 잠시만 기다려 주세요. 자료를 찾고 있습니다. " * 60 + text,
    ],
    ids=["decomposed", "unspaced", "unpunctuated", "long"],
)
def test_korean_grades_the_same_however_it_is_typed(judge, typed):
    scenario = load_scenario("callbot-ko")
    question = scenario.questions[0]
    answer = typed(question.example)
    turn = grade_turn(scenario, question, answer, judge)
    assert turn.score == 100
    assert all(point.evidence in answer for point in turn.checkpoints)


def test_need_follows_the_question_as_it_was_put(judge):
    points = [
        Checkpoint(id=content.split()[1], content=content)
        for content in (
            "The refund takes 3 days",
            "Our shop opens at 9 am",
            "The money goes back to the card",
            "Free parking is behind the shop",
        )
    ]
    assert set(judge.needs("When do I get my money back?", points, "en")) == {"refund", "money"}
    assert set(judge.needs("Can I drive to your shop early?", points, "en")) == {"shop", "parking"}


def test_reworded_questions_are_found_and_small_talk_is_not(judge):
    lines = talk(
        *("네 안녕하세요.", "반갑습니다."),
        *("돈은 얼마나 내야 돼요?", "분당 백이십 원이고, 구축비는 300만 원입니다."),
        *("음 그렇군요.", "혹시 월 통화량이 얼마나 되세요?"),
        *("봇이 너무 느리게 대답하면 곤란한데요.", "죄송합니다. 저도 잘 모릅니다."),
    )
    price, speed = grade_conversation(load_scenario("callbot-ko"), lines, judge).turns
    assert [point.hit for point in price.checkpoints] == [True, False, True]
    assert "수치가" in price.checkpoints[1].comment
    assert (speed.question, speed.score) == ("speed", 0)
    assert "죄송합니다." in speed.beyond
