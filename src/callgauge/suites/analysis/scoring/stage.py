"""Score the stored calls that lack this scorecard's answers, and find their reasons."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

from callgauge.errors import InputError
from callgauge.grading.scorecard.card import unscored
from callgauge.grading.scorecard.reading import turns_of
from callgauge.messages import msg
from callgauge.runs.executor import Fault, count_workers, execute
from callgauge.runs.folder import RunWriter
from callgauge.runs.machine import available_cores, total_memory
from callgauge.runs.record import stored_call
from callgauge.sources import CallSource
from callgauge.suites.analysis.measuring import Measuring, only_here
from callgauge.suites.analysis.scoring.plan import Scorecard
from callgauge.suites.analysis.scoring.records import set_aside
from callgauge.suites.analysis.scoring.scorer import NO_WORDS, Job, Scorer
from callgauge.suites.analysis.scoring.totals import ScoreTotals
from callgauge.suites.analysis.scoring.words import needs_words

# What a worker holds: the local judge with a long call before it, and local Whisper.
_JUDGE_BYTES, _RECOGNIZER_BYTES = 3 << 30, 1 << 30
# The share of the machine's memory that the workers may take.
_MEMORY_SHARE = 0.75

_EXCLUDED = msg("it is excluded")
_NOT_DRAWN = msg("it is not in the sample")


def score_run(plan: Scorecard, measuring: Measuring, workers: int | None) -> dict[str, Any]:
    """Give every stored call its scores, and return the run's `details` of them."""
    writer = measuring.writer
    left_out: dict[str, str] = {}
    eligible, done, unheard = [], set(), set()
    fields = ("id", "excluded", "has_audio", "separate_sides", "speech", "words", "scoring")
    for record in writer.calls(*fields):
        if record.get("excluded"):
            left_out[record["id"]] = _EXCLUDED
        elif not (record["has_audio"] or any(record["words"].values())):
            left_out[record["id"]] = NO_WORDS
        else:
            eligible.append(record["id"])
        if record.get("scoring", {}).get("key") == plan.key:
            done.add(record["id"])
        elif needs_words(record):
            unheard.add(record["id"])
    if plan.sample:
        left_out |= dict.fromkeys(sorted(eligible, key=plan.draw)[plan.sample :], _NOT_DRAWN)
    for call_id, why in left_out.items():
        writer.revise(set_aside(writer.record(call_id), unscored(plan.card, why)))
    pending = [each for each in eligible if each not in left_out and each not in done]
    _score(plan, measuring, pending, workers, transcribing=not unheard.isdisjoint(pending))
    notes = [] if plan.card.reasons else _group(writer)
    totals = ScoreTotals(plan)
    for record in writer.calls(*ScoreTotals.FIELDS):
        totals.add(record)
    return totals.details() | {"calls": len(eligible), "notes": notes}


@dataclass
class _Jobs(Sequence[Job]):
    """Calls that are read from the run folder only as workers take them."""

    ids: Sequence[str]
    writer: RunWriter
    sources: Mapping[str, CallSource]

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return replace(self, ids=self.ids[index])
        return Job(self.writer.record(self.ids[index]), self.sources.get(self.ids[index]))


def _score(
    plan: Scorecard,
    measuring: Measuring,
    ids: Sequence[str],
    wanted: int | None,
    transcribing: bool,
) -> None:
    in_process = only_here(
        replace(measuring.settings, recognizer=plan.recognizer), measuring.sources
    )
    local_recognizer = transcribing and not plan.recognizer.endpoint
    needed = _JUDGE_BYTES * (not plan.judge.endpoint) + _RECOGNIZER_BYTES * local_recognizer
    workers = 1 if in_process else count_workers(_affordable(measuring.workers, needed), len(ids))
    cores = min(wanted or available_cores(), available_cores())
    # The cores that memory leaves without a worker go to the others, as threads.
    threads = 1 if measuring.cluster else max(1, cores // workers)
    recognizer = replace(plan.recognizer.for_one_run(), threads=plan.recognizer.threads or threads)
    scorer = Scorer(
        replace(plan, judge=replace(plan.judge, threads=threads), recognizer=recognizer)
    )
    jobs = _Jobs(ids, measuring.writer, {source.id: source for source in measuring.sources})
    fragile = transcribing and not in_process
    with closing(execute(scorer, jobs, workers, measuring.cluster, lambda _: fragile)) as results:
        for count, (job, result) in enumerate(results, 1):
            measuring.writer.revise(
                scorer.failed(job.record, result.cause) if isinstance(result, Fault) else result
            )
            if measuring.progress:
                measuring.progress(count, len(ids))


def _affordable(workers: int, bytes_each: int) -> int:
    """No more workers than the memory holds; one, where its size is not known."""
    if not bytes_each:
        return workers
    return max(1, min(workers, int((total_memory() or 0) * _MEMORY_SHARE / bytes_each)))


def _group(writer: RunWriter) -> list[str]:
    """Name each judged call's reason by its group, and return a note if that cannot be done."""
    stamps, marks = {}, set()
    for record in writer.calls("id", "stamp", "unscored", "scoring"):
        if not record["unscored"]:
            stamps[record["id"]] = record.get("stamp")
            marks.add(record["scoring"].get("grouped"))
    mark = hashlib.sha256(ascii(sorted(stamps.items())).encode()).hexdigest()[:16]
    if marks <= {mark}:
        return []
    from callgauge.grading.scorecard.grouping import group_names, request_in

    try:
        requests = {each: request_in(turns_of(stored_call(writer.record(each)))) for each in stamps}
        said = {call_id: quote["evidence"] for call_id, quote in requests.items() if quote}
        names = dict(zip(said, group_names(list(said.values())), strict=True))
    except InputError as error:
        return [msg("The calls were not grouped by reason: {error}", error=error)]
    for call_id, request in requests.items():
        record = writer.record(call_id)
        found = {"reason": names.get(call_id), "request": request}
        writer.revise(record | found | {"scoring": record["scoring"] | {"grouped": mark}})
    return []
