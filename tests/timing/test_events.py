"""Events on small drawn timelines. Each column is 0.1 s: `#` is speech, `*` a noise, `k` a key."""

from dataclasses import replace

import pytest

from callgauge.call import Count, Span, Word
from callgauge.timing.measure import measure
from tests.timing.timelines import draw, events


def test_a_response_runs_from_the_last_sound_to_the_first():
    call = draw(
        "######...######....................",
        ".......................############",
    )
    assert events(call) == [("response", 1.5, 2.3)]
    assert measure(call).metrics.samples["response_latency_ms"] == (800,)


def test_a_number_read_in_groups_is_cut_into_not_answered_fast():
    call = draw(
        "############.......############...................",
        ".................######...............############",
    )
    assert events(call) == [("early_endpoint", 1.2, 1.7), ("response", 3.1, 3.8)]
    assert measure(call).metrics.counts["early_endpoint_rate"] == Count(1, 2)


def test_the_reply_to_a_short_last_group_is_still_a_response():
    call = draw(
        "############.......#######.................",
        ".................#####..........###########",
    )
    assert events(call) == [("early_endpoint", 1.2, 1.7), ("response", 2.6, 3.2)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [("네", ["response", "backchannel"]), ("그리고 주소도요", ["early_endpoint"])],
)
def test_words_say_whether_the_customer_carried_on(text, expected):
    call = draw(
        "############.......####.......................",
        "................##############################",
        says=["요금이 궁금해요", text],
    )
    assert [kind for kind, *_ in events(call)] == expected


def test_a_turn_begun_over_the_customer_is_a_talk_over():
    call = draw(
        "##############################..........",
        "..................######################",
    )
    assert events(call) == [("talk_over", 1.8, 3.0)]


def test_the_agent_may_acknowledge_without_taking_the_floor():
    call = draw(
        "##############################..................",
        "............###.......................##########",
    )
    assert events(call) == [("backchannel", 1.2, 1.5), ("response", 3.0, 3.8)]
    assert measure(call).events[0].speaker == "agent"


def test_an_obeyed_barge_in_is_followed_by_a_response():
    call = draw(
        "..........###############...................",
        "###############...............##############",
    )
    assert events(call) == [("barge_in", 1.0, 1.5), ("response", 2.5, 3.0)]
    assert measure(call).events[0].yielded is True


def test_stop_time_runs_to_the_end_of_what_was_played():
    call = draw(
        "..........###############..............................",
        "##################################################.....",
    )
    result = measure(call)
    assert [(e.kind, e.yielded) for e in result.events] == [("barge_in", False)]
    assert result.metrics.samples["barge_in_stop_ms"] == (4000,)


def test_a_barge_in_that_the_recording_cuts_off_is_not_judged():
    result = measure(draw("..........###############", "#########################"))
    assert [(e.kind, e.yielded) for e in result.events] == [("barge_in", None)]
    assert result.metrics.counts["barge_in_yield_rate"] == Count(0, 0)


def test_a_customer_who_starts_in_the_bots_pause_is_barging_in():
    call = draw(
        "..................###############...............................",
        "###############............##############################.......",
    )
    assert events(call) == [("barge_in", 1.8, 5.7)]


def test_a_bid_in_pieces_is_one_barge_in():
    call = draw(
        "..........###...####...###............................",
        "#############..............................###########",
    )
    assert events(call) == [("barge_in", 1.0, 1.3), ("response", 2.6, 4.3)]


def test_the_bots_own_pause_after_mhm_is_no_false_barge_in():
    call = draw(
        "..........###.............................",
        "###############.............##############",
    )
    assert events(call) == [("backchannel", 1.0, 1.3)]


@pytest.mark.parametrize(
    ("text", "kinds", "certain"),
    [
        ("", ["false_barge_in"], False),
        ("네, 네", ["false_barge_in"], True),
        ("uh-huh", ["false_barge_in"], True),
        ("잠깐만요", ["barge_in", "response"], None),
        ("stop", ["barge_in", "response"], None),
    ],
)
def test_words_tell_a_false_barge_in_from_a_one_word_stop(text, kinds, certain):
    call = draw(
        "..........###......................................",
        "###############.........................###########",
        says=[text],
    )
    found = measure(call).events
    assert [event.kind for event in found] == kinds
    assert (found[0].start_s, found[0].end_s, found[0].certain) == (1.0, 1.5, certain)


def test_a_cough_that_stops_the_bot_for_good_leaves_dead_air():
    call = draw(
        "..........***...........................................",
        "###############.........................................",
    )
    (event,) = measure(call).events
    assert (event.kind, event.cause, event.dead_air_s) == ("false_barge_in", "noise", 4.1)


