"""Local Whisper, at its smallest size."""

import csv
import shutil

import numpy as np
import pytest

from callgauge import audio
from callgauge.call import Call, Span, Track
from callgauge.errors import InputError
from callgauge.language.text import normalize
from callgauge.models.weights import fetch
from callgauge.speech.recognition import RATE, RecognizerSpec, recognize, transcribe
from callgauge.speech.recognition.convert import whisper_folder, whisper_model
from callgauge.speech.recognition.decoder import Decoded, Decoder, Piece
from callgauge.speech.recognition.published import read_configs
from callgauge.speech.recognition.whisper import Whisper
from callgauge.suites.probe.lines import READY_MADE
from tests.data import dataset


@pytest.fixture(scope="module")
def tiny():
    return RecognizerSpec("tiny", threads=1).load()


def line(name):
    return audio.read(READY_MADE / f"{name}.opus", RATE)[0][0]


def test_each_word_lands_in_its_own_span_even_a_short_soft_one(tiny):
    sound, speech = np.zeros(20 * RATE, np.float32), []
    for start, name, gain in ((1, "question_2", 1), (7, "short_answer", 0.05), (12, "story_4", 1)):
        clip = line(name) * gain
        sound[start * RATE :][: len(clip)] = clip
        speech.append(Span(start, round(start + len(clip) / RATE, 3)))
    call = Call("a", 20, Track(tuple(speech)), audio=audio.ArrayAudio(sound, sound * 0, RATE))
    heard = transcribe(call, tiny)
    first, short, last = (normalize(heard.customer.text(*span)).split() for span in speech)
    assert (first[0], short, last[-1]) == ("how", ["yes"], "is")
    assert "address" in first and "really" in last
    assert (heard.language, heard.agent.words) == ("en", ())


def test_korean_is_detected(tiny):
    folder = dataset("pansori-tedxkr")
    with (folder / "clips.csv").open(encoding="utf-8") as file:
        row = next(row for row in csv.DictReader(file) if "여러분들은 카메라" in row["text"])
    samples, rate = audio.read(folder / row["file"])
    heard = recognize(samples[0], rate, tiny)
    assert heard.language == "ko" and "카메라" in heard.text


@pytest.mark.parametrize("level", [0, 0.001, 0.2])
@pytest.mark.parametrize("seconds", [0, 0.01, 25])
def test_a_clip_of_noise_has_no_words(tiny, level, seconds):
    noise = np.random.default_rng(0).normal(0, level, int(seconds * 8000))
    assert recognize(noise, 8000, tiny, "ko").words == ()


def test_a_converted_folder_is_taken_as_it_is():
    folder = whisper_folder("tiny", for_ctranslate2=True)
    assert whisper_folder(str(folder)) == folder
    assert whisper_folder("tiny") == whisper_folder("openai/whisper-tiny")


def test_our_graphs_give_the_words_and_times_that_ctranslate2_does(tiny):
    theirs = RecognizerSpec(whisper_folder("tiny", for_ctranslate2=True), threads=1).load()
    ours, expected = (recognize(line("question_2"), RATE, each) for each in (tiny, theirs))
    assert normalize(ours.text) == normalize(expected.text) and ours.language == "en"
    ends = [word.end for word in expected.words]
    assert [word.end for word in ours.words] == pytest.approx(ends, abs=0.15)


def test_windows_side_by_side_get_the_words_that_each_gets_alone():
    decoder = Decoder(whisper_folder("tiny"), 1, 1)
    windows = [line(name) for name in ("question_2", "short_answer", "story_4")]
    together = [each.pieces for each in decoder.decode(windows, "en")]
    alone = [decoder.decode([window], "en")[0].pieces for window in windows]
    assert [[p.text for p in each] for each in together] == [[p.text for p in e] for e in alone]


def test_a_run_folder_named_for_a_size_does_not_hide_that_model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tiny").mkdir()
    assert whisper_model("tiny").name == "openai/whisper-tiny"


