import json
import pickle
import unicodedata
from pathlib import Path

import pytest
import yaml

from callgauge.errors import InputError
from callgauge.scenario import ScenarioError, builtin_scenarios, find_scenarios, load_scenario
from callgauge.scenario.model import json_schema

SOUND = """\
id: callbot
language: en
questions:
  - id: speed
    ask: Is it fast enough?
    checkpoints:
      - {id: figure, label: Latency, content: The first reply takes 0.8 seconds}
      - {id: demo, content: Offer a demo}
  - id: price
    ask: What does it cost?
    checkpoints:
      - {id: fee, content: It costs 9 cents a minute}
"""


def write(folder, text, name="s.yaml"):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def faults(path):
    with pytest.raises(ScenarioError) as raised:
        load_scenario(path)
    return [(Path(fault.source).name, fault.line, fault.cause) for fault in raised.value.faults]


def test_json_with_tabs_and_escapes_equals_yaml(tmp_path):
    text = SOUND.replace("Offer a demo", "Offer a demo 😀")
    as_json = json.dumps({"$schema": "x", **yaml.safe_load(text)}, indent="\t")
    assert load_scenario(write(tmp_path, as_json, "s.json")) == load_scenario(write(tmp_path, text))


def test_id_and_language_default_and_hangul_is_composed(tmp_path):
    text = "questions:\n- id: a\n  ask: 얼마예요?\n  checkpoints:\n  - {id: b, content: 만 원이다}"
    scenario = load_scenario(write(tmp_path, unicodedata.normalize("NFD", text), "요금.yaml"))
    assert (scenario.id, scenario.language) == ("요금", "ko")
    assert scenario.question("a").ask == "얼마예요?"


@pytest.mark.parametrize("typed", ["010", "12:30", "no", "1.10", "7", "0.8", "2027-01-02"])
def test_text_stays_as_typed(tmp_path, typed):
    scenario = load_scenario(write(tmp_path, SOUND.replace("label: Latency", f"label: {typed}")))
    assert scenario.questions[0].checkpoints[0].label == typed


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("id: price", "id: speed", 9, "duplicate id 'speed': it is already used on line 4"),
        ("id: demo", "id: figure", 8, "duplicate id 'figure'"),
        ("      - {id: fee, content: It costs 9 cents a minute}\n", "", 11, "has no checkpoints"),
        ("label: Latency", "lable: Latency", 7, "Did you mean 'label'?"),
        ("id: demo,", "id: demo, required: maybe,", 8, "must be yes or no, not 'maybe'"),
        ("id: fee,", "id: fee, required: no,", 9, "every checkpoint of this question is optional"),
        ("content: Offer a demo", "content: ' '", 8, "'content' is missing or empty"),
        ("ask: What does it cost?", "ask: Well: what does it cost?", 10, "this text holds a colon"),
        ("ask: What does it cost?", "ask: What does plan #2 cost?", 10, "'#' starts a comment"),
        ("ask: Is it", 'ask: "Is it', 5, "a quotation mark opens on this line"),
        ("ask: Is it", 'ask: "Is" it', 5, "after the closing quotation mark"),
        ("ask: Is it", "ask: *Is it", 5, "starts with a sign"),
        ("ask: Is it", "ask: [Urgent] Is it", 5, "starts with a sign"),
        ("ask: Is it fast enough?", r'ask: "C:\data"', 5, "each backslash twice"),
        ("ask: Is it", "ask: Is \x0b it", 5, "an invisible character"),
        ("ask: Is it", "ask:Is it", 5, "a plain colon and a space"),
        ("id: callbot", "id：callbot", 1, "a plain colon and a space"),
        ("    ask: Is it", "\task: Is it", 5, "has a tab"),
        ("    ask: Is it", "   ask: Is it", 5, "not indented like the others"),
        ("    ask: Is it", "     ask: Is it", 5, "not indented like the others"),
        ("fast enough?", "fast\n    enough?", 6, "has no key"),
        ("0.8 seconds}", "0.8 seconds", 7, "a bracket that opens on this line"),
        ("id: callbot", "```yaml", 1, "delete the lines that start with"),
        ("language: en", "---", 2, "a file holds one scenario"),
        ("language: en", "grades: {A: 120}", 2, "'A' must be 100"),
        ("language: en", "grades: {A: top}", 2, "'A' must be a plain number"),
        ("  - id: price", "    id: price", 9, "'id' is given twice"),
        ("language: en", "language: fr", 2, "must be 'ko' / 'en', not 'fr'"),
        ("language: en", "version: 2", 2, "'version' must be 1"),
        ("language: en", "grades: {A: 50}", 2, "must fall from A to B to C"),
        ("language: en", "guide: gone.md", 2, "the guide 'gone.md' does not exist"),
        ("language: en", "title: &a [*a]", None, "too deeply nested"),
        (SOUND, "- just a list", 1, "not a scenario"),
        (SOUND, "", 1, "not a scenario"),
    ],
)
def test_a_fault_names_its_line_and_cause(tmp_path, old, new, line, cause):
    [(name, found_line, found_cause)] = faults(write(tmp_path, SOUND.replace(old, new)))
    assert (name, found_line) == ("s.yaml", line)
    assert cause in found_cause


