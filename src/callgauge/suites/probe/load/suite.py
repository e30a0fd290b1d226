"""A run of loads: one level after another, each spread over as many processes as it needs."""

import time
from collections.abc import Iterable, Sequence
from functools import partial
from math import ceil
from os import PathLike
from pathlib import Path

from callgauge.call import Metrics
from callgauge.errors import UsageError
from callgauge.language.catalogue import warn
from callgauge.live.transport import LineFault
from callgauge.messages import msg
from callgauge.runs.executor import Progress, check_workers, count_workers
from callgauge.runs.folder import RunWriter, open_run
from callgauge.runs.gates import parse_gates
from callgauge.runs.record import pooled_notes
from callgauge.runs.run import Failure, Record, Run
from callgauge.runs.summary import metrics_to_json
from callgauge.suites.preamble import make_preamble
from callgauge.suites.probe.lines import Speaker, line_texts
from callgauge.suites.probe.load.crowd import Crowd, Shard
from callgauge.suites.probe.load.schedule import Level, check_caps
from callgauge.suites.probe.load.verdicts import figures, judged, why_not_measured
from callgauge.suites.probe.settings import USUAL_LIMITS, Settings
from callgauge.suites.probe.trial import Scorer
from callgauge.trials.dialer import Dialer
from callgauge.trials.limits import Limits
from callgauge.trials.runner import Runner

# One more process is started for each so many calls, while there are cores.
_CALLS_A_PROCESS = 100
# Before each level, the agent has this long to let go of the last one's calls.
_REST_S = 2.0


def run_load(
    agent: object,
    settings: Settings,
    limits: Limits,
    *,
    out: str | PathLike[str] | None,
    require: Iterable[str],
    progress: Progress | None,
    cluster: str | None = None,
    workers: int | None = None,
) -> Run:
    """Check all that can be checked without a call, hold each level, and sum them up."""
    if limits.concurrency:
        raise UsageError(msg("--load sets the calls at once, so leave out --concurrency"))
    sizes, dial = settings.levels, settings.calling.dial(agent, settings.language)
    gates = parse_gates(require, figures([]) | {"load": judged(dict.fromkeys(sizes, ()), {})[0]})
    limits = limits.over(USUAL_LIMITS)
    wanted = sizes[-1] if check_workers(workers) else ceil(sizes[-1] / _CALLS_A_PROCESS)
    processes = count_workers(workers, wanted)
    dialer = Dialer(dial, limits._replace(concurrency=ceil(sizes[-1] / processes)), settings.clock)
    if dialer.in_process:  # Copies of it in other processes would share no load.
        processes, cluster = 1, None
    levels = [Level(size, settings.hold_s, dialer.spacing_s) for size in sizes]
    check_caps(levels, limits)
    texts = line_texts(settings.language, Path(settings.lines) if settings.lines else None)
    speaker = Speaker(texts, settings.voice, settings.language, dialer.rate)
    clips = speaker.clips(settings.degradation)
    preamble = make_preamble(settings.before, settings.voice, settings.language, dialer.rate)
    scorer = Scorer(masking=settings.masking(texts))
    crowd = Crowd(scorer, clips, preamble, settings.seed, dialer=dialer)
    lanes, pool = limits._replace(concurrency=processes), processes if processes > 1 else None
    models = {"voice": speaker.name}
    with (
        Runner(
            crowd, lanes, progress, cluster or pool, fills_cluster=True, faults=LineFault
        ) as runner,
        open_run(out, "probe", settings.to_json(dial, texts), models, live=True) as writer,
    ):
        if settings.clock == "real":
            minutes = ceil(sum(_REST_S + level.end_s(level.calls) for level in levels) / 60)
            warn(msg("this load takes about {minutes} min", minutes))
        ladder = _Ladder(runner, writer, levels)
        runner.target.run(ladder.climb())
        records = list(writer.calls())
        load, results = judged(ladder.records, ladder.not_measured)
        details = {
            "levels": results,
            "processes": runner.lanes,
            "duration_s": round(sum(record["duration_s"] for record in records), 3),
            "notes": pooled_notes(records),
        }
        return writer.finish(
            figures(records) | {"load": load},
            failed=[Failure(f"load-{size}", why) for size, why in ladder.not_measured.items()],
            gates=gates,
            details=details,
            language=settings.language,
        )


class _Ladder:
    """Holds the levels that the run folder lacks. A level is stored, and reused, only whole.

    Attributes:
        records: Each level's calls, by its size.
        not_measured: Why a level was not, by its size.
    """

    def __init__(self, runner: Runner[Shard, Record], writer: RunWriter, levels: Sequence[Level]):
        self._runner, self._writer, self._levels = runner, writer, levels
        self.records: dict[int, list[Record]] = {level.calls: [] for level in levels}
        self.not_measured: dict[int, str] = {}
        writer.resume()
        for record in writer.calls():
            self.records[record["load"]["level"]].append(record)
        for size, records in self.records.items():
            if len(records) < size or all(record["unscored"] for record in records):
                writer.drop([record["id"] for record in records])
                records.clear()
        stored = [record["id"] for records in self.records.values() for record in records]
        runner.resume(writer, stored, sum(self.records) - len(stored))

    async def climb(self) -> None:
        await self._perform([Shard(self._levels[0])] * self._runner.lanes)
        refusal = None
        for level in (level for level in self._levels if not self.records[level.calls]):
            if cause := refusal or await self._hold(level):
                self.not_measured[level.calls] = cause
            if not self._reached:
                refusal = refusal or msg("not dialled, since the agent has spoken in no call")
            self._runner.advance(level.calls)

    @property
    def _reached(self) -> bool:
        return any(r["speech"]["agent"] for records in self.records.values() for r in records)

    async def _hold(self, level: Level) -> str | None:
        """Make a level's calls and store them; return why it was not measured, if it was not."""
        parts, starts_at = min(self._runner.lanes, level.calls), time.time() + _REST_S
        numbers = (range(first, level.calls + 1, parts) for first in range(1, parts + 1))
        made = await self._perform([Shard(level, own, starts_at, self._reached) for own in numbers])
        records = self.records[level.calls]
        records += sorted(made, key=lambda record: int(record["id"].rpartition("-")[2]))
        fault = next(map(str, self._runner.failed.values()), None)
        cause = fault or why_not_measured(records, self._reached)
        for record in records:
            if cause:
                record |= {"unscored": cause, "events": [], "metrics": metrics_to_json(Metrics())}
                record["load"]["failure"] = None
            self._writer.append(record)
        return cause

    async def _perform(self, shards: Sequence[Shard]) -> list[Record]:
        made: list[Record] = []
        runner, folder = self._runner, self._writer.run.folder
        runner.failed.clear()
        jobs = (partial(runner.target.perform, shard, folder, made.append) for shard in shards)
        await runner.together([(str(number), job) for number, job in enumerate(jobs)])
        return made
