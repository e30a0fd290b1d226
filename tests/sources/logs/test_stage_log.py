import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import datetime, timedelta, timezone
from typing import get_args

import pytest

from callgauge import stagelog
from callgauge.call import Event
from callgauge.call.log import MarkKind
from callgauge.errors import InputError
from callgauge.sources import logs
from callgauge.timing.stages import node_of
from tests.sources.logs.scene import (
    EPOCH,
    LLM_S,
    drawn,
    expected,
    marks,
    stages,
    write_lines,
    write_marks,
)

SEOUL = timezone(timedelta(hours=9))
TIMES = {
    "relative": lambda t: t,
    "epoch": lambda t: EPOCH + t,
    "epoch ms": lambda t: round((EPOCH + t) * 1000),
    "epoch ns": lambda t: round((EPOCH + t) * 1000) * 10**6,
    "iso": lambda t: datetime.fromtimestamp(EPOCH + t, SEOUL).isoformat(),
    "iso, no zone": lambda t: str(datetime.fromtimestamp(EPOCH + t, SEOUL).replace(tzinfo=None)),
    "time of day": lambda t: f"09:30:{t:06.3f}",
}


@pytest.mark.parametrize("spelling", TIMES)
@pytest.mark.parametrize("suffix", [".jsonl", ".csv"])
def test_every_spelling_of_time_gives_the_same_stages(tmp_path, spelling, suffix):
    rows = [(TIMES[spelling](t), event) for t, event in [(0, "recording_start"), *marks()]]
    path = tmp_path / f"통화{suffix}"
    if suffix == ".csv":
        path.write_text("Time,Event\n" + "".join(f"{t},{e}\n" for t, e in rows), "utf-8-sig")
    else:
        write_marks(path, rows[::-1])
    assert stages(path) == expected()


def test_a_row_for_each_reply(tmp_path):
    rows = marks()
    replies = [{event: t for t, event in rows[i : i + 4]} for i in range(0, len(rows), 4)]
    assert stages(write_lines(tmp_path / "a.jsonl", replies)) == expected()


def test_lengths_alone(tmp_path):
    path = tmp_path / "a.csv"
    lines = "".join(f"200;{llm * 1000:.0f};150\n" for llm in LLM_S)
    path.write_text("asr_ms;llm_ms;tts_ms\n" + lines, "utf-8")
    assert stages(path) == expected(playout=None, unaccounted=50)


def test_a_wait_before_the_bot_starts_its_clock_is_unaccounted(tmp_path):
    path = write_marks(tmp_path / "a.jsonl", marks(0.55))
    assert stages(path, extra_s=[0.55] * 4) == expected(unaccounted=550)


def test_an_unlogged_tool_call_is_unaccounted_and_a_logged_one_is_not(tmp_path):
    rows = [*marks()[:-2], (36.1, "llm_start"), (37.7, "llm_first_token")]
    rows += [(37.85, "tts_first_audio")]
    slow = (0, 0, 0, 1.0)
    assert stages(write_marks(tmp_path / "a.jsonl", rows), slow)[3] == expected(unaccounted=1000)[3]
    rows += [(35.1, "tool_start"), (36.1, "tool_end")]
    assert stages(write_marks(tmp_path / "b.jsonl", rows), slow)[3] == expected(tool=1000)[3]


def test_a_greeting_later_sentences_and_unknown_events_change_nothing(tmp_path):
    more = [(0.1, "llm_first_token"), (0.4, "tts_first_audio"), (8.0, "tts_first_audio")]
    path = write_marks(tmp_path / "a.jsonl", [*marks(), *more, (6.1, "db_query")])
    assert stages(path) == expected()


def test_without_a_logged_speech_end_asr_runs_from_the_heard_one_if_the_clock_is_known(tmp_path):
    def without(zero):
        return [row for row in marks(zero) if row[1] != "speech_end"]

    assert stages(write_marks(tmp_path / "a.jsonl", without(0))) == expected()
    unknown = stages(write_marks(tmp_path / "b.jsonl", without(EPOCH)))
    assert unknown == expected(asr=None, playout=None, unaccounted=250)


