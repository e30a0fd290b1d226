"""Find the calls, measure those that the run folder lacks, and sum them up."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from callgauge.addresses import canonical
from callgauge.audio.files import is_plain
from callgauge.call import Metrics
from callgauge.errors import InputError, MissingFileError, UsageError
from callgauge.messages import joined, msg
from callgauge.runs.executor import Fault, Progress, count_workers, execute
from callgauge.runs.folder import SCORECARD, open_run
from callgauge.runs.gates import parse_gates
from callgauge.runs.run import RUN_FILE, Failure, Run
from callgauge.runs.summary import summarise
from callgauge.sources import CallSource, ReadOptions, discover
from callgauge.sources.phrase_files import read_phrases
from callgauge.suites.analysis.measuring import Measuring, only_here
from callgauge.suites.analysis.scoring.records import remove_scores
from callgauge.suites.analysis.segments import check_columns, segment
from callgauge.suites.analysis.settings import Settings
from callgauge.suites.analysis.sides import SwappedSidesError
from callgauge.suites.analysis.totals import BLANK, GATEABLE, Totals

if TYPE_CHECKING:
    from callgauge.suites.analysis.scoring.plan import Scorecard


def run_analysis(
    paths: Sequence[str | PathLike[str]],
    settings: Settings,
    *,
    out: str | PathLike[str] | None,
    require: Iterable[str],
    by: Iterable[str],
    workers: int | None,
    progress: Progress | None,
    cluster: str | None = None,
    scorecard: "Scorecard | None" = None,
) -> Run:
    """Analyse every call under `paths`. Whatever can be refused is refused before any work."""
    added = scorecard.blank() if scorecard else Metrics()
    gates = parse_gates(
        require, summarise([], GATEABLE | added), None if scorecard else "--scorecard"
    )
    read_phrases(settings.phrases)
    sources, errors, skipped = _find(paths, settings, workers)
    if only_here(settings, sources):
        if cluster is not None:
            raise UsageError(
                msg(
                    "a cluster sees neither memory:// nor a function of this process; name a "
                    "recogniser as python:module:function"
                )
            )
        workers = 1
    columns = check_columns(
        by, {column for source in sources for column in source.metadata}, bool(scorecard)
    )
    processes = count_workers(workers, len(sources))
    if scorecard and out is not None and Path(out, RUN_FILE).is_file():
        settings = settings.added_to(Run.read(out))
    if settings.recognizer:
        settings.recognizer.prepare()
    identity = {"inputs": sorted(map(canonical, paths)), **settings.to_json()}
    identity |= {SCORECARD: scorecard.to_json()} if scorecard else {}
    with open_run(out, "analyze", identity, settings.models()) as writer:
        measuring = Measuring(sources, settings, writer, processes, cluster, progress)
        try:
            unmeasured = measuring.run()
        except SwappedSidesError:
            writer.withdraw()
            raise
        # A manifest may still list a recording that was measured, and has since been removed.
        gone = set(measuring.stored.gone.values())
        errors = [e for e in errors if not (isinstance(e, MissingFileError) and e.missing in gone)]
        failed = [Fault.of(error).failure() for error in errors] + unmeasured
        scored: dict[str, Any] = {}
        if scorecard:
            from callgauge.suites.analysis.scoring.stage import score_run

            scored[SCORECARD] = score_run(scorecard, measuring, workers)
        elif measuring.stored.done or measuring.stored.gone:
            remove_scores(writer)
        totals = Totals(BLANK | added, removed=measuring.stored.gone)
        for record in writer.calls(*Totals.FIELDS):
            totals.add(record)
        failed += map(Failure._make, totals.faults.items())
        segments = {column: segment(writer.calls, column, BLANK | added) for column in columns}
        sides = _sides(sources, totals.inferred) if totals.two_channels else None
        passed = [{"source": e.source, "cause": writer.run.shown(e.cause)} for e in skipped]
        found = {"sides": sides, "segments": segments, "skipped": passed}
        return writer.finish(
            totals.pool.summary(),
            failed=(Failure(source, writer.run.shown(error)) for source, error in failed),
            gates=gates,
            details=totals.details() | found | scored,
            language=settings.language,
        )


def _find(
    paths: Sequence[str | PathLike[str]], settings: Settings, workers: int | None
) -> tuple[Sequence[CallSource], Sequence[InputError], Sequence[InputError]]:
    """The calls, the inputs that cannot be read, and the files that are no call's."""
    options = ReadOptions(settings.customer, settings.language, settings.encoding)
    skipped: list[InputError] = []
    sources, errors = discover(paths, options, partial(_inspect, workers), skipped)
    if not sources:
        # The cause may be a drive that is not mounted, so a stored run is left as it is.
        causes = [*errors, *skipped][:20]
        raise UsageError(joined("\n", causes) or msg("name a recording, or a folder"))
    return sources, errors, skipped


def _inspect(
    workers: int | None, test: Callable[[Path], bool], files: Sequence[Path]
) -> Iterable[tuple[Path, object]]:
    plain = all(map(is_plain, files))
    return execute(test, files, 1 if plain else workers, fragile=lambda _: not plain)


def _sides(sources: Sequence[CallSource], inferred: Collection[str]) -> dict[str, Any] | None:
    """Which channel was taken for the customer, where all recordings agree on one.

    Args:
        inferred: The channels that the calls with no named side were measured with.
    """
    stereo = [source for source in sources if len(source.audio) == 1 and not source.channels]
    sides = {source.customer for source in stereo if source.customer} | set(inferred)
    assumed = any(source.sides_assumed for source in stereo)
    if assumed and not inferred:
        sides.add("left")
    if not stereo or sides not in ({"left"}, {"right"}):
        return None
    return {"customer": sides.pop(), "assumed": assumed}
