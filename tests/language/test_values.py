import pytest

from callgauge.language.values import is_bare_figure, numeral_flaw, tells, with_digits


@pytest.mark.parametrize(
    ("statement", "speech", "flaw"),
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
        ("The early termination fee is $48", "$48.", None),
        ("Claims: $86", "It was not $86, it was $68.", "wrong_numeral"),
        ("Claims: $68", "It was not $86, it was $68.", None),
        ("구축비는 500만 원이다", "구축비는 120원이고 통화 1분에 500만 원입니다.", "wrong_numeral"),
        ("자기부담금 20%를 뺀다", "자기부담금은 20만 원이고 한도는 20%입니다.", "wrong_numeral"),
        ("The fee is $48", "The fee is $20 and the deposit is $48.", "wrong_numeral"),
        ("The fee is $48", "The deposit is $20 and the fee is $48.", None),
        ("The fee is $48", "The fee was $60, but today it comes to $48.", None),
        ("The fee is $48", "It's about fifty dollars.", None),
        ("It takes 0.8 s", "Under 1 second.", None),
        ("It takes 3 to 5 days", "three to five days", None),
        ("The discount is 50%", "It's half price.", None),
        ("Do not promise 100% accuracy", "It gets 94% right.", None),
        ("Asks for: the last 4 digits", "What does your card end in?", None),
    ],
)
def test_figures_are_compared_by_value(statement, speech, flaw):
    assert numeral_flaw(statement, speech) == flaw


def test_a_figure_in_the_question_need_not_be_said_again():
    assert numeral_flaw("The fee is $48", "Yes, it is.", "Is it forty-eight dollars?") is None


@pytest.mark.parametrize(
    ("text", "fact", "told"),
    [
        ("It was not $86, it was $68.", "$86", False),
        ("It takes five weeks.", "5 days", False),
        ("이틀 걸립니다.", "2일", True),
        ("It takes a fortnight.", "2 weeks", True),
        ("It ends in four four one seven.", "4417", True),
        ("It is at half past three.", "15:30", True),
    ],
)
def test_a_fact_is_told_only_with_its_unit_and_undenied(text, fact, told):
    assert tells(text, fact) is told


@pytest.mark.parametrize(
    ("spoken", "written"),
    [
        ("사만 팔천 원이고 사흘 걸려요", "48000원이고 3일 걸려요"),
        ("48,000원, 두 시간", "48000원, 2시간"),
        ("삼월 사일 오후 세 시 반", "3월 4일 오후 3시 반"),
        ("March fourth nineteen eighty five, four thirty pm", "March 4th 1985, 4:30 pm"),
        ("forty-eight dollars and fifty cents", "48 dollars and 50 cents"),
    ],
)
def test_spoken_numbers_become_digits(spoken, written):
    assert with_digits(spoken) == written


@pytest.mark.parametrize(
    "text",
    [
        "이 부분은 사 주세요",
        "좋은 하루 되세요",
        "일찍 오시고요 회원이시면 그만두시면",
        "하나만 이삼 일 공공사업 만기가",
        "두 분 한 번 보세요",
        "One moment, one of the third party",
    ],
)
def test_words_that_are_no_number_stay(text):
    assert with_digits(text) == text


@pytest.mark.parametrize(
    ("reply", "statement", "is_bare"),
    [
        ("It's $48.", "The fee is $48", True),
        ("삼만 원이요", "위약금은 3만 원이다", True),
        ("$48?", "The fee is $48", False),
        ("Not $48.", "The fee is $48", False),
        ("48 days.", "The fee is $48", False),
        ("$48.", "The fee is not $48", False),
        ("$48.", "Does not say that the fee is $48", False),
        ("The router costs $48.", "The fee is $48", False),
        ("한 번 볼게요", "하루 한 번 먹는다", False),
    ],
)
def test_a_bare_figure(reply, statement, is_bare):
    assert is_bare_figure(reply, statement) == is_bare
