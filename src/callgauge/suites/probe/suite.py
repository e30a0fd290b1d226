"""A run of probes: placing each call, and storing what it showed."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from os import PathLike
from pathlib import Path
from random import Random
from typing import Any

from callgauge.degrade import Degradation
from callgauge.live.caller import Caller, Preamble
from callgauge.live.clip import Clip
from callgauge.live.conditions import Conditions
from callgauge.live.line import Line
from callgauge.live.recording import Recording
from callgauge.live.transport import LineFault
from callgauge.messages import joined
from callgauge.runs.contents import RECORDINGS
from callgauge.runs.executor import Progress
from callgauge.runs.folder import RunWriter, open_run
from callgauge.runs.gates import parse_gates
from callgauge.runs.record import pooled_notes
from callgauge.runs.run import Failure, Record, Run
from callgauge.runs.summary import summarise
from callgauge.suites.preamble import make_preamble
from callgauge.suites.probe.catalogue import PROBES, PauseSearch
from callgauge.suites.probe.lines import Speaker, line_texts
from callgauge.suites.probe.scripts import TrialState
from callgauge.suites.probe.settings import USUAL_LIMITS, Settings
from callgauge.suites.probe.trial import BLANK, Scorer, Trial
from callgauge.suites.sampling import seeded_for
from callgauge.trials.dialer import Dialer
from callgauge.trials.limits import Limits
from callgauge.trials.runner import Runner
from callgauge.trials.target import Target

# The longest jobs go first, so that the run does not end waiting on one of them.
_LONGEST_FIRST = (
    "pause",
    "speech",
    "monologue",
    "thinking",
    "barge_in",
    "backchannel",
    "noise",
    "echo",
    "silence",
)


@dataclass
class _Prober(Target[Trial, Record]):
    """Makes and scores the call of one trial."""

    dialer: Dialer = field(kw_only=True)
    scorer: Scorer
    clips: Mapping[str, Clip]
    preamble: Preamble
    seed: int
    degradation: Degradation

    async def perform(self, case: Trial, folder: Path, store: Callable[[Record], None]) -> None:
        await self.dialer.retry(partial(self._call, case, folder, store))

    async def _call(self, trial: Trial, folder: Path, store: Callable[[Record], None]) -> None:
        state = TrialState(
            self.clips,
            self.seed + trial.number - 1,
            Random(f"{self.seed} {trial.id}"),
            trial.pause_ms,
            self.scorer.wants_words(trial.probe),
        )
        conditions = None
        if self.degradation.levels:
            conditions = await self.in_thread(partial(self._conditions, trial.id))
        script = partial(self._script, trial, state, conditions)
        recording = await self.dialer.call(script, name=trial.id)
        await self.in_thread(lambda: store(self._score(trial, state, recording, folder)))

    def _conditions(self, call_id: str) -> Conditions:
        """The room and the line for one call, with noise of its own."""
        degradation = seeded_for(self.degradation, call_id)
        return Conditions(degradation, self.dialer.rate, self.clips["question_1"].samples)

    async def _script(
        self, trial: Trial, state: TrialState, conditions: Conditions | None, line: Line
    ) -> None:
        if conditions:
            conditions.apply(line)
        caller = Caller(line)
        await caller.open(self.preamble)
        state.began_s = line.now
        await PROBES[trial.probe].script(caller, state)

    def _score(self, trial: Trial, state: TrialState, recording: Recording, folder: Path) -> Record:
        """The call's record. Its sound is saved even if it cannot be measured."""
        source = f"{RECORDINGS}/{trial.id}.wav"
        record: Record | None = None
        try:
            record = self.scorer.record(trial, state, recording) | {"source": source}
        finally:
            if recording.connected:
                self.scorer.save(recording, record, folder / source)
        return record


