import datetime

import pytest

from callgauge.customer.constraints import over_limit
from callgauge.customer.times import whens


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Good morning! How can I help you today?", []),
        ("I have March 12th or March 14th.", ["March 12th", "March 14th"]),
        ("Tuesday, June 30th at 9.45 a.m. Is that right?", ["Tuesday, June 30th at 9.45 a.m."]),
        ("9 am on Monday or 2 pm on Tuesday", ["9 am on Monday", "2 pm on Tuesday"]),
        ("we have monday at nine tuesday at two", ["monday at nine", "tuesday at two"]),
        ("at 9 or 11", ["9", "11"]),
        ("the 12th or the 14th", ["12th", "14th"]),
        ("the first one, for 3 people, at 20 dollars", []),
        ("화요일 오후 2시나 수요일 오전 10시 반", ["화요일 오후 2시", "수요일 오전 10시 반"]),
        ("3일 안에, 두 시간 걸립니다", []),
    ],
)
def test_each_time_is_found_with_its_words(text, words):
    assert [one.words for one in whens(text)] == words


@pytest.mark.parametrize(
    ("offer", "span", "inside"),
    [
        ("10:30", "mornings", True),
        ("3:30", "mornings", False),
        ("eight o'clock", "mornings", True),
        ("evening at 8", "mornings", False),
        ("noon", "mornings", False),
        ("Friday at 9", "Friday afternoons", False),
        ("Friday at 2", "Friday afternoons", True),
        ("Friday", "Friday afternoons", False),
        ("Saturday", "weekends", True),
        ("Wednesday", "Monday to Thursday", True),
        ("at 4", "after 3 pm", True),
        ("3 pm", "before 3", False),
        ("4:15", "between 2 and 5", True),
        ("11 am", "from 2 to 5", False),
        ("March 12", "after March 10", True),
        ("March 10", "after March 10", False),
        ("March 12", "the 12th", True),
        ("오후 4시", "3시 이후", True),
        ("10시", "오전", True),
        ("네 시", "2시부터 5시까지", True),
        ("토요일 2시", "평일", False),
    ],
)
def test_whether_a_time_lies_in_a_span(offer, span, inside):
    assert whens(offer)[0].lies_in(*whens(span)) is inside


def test_a_day_and_a_time_are_shared_along_a_list():
    assert whens("Monday at 9 or 11")[1].lies_in(*whens("Mondays"))
    assert whens("July 17th or July 24th at 10:30 am")[0].lies_in(*whens("mornings"))


def test_a_date_has_a_weekday_once_today_is_known():
    today, (friday,) = datetime.date(2027, 3, 4), whens("Fridays")
    assert not whens("March 19")[0].lies_in(friday)
    assert whens("March 19", today)[0].lies_in(friday)
    assert whens("tomorrow", today)[0].lies_in(friday)


@pytest.mark.parametrize(
    ("limit", "offer", "over"),
    [
        ("I won't pay more than $50.", "That is $65. Shall I?", True),
        ("I won't pay more than $50.", "That is $45, in 90 days.", False),
        ("It must be under $50.", "It is sixty dollars.", True),
        ("I need at least 12 months.", "It lasts 6 months.", True),
        ("5만 원 넘으면 안 돼요.", "7만 원입니다.", True),
    ],
)
def test_an_amount_is_held_against_a_limit(limit, offer, over):
    assert over_limit(limit, offer) is over
