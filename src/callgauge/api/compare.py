"""Compare two runs."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from callgauge.report.exports import Exports, write_junit
from callgauge.runs.comparison import Comparison, compare_runs
from callgauge.runs.run import Run


def compare(
    before: Run | str | PathLike[str],
    after: Run | str | PathLike[str],
    *,
    require: Iterable[str] = (),
    fail_on_regression: bool = False,
    seed: int = 0,
    junit: str | PathLike[str] | None = None,
) -> Comparison:
    """Say what changed from one run to another, with an interval for each change.

    Args:
        before: A run, or its folder.
        after: The same.
        require: Gates on the changes, such as `response_latency_ms.p95.change<100`.
        fail_on_regression: Add a gate that fails if any metric is worse beyond noise.
        seed: Of the resampling.
        junit: A file to write the gates to, as JUnit XML.

    Raises:
        CallgaugeError: A folder holds no finished run, or a gate is wrong.
    """
    exports = Exports(junit=junit)
    first, second = (run if isinstance(run, Run) else Run.read(run) for run in (before, after))
    comparison = compare_runs(first, second, require, fail_on_regression, seed)
    if exports.junit:
        write_junit(Path(exports.junit), "compare", comparison.gates)
    return comparison
