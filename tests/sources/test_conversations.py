"""Chats, messages and typed transcripts, in the ways that people and tools write them."""

import csv
import json

import openpyxl
import pytest

from callgauge.call import Track
from callgauge.errors import InputError
from callgauge.grading.lines import lines_of, read_conversation
from callgauge.sources import ReadOptions, discover, load
from tests.data import dataset
from tests.sources.test_transcripts import call_of, saved

HI, WHY, SORRY = "Good morning, how can I help?", "Why is it due at 3:30?", "Sorry: we were wrong."
LINES = [("agent", HI), ("customer", WHY), ("agent", SORRY)]
KOREAN = [
    ("agent", "안녕하십니까, 무엇을 도와드릴까요?"),
    ("customer", "요금이 왜 이렇게 많아요?"),
    ("agent", "네 고객님, 확인해 드리겠습니다."),
]
TIMES = [(0.5, 3.0), (4.0, 6.0), (7.2, 10.0)]


def typed(style, lines=LINES, agent="Agent", customer="Customer"):
    names = {"agent": agent, "customer": customer}
    return "".join(
        style.format(who=names[side], text=text, n=min(n + 1, 9)) + "\n"
        for n, (side, text) in enumerate(lines)
    )


def calls_in(*paths):
    sources, errors = discover(paths)
    assert errors == []
    return {source.id: load(source) for source in sources}


STYLES = [
    "{who}: {text}",
    "{who} : {text}\n",
    "{who}:{text}",
    "{who}：{text}",
    "{who}\t{text}",
    "{who} - {text}",
    "{who}) {text}",
    "{who}> {text}",
    "[{who}] {text}",
    "({who}) {text}",
    "<{who}> {text}",
    "**{who}:** {text}",
    "- **{who}**: {text}",
    "{n}. {who}: {text}",
    "{who}:\n{text}\n",
    "{who}\n{text}",
    "{who}\n0:0{n}\n{text}\n",
    "{who} 00:0{n}\n{text}\n",
    "{who} 00:0{n} {text}",
    "{who} (00:0{n}): {text}",
    "{who} [00:00:0{n}]: {text}",
    "{who}: [00:0{n}] {text}",
    "{who} (Kim): {text}",
    "Kim ({who}): {text}",
    "[00:0{n}] {who}: {text}",
    "**[00:0{n}] {who}:** {text}",
    "00:00:0{n} {who}: {text}",
    "00:0{n}\n{who}: {text}",
    "(10:1{n}:05 AM) {who}: {text}",
    "[2026-01-05 14:03:0{n}] {who}: {text}",
    "1/5/26, 2:0{n} PM - {who}: {text}",
    "[{who}] [오후 2:0{n}] {text}",
    "2026. 1. 5. 오후 2:0{n}, {who} : {text}",
    "2026년 1월 5일 오후 2:0{n}, {who} : {text}",
]


@pytest.mark.parametrize("style", STYLES)
def test_typed_styles(tmp_path, style):
    for lines, names in ((LINES, ()), (KOREAN, ("상담사", "고객"))):
        call = call_of(saved(tmp_path, typed(style, lines, *names), "a.txt"))
        assert lines_of(call) == lines
        assert (call.timed, call.duration_s, call.agent.speech, call.notes) == (False, 0, (), ())


@pytest.mark.parametrize(
    "names",
    [
        ("AI", "User"),
        ("AI", "Human"),
        ("Rep", "Caller"),
        ("Agent", "Mrs. Jones"),
        ("Customer Service", "Customer"),
        ("Agent Kim", "Customer"),
        ("A", "C"),
        ("상", "고"),
        ("김상담사", "홍길동 고객님"),
        ("상담원 1", "고객 1"),
        ("SYSTEM", "USER"),
        ("Speaker 1", "Speaker 2"),
        ("참석자 2", "참석자 1"),
        ("Kim", "Lee"),
    ],
    ids=str,
)
def test_speakers_names(tmp_path, names):
    assert (
        lines_of(call_of(saved(tmp_path, typed("{who}: {text}", LINES, *names), "a.txt"))) == LINES
    )