def test_every_fault_is_told_at_once_in_the_scenarios_language(tmp_path):
    text = SOUND.replace("language: en", "language: ko").replace("price", "speed")
    path = write(tmp_path, text.replace("label", "lable"))
    assert [fault[1:] for fault in faults(path)] == [
        (7, "'lable' 항목은 이 자리에 쓸 수 없습니다. 'label'의 오타인가요?"),
        (9, "id 'speed' 중복: 4번째 줄에서 이미 썼습니다"),
    ]


def test_the_error_crosses_processes():
    error = ScenarioError([InputError("a.yaml", "first", 1), InputError("a.yaml", "second", 2)])
    assert str(pickle.loads(pickle.dumps(error))) == "a.yaml, line 1: first\na.yaml, line 2: second"


def test_aliases_that_multiply_are_refused(tmp_path):
    levels = [f"k{n}: &k{n} [{', '.join([f'*k{n - 1}'] * 9)}]" for n in range(1, 12)]
    assert "too large" in faults(write(tmp_path, "\n".join(["k0: &k0 x", *levels])))[0][2]


def test_a_guide_gives_hints_an_example_and_its_text(tmp_path):
    guide = (
        "# Guide\n\nNot a hint.\n\n## 1. Is it fast enough\n\n- Say **a number**,\n  not `fast`.\n"
        "- Offer a demo.\n\n```\n## not a heading\n```\n\n> It takes 0.8 s.\n\n"
        "## price: the cost\n\nGive the unit price.\n"
    )
    write(tmp_path, guide, "s.md")
    speed, price = load_scenario(write(tmp_path, SOUND)).questions
    assert speed.hints == ("Say a number, not fast.", "Offer a demo.")
    assert speed.example == "It takes 0.8 s."
    assert speed.guide.startswith("- Say **a number**")
    assert price.hints == ("Give the unit price.",)


@pytest.mark.parametrize("space", ["\u00a0", "\u3000"])
def test_a_guide_with_other_spaces_gives_its_hints(tmp_path, space):
    write(tmp_path, "## speed\n\n- Say a number.\n".replace(" ", space), "s.md")
    assert load_scenario(write(tmp_path, SOUND)).questions[0].hints == ("Say a number.",)


def test_a_guides_faults_name_the_guide(tmp_path):
    write(tmp_path, "## speed\n\n## Parking?\n\n## Is it fast enough?\n", "s.md")
    stray, repeated = faults(write(tmp_path, SOUND))
    assert stray[:2] == ("s.md", 3)
    assert "'Parking?' matches no question" in stray[2]
    assert repeated == ("s.md", 5, "the question 'speed' already has a heading on line 1")


def test_a_sheet_has_a_row_for_each_checkpoint(tmp_path):
    sheet = (
        "요금 상담,,,,,\n질문,항목,내용,필수,금지 표현,메모\n"
        '얼마예요?,금액,만 원이다,O,"원금 보장\n무조건",검토함\n'
        ",사과,사과한다,선택,,\n언제 돼요?,,내일 된다,,,\n얼마예요?,,할인이 있다,,,\n"
    )
    scenario = load_scenario(write(tmp_path, sheet, "s.csv"))
    price, when = scenario.questions
    assert [point.required for point in price.checkpoints] == [True, False, None]
    assert (when.ask, scenario.language) == ("언제 돼요?", "ko")
    assert [rule.text for rule in scenario.compliance.never_say] == ["원금 보장", "무조건"]


