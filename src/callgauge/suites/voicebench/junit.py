"""The JUnit tests of `bench voicebench`."""

from collections.abc import Iterator

from callgauge.report import unsure
from callgauge.report.junit import UNSCORED, Case, scored
from callgauge.report.wording import Wording
from callgauge.runs.run import Run


def tests(run: Run) -> Iterator[Case]:
    t = Wording("voicebench", "en")
    for record in run.calls("id", "subset", "passed", "sure"):
        message = UNSCORED if record["passed"] is None else "the response does not pass"
        yield scored(
            record["subset"], record["id"], record["passed"], unsure.marked(message, record, t)
        )
