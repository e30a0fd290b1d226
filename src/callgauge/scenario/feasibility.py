"""Checking that a scenario's tasks can be done, and cannot be passed by doing nothing."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from callgauge.language.values import canonical, tells
from callgauge.messages import msg
from callgauge.models.imports import import_object
from callgauge.scenario.document import Document
from callgauge.scenario.faults import Place, ScenarioError, fault
from callgauge.scenario.model import Scenario
from callgauge.scenario.tasks import Task
from callgauge.scenario.world import World, out_of_order, replay


class _Flaw(NamedTuple):
    place: Place
    kind: str
    facts: dict[str, Any]


def check_tasks(scenario: Scenario, document: Document, run_code: bool) -> None:
    """Check the names that tasks use, and play each task's expected actions.

    Args:
        run_code: Whether the Python that the scenario names may be imported and run. Without
            it, a scenario with such tools has only its names checked.

    Raises:
        ScenarioError: With every fault that can be found.
    """
    flaws = [*_names(scenario), *(_code(scenario) if run_code else ())]
    if not flaws and (run_code or not any(tool.python for tool in scenario.tools)):
        for n, task in enumerate(scenario.tasks):
            flaws += _outcome(scenario, task, ("tasks", n, "expect"))
    if flaws:
        faults = [
            fault(document.path, document.line(place), document.language, kind, **facts)
            for place, kind, facts in flaws
        ]
        raise ScenarioError(sorted(faults, key=lambda found: found.line or 0))


def _among(names: Collection[str], known: Collection[str], *place: str | int) -> Iterator[_Flaw]:
    for name in names:
        if name not in known:
            yield _Flaw(place, "no_such", {"name": name, "known": ", ".join(known) or "-"})


def _names(scenario: Scenario) -> Iterator[_Flaw]:
    tools = [tool.name for tool in scenario.tools]
    fields = {f"{t}.{f}": None for t, rows in scenario.world.items() for row in rows for f in row}
    for n, tool in enumerate(scenario.tools):
        if tool.name in tools[:n]:
            yield _Flaw(("tools", n), "repeated_key", {"key": tool.name})
        yield from _among([tool.table] if tool.table else [], scenario.world, "tools", n)
        yield from _among(tool.where, tool.parameters, "tools", n, "where")
    for n, rule in enumerate(scenario.order):
        yield from _among([rule.first, *rule.before_calling], tools, "order", n)
        yield from _among(rule.before_telling, fields, "order", n, "before_telling")
    for name, detail in scenario.details.items():
        if "{value}" not in detail.say:
            yield _Flaw(("details", name, "say"), "no_value", {})
    for n, task in enumerate(scenario.tasks):
        expect, place = task.expect, ("tasks", n, "expect")
        yield from _among(expect.must_call, tools, *place, "must_call")
        yield from _among(expect.never_call, tools, *place, "never_call")
        yield from _among([state.table for state in expect.state], scenario.world, *place, "state")


def _code(scenario: Scenario) -> Iterator[_Flaw]:
    named: dict[Place, str | None] = {}
    for n, tool in enumerate(scenario.tools):
        named["tools", n, "python"] = tool.python
    for n, task in enumerate(scenario.tasks):
        named |= {
            ("tasks", n, "setup"): task.setup,
            ("tasks", n, "expect", "hook"): task.expect.hook,
        }
    for place, name in named.items():
        try:
            if name and not callable(import_object(name)):
                raise TypeError(msg("it is not a function"))
        except Exception as error:
            yield _Flaw(place, "bad_code", {"name": name, "problem": error})


def _outcome(scenario: Scenario, task: Task, place: Place) -> Iterator[_Flaw]:
    world, expect = replay(scenario, task), task.expect
    if flaws := list(_actions(scenario, task, world, (*place, "actions"))):
        yield from flaws
        return
    for n, state in enumerate(expect.state):
        if not world.matching(state.table, state.has):
            yield _Flaw((*place, "state", n), "unmet", {"value": state.has})
    for name in set(expect.must_call) & set(expect.never_call):
        yield _Flaw((*place, "must_call"), "unmet", {"value": name})
    for fact in expect.tell:
        if any(tells(fact, secret) for secret in expect.never_tell):
            yield _Flaw((*place, "never_tell"), "unmet", {"value": fact})
    judged = any(point.required is not False for point in expect.checkpoints)
    news = any(not tells(" ".join(task.wants), fact) for fact in expect.tell)
    said = news or expect.refuse or expect.must_call or expect.hook or judged
    if not said and world.snapshot() == World(scenario).snapshot():
        yield _Flaw(place, "idle_task", {})


def _actions(scenario: Scenario, task: Task, world: World, place: Place) -> Iterator[_Flaw]:
    tools = {tool.name: tool for tool in scenario.tools}
    known = [scenario.briefing, scenario.policy, *task.wants, *task.knows.values()]
    for n, step in enumerate(world.steps):
        if step.status != "ok":
            yield _Flaw((*place, n), "action_fails", {"problem": step.result})
            continue
        if step.tool in task.expect.never_call:
            yield _Flaw((*place, n), "action_forbidden", {"problem": "never_call"})
        for name, value in step.arguments.items():
            # Any other value may be worked out, as "tomorrow" or a sum is.
            is_code = tools[step.tool].parameters[name].type == "digits"
            if is_code and not any(
                canonical(value) in canonical(t) or tells(t, value) for t in known
            ):
                yield _Flaw((*place, n), "action_unknowable", {"value": value})
        known.append(step.result)
    for n, first in out_of_order(scenario, world.steps):
        yield _Flaw((*place, n), "action_forbidden", {"problem": f"first: {first}"})
