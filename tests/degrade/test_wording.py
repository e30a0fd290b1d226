import pytest

from callgauge.degrade import Degradation, WordAxis, all_axes, reword
from callgauge.language.numbers import find_values
from callgauge.locales import lists

WORD_AXES = [axis for axis in all_axes().values() if isinstance(axis, WordAxis)]
CASES = [
    ("결제일을 4월 15일로 바꿔 주세요.", ["4월 15일"]),
    (
        "제 번호는 공일공 일이삼사 오육칠팔입니다. 주소를 확인해 주세요.",
        ["공일공 일이삼사 오육칠팔"],
    ),
    ("오만 이천 원을 김철수 님 계좌로 보내 주세요", ["오만 이천 원", "김철수"]),
    (
        "Please send $1,250.50 to Sarah Miller from the other account.",
        ["$1,250.50", "Sarah Miller"],
    ),
    ("My number is three five five, oh one three, thanks", ["three five five, oh one three"]),
]


def said(text, *specs, values=(), seed=0):
    return reword(text, Degradation.parse(specs, seed), values=values)


@pytest.mark.parametrize(
    ("text", "values", "wrong"),
    [
        ("4월이요", ["4월"], "3월"),
        ("1월이요", [], "2월"),
        ("칠월에 갈게요", [], "유월"),
        ("4월 15일로 바꿔 주세요", ["--04-15"], "3월 15일"),
        ("만 원만 충전해 주세요", ["10000"], "이만 원"),
        ("내일 두 명이요", ["2"], "한 명"),
        ("010-1234-5678입니다", ["01012345678"], "010-1234-5677"),
        ("이름은 이지아입니다", ["이지아"], "이지우"),
        ("May I come on the 22nd?", [], "21st"),
        ("Make it Friday.", [], "Thursday"),
        ("Send $500 to account 400.", ["500"], "$300"),
        ("It's for Tom", ["Tom"], "Tim"),
    ],
)
def test_repair_says_a_wrong_value_first_and_keeps_the_right_one(text, values, wrong):
    result = said(text, "repair=1", values=values)
    assert result.retracted == (wrong,)
    markers = lists("degrade", "en" if text.isascii() else "ko")["repair"]
    assert text in [result.text.replace(f"{wrong}, {marker} ", "") for marker in markers]


def test_repairs_are_spread_over_the_values_and_then_repeat():
    assert said("4월이요", "repair=3").retracted == ("1월", "2월", "3월")
    assert said("Friday at 3 pm", "repair=2").retracted == ("Thursday", "2 pm")


def test_a_text_with_nothing_to_change_says_so():
    result = said("Cancel  my order.", "repair=1", "white=10")
    assert (result.text, result.unapplied) == ("Cancel  my order.", ("repair",))
    assert said("", "filled_pause=1").unapplied == ("filled_pause",)


@pytest.mark.parametrize("axis", WORD_AXES, ids=lambda axis: axis.name)
@pytest.mark.parametrize(("text", "values"), CASES)
def test_every_axis_changes_the_text_and_none_changes_a_value(axis, text, values):
    for seed, level in enumerate(axis.ladder):
        result = said(text, f"{axis.name}={level}", values=values, seed=seed)
        assert result == said(text, f"{axis.name}={level}", values=values, seed=seed)
        assert result.text != text
        assert all(value in result.text for value in values)
        if axis.name != "repair":
            assert [v.value for v in find_values(result.text)] == [
                v.value for v in find_values(text)
            ]


@pytest.mark.parametrize(("text", "values"), CASES)
def test_all_at_once_leave_the_repair_and_its_values_whole(text, values):
    result = said(text, *(f"{axis.name}={axis.ladder[-1]}" for axis in WORD_AXES), values=values)
    assert result.retracted
    assert all(value in result.text for value in (*values, *result.retracted))


def test_a_share_is_of_the_words_and_a_higher_one_adds_to_a_lower():
    text = "please could you check whether this parcel has already shipped"
    few, many = (said(text, f"filled_pause={share}").text.split() for share in (0.2, 0.5))
    assert (len(few), len(many)) == (12, 15)
    remaining = iter(many)
    assert all(word in remaining for word in few)


@pytest.mark.parametrize(
    ("text", "spec", "result"),
    [
        ("She has a card.", "grammar=1", "She have card."),
        ("계좌에서 송금", "grammar=1", "계좌에 송금"),
        ("Very good!", "mispronunciation=1", ("Bery good!", "Vely good!")),
        ("카드", "mispronunciation=1", ("가드", "카두")),
    ],
)
def test_slips(text, spec, result):
    assert said(text, spec).text in ([result] if isinstance(result, str) else result)