def _run(runner: Runner[Trial, Record], writer: RunWriter, settings: Settings) -> list[Failure]:
    """Make the calls that the run folder does not hold yet; return those that failed."""
    writer.resume()
    stored = {call["id"]: call for call in writer.calls() if not call["faults"]}
    writer.reuse(stored)

    def store(record: Record) -> None:
        writer.append(record)
        stored[record["id"]] = record

    async def verdict(trial: Trial) -> str | None:
        if trial.id not in stored:
            job = partial(runner.target.perform, trial, writer.run.folder, store)
            await runner.attempt(trial.id, job)
        return stored[trial.id]["probe"]["verdict"] if trial.id in stored else None

    async def search(trial: Trial) -> None:
        pauses = PauseSearch()
        while pauses.next_ms is not None:
            if (found := await verdict(replace(trial, search=pauses))) not in ("pass", "fail"):
                return
            pauses = pauses.after(cut_in=found == "fail")

    order = [n for n in dict.fromkeys((*_LONGEST_FIRST, *PROBES)) if n in settings.probes]
    trials = [Trial(name, number) for name in order for number in range(1, settings.trials + 1)]
    runner.total = len(trials)
    jobs = ((t.id, partial(search if t.probe == "pause" else verdict, t)) for t in trials)
    runner.target.run(runner.each(jobs))
    writer.resume(dict.fromkeys(sorted(stored, key=lambda call_id: _place(stored[call_id])), ""))
    faulty = (Failure(c["id"], joined("; ", c["faults"])) for c in stored.values() if c["faults"])
    return sorted([*runner.failures, *faulty])


def _place(record: Record) -> tuple[int, int, bool, int]:
    probe = record["probe"]
    name, step = probe["name"], probe["search_step"]
    return list(PROBES).index(name), probe["trial"], step, probe["value_ms"] or 0


def run_probes(
    agent: object,
    settings: Settings,
    limits: Limits,
    *,
    out: str | PathLike[str] | None,
    require: Iterable[str],
    progress: Progress | None,
    cluster: str | None = None,
) -> Run:
    """Check all that can be checked without a call, make the calls, and sum them up."""
    names, degradation = settings.probes, settings.degradation
    dial = settings.calling.dial(agent, settings.language)
    gates = parse_gates(require, summarise([], BLANK), "--load")
    limits = limits.over(USUAL_LIMITS)
    limits.check(len(names) * settings.trials, "--only")
    texts = line_texts(settings.language, Path(settings.lines) if settings.lines else None)
    dialer = Dialer(dial, limits, settings.clock)
    speaker = Speaker(texts, settings.voice, settings.language, dialer.rate)
    clips = speaker.clips(degradation)
    preamble = make_preamble(settings.before, settings.voice, settings.language, dialer.rate)
    scorer = Scorer(settings.recognizer, settings.judge, settings.masking(texts))
    scorer.warm_up(clips, dialer.rate)
    models = {"voice": speaker.name, **settings.models()}
    prober = _Prober(scorer, clips, preamble, settings.seed, degradation, dialer=dialer)
    with (
        Runner(prober, limits, progress, cluster, faults=LineFault) as runner,
        open_run(out, "probe", settings.to_json(dial, texts), models, live=True) as writer,
    ):
        failed = _run(runner, writer, settings)
        details = {
            "probes": _results(names, writer.calls()),
            "duration_s": round(sum(call["duration_s"] for call in writer.calls()), 3),
            "redials": runner.redials,
            "notes": pooled_notes(writer.calls()),
        }
        return writer.finish(
            summarise(writer.run.metrics(), BLANK),
            failed=failed,
            gates=gates,
            details=details,
            language=settings.language,
        )


def _results(names: Sequence[str], records: Iterable[Record]) -> dict[str, Any]:
    """Each probe's verdict, which is `fail` if any trial failed, and its calls."""
    calls: dict[str, list[dict[str, Any]]] = {name: [] for name in names}
    for record in records:
        probe = dict(record["probe"])
        calls[probe.pop("name")].append({"id": record["id"], **probe})
    return {name: _result(found) for name, found in calls.items()}


def _result(calls: list[dict[str, Any]]) -> dict[str, Any]:
    counts = Counter(call["verdict"] for call in calls if not call["search_step"])
    return {
        "verdict": next((v for v in ("fail", "pass") if counts[v]), "not_measured"),
        "passed": counts["pass"],
        "failed": counts["fail"],
        "not_measured": counts["not_measured"],
        "calls": calls,
    }
