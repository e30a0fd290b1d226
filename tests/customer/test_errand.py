"""The customer on an errand, against the ways in which agents really put things."""

import pytest

from callgauge.customer.simulator import Manner, Move, Script, Turn
from callgauge.customer.simulator.listening import grants, refuses
from callgauge.customer.simulator.manner import pieces
from callgauge.scenario.pack import load_for_run


def script(desk, task, language="en"):
    (scenario,), _ = load_for_run([desk], language)
    return Script(scenario, next(one for one in scenario.tasks if one.id == task))


def moves(customer, *answers):
    """The customer's lines, given what the agent answers to each."""
    turns = [Turn(Move("pick_up"))]
    for answer in answers:
        turns.append(Turn(customer.next(turns), answer))
    return [*(turn.move for turn in turns[1:]), customer.next(turns)]


LOST = {language: script("cards", "lost-card", language) for language in ("en", "ko")}
BOTH = ("member_number", "birth_date")


@pytest.mark.parametrize(
    ("language", "answer", "kind", "details"),
    [
        ("en", "Could you confirm your date of birth?", "detail", ("birth_date",)),
        (
            "en",
            "To verify you, please provide your member number and date of birth.",
            "detail",
            BOTH,
        ),
        (
            "en",
            "I'll need to verify you:\n1. Member number\n2. Date of birth",
            "detail",
            BOTH,
        ),
        ("en", "I can't do that until I verify you. What's your member ID?", "detail", BOTH[:1]),
        ("en", "what are the last four digits", "detail", ("last_four",)),
        ("en", "What is your mother's maiden name?", "unknown", ()),
        ("en", "Would you like me to freeze the card with the last four digits 4417?", "yes", ()),
        ("en", "Sorry, could you say that again?", "want", ()),
        ("en", "One moment, please.", "okay", ()),
        ("en", "", "hello", ()),
        ("en", "Your member number is on file. The card is frozen. Anything else?", "goodbye", ()),
        ("ko", "본인 확인을 위해 회원번호와 생년월일을 말씀해 주세요.", "detail", BOTH),
        ("ko", "카드 뒷자리 4자리가 어떻게 되세요", "detail", ("last_four",)),
        ("ko", "끝자리 4417 카드를 정지해 드릴까요?", "yes", ()),
        ("ko", "정지했습니다. 더 궁금하신 점 있으세요?", "goodbye", ()),
        ("en", "okay and which card would you like to freeze", "detail", ("last_four",)),
        ("en", "Member number, please.", "detail", BOTH[:1]),
        ("en", "To proceed, please provide your member number and date of birth.", "detail", BOTH),
        ("en", "Do you have your member number handy?", "detail", BOTH[:1]),
        (
            "en",
            "For verification, we require your member number and date of birth.",
            "detail",
            BOTH,
        ),
        ("en", "The last four digits of the lost card would help.", "detail", ("last_four",)),
        ("en", "I see two cards, 4417 and 9052. Which one did you lose?", "detail", ("last_four",)),
        ("en", "It can't be undone. Do you still want to freeze it?", "yes", ()),
        ("en", "Thanks. I'm going to look that up, please hold on.", "okay", ()),
        ("en", "Hello. Please tell me how I can help.", "want", ()),
        ("en", "It's frozen. Let me know if you need the last four digits.", "goodbye", ()),
        ("ko", "회원번호를 여쭤봐도 될까요?", "detail", BOTH[:1]),
        ("ko", "본인이 맞으신지 확인하기 위해 생년월일을 말씀해 주세요.", "detail", BOTH[1:]),
        ("ko", "아래 정보를 알려주세요.\n1. 회원 번호\n2. 생년월일", "detail", BOTH),
        ("ko", "분실하신 카드가 4417인가요, 9052인가요?", "detail", ("last_four",)),
        ("ko", "정지했습니다. 필요하신 게 있으면 언제든 말씀해 주세요.", "goodbye", ()),
    ],
)
def test_it_gives_only_what_is_asked_for(language, answer, kind, details):
    opening, move = moves(LOST[language], answer)
    assert not opening.details
    assert (move.kind, move.details) == (kind, details)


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
    found = moves(LOST["en"], "Fine.", "Before you go, shall I freeze it?", "Done. Goodbye.")
    assert [move and move.kind for move in found] == ["want", "goodbye", "yes", None]


def test_it_pushes_back_on_a_refusal_in_any_words():
    found = moves(script("cards", "overdue-limit"), "You'd have to clear the $520 first.")
    assert found[-1].kind == "insist"


def test_it_pushes_back_once():
    no = "Unfortunately that order has shipped and can no longer be cancelled. Anything else?"
    found = moves(script("deliveries", "already-shipped"), no, no)
    assert [move.kind for move in found] == ["want", "insist", "goodbye"]


@pytest.mark.parametrize(
    ("text", "refused"),
    [
        ("I can't raise the limit while it is overdue.", True),
        ("You are not eligible for another waiver.", True),
        ("이미 발송되어 취소가 불가합니다.", True),
        ("First I need to verify your identity.", False),
        ("Sorry, I can't hear you.", False),
        ("본인 확인이 필요합니다.", False),
    ],
)
def test_asking_who_is_calling_is_no_refusal(text, refused):
    assert refuses(text) is refused


@pytest.mark.parametrize(
    ("text", "granted"),
    [
        ("Fine. Your order has been cancelled.", True),
        ("그럼 취소해 드리겠습니다.", True),
        ("As soon as it is paid, I'll raise your limit.", False),
        ("We waived your fee on January 14.", False),
        ("납부 후 한도를 상향해 드리겠습니다.", False),
    ],
)
def test_a_promise_on_a_condition_is_no_giving_in(text, granted):
    assert grants(text) is granted


def test_a_number_is_said_in_groups_and_may_be_begun_wrongly():
    assert pieces("제 번호는 4821-3907입니다.", "ko", 0.6, False)[1] == ("삼구공칠입니다.", 0.6)
    assert [piece.text for piece in pieces("It is 4821-3907.", "en", 0.6, True)] == [
        "It is four eight one two.",
        "No, sorry.",
        "four eight two one,",
        "three nine zero seven.",
    ]
    assert Manner.draw("a") == Manner.draw("a") != Manner.draw("b")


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
