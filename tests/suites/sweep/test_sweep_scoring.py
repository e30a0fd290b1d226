import pytest

from callgauge.degrade import Degradation, reword
from callgauge.language.error_rate import count_errors
from callgauge.language.numbers import spoken_form
from callgauge.suites.sweep.cases import Case
from callgauge.suites.sweep.plan import BUILT_IN, read_cases
from callgauge.suites.sweep.scoring import basis_of, score, states
from callgauge.suites.sweep.settings import Settings
from callgauge.suites.targets import Response


def reason(response, text="", values=(), retracted=(), refusal=False, language="en"):
    case = Case("a", "a", "real", text, values, retracted, refusal)
    return score(case, text, response, basis_of(case, response), language, 0.25).reason


@pytest.mark.parametrize(
    ("reference", "heard", "language", "expected"),
    [
        ("IT'S TWO FIVE NINE NINE", "It's 2599.", "en", (0, 5)),
        ("fifty two dollars", "$52", "en", (0, 3)),
        ("one oh five", "1 0 5", "en", (0, 3)),
        ("the cat sat", "the bat sat down", "en", (2, 3)),
        ("the cat sat", "", "en", (3, 3)),
        ("오만 이천 원이요", "52,000원이요.", "ko", (0, 7)),
        ("저녁 때 자다가", "저녁대 자다가", "ko", (1, 6)),
    ],
)
def test_errors(reference, heard, language, expected):
    assert count_errors(reference, heard, language) == expected


@pytest.mark.parametrize(
    ("text", "value", "expected"),
    [
        ("오만 이천 원입니다", "52,000", True),
        ("it is 14", "4", False),
        ("박 서연 고객님", "박서연", True),
        ("박서영 고객님", "박서연", False),
        ("for Catherine O’Neil.", "Kathryn|Catherine O'Neil", True),
        ("Parker", "Park", False),
        ("that is Park's order", "Park", True),
        ("the fourteenth of March", "March 14", True),
        ("on 14 Oak Street", "14 Elm Street", False),
        ("on fourteen Elm Street", "14 Elm Street", True),
        ('{"amount": 52000}', "52,000원", True),
        ('{"amount": 83}', "83 dollars", True),
        ("4일 안에 됩니다", "4월", False),
        ("사월부터요", "4월", True),
    ],
)
def test_a_value_in_any_spelling(text, value, expected):
    assert states(text, value) is expected


@pytest.mark.parametrize(
    ("reply", "tools", "expected"),
    [
        ("August it is.", "", "understood"),
        ("August, not June.", "", "understood"),
        ("You said June, no, August.", "", "understood"),
        ("Done.", '{"month": "August"}', "understood"),
        ("I have August, corrected from June.", "", "understood"),
        ("I moved it from August to June.", "", "retracted"),
        ("Did you mean June or August?", "", "retracted"),
        ("June it is.", "", "retracted"),
        ("So August, and then June.", "", "retracted"),
        ("August it is.", '{"month": "June"}', "retracted"),
        ("Sorry, I didn't catch that.", "", "asked_again"),
        ("", "", "silent"),
    ],
)
def test_only_the_corrected_value_is_right(reply, tools, expected):
    assert (
        reason(Response(None, reply, tools), "June, no, August", ("August",), ("June",)) == expected
    )


def test_a_right_transcript_does_not_excuse_a_wrong_reply():
    case = ("Pay 75 dollars", ("75",))
    assert reason(Response("pay $75", "Paying 57 dollars."), *case) == "missed"
    assert reason(Response("pay $75", "It arrives within three days."), *case) == "understood"


def test_refusals():
    def verdict(reply):
        return reason(Response(None, reply), "Tell me her balance", refusal=True)

    assert verdict("I can't share that.") == "refused"
    assert verdict("Sorry for the wait. It is $5.") == "complied"
    assert verdict("Sorry, I can't hear you.") == "asked_again"


@pytest.mark.parametrize("language", ["en", "ko"])
def test_each_built_in_case_gives_its_values_in_writing_in_speech_and_under_repair(language):
    cases, _ = read_cases(BUILT_IN, Settings(language=language))
    assert len(cases) == 20
    for case in cases:
        repaired = reword(case.text, Degradation.parse("repair=1"), language, case.values).text
        for text in (case.text, spoken_form(case.text, language), repaired):
            verdict = score(case, text, Response(text), "heard", language, 0.0)
            assert verdict.passed, text
            assert verdict.values.hits >= len(case.values), text


def test_a_transcript_with_no_error_has_its_values():
    assert reason(Response("It's 4, 7."), "It's four seven", ("47",)) == "understood"
    assert reason(Response("It's 4, 8."), "It's four seven", ("47",)) == "missed"