def test_a_noise_at_the_natural_end_of_a_turn_is_not_blamed():
    call = draw(
        "..........***.......############.................",
        "###############.......................###########",
    )
    assert events(call) == [("response", 3.2, 3.8)]


def test_a_bot_that_stops_for_its_own_echo():
    call = draw(
        "..eeeeeeee.......................eeeeeeeeeeeeee",
        "########.......................################",
    )
    (event,) = measure(call).events
    assert (event.kind, event.cause, event.end_s) == ("false_barge_in", "echo", 0.8)


def test_a_bare_yes_is_a_turn_and_missing_it_is_no_response():
    call = draw(
        "..............##........................................#####...............",
        "##########..........................................................########",
    )
    assert events(call) == [("no_response", 1.6, 5.6), ("response", 6.1, 6.8)]


def test_a_yes_over_the_end_of_a_question_is_its_answer():
    call = draw(
        "............####..............................",
        "###############...................############",
        says=["네"],
        replies=["예약을 진행할까요?"],
    )
    assert events(call) == [("response", 1.6, 3.4)]


@pytest.mark.parametrize(
    ("text", "silence", "missed"),
    [
        ("is it there yet", 40, True),
        ("is it there yet", 20, False),
        ("thanks, bye", 90, False),
        ("", 40, False),
        ("", 60, True),
    ],
)
def test_silence_at_the_end_of_a_call(text, silence, missed):
    call = draw("...............#########" + "." * silence, "##########", says=[text])
    assert [kind for kind, *_ in events(call)] == ["no_response"] * missed


@pytest.mark.parametrize("reply_at", [58, 62, 69])
def test_a_slow_reply_that_collides_keeps_its_whole_wait(reply_at):
    call = draw("#" * 15 + "." * 45 + "#" * 8, "." * reply_at + "#" * 30)
    (event,) = measure(call).events
    assert (event.kind, event.start_s, event.end_s) == ("response", 1.5, reply_at / 10)
    assert event.late


@pytest.mark.parametrize("replies", [(), ("잠시만요", "잔액은 오만 원입니다")])
def test_time_to_the_real_answer_stands_beside_time_to_first_sound(replies):
    call = draw("#" * 15, "." * 18 + "#" * 7 + "." * 30 + "#" * 20, replies=replies)
    samples = measure(call).metrics.samples
    assert (samples["response_latency_ms"], samples["answer_latency_ms"]) == ((300,), (4000,))


def test_key_presses_are_a_turn_and_redaction_is_not_dead_air():
    keys = draw("...............k..k..k..k", "##########" + "." * 23 + "#" * 10)
    redacted = draw("#####" + "x" * 40 + "#####", "." * 58 + "#" * 10)
    assert events(keys) == [("response", 2.5, 3.3)]
    assert events(redacted) == [("response", 5.0, 5.8)]


def test_hello_over_ringing_and_the_notice_is_set_apart():
    call = draw(
        "...####.....................############...............###########...........",
        "rrrrrrrrrr..........##############################....................#######",
    )
    assert events(call) == [("uninterruptible", 2.8, 4.0), ("response", 6.6, 7.0)]
    assert measure(call).opening_end_s == 5.0


def test_a_stretch_marked_as_not_interruptible_is_set_apart():
    call = draw("..........###############", "#" * 50 + ".....", uninterruptible=(Span(0, 5),))
    assert events(call) == [("uninterruptible", 1.0, 2.5)]
    assert measure(call).metrics.counts["barge_in_yield_rate"] == Count(0, 0)


def test_one_cue_gives_its_words_to_every_stretch_under_it():
    call = draw("..........####.......#############..........", "#" * 40 + "....")
    cue = Word(1.0, 3.4, "No, wait, I don't want a plan.")
    call = replace(call, customer=replace(call.customer, words=(cue,)))
    assert events(call) == [("barge_in", 1.0, 4.0)]


def test_a_shared_channel_leaves_overlap_not_measured():
    call = draw("#" * 15, "." * 20 + "#" * 15, separate_sides=False)
    counts = measure(call).metrics.counts
    assert (counts["talk_over_rate"], counts["no_response_rate"]) == (Count(0, 0), Count(0, 1))


def test_rhythm_and_silences():
    result = measure(
        draw(
            "######...######.............###############.....",
            "...................############.................",
        )
    )
    shares = {name: share[:2] for name, share in result.metrics.shares.items()}
    assert [shares[name] for name in ("ipu", "pause", "gap", "overlap")] == [
        (4, 3.9),
        (1, 0.3),
        (1, 0.4),
        (1, 0.3),
    ]
    assert result.metrics.counts["floor_taking_rate"] == Count(1, 1)
    assert [(s.start_s, s.after) for s in result.silences] == [
        (0.6, "customer"),
        (1.5, "customer"),
        (4.3, "customer"),
    ]


