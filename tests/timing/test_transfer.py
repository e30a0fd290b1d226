"""The bot's figures end at a transfer, and only on good evidence of one."""

from dataclasses import replace

import numpy as np
import pytest

from callgauge import audio
from callgauge.call import spans
from callgauge.sample import RECORDING
from callgauge.speech.activity import detect
from callgauge.timing.measure import measure
from tests.timing.timelines import draw, events

HANDS_OVER = "상담사에게 연결해 드리겠습니다"
NEW_PLAN = "I'm going to transfer you to the new plan."


def call_with(wait=".", said="", then="", **known):
    """The agent's second turn ends at 10 s. Six seconds later, its channel speaks again."""
    customer = "." * 45 + "#" * 12 + "." * 170 + "#" * 12
    agent = "#" * 40 + "." * 25 + "#" * 35 + wait * 60 + "#" * 60 + "." * 28 + "#" * 40
    return draw(customer, agent, replies=["", said, then], **known)


def voiced(call, later_row):
    """The call with sound: the sample's agent, and from 10 s one of the sample's two voices."""
    rows, rate = audio.read(RECORDING, 8000)
    heard = detect(audio.ArrayAudio(*rows, rate))
    voices = [
        np.concatenate([row[round(start * rate) : round(end * rate)] for start, end in side.speech])
        for row, side in zip(rows, heard, strict=False)
    ]
    sound, used = np.zeros(round(call.duration_s * rate), np.float32), 0
    for span in spans.merge(call.agent.speech):
        voice, size = voices[later_row if span.start > 10 else 1], round(span.length * rate)
        sound[round(span.start * rate) :][:size] = np.resize(np.roll(voice, -used), size)
        used += size
    return replace(call, audio=audio.ArrayAudio(np.zeros_like(sound), sound, rate))


@pytest.mark.parametrize(
    "call",
    [
        call_with(transfer_s=10.0),
        call_with("r"),
        call_with("m", HANDS_OVER),
        call_with(".", HANDS_OVER, "전화 바꿨습니다"),
        call_with(".", "Let me transfer you to billing.", "Hi, this is Sam from billing."),
    ],
)
def test_the_bots_figures_end_at_a_transfer(call):
    assert events(call) == [("response", 5.7, 6.5)]
    assert measure(call).transfer_s == 10.0


@pytest.mark.parametrize(
    "call", [call_with("m"), call_with(".", NEW_PLAN, "It is done."), call_with(transfer_s=0.0)]
)
def test_one_weak_sign_drops_nothing_and_is_noted(call):
    result = measure(call)
    assert result.transfer_s is None
    assert result.metrics.samples["response_latency_ms"] == (800, 900)
    assert len(result.notes) == 1


@pytest.mark.parametrize("call", [call_with("m"), call_with(".", NEW_PLAN), call_with("r")])
def test_the_voice_settles_it(call):
    assert measure(voiced(call, later_row=0)).transfer_s == 10.0
    same = measure(voiced(call, later_row=1))
    assert (same.transfer_s, same.notes) == (None, ())


def test_a_bot_that_hands_over_and_is_heard_no_more_has_transferred():
    call = draw(
        "." * 15 + "#" * 12 + "." * 80, "#" * 10 + "." * 25 + "#" * 15, (), ["", HANDS_OVER]
    )
    assert measure(call).transfer_s == 5.0


@pytest.mark.parametrize(
    "call",
    [
        call_with("m", "Let me connect you to an agent.", "Hi, sorry, nobody is free."),
        call_with("r", HANDS_OVER, "지금은 상담사 연결이 어렵습니다. 저는 AI 상담원입니다."),
        call_with(".", NEW_PLAN, "Hey, good news, it went through."),
        call_with(".", "Our team shipped it. Let me look.", "It is in Leeds."),
        draw("." * 15 + "#" * 12 + "." * 80, "#" * 10 + "." * 25 + "#" * 15, (), ["", NEW_PLAN]),
    ],
)
def test_a_call_that_stays_with_the_bot_is_measured_on(call):
    assert measure(call).transfer_s is None


def test_a_handover_in_any_words_is_known_by_the_wait_and_the_introduction():
    call = call_with(".", "A human will be with you shortly.", "Good morning, this is Alex.")
    assert measure(call).transfer_s == 10.0