def test_nodes_and_transfer(tmp_path):
    rows = [
        {"time": 1, "event": "node", "name": "인사"},
        {"time": 16.5, "event": "node", "name": "본인 확인"},
        {"time": 40, "event": "transfer"},
    ]
    path = write_lines(tmp_path / "a.jsonl", rows)
    call, events = drawn()
    logged = logs.attach(call, path)
    assert [node_of(logged, e) for e in events] == ["인사", "인사", "본인 확인", "본인 확인"]
    assert node_of(logged, Event("talk_over", 0.2, 0.6)) is None
    assert logged.transfer_s == 40
    assert logs.attach(replace(call, transfer_s=30.0), path).transfer_s == 30


def test_one_log_holds_many_calls(tmp_path):
    rows = [{"call": "a", "time": t, "event": e} for t, e in marks()]
    rows += [{"call": 7, "time": t + 0.3, "event": e} for t, e in marks()]
    path = write_lines(tmp_path / "day.jsonl", sorted(rows, key=lambda row: row["time"]))
    assert logs.call_ids(path) == ("a", "7")
    assert stages(path) == expected()
    with pytest.raises(InputError, match="holds 2 calls and none is named 'z'"):
        logs.attach(replace(drawn()[0], id="z"), path)


def test_a_log_that_grew_is_read_again(tmp_path):
    path = write_marks(tmp_path / "a.jsonl", marks()[:8])
    assert len(stages(path)) == 2
    assert len(stages(write_marks(path, marks()))) == 4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("time,event\n1.5,asr_final\nsoon,tts_first_audio\n", "line 3: time is 'soon'"),
        ("time,event\n03/02/2026 9:30,asr_final\n", "line 2: time is .* write seconds"),
        ("when,event\n1.5,asr_final\n", "line 2: asr_final has no time"),
        ("time,event\n1.5,asr_final\n2.5,\n", "line 3: this row has a time but no event"),
        ("time,event\n1.5,asr_final\n2.5,node\n", "line 3: a node has no name"),
        ("call,time,event\na,1.5,asr_final\n,2.5,turn_end\n", "line 3: this row names no call"),
        ("asr_ms,llm_ms\n-1,300\n", "line 2: a stage's length is negative"),
        ("time,event\n" + "1500,asr_final\n" * 8, "name the column time_ms"),
        ('{"time": 1.5, "event": "asr_final"}\n{"time": 2', "line 2: .*half-written"),
        ('{"version": 2, "time": 1.5, "event": "asr_final"}', "newer callgauge"),
        ("file,age\na.wav,30\n", "not a log that callgauge knows"),
    ],
)
def test_a_broken_log_is_named_with_its_fault(tmp_path, text, message):
    path = tmp_path / "bot.log"
    path.write_text(text, "utf-8")
    with pytest.raises(InputError, match=rf"bot\.log.*{message}"):
        logs.attach(drawn()[0], path)


def test_a_log_saved_by_korean_excel_is_read(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("time,event,name\n0.5,node,인사\n6.2,asr_final,\n", "cp949")
    assert logs.is_log(path)
    assert logs.call_ids(path) == ("",)


def test_other_files_are_not_logs(tmp_path):
    files = {
        "manifest.csv": "file,recording_start,node\na.wav,2026-03-02,greeting\n",
        "whisper.json": '{"segments": [{"start": 0, "end": 1, "text": "speech end of asr_final"}]}',
        "a.wav": "asr_final",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    assert not any(logs.is_log(tmp_path / name) for name in [*files, "missing.json"])


def test_the_logger_writes_every_event_that_the_reader_knows():
    assert get_args(MarkKind) == stagelog.EVENTS


def test_threads_share_a_log_and_it_reads_back(tmp_path):
    path = tmp_path / "stages.jsonl"

    def hold_call(number):
        log = stagelog.StageLog(path, call=f"통화-{number}")
        log.mark("recording_start", ago_s=2.0)
        for _ in range(50):
            log.mark("node", "본인\n확인")

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(hold_call, range(8)))
    assert len([json.loads(line) for line in path.read_text("utf-8").splitlines()]) == 8 * 51
    nodes = logs.attach(replace(drawn()[0], id="통화-3"), path).log.nodes
    assert [name for _, name in nodes] == ["본인\n확인"] * 50
    assert nodes[0][0] >= 2.0


def test_the_logger_refuses_a_misspelt_event(tmp_path):
    with pytest.raises(ValueError, match="asr_final"):
        stagelog.StageLog(tmp_path / "a.jsonl").mark("asr_done")
