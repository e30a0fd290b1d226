"""A run of replays: reading the originals, making the calls, and setting each beside its own."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from callgauge.addresses import canonical
from callgauge.call import Language, Metrics
from callgauge.errors import InputError, UsageError
from callgauge.grading.scorecard.card import items_of
from callgauge.messages import joined
from callgauge.runs.executor import Progress
from callgauge.runs.faults import Fault
from callgauge.runs.folder import SCORECARD, RunWriter, open_run
from callgauge.runs.gates import Gate, parse_gates
from callgauge.runs.record import pooled_notes
from callgauge.runs.run import Failure, Record, Run
from callgauge.runs.summary import summarise
from callgauge.speech.synthesis import Voice
from callgauge.suites.analysis import totals
from callgauge.suites.analysis.scoring.plan import Scorecard
from callgauge.suites.analysis.scoring.scorer import Job, Scorer
from callgauge.suites.calling import clock_for, limits_for
from callgauge.suites.preamble import make_preamble
from callgauge.suites.replay import comparing, originals, saved, saving
from callgauge.suites.replay.fitting import Fitter
from callgauge.suites.replay.masking import Secrets
from callgauge.suites.replay.originals import Original
from callgauge.suites.replay.settings import Settings
from callgauge.suites.replay.trial import Replayer, Trial
from callgauge.trials.dialer import Dialer
from callgauge.trials.limits import Limits
from callgauge.trials.runner import Runner

_BLANK = comparing.BLANK | totals.BLANK
NONE_BACK = f"{comparing.RETURNED}.count==0"

Paths = Sequence[str | PathLike[str]]


def save_tests(paths: Paths, folder: Path, settings: Settings) -> tuple[list[Path], list[Failure]]:
    """The tests that were written, and the calls that could not be made into one."""
    found, failed = originals.find(paths, settings)
    calls = originals.read_all(found, settings, failed)
    return _save(calls, folder, saving.voices(settings.voice), failed), failed


def _save(
    calls: Iterable[Original],
    folder: Path,
    voices: Callable[[Language], Voice],
    failed: list[Failure],
) -> list[Path]:
    written = []
    for original in calls:
        try:
            written.append(saving.save(original, folder, voices))
        except InputError as error:
            failed.append(Fault.of(error).failure())
    return written


def run_replays(
    paths: Paths,
    agent: object,
    settings: Settings,
    limits: Limits,
    *,
    out: str | PathLike[str] | None,
    require: Iterable[str],
    progress: Progress | None,
    cluster: str | None = None,
    scorecard: Scorecard | None = None,
    save: Path | None = None,
) -> Run:
    """Check all that can be checked without a call, make the calls, and compare them."""
    dial = settings.calling.dial(agent, settings.language or "en")
    blank = _BLANK | (scorecard.blank() if scorecard else Metrics())
    gates = _gates(require, totals.GATEABLE | blank)
    limits, clock = limits_for(limits, dial), clock_for(dial, settings.clock)
    found, failed = originals.find(paths, settings)
    limits.check(len(found) * settings.trials, "--trials")
    dialer, voices = Dialer(dial, limits, clock), saving.voices(settings.voice)
    calls = list(originals.read_all(found, settings, failed))
    if not calls:
        raise UsageError(joined("\n", [joined(": ", failure) for failure in failed[:20]]))
    written = _save(calls, save, voices, failed) if save else []
    for original in calls:
        if original.source and not original.is_recorded:
            voices(original.script.language)
    preamble = make_preamble(settings.before, settings.voice, calls[0].script.language, dialer.rate)
    recognizer = settings.recognizer and replace(settings.recognizer, threads=1)
    replayer = Replayer(dial, preamble, recognizer, dialer=dialer)
    if clock == "real" and cluster is None and dial.scheme != "reference":
        replayer.warm_up()
    identity = {"inputs": sorted(map(canonical, paths)), **settings.to_json(dial)}
    identity |= {SCORECARD: scorecard.to_json()} if scorecard else {}
    models = {"recognizer": recognizer.name} if recognizer else {}
    trials = {
        each.call.id + f"#{number}" * (settings.trials > 1): each
        for each in calls
        for number in range(1, settings.trials + 1)
    }
    with (
        Runner(replayer, limits, progress, cluster) as runner,
        open_run(out, "replay", identity, models, live=True) as writer,
    ):
        _call(runner, writer, trials, voices, dialer.rate, settings.mask)
        failed += runner.failures + _compare(writer, trials, scorecard, settings.mask)
        details = _details(writer, scorecard) | {"redials": runner.redials}
        details["saved"] = [str(folder) for folder in written]
        summary = summarise(writer.run.metrics(), blank)
        if not summary["calls"]:
            # With no call made, "no fault came back" would read as a pass.
            gates = tuple(gate for gate in gates if gate.text != NONE_BACK)
        shown = (Failure(source, writer.run.shown(error)) for source, error in failed)
        return writer.finish(
            summary, failed=shown, gates=gates, details=details, language=settings.language
        )


def _gates(require: Iterable[str], blank: Metrics) -> tuple[Gate, ...]:
    """No fault may come back, unless a gate of the user's says how many may."""
    summary = summarise([], blank)
    gates = parse_gates(require, summary)
    if any(gate.metric.startswith((comparing.RETURNED, comparing.PASSED)) for gate in gates):
        return gates
    return (*parse_gates(NONE_BACK, summary), *gates)