def test_half_downloaded_weights_are_named(tmp_path):
    names = ["config.json", "generation_config.json", "tokenizer.json"]
    for name in names:
        shutil.copy(fetch("openai/whisper-tiny", names) / name, tmp_path)
    (tmp_path / "model.safetensors").write_bytes(b"\xff" * 100)
    with pytest.raises(InputError, match="not a Whisper model"):
        RecognizerSpec(tmp_path).prepare()


def test_a_fine_tuned_model_without_generation_settings_still_knows_korean(tmp_path):
    names = ["config.json", "generation_config.json", "tokenizer.json"]
    source = fetch("openai/whisper-tiny", names)
    shutil.copy(source / "config.json", tmp_path)
    shutil.copy(source / "tokenizer.json", tmp_path)
    (tmp_path / "generation_config.json").write_bytes(b"{}")
    assert read_configs(tmp_path)[1]["lang_to_id"] == read_configs(source)[1]["lang_to_id"]


class Scripted:
    """In place of the network: each decoding gives the next list of (text, end)."""

    window_s = 19

    def __init__(self, *answers):
        self.answers = list(answers)

    def decode(self, windows, language, thorough=False):
        return [Decoded([Piece(*piece) for piece in self.answers.pop(0)], "ko", -0.3, 0.1)]


@pytest.mark.parametrize(("seconds", "text"), [(0.6, ""), (2.0, "Oh no!")])
def test_a_doubtful_guess_at_a_brief_sound_is_dropped(seconds, text):
    decoder = Scripted()
    decoder.decode = lambda *_: [Decoded([Piece(" Oh", 0.2), Piece(" no!", 0.4)], "en", -1.2, 0.3)]
    [heard] = Whisper(decoder).recognize([np.ones(int(seconds * RATE), np.float32)], "en")
    assert heard.text == text


@pytest.mark.parametrize(("no_speech", "text"), [(0.5, ""), (0.23, ""), (0.1, "Okay")])
def test_a_sound_that_was_passed_over_gets_only_words_that_are_sure(no_speech, text):
    answers = iter([[Piece(" Hi", 0.5)], [Piece(" Okay", 0.5)]])
    decoder = Scripted()
    decoder.decode = lambda *_: [Decoded(next(answers), "en", -0.8, no_speech)]
    heard = Whisper(decoder).recognize([np.ones(2 * RATE, np.float32)] * 2, "en")
    assert [each.text for each in heard] == ["Hi", text]


def dealt(count, *answers):
    """The texts of `count` utterances of a second each, which start 1.5 s apart in the window."""
    decoder = Scripted(*answers)
    texts = [r.text for r in Whisper(decoder).recognize([np.ones(RATE, np.float32)] * count, "ko")]
    assert not decoder.answers
    return texts


def test_a_word_that_swallows_the_pause_after_it_stays_in_its_utterance():
    pieces = [(" 사고", 0.8), ("로", 1.56), (".", 1.6), (" 카", 1.7), ("피", 2.2)]
    assert dealt(2, pieces) == ["사고로.", "카피"]


def test_a_number_read_in_groups_is_dealt_to_each_group():
    pieces = [(" 010", 0.9), ("-", 1.4), ("12", 2.0), ("34", 2.4), ("-", 2.9), ("5678", 3.9)]
    assert dealt(3, pieces) == ["010-", "1234-", "5678"]


def test_a_skipped_utterance_is_heard_again_alone():
    assert dealt(2, [(" 감사합니다", 2.4)], [(" 네", 0.4)]) == ["네", "감사합니다"]


def test_many_skipped_utterances_are_first_heard_again_together():
    answers = [(" 감사합니다", 0.9)], [(" 네", 0.4), (" 예", 3.4)], []
    assert dealt(4, *answers) == ["감사합니다", "네", "", "예"]


@pytest.mark.parametrize("made_up", [[(" 네", 0.9)] * 60, [(" MBC 뉴스 김하늘입니다", 0.9)]])
def test_what_stays_implausible_is_dropped(made_up):
    assert dealt(1, made_up, made_up) == [""]


def test_a_digit_that_loops_is_heard_again():
    loop, again = [(" 7", 0.2)] + [("-5", 0.9)] * 20, [(" 7-0-0-2-3", 0.9)]
    assert dealt(1, loop, again) == ["7-0-0-2-3"]