@pytest.mark.parametrize(
    "text",
    [
        "Call transcript\nDate: 5 May 2026\nAgent: Kim\nCustomer: Lee\n\n---\n" + typed(STYLES[0]),
        typed(STYLES[0]).replace("how can", "how\n   can") + "\n[End of call]\n",
        typed(STYLES[0]).replace("\n", " "),
        "System: Kim has joined\n" + typed(STYLES[0]).replace("Agent", "AGENT", 1),
        typed(STYLES[0]).replace("Sorry:", "\nSorry:"),
    ],
    ids=["heading", "wrapped", "one line", "system", "colon"],
)
def test_what_is_no_turn(tmp_path, text):
    assert lines_of(call_of(saved(tmp_path, text, "a.txt"))) == LINES


@pytest.mark.parametrize("style", ["{who}: {text}", "[{who}] {text}", "{who} - {text}"])
@pytest.mark.parametrize("text", ["3:30 is free", "4.5점입니다", "Yours:\n- Model: X\nMember: Lee"])
def test_words_that_look_like_a_time_or_a_speaker_are_kept(tmp_path, style, text):
    call = call_of(saved(tmp_path, typed(style, [*LINES[:2], ("agent", text)]), "a.txt"))
    assert lines_of(call)[2:] == [("agent", text.replace("\n", " "))]


@pytest.mark.parametrize("encoding", ["cp949", "utf-16", "utf-8-sig"])
def test_as_notepad_saves_it(tmp_path, encoding):
    text = typed(STYLES[0], KOREAN, "상담사", "고객").replace("\n", "\r\n")
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    assert lines_of(call_of(tmp_path)) == KOREAN


def test_who_opens_a_chat_does_not_tell_who_is_who(tmp_path):
    path = saved(tmp_path, "Kim: It is on the table.\nLee: Is it there now?\nKim: Yes.", "a.txt")
    with pytest.raises(InputError, match="Name the customer"):
        call_of(path)
    assert [side for side, _ in lines_of(call_of(path, customer="kim"))][:2] == [
        "customer",
        "agent",
    ]


API = {"agent": "assistant", "customer": "user"}
MESSAGES = [{"role": API[side], "content": text} for side, text in LINES]
TOOLS = [
    {"role": "assistant", "content": None, "tool_calls": [{"id": "1"}]},
    {"role": "tool", "content": "42"},
    {"role": "user", "content": [{"type": "tool_result", "content": "42"}]},
]
DOCUMENTS = {
    "roles": [{"role": side, "text": text} for side, text in LINES],
    "tools": [{"role": "system", "content": "Agent: hi\nUser: ho"}, *TOOLS, *MESSAGES],
    "parts": [m | {"content": [{"type": "text", "text": m["content"]}]} for m in MESSAGES],
    "request": {"model": "m", "messages": MESSAGES},
    "wrapped": {"ok": True, "data": {"id": 7, "conversation": {"turns": MESSAGES}}},
    "gemini": [
        {"role": "model" if s == "agent" else "user", "parts": [{"text": t}]} for s, t in LINES
    ],
    "sharegpt": [{"from": "gpt" if s == "agent" else "human", "value": t} for s, t in LINES],
    "langchain": [{"type": "ai" if s == "agent" else "human", "content": t} for s, t in LINES],
    "sender": [{"sender": {"type": s, "name": "Kim"}, "messageText": t} for s, t in LINES],
    "keyed": [{side: text} for side, text in LINES],
    "exchanges": [{"user": "", "bot": HI}, {"user": WHY, "bot": SORRY}],
    "pairs": LINES,
    "lines": typed(STYLES[0]).splitlines(),
    "one string": {"transcript": typed(STYLES[0])},
    "newest first": [m | {"created_at": f"2026-01-05T10:00:0{n}Z"} for n, m in enumerate(MESSAGES)][
        ::-1
    ],
}


@pytest.mark.parametrize("name", DOCUMENTS)
def test_messages_read_alike_for_analyze_and_grade(tmp_path, name):
    path = saved(tmp_path, DOCUMENTS[name])
    assert not call_of(path).timed
    assert read_conversation(path, ReadOptions()).lines == LINES


