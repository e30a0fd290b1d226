"""What lies among calls, or beside their columns, and is no part of them."""

import json
import subprocess
import sys

import pytest

from callgauge.sources import discover, load
from tests.sources.test_conversations import HI, LINES, SORRY, WHY, calls_in, typed
from tests.sources.test_manifest_columns import source
from tests.sources.test_platforms import RETELL, VAPI, said

CHAT = typed("{who}: {text}")
MESSAGES = [{"role": side, "content": text} for side, text in LINES]


def folder(path, files, recording=True):
    path.mkdir(exist_ok=True)
    if recording:
        (path / "a.wav").touch()
    for name, content in files.items():
        text = content if isinstance(content, str) else json.dumps(content)
        (path / name).write_text(text, "utf-8")
    return path


def search(*paths):
    skipped = []
    sources, errors = discover(paths, skipped=skipped)
    assert errors == []
    return [each.id for each in sources], [error.cause for error in skipped]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("README.txt", "Caller: left channel, 8 kHz\nBot: right channel, 8 kHz\n"),
        ("channels.txt", "고객: 왼쪽 채널\n상담사: 오른쪽 채널\n"),
        ("script.txt", CHAT),
        ("assistant.json", {"model": {"messages": MESSAGES}}),
        ("examples.jsonl", (json.dumps({"messages": MESSAGES}) + "\n") * 2),
        ("manifest.txt", "a.wav 1234 bytes\n"),
    ],
)
def test_words_among_recordings_are_skipped(tmp_path, name, content):
    ids, causes = search(folder(tmp_path, {name: content}))
    assert (ids, len(causes)) == (["a"], 1)


def test_such_words_are_measured_when_asked_for(tmp_path):
    calls = folder(tmp_path / "calls", {"script.txt": CHAT})
    chats = folder(tmp_path / "chats", {"chat.txt": CHAT, "README.md": CHAT}, recording=False)
    assert "Name the file" in search(calls)[1][0]
    assert search(calls, calls / "script.txt", chats)[0] == ["a", "script", "chat"]


def test_a_folder_of_other_json_is_searched_without_the_reader_of_typed_text(tmp_path):
    folder(tmp_path, {"labels.jsonl": {"id": "a", "events": [{"kind": "wait"}]}})
    code = "import sys, callgauge.sources as s; s.discover(sys.argv[1:]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code, tmp_path], text=True)
    assert "transcripts.entries" in loaded
    assert "transcripts.typed" not in loaded


@pytest.mark.parametrize(
    "cells", [{"interruptible": "yes"}, {"고객": "2"}, {"customer_size": "L"}, {"고객_등급": "R"}]
)
def test_ordinary_columns_stay_metadata(tmp_path, cells):
    assert source(tmp_path, cells).metadata == cells


def test_a_manifest_with_a_faulty_row_is_not_taken_for_a_chat(tmp_path):
    rows = "audio,direction,text\na.wav,inbound,a late bill\nb.wav,outbound,a refund\n,inbound,lost"
    sources, errors = discover([folder(tmp_path, {"b.wav": "", "list.csv": rows}) / "list.csv"])
    assert ([each.id for each in sources], [error.line for error in errors]) == (["a", "b"], [4])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", "Date: 5 May\nAgent: Sam\nCustomer: Jo\n\n" + typed("- **{who}**: {text}")),
        ("a.txt", CHAT + "\n처리 결과: 환불 완료\n"),
        ("a.txt", CHAT + "\n---\nThe customer was content.\n"),
        ("a.txt", CHAT + "\nTranscribed by https://otter.ai\n"),
        ("a.log", typed("2026-03-05 14:00:0{n} [{who}] {text}")),
        ("a.csv", "direction,body\n" + typed('{who},"{text}"', LINES, "outbound", "inbound")),
        ("a.csv", "화자구분,인식결과\n" + typed('{who},"{text}"', LINES, "TX", "RX")),
        ("a.json", [{"type": side, "data": {"content": text}} for side, text in LINES]),
        ("a.json", [{"personType": side, "plainText": text} for side, text in LINES]),
        (
            "a.json",
            {
                "Transcript": [
                    {"Type": "MESSAGE", "ParticipantRole": side.upper(), "Content": text}
                    for side, text in LINES
                ]
            },
        ),
    ],
)
def test_a_chat_holds_its_turns_and_nothing_else(tmp_path, name, content):
    [call] = calls_in(folder(tmp_path, {name: content}, recording=False) / name).values()
    assert (said(call.agent), said(call.customer)) == (f"{HI} {SORRY}", WHY)


def test_a_turn_of_an_unknown_role_is_noted(tmp_path):
    vapi, retell = json.loads(json.dumps([VAPI, RETELL]))
    vapi.get("artifact", vapi)["messages"].append({"role": "coach", "message": "Say sorry"})
    words = [{"word": "Hi", "start": 1, "end": 2}]
    retell["transcript_object"].append({"role": "coach", "content": "Hi", "words": words})
    files = {"vapi.json": vapi, "retell.json": retell, "plain.json": VAPI | {"id": "plain"}}
    calls = calls_in(folder(tmp_path, files, recording=False))
    noted = {name: sum("known role" in note for note in call.notes) for name, call in calls.items()}
    assert noted == {"vapi": 1, "retell": 1, "plain": 0}


@pytest.mark.parametrize(
    "record",
    [
        {"id": "a", "orgId": "o", "type": "outboundPhoneCall", "status": "queued"},
        {"call_id": "a", "agent_id": "b", "call_status": "registered"},
    ],
)
def test_a_call_that_is_yet_to_begin_is_excluded(tmp_path, record):
    [found], _ = discover([folder(tmp_path, {"a.json": record}, recording=False)])
    assert load(found).excluded.kind == "never_connected"
