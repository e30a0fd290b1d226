"""Measure the calls that a run folder lacks, each with the right side as its customer."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial

from callgauge.audio.files import is_plain
from callgauge.runs.executor import Fault, Progress, count_workers, execute
from callgauge.runs.folder import RunWriter
from callgauge.runs.machine import available_cores
from callgauge.runs.run import Failure, Record
from callgauge.sources import CallSource
from callgauge.suites.analysis.one_call import analyse
from callgauge.suites.analysis.resuming import StoredCalls
from callgauge.suites.analysis.settings import Settings
from callgauge.suites.analysis.sides import DOUBT, MOST_CALLS, Sides, Signs, SwappedSidesError

# The barge-ins of this many calls put the uptake rate within about five points.
JUDGED_CALLS = 300
# The sides are looked at after so many calls.
_SIDE_CHECKS = (4, 8, 16, 32, MOST_CALLS)


@dataclass
class Measuring:
    """One pass over a run's inputs.

    Attributes:
        failed: Why each call that has no record has none, by its id.
    """

    sources: Sequence[CallSource]
    settings: Settings
    writer: RunWriter
    workers: int
    cluster: str | None
    progress: Progress | None
    failed: dict[str, Failure] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._stamps = {source.id: source.fingerprint() for source in self.sources}
        self.stored = StoredCalls(self.writer, self.sources, self._stamps)
        self._finished = set(self.stored.done)
        self._signs: dict[str, Signs] = {}
        if self._finished or self.stored.gone:
            for record in self.writer.calls("id", "sides"):
                self._note_signs(record)

    def run(self) -> list[Failure]:
        """Append the missing calls; return those that failed, in input order.

        Raises:
            SwappedSidesError: The sides of most calls of a new run are in doubt.
        """
        missing: Sequence[CallSource] = [
            source for source in self.sources if source.id not in self._finished
        ]
        # The calls so far show which way round to measure the rest, so that few are measured twice.
        while missing:
            missing = self._measure(missing, self._looks_swapped(), stop_if_wrong=True)
        self.stored.drop_renamed()
        self._settle_sides()
        return [self.failed[source.id] for source in self.sources if source.id in self.failed]

    def _sides(self) -> Sides:
        return Sides([self._signs[key] for key in sorted(self._signs)])

    def _looks_swapped(self) -> bool:
        return self._sides().usual == "right"

    def _settle_sides(self) -> None:
        sides = self._sides()
        rulings = {
            source: ruling
            for source in self.sources
            if (signs := self._signs.get(source.id)) and source.id not in self.stored.gone
            if (ruling := sides.ruling(signs)) != signs.taken
        }
        doubted = [source for source, ruling in rulings.items() if ruling == "doubt"]
        if len(doubted) > len(self._signs) / 2 and not self.stored.gone:
            raise SwappedSidesError(len(doubted), len(self._signs))
        self.writer.drop({source.id for source in rulings})
        self.failed |= {source.id: Failure(source.name, DOUBT) for source in doubted}
        for side in ("left", "right"):
            self._measure([s for s, ruling in rulings.items() if ruling == side], side == "right")

    def _measure(
        self, sources: Sequence[CallSource], swapped: bool, stop_if_wrong: bool = False
    ) -> Sequence[CallSource]:
        """Measure `sources`, and return those that are left if it stops early."""
        task = partial(self._task(len(sources)), swapped=swapped)
        fragile = partial(_fragile, self.settings)
        with closing(execute(task, sources, self.workers, self.cluster, fragile)) as results:
            for source, result in results:
                if isinstance(result, Fault):
                    self.failed[source.id] = result.failure(source.name)
                else:
                    self._append(source, result)
                self._finished.add(source.id)
                if self.progress:
                    self.progress(len(self._finished), len(self.sources))
                checked = stop_if_wrong and len(self._finished) in _SIDE_CHECKS
                if checked and self._looks_swapped() != swapped:
                    return [source for source in sources if source.id not in self._finished]
        return []

    def _append(self, source: CallSource, record: Record) -> None:
        if replaced := self.stored.replaced_by(record):
            record["replaces"] = replaced
            self._signs.pop(replaced, None)
        # Without its stamp, a call that an endpoint let down is measured again next time.
        self.writer.append(record | {"stamp": "" if record["faults"] else self._stamps[source.id]})
        self._note_signs(record)

    def _note_signs(self, record: Record) -> None:
        if signs := Signs.of(record):
            self._signs[signs.id] = signs

    def _task(self, calls: int) -> Callable[..., Record]:
        """What each worker runs."""
        settings, recognizer = self.settings, self.settings.recognizer
        if recognizer and not recognizer.threads:
            busy = available_cores() if self.cluster else count_workers(self.workers, calls)
            recognizer = replace(recognizer, threads=max(1, available_cores() // busy))
        recognizer = recognizer and recognizer.for_one_run()
        share = settings.judge_share or min(1.0, JUDGED_CALLS / len(self.sources))
        return partial(analyse, replace(settings, recognizer=recognizer, judge_share=share))


def only_here(settings: Settings, sources: Sequence[CallSource]) -> bool:
    """Whether no other process has what the work needs, as a function of a notebook."""
    in_memory = any(source.name.startswith("memory://") for source in sources)
    return in_memory or bool(settings.recognizer and callable(settings.recognizer.model))


def _fragile(settings: Settings, source: CallSource) -> bool:
    """Whether a call meets code that can crash, as FFmpeg's can, and may be sent away."""
    if only_here(settings, [source]):
        return False
    local_model = settings.recognizer and not settings.recognizer.endpoint
    return any(local_model or not is_plain(file) for file in source.audio)
