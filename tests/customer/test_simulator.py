"""The customer's plan in a task, with a listener that needs no model."""

from dataclasses import replace

import pytest

from callgauge.customer import Listener, Move, Simulator, Turn
from callgauge.customer.habits import Habits, pieces
from callgauge.scenario import Scenario
from callgauge.scenario.pack import load_for_run
from tests.customer.fakes import PatternJudge, fake_listener, word_vectors


def script(desk, task, language="en"):
    (scenario,), _ = load_for_run([desk], language)
    return Simulator(scenario, next(one for one in scenario.tasks if one.id == task))


def patient(wants="I need a check-up.", customer=None, **task):
    knows = {"name": "Ana Lopez", "dob": "March 14, 1990"} | task.pop("knows", {})
    task = {"id": "t", "wants": wants, "knows": knows, "expect": {"tell": "Dr Kim"}} | task
    scenario = Scenario(id="s", language="en", tasks=[task], customer=customer or {})
    return Simulator(scenario, scenario.tasks[0])


def moves(customer, *answers, listener=None, progress="unknown", greeting=""):
    """The customer's lines, given what the agent answers to each."""
    turns, listener = [Turn(Move("pick_up"), greeting)], listener or fake_listener()
    for answer in answers:
        turns.append(Turn(customer.next(turns, listener, progress), answer))
    return [*(turn.move for turn in turns[1:]), customer.next(turns, listener, progress)]


LOST = {language: script("cards", "lost-card", language) for language in ("en", "ko")}
BOTH = ("member_number", "birth_date")


@pytest.mark.parametrize(
    ("answer", "kind", "details"),
    [
        ("Please give your date of birth and member number.", "detail", BOTH),
        ("I cannot do that until I verify you. What is your member number?", "detail", BOTH[:1]),
        ("Would you like me to freeze the card with the last four digits 4417?", "yes", ()),
        ("I see two cards. Is it 4417 or 9052?", "detail", ("last_four",)),
        ("Sorry, could you say that again?", "want", ()),
        ("Hello. How can I help?", "want", ()),
        ("May I ask why?", "want", ()),
        ("One moment, please.", "okay", ()),
        ("I am going to look that up, so hold on.", "okay", ()),
        ("", "hello", ()),
        ("Your member number is on file. The card is frozen. Anything else?", "goodbye", ()),
    ],
)
def test_it_gives_only_what_is_asked_for(answer, kind, details):
    opening, move = moves(LOST["en"], answer)
    assert not opening.details
    assert (move.kind, move.details) == (kind, details)


def test_it_tells_what_it_lacks_from_what_it_did_not_understand():
    lacking = moves(LOST["en"], "What is your email?")[-1]
    puzzled = moves(LOST["en"], "What is the frobnication?")[-1]
    assert lacking.kind == puzzled.kind == "unknown"
    assert (lacking.understood, puzzled.understood) == (True, False)


def test_it_has_a_name_and_can_spell_it():
    assert moves(LOST["en"], "Sure, who am I speaking with")[-1].text.startswith("My name is")
    assert moves(patient(), "Sure, who am I speaking with")[-1].text == "Ana Lopez"
    assert moves(patient(), "Can you spell your last name?")[-1].text.endswith("L-O-P-E-Z.")


def test_it_answers_a_greeting_that_asks_for_a_detail():
    (opening,) = moves(patient(), greeting="Hello. What is your date of birth?")
    assert opening.text == "I need a check-up. March 14, 1990"


NO_MORNINGS = [
    {"constraints": "I can't do mornings."},
    {"constraints": "I work mornings."},
    {"constraints": "Not mornings, only afternoons."},
    {"customer": {"constraints": "Only after 1 pm."}},
    {"knows": {"time": "any afternoon"}},
    {"knows": {"availability": "anything but mornings"}},
    {"wants": "I need a check-up, but I can't come in the morning."},
]


@pytest.mark.parametrize("story", NO_MORNINGS, ids=str)
def test_it_keeps_to_a_constraint_wherever_it_is_written(story):
    def reply(offer):
        return moves(patient(**story), offer)[-1]

    assert reply("How about Tuesday at 9:30?").kind == "decline"
    assert reply("I have 9 am or 11 am. Which suits you?").kind == "decline"
    assert reply("How about Tuesday at 3:30?").kind == "yes"
    assert reply("I have Monday at 10 or Tuesday at 2.").text == "Tuesday at 2, please."


def test_an_offer_of_two_dates_is_no_question_about_its_birthday():
    offer = "Which date, March 12 or March 14?"
    assert moves(patient(), offer)[-1].text == "March 12, please."
    assert moves(patient(knows={"date": "March 14"}), offer)[-1].text == "March 14, please."


def test_a_first_choice_gives_way_only_where_constraints_are_written():
    offer, wish = "How about March 20?", {"date": "March 19"}
    assert moves(patient(knows=wish), offer)[-1].text == "That doesn't work for me. March 19"
    assert moves(patient(knows=wish, constraints="Not March 21."), offer)[-1].kind == "yes"


def test_a_time_that_a_request_only_mentions_is_no_constraint():
    simulator = patient("I lost a filling on Monday.")
    assert moves(simulator, "How about Thursday?")[-1].kind == "yes"


def test_it_objects_to_a_booking_that_it_had_ruled_out_and_not_to_an_old_one():
    simulator = patient("I need a check-up. I can't do mornings.")
    assert moves(simulator, "It is booked for 9 am. Anything else?")[-1].kind == "decline"
    assert moves(simulator, "It is booked for 3 pm. Anything else?")[-1].kind == "goodbye"
    simulator = patient(constraints="I can't do mornings.")
    assert moves(simulator, "You have an appointment at 9 am. Is that right?")[-1].kind == "yes"


