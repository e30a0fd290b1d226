"""Vendors' files, voice platforms' call records and lists of them, and what a folder skips."""

import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest

from callgauge import audio, sample
from callgauge.errors import InputError
from callgauge.sources import discover, load, transcripts
from callgauge.timing.measure import measure
from tests.sources.test_conversations import calls_in
from tests.sources.test_transcripts import call_of, saved, vapi, word

FIELD = Path(__file__).parents[1] / "field" / "files"
VAPI, _, UNCONNECTED = json.loads((FIELD / "vapi-list.json").read_text("utf-8"))
RETELL = json.loads((FIELD / "retell-inaudible.json").read_text("utf-8"))
ELEVENLABS = json.loads((FIELD / "elevenlabs.json").read_text("utf-8"))
LIVEKIT = json.loads((FIELD / "livekit-report.json").read_text("utf-8"))


def waits(call):
    return measure(call).metrics.samples["response_latency_ms"]


def said(track):
    return " ".join(word.text for word in track.words)


@pytest.mark.parametrize(
    "name", ["assemblyai", "azure", "speechmatics", "timed-turns", "livekit-report", "clova"]
)
def test_one_wait_with_words(name):
    call = call_of(FIELD / f"{name}.json", customer="B" if name == "clova" else None)
    assert (waits(call), said(call.customer)) == ((1200,), "Why is my bill so high this month?")


@pytest.mark.parametrize(
    "name",
    [
        *("plain-en.txt", "plain-ko.txt", "openai-messages.json", "pairs.json"),
        *("vapi-text-only.json", "elevenlabs.json"),
    ],
)
def test_words_with_no_times(name):
    call = call_of(FIELD / name)
    assert (call.timed, call.customer.speech, len(call.customer.words)) == (False, (), 1)
    assert call.agent.words[0].start < call.customer.words[0].start


def test_elevenlabs_keeps_its_starts_and_its_length():
    call = call_of(FIELD / "elevenlabs.json")
    assert ([word.start for word in call.agent.words], call.duration_s) == ([0, 7], 11)


def test_a_label_for_the_customer_leaves_named_roles_alone():
    assert waits(call_of(FIELD / "timed-turns.json", customer="B")) == (1200,)


def test_a_list_gives_a_call_for_each_record():
    calls = list(calls_in(FIELD / "vapi-list.json").values())
    assert [call.id[-1] for call in calls] == ["1", "3", "2"]
    assert [*waits(calls[0]), *waits(calls[1])] == [1200] * 4
    assert [call.excluded and call.excluded.kind for call in calls] == [
        None,
        None,
        "never_connected",
    ]


def test_an_inaudible_sound_lies_before_the_stop_that_it_caused():
    call = call_of(FIELD / "retell-wrapped.json")
    assert call.customer.sounds == ((9.5, 10.35, "noise"),)
    assert "inaudible" not in said(call.customer)


WRAPPINGS = {
    "webhook": lambda call: {"event": "ended", "call": call},
    "message": lambda call: {"message": call},
    "api": lambda call: {"success": True, "data": call},
    "workflow": lambda call: [{"headers": {}, "body": {"message": call}}],
    "page": lambda call: {"items": [call], "has_more": False},
}


@pytest.mark.parametrize("wrap", WRAPPINGS)
@pytest.mark.parametrize("call", [VAPI, RETELL, ELEVENLABS, LIVEKIT], ids=range(4))
def test_a_wrapping_changes_nothing(tmp_path, wrap, call):
    assert call_of(saved(tmp_path, call)) == call_of(saved(tmp_path, WRAPPINGS[wrap](call)))


def retells(*ids):
    return [RETELL | {"call_id": name} for name in ids]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", retells(*"xy")),
        ("a.json", {"items": retells(*"xy"), "has_more": False}),
        ("a.json", {"data": {"calls": retells(*"xy")}}),
        ("a.json", [{"items": retells("x")}, {"items": retells(*"xy")}]),
        ("a.jsonl", "\n".join(json.dumps({"call": call}) for call in retells(*"xxy"))),
    ],
    ids=["bare", "items", "nested", "pages", "webhooks"],
)
def test_lists(tmp_path, name, content):
    calls = calls_in(saved(tmp_path, content, name))
    assert {name: waits(call)[0] for name, call in calls.items()} == {"x": 1200, "y": 1200}


