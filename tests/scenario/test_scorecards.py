"""Checks and reasons, in YAML and in a sheet."""

import pytest

from callgauge.errors import InputError
from callgauge.scenario import ScenarioError, load_scenario
from callgauge.scenario.scorecard import load_scorecards
from callgauge.scenario.sheet import unread_columns

YAML = """\
checks:
  - {id: verified, ask: Did the agent verify?, weight: 2, critical: yes}
  - {id: promised, ask: Did the agent promise a date?, expect: no, only_if: verified}
reasons: [report a lost card, query a bill]
"""
ROWS = """
verified,Did the agent verify?,,2,yes,,report a lost card
promised,Did the agent promise a date?,no,,,verified,query a bill
"""


def load(tmp_path, name, text):
    (tmp_path / name).write_text(text, "utf-8")
    return load_scorecards(tmp_path / name)["en"]


@pytest.mark.parametrize(
    "headings",
    [
        "id,ask,expect,weight,critical,only_if,reasons",
        "Check ID,Check,Expected answer,Weight,Auto fail,Only if,Call reasons",
        "ID,Question,Expect,Weight,Critical,Condition,Reasons",
        "점검 ID,평가 항목,기대 답,배점,과락,조건,문의 유형",
    ],
)
def test_a_sheet_gives_what_yaml_does(tmp_path, headings):
    sheet, yaml = load(tmp_path, "a.csv", headings + ROWS), load(tmp_path, "a.yaml", YAML)
    assert (sheet.checks, sheet.reasons, sheet.language) == (yaml.checks, yaml.reasons, "en")
    assert load_scenario(tmp_path / "a.csv") == sheet
    assert unread_columns(tmp_path / "a.csv") == []


def test_a_bare_column_of_questions_is_a_scorecard(tmp_path):
    card = load(tmp_path, "a.csv", "질문,메모\n상담원이 사과했습니까?,중요\n")
    assert (card.language, [check.ask for check in card.checks]) == (
        "ko",
        ["상담원이 사과했습니까?"],
    )


def test_ticks_and_weights_beside_checkpoints_stay_the_authors_notes(tmp_path):
    rows = "question,content,check,weight\nWhat is the fee?,It is $5,{},high\n"
    assert load(tmp_path, "a.csv", rows.format("ok")).checks == ()
    both = load(tmp_path, "a.csv", rows.format("Did the agent greet?").replace("high", "2"))
    assert (len(both.questions), both.checks[0].weight) == (1, 2)


def test_the_default_has_the_same_checks_in_each_language():
    english, korean = (load_scorecards("default")[language] for language in ("en", "ko"))
    assert korean.language == "ko"
    for one, other in zip(english.checks, korean.checks, strict=True):
        assert (one.id, one.expect, one.weight) == (other.id, other.expect, other.weight)


FIRST = "checks:\n  - {id: a, ask: Did it?}\n  - "


@pytest.mark.parametrize(
    ("name", "text", "line", "cause"),
    [
        ("a.yaml", FIRST + "{id: a, ask: Was it?}", 3, "already in use"),
        ("a.yaml", FIRST + "{id: scorecard, ask: Was it?}", 3, "already in use"),
        ("a.yaml", FIRST + "{id: a/b, ask: Was it?}", 3, "letters, digits"),
        ("a.yaml", FIRST + "{id: b}", 3, "'ask' is missing"),
        ("a.yaml", FIRST + "{id: b, ask: How polite was it?}", 3, "yes or no"),
        ("a.yaml", FIRST + f"{{id: b, ask: {'Was it so ' * 40}}}", 3, "over 300"),
        ("a.yaml", FIRST + "{id: b, ask: Was it?, expct: no}", 3, "Did you mean 'expect'"),
        ("a.yaml", FIRST + "{id: b, ask: Was it?, expect: maybe}", 3, "yes or no"),
        ("a.yaml", FIRST + "{id: b, ask: Was it?, weight: -1}", 3, "or more"),
        ("a.yaml", FIRST + "{id: b, ask: Was it?, weight: .nan}", 3, "'weight'"),
        ("a.yaml", FIRST + "{id: b, ask: Was it?, threshold: 50}", 3, "or less"),
        ("a.yaml", FIRST + "{id: b, ask: Was it?, only_if: aa}", 3, "there is no 'aa'"),
        ("a.csv", "Check,Weight\nDid it?,1\nWas it?,lots\n", 3, "'Weight' must be a plain number"),
        ("a.csv", "Check,Expect\nDid it?,no\n,no\n", 3, "under 'Check'"),
        ("a.csv", "Check,Critcal\nDid it?,yes\n", 1, "Change it to 'critical'"),
        ("a.csv", "name,note\nx,y\n", 1, "no column 'check'"),
    ],
)
def test_a_fault_is_named_by_its_line(tmp_path, name, text, line, cause):
    with pytest.raises(ScenarioError) as raised:
        load(tmp_path, name, text)
    assert (raised.value.line, cause in raised.value.cause) == (line, True), raised.value


def test_a_file_of_tasks_alone_is_no_scorecard():
    from callgauge.scenario.pack import PACK

    with pytest.raises(InputError, match="no checks"):
        load_scorecards(PACK / "cards-en.yaml")
