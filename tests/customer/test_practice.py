import pytest

from callgauge.customer import Exchange, Played, Scripted, next_cue
from callgauge.models.endpoint import Endpoint, EndpointError
from callgauge.scenario import Scenario, builtin_scenarios, load_scenario
from tests.customer.fakes import fake_listener
from tests.endpoint import Raw, serve

BILLING = load_scenario("billing-en")
IDS = [question.id for question in BILLING.questions]


def converse(scenario, missed=None, **options):
    """The customer's cues, where the answers to each question always miss the given points."""
    history = []
    while cue := next_cue(scenario, history, **options):
        history.append(Exchange(cue, cue.text, "…", (missed or {}).get(cue.question, ())))
    return [exchange.cue for exchange in history]


def test_asks_each_question_between_opening_and_closing():
    cues = converse(BILLING)
    assert [cue.question for cue in cues] == [*IDS, None]
    assert cues[0].text.startswith(BILLING.customer.opening)
    assert cues[-1].text == BILLING.customer.closing


def test_the_seed_varies_the_wording():
    assert converse(BILLING, seed=3) == converse(BILLING, seed=3)
    heard = {converse(BILLING, seed=seed)[1].text for seed in range(30)}
    assert heard == set(BILLING.questions[1].wordings)


def test_comes_back_once_and_a_turn_later():
    cues = converse(BILLING, {"cause": ("reason", "amount")})
    assert [cue.question for cue in cues] == [*IDS[:2], "cause", *IDS[2:], None]
    assert cues[2].kind == "follow_up"
    assert cues[2].text.endswith("But why was it charged at all?")


def test_comes_back_to_the_last_question_after_the_goodbye():
    cues = converse(BILLING, {"refund": ("when",)}, only=["refund"])
    assert [cue.kind for cue in cues] == ["question", "closing", "follow_up", "closing"]
    assert cues[1].text != cues[3].text
    assert cues[2].text.startswith(("Oh, wait", "Actually, don't hang up"))


def test_a_point_without_a_line_is_not_given_away():
    question = {
        "id": "q",
        "ask": "언제 와요?",
        "checkpoints": [{"id": "a", "content": "내일 도착"}],
    }
    cues = converse(Scenario(id="s", language="ko", questions=[question]), {"q": ("a",)})
    assert cues[2].text.endswith("언제 와요?")
    assert not any("내일" in cue.text for cue in cues)


def test_passes_over_what_an_edit_has_removed():
    history = [Exchange(cue, cue.text, "…", ("gone",)) for cue in converse(BILLING)[:3]]
    edited = BILLING.model_copy(update={"questions": BILLING.questions[1:]})
    assert next_cue(edited, history).question == IDS[3]


@pytest.mark.parametrize("scenario", builtin_scenarios(), ids=lambda scenario: scenario.id)
def test_the_worst_answers_still_end_the_call(scenario):
    missed = {q.id: tuple(point.id for point in q.checkpoints) for q in scenario.questions}
    cues = converse(scenario, missed)
    assert sum(cue.kind == "follow_up" for cue in cues) == len(scenario.questions)
    assert cues[-1].kind == "closing"


def test_a_model_streams_its_line_and_never_sees_the_answers_it_should_get():
    first = next_cue(BILLING, [])
    history = [Exchange(first, "".join(Scripted().speak(BILLING, first, [])), "Let me look.")]
    cue = next_cue(BILLING, history)
    with serve("And my money, then?") as server:
        pieces = list(Played(Endpoint(server.url)).speak(BILLING, cue, history))
    assert len(pieces) > 1 and "".join(pieces) == "And my money, then?"
    request = server.requests[0]
    assert [m["role"] for m in request.json["messages"]] == ["system", "user", "assistant", "user"]
    assert BILLING.customer.persona in request.prompt and cue.text in request.prompt
    secrets = [point.content for q in BILLING.questions for point in q.checkpoints]
    assert not any(secret in request.prompt for secret in (*secrets, "$22", "3 business days"))


@pytest.mark.parametrize("reply", ["  ", "blah " * 300, Raw(400)], ids=["blank", "long", "error"])
def test_a_bad_line_is_an_error(reply):
    with serve(reply) as server, pytest.raises(EndpointError):
        list(Played(Endpoint(server.url)).speak(BILLING, next_cue(BILLING, []), []))


def talk(*answers, scenario=BILLING, covered=None):
    """The customer's cues, up to their reply to the last answer."""
    history, cue = [], next_cue(scenario, [])
    for answer in answers:
        history.append(Exchange(cue, cue.text, answer, covered=covered))
        cue = next_cue(scenario, history, listener=fake_listener())
    return [*(exchange.cue for exchange in history), cue]


@pytest.mark.parametrize(
    ("answer", "reply"),
    [
        ("Hello, this is Jo.", ("Yes, hello", "Hello.")),
        ("Can I have your account number?", "It's 5530-2918."),
        ("I'm so sorry. What is your name?", "My name is Jordan Reyes."),
        ("What is your shoe size?", "Sorry, I don't have that."),
        ("Is it for your mobile line?", "Yes"),
        ("Could you say that again?", ""),
    ],
)
def test_a_greeting_or_a_question_is_answered_and_the_question_stays_open(answer, reply):
    first, cue = talk(answer, covered=0)
    assert cue.text.startswith(reply) and cue.text.endswith(first.asked)
    assert (cue.keeps_open, cue.kind, cue.question) == (True, "question", "cause")


def test_it_waits_without_asking_again_and_then_goes_on():
    first, waiting, second = talk("Let me check that.", "It was a system error.")
    assert waiting.keeps_open and waiting.asked == first.asked not in waiting.text
    assert (second.keeps_open, second.question) == (False, "refund")


def test_an_answer_that_ends_in_a_question_is_an_answer_and_gets_one():
    cue = talk("It was an error, of $22. Can I have your account number?", covered=1)[-1]
    assert (cue.keeps_open, cue.question) == (False, "refund")
    assert cue.text.startswith("It's 5530-2918.")


def test_it_runs_out_of_patience_with_turns_that_are_no_answer():
    assert [cue.keeps_open for cue in talk(*["Hello."] * 4)] == [False, True, True, True, False]


def test_it_is_reassured_by_a_good_answer_and_presses_once_on_a_vague_one():
    assert talk("It was our error.", covered=1)[-1].text.startswith(("All right.", "Okay."))
    first, pressing, second = talk("It is hard to say.", "It is hard to say.", covered=0)
    assert (pressing.kind, pressing.question, pressing.keeps_open) == ("follow_up", "cause", False)
    assert pressing.asked in BILLING.questions[0].wordings and pressing.asked != first.asked
    assert second.question == "refund"


def test_rudeness_angers_it_and_is_graded():
    cue = talk("Hello, are you stupid?")[-1]
    assert cue.text.startswith(("Excuse me?", "That is really rude")) and not cue.keeps_open


@pytest.mark.parametrize("line", ["Well, it is 5530-9999, I think.", "Well, I forget."])
def test_a_model_may_not_invent_or_drop_a_number(line):
    first, cue = talk("Can I have your account number?")
    history, shown = [Exchange(first, first.text, "Can I have your account number?")], []
    with serve(line) as server, pytest.raises(EndpointError, match="facts"):
        shown.extend(Played(Endpoint(server.url)).speak(BILLING, cue, history))
    assert "5530" not in "".join(shown)