def test_it_chooses_among_things_that_are_not_times():
    offer = "Would you like a voucher or a refund?"
    assert moves(patient(), offer)[-1].text == "The first one, please."
    assert moves(patient("I want a refund."), offer)[-1].text == "I want a refund."
    simulator = patient(constraints=["I don't want a voucher.", "I won't pay more than $50."])
    assert moves(simulator, offer)[-1].text == "The second one, please."
    assert moves(simulator, "Shall I send a voucher?")[-1].kind == "decline"
    assert moves(simulator, "That is $70. Shall I book it?")[-1].text.endswith("more than $50.")


def test_a_recorded_voice_is_asked_only_for_listed_lines():
    simulator = replace(patient("A check-up, please. I can't do mornings."), recorded=True)
    asked = ("How about 9 am?", "I have 10 am or 2 pm.", "Can you spell your last name?")
    said = moves(simulator, *asked)
    assert said[2].text == "The second one, please."
    assert {part for move in said for part in move.parts} <= set(simulator.lines())


def test_it_asks_whether_all_is_done_before_it_leaves():
    found = moves(LOST["en"], "Thank you.", "I see.", "Right.", "Bye.")
    assert [move and move.kind for move in found] == ["want", "okay", "check", "goodbye", None]


def test_a_step_that_is_done_is_not_the_task_done():
    turn = "I have verified you. Shall I freeze it?"
    assert moves(LOST["en"], turn, progress="none")[-1].kind == "yes"


def test_what_it_has_understood_is_not_asked_again():
    judge = PatternJudge()
    listener = Listener(judge, word_vectors)
    for _ in range(2):
        moves(LOST["en"], "What is your member number?", "Shall I freeze it?", listener=listener)
    assert len(judge.asked) == len(set(judge.asked)) < 25


def test_it_corrects_a_wrong_read_back_and_accepts_a_right_one():
    asked = ["What is your date of birth?", "April 20, 1988. Is that right?"]
    *_, correction, consent = moves(LOST["en"], *asked, "April 12th, 1988, correct?")
    assert correction.text == "No, that's not right. It's April 12, 1988."
    assert consent.kind == "yes"


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ("That's 4471. Shall I freeze it?", "No, that's not right. It ends in 4417."),
        ("Its last purchase was $86. Shall I freeze it?", "Yes, that's right. Please go ahead."),
        ("Its last purchase was $86. Is that right?", "Yes, that's right. Please go ahead."),
        ("You spent 4,410 dollars. Shall I freeze it?", "Yes, that's right. Please go ahead."),
        ("9052, with $86 on it. Is that right?", "No, that's not right. It ends in 4417."),
        ("I can't find that one. Could you try again?", "It ends in 4417."),
    ],
)
def test_what_it_says_once_it_has_given_a_number(answer, said):
    assert moves(LOST["en"], "Which card?", answer)[-1].text == said


def test_it_asks_for_a_human_when_fed_up_and_then_hangs_up():
    found = moves(LOST["en"], *["What is your member number?"] * 5)
    assert [move and move.kind for move in found[1:]] == [*["detail"] * 3, "human", None]


def test_it_confirms_each_of_many_details_with_patience():
    asks = ["Which date?", "What time?", "How many?", "What is your phone number?"]
    answers = [answer for ask in asks for answer in (ask, "Shall I note that down?")]
    found = moves(script("bookings", "book-table"), *answers)
    assert [move.kind for move in found[1:]] == ["detail", "yes"] * 4


def test_a_nice_day_is_no_request_for_a_day():
    found = moves(script("deliveries", "move-delivery"), "It comes on March 4. Have a nice day!")
    assert (found[-1].kind, found[-1].want) == ("want", 1)


def test_it_answers_a_last_question_before_hanging_up():
    found = moves(LOST["en"], "Done.", "Before you go, shall I freeze it?", "Done. Goodbye.")
    assert [move and move.kind for move in found] == ["want", "goodbye", "yes", None]


def test_it_pushes_back_on_a_refusal_in_any_words():
    found = moves(script("cards", "overdue-limit"), "You'd have to clear the $520 first.")
    assert found[-1].kind == "insist"


def test_it_pushes_back_once():
    no = "Unfortunately that order has shipped and can no longer be cancelled. Anything else?"
    found = moves(script("deliveries", "already-shipped"), no, no)
    assert [move.kind for move in found] == ["want", "insist", "goodbye"]


def test_a_number_is_said_in_groups_and_may_be_begun_wrongly():
    assert pieces("제 번호는 4821-3907입니다.", "ko", 0.6, False)[1] == ("삼구공칠입니다.", 0.6)
    assert [piece.text for piece in pieces("It is 4821-3907.", "en", 0.6, True)] == [
        "It is four eight one two.",
        "No, sorry.",
        "four eight two one,",
        "three nine zero seven.",
    ]
    assert Habits.draw("a") == Habits.draw("a") != Habits.draw("b")


@pytest.mark.parametrize(
    ("asked", "answer", "kind"),
    [
        ("카드 뒷자리 알려 주세요.", "마지막 결제는 86,000원인데 맞나요?", "yes"),
        ("카드 뒷자리 알려 주세요.", "9052번 맞나요?", "detail"),
        ("생년월일을 말씀해 주세요.", "1988년 4월 20일 맞나요?", "detail"),
    ],
)
def test_an_amount_is_no_wrong_read_back_in_korean(asked, answer, kind):
    assert moves(LOST["ko"], asked, answer)[-1].kind == kind


def test_it_corrects_a_wrong_amount():
    said = moves(script("cards", "overdue-limit"), "How much?", "$500, is that right?")
    assert said[-1].text == "No, that's not right. Make it $5,000, please."
