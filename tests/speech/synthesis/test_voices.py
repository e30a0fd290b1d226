import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnxruntime
import pytest

from callgauge import audio
from callgauge.errors import InputError, UsageError
from callgauge.language.text import normalize
from callgauge.speech.recognition import RecognizerSpec, recognize
from callgauge.speech.synthesis import NoVoiceError, VoiceSpec, open_voice, recording_script
from callgauge.speech.synthesis.finishing import LEVEL_DB, finish
from callgauge.speech.synthesis.local import local_engine
from tests.endpoint import serve

RATE = 16000
LINES = {"yes": "네.", "wait": "잠깐만요."}


def sound(seconds=0.5, level=0.3, hiss=0.0):
    """A tone with half a second of background on either side."""
    tone = level * np.sin(2 * np.pi * 440 * np.arange(round(seconds * RATE)) / RATE)
    padded = np.pad(tone, RATE // 2)
    return (padded + np.random.default_rng(0).normal(0, hiss, len(padded))).astype(np.float32)


@pytest.fixture
def wav(tmp_path, monkeypatch):
    """A server's answer; and the cache starts empty."""
    monkeypatch.setenv("CALLGAUGE_CACHE", str(tmp_path / "cache"))
    audio.write(tmp_path / "reply.wav", np.stack([sound()] * 2), RATE)
    return (tmp_path / "reply.wav").read_bytes()


@pytest.mark.parametrize(("level", "hiss"), [(0.3, 0), (0.01, 0), (0.3, 0.01), (0.9, 0.001)])
def test_a_line_is_cut_to_its_sound_and_levelled(level, hiss):
    samples = sound(level=level, hiss=hiss)
    samples[800:810] = level  # The click of the record button.
    line = finish(samples, RATE)
    assert len(line) / RATE == pytest.approx(0.5, abs=0.006)
    assert 20 * np.log10(line.std()) == pytest.approx(LEVEL_DB, abs=0.3)
    assert len(finish(line, RATE)) == len(line)


def test_recordings_are_found_as_people_name_them(tmp_path):
    audio.write(tmp_path / "Yes.WAV", np.stack([sound(level=0), sound(0.5)]), RATE)
    audio.write(tmp_path / "wait.wav.flac", sound(1.0), RATE)
    voice = open_voice(VoiceSpec(tmp_path), "ko", LINES)
    lengths = [len(voice.say(text, 8000)) / 8000 for text in LINES.values()]
    assert lengths == pytest.approx([0.5, 1.0], abs=0.011)


def test_missing_recordings_are_listed_to_be_made(tmp_path):
    audio.write(tmp_path / "yes.wav", sound(), RATE)
    assert recording_script(LINES) == "yes.wav   네.\nwait.wav  잠깐만요."
    with pytest.raises(InputError, match=r"not recorded:\nwait\.wav  잠깐만요\.$"):
        open_voice(VoiceSpec(tmp_path), "ko", LINES)
    with pytest.raises(InputError, match="cannot be read as a folder"):
        open_voice(VoiceSpec(tmp_path / "nowhere"), "ko", LINES)


def test_a_silent_or_doubled_recording_is_named(tmp_path):
    audio.write(tmp_path / "yes.wav", sound(level=0), RATE)
    with pytest.raises(InputError, match=r"yes\.wav: is silent"):
        open_voice(VoiceSpec(tmp_path), "ko", {"yes": "네."}).say("네.", RATE)
    audio.write(tmp_path / "yes.flac", sound(), RATE)
    with pytest.raises(InputError, match=r"yes\.flac and yes\.wav"):
        open_voice(VoiceSpec(tmp_path), "ko", {"yes": "네."})


def test_recordings_come_before_an_endpoint(tmp_path, wav):
    audio.write(tmp_path / "yes.wav", sound(), RATE)
    with serve(wav) as server:
        voice = open_voice(VoiceSpec(tmp_path, server.url), "ko", LINES)
        for text in LINES.values():
            voice.say(text, RATE)
    assert [request.json["input"] for request in server.requests] == ["잠깐만요."]


def test_an_endpoint_is_sent_spoken_form_and_asked_only_once(wav):
    with serve(wav) as server:
        spec = VoiceSpec(endpoint=server.url, name="nova")
        first, again = (open_voice(spec, "ko").say("52,000원", 8000) for _ in range(2))
        open_voice(VoiceSpec(endpoint=server.url, name="echo"), "ko").say("52,000원", 8000)
    assert [request.json["voice"] for request in server.requests] == ["nova", "echo"]
    assert server.requests[0].json["input"].replace(" ", "") == "오만이천원"
    assert np.array_equal(first, again) and len(first) == pytest.approx(4000, abs=45)


@pytest.mark.parametrize(("text", "cache"), [("Hello", False), ("It is 010-1234-5678", True)])
def test_nothing_is_stored_without_the_cache_or_of_a_personal_number(tmp_path, wav, text, cache):
    with serve(wav) as server:
        open_voice(VoiceSpec(endpoint=server.url), "en", cache=cache).say(text, RATE)
    assert not (tmp_path / "cache").exists()


def test_a_streamed_wav_whose_header_has_no_length_is_read(wav):
    with serve(b"RIFF\xff\xff\xff\xff" + wav[8:40] + b"\xff\xff\xff\xff" + wav[44:]) as server:
        line = open_voice(VoiceSpec(endpoint=server.url), "en").say("Hello", RATE)
    assert len(line) / RATE == pytest.approx(0.5, abs=0.006)


@pytest.mark.parametrize(("size", "cause"), [(20, "damaged"), (44, "empty"), (4000, "silence")])
def test_an_endpoint_that_sends_no_speech_is_an_error(wav, size, cause):
    with serve(wav[:size]) as server, pytest.raises(InputError, match=cause):
        open_voice(VoiceSpec(endpoint=server.url), "en").say("Hello", RATE)


@pytest.mark.parametrize("text", ["", " ?! ", "a" * 5000])
def test_a_line_that_cannot_be_spoken_is_refused(text):
    with serve(b"") as server, pytest.raises(UsageError):
        open_voice(VoiceSpec(endpoint=server.url), "en").say(text, RATE)


def test_the_local_english_voice_is_understood():
    pytest.importorskip("piper")
    line = open_voice(VoiceSpec(), "en", cache=False).say("Your balance is $52. Thank you.", RATE)
    # Piper never speaks alike twice, and `tiny` loses the end of about one line in six.
    heard = normalize(recognize(line, RATE, RecognizerSpec("base", threads=1).load(), "en").text)
    assert "balance" in heard and "thank you" in heard
    assert min(np.abs(line[:160]).max(), np.abs(line[-160:]).max()) > 0.001


def test_piper_speaks_wherever_it_is_installed(tmp_path):
    folder = tmp_path / "홍길동 José"
    piper = pytest.importorskip("piper")
    shutil.copytree(Path(piper.__file__).parent, folder / "piper")
    speak = (
        "from callgauge.speech.synthesis.local import local_engine\n"
        "piper = local_engine('en', None, None)\n"
        "sound, rate = piper.render('Good morning.')\n"
        "print(len(sound) / rate, piper._voice.espeak_data_dir)"
    )
    # A new process, since eSpeak starts once in each, and ends it on failing.
    done = subprocess.run(
        [sys.executable, "-c", speak], cwd=folder, capture_output=True, check=True
    )
    seconds, copy = done.stdout.decode("ascii").strip().split(" ", 1)
    assert float(seconds) > 0.8 and not Path(copy).exists()


@pytest.mark.parametrize("missing", ["package", "model"])
def test_without_a_korean_voice_the_other_two_ways_are_named(tmp_path, monkeypatch, missing):
    pytest.importorskip("supertonic")
    if missing == "package":
        for module in ("supertonic", "supertonic.config"):
            monkeypatch.setitem(sys.modules, module, None)
    cause = "'voice' extra" if missing == "package" else r"no onnx/duration_predictor\.onnx"
    with pytest.raises(NoVoiceError, match=f"(?s)Korean.*{cause}.*recordings.*speech endpoint"):
        open_voice(VoiceSpec(model=str(tmp_path)), "ko")


def test_an_english_voice_is_not_made_to_speak_korean():
    with pytest.raises(UsageError, match="Choose from F1"):
        open_voice(VoiceSpec(name="john"), "ko")


class Network(onnxruntime.InferenceSession):
    """Stands for one of Supertonic's four networks, and keeps what it was fed."""

    def __init__(self, output):
        self.output = output

    def run(self, names, inputs):
        self.inputs = inputs
        return [self.output]


def test_korean_goes_through_supertonic_s_own_pipeline(tmp_path, monkeypatch):
    loader = pytest.importorskip("supertonic.loader")
    networks = [Network(np.array([1.5]))] * 3 + [Network(sound()[None])]
    encoder = networks[1] = Network(np.zeros(1))
    monkeypatch.setattr(loader, "load_onnx_modules", lambda *arguments: networks)
    style = {"dims": [1, 1], "data": [0]}
    files = {str(path): "" for path in loader.get_all_onnx_module_relative_paths()} | {
        "onnx/tts.json": {
            "ae": {"sample_rate": RATE, "base_chunk_size": 512},
            "ttl": {"chunk_compress_factor": 6, "latent_dim": 24},
        },
        "onnx/unicode_indexer.json": [*range(0x1200), *[-1] * (0x10000 - 0x1200)],
        "voice_styles/F1.json": {"style_ttl": style, "style_dp": style},
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(json.dumps(content), encoding="utf-8")
    voice = open_voice(VoiceSpec(model=str(tmp_path)), "ko", cache=False)
    local_engine.cache_clear()
    line = voice.say("漢 3월", 8000)
    with pytest.raises(InputError, match="none of the letters"):
        voice.say("漢字", 8000)
    fed = normalize("".join(map(chr, encoder.inputs["text_ids"][0])).replace("<", " "))
    assert fed.replace(" ", "") == "ko삼월ko"
    assert len(line) == pytest.approx(4000, abs=45)
