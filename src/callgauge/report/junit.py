"""A run as JUnit XML, for CI: a test for each thing tried, each gate and each failed input."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import IO, Literal, NamedTuple

from callgauge.report.terminal import printable
from callgauge.runs.gates import GateResult
from callgauge.runs.run import Failure, Run

Problem = Literal["failure", "error", "skipped"]
_TOTALS = {"failure": "failures", "error": "errors", "skipped": "skipped"}
UNSCORED = "not measured"


class Case(NamedTuple):
    """One test. It passes if it has no `problem`; what was not scored is `skipped`."""

    group: str
    name: str
    problem: Problem | None = None
    message: str = ""


# Gives the tests of a command's run.
Tests = Callable[[Run], Iterable[Case]]


def write_cases(
    file: IO[bytes],
    command: str,
    gates: Sequence[GateResult],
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


def cases_of(run: Run, tests: Tests | None) -> Iterator[Case]:
    """What a run tried. One that only measures, as `analyze` does, has nothing to pass or fail."""
    for case in tests(run) if tests else ():
        yield case._replace(name=run.shown(case.name), message=run.shown(case.message))


def _gate(verdict: GateResult) -> Case:
    gate, value, passed = verdict
    found = UNSCORED if value is None else f"measured {value:g}"
    return scored("gates", gate, passed, f"{gate}: {found}")


def scored(group: str, name: str, passed: bool | None, message: str) -> Case:
    return Case(
        group, name, None if passed else "skipped" if passed is None else "failure", message
    )