def _call(
    runner: Runner[Trial, Record],
    writer: RunWriter,
    trials: Mapping[str, Original],
    voices: Callable[[Language], Voice],
    rate: int,
    mask: bool,
) -> None:
    """Make the calls that the run folder does not hold yet."""
    stamps = {name: saved.timing(original.script) for name, original in trials.items()}
    stored = writer.resume(stamps)
    runner.resume(writer, stored, len(trials) - len(stored))

    def store(record: Record) -> None:
        writer.append(record | {"stamp": stamps[record["id"]]})

    def prepared(name: str, original: Original) -> Trial:
        script = original.script
        sounds = original.sounds(partial(voices, script.language), rate)
        return Trial(name, script, sounds, Secrets.of(original.call, script) if mask else None)

    async def replay(name: str, original: Original) -> None:
        trial = await runner.target.in_thread(partial(prepared, name, original))
        await runner.target.perform(trial, writer.run.folder, store)

    jobs = ((n, partial(replay, n, each)) for n, each in trials.items() if n not in stored)
    runner.target.run(runner.each(jobs))


def _compare(
    writer: RunWriter, trials: Mapping[str, Original], scorecard: Scorecard | None, mask: bool
) -> list[Failure]:
    """Give each stored call its verdict. It comes last, since the models would make a call late."""
    fitter, scorer = Fitter(), scorecard and Scorer(scorecard)
    failed: list[Failure] = []
    befores: dict[str, Record] = {}

    def scored(record: Record) -> Record:
        if not scorer:
            return record
        # Its words are all that the judge is to read: there are no files to go back to.
        found = scorer(Job(record | {"has_audio": False, "origin": {"customer": None}}, None))
        failed.extend(Failure(record["id"], cause) for cause in found["scoring"]["faults"])
        return found | {name: record.get(name) for name in ("has_audio", "origin")}

    for call_id in [record["id"] for record in writer.calls("id")]:
        original, record = trials[call_id], scored(writer.record(call_id))
        if original.call.id not in befores:
            befores[original.call.id] = scored(original.record(mask))
        before = befores[original.call.id]
        record |= {name: before[name] for name in ("metadata", "names_in_source")}
        record["replay"]["original"] = before
        writer.revise(comparing.compared(record, original.script, fitter))
    return failed


def _details(writer: RunWriter, scorecard: Scorecard | None) -> dict[str, Any]:
    records = list(writer.calls("id", "replay", "notes", "duration_s"))
    parts = ("verdict", "changes", "elsewhere")
    return {
        "replays": [
            {"id": r["id"], **{part: r["replay"][part] for part in parts}} for r in records
        ],
        "asks": {item.id: item.ask for item in items_of(scorecard.card)} if scorecard else {},
        "duration_s": round(sum(record["duration_s"] for record in records), 3),
        "notes": pooled_notes(records),
    }
