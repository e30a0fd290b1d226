from dataclasses import replace

import pytest

from callgauge.call import Call, Count, Span, Track, Word, spans
from callgauge.language.phrases import load_phrases
from callgauge.timing.measure import measure
from callgauge.timing.signals import find_signals

GREETING = (0, 2, "무엇을 도와드릴까요?")
ASKED = (3, 5, "카드 분실 신고 하려고요")


def call_of(customer, agent):
    tracks = [
        Track(spans.merge(said[:2] for said in side), tuple(Word(*said) for said in side))
        for side in (customer, agent)
    ]
    return Call("a", max(said[1] for said in customer + agent) + 2, *tracks)


def signals_of(call):
    found = find_signals(call, measure(call).events, load_phrases())
    return [(signal.kind, signal.start_s, signal.after) for signal in found]


@pytest.mark.parametrize(
    ("customer", "agent", "expected"),
    [
        pytest.param(
            [(0.5, 1, "여보세요"), (3, 3.5, "여보세요?"), (8, 8.5, "네 여보세요")],
            [(5, 7, "무엇을 도와드릴까요?")],
            [],
            id="the opening greeting",
        ),
        pytest.param(
            [ASKED, (9, 9.6, "여보세요?")],
            [GREETING, (11, 13, "접수했습니다")],
            [("hello", 9, "no_response")],
            id="hello into silence",
        ),
        pytest.param(
            [(3, 3.5, "Hello"), (8, 8.5, "Hello?")],
            [GREETING],
            [("hello", 8, "no_response")],
            id="a greeting that got no answer",
        ),
        pytest.param(
            [ASKED, (10.5, 11.5, "상담원 바꿔 주세요")],
            [GREETING, (7.6, 10, "다시 말씀해 주세요")],
            [("human_request", 10.5, "slow_response")],
            id="a slow reply",
        ),
        pytest.param(
            [(2, 3.5, "잠깐만요 주소 변경이요"), (11, 12, "주소 변경이요")],
            [(0, 10, "이번 달 혜택을 안내해 드립니다")],
            [("repeat", 11, "ignored_barge_in")],
            id="an ignored barge-in",
        ),
        pytest.param(
            [(2.5, 2.7, "네"), (6.5, 6.7, "네")],
            [(0, 2, "진행할까요?")],
            [("repeat", 6.5, "no_response")],
            id="a missed yes",
        ),
        pytest.param(
            [(2, 2.3, "네"), (6, 6.3, "네")], [(0, 9, "긴 안내입니다")], [], id="backchannels"
        ),
        pytest.param(
            [(3, 3.6, "3월이요"), (4.8, 5.8, "아니 4월이요")],
            [GREETING, (6.5, 8, "알겠습니다")],
            [("correction", 4.8, None)],
            id="a repair after a pause",
        ),
        pytest.param(
            [(3, 3.6, "4월이요"), (5.8, 6.8, "아니 4월이요")],
            [GREETING, (4.2, 5.4, "3월 맞으세요?")],
            [("repeat", 5.8, "response")],
            id="correcting the agent",
        ),
    ],
)
def test_signals_and_their_causes(customer, agent, expected):
    assert signals_of(call_of(customer, agent)) == expected


def test_signals_end_at_a_transfer():
    call = call_of([ASKED, (20, 21, "여보세요?")], [GREETING])
    assert signals_of(replace(call, transfer_s=8.0)) == []


def test_rates_count_calls_and_need_words():
    call = call_of([ASKED, (9, 10, "여보세요?"), (14, 15, "여보세요?")], [GREETING])
    counts = measure(call, trouble=True).metrics.counts
    assert (counts["hello_rate"], counts["repeat_rate"]) == (Count(1, 1), Count(0, 1))
    wordless = replace(call, customer=Track((Span(3, 5),)))
    assert "hello_rate" not in measure(wordless, trouble=True).metrics.counts
    assert "hello_rate" not in measure(call, all_words=False, trouble=True).metrics.counts
