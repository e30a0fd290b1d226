import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from callgauge.language.numbers import (
    find_values,
    mentions,
    numbers_in,
    remembering_values,
    spoken_form,
)

quick = settings(derandomize=True, deadline=None, max_examples=150, database=None)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("오만 이천 원입니다", ["52000"]),
        ("요금은오만이천원입니다", ["52000"]),
        ("5만 2천원", ["52000"]),
        ("5만 2,000원", ["52000"]),
        ("52,000원", ["52000"]),
        ("５２０００", ["52000"]),
        ("오만이에요", ["50000"]),
        ("만 원이요", ["10000"]),
        ("이만 원", ["20000"]),
        ("1.5억", ["150000000"]),
        ("삼만 원 아니 오만 원", ["30000", "50000"]),
        ("영 점 팔 초", ["0.8"]),
        ("세 개하고 스물다섯 명", ["3", "25"]),
        ("십오일 걸려요", ["15"]),
        ("삼일 걸려요", ["3"]),
        ("3일 이내", ["3"]),
        ("공일공 일이삼사 오육칠팔이요", ["01012345678"]),
        ("010-1234-5678", ["01012345678"]),
        ("이천이십칠 년 삼월 이십일 일", ["2027-03-21"]),
        ("삼월 이십일에", ["--03-20"]),
        ("시월 구일", ["--10-09"]),
        ("2027. 3. 4.", ["2027-03-04"]),
        ("오후 세 시 반에", ["15:30"]),
        ("열두 시 십 분", ["12:10"]),
        ("두 시간", ["2"]),
        ("fifty-two thousand", ["52000"]),
        ("two hundred and five", ["205"]),
        ("twelve hundred", ["1200"]),
        ("one point two five", ["1.25"]),
        ("2.5 million", ["2500000"]),
        ("four double five oh one", ["45501"]),
        ("twelve dollars and fifty cents", ["12.5"]),
        ("$12.50", ["12.5"]),
        ("100-200 dollars, $5k or half a million", ["100", "200", "5000", "500000"]),
        ("(415) 555-0123", ["4155550123"]),
        ("만 19세, 1조 2천억 원", ["19", "1200000000000"]),
        ("일곱 개", ["7"]),
        ("minus five", ["-5"]),
        ("March fourth, twenty twenty-seven", ["2027-03-04"]),
        ("the twenty-first of May", ["--05-21"]),
        ("March 4, 2027 at 3:30 pm", ["2027-03-04", "15:30"]),
        ("at 430 in the afternoon, or 1015 pm", ["16:30", "22:15"]),
        ("I paid 500 in the morning", ["500"]),
        ("three thirty p.m.", ["15:30"]),
        ("quarter to four", ["03:45"]),
        ("12 am", ["00:00"]),
    ],
)
def test_values(text, values):
    assert [value.value for value in find_values(text)] == values
    assert [value.value for value in find_values(unicodedata.normalize("NFD", text))] == values


@pytest.mark.parametrize(
    "text",
    [
        "이 사과는 오늘 구매했어요",
        "네, 이번 일은 사원이 공원에서 구분해요",
        "이 일이 이사 때문에 사이가",
        "만일 천사가 오면 천만에요",
        "잠시만요 한번 조사해 볼게요 이만 끊을게요",
        "네 번호는 그 이상이에요",
        "Oh, one moment, no one has won. First, someone is often gone.",
    ],
)
def test_ordinary_words_are_not_numbers(text):
    assert find_values(text) == ()


@pytest.mark.parametrize(
    ("text", "expected", "found"),
    [
        ("오만 이천 원", 52000, True),
        ("52,000원", "오만 이천 원", True),
        ("14일", 4, False),
        ("fourteen", 4, False),
        ("4.5", 4, False),
        ("오만 이천 원", 2000, False),
        ("one two three four", 4, False),
        ("twelve thirty-four", "1234", True),
        ("공일공에 천이백삼십사에 오육칠팔", "010-1234-5678", True),
        ("공일공 일이삼사 오육칠구", "010-1234-5678", False),
        ("3월 4일", "2027-03-04", True),
        ("2026년 3월 4일", "2027-03-04", False),
        ("3월 4일", 4, True),
        ("세 시 반", "15:30", True),
        ("오전 세 시 반", "15:30", False),
        ("anything", "no value", False),
    ],
)
def test_mentions(text, expected, found):
    assert mentions(text, expected) is found


