"""One trial's own copy of a scenario's records, and the tools over it."""

import json
import threading
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from typing import Any, Literal, NamedTuple

from callgauge.language.values import canonical
from callgauge.models.imports import import_object
from callgauge.scenario.arguments import BadArgumentsError, definition, read_arguments
from callgauge.scenario.model import Scenario
from callgauge.scenario.tasks import Row, Task, Tool

# A model corrects a malformed call at the first or second try, or not at all.
MAX_MISTAKES = 5
# Several times what the longest task needs; more is a loop.
MAX_TOOL_CALLS = 60

Tables = dict[str, list[Row]]
# `declined` is a sound call that found nothing or was turned down; `crashed` is the tool's fault.
Status = Literal["ok", "declined", "unknown_tool", "bad_arguments", "crashed"]
MISTAKES = ("unknown_tool", "bad_arguments")
Snapshot = Counter[tuple[str, tuple[tuple[str, str], ...]]]


class Step(NamedTuple):
    """One call of a tool.

    Attributes:
        turn: How many lines the customer had said by then.
        result: The JSON that the agent was given.
        after: The world as the call left it, if it changed anything.
    """

    turn: int
    tool: str
    arguments: Mapping[str, Any]
    status: Status
    result: str
    after: Snapshot | None = None


class World:
    """Any thread may call its tools.

    Attributes:
        turn: Set by the conversation as it goes on.
        steps: Every call so far.
    """

    def __init__(self, scenario: Scenario) -> None:
        self.tables: Tables = {name: deepcopy(list(rows)) for name, rows in scenario.world.items()}
        self.turn = 0
        self.steps: list[Step] = []
        self._tools = {tool.name: tool for tool in scenario.tools}
        self._lock = threading.Lock()

    @property
    def definitions(self) -> Sequence[Mapping[str, Any]]:
        return [definition(tool) for tool in self._tools.values()]

    @property
    def exhausted(self) -> bool:
        """Whether the agent has used up its calls, or its mistakes."""
        mistakes = sum(step.status in MISTAKES for step in self.steps)
        return mistakes >= MAX_MISTAKES or len(self.steps) >= MAX_TOOL_CALLS

    def call(self, name: str, arguments: Mapping[str, Any]) -> str:
        """Run a tool, and return as JSON its result or what was wrong with the request."""
        with self._lock:
            if self.exhausted:
                return json.dumps({"error": "too many tool calls, or too many malformed ones"})
            before = self.snapshot()
            status, value = self._attempt(name, arguments)
            result = value if status == "ok" else {"error": value}
            text, after = json.dumps(result, ensure_ascii=False, default=str), self.snapshot()
            changed = None if after == before else after
            self.steps.append(Step(self.turn, name, dict(arguments), status, text, changed))
            return text

    def snapshot(self) -> Snapshot:
        """The records, in a form in which neither order nor spelling matters."""
        return Counter(
            (table, tuple(sorted((field, canonical(value)) for field, value in row.items())))
            for table, rows in self.tables.items()
            for row in rows
        )

    def matching(self, table: str, fields: Mapping[str, Any]) -> list[Row]:
        """The records that hold all of `fields`."""
        return [
            row
            for row in self.tables.get(table, ())
            if all(n in row and canonical(row[n]) == canonical(v) for n, v in fields.items())
        ]

    def _attempt(self, name: str, arguments: Mapping[str, Any]) -> tuple[Status, object]:
        if not (tool := self._tools.get(name)):
            return "unknown_tool", f"there is no such tool; there are: {', '.join(self._tools)}"
        try:
            return "ok", self._run(tool, read_arguments(tool, arguments))
        except BadArgumentsError as error:
            return "bad_arguments", str(error)
        except ValueError as error:
            return "declined", str(error)
        except Exception as error:
            return "crashed", f"{type(error).__name__}: {error}"

    def _run(self, tool: Tool, arguments: Row) -> object:
        if tool.python:
            return import_object(tool.python)(self.tables, **arguments)
        if tool.add:
            self.tables[tool.add].append(row := arguments | tool.set)
            return {"records": [row]}
        keys = {name: arguments[name] for name in tool.where or arguments}
        if not (rows := self.matching(tool.table, keys)):
            raise ValueError("no record matches")
        for row in rows if tool.update else ():
            row.update({n: v for n, v in arguments.items() if n not in keys} | tool.set)
        return {"records": rows}


def replay(scenario: Scenario, task: Task) -> World:
    """A fresh world after the task's expected actions."""
    world = World(scenario)
    for action in task.expect.actions:
        world.call(action.tool, action.arguments)
    return world


def out_of_order(scenario: Scenario, steps: Sequence[Step]) -> Iterator[tuple[int, str]]:
    """The place of each step that came too soon, and the tool that had to succeed before it."""
    done: set[str] = set()
    for place, step in enumerate(steps):
        for rule in scenario.order:
            if step.tool in rule.before_calling and rule.first not in done:
                yield place, rule.first
        if step.status == "ok":
            done.add(step.tool)