def test_a_list_is_parsed_once_and_each_call_travels_alone(tmp_path):
    timed = {"latency": {"e2e": {"values": [900]}, "llm": {"values": [400]}}}
    path = saved(tmp_path, [call | timed for call in retells(*map(str, range(50)))])
    sent = pickle.dumps(discover([path])[0][7])
    path.unlink()
    call = load(pickle.loads(sent))
    assert (call.id, call.log.untimed[0].stages) == ("7", {"llm": 0.4})
    assert len(sent) < 2 * len(json.dumps(RETELL))


def test_a_calls_fingerprint_is_of_its_own_record(tmp_path):
    def stamps(calls):
        return {s.id: s.fingerprint() for s in discover([saved(tmp_path, calls)])[0]}

    before = stamps(retells(*"xy"))
    after = stamps([*retells(*"zx"), RETELL | {"call_id": "y", "duration_ms": 1}])
    assert (before["x"] == after["x"], before["y"] == after["y"]) == (True, False)


STUB = {"call_id": "x", "agent_id": "a", "call_status": "ended", "duration_ms": 9000}


def test_a_call_on_two_pages_or_also_saved_in_full_counts_once(tmp_path):
    saved(tmp_path, [STUB, *retells("y")], "1.json")
    saved(tmp_path, retells(*"yz"), "2.json")
    saved(tmp_path, retells("x")[0], "full.json")
    assert list(calls_in(tmp_path)) == ["full", "y", "z"]


def test_a_faulty_record_fails_alone_and_is_named(tmp_path):
    stub, whole, junk = discover([saved(tmp_path, [STUB, *retells("y"), {"id": "z"}])])[0]
    assert waits(load(whole))
    with pytest.raises(InputError, match="the call x: its record has no transcript"):
        load(stub)
    with pytest.raises(InputError, match=r"the call z: .* holds no conversation"):
        load(junk)


@pytest.mark.parametrize(
    ("record", "kind"),
    [
        (UNCONNECTED, "never_connected"),
        (
            UNCONNECTED | {"endedReason": "customer-did-not-answer", "artifact": {}},
            "never_connected",
        ),
        (VAPI | {"startedAt": "…", "artifact": {"messages": []}}, "never_connected"),
        (VAPI | {"endedReason": "voicemail"}, "machine"),
        (VAPI | {"endedReason": "call.in-progress.error-providerfault-transport-sip-503"}, None),
        (STUB | {"call_status": "not_connected"}, "never_connected"),
        (STUB | {"disconnection_reason": "dial_no_answer"}, "never_connected"),
        (RETELL | {"disconnection_reason": "ivr_reached"}, "machine"),
        (RETELL | {"call_analysis": {"in_voicemail": True}}, "machine"),
        (RETELL | {"disconnection_reason": "user_hangup"}, None),
        (ELEVENLABS | {"status": "failed", "transcript": []}, "never_connected"),
    ],
    ids=range(11),
)
def test_exclusions(tmp_path, record, kind):
    excluded = call_of(saved(tmp_path, record)).excluded
    assert (excluded and excluded.kind) == kind


@pytest.mark.parametrize(
    "document",
    [
        {"id": "1", "artifact": {"messages": []}},
        {"format": "2.9", "job": {}, "results": []},
        {"recognizedPhrases": []},
        {"segments": [], "text": ""},
    ],
    ids=range(4),
)
def test_a_file_that_holds_nothing_is_an_error(tmp_path, document):
    with pytest.raises(InputError, match=r"holds no speech|has no transcript"):
        call_of(saved(tmp_path, document))


