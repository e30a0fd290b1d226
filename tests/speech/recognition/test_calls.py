"""Words on the timeline, with recognisers that are the user's: a function or an endpoint."""

import pickle
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from callgauge.audio import ArrayAudio
from callgauge.call import Call, Span, Track, Word
from callgauge.call.spans import merge
from callgauge.errors import InputError
from callgauge.speech.recognition import RATE, RecognizerSpec, transcribe
from callgauge.speech.recognition.clip import MAX_UTTERANCE_S
from callgauge.speech.recognition.plausible import plausible
from tests.endpoint import Raw, serve


def call_with(customer=(), agent=(), seconds=12):
    sound = np.random.default_rng(0).normal(0, 0.1, seconds * RATE).astype(np.float32)
    tracks = (Track(merge(spans)) for spans in (customer, agent))
    return Call("a", seconds, *tracks, audio=ArrayAudio(sound, sound, RATE))


def using(function):
    return RecognizerSpec(function).load()


def by_length(samples):
    return "네" if len(samples) < RATE else "카드를 잃어버렸어요"


def test_text_without_times_lies_on_the_speech_that_it_came_from():
    call = transcribe(call_with([(1, 1.2), (5, 6), (6.3, 7)], [(2, 4)]), using(by_length))
    assert call.customer.words == (Word(1, 1.2, "네"), Word(5, 7, "카드를 잃어버렸어요"))
    assert call.agent.words == (Word(2, 4, "카드를 잃어버렸어요"),)
    assert call.language == "ko"


def test_a_word_goes_to_the_span_in_which_it_ends():
    # speech   ██      ████████
    # words    [네][그런데요      ]
    answer = [(0, 0.15, "네"), (0.15, 1.2, "그런데요")]
    call = transcribe(call_with([(1, 1.2), (1.6, 2.4)]), using(lambda samples: answer))
    assert call.customer.words == (Word(1, 1.2, "네"), Word(1.6, 2.4, "그런데요"))


def test_a_number_written_as_one_word_covers_every_span_it_was_said_in():
    answer = [(0, 0.5, "call"), (0.5, 3.0, "01012345678")]
    speech = [(1, 1.5), (1.8, 2.5), (2.8, 3.3), (3.6, 4.2)]
    call = transcribe(call_with(speech), using(lambda samples: answer))
    assert call.customer.words[1] == Word(1.8, 4.2, "01012345678")


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.floats(-2, 8), min_size=2, max_size=30))
def test_whatever_the_times_each_word_is_kept_in_order_and_inside_speech(ends):
    answer = [(0, end, "x" * (n + 1)) for n, end in enumerate(ends)]
    speech = [(1, 1.2), (1.5, 3), (3.4, 3.55)]
    track = transcribe(call_with(speech, seconds=4), using(lambda samples: answer)).customer
    assert [word.text for word in track.words] == [text for *_, text in answer]
    assert all(any(a <= w.start < w.end <= b for a, b in speech) for w in track.words)


def test_only_speech_is_heard_and_in_bounded_pieces():
    lengths = []
    recognizer = using(lambda samples: lengths.append(len(samples) / RATE) or "")
    transcribe(call_with([(2, 48)], seconds=60), recognizer)
    assert sum(lengths) == pytest.approx(46.2)
    assert max(lengths) <= MAX_UTTERANCE_S
    silent = call_with()
    assert transcribe(silent, recognizer, only={}) == transcribe(silent, recognizer) == silent


def test_only_the_spans_asked_for_are_transcribed_and_other_words_stay():
    call = call_with([(1, 1.2), (5, 7)], [(0, 4)])
    call = replace(call, customer=replace(call.customer, words=(Word(5, 7, "kept"),)))
    heard = transcribe(call, using(by_length), only={"customer": [Span(1.1, 1.2)]})
    assert heard.customer.words == (Word(1, 1.2, "네"), Word(5, 7, "kept"))
    assert (heard.agent.words, heard.language) == ((), "ko")


