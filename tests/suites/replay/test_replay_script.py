"""What a customer's moves waited for, and whether a replay waits for the same."""

from functools import partial

import numpy as np
import pytest

from benchmarks.bots import Bot, speech
from callgauge.audio import ArrayAudio
from callgauge.call import Call, Sound, Span, Track, Word
from callgauge.live import clock
from callgauge.live.line import Line
from callgauge.live.transport import Dial
from callgauge.speech.activity import detect
from callgauge.suites.replay import saved
from callgauge.suites.replay.player import Player
from callgauge.suites.replay.script import script_of
from callgauge.suites.replay.sound import recorded_sounds, synthetic_sounds
from callgauge.timing.measure import measure
from tests.suites.replay.calls import FakeVoice

GREETING = ("agent", 0.2, 2.2, "Good morning, how can I help?")
ASKED = ("customer", 4.0, 6.0, "I would like to check my balance.")


def script(*turns, noises=()):
    def track(side, sounds=()):
        words = tuple(Word(*turn[1:]) for turn in turns if turn[0] == side)
        return Track(tuple(Span(*word[:2]) for word in words), words, sounds)

    heard = tuple(Sound(*span, "noise") for span in noises)
    call = Call("a", max(turn[2] for turn in turns) + 2, track("customer", heard), track("agent"))
    return script_of(call, measure(call).events, "en")


def play(found, agent):
    """When each line was played, by its number; and when the agent spoke."""
    player = Player(found, synthetic_sounds(found, FakeVoice().say, 8000), ())

    async def call():
        return await Line(Dial(agent)).run(player.play)

    recording = clock.run(call(), "virtual")
    assert recording.fault is None
    return player.played, recording.to_call("").agent.speech


CUES = {
    "a pause that was cut into": (
        [("agent", 6.4, 7.2, "Sorry?"), ("customer", 6.8, 8.0, "Of my savings account.")],
        ("continues", False),
    ),
    "a turn": (
        [("agent", 7.0, 9.0, "Which account?"), ("customer", 9.5, 9.9, "Okay.")],
        ("after", False),
    ),
    "a turn that comes a little early": (
        [("agent", 7.0, 9.0, "Which account?"), ("customer", 8.7, 10.0, "The savings one.")],
        ("after", False),
    ),
    "a backchannel": (
        [("agent", 7.0, 13.0, "It is twenty dollars."), ("customer", 9.0, 9.4, "Okay.")],
        ("over", True),
    ),
    "an interruption": (
        [("agent", 7.0, 13.0, "It is twenty dollars."), ("customer", 9.0, 10.5, "No, wait.")],
        ("over", False),
    ),
    "a prod": ([("customer", 10.0, 10.5, "Hello?")], ("unanswered", False)),
}


@pytest.mark.parametrize(("more", "cue"), CUES.values(), ids=CUES)
def test_each_line_has_its_cue(more, cue):
    first, last = script(GREETING, ASKED, *more).customer
    assert (first.cue, (last.cue, last.aside)) == ("after", cue)


def test_a_saved_test_keeps_the_silences_within_the_agents_turns(tmp_path):
    stopped = [("agent", 7.0, 9.0, "Your balance is"), ("agent", 10.2, 12.0, "forty dollars.")]
    found = script(GREETING, ASKED, *stopped, ("customer", 8.8, 9.2, "Okay."))
    assert [(turn.start, turn.end) for turn in found.agent] == [(0.2, 2.2), (7.0, 12.0)]
    [test] = saved.tests_in(saved.write(found, "a", tmp_path, FakeVoice()))
    assert test.read().to_call("a").agent.speech == ((0.2, 2.2), (7.0, 9.0), (10.2, 12.0))


def test_only_a_noise_that_could_disturb_is_kept():
    found = script(GREETING, ASKED, ("agent", 7, 12, "Twenty."), noises=[(3, 3.3), (9, 9.3)])
    assert [(line.kind, line.cue) for line in found.customer] == [
        ("speech", "after"),
        ("noise", "over"),
    ]


@pytest.mark.parametrize("think_s", [0.1, 5.0])
def test_turns_wait_for_the_reply_and_keep_their_pauses_and_places(think_s):
    found = script(
        GREETING,
        ASKED,
        ("customer", 6.6, 7.6, "Of my savings."),
        ("agent", 8.6, 13.6, "It is twenty dollars."),
        ("customer", 11.1, 11.5, "Okay."),
        ("customer", 15.6, 17.0, "And my other account?"),
    )
    played, (greeting, reply, *_) = play(found, partial(Bot, think_s=think_s, reply_s=6))
    assert played[0].start - greeting.end == pytest.approx(1.8, abs=0.12)
    assert played[1].start - played[0].end == pytest.approx(0.6, abs=0.011)
    assert played[2].start - reply.start == pytest.approx(2.5, abs=0.05)
    assert played[3].start - reply.end == pytest.approx(2.0, abs=0.12)


def test_an_agent_that_answers_gets_no_hello_and_a_short_reply_no_backchannel():
    found = script(
        GREETING,
        ASKED,
        ("customer", 10.0, 10.5, "Hello?"),
        ("agent", 11.5, 19.0, "It is twenty dollars."),
        ("customer", 17.0, 17.4, "Okay."),
        ("customer", 20.0, 21.0, "Thank you, goodbye."),
    )
    assert list(play(found, partial(Bot, reply_s=2))[0]) == [0, 3]
    played, _ = play(found, partial(Bot, think_s=8, prompt_s=20))
    assert played[1].start - played[0].end == pytest.approx(4.0, abs=0.12)


def test_one_moment_is_not_taken_for_the_reply():
    found = script(
        GREETING, ASKED, ("agent", 7, 12, "It is twenty."), ("customer", 13, 14, "And savings?")
    )
    played, spoken = play(found, partial(Bot, filler_s=3))
    assert played[1].start > spoken[2].end


def test_the_old_agents_echo_is_left_out_and_the_background_kept():
    rate, chance = 8000, np.random.default_rng(0)
    customer, agent = np.zeros((2, 20 * rate), np.float32)
    agent[rate : 12 * rate] = speech(11)
    own = speech(1.5)[::-1]
    customer[6 * rate : 6 * rate + len(own)] = own
    customer[15 * rate : 15 * rate + len(own)] = own
    echo = 0.25 * np.roll(agent, 1200)
    audio = ArrayAudio(
        customer + echo + 0.001 * chance.standard_normal(len(agent), "f"), agent, rate
    )
    heard = detect(audio)
    call = Call("a", 20, heard.customer, heard.agent, audio=audio)
    found = script_of(call, measure(call).events, "en")
    sounds = recorded_sounds(found, call, audio, rate)
    assert [round(line.start) for line in found.customer] == [6, 15]
    clip = sounds.clips[0].samples
    was = echo[round(found.customer[0].start * rate) :][: len(clip)]
    assert abs(clip @ was) / (was @ was) < 0.15
    assert sounds.background.std() == pytest.approx(0.001, rel=0.3)
