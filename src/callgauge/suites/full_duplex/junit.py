"""The JUnit tests of `bench full-duplex`."""

from collections.abc import Iterator

from callgauge.report.junit import Case, scored
from callgauge.runs.run import Run


def tests(run: Run) -> Iterator[Case]:
    """The agent should take the turn when it is offered one, and at no other time."""
    for record in run.calls("id", "subset", "tor"):
        task = run.summary["subsets"][record["subset"]]["task"]
        offered = task in ("turn-taking", "interruption")
        message = "it did not take its turn" if offered else "it took over the caller's turn"
        yield scored(task, record["id"], bool(record["tor"]) == offered, message)