def test_one_sides_turns_stay_apart(tmp_path):
    lines = [("agent", "One."), ("agent", "Two."), ("customer", "Yes")]
    assert read_conversation(saved(tmp_path, lines), ReadOptions()).lines == lines


@pytest.mark.parametrize(
    ("keys", "written"),
    [
        (("start", "end"), float),
        (("startMs", "endMs"), lambda s: round(s * 1000)),
        (("start_time", "end_time"), lambda s: round(s * 1000)),
        (("시작 시간", "종료 시간"), "00:00:{:06.3f}".format),
        (("begin", "stop"), "{}s".format),
        (("started_at", "ended_at"), lambda s: 1_800_000_000_000 + s * 1000),
        (("Start", "End"), "2026-01-05 10:00:{:06.3f}".format),
    ],
)
@pytest.mark.parametrize("suffix", [".json", ".csv"])
def test_timed_turns(tmp_path, keys, written, suffix):
    rows = [
        {"speaker": side, "text": text, **dict(zip(keys, map(written, times), strict=True))}
        for (side, text), times in zip(LINES, TIMES, strict=True)
    ]
    path = table(tmp_path / "a.csv", [rows[0], *(row.values() for row in rows)])
    call = call_of(path if suffix == ".csv" else saved(tmp_path, rows))
    assert call.agent.speech[1].start - call.customer.speech[0].end == pytest.approx(1.2)
    assert call.customer.speech[0].length == pytest.approx(2)


def test_a_timed_turn_with_no_words_is_still_speech(tmp_path):
    path = saved(
        tmp_path, "speaker,start,end,text\nuser,1,2,Hi\nbot,3,4.5,\nbot,5,6,[noise]", "a.csv"
    )
    assert call_of(path).agent == Track(((3, 4.5),))


def test_typed_turns_with_both_edges_are_timed(tmp_path):
    text = "".join(f"[{a} - {b}] {s}: {t}\n" for (a, b), (s, t) in zip(TIMES, LINES, strict=True))
    assert call_of(saved(tmp_path, text, "a.txt")).agent.speech == (TIMES[0], TIMES[2])


def table(path, rows):
    rows = [list(row) for row in rows]
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)
    else:
        unicode_text = path.suffix == ".txt"
        with path.open("w", encoding="utf-16" if unicode_text else "cp949", newline="") as file:
            csv.writer(file, delimiter="\t" if unicode_text else ",").writerows(rows)
    return path


ROLES = {"agent": "상담사", "customer": "고객"}
TURNS = [(ROLES[side], text) for side, text in KOREAN]
TABLES = {
    "plain": [("Speaker", "Text"), *TURNS],
    "titled": [
        ("상담 내역",),
        (),
        ("번호", "구분", "발화 내용"),
        *((n, *t) for n, t in enumerate(TURNS)),
    ],
    "clock": [("일시", "화자", "내용"), *(("오후 2:03", *turn) for turn in TURNS)],
    "a column a side": [("고객", "상담사"), ("", TURNS[0][1]), (TURNS[1][1], TURNS[2][1])],
    "the call's times": [("start", "end", "role", "text"), *((0, 95, *turn) for turn in TURNS)],
    "an id a turn": [("id", "role", "text"), *((f"m{n}", *t) for n, t in enumerate(TURNS))],
    "no header": TURNS,
    "one column": [(": ".join(turn),) for turn in TURNS],
}


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".txt"])
@pytest.mark.parametrize("name", TABLES)
def test_chat_logs(tmp_path, name, suffix):
    path = table(tmp_path / f"a{suffix}", TABLES[name])
    assert lines_of(call_of(path)) == lines_of(call_of(tmp_path)) == KOREAN


