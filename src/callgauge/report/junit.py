"""A run as JUnit XML, for CI: a test for each thing tried, each gate and each failed input."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import IO, Literal, NamedTuple

from callgauge.report.terminal import printable
from callgauge.report.wording import Wording
from callgauge.runs.gates import Verdict
from callgauge.runs.run import Failure, Record, Run

Problem = Literal["failure", "error", "skipped"]
_TOTALS = {"failure": "failures", "error": "errors", "skipped": "skipped"}
_UNSCORED = "not measured"


class Case(NamedTuple):
    """One test. It passes if it has no `problem`; what was not scored is `skipped`."""

    group: str
    name: str
    problem: Problem | None = None
    message: str = ""


def write_cases(
    file: IO[bytes],
    command: str,
    gates: Sequence[Verdict],
    failed: Sequence[Failure],
    tried: Iterable[Case],
) -> None:
    from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

    cases = [*tried, *map(_gate, gates)]
    cases += [Case("inputs", source, "error", error) for source, error in failed]
    cases += [Case("inputs", "every input was measured")] * (not failed)
    title = f"callgauge.{command}"
    suite = SubElement(root := Element("testsuites"), "testsuite", name=title)
    for group, name, problem, message in cases:
        case = SubElement(suite, "testcase", classname=f"{title}.{group}", name=printable(name))
        if problem:  # Some CI systems show only the text, and some only the attribute.
            SubElement(case, problem, message=printable(message)).text = printable(message)
    suite.set("tests", str(len(cases)))
    for problem_name, total in _TOTALS.items():
        suite.set(total, str(sum(case.problem == problem_name for case in cases)))
    indent(root)
    ElementTree(root).write(file, encoding="utf-8", xml_declaration=True)


def cases_of(run: Run) -> Iterator[Case]:
    """What a run tried. One that only measures, as `analyze` does, has nothing to pass or fail."""
    for case in _CASES.get(run.command, lambda run: ())(run):
        yield case._replace(name=run.shown(case.name), message=run.shown(case.message))


def _gate(verdict: Verdict) -> Case:
    gate, value, passed = verdict
    found = _UNSCORED if value is None else f"measured {value:g}"
    return _case("gates", gate, passed, f"{gate}: {found}")


def _case(group: str, name: str, passed: bool | None, message: str) -> Case:
    return Case(
        group, name, None if passed else "skipped" if passed is None else "failure", message
    )


def _probes(run: Run) -> Iterator[Case]:
    from callgauge.report.probe import gist

    t = Wording("probe", "en")
    for name, result in run.details["probes"].items():
        passed = {"pass": True, "fail": False}.get(result["verdict"])
        yield _case("probes", name, passed, gist(result, t))


def _tasks(run: Run) -> Iterator[Case]:
    """A task fails under a condition if any of its trials there does."""
    from callgauge.report.tasks import first_fault

    t = Wording("tasks", "en")
    trials: dict[str, dict[str, list[Record]]] = {
        task["id"]: defaultdict(list) for task in run.details["tasks"]
    }
    for record in run.calls("task", "condition", "faults") if trials else ():
        trials[record["task"]][record["condition"]].append(record)
    for task, conditions in trials.items():
        if not conditions:
            yield Case("tasks", task, "skipped", _UNSCORED)
        for condition, records in conditions.items():
            faults = [first_fault(record, t) for record in records if record["faults"]]
            message = f"{len(faults)} of {len(records)} failed. {'; '.join(dict.fromkeys(faults))}"
            yield _case(f"tasks.{condition}", task, not faults, message)


def _sweep(run: Run) -> Iterator[Case]:
    """Each case, clean and under each preset. A search along an axis is meant to reach failure."""
    t = Wording("sweep", "en")
    for record in run.calls("case", "kind", "condition", "passed", "reason"):
        if "=" not in record["condition"]:
            group = f"{record['kind']}.{record['condition'].replace(' ', '_')}"
            message = t.name("reason", record["reason"]) if record["reason"] else _UNSCORED
            yield _case(group, record["case"], record["passed"], message)


def _voicebench(run: Run) -> Iterator[Case]:
    for record in run.calls("id", "subset", "passed"):
        message = _UNSCORED if record["passed"] is None else "the response does not pass"
        yield _case(record["subset"], record["id"], record["passed"], message)


def _full_duplex(run: Run) -> Iterator[Case]:
    """The agent should take the turn when it is offered one, and at no other time."""
    for record in run.calls("id", "subset", "tor"):
        task = run.summary["subsets"][record["subset"]]["task"]
        offered = task in ("turn-taking", "interruption")
        message = "it did not take its turn" if offered else "it took over the caller's turn"
        yield _case(task, record["id"], bool(record["tor"]) == offered, message)


_CASES: dict[str, Callable[[Run], Iterable[Case]]] = {
    "probe": _probes,
    "run": _tasks,
    "sweep": _sweep,
    "bench-voicebench": _voicebench,
    "bench-full-duplex": _full_duplex,
}
