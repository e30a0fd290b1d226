"""Recordings, transcripts, logs and manifests, each taken as far as a call's record."""

import io
import json
import struct
import wave

import numpy as np
import pytest

from callgauge.api.analyze import analyze
from callgauge.sources import discover, logs
from callgauge.suites.analysis.one_call import analyse
from callgauge.suites.analysis.settings import Settings
from callgauge.timing.stages import stage_latency
from tests.fuzz import mutation as fuzz
from tests.sources import test_conversations as chats
from tests.sources import test_platforms as platforms
from tests.sources import test_transcripts as transcripts
from tests.sources.logs import scene
from tests.sources.logs import test_vendors as vendors

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def measured(path):
    sources, errors = discover([path])
    for source in sources:
        fuzz.assert_storable(analyse(Settings(), source))
    if errors:
        raise errors[0]


def wav(samples, rate=8000):
    with wave.open(file := io.BytesIO(), "wb") as sound:
        sound.setparams((2, 2, rate, 0, "NONE", ""))
        sound.writeframes(samples.astype("<i2").tobytes())
    return file.getvalue()


def odd_sound(rng, count):
    at = np.arange(count)
    noise = np.random.default_rng(rng.getrandbits(32)).normal(size=count)
    shapes = (at * 0, at * 0 + 1, at % 2 * 2 - 1, np.sin(at * rng.random()), noise, at % 997 == 0)
    gate = rng.choice((1, at // rng.randint(1, 8000) % 2))
    return np.clip(rng.choice(shapes) * gate * rng.choice((1, 300, 1e4, -1e6)), -32768, 32767)


RECORDING = wav(np.random.default_rng(0).normal(size=(4000, 2)) * 3000)


def test_wav_headers(tmp_path):
    cases = (fuzz.damaged_bytes(rng, RECORDING, within=44) for rng in fuzz.seeded(150))
    assert fuzz.check_file(tmp_path / "a.wav", measured, cases)


def test_odd_sounds(tmp_path):
    def case(rng):
        count = rng.choice((1, 2, 79, 80, 81, 255, 257, 800, 4001, 24_000, 50_000))
        sides = np.stack([odd_sound(rng, count), odd_sound(rng, count)], axis=1)
        return wav(sides, rng.choice((4000, 8000, 8000, 8001, 44_100)))

    assert fuzz.check_file(tmp_path / "a.wav", measured, map(case, fuzz.seeded(80)))


@pytest.mark.parametrize("name", transcripts.DOCUMENTS)
def test_json_transcripts(tmp_path, name):
    cases = (fuzz.damaged_json(rng, transcripts.DOCUMENTS[name]) for rng in fuzz.seeded(30))
    assert fuzz.check_file(tmp_path / "a.json", measured, cases)


TEXTS = transcripts.TEXTS | {"a.rttm": transcripts.rttm(("agent", 0.5, 2), ("customer", 3, 4))}


@pytest.mark.parametrize("name", TEXTS)
def test_text_transcripts(tmp_path, name):
    cases = (fuzz.damaged_text(rng, TEXTS[name]) for rng in fuzz.seeded(40))
    assert fuzz.check_file(tmp_path / name, measured, cases)


LISTS = {
    "platforms": [platforms.VAPI, platforms.RETELL, platforms.UNCONNECTED],
    "elevenlabs": platforms.ELEVENLABS,
    "livekit": platforms.LIVEKIT,
    "chats": [{"id": name, "messages": chats.MESSAGES} for name in "xy"],
}
CHATS = {
    "a.txt": chats.typed("[00:0{n} - 00:0{n}.9] {who} (Kim): {text}"),
    "a.csv": "call,start,end,speaker,text\nx,0:01,0:02,bot,Hi\nx,3,4.5,user,Ho\ny,1,2,user,네\n",
}


@pytest.mark.parametrize("name", LISTS)
def test_records_and_lists_of_calls(tmp_path, name):
    cases = (fuzz.damaged_json(rng, LISTS[name]) for rng in fuzz.seeded(30))
    assert fuzz.check_file(tmp_path / "a.json", measured, cases)


@pytest.mark.parametrize("name", CHATS)
def test_chats(tmp_path, name):
    cases = (fuzz.damaged_text(rng, CHATS[name]) for rng in fuzz.seeded(40))
    assert fuzz.check_file(tmp_path / name, measured, cases)


VAPI = {
    "messages": [{"role": "tool_calls", "secondsFromStart": 7, "toolCalls": [{"function": {}}]}],
    "nodes": [{"nodeName": "start", "messages": [{"secondsFromStart": 0.5}]}],
    "performanceMetrics": {"turnLatencies": [{"modelLatency": 400, "turnLatency": 750}] * 4},
}
LOGS = {
    "stages": [{"time": t, "event": e, "call_id": "a"} for t, e in scene.marks(scene.EPOCH)],
    "otlp": [vendors.otlp(*span) for span in vendors.pipecat_spans()],
    "console": [json.loads(vendors.console(*span)) for span in vendors.pipecat_spans()],
    "livekit report": [vendors.livekit_report()],
    "livekit metrics": [
        {"type": kind, "timestamp": stop + 0.35, "duration": 3, "ttft": llm, "ttfb": 0.1}
        | {"end_of_utterance_delay": 0.2, "transcription_delay": 0.1}
        for stop, llm in vendors.TURNS
        for kind in ("eou_metrics", "llm_metrics", "tts_metrics")
    ],
    "vapi": [{"call": {"id": "a"}, "endedReason": "assistant-forwarded-call", "artifact": VAPI}],
    "retell": [vendors.retell(e2e=[750, 1250, 850, 1950], llm=[400, 900, 500, 1600], tts=[150])],
}


def staged(path):
    call, events = scene.drawn()
    call = logs.attach(call, path)
    stages = stage_latency(call, events)
    fuzz.assert_storable([vars(stages.metrics), call.notes, call.log.nodes, call.transfer_s])


@pytest.mark.parametrize("name", LOGS)
def test_logs(tmp_path, name):
    cases = (fuzz.damaged_lines(rng, LOGS[name]) for rng in fuzz.seeded(50))
    assert fuzz.check_file(tmp_path / "a.jsonl", staged, cases)


def test_a_log_as_a_table(tmp_path):
    text = "time,event\n" + "".join(f"09:30:{t:06.3f},{event}\n" for t, event in scene.marks())
    cases = (fuzz.damaged_text(rng, text) for rng in fuzz.seeded(60))
    assert fuzz.check_file(tmp_path / "a.csv", staged, cases)


ROW = {"audio": "a.wav", "id": "a", "customer": "left", "offset_s": 0.1, "encoding": "alaw:8000:2"}
ROW |= {"language": "ko", "transfer_s": 0.4, "uninterruptible": "0-4.5", "team": "north"}


def test_manifests(tmp_path):
    (tmp_path / "a.wav").write_bytes(RECORDING)
    text = "".join(",".join(map(str, cells)) + "\n" for cells in (ROW, ROW.values()))
    cases = (fuzz.damaged_text(rng, text) for rng in fuzz.seeded(60))
    assert fuzz.check_file(tmp_path / "calls.csv", measured, cases)
    cases = (fuzz.damaged_json(rng, ROW) for rng in fuzz.seeded(60))
    assert fuzz.check_file(tmp_path / "calls.jsonl", measured, cases)


def test_samples_that_only_a_float_can_hold(tmp_path):
    def case(rng):
        samples = np.stack([odd_sound(rng, 8000), odd_sound(rng, 8000)], axis=1) / 32768
        at = rng.randrange(8000)
        samples[at : at + rng.choice((1, 4000))] = rng.choice((np.nan, np.inf, 3e38, 2**31, 1e-40))
        data = wav(np.zeros(4 * 8000))[:44] + samples.astype("<f4").tobytes()
        return data[:20] + struct.pack("<HHIIHH", 3, 2, 8000, 64_000, 8, 32) + data[36:]

    assert fuzz.check_file(tmp_path / "a.wav", measured, map(case, fuzz.seeded(20)))


@pytest.mark.parametrize("name", ["whisperx", "vapi", "retell"])
def test_reports_and_exports_take_whatever_was_measured(tmp_path, name):
    for number, rng in enumerate(fuzz.seeded(25)):
        content = fuzz.damaged_json(rng, transcripts.DOCUMENTS[name])
        (tmp_path / f"{number}.json").write_bytes(content)
    exports = {"csv": tmp_path / "out/a.csv", "junit": tmp_path / "out/a.xml"}
    calls = sorted(tmp_path.glob("*.json"))
    with fuzz.hang_guard(10 * fuzz.HANG_S):
        run = analyze(calls, out=tmp_path / "run", workers=1, **exports)
    fuzz.assert_storable([run.to_json(), list(run.calls())])
    assert run.summary["calls"]
    assert not [failure for failure in run.failed if "unexpected" in failure.error]