@pytest.mark.parametrize(
    ("language", "text", "spoken"),
    [
        ("ko", "52,000원입니다", "오만 이천 원입니다"),
        ("ko", "010-1234-5678로", "공일공, 일이삼사, 오육칠팔로"),
        ("ko", "2027-06-10", "이천이십칠 년 유월 십 일"),
        ("ko", "10월 3일 3시 5분", "시월 삼 일 세 시 오 분"),
        ("ko", "3개월 동안 3개, 20명", "삼 개월 동안 세 개, 스무 명"),
        ("ko", "0.8초, 3.5%", "영 점 팔 초, 삼 점 오 퍼센트"),
        ("ko", "1만 5천원", "만 오천 원"),
        ("ko", "뒷자리는 1204예요", "뒷자리는 일이공사예요"),
        ("en", "$1,250.05", "one thousand two hundred fifty dollars and five cents"),
        ("en", "Call 555-0142.", "Call five five five, zero one four two."),
        ("en", "2027-03-04", "March fourth, twenty twenty-seven"),
        ("en", "at 15:05", "at three oh five PM"),
        ("en", "at 9.30 a.m.", "at nine thirty a.m."),
        ("en", "7- 23", "seven twenty-three"),
        ("en", "3-5 days, 20% off", "three to five days, twenty percent off"),
        ("en", "ending in 4821", "ending in four eight two one"),
    ],
)
def test_spoken_form(language, text, spoken):
    assert spoken_form(text, language) == spoken


@pytest.mark.parametrize("language", ["en", "ko"])
@pytest.mark.parametrize("dash", ["- ", " -", " - ", "  -  ", "– ", " – "])
@pytest.mark.parametrize(
    "plain",
    [
        *("3~5", "5~10", "12~24", "0~100", "1.5~2.5", "1,000~2,000", "500~1000", "2021~2024"),
        *("555-0142", "555-1234", "1588-0000", "010-1234-5678", "(415) 550-1230", "2027-03-04"),
    ],
)
def test_spaces_round_a_dash_change_neither_a_range_nor_a_code(plain, dash, language):
    spaced = plain.replace("-", dash).replace("~", dash)
    assert spoken_form(spaced, language) == spoken_form(plain, language)


@pytest.mark.parametrize(
    ("language", "text", "spoken"),
    [
        ("en", "3- 5", "three to five"),
        ("ko", "3- 5일", "삼에서 오 일"),
        ("en", "700- 23", "seven hundred twenty-three"),
        ("en", "open 9 - 5", "open nine to five"),
        ("en", "-3 or -5", "minus three or minus five"),
        ("en", "3, -5", "three, minus five"),
        ("ko", "-3도", "마이너스 삼 도"),
        ("en", "555-0142 - 24 hours", "five five five, zero one four two - twenty-four hours"),
    ],
)
def test_a_dash_between_figures(language, text, spoken):
    assert spoken_form(text, language) == spoken


@quick
@given(st.integers(0, 10**12), st.sampled_from([("ko", "원"), ("en", " dollars")]))
def test_a_spoken_amount_is_read_back(amount, voice):
    language, unit = voice
    assert numbers_in(spoken_form(f"{amount:,}{unit}", language)) == {amount}


@quick
@given(st.dates().filter(lambda date: date.year > 1900), st.sampled_from(["ko", "en"]))
def test_a_spoken_date_is_read_back(date, language):
    written = date.replace(year=1904 + date.year % 48 * 4).isoformat()
    assert [value.value for value in find_values(spoken_form(written, language))] == [written]


@quick
@given(
    st.text("0123456789,.:-$% 일이삼공십백만억점원월시", max_size=40), st.sampled_from(["ko", "en"])
)
def test_any_text_is_read_and_no_figure_is_left_unspoken(text, language):
    assert all(0 <= value.start < value.end <= len(text) for value in find_values(text))
    assert not any(character.isdigit() for character in spoken_form(text, language))


def test_values_are_remembered_only_within_a_conversation():
    text = "It is 52,000 won."
    with remembering_values():
        inside = find_values(text)
        assert find_values(text) is inside
    assert find_values(text) == inside
    assert find_values(text) is not inside