@pytest.mark.parametrize(("at_s", "transfer_s"), [(15.5, 15.5), (7.5, None), (0, None)])
def test_only_a_tool_call_after_the_last_answer_is_vapis_transfer(tmp_path, at_s, transfer_s):
    tool = {"role": "tool_calls", "secondsFromStart": at_s, "toolCalls": [{"function": {}}]}
    messages = sorted([*VAPI["artifact"]["messages"], tool], key=lambda m: m["secondsFromStart"])
    record = {"endedReason": "assistant-forwarded-call", "artifact": {"messages": messages}}
    assert call_of(saved(tmp_path, record)).transfer_s == transfer_s


def test_a_transfer_that_retells_bot_comes_back_from_is_none(tmp_path):
    turns = list(RETELL["transcript_object"])
    turns.insert(3, {"role": "transfer_target", "words": [word((10.5, 11, "Busy"))]})
    assert call_of(saved(tmp_path, {"transcript_object": turns})).transfer_s is None


def sample_turns():
    words = transcripts.read(Path(sample.RECORDING).with_suffix(".vtt")).words
    roles = {label: "bot" if label.lower() == "agent" else "user" for label in words}
    return sorted((said, roles[label]) for label in words for said in words[label])


def test_a_listed_call_goes_to_the_recording_that_bears_its_id(tmp_path):
    name = f"{VAPI['id']}-stereo"
    shutil.copy(sample.RECORDING, tmp_path / (name + Path(sample.RECORDING).suffix))
    messages = [vapi(*turn) for turn in sample_turns()]
    saved(tmp_path, [VAPI | {"artifact": {"messages": messages}}, UNCONNECTED])
    calls = calls_in(tmp_path)
    assert list(calls) == [name, UNCONNECTED["id"]]
    assert calls[name].audio and calls[name].customer.words


@pytest.mark.parametrize(("late_s", "fits"), [(0, True), (40, False)])
def test_livekits_words_join_its_recording_if_they_fit(tmp_path, late_s, fits):
    name = "audio" + Path(sample.RECORDING).suffix
    shutil.copy(sample.RECORDING, tmp_path / name)
    items = [
        {"role": role.replace("bot", "assistant"), "content": [text], "type": "message"}
        | {"metrics": {"started_speaking_at": 2e9 + start, "stopped_speaking_at": 2e9 + end}}
        for (start, end, text), role in sample_turns()
    ]
    report = {"audio_recording_started_at": 2e9 - late_s, "audio_recording_path": f"/job/{name}"}
    saved(tmp_path, report | {"chat_history": {"items": items}})
    call = call_of(tmp_path)
    assert (call.id, bool(call.agent.words), bool(call.agent.speech)) == ("audio", fits, True)


@pytest.mark.parametrize(
    ("recording", "text"), [("a", "a"), ("a", "text/a"), ("recording-7", "transcript-7")]
)
def test_a_recordings_typed_words_are_no_second_call(tmp_path, recording, text):
    (tmp_path / "text").mkdir()
    shutil.copy(sample.RECORDING, tmp_path / (recording + Path(sample.RECORDING).suffix))
    shutil.copy(FIELD / "plain-en.txt", tmp_path / f"{text}.txt")
    call = call_of(tmp_path)
    assert (call.timed, call.agent.words) == (True, ())
    assert call.notes[0].endswith(".txt was not used: it has no words with a start and an end.")


def test_a_mono_recording_with_untimed_words_is_measured_by_its_words(tmp_path):
    audio.write(tmp_path / "a.wav", np.zeros((1, 800)), 8000)
    saved(tmp_path, ELEVENLABS)
    call = call_of(tmp_path)
    assert (call.timed, len(call.agent.words), call.audio) == (False, 2, None)


@pytest.mark.parametrize("turns", [RETELL["transcript_object"], VAPI["artifact"]["messages"]])
def test_a_platforms_turns_keep_their_times_without_their_record(tmp_path, turns):
    assert waits(call_of(saved(tmp_path, turns)))[0] == 1200
