"""The metrics that `probe` and `run` list: the agent's own speech, and any that are added."""

from collections.abc import Iterator

from callgauge.report.wording import Wording, fraction
from callgauge.runs.run import Run
from callgauge.runs.summary import Rate
from callgauge.timing.metrics import blank_metrics


def rates(run: Run, t: Wording) -> list[tuple[str, str, Rate]]:
    """Each rate's label, meaning and rate. A run of an earlier release has none."""
    return [(t.label(name), t.name("rate", name), run.rate(name)) for name in _rate_names(run)]


def _rate_names(run: Run) -> list[str]:
    return [name for name in blank_metrics(turn_taking=False).counts if name in run.summary]


def times(run: Run) -> list[str]:
    return [name for name in blank_metrics(turn_taking=False).samples if name in run.summary]


def time_line(run: Run, name: str, t: Wording) -> str:
    metric = run.summary[name]
    return f"{t.label(name)}: p50 {metric['p50']:,.0f} ms, p95 {metric['p95']:,.0f} ms"


def lines(run: Run, t: Wording) -> Iterator[str]:
    """For the terminal: the times that were measured, and the faults that were found."""
    yield from (time_line(run, name, t) for name in times(run) if run.summary[name]["n"])
    for name in _rate_names(run):
        if (rate := run.rate(name))["count"]:
            yield f"{t.label(name)} ({name}): {fraction(rate)}"
