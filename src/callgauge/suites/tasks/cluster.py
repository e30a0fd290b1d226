"""A run of tasks whose conversations are held on a cluster. The folder stays here."""

from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from callgauge.errors import CallgaugeError, UsageError
from callgauge.live.dialer import Caps
from callgauge.runs.folder import open_run
from callgauge.runs.run import Record
from callgauge.suites.cluster import Dispatcher, Done
from callgauge.suites.tasks.holding import Suite, open_phones
from callgauge.suites.tasks.plan import Plan
from callgauge.suites.tasks.trial import TEXT, Trial, UnscoredError


class _Held(NamedTuple):
    """What came of a trial in a worker: its record and recording, or why it is set apart."""

    record: Record | None
    recording: bytes | None
    apart: UnscoredError | None
    reached: bool


@dataclass(kw_only=True)
class ClusterSuite(Suite):
    """Holds no conversation itself, so it needs neither a judge nor phones."""

    dispatcher: Dispatcher

    async def _hold(self, trial: Trial) -> None:
        try:
            held: _Held = await self.dispatcher.do(trial, dials=trial.condition != TEXT)
        except UsageError:
            raise
        except CallgaugeError as error:
            raise UnscoredError("harness", error) from error
        self.reached |= held.reached
        if held.apart:
            raise held.apart
        assert held.record
        if held.recording is not None:
            path = self.writer.run.folder / held.record["source"]
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(held.recording)
        self.writer.append(held.record)


def hold_one(plan: Plan, order: tuple[Trial, Caps]) -> Done:
    """In a worker: a run of one trial, in a folder that does not outlast it."""
    trial, caps = order
    scripts = [s for s in plan.scripts if (s.scenario, s.task) == (trial.scenario, trial.task)]
    with TemporaryDirectory() as folder, ExitStack() as stack:
        own = replace(plan, scripts=scripts)
        phones = None if trial.condition == TEXT else open_phones(own, caps, stack)
        judge = plan.settings.judge.load() if own.has_checkpoints else None
        writer = stack.enter_context(open_run(folder, "run", {}))
        suite = Suite(plan, writer, judge, phones)
        suite.hold([trial], 1, lambda: None)
        records = list(writer.calls())
        record = records[0] if records else None
        recording = Path(folder, record["source"]).read_bytes() if record and phones else None
        held = _Held(record, recording, suite.apart.get(trial.id), suite.reached)
        return Done(held, phones.dialer.spent if phones else None)
