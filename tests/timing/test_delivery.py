"""Faults of the agent's own speech, as its words and times show them."""

from dataclasses import replace

import pytest

from callgauge.call import Call, Count, Sound, Track, Word, spans
from callgauge.call.events import DELIVERY_KINDS
from callgauge.call.voice import Voice
from callgauge.language.phrases import load_phrases
from callgauge.timing.endings import ending
from callgauge.timing.measure import measure

DEPOT = "Your parcel is at our depot and will go out again on Friday."
QUESTION = "I'm sorry about that. What is your order number?"
OPENING = (("A", 1, "Thanks for calling. How can I help?"), ("C", 1, "My parcel never came to me."))
KOREAN = (("A", 1, "안녕하세요, 무엇을 도와드릴까요?"), ("C", 1, "택배가 아직 안 왔어요."))


def talk(*lines, opening=OPENING, after_s=2.0, **known):
    """A call from each line's side, the silence before it and its words. A line lasts 2 s."""
    words, now = {"C": [], "A": []}, 0.0
    for side, pause_s, text in (*opening, *lines):
        words[side].append(Word(now + pause_s, now + pause_s + 2, text))
        now += pause_s + 2
    tracks = (Track(spans.merge(w[:2] for w in said), tuple(said)) for said in words.values())
    return Call("a", now + after_s, *tracks, **known)


def faults(call):
    return [event.kind for event in measure(call).events if event.kind in DELIVERY_KINDS]


def twice(first, pause_s, second, **how):
    return faults(talk(("A", 1, first), ("A", pause_s, second), **how))


@pytest.mark.parametrize(
    ("first", "second", "opening"),
    [
        ("You can join our premium", "plan for nine dollars.", OPENING),
        ("For faster delivery,", "you can join our plan.", OPENING),
        ("I have sent the", "Friday code to your phone.", OPENING),
        ("Your parcel has left Santa", "Clara this morning.", OPENING),
        ("That is booked. They", "will call you.", OPENING),
        ("the balance of your account is", "ninety dollars", OPENING),
        ("고객님의 택배는", "내일 도착합니다", KOREAN),
        ("고객님의 배송 예정", "날짜는 내일입니다.", KOREAN),
    ],
)
def test_a_silence_in_mid_sentence_is_a_stall(first, second, opening):
    assert twice(first, 3, second, opening=opening) == ["stall"]
    assert twice(first, 1.3, second, opening=opening) == []


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("One moment, please.", DEPOT),
        ("Let me check that for you,", "your parcel is at our depot."),
        ("I am looking up the order in our system now.", DEPOT),
        ("Your code is four one", "nine two."),
        ("It will come on Friday", "Would you like a text?"),
        ("i sure can", "give me one moment"),
        ("it arrives at nine am", "is there anything else i can help you with"),
        (QUESTION, "Are you still there?"),
        (QUESTION, "You can find it on your receipt."),
        (DEPOT, "Is there anything else I can help you with?"),
        (DEPOT, "It should be with you by noon at the latest."),
    ],
)
def test_an_ordinary_pause_is_no_fault(first, second):
    assert twice(first, 2.2, second) == []


def test_a_word_that_a_recogniser_timed_too_early_is_no_stall():
    call = talk(("A", 1, "It will come on Friday."), ("A", 2.2, "you like a text?"))
    *before, first, second = call.agent.words
    words = (*before, first._replace(end=8.8), Word(8.8, 9, "Would"), second)
    assert faults(replace(call, agent=replace(call.agent, words=words))) == []


def test_a_stall_ends_where_the_customer_prods():
    call = talk(("A", 1, "You can join our"), ("C", 6, "Hello?"), ("A", 0.3, "plan today."))
    assert [(e.start_s, e.end_s) for e in measure(call).events if e.kind == "stall"] == [(9, 15)]


def test_a_stop_for_the_customer_or_for_a_noise_is_no_stall():
    head, tail = ("A", 1, "You can join our"), ("A", 2, "plan today.")
    assert faults(talk(head, ("C", -0.5, "Wait, that is wrong."), tail)) == []
    call = talk(head, tail)
    noisy = replace(call.customer, sounds=(Sound(8.5, 8.7, "noise"),))
    assert faults(replace(call, customer=noisy)) == []


@pytest.mark.parametrize(
    ("first", "second", "opening"),
    [
        (QUESTION, DEPOT, OPENING),
        (DEPOT, "I'm sorry to hear that, the parcel is delayed.", OPENING),
        (DEPOT, "Would you like to join our premium plan today?", OPENING),
        (DEPOT, "We have refunded the delivery charge to your card.", OPENING),
        ("주문 번호가 어떻게 되시나요?", "택배는 금요일에 다시 배송됩니다.", KOREAN),
    ],
)
def test_a_second_answer_is_a_double_reply_until_it_is_a_prompt(first, second, opening):
    assert twice(first, 1.8, second, opening=opening) == ["double_reply"]
    assert twice(first, 0.6, second, opening=opening) == []
    assert twice(first, 6, second, opening=opening) == []


def test_a_line_said_twice_is_a_repeat_unless_it_prompts_a_silent_customer():
    assert twice(DEPOT, 0.4, DEPOT) == twice(DEPOT, 2, DEPOT) == ["agent_repeat"]
    assert faults(talk(("A", 1, f"{DEPOT} {DEPOT}"))) == ["agent_repeat"]
    assert twice(QUESTION, 6, QUESTION) == []


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("One moment, please hold on.", "One moment, please hold on."),
        ("Four one nine two seven three.", "Four one nine two seven three."),
        ("For billing questions, press one.", "For billing questions, press two."),
    ],
)
def test_patience_numbers_and_lists_are_no_repeat(first, second):
    assert twice(first, 0.6, second) == []