def test_speech_over_an_opening_that_both_begin_at_once_is_no_barge_in():
    first, second = "." + "#" * 15 + "." * 80, "#" * 75 + "." * 21
    assert events(draw(first, second)) == [("uninterruptible", 0.1, 1.6)]
    assert events(draw(second, first)) == [("uninterruptible", 0.1, 1.6)]


@pytest.mark.parametrize(("exchanges", "kind"), [(1, "barge_in"), (3, "uninterruptible")])
def test_without_words_a_whole_calls_first_turn_is_its_opening(exchanges, kind):
    customer = "." * 30 + "#" * 15 + "." * 35 + ("#" * 15 + "." * 35) * exchanges
    agent = "#" * 70 + "." * 10 + ("." * 23 + "#" * 20 + "." * 7) * exchanges
    assert [kind for kind, *_ in events(draw(customer, agent))] == [kind] + ["response"] * exchanges


def test_a_talk_over_that_the_agent_goes_on_with_is_also_the_reply():
    call = draw("#" * 45 + "." * 50 + "#" * 20, "." * 42 + "#" * 14 + "." * 69 + "#" * 20)
    assert events(call) == [("talk_over", 4.2, 4.5), ("response", 11.5, 12.5)]


@pytest.mark.parametrize("length", [1, 3, 6])
def test_a_reply_to_the_pause_before_that_is_given_up_is_a_cut_in(length):
    call = draw("#" * 30 + "." * 6 + "#" * 25, ("." * 41 + "#" * length).ljust(70, ".") + "#" * 20)
    assert events(call) == [("talk_over", 4.1, (41 + length) / 10), ("response", 6.1, 7.0)]


def test_a_wait_begins_only_once_the_agent_is_silent_too():
    call = draw(
        "..........####.............................",
        "######################..........###########",
        says=["no, wait"],
    )
    assert events(call) == [("barge_in", 1.0, 2.2), ("response", 2.2, 3.2)]


def test_a_customer_who_gives_way_is_owed_no_reply():
    call = draw(
        "..........####" + "." * 60 + "#" * 15,
        "######################",
        says=["you have", "the next slot is on Friday"],
    )
    assert events(call) == [("barge_in", 1.0, 2.2)]


def test_after_a_long_wait_a_whole_sentence_may_be_a_prod():
    call = draw("#" * 15 + "." * 100 + "#" * 30, "." * 145 + "#" * 20)
    assert events(call) == [("response", 1.5, 14.5)]


@pytest.mark.parametrize(("silence", "missed"), [(50, False), (80, True)])
def test_a_last_reply_is_not_missing_while_a_slow_agent_might_yet_give_it(silence, missed):
    call = draw("#" * 20 + "." * 90 + "#" * 20 + "." * silence, "." * 80 + "#" * 20)
    assert [kind for kind, *_ in events(call)] == ["response"] + ["no_response"] * missed


def test_okay_over_one_moment_is_no_false_barge_in():
    call = draw(
        "..........###......................................",
        "###############.........................###########",
        says=["okay"],
        replies=["One moment, please.", "It leaves at noon."],
    )
    assert events(call) == [("backchannel", 1.0, 1.3)]


def test_a_bot_that_breaks_off_for_a_noise_and_soon_goes_on_has_stopped_falsely():
    call = draw(
        ".............********.............................",
        "##################..............################..",
        replies=["Of course, the next free", "slot is on Friday."],
    )
    (event,) = measure(call).events
    assert (event.kind, event.cause, event.dead_air_s) == ("false_barge_in", "noise", 1.4)


def test_a_bot_that_breaks_off_late_and_starts_afresh_has_stopped():
    call = draw(
        "............#######.............................................",
        "################################.........#######################",
        says=["Wait, which address?"],
        replies=["Certainly, the next free slots are", "It goes to your home."],
    )
    assert events(call) == [("barge_in", 1.2, 3.2), ("response", 3.2, 4.1)]


@pytest.mark.parametrize(
    ("reply", "kind"),
    [("It will come on Friday.", "backchannel"), ("It will come on the", "false_barge_in")],
)
def test_okay_at_the_end_of_a_finished_sentence_stopped_nothing(reply, kind):
    call = draw("..........###" + "." * 30 + "#" * 15, "#" * 15, ["okay"], [reply])
    assert [found for found, *_ in events(call)] == [kind]