@pytest.mark.parametrize(
    ("sheet", "line", "cause"),
    [
        ("question,content\n,A point\n", 2, "Write the customer's question under 'question'"),
        ("question,content\nHow?,A point\nWhy?,\n", 3, "has no checkpoints"),
        ("question,id,content\nHow?,a,One\n,a,Two\n", 3, "'a' stands twice under 'id'"),
        ("question,content,Requird\nHow?,One,yes\n", 1, "'Requird' is not known. Change it to"),
        ("question,content,Title\nHow?,One,A\n,Two,B\n", 3, "under 'Title' differs from 'A'"),
        ("Question,Checkpoint (one a row),Label\nHow?,,A\n", 2, "'Checkpoint (one a row)' has no"),
        ("Question,Answer\nHow?,One\nWhy?,Two\n", 1, "no column 'content'"),
        ("Q,A\nHow?,One\n", None, "Put 'question' above the customer's questions"),
        ("question,content\n", 1, "nothing stands under the headings"),
        ("질문,체크포인트,필수 (O/X)\n왜요?,하나,글쎄\n", 2, "'필수 (O/X)'"),
        ("질문,내용,필수\n왜요?,하나,선택\n", 2, "'필수'"),
        ("질문,정답\n왜요?,하나\n", 1, "'내용'"),
    ],
)
def test_a_sheets_fault_names_its_row(tmp_path, sheet, line, cause):
    [(_, found_line, found_cause)] = faults(write(tmp_path, sheet, "s.csv"))
    assert found_line == line
    assert cause in found_cause


def test_a_folder_lists_only_scenarios(tmp_path):
    for name in ("a.yaml", "a.md", "B.CSV", "~$B.csv", ".a.yaml", "scenario.schema.json"):
        write(tmp_path, "", name)
    assert {path.name for path in find_scenarios(tmp_path)} == {"a.yaml", "B.CSV"}


@pytest.mark.parametrize("language", ["ko", "en"])
def test_the_built_in_scenarios_are_complete(language):
    scenarios = builtin_scenarios(language)
    assert [s.language for s in scenarios] == [language] * 4
    assert load_scenario("billing", language) == scenarios[0]
    for scenario in scenarios:
        assert len(scenario.questions) >= 5
        for question in scenario.questions:
            assert question.hints and question.example and question.alternatives
            assert all(point.why and point.label for point in question.checkpoints)
            assert all(p.follow_up for p in question.checkpoints if p.required is not False)


def test_the_published_schema_is_current():
    published = Path(__file__).parents[2] / "docs" / "scenario.schema.json"
    assert json.loads(published.read_bytes()) == json_schema()


@pytest.mark.parametrize(
    ("plain", "typed"),
    [
        ("ask: Is", "ask:\u00a0Is"),
        ("    ask: What", "\u3000\u3000\u3000\u3000ask: What"),
        ("language: en", "language: EN"),
        ("language: en", "language: 영어"),
    ],
)
def test_what_people_type_reads_as_the_plain_file(tmp_path, plain, typed):
    expected = load_scenario(write(tmp_path, SOUND))
    assert load_scenario(write(tmp_path, SOUND.replace(plain, typed))) == expected


def test_a_guide_may_use_smaller_headings_throughout(tmp_path):
    write(tmp_path, "# Guide\n### speed\n- Be brief\n#### Also\n- Smile\n### price\n- Add", "s.md")
    speed, price = load_scenario(write(tmp_path, SOUND)).questions
    assert (speed.hints, price.hints) == (("Be brief", "Smile"), ("Add",))


def test_a_sheets_ids_stay_with_their_words(tmp_path):
    def ids(rows):
        scenario = load_scenario(write(tmp_path, f"question,content\n{rows}", "s.csv"))
        return {p.content: (q.id, p.id) for q in scenario.questions for p in q.checkpoints}

    before = ids("When will it come?,On Friday\n,By noon\n")
    after = ids("Why?,Snow\nWhen will it come?,Sorry\n,By noon\n,On Friday\n,on friday!\n")
    assert before.items() <= after.items()
    assert before["By noon"][0].startswith("when-will-it-come-")
    assert len(set(after.values())) == 5


def test_a_sheets_guide_may_name_a_question_by_its_number(tmp_path):
    write(tmp_path, "## q2: the price\n- Add it up", "s.md")
    path = write(tmp_path, "question,content\nWhen?,Friday\nHow much?,Free\n", "s.csv")
    assert [question.hints for question in load_scenario(path).questions] == [(), ("Add it up",)]
