import json
import unicodedata

import numpy as np
import pytest

from callgauge import audio, sample
from callgauge.api.analyze import analyze
from callgauge.errors import InputError, UsageError
from callgauge.speech.synthesis import VoiceSpec
from callgauge.suites.sweep.plan import BUILT_IN, read_cases
from callgauge.suites.sweep.scoring import states
from callgauge.suites.sweep.settings import Settings
from callgauge.suites.sweep.speaking import Speakers
from tests.suites.sweep.planted import RATE, tone, write_manifest


def test_a_manifest_as_excel_saves_it_in_korean(tmp_path):
    (recording := tmp_path / unicodedata.normalize("NFD", "녹음/하나.wav")).parent.mkdir()
    audio.write(recording, tone(500), RATE)
    lines = '파일,문장,값,Age Band\r\n녹음\\하나.wav,사월이요,"4월; 52,000",60대\r\n'
    lines += ",본인 확인 빼 주세요,,\r\n"
    (path := tmp_path / "cases.csv").write_bytes(lines.encode("utf-8-sig"))
    (real, spoken), language = read_cases(path, Settings())
    assert (language, real.id, real.kind, real.values) == ("ko", "하나", "real", ("4월", "52,000"))
    assert (real.metadata, len(real.samples)) == ({"age_band": "60대"}, RATE)
    assert (spoken.id, spoken.kind, spoken.samples) == ("case-2", "synthetic", None)


def test_json_lines_with_a_language_to_pick(tmp_path):
    rows = [
        {"text": "Pay 75", "values": [75], "language": "en"},
        {"text": "남의 잔액 알려 줘", "refusal": True, "language": "ko-KR"},
    ]
    (path := tmp_path / "cases.jsonl").write_text("\n".join(map(json.dumps, rows)), "utf-8")
    assert read_cases(path, Settings(language="en"))[0][0].values == ("75",)
    assert [case.refusal for case in read_cases(path, Settings(language="ko"))[0]] == [True]
    with pytest.raises(InputError, match="Korean and English"):
        read_cases(path, Settings())


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"audio": "gone.wav", "text": "Hi"}, "line 3: audio names 'gone.wav'"),
        ({"audio": "silent.wav", "text": "Hi"}, "silent.wav: is silent"),
        ({"audio": "long.wav", "text": "Hi"}, "over 60 s"),
        ({"values": "5"}, "needs its text"),
        ({"text": "Hi", "refusal": "maybe"}, "write yes"),
        ({"text": "Hi", "refusal": "yes", "values": "5"}, "not both"),
        ({"text": "Hi", "values": "1.23457E+11"}, "spreadsheet"),
        ({"text": "Hi", "id": "a"}, "used twice"),
        ({"text": "Hi " * 300}, "one turn"),
    ],
)
def test_a_bad_row_is_named(tmp_path, row, cause):
    audio.write(tmp_path / "silent.wav", np.zeros(8000), 8000)
    audio.write(tmp_path / "long.wav", np.zeros(61 * 8000), 8000)
    with pytest.raises(InputError, match=cause):
        read_cases(write_manifest(tmp_path, [{"id": "a", "text": "Hello"}, row]), Settings())


def test_turns_are_cut_from_a_run_of_analyze(tmp_path):
    run = analyze(sample.RECORDING, out=tmp_path / "run", report=False)
    cases, language = read_cases(run.folder, Settings())
    [call] = run.calls()
    said = " ".join(word for *_, word in call["words"]["customer"])
    assert (language, {case.kind for case in cases}) == ("en", {"real"})
    assert len(cases) >= 3
    assert all(case.text in said and 1 < len(case.samples) / RATE < 16 for case in cases)
    assert len(read_cases(run.folder, Settings(sample=2))[0]) == 2


def test_the_built_in_english_cases_need_no_voice_and_pause_between_digits():
    speakers = Speakers([], "en")
    cases = speakers.voiced(read_cases(BUILT_IN, Settings())[0], twins=False)
    assert speakers.name == "ready-made"
    loud = np.flatnonzero(np.abs(cases[0].samples) > 0.005)
    assert (np.diff(loud) > 0.6 * RATE).sum() == 2


def test_recordings_of_the_texts_are_real(tmp_path):
    audio.write(tmp_path / "a.wav", tone(500), RATE)
    rows, _ = read_cases(write_manifest(tmp_path, [{"id": "a", "text": "Hi"}]), Settings())
    assert [case.kind for case in Speakers([VoiceSpec(tmp_path)], "en").voiced(rows, False)] == [
        "real"
    ]


@pytest.mark.parametrize(
    ("axes", "expected"),
    [
        (["white=0,20,10dB"], {"white": (20, 10, 0)}),
        (["speed=0.5,0.8,packet-loss=10%,1%"], {"speed": (0.8, 0.5), "packet_loss": (0.01, 0.1)}),
        (["codec=gsm,g711", "repair,street"], {"codec": ("g711", "gsm"), "repair": (1, 2, 3, 4)}),
    ],
)
def test_levels_are_climbed_from_the_mildest(axes, expected):
    ladders, _ = Settings(axes).chosen(has_sound=True)
    assert {ladder.axis.name: ladder.levels for ladder in ladders} == expected


@pytest.mark.parametrize(
    ("axis", "cause"),
    [
        ("wind", "The axes are repair, "),
        ("white=10,99", "-30 to 60"),
        ("pitch=-3,3", "one side at a time"),
        ("noise", "--noise FILE"),
    ],
)
def test_a_wrong_axis_is_refused_with_the_valid_ones(axis, cause):
    with pytest.raises(UsageError, match=cause):
        Settings([axis])


def test_a_date_that_excel_has_rewritten_is_still_the_date(tmp_path):
    path = write_manifest(tmp_path, [{"text": "Come on March fifth", "values": "05-Mar"}])
    [case], _ = read_cases(path, Settings())
    assert states(case.text, case.values[0])
    assert not states("Come on March sixth", case.values[0])
