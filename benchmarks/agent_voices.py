"""Voices for the agent in `agent_speech`: whole utterances at 8 kHz, with their words."""

import csv
import hashlib
import json
import subprocess
import tempfile
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks import DATA
from benchmarks.building import clips
from callgauge import audio
from callgauge.call import spans
from callgauge.speech.activity import detect

RATE = 8000
CACHE = Path(tempfile.gettempdir()) / "callgauge-agent-voices"
PIPER = {
    "ljspeech": "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
    "john": "en/en_US/john/medium/en_US-john-medium.onnx",
    "cori": "en/en_GB/cori/high/en_GB-cori-high.onnx",
}
LINES = 50


class Line(NamedTuple):
    """An utterance. `again` is a second rendering of its words, where there is one."""

    samples: np.ndarray
    text: str = ""
    again: np.ndarray | None = None


@cache
def dialogues(corpus):
    with (DATA / "conversations" / corpus / "dev.jsonl").open(encoding="utf-8") as file:
        return [json.loads(row)["turns"] for row in file]


@cache
def _piper(name):
    from huggingface_hub import hf_hub_download
    from piper import PiperVoice

    files = (PIPER[name], f"{PIPER[name]}.json")
    return PiperVoice.load(*(hf_hub_download("rhasspy/piper-voices", file) for file in files))


def _render(name, text, take):
    """Piper draws its own noise, so each take differs a little in length and tune."""
    path = CACHE / f"{name}-{hashlib.sha1(text.encode()).hexdigest()[:12]}-{take}.npy"
    if not path.exists():
        voice = _piper(name)
        rate = voice.config.sample_rate
        pause = np.zeros(rate // 5, np.float32)
        parts = [p for said in voice.synthesize(text) for p in (said.audio_float_array, pause)]
        CACHE.mkdir(exist_ok=True)
        np.save(path, audio.resample(np.concatenate(parts[:-1]), rate, RATE))
    return np.load(path)


def piper(name, to_train=False):
    """Agents' turns from booking dialogues. Each voice has its own, and others to train on."""
    turns = (turn for turns in dialogues("sgd") for turn in turns if turn["role"] == "agent")
    texts = list(dict.fromkeys(t["text"] for t in turns if 7 <= len(t["text"].split()) <= 16))
    first = list(PIPER).index(name)
    if to_train:
        return [Line(_render(name, text, 0)) for text in texts[first + 3 :: 10][: 3 * LINES]]
    chosen = texts[first::20][:LINES]
    return [
        Line(_render(name, text, 0), text, _render(name, text, 1) if n % 2 else None)
        for n, text in enumerate(chosen)
    ]


def _espeak_korean():
    turns = (t for turns in dialogues("ko-risawoz") for t in turns if t["role"] == "agent")
    texts = list(dict.fromkeys(t["text"] for t in turns if 5 <= len(t["text"].split()) <= 8))
    with tempfile.TemporaryDirectory() as folder:
        path, said = Path(folder, "line.wav"), []
        for text in texts[:LINES]:
            subprocess.run(["espeak-ng", "-v", "ko", "-w", path, "--", text], check=True)
            said.append(Line(audio.read(path, RATE)[0][0], text))
    return said


def _cut_out(path, row):
    """One side's utterances in a real call, but for those that the other side spoke over."""
    sides = audio.read(path, RATE)[0]
    heard = detect(audio.ArrayAudio(sides[1 - row], sides[row], RATE))
    for said in spans.merge(heard.agent.speech, 1.0):
        over = spans.touching(heard.customer.speech, said.start - 0.2, said.end + 0.5)
        if said.length > 1.8 and not over and 0.3 < said.start < said.end < heard.duration_s - 0.3:
            yield Line(sides[row, round(said.start * RATE) - 1600 : round(said.end * RATE) + 1600])


def _from_calls(pattern, row):
    return [line for path in sorted(DATA.glob(pattern)) for line in _cut_out(path, row)]


def _read_aloud(corpus):
    with (DATA / corpus / "clips.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    lines = {r["text"]: audio.read(DATA / corpus / r["file"], RATE)[0][0] for r in rows}
    return [Line(samples, text.lower()) for text, samples in lines.items()]


def prompts(asterisk, name):
    """The whole sentences among one of Asterisk's sets of studio prompts."""
    paths = sorted((asterisk / "sounds" / name).glob("*.wav"))
    whole = (path for path in paths if 2.2 < path.stat().st_size / (2 * RATE) < 8)
    return [Line(audio.read(path, RATE)[0][0]) for path in whole]


VOICES = {
    **{name: partial(piper, name) for name in PIPER},
    "clinic bot": partial(_from_calls, "clinic-bot-calls/*.mp3", 0),
    "clinic caller": partial(_from_calls, "clinic-bot-calls/*.mp3", 1),
    "bank agents": partial(_from_calls, "harper-valley/calls/*.flac", 1),
    "learners": partial(_read_aloud, "speechocean762"),
    "Korean readers": partial(_read_aloud, "deeply-korean-read"),
    "Korean talks": lambda: [Line(clip) for clip in clips("pansori-tedxkr", 1.8, 6.0)],
    "eSpeak, Korean": _espeak_korean,
    "bank callers": partial(_from_calls, "harper-valley/calls/*.flac", 0),
}
# `scripts/train_cuts.py` learns from these, and from other lines in the two Piper voices.
TRAINED = ("ljspeech", "john", "bank agents", "learners", "eSpeak, Korean")


@cache
def lines(voice):
    return VOICES[voice]()
