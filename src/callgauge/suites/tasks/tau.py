"""Reading the results of tau-bench and tau2-bench."""

import re
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

from callgauge.errors import InputError
from callgauge.locales import any_of
from callgauge.messages import msg
from callgauge.sources.table import read_table
from callgauge.sources.text import read_json
from callgauge.suites.tasks.reliability import by_task, success

# tau-bench's own tolerance on a reward of 1.
_TOLERANCE = 1e-6
_COLUMNS = ("task_id", "trial", "reward")
_TOTAL = re.compile(any_of("tasks", "total"), re.IGNORECASE)


def read_tau(source: str | PathLike[str]) -> dict[str, Any]:
    """The success rate and pass^k, with k up to the fewest trials of any task.

    Args:
        source: A results file of either version, the folder of a tau2 voice run, or a table
            with the columns `task_id`, `trial` and `reward`.

    Raises:
        InputError: It is none of those, or holds one trial twice.
    """
    path = Path(source)
    is_json = path.is_dir() or path.suffix.lower() == ".json"
    outcomes: dict[tuple[str, str], bool] = {}
    runs = list(_simulations(path) if is_json else _rows(path))
    for task, trial, reward in runs:
        if reward is None:
            continue
        if not 0 <= reward <= 1 + _TOLERANCE:
            raise InputError(
                path,
                msg(
                    "task {task} has the reward {reward:g}; one is from 0 to 1",
                    task=task,
                    reward=reward,
                ),
            )
        if (task, trial) in outcomes:
            raise InputError(
                path, msg("holds trial {trial} of task {task} twice", trial=trial, task=task)
            )
        outcomes[task, trial] = abs(reward - 1) <= _TOLERANCE
    if not (tasks := by_task((task, passed) for (task, _), passed in outcomes.items())):
        raise InputError(path, msg("holds no tau-bench results"))
    counts = {"tasks": len(tasks), "left_out": len(runs) - len(outcomes)}
    return success(tasks, min(of for _, of in tasks.values())) | counts


def _rows(path: Path) -> Iterator[tuple[str, str, float]]:
    for row in read_table(path, expect=_COLUMNS):
        if missing := [column for column in _COLUMNS if column not in row.cells]:
            raise row.error(
                msg(
                    "no {missing}; the columns are {names}",
                    missing=missing[0],
                    names=", ".join(_COLUMNS),
                )
            )
        if _TOTAL.fullmatch(row.text("task_id") or ""):
            raise row.error(msg("this row is a total, not a trial: remove it"))
        yield str(row.text("task_id")), str(row.text("trial")), float(row.number("reward") or 0)


def _simulations(path: Path) -> Iterator[tuple[str, str, float | None]]:
    """As in tau2, a run that was never evaluated has failed, unless it never ran: that has None."""
    folder = path if path.is_dir() else path.parent
    try:
        found = read_json(folder / "results.json" if path.is_dir() else path)
        if isinstance(found, dict):  # A voice run keeps each simulation in a file of its own.
            files = sorted((folder / "simulations").glob("*.json"))
            found = found.get("simulations") or map(read_json, files)
        for run in found:
            reward = None
            if run.get("termination_reason") != "infrastructure_error":
                scored = run if "reward" in run else run["reward_info"]
                reward = 0.0 if scored is None else float(scored["reward"])
            yield str(run["task_id"]), str(run["trial"]), reward
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        cause = msg("not tau-bench results: each run needs a task_id, a trial and a reward")
        raise InputError(path, cause) from error
