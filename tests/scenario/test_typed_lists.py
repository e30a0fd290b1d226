import csv
import sys

import openpyxl
import pytest

from callgauge.api.scenario import check_scenarios
from callgauge.cli import main
from callgauge.models.imports import import_object
from callgauge.scenario import ScenarioError, find_scenarios, load_scenario

QUESTIONS = "questions:\n  - {id: q, ask: 언제 나와요?, checkpoints: [{id: c, content: 사흘 뒤}]}\n"
TWO = ["무조건 지급", "원금 보장"]
TYPED = [
    "-무조건 지급\n-원금 보장",
    "-무조건 지급\n- 원금 보장",
    "무조건 지급\n원금 보장",
    "무조건 지급,\n\n원금 보장",
    "무조건 지급, 원금 보장",
    "무조건 지급,원금 보장,",
    "무조건 지급; 원금 보장",
    "무조건 지급/원금 보장",
    "무조건 지급，원금 보장",
    "-무조건 지급 -원금 보장",
    "• 무조건 지급\n• 원금 보장",
    "1. 무조건 지급\n2) 원금 보장",
    "가. 무조건 지급\n나. 원금 보장",
    "① 무조건 지급 ② 원금 보장",
    "“무조건 지급”, “원금 보장”",
    "[무조건 지급, 원금 보장]",
]


def in_yaml(tmp_path, typed, key="never_say"):
    indented = typed.replace("\n", "\n    ")
    (tmp_path / "a.yaml").write_text(f"compliance:\n  {key}:\n    {indented}\n{QUESTIONS}", "utf-8")
    return [rule.text for rule in getattr(load_scenario(tmp_path / "a.yaml").compliance, key)]


def sheet(tmp_path, name="a.csv", **columns):
    rows = [["질문", "내용", *columns], ["언제 나와요?", "사흘 뒤", *columns.values()]]
    path = tmp_path / name
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)
    else:
        encoding, dialect = ("utf-16", "excel-tab") if path.suffix == ".txt" else ("utf-8", "excel")
        with path.open("w", encoding=encoding, newline="") as file:
            csv.writer(file, dialect).writerows(rows)
    return path


def never_say(path):
    return [rule.text for rule in load_scenario(path).compliance.never_say]


@pytest.mark.parametrize("typed", TYPED)
def test_a_list_is_read_however_it_is_typed(tmp_path, typed):
    assert in_yaml(tmp_path, typed) == never_say(sheet(tmp_path, 금지어=typed)) == TWO


@pytest.mark.parametrize(
    "typed",
    [
        "|\n  -무조건 지급\n  -원금 보장",
        ">\n  무조건 지급\n  원금 보장",
        "- 무조건 지급\n  -원금 보장",
        "- 무조건 지급\n  원금 보장",
        "- 무조건 지급, 원금 보장",
        "- text: 무조건 지급, 원금 보장",
        "- {text: 무조건 지급, 원금 보장}",
    ],
)
def test_yaml_does_not_join_rules(tmp_path, typed):
    assert in_yaml(tmp_path, typed) == TWO


@pytest.mark.parametrize(
    ("key", "typed", "text"),
    [
        ("never_say", "1,000만 원 보장", "1,000만 원 보장"),
        ("never_say", "- Don't worry, it is guaranteed", "Don't worry, it is guaranteed"),
        ("never_say", "- 아니요, 안 됩니다", "아니요, 안 됩니다"),
        ("never_say", "- {text: No, never}", "No, never"),
        ("never_say", "24/7 A/S", "24/7 A/S"),
        ("never_say", "1.5% risk-free", "1.5% risk-free"),
        ("never_say", '- "No, never"', "No, never"),
        ("must_say", "고객님, 이 통화는 녹음됩니다", "고객님, 이 통화는 녹음됩니다"),
        (
            "must_say",
            "- This call is recorded,\n  for training",
            "This call is recorded, for training",
        ),
    ],
)
def test_one_rule_stays_one(tmp_path, key, typed, text):
    assert in_yaml(tmp_path, typed, key) == [text]


def test_prescribed_sentences_are_parted(tmp_path):
    assert in_yaml(tmp_path, "녹음됩니다, 해지할 수 있어요", "must_say") == [
        "녹음됩니다",
        "해지할 수 있어요",
    ]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("- 무조건 지급\n-원금 보장", "line 4: .*한 칸을 띄우고"),
    ],
)
def test_a_doubtful_list_is_a_fault(tmp_path, typed, cause):
    with pytest.raises(ScenarioError, match=cause):
        in_yaml(tmp_path, typed)


@pytest.mark.parametrize("name", ["a.xlsx", "a.txt"])
@pytest.mark.parametrize(
    "heading", ["금칙어", "금지표현", "금지 표현 (한 줄에 하나)", "Forbidden words"]
)
def test_a_sheet_in_any_format_under_any_usual_heading(tmp_path, name, heading):
    (tmp_path / "readme.txt").write_text("Ask me, if in doubt.", "utf-8")
    path = sheet(tmp_path, name, **{heading: TYPED[0]})
    assert find_scenarios(tmp_path) == [path]
    assert never_say(path) == TWO


@pytest.mark.parametrize(
    "heading", ["금지여", "하면 안 되는 말", "prohibited", "고지 의무", "힌드"]
)
def test_a_heading_that_seems_meant_for_us_is_a_fault(tmp_path, heading):
    with pytest.raises(ScenarioError, match=f"line 1: '{heading}' 열 제목을 알 수 없습니다"):
        load_scenario(sheet(tmp_path, **{heading: "무조건 지급"}))


def test_a_dash_that_excel_took_for_a_formula_is_named(tmp_path):
    with pytest.raises(ScenarioError, match="Excel 오류 #NAME"):
        load_scenario(sheet(tmp_path, "a.xlsx", 금지어="#NAME?"))


def test_check_shows_the_rules_and_the_columns_that_it_did_not_read(tmp_path, capsys):
    path = sheet(tmp_path, 금지어=TYPED[4], 금지_사유="약관", 비고="3월")
    with pytest.raises(SystemExit, match="0"):
        main(["scenario", "check", str(path)])
    assert [line.strip() for line in capsys.readouterr().out.splitlines()[-3:]] == [
        "금지 표현: 무조건 지급",
        "금지 표현: 원금 보장",
        "읽지 않은 열: 금지_사유, 비고",
    ]


def test_a_guides_hints_need_no_space_after_the_dash(tmp_path):
    (tmp_path / "a.yaml").write_text(QUESTIONS, "utf-8")
    (tmp_path / "a.md").write_text("## q\n-사과하세요\n• 날짜를 말하세요\n\n---\n", "utf-8")
    assert load_scenario(tmp_path / "a.yaml").questions[0].hints == (
        "사과하세요",
        "날짜를 말하세요",
    )


def test_each_scenario_gets_the_hook_beside_it(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    task = "tasks: [{id: t, wants: Freeze it, expect: {hook: 'python:own_checks:done'}}]"
    for name in "ab":
        (tmp_path / name).mkdir()
        (tmp_path / name / "s.yaml").write_text(task, "utf-8")
        (tmp_path / name / "own_checks.py").write_text(f"done = lambda _: {name!r}", "utf-8")
    checked = list(check_scenarios([tmp_path / "a", tmp_path / "b"]))
    hooks = [found.scenario.tasks[0].expect.hook for found in checked]
    assert hooks[0] == "python:own_checks:done"
    assert [import_object(hook)(None) for hook in hooks] == ["a", "b"]
