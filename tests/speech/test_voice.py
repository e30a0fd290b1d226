"""Faults of the agent's own speech, as its sound alone shows them."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from benchmarks.agent_speech import faults, real_calls
from callgauge import audio
from callgauge.call import Call
from callgauge.sources import CallSource, load
from callgauge.speech.activity import detect
from callgauge.timing.measure import measure
from tests.data import dataset

RATE = 8000
FIELD = Path(__file__).parents[1] / "field/calls"
SIDES = audio.read(FIELD / "double-reply.flac", RATE)[0]


def cut(row, start, end):
    return SIDES[row, round(start * RATE) : round(end * RATE)]


def gap(seconds):
    return np.zeros(round(seconds * RATE), np.float32)


GREETING, ASKED, REPLY = cut(1, 0.5, 3.41), cut(0, 4.01, 7.745), cut(1, 19.429, 26.32)
DEPOT = cut(1, 13.219, 16.809)
# A moment in a vowel of the reply.
VOWEL = round(2.78 * RATE)
# Without its last word, the reply ends in a soft sound.
CLIPPED = REPLY[: -round(0.45 * RATE)]


def kinds(*reply, greeting=GREETING, lead_s=1.0, tail_s=2.0):
    opening = np.concatenate([gap(lead_s), greeting, gap(0.8)])
    agent = np.concatenate([opening, 0 * ASKED, gap(0.9), *reply, gap(tail_s)])
    customer = np.zeros_like(agent)
    customer[len(opening) :][: len(ASKED)] = ASKED
    heard = detect(audio.ArrayAudio(customer, agent, RATE))
    found = faults(Call("a", heard.duration_s, heard.customer, heard.agent))
    return [" ".join(filter(None, (event.kind, event.edge))) for event in found]


def holed(every_s, hole_s):
    step = round(every_s * RATE)
    chunks = np.split(REPLY, range(step, len(REPLY) - step, step))
    return [part for chunk in chunks for part in (chunk, gap(hole_s))]


def lossy(every_s, lost_s):
    return REPLY * (np.arange(len(REPLY)) / RATE % every_s < every_s - lost_s)


@pytest.mark.parametrize(
    ("reply", "found"),
    [
        ([REPLY], []),
        ([REPLY, gap(2.5), DEPOT], []),
        ([DEPOT, gap(7), DEPOT], []),
        ([lossy(4, 0.02)], []),
        ([REPLY[:VOWEL], gap(3), REPLY[VOWEL:]], ["stall"]),
        ([REPLY[:VOWEL]], ["cut_short end"]),
        ([CLIPPED], ["cut_short end"]),
        ([CLIPPED, gap(7), CLIPPED], ["cut_short end"] * 2),
        ([REPLY[VOWEL:]], ["cut_short start"]),
        (holed(0.4, 0.25), ["choppy"]),
        (holed(1.5, 1.2), ["choppy"]),
        ([lossy(0.3, 0.06)], ["choppy"]),
        ([DEPOT, gap(0.4), DEPOT], ["agent_repeat"]),
        ([DEPOT, gap(0.4), 0.7 * audio.resample(DEPOT, RATE, 8300)], ["agent_repeat"]),
        ([DEPOT, gap(0.4)] * 4, ["agent_repeat"] * 3),
    ],
)
def test_a_reply_shows_its_fault_in_the_sound(reply, found):
    assert kinds(*reply) == found


def test_stalls_are_found_at_most_moments_of_a_sentence():
    moments = np.arange(1.0, 6.0, 0.37) * RATE
    found = [kinds(REPLY[:at], gap(2.5), REPLY[at:]) for at in moments.astype(int)]
    assert found.count(["stall"]) >= 0.8 * len(found)


@pytest.mark.parametrize("lead_s", [1, 102, 214])
def test_a_fault_is_found_wherever_it_lies_in_a_long_call(lead_s):
    reply = REPLY[:VOWEL], gap(3), REPLY[VOWEL:], gap(0.5), DEPOT, gap(0.4), DEPOT
    assert kinds(*reply, lead_s=lead_s, tail_s=60) == ["stall", "agent_repeat"]


def test_a_trimmed_voice_with_a_neighbour_behind_it_is_not_cut_short():
    for path in sorted(dataset("built-calls").rglob("clean-*.wav")):
        customer, agent = audio.read(path, RATE)[0]
        neighbour = np.resize(ASKED / ASKED.std(), len(agent)) * agent[agent != 0].std() / 10
        heard = detect(audio.ArrayAudio(customer, agent + neighbour, RATE))
        found = faults(Call("a", heard.duration_s, heard.customer, heard.agent))
        assert [event for event in found if event.kind == "cut_short"] == []


def test_an_excerpt_is_not_cut_short_by_its_own_ends():
    assert kinds(REPLY[:VOWEL], tail_s=0) == ["cut_short end"]
    assert kinds(REPLY[:VOWEL], greeting=REPLY[VOWEL:], lead_s=0, tail_s=0) == []


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs eSpeak NG")
def test_a_synthesiser_with_abrupt_consonants_is_not_choppy(tmp_path):
    text = "Your packet took a detour, but it got to the depot at eight. Pick it up today."
    subprocess.run(["espeak-ng", "-w", tmp_path / "a.wav", text], check=True)
    assert kinds(audio.read(tmp_path / "a.wav", RATE)[0][0]) == []


def field(name, words):
    path = FIELD / f"{name}.flac"
    return load(CallSource(name, (path,), path.with_suffix(".vtt") if words else None))


@pytest.mark.parametrize("words", [True, False])
@pytest.mark.parametrize(
    ("name", "kind", "times"),
    [
        ("long-stall", "stall", [11.6, 28.6]),
        ("two-stalls", "stall", [10.6, 13.6, 15.6, 18.6]),
        ("says-it-four-times", "agent_repeat", [12.6, 16.2, 18.8, 22.4, 25.5, 29.1]),
        ("hangs-up-mid-sentence", "cut_short", [13.3, 14.1]),
    ],
)
def test_faults_met_on_real_calls_are_found_with_words_and_without(name, kind, times, words):
    found = faults(field(name, words))
    assert {event.kind for event in found} == {kind}
    assert [at for e in found for at in (e.start_s, e.end_s)] == pytest.approx(times, abs=0.1)


def test_a_double_reply_takes_words():
    assert [(e.kind, round(e.start_s, 1)) for e in faults(field("double-reply", True))] == [
        ("double_reply", 13.2)
    ]
    assert measure(field("double-reply", False)).metrics.counts["double_reply_rate"] == (0, 0)


def test_real_calls_with_sound_speech_have_no_fault():
    for name in ("clinic-bot-calls", "vapi-bot-clips", "harper-valley"):
        dataset(name)
    assert {name: found for name, call in real_calls() if (found := faults(call))} == {}
