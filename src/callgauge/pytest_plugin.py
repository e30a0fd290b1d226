"""The fixtures. Pytest loads this in every project, so it imports nothing else."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from callgauge.api.replay import Paths
    from callgauge.runs.run import Run
    from callgauge.trials.limits import Limits


@pytest.fixture
def callgauge_probe(tmp_path_factory: pytest.TempPathFactory) -> Callable[..., Run]:
    """Probe an agent, and fail the test unless every trial passes.

    Call it with the agent and any fields of `callgauge.api.probe.Settings`. Gates given as
    `require` take the place of the trials' verdicts. A call that could not be measured always
    fails the test. It returns the run.
    """

    def run_probes(
        agent: object, *, require: Iterable[str] = (), limits: Limits | None = None, **settings: Any
    ) -> Run:
        from callgauge.api.probe import Settings, probe
        from callgauge.suites.probe.load.terminal import tests as load_tests
        from callgauge.suites.probe.terminal import complaints

        gates = [require] if isinstance(require, str) else list(require)
        out = tmp_path_factory.mktemp("callgauge")
        run = probe(agent, Settings(**settings), limits=limits, out=out, require=gates)
        found = complaints(run, verdicts=not gates)
        if settings.get("load") and not gates:
            found += [f"{c.name}: {c.message}" for c in load_tests(run) if c.problem == "failure"]
        if found:
            pytest.fail("\n".join([*found, f"Report: {run.report}"]), pytrace=False)
        return run

    return run_probes


@pytest.fixture
def callgauge_replay(tmp_path_factory: pytest.TempPathFactory) -> Callable[..., Run]:
    """Replay calls or saved tests to an agent, and fail the test if a fault comes back.

    Call it with the paths, the agent and any fields of `callgauge.api.replay.Settings`. A call that
    could not be made fails the test too. If any replay is unscored, the test is skipped. It returns
    the run.
    """

    def run_replays(
        calls: Paths,
        agent: object,
        *,
        require: Iterable[str] = (),
        scorecard: str | None = None,
        limits: Limits | None = None,
        **settings: Any,
    ) -> Run:
        from callgauge.api.replay import Settings, replay
        from callgauge.suites.replay.terminal import complaints

        out, chosen = tmp_path_factory.mktemp("callgauge"), Settings(**settings)
        run = replay(
            calls, agent, chosen, scorecard=scorecard, limits=limits, out=out, require=require
        )
        if run.exit_status:
            pytest.fail("\n".join([*complaints(run), f"Report: {run.report}"]), pytrace=False)
        if run.rate("unscored_rate")["count"]:
            pytest.skip("\n".join([*complaints(run), f"Report: {run.report}"]))
        return run

    return run_replays
