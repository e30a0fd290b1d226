"""A run of probes: placing each call, and storing what it showed."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from os import PathLike
from pathlib import Path
from random import Random
from typing import Any

from callgauge.degrade import Degradation
from callgauge.live.caller import Caller, Preamble
from callgauge.live.clip import Clip
from callgauge.live.conditions import Conditions
from callgauge.live.dialer import Caps, Dialer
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
from callgauge.suites.calling import CALL_ATTEMPTS, Limits, check_cap
from callgauge.suites.preamble import make_preamble
from callgauge.suites.probe.catalogue import PROBES, PauseSearch
from callgauge.suites.probe.lines import Speaker, line_texts
from callgauge.suites.probe.scripts import Scene
from callgauge.suites.probe.settings import Settings
from callgauge.suites.probe.trial import BLANK, Assessor, RanLate, Trial
from callgauge.suites.sampling import seeded_for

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
class Suite:
    """Makes the calls that the run folder does not hold yet.

    Attributes:
        failed: The calls that could not be measured.
        redials: How many calls were made again because the line ran late.
    """

    dialer: Dialer
    writer: RunWriter
    assessor: Assessor
    clips: Mapping[str, Clip]
    preamble: Preamble
    seed: int
    degradation: Degradation
    failed: list[Failure] = field(default_factory=list)
    redials: int = 0
    _stored: dict[str, Record] = field(default_factory=dict)

    def run(self, names: Sequence[str], trials: int, progress: Progress | None = None) -> None:
        self.writer.resume()
        self._stored = {call["id"]: call for call in self.writer.calls() if not call["faults"]}
        self.writer.reuse(self._stored)
        order = [name for name in dict.fromkeys((*_LONGEST_FIRST, *PROBES)) if name in names]
        wanted = [Trial(name, number) for name in order for number in range(1, trials + 1)]
        done = 0

        async def job(trial: Trial) -> None:
            nonlocal done
            await (self._search(trial) if trial.probe == "pause" else self._finding(trial))
            done += 1
            if progress:
                progress(done, len(wanted))

        self.dialer.run(partial(job, trial) for trial in wanted)
        faulty = ((call["id"], call["faults"]) for call in self._stored.values() if call["faults"])
        self.failed += [Failure(call_id, joined("; ", faults)) for call_id, faults in faulty]
        self.failed.sort()
        ids = sorted(self._stored, key=lambda call_id: _place(self._stored[call_id]))
        self.writer.resume(dict.fromkeys(ids, ""))

    async def _search(self, trial: Trial) -> None:
        search = PauseSearch()
        while search.next_ms is not None:
            verdict = await self._finding(Trial(trial.probe, trial.number, search))
            if verdict not in ("pass", "fail"):
                return
            search = search.after(cut_in=verdict == "fail")

    async def _finding(self, trial: Trial) -> str | None:
        """The verdict of a trial, making its call if need be; None if that failed."""
        for attempt in range(1, CALL_ATTEMPTS + 1):
            if trial.id in self._stored:
                break
            scene = Scene(
                self.clips,
                self.seed + trial.number - 1,
                Random(f"{self.seed} {trial.id}"),
                trial.pause_ms,
                self.assessor.wants_words(trial.probe),
            )
            conditions = None
            if self.degradation.levels:
                conditions = await self.dialer.in_thread(partial(self._conditions, trial.id))
            script = partial(self._script, trial, scene, conditions)
            recording = await self.dialer.call(script, name=trial.id)
            fault = await self.dialer.in_thread(partial(self._store, trial, scene, recording))
            if isinstance(fault, RanLate) and attempt < CALL_ATTEMPTS:
                self.redials += 1
            elif fault:
                self.failed.append(Failure(trial.id, str(fault)))
                return None
        return str(self._stored[trial.id]["probe"]["verdict"])

    def _conditions(self, call_id: str) -> Conditions:
        """The room and the line for one call, with noise of its own."""
        degradation = seeded_for(self.degradation, call_id)
        return Conditions(degradation, self.dialer.rate, self.clips["question_1"].samples)

    async def _script(
        self, trial: Trial, scene: Scene, conditions: Conditions | None, line: Line
    ) -> None:
        if conditions:
            conditions.apply(line)
        caller = Caller(line)
        await caller.open(self.preamble)
        scene.began_s = line.now
        await PROBES[trial.probe].script(caller, scene)

    def _store(self, trial: Trial, scene: Scene, recording: Recording) -> LineFault | None:
        source = f"{RECORDINGS}/{trial.id}.wav"
        record: Record | None = None
        try:
            record = self.assessor.record(trial, scene, recording) | {"source": source}
        except LineFault as fault:
            return fault
        finally:
            if recording.connected:
                path = self.writer.run.folder / source
                path.parent.mkdir(exist_ok=True)
                worded = record["words"]["agent"] if record else recording.said
                screened = bool(worded) or not self.assessor.mask
                recording.save(path, self.assessor.secrets(recording, record), screened=screened)
        self.writer.append(record)
        self._stored[trial.id] = record
        return None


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
) -> Run:
    """Check all that can be checked without a call, make the calls, and sum them up."""
    names, degradation = settings.probes, settings.degradation
    dial = settings.calling.dial(agent, settings.language)
    gates = parse_gates(require, summarise([], BLANK))
    caps = limits.over(Caps())
    check_cap(len(names) * settings.trials, caps, "--only")
    texts = line_texts(settings.language, Path(settings.lines) if settings.lines else None)
    dialer = Dialer(dial, caps, settings.clock)
    speaker = Speaker(texts, settings.voice, settings.language, dialer.rate)
    clips = speaker.clips(degradation)
    preamble = make_preamble(settings.before, settings.voice, settings.language, dialer.rate)
    assessor = Assessor(settings.recognizer, settings.judge, settings.mask)
    assessor.warm_up(clips, dialer.rate)
    models = {"voice": speaker.name, **settings.models()}
    with open_run(out, "probe", settings.to_json(dial, texts), models, live=True) as writer:
        suite = Suite(dialer, writer, assessor, clips, preamble, settings.seed, degradation)
        suite.run(names, settings.trials, progress)
        details = {
            "probes": _results(names, writer.calls()),
            "duration_s": round(sum(call["duration_s"] for call in writer.calls()), 3),
            "redials": suite.redials,
            "notes": pooled_notes(writer.calls()),
        }
        return writer.finish(
            summarise(writer.run.metrics(), BLANK),
            failed=suite.failed,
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