def test_a_function_is_given_the_rate_and_the_language():
    recognizer = using(lambda samples, rate, language: f"{rate} {language}")
    assert transcribe(call_with([(1, 2)]), recognizer, "ko").customer.text(0, 9) == "16000 ko"


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda samples: "fine" if len(samples) < RATE else 1 / 0, "ZeroDivisionError"),
        (lambda samples: None, "must return the text"),
        (lambda samples: {"text": "hello"}, "must return the text"),
        (lambda samples: [(0, float("nan"), "hello")], "not a number"),
    ],
)
def test_a_failing_function_leaves_no_words_and_a_note(function, cause):
    call = transcribe(call_with([(1, 1.2), (3, 5)]), using(function))
    assert not call.customer.words
    assert "not measured" in call.notes[0] and cause in call.notes[0]


def test_a_function_is_found_by_name_in_the_working_directory(tmp_path, monkeypatch):
    (tmp_path / "my_asr.py").write_text("def hear(samples): return 'hi'", encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.path", [*sys.path])
    spec = pickle.loads(pickle.dumps(RecognizerSpec("python:my_asr:hear")))
    assert transcribe(call_with([(1, 2)]), spec.load()).customer.text(0, 9) == "hi"
    with pytest.raises(InputError, match="python:my_asr:listen: cannot be imported"):
        RecognizerSpec("python:my_asr:listen").prepare()


def over(server, call):
    return transcribe(call, RecognizerSpec(endpoint=server.url).load())


def test_an_endpoint_s_words_keep_their_times_and_get_their_punctuation():
    words = [{"word": "Card", "start": 0.1, "end": 0.6}, {"word": "number", "start": 0.6, "end": 1}]
    with serve({"text": "Card number?", "words": words}) as server:
        call = over(server, call_with([(2, 3)]))
    assert call.customer.words == (Word(2, 2.5, "Card"), Word(2.5, 3, "number?"))


def test_an_endpoint_is_told_the_language_of_short_utterances():
    with serve("카드를 잃어버렸어요", "네") as server:
        call = over(server, call_with([(1, 1.2), (3, 7)]))
    assert [word.text for word in call.customer.words] == ["네", "카드를 잃어버렸어요"]
    assert [b'name="language"' in request.body for request in server.requests] == [False, True]


@pytest.mark.parametrize("reply", [Raw(500), Raw(body=b"<html>"), {"no": "text"}])
def test_a_failing_endpoint_leaves_no_words_and_a_note(reply):
    with serve("hello there", reply) as server:
        call = over(server, call_with([(1, 2), (4, 5)]))
    assert not call.customer.words
    assert "not measured" in call.notes[0] and server.url in call.notes[0]


@pytest.mark.parametrize(
    ("text", "seconds", "expected"),
    [
        ("네.", 0.35, True),
        ("네, 감사합니다.", 0.8, True),
        ("Thank you for calling.", 1.0, True),
        ("0 0 0 0 0 0 0 0", 3, True),
        ("구독을 해지하고 싶어요", 2, True),
        ("MBC 뉴스 김하늘입니다.", 3, False),
        ("시청해 주셔서 감사합니다.", 3, False),
        ("Thanks for watching!", 3, False),
        ("네, " * 40, 1, False),
        ("I think so. " * 30, 3, False),
        ("[music]", 3, False),
    ],
)
def test_loops_and_sign_offs_are_told_from_speech(text, seconds, expected):
    assert plausible(text, seconds) is expected


@pytest.mark.parametrize(
    ("languages", "kept"),
    [(("spanish", "es"), False), (("english", "es"), True), (("ko-KR", "Korean"), True)],
)
def test_a_call_that_is_mostly_in_a_third_language_gets_no_words(languages, kept):
    replies = [{"text": "hola buenos dias", "language": language} for language in languages]
    with serve(*replies) as server:
        call = over(server, call_with([(1, 6)], [(7, 10.5)]))
    assert (bool(call.customer.words), bool(call.language), call.notes) == (kept, kept, ())