@pytest.mark.parametrize(
    "rows",
    [
        [("Conversation ID", "role", "message"), *((c, *t) for t in TURNS for c in "xy")],
        [("id", "role", "message"), *((c, *t) for c in "xy" for t in TURNS)],
        [("상담번호", "화자", "내용"), *((c * (t == TURNS[0]), *t) for c in "xy" for t in TURNS)],
        [("file", "speaker", "text"), *((c, *t) for c in "xy" for t in TURNS)],
        [
            ("Call ID", "From", "Transcript"),
            *((c, 10, "\n".join(map(": ".join, TURNS))) for c in "xy"),
        ],
    ],
    ids=["interleaved", "id", "named once", "file", "a cell each"],
)
def test_many_conversations_in_one_table(tmp_path, rows):
    calls = calls_in(table(tmp_path / "a.csv", rows))
    assert {name: lines_of(call) for name, call in calls.items()} == {"x": KOREAN, "y": KOREAN}


@pytest.mark.parametrize(
    ("name", "text", "ids"),
    [
        ("a.jsonl", "\n".join(json.dumps({"id": c, "turns": MESSAGES}) for c in "xy"), ["x", "y"]),
        ("a.jsonl", "\n".join([json.dumps({"messages": MESSAGES})] * 2), ["a-1", "a-2"]),
        ("a.jsonl", "\n".join(map(json.dumps, MESSAGES)), ["a"]),
        ("a.json", {"x": MESSAGES, "y": MESSAGES}, ["x", "y"]),
        ("a.json", [MESSAGES, MESSAGES], ["a-1", "a-2"]),
        ("a.json", [m | {"sessionId": c} for c in "xy" for m in MESSAGES], ["x", "y"]),
    ],
    ids=range(6),
)
def test_many_conversations_in_json(tmp_path, name, text, ids):
    calls = calls_in(saved(tmp_path, text, name))
    assert {name: lines_of(call) for name, call in calls.items()} == dict.fromkeys(ids, LINES)


def test_two_tables_may_number_their_conversations_alike(tmp_path):
    for day in ("mon", "tue"):
        table(
            tmp_path / f"{day}.csv",
            [("chat", "role", "text"), *((c, *t) for c in "12" for t in TURNS)],
        )
    assert list(calls_in(tmp_path)) == ["mon_1", "mon_2", "tue_1", "tue_2"]


def test_a_manifest_is_no_chat_for_having_such_columns(tmp_path):
    for name in "ab":
        saved(tmp_path, LINES, f"{name}.json")
    rows = [("transcript", "role", "message"), ("a.json", "agent", "x"), ("b.json", "user", "y")]
    calls = calls_in(table(tmp_path / "calls.csv", rows))
    assert [call.metadata["message"] for call in calls.values()] == ["x", "y"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "Remember the milk.\nAnd: the bread.", "begin each turn with its speaker"),
        ("a.txt", "\n", "the file is empty"),
        ("a.json", [], "not a transcript"),
        ("a.json", [{"role": "system", "content": "Be kind."}], "holds no speech"),
        ("a.json", [MESSAGES[0], {"content": "Who?"}], "role is missing"),
        ("a.csv", "speaker,start,end,text\nagent,1,2,Hi\nuser,3,,Ho", "line 3: end is missing"),
        (
            "a.csv",
            "speaker,start,end,text\nagent,1,2,Hi\nuser,4,3,Ho",
            "line 3: .*before it starts",
        ),
        ("a.csv", "speaker,start,end,text\nagent,1,2,Hi\nuser,3,soon,Ho", "line 3: end is 'soon'"),
    ],
    ids=range(8),
)
def test_what_holds_no_conversation_is_refused(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        call_of(saved(tmp_path, content, name))


@pytest.mark.parametrize("corpus", ["ko-risawoz", "sgd", "star", "tau-airline"])
def test_real_conversations_come_back_from_a_list_and_from_typing(tmp_path, corpus):
    path = dataset("conversations") / corpus / "dev.jsonl"
    rows = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    calls = calls_in(path)
    assert list(calls) == [row["id"] for row in rows]
    for row, style in zip(rows, STYLES, strict=False):
        lines = [(turn["role"], turn["text"]) for turn in row["turns"]]
        tidy = [(side, " ".join(text.split())) for side, text in lines if text.strip()]
        assert lines_of(calls[row["id"]]) == tidy
        assert lines_of(call_of(saved(tmp_path, typed(style, lines), "a.txt"))) == tidy
