"""The JUnit tests of `sweep`."""

from collections.abc import Iterator

from callgauge.report.junit import UNSCORED, Case, scored
from callgauge.report.wording import Wording
from callgauge.runs.run import Run
from callgauge.suites.sweep.terminal import reason


def tests(run: Run) -> Iterator[Case]:
    """Each case, clean and under each preset. A search along an axis is meant to reach failure."""
    t = Wording("sweep", "en")
    for record in run.calls("case", "kind", "condition", "passed", "reason", "sure"):
        if "=" not in record["condition"]:
            group = f"{record['kind']}.{record['condition'].replace(' ', '_')}"
            message = reason(record, t) if record["reason"] else UNSCORED
            yield scored(group, record["case"], record["passed"], message)
