"""Whatever can stand in a report as a note, or as the cause of a failure, has its Korean."""

import ast
import operator
import re
import sys
from functools import cache
from pathlib import Path

import pytest

import callgauge
from callgauge.api.analyze import Settings
from callgauge.report.notes import CATALOGUE, catalogue, in_korean
from callgauge.report.terminal import print_outcome

SOURCE = Path(callgauge.__file__).parent
KOREAN = catalogue()
# The code that reads an input or makes a call: any of its messages may be why one was not measured.
PER_CALL = re.compile(
    r"errors|addresses|audio/|sources/(?!phrase_files)|speech/recognition/(calls|delegated)"
    r"|timing/(exclusion|stages|uptake)|live/(?!reference|serve|tool_server)|models/endpoint|grading/lines"
    r"|runs/(cluster|comparison|processes)|suites/(calling|crew|targets|refit)"
    r"|suites/\w+/(one_call|hearing|totals|sides|trials?|record|playing|scoring|verdicts?|suite)\."
    r"|speech/trust|suites/full_duplex/(files|layout)|speech/synthesis/(remote|synthesized)"
)
# What stops a command before there is a report, or is no message.
UNSHOWN = re.compile(r"(Usage|MissingExtra|Attribute|Type|Swapped\w*)Error$|^re\.")
PROSE = re.compile(r"(?<![\w|-])[A-Za-z']+,? (?:\{\} )?[a-z']{2,}(?![\w|])")
NOT_A_MESSAGE = re.compile(
    r"You rate |Reply with |That cannot be used|this tool is not|the arguments are not|\(not a JSON"
    r"|(type )?file channel|\[start, |File type|Object class$|true or false|clean again"
    r"|Waiting for|no header$|no regression|not measured$|too few calls|within noise"
)


def prose(node):
    """The prose under a node of the syntax tree, with {} for whatever is filled in."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    if isinstance(node, ast.Call) and UNSHOWN.search(ast.unparse(node.func)):
        return
    text, children = "", list(ast.iter_child_nodes(node))
    if isinstance(node, ast.JoinedStr):
        text = "".join(part.value if isinstance(part, ast.Constant) else "{}" for part in children)
        children = [part for part in children if not isinstance(part, ast.Constant)]
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        text = re.sub(r"\{\w+\}", "{}", node.value)
    if PROSE.search(text) and not NOT_A_MESSAGE.match(text):
        yield text
    for child in children:
        yield from prose(child)


def notes(tree):
    """The statements that put something in a variable or an argument named for notes."""
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and node.name == "_degrade_text":
            yield node.body[-1]  # It returns its notes.
        if isinstance(node, ast.Assign | ast.AugAssign | ast.Expr | ast.Return) and re.search(
            r"\bnotes?(\.append\(|=|'\] \+= | \+?= )", ast.unparse(node)
        ):
            yield node


@cache
def messages():
    """Each message, and the file that it is in."""
    found = {}
    for path in sorted(SOURCE.rglob("*.py")):
        name, text = path.relative_to(SOURCE).as_posix(), path.read_text("utf-8")
        if PER_CALL.match(name):
            found |= dict.fromkeys(prose(ast.parse(text)), name)
        elif "note" in text and not name.startswith(("report/", "cli/")):
            found |= {message: name for node in notes(ast.parse(text)) for message in prose(node)}
    return found


def holds(key, message):
    """A message may be put together from several strings, so a key may hold more than one."""
    return all(piece in key for piece in message.split("{}"))


def test_every_message_has_its_korean():
    lacking = {
        m: file for m, file in messages().items() if not any(holds(key, m) for key in KOREAN)
    }
    assert lacking == {}, f"add these to {CATALOGUE}"


def test_no_pattern_has_outlived_its_message():
    stale = [key for key in KOREAN if not any(holds(key, m) for m in messages())]
    stale = [key for key in stale if PROSE.search(key)]
    assert stale == [], f"delete these from {CATALOGUE}"


def test_each_pattern_is_the_one_that_fits_its_message_and_keeps_every_value():
    for english, korean in KOREAN.items():
        first, *rest = english.split("{}")
        values = [f"<{n}>" for n in range(len(rest))]
        shown = in_korean(first + "".join(map(operator.add, values, rest)))
        assert shown == korean.format(*values)
        assert all(value in shown for value in values), english


@pytest.mark.parametrize(
    ("english", "korean"),
    [
        (
            "a.json, line 3: not valid JSON: it stops part-way, as if half-written",
            "a.json 3번째 줄: 올바른 JSON이 아닙니다: 쓰다 만 것처럼 도중에 끝납니다",
        ),
        (
            "uptake not rated: http://x/v1: refused the request (HTTP 401); set CALLGAUGE_API_KEY "
            "to a valid key; its timing was measured",
            "끼어든 말의 반영 여부를 평가하지 못했습니다: http://x/v1: 요청이 거부되었습니다(HTTP "
            "401). CALLGAUGE_API_KEY에 올바른 키를 설정하세요 (타이밍은 측정했습니다)",
        ),
        ("{0.x}.wav is cut short: it ends at 3.0 s.", "{0.x}.wav 파일이 3.0초에서 잘렸습니다."),
        ("could not connect: OSError: [Errno 5]", "연결하지 못했습니다: OSError: [Errno 5]"),
        ("Invalid data found", "Invalid data found"),
        ("a: " * 5000, "a: " * 5000),
    ],
    ids=range(6),
)
def test_messages_within_messages_are_translated_and_the_rest_is_kept(english, korean):
    assert in_korean(english) == korean


def test_a_korean_report_translates_what_its_records_keep_in_english(tmp_path, capsys):
    (tmp_path / "calls").mkdir()
    (tmp_path / "calls" / "a.wav").write_bytes(b"")
    (tmp_path / "calls" / "b.vtt").write_text(
        "WEBVTT\n\n00:00.000 --> 00:03.000\n<v A>안녕하세요 고객님, 무엇을 도와드릴까요?\n\n"
        "00:04.000 --> 00:06.000\n<v B>카드를 잃어버렸어요\n",
        "utf-8",
    )
    run = callgauge.analyze(tmp_path / "calls", Settings(language="ko"), out=tmp_path / "run")
    print_outcome(run, sys.stderr)
    for shown in (capsys.readouterr().err, run.report.read_text("utf-8")):
        assert "빈 파일입니다" in shown and "A 화자를 상담 측으로 보았습니다" in shown
    assert run.failed[0].error == "the file is empty"
    assert "does not say who is who" in next(run.calls())["notes"][0]
