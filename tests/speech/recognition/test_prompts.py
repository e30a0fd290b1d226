"""Reusing the words of a prompt that a bot plays in call after call."""

import pickle

import numpy as np
import pytest

from callgauge import audio
from callgauge.audio import g711
from callgauge.call import Word
from callgauge.speech.recognition import RATE, Recognition, RecognizerSpec, prompts
from callgauge.speech.recognition.prompts import Prompts, Remembering
from callgauge.speech.recognition.sameness import Wave
from callgauge.suites.probe.lines import READY_MADE

FINE = 48_000


def line(name):
    return np.pad(audio.read(READY_MADE / f"{name}.opus", FINE)[0][0], FINE // 10)


def played(sound, seed):
    """Over a new G.711 line, at another level, and late by no whole number of samples."""
    rng = np.random.default_rng(seed)
    late = audio.resample(np.pad(sound, (rng.integers(2000), 0)), FINE, 8000)
    late = (late * rng.uniform(0.4, 1) + rng.normal(0, 1e-4, len(late))).astype(np.float32)
    return audio.resample(g711.decode(g711.encode(late)), 8000, RATE)


PROMPT, OTHER = line("question_2"), line("story_4")


@pytest.mark.parametrize("seed", range(1, 6))
def test_a_recording_is_known_again_on_another_line(seed):
    assert Wave(played(PROMPT, 0)).same_as(Wave(played(PROMPT, seed)))


def test_one_changed_sound_anywhere_makes_it_another_utterance():
    known, size, tried = Wave(played(PROMPT, 0)), FINE * 6 // 100, 0
    for at in range(0, len(PROMPT) - size, size):
        part = PROMPT[at : at + size]
        if part.std() > PROMPT.std() / 4:
            # Backwards, it keeps its voice, pitch and loudness: nearer than any other word.
            changed = np.concatenate([PROMPT[:at], part[::-1], PROMPT[at + size :]])
            assert not known.same_as(Wave(played(changed, 1))), at / FINE
            tried += 1
    assert tried > 10


def test_a_sound_more_at_either_end_makes_it_another_utterance():
    loudest = np.abs(OTHER).argmax()
    extra, known = OTHER[loudest : loudest + FINE // 20] / 4, Wave(played(PROMPT, 0))
    for parts in ((extra, PROMPT), (PROMPT, extra)):
        longer = Wave(played(np.concatenate(parts), 0))
        assert not known.same_as(longer) and not longer.same_as(known)


def test_silence_is_like_nothing():
    silence = Wave(np.zeros(RATE, np.float32))
    assert not silence.same_as(silence)


class Scripted:
    """Gives each utterance the next text, and reads ahead as Whisper does."""

    def __init__(self, *texts):
        self.texts = list(texts)

    def recognize(self, utterances, language):
        for _ in list(utterances):
            yield Recognition(tuple(Word(0, 1, w) for w in self.texts.pop(0).split()), "en")


def heard(calls, texts, language="en"):
    """Each call's texts, after all of `texts` and no more were asked for."""
    inner, seeds = Scripted(*texts), iter(range(100))
    recognizer = Remembering(inner, Prompts())
    sounds = [[played(sound, next(seeds)) for sound in call] for call in calls]
    found = [[each.text for each in recognizer.recognize(call, language)] for call in sounds]
    assert not inner.texts
    return found


def test_a_prompt_is_decoded_twice_and_then_keeps_its_place_among_the_rest():
    calls = [[PROMPT], [PROMPT], [PROMPT, OTHER, PROMPT], [PROMPT]]
    found = heard(calls, ["hello", "Hello.", "other"])
    assert found[2:] == [["Hello.", "other", "Hello."], ["Hello."]]


@pytest.mark.parametrize("first", ["you owe 1.50 Kim", "you owe 1,50", ""])
def test_words_that_one_call_alone_gave_reach_no_other(first):
    found = heard([[PROMPT]] * 4, [first, "you owe 1.50", "you owe 1.50"])
    assert found[1:] == [["you owe 1.50"]] * 3


def test_two_hearings_in_one_call_are_not_enough():
    assert heard([[PROMPT, PROMPT], [PROMPT]], ["a", "a", "b"])[1] == ["b"]


def test_hearing_nothing_is_never_reused():
    assert heard([[PROMPT]] * 3, ["", "", "hello"])[2] == ["hello"]


def test_enough_is_decoded_to_tell_the_language():
    assert heard([[PROMPT]] * 3, ["a", "a", "b"], language=None)[2] == ["b"]


def test_words_heard_under_one_language_are_not_used_under_another():
    held, sound = Prompts(), played(PROMPT, 0)
    assert held.find(sound, "en") is held.find(sound, "en") is not held.find(sound, "ko")


def test_the_oldest_sound_is_forgotten_when_there_is_no_room(monkeypatch):
    monkeypatch.setattr(prompts, "_HELD_S", len(OTHER) / FINE + 0.5)
    held, sound = Prompts(), played(PROMPT, 0)
    first = held.find(sound, "en")
    held.find(played(OTHER, 0), "en")
    assert held.find(sound, "en") is not first


def test_what_a_run_heard_reaches_no_other_run_or_process():
    spec, sound = RecognizerSpec(), played(PROMPT, 0)
    run = spec.for_one_run()
    sent, first = pickle.dumps(run), run.prompts.find(sound, "en")
    assert pickle.dumps(run) == sent and spec.prompts is None
    assert run.for_one_run().prompts.find(sound, "en") is not first
