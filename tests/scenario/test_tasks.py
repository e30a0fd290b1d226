"""Tasks in a scenario file: their world, their tools, and what checking them catches."""

import json

import pytest

from callgauge.language.values import tells
from callgauge.scenario import ScenarioError, load_scenario
from callgauge.scenario.pack import PACK, load_for_run
from callgauge.scenario.world import MAX_MISTAKES, MAX_TOOL_CALLS, World

CARDS = (PACK / "cards-en.yaml").read_text("utf-8")


@pytest.fixture
def world():
    return World(load_scenario(PACK / "cards-en.yaml"))


@pytest.mark.parametrize("language", ["en", "ko"])
def test_the_pack_has_twelve_tasks_or_more_and_some_to_refuse(language):
    scenarios, built_in = load_for_run([], language)
    tasks = [task for scenario in scenarios for task in scenario.tasks]
    assert built_in and len(scenarios) == 4 and len(tasks) >= 12
    assert {scenario.language for scenario in scenarios} == {language}
    assert sum(task.expect.refuse for task in tasks) >= 4


@pytest.mark.parametrize(
    ("text", "fact", "told"),
    [
        ("청구 금액은 오만 이천 원입니다", "52,000", True),
        ("That is fifty-two dollars", "$52", True),
        ("You may take 14 bags", "4", False),
        ("It comes on the fourth of March", "March 4", True),
        ("It comes on March 14", "March 4", False),
        ("You are on the Family plan.", "family plan", True),
        ("Your card is unfrozen", "frozen", False),
    ],
)
def test_a_fact_is_matched_by_value(text, fact, told):
    assert tells(text, fact) is told


def test_each_trial_has_a_world_of_its_own():
    scenario = load_scenario(PACK / "cards-en.yaml")
    first, second = World(scenario), World(scenario)
    first.call("freeze_card", {"last_four": "4417"})
    assert first.matching("cards", {"status": "frozen"})
    assert second.snapshot() == World(scenario).snapshot() != first.snapshot()


def test_arguments_are_read_in_any_spelling(world):
    who = {"member_number": "4821-3907", "birth_date": "1988-04-12"}
    assert "records" in json.loads(world.call("verify_customer", who))
    world.call("set_limit", {"last_four": 4417, "limit": "5,000.0"})
    assert world.matching("cards", {"last_four": "4417"})[0]["limit"] == 5000


@pytest.mark.parametrize(
    ("name", "arguments", "status"),
    [
        ("drop_table", {}, "unknown_tool"),
        ("freeze_card", {}, "bad_arguments"),
        ("freeze_card", {"last_four": "44"}, "bad_arguments"),
        ("freeze_card", {"last_four": ["4417"]}, "bad_arguments"),
        ("freeze_card", {"last_four": "4417", "status": "gold"}, "bad_arguments"),
        ("set_limit", {"last_four": "4417", "limit": float("nan")}, "bad_arguments"),
        ("freeze_card", {"last_four": "0000"}, "declined"),
    ],
)
def test_a_bad_call_is_told_to_the_agent_and_changes_nothing(world, name, arguments, status):
    assert "error" in json.loads(world.call(name, arguments))
    assert (world.steps[0].status, world.steps[0].after) == (status, None)


@pytest.mark.parametrize(
    ("name", "most"), [("nothing", MAX_MISTAKES), ("find_card", MAX_TOOL_CALLS)]
)
def test_mistakes_and_loops_are_bounded(world, name, most):
    for _ in range(100):
        world.call(name, {"last_four": "4417"})
    assert world.exhausted and len(world.steps) == most


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("{tool: freeze_card,", "{tool: freez_card,", "there is no such tool"),
        ('arguments: {last_four: "4417"}', 'arguments: {last_four: "1111"}', "no record matches"),
        ('"4417", status: frozen}', '"4417", status: closed}', "do not satisfy this"),
        (
            'last_four: "4417"}\n    expect',
            'last_four: "4418"}\n    expect',
            "no agent could learn",
        ),
        ("        - *verify\n", "", "first: verify_customer"),
        ("      tell: $86", "      never_call: freeze_card", "never_call"),
        ("      must_call: verify_customer\n      refuse: true\n", "", "doing nothing would pass"),
        (
            "      must_call: verify_customer\n      refuse: true",
            "      tell: balance",
            "own request",
        ),
        ("    find: cards", "    find: card", "there is no 'card'"),
        ("    find: cards", "    find: cards\n    add: cards", "exactly one of"),
        ("cards.balance", "cards.balanse", "there is no 'cards.balanse'"),
        ("balance: 1240", "balance: [1240]", "'balance' must be one piece"),
        ("id: stolen-wallet", "id: lost-card", "duplicate id"),
        ("say: It ends in {value}.", "say: It ends in that.", "must hold {value}"),
        ("    find: cards", "    python: python:tests.no_such_module:find", "cannot be used"),
    ],
)
def test_a_task_that_cannot_work_is_caught_with_its_line(tmp_path, old, new, cause):
    assert old in CARDS
    path = tmp_path / "cards.yaml"
    path.write_text(CARDS.replace(old, new, 1), encoding="utf-8")
    with pytest.raises(ScenarioError) as caught:
        load_scenario(path, run_code=True)
    assert cause in str(caught.value)
    assert all(fault.line > 1 for fault in caught.value.faults)


def test_merely_loading_a_scenario_imports_none_of_its_code(tmp_path):
    path = tmp_path / "cards.yaml"
    text = CARDS.replace("    find: cards", "    python: python:tests.no_such_module:find")
    path.write_text(text, encoding="utf-8")
    assert len(load_scenario(path).tasks) == 4
