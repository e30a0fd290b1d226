"""Whole calls: the first 22 s of the sample call, saved in many ways, with its transcript."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from callgauge import audio, sample
from callgauge.audio import ffmpeg
from callgauge.call import SIDES, Span, Word
from callgauge.errors import InputError
from callgauge.sources import CallSource, ReadOptions, discover, load, source_audio, transcripts
from callgauge.sources.transcripts.fitting import Speech
from tests.data import dataset

RATE = 8000
SOUND = audio.read(sample.RECORDING, RATE)[0][:, : 22 * RATE]
SAID = [
    (side, *word)
    for side, words in transcripts.read(Path(sample.RECORDING).with_suffix(".vtt")).words.items()
    for word in words
    if word.end < 22
]


@pytest.fixture(autouse=True)
def in_a_fresh_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    path = tmp_path_factory.mktemp("plain") / "a.wav"
    audio.write(path, SOUND, RATE)
    return call_of(path)


def call_of(path=".", **options):
    [source], errors = discover([path], ReadOptions(**options))
    assert errors == []
    return load(source)


def transcribe(said=SAID, labels=None, shift_s=0, name="a.json"):
    segments = [
        {
            "speaker": (labels or {}).get(side, side),
            "start": a + shift_s,
            "end": b + shift_s,
            "text": text,
        }
        for side, a, b, text in sorted(said, key=lambda entry: entry[1])
    ]
    Path(name).write_text(json.dumps({"segments": segments}), encoding="utf-8")


def texts(call):
    return [[word.text for word in call.track(side).words] for side in SIDES]


TEXTS = [[text for who, _, _, text in SAID if who == side] for side in SIDES]


def assert_same_speech(call, plain, tolerance_s=0.0):
    for side in SIDES:
        assert len(plain.track(side).speech) >= 2
        assert np.allclose(call.track(side).speech, plain.track(side).speech, 0, tolerance_s)


def test_customer_on_the_right(plain):
    audio.write("a.flac", SOUND[::-1], RATE)
    assert_same_speech(call_of(customer="right"), plain)


def test_a_compressed_file_for_each_side_is_decoded_once_and_its_length_still_checked(monkeypatch):
    decoded, decode = [], ffmpeg.decode

    def counted(path, *arguments, **keywords):
        decoded.append(path.name)
        return decode(path, *arguments, **keywords)

    monkeypatch.setattr(ffmpeg, "decode", counted)
    audio.write("a-in.flac", SOUND[0, 2 * RATE :], RATE)
    audio.write("a-out.flac", SOUND[1], RATE)
    with pytest.raises(InputError, match=r"by 2.000 s"):
        call_of()
    assert sorted(decoded) == ["a-in.flac", "a-out.flac"]


def test_a_late_file_needs_an_offset_and_takes_its_words_along(plain):
    audio.write("a-in.wav", SOUND[0, 2 * RATE :], RATE)
    audio.write("a-out.wav", SOUND[1], RATE)
    with pytest.raises(InputError, match=r"by 2.000 s.*'offset_s': -2.000 if"):
        call_of()
    Path("manifest.csv").write_text("customer,agent,offset_s\na-in.wav,a-out.wav,-2\n", "utf-8")
    transcribe([e for e in SAID if e[0] == "customer"], {"customer": None}, -2, "a-in.json")
    transcribe([e for e in SAID if e[0] == "agent"], {"agent": None}, 0, "a-out.json")
    call = call_of()
    assert_same_speech(call, plain, 0.05)
    assert texts(call) == TEXTS


def test_two_of_many_channels_are_named_and_can_be_opened_again(plain):
    audio.write("a.wav", SOUND[[1, 1, 0]], RATE)
    with pytest.raises(InputError, match="3 channels"):
        call_of()
    Path("manifest.csv").write_text("file,customer_channel,agent_channel\na.wav,3,1\n", "utf-8")
    assert_same_speech(call_of(), plain)
    stored = json.loads(json.dumps(discover(["."])[0][0].to_json()))
    block = next(source_audio(CallSource.from_json(stored)).blocks(RATE))
    assert np.allclose(block, SOUND[:, : block.shape[1]], atol=1e-4)


@pytest.mark.parametrize(("channels", "cause"), [(1, "mono mix"), (2, "identical")])
def test_a_mix_is_refused_unless_a_transcript_names_its_speakers(plain, channels, cause):
    audio.write("a.wav", np.tile(SOUND.sum(axis=0), (channels, 1)), RATE)
    with pytest.raises(InputError, match=f"{cause}.*separate channels"):
        call_of()
    transcribe(labels={"agent": "spk_0", "customer": "spk_1"}, shift_s=0.15)
    call = call_of()
    assert (call.separate_sides, texts(call)) == (False, TEXTS)
    assert call.customer.speech[0].start == pytest.approx(plain.customer.speech[0].start, abs=0.05)


@pytest.mark.parametrize("recorded", [False, True])
def test_a_guessed_channel_is_ignored_by_a_call_without_channels(recorded):
    transcribe(labels={"agent": "spk_0", "customer": "spk_1"})
    if recorded:
        audio.write("a.wav", SOUND.sum(axis=0, keepdims=True), RATE)
    source = discover(["."])[0][0]
    assert texts(load(replace(source, customer="right", guessed=True))) == TEXTS


def test_a_silent_side_is_no_error():
    audio.write("a.wav", SOUND * [[0], [1]], RATE)
    call = call_of()
    assert call.agent.speech and not call.customer.speech


def test_repairs_and_unused_files_are_noted():
    audio.write("a.wav", SOUND, RATE)
    Path("a.wav").write_bytes(Path("a.wav").read_bytes()[: 44 + 4 * 10 * RATE])
    Path("a.json").write_text('{"sid": "RE1", "channels": 2}', "utf-8")
    call = call_of()
    assert call.duration_s == 10
    assert "wrong length" in call.notes[0] and "a.json was not used" in call.notes[1]


@pytest.mark.parametrize("labels", [{}, {"agent": "1", "customer": "2"}, dict.fromkeys(SIDES)])
def test_words_go_to_the_side_that_is_heard_and_never_move_its_edges(plain, labels):
    audio.write("a.wav", SOUND, RATE)
    apart = [entry for entry in SAID if entry[2] < 14.5]
    transcribe(apart, labels, shift_s=0.1)
    call = call_of()
    assert_same_speech(call, plain)
    assert texts(call) == [[e[3] for e in apart if e[0] == side] for side in SIDES]
    assert call.precision_s is None


def test_a_redacted_stretch_is_kept_though_it_is_silent():
    sound = SOUND.copy()
    sound[0, 4 * RATE : 9 * RATE] = 0
    audio.write("a.wav", sound, RATE)
    hole = {"BeginOffsetMillis": 4000, "EndOffsetMillis": 9000}
    turn = {**hole, "ParticipantId": "CUSTOMER", "Content": "[PII]"}
    document = {"Transcript": [{**turn, "Redaction": {"RedactedTimestamps": [hole]}}]}
    Path("a.json").write_text(json.dumps(document), "utf-8")
    customer = call_of().customer
    assert (4, 9, "redacted") in customer.sounds
    assert customer.words == ((4, 9, "[PII]"),)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"shift_s": 30}, "its length is"),
        ({"labels": {"agent": "customer", "customer": "agent"}}, "give --customer right"),
        ({"labels": {"agent": "left", "customer": "right"}}, "channels are the other way round"),
        ({"said": [("agent", 3.9, 8.5, "a b"), ("customer", 4, 8, "c d")]}, "do not lie where"),
    ],
)
def test_a_transcript_that_does_not_fit_is_refused(change, cause):
    audio.write("a.wav", SOUND, RATE)
    transcribe(**change)
    with pytest.raises(InputError, match=f"a.json: .*does not fit.*{cause}"):
        call_of()


def test_a_real_transcript_fits_only_its_own_call():
    first, second = sorted((dataset("harper-valley") / "calls").glob("*.flac"))[:2]
    segments = json.loads(first.with_suffix(".json").read_text("utf-8"))["segments"]
    transcribe([(s["speaker"], s["start_s"], s["end_s"], s["text"]) for s in segments])
    assert load(CallSource("a", (first,), Path("a.json"))).customer.words
    with pytest.raises(InputError, match="does not fit"):
        load(CallSource("a", (second,), Path("a.json")))


@pytest.mark.parametrize(
    ("text", "end"), [("4111-1111-1111-1111", 6.5), ("일이삼사오육칠팔", 6.5), ("hello", 3)]
)
def test_a_number_written_as_one_word_keeps_all_of_its_speech(text, end):
    speech = Speech([Span(1, 3), Span(5, 6.5)], 10)
    assert speech.place(Word(1, 6.5, text)) == (1, end, text)


def test_whispers_last_segment_may_end_after_the_audio():
    audio.write("a.wav", SOUND, RATE)
    *said, (side, start, _, text) = sorted(SAID, key=lambda entry: entry[1])
    transcribe([*said, (side, start, 30, text)], dict.fromkeys(SIDES))
    assert sum(map(len, texts(call_of()))) == len(SAID)


@pytest.mark.parametrize("offset_s", [2050, -21_000])
def test_an_offset_that_leaves_the_sides_no_time_together_is_refused(offset_s):
    audio.write("a.wav", SOUND, RATE)
    Path("manifest.csv").write_text(f"audio,offset\na.wav,{offset_s}\n", "utf-8")
    with pytest.raises(InputError, match=r"ends at 22.0 s.*'offset_ms'"):
        call_of()
