"""The JUnit tests of `probe`."""

from collections.abc import Iterator

from callgauge.report.junit import Case, scored
from callgauge.report.wording import Wording
from callgauge.runs.run import Run
from callgauge.suites.probe.terminal import gist


def tests(run: Run) -> Iterator[Case]:
    t = Wording("probe", "en")
    for name, result in run.details["probes"].items():
        passed = {"pass": True, "fail": False}.get(result["verdict"])
        yield scored("probes", name, passed, gist(result, t))
