"""A run of Full-Duplex-Bench: play the inputs if there is an agent, then score each sample."""

from collections.abc import Iterable, Sequence
from contextlib import closing, nullcontext
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from callgauge.call import Language
from callgauge.models.endpoint import Endpoint
from callgauge.runs.executor import Fault, Progress, count_workers, execute
from callgauge.runs.folder import RunWriter, open_run
from callgauge.runs.gates import parse_gates
from callgauge.runs.record import pooled_notes
from callgauge.runs.run import Failure, Run
from callgauge.speech.network import MODEL as DETECTOR
from callgauge.speech.recognition import RecognizerSpec
from callgauge.suites.benchmarking import Tested
from callgauge.suites.calling import digest
from callgauge.suites.choices import check_choice
from callgauge.suites.full_duplex.files import find_human, read_human
from callgauge.suites.full_duplex.layout import Sample, Task, find_samples
from callgauge.suites.full_duplex.playing import Player, play
from callgauge.suites.full_duplex.scoring import Scorer
from callgauge.suites.full_duplex.summary import summary_of
from callgauge.suites.sampling import drawn
from callgauge.trials.runner import Runner

COMMAND = "bench-full-duplex"


@dataclass(frozen=True)
class Settings:
    """How the benchmark is run. A run folder resumes only under the same settings.

    Attributes:
        task: That of a lone subset, or which to pick of several. Left out, their files tell.
        judge: Rates the replies to interruptions.
        recognizer: Transcribes an output that has no `output.json`. With an agent, it defaults
            to local Whisper; without one, such a sample is named and left out.
        human: `icc_gt_distribution.json`, for the JSD. Left out, it is sought beside the samples.
        sample: How many samples of each subset to draw at random. Left out, all.
        language: That of the speech, the summary and the report.
    """

    task: Task | None = None
    judge: Endpoint | None = None
    recognizer: RecognizerSpec | None = None
    human: str | PathLike[str] | None = None
    sample: int | None = None
    seed: int = 0
    language: Language = "en"

    def __post_init__(self) -> None:
        check_choice("task", self.task, Task, optional=True)
        check_choice("language", self.language, Language)


def run_full_duplex(
    root: Path,
    tested: Tested | None,
    settings: Settings,
    workers: int | None,
    cluster: str | None,
    *,
    out: str | PathLike[str] | None,
    require: Iterable[str],
    progress: Progress | None,
) -> Run:
    """Score the samples in `root`, or the agent's outputs to their inputs."""
    subsets, failed = find_samples(root, settings.task)
    samples = [s for subset in subsets for s in drawn(subset, settings.sample, settings.seed)]
    tasks = {sample.subset: sample.task for sample in samples}
    gates = parse_gates(require, summary_of([], tasks))
    workers = count_workers(workers, len(samples))
    player = tested and Player(tested, settings.language, len(samples))
    scorer = _scorer(root, settings, tasks.values(), bool(player), workers)
    identity = {
        **(tested.to_json(player.dial) if tested and player else {}),
        "inputs": str(root.resolve()),
        "human": digest(scorer.human) if scorer.human else None,
        **{name: getattr(settings, name) for name in ("task", "sample", "seed", "language")},
        "mask": False,
    }
    models = {"speech_activity": DETECTOR}
    if scorer.recognizer:
        models["recognizer"] = scorer.recognizer.name
    if scorer.judge:
        models["judge"] = f"{scorer.judge.url} {scorer.judge.model_name()}"
    with (
        Runner(player, player.limits, progress, cluster) if player else nullcontext() as runner,
        open_run(out, COMMAND, identity, models, live=bool(player)) as writer,
    ):
        if runner:
            samples = play(samples, runner, writer)
            failed += runner.failures
        # An agent's outputs are in the run folder, which the cluster's workers may not see.
        failed += _score(samples, scorer, writer, workers, None if player else cluster, progress)
        records = list(writer.calls())
        return writer.finish(
            summary_of(records, tasks),
            failed=failed + [Failure(r["id"], fault) for r in records for fault in r["faults"]],
            gates=gates,
            details={"notes": pooled_notes(records)},
            language=settings.language,
        )


def _scorer(
    root: Path, settings: Settings, tasks: Iterable[Task], playing: bool, workers: int
) -> Scorer:
    recognizer = settings.recognizer or (RecognizerSpec() if playing else None)
    if recognizer:
        recognizer.prepare()
        recognizer = replace(recognizer, threads=int(workers > 1))
    named = Path(settings.human) if settings.human else None
    path = find_human(root, named) if "backchannel" in tasks else None
    human = read_human(path) if path else {}
    return Scorer(settings.language, recognizer, playing, settings.judge, human)


def _score(
    samples: Sequence[Sample],
    scorer: Scorer,
    writer: RunWriter,
    workers: int,
    cluster: str | None,
    progress: Progress | None,
) -> list[Failure]:
    done = writer.resume({sample.id: scorer.stamp(sample) for sample in samples})
    left, faults = [sample for sample in samples if sample.id not in done], {}
    with closing(execute(scorer, left, workers, cluster)) as results:
        for count, (sample, result) in enumerate(results, 1):
            if isinstance(result, Fault):
                faults[sample] = result.failure(str(sample.folder))
            else:
                writer.append(result)
            if progress:
                progress(count, len(left))
    return [faults[sample] for sample in left if sample in faults]