@pytest.mark.parametrize(
    ("pause_s", "said", "found"),
    [
        (1, "Can it come any sooner?", ["agent_repeat"]),
        (1, "Could you say that again?", []),
        (1, "I didn't quite catch that.", []),
        (1, "Which day was it?", []),
        (1, "Friday?", []),
        (1, "다시 말씀해 주세요", []),
        (-0.5, "Can it come any sooner?", []),
    ],
)
def test_the_same_answer_again_is_a_repeat_only_if_unasked(pause_s, said, found):
    assert faults(talk(("A", 1, DEPOT), ("C", pause_s, said), ("A", 1, DEPOT))) == found


def test_a_call_that_ends_in_mid_sentence_is_cut_short_unless_it_was_over():
    broken = ("A", 1, "It will be waiting")
    assert faults(talk(broken, after_s=0)) == ["cut_short"]
    assert faults(talk(("A", 1, "It will be waiting."), after_s=0)) == []
    assert faults(talk(("C", 1, "Thanks, bye."), broken, after_s=0)) == []


@pytest.mark.parametrize(
    ("said", "is_markup"),
    [
        ("**Premium plan** is nine dollars.", True),
        ('Done. {"tool": "add_plan", "id": 4}', True),
        ("Hello {{first_name}}, welcome.", True),
        ("Asterisk, asterisk, premium plan.", True),
        ("Open curly brace, name, colon, order.", True),
        ("별표 별표 프리미엄 요금제입니다.", True),
        ("Your card is **** **** **** 1234.", False),
        ("Mr Kim**, your number is 010-****-1234.", False),
        ("[noise] Your order is #4512 <unk>.", False),
        ("Press the asterisk key, or the star key.", False),
        ("Write to jo underscore lee at example dot com.", False),
    ],
)
def test_markup_is_found_as_written_or_as_spelled(said, is_markup):
    assert ("markup" in faults(talk(("A", 1, said)))) == is_markup


SPANISH = "Lo siento, su paquete llega el viernes por la mañana."


@pytest.mark.parametrize(
    ("asked", "said", "opening", "changes"),
    [
        ("When will it come?", SPANISH, OPENING, True),
        ("언제 오나요?", DEPOT, KOREAN, True),
        ("¿Cuándo llega mi paquete?", SPANISH, OPENING, False),
        ("Hola.", SPANISH, OPENING, False),
        ("Can we do this in Spanish?", SPANISH, OPENING, False),
        ("When will it come?", "Juan de la Cruz will bring it to Los Altos.", OPENING, False),
        ("언제 오나요?", "Galaxy Z Flip Premium Care 상품은 내일 옵니다.", KOREAN, False),
        ("When will it come?", "택배는 금요일에 다시 배송됩니다.", KOREAN, False),
    ],
)
def test_a_change_of_language_is_a_fault_only_if_unprompted(asked, said, opening, changes):
    call = talk(("C", 1, asked), ("A", 1, said), opening=opening)
    assert faults(call) == ["language_change"] * changes


def test_what_could_not_be_seen_is_not_measured():
    def measured(call):
        counts = measure(call).metrics.counts
        return {kind for kind in DELIVERY_KINDS if counts[f"{kind}_rate"] != Count(0, 0)}

    call = talk(("A", 1, DEPOT))
    bare = replace(call, agent=replace(call.agent, words=()))
    heard = replace(bare, agent=replace(bare.agent, voice=Voice()))
    mixed = replace(call, separate_sides=False)
    assert measured(bare) == set()
    assert measured(call) == set(DELIVERY_KINDS) - {"choppy"}
    assert measured(heard) == {"stall", "choppy", "agent_repeat", "cut_short"}
    assert measured(mixed) == {"agent_repeat", "markup", "language_change"}


def test_the_greeting_is_timed_from_the_end_of_ringing_if_the_agent_opens():
    def greeting_ms(call):
        return measure(call).metrics.samples["time_to_greeting_ms"]

    late = talk(opening=[("A", 5, "Hello.")])
    ringing = replace(late.agent, sounds=(Sound(0, 3.5, "ring"),))
    assert greeting_ms(late) == (5000,)
    assert greeting_ms(replace(late, agent=ringing)) == (1500,)
    assert greeting_ms(talk(opening=OPENING[::-1])) == ()
    assert greeting_ms(talk(opening=[("A", 0, DEPOT)])) == ()


@pytest.mark.parametrize(
    ("waits_s", "growth_ms"),
    [((0.6, 0.9, 1.2, 1.5), (300,)), ((1, 1, 1, 1, 2.8), (0,)), ((0.6, 0.9, 1.2), ())],
)
def test_latency_growth_is_a_trend_that_one_slow_reply_does_not_make(waits_s, growth_ms):
    lines = [line for s in waits_s for line in (("C", 1, "And the other one?"), ("A", s, "Done."))]
    assert measure(talk(*lines, opening=())).metrics.samples["latency_growth_ms"] == growth_ms


def test_a_break_in_the_sound_outweighs_a_full_stop():
    phrases, cut = load_phrases(), Track(voice=Voice(broken_ends=(2.0,)))
    assert ending(cut, 0, 2, "It is Friday.", phrases) == "broken"
    assert ending(cut, 3, 5, "It is Friday.", phrases) == "finished"
    assert ending(cut, 3, 5, "", phrases) is None
