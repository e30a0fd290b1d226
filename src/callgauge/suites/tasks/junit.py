"""The JUnit tests of `run`."""

from collections import defaultdict
from collections.abc import Iterator

from callgauge.report.junit import UNSCORED, Case, scored
from callgauge.report.wording import Wording
from callgauge.runs.run import Record, Run
from callgauge.suites.tasks.terminal import first_fault


def tests(run: Run) -> Iterator[Case]:
    """A task fails under a condition if any of its trials there does."""
    t = Wording("tasks", "en")
    trials: dict[str, dict[str, list[Record]]] = {
        task["id"]: defaultdict(list) for task in run.details["tasks"]
    }
    for record in run.calls("task", "condition", "faults") if trials else ():
        trials[record["task"]][record["condition"]].append(record)
    for task, conditions in trials.items():
        if not conditions:
            yield Case("tasks", task, "skipped", UNSCORED)
        for condition, records in conditions.items():
            faults = [first_fault(record, t) for record in records if record["faults"]]
            message = f"{len(faults)} of {len(records)} failed. {'; '.join(dict.fromkeys(faults))}"
            yield scored(f"tasks.{condition}", task, not faults, message)
