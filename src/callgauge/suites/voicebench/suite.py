"""A run of VoiceBench: get the responses, give each its score, and pool them."""

import asyncio
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from callgauge.call import Count, Metrics
from callgauge.errors import UsageError
from callgauge.live import clock
from callgauge.messages import msg
from callgauge.models.endpoint import Endpoint
from callgauge.runs.executor import Progress, check_workers
from callgauge.runs.folder import RunWriter, open_run
from callgauge.runs.gates import parse_gates
from callgauge.runs.run import Failure, Record, Run
from callgauge.runs.summary import metrics_to_json
from callgauge.suites.benchmarking import Tested
from callgauge.suites.calling import digest
from callgauge.suites.sampling import drawn
from callgauge.suites.voicebench.asking import Questions
from callgauge.suites.voicebench.responses import Response, find_files, read_responses
from callgauge.suites.voicebench.scoring import Row, samples_of, score_row
from callgauge.suites.voicebench.settings import Settings
from callgauge.suites.voicebench.subsets import ACCENTS, Part, Subset, find_accents, find_subsets
from callgauge.suites.voicebench.summary import fidelity, summary_of
from callgauge.trials.limits import Limits
from callgauge.trials.runner import Runner
from callgauge.trials.target import Target

COMMAND = "bench-voicebench"
# Rows before the judge at once, unless the user says otherwise: they only wait on a server.
_JUDGE_LANES = 8


def run_voicebench(
    names: Iterable[str],
    source: Tested | Sequence[str | PathLike[str]],
    settings: Settings,
    workers: int | None,
    cluster: str | None,
    *,
    out: str | PathLike[str] | None,
    require: Iterable[str],
    progress: Progress | None,
) -> Run:
    """Score the responses of an agent, or those in files."""
    subsets, accents = find_subsets(names), find_accents(settings.accents)
    if isinstance(source, Tested):
        origin: Questions | _Files = Questions(source, subsets, accents, settings)
    else:
        origin = _Files(source, subsets, accents, settings)
    subsets = [subset for subset in subsets if any(part.subset == subset for part in origin.parts)]
    accents = [accent for accent in ACCENTS if any(part.split == accent for part in origin.parts)]
    gates = parse_gates(require, summary_of([], subsets, accents))
    lanes, judge = check_workers(workers) or _JUDGE_LANES, settings.judge
    identity = origin.to_json() | {
        "parts": list(map(str, origin.parts)),
        "sample": settings.sample,
        "seed": settings.seed,
        "language": settings.language,
        "mask": False,
    }
    models = origin.models() | ({"judge": f"{judge.url} {judge.model_name()}"} if judge else {})
    live = origin if isinstance(origin, Questions) else None
    with (
        Runner(live.target, live.limits, progress, cluster) if live else nullcontext() as runner,
        open_run(out, COMMAND, identity, models, live=bool(live)) as writer,
    ):
        if isinstance(origin, _Files):
            responses, failed = origin.responses, origin.failed
        elif runner:
            responses, failed = origin.ask(runner, writer), runner.failures
        failed += _score(responses, judge, writer, lanes, progress)
        records = list(writer.calls())
        fidelities = {
            subset.name: fidelity(subset, own)
            for subset in subsets
            if (own := [record for record in records if record["subset"] == subset.name])
        }
        return writer.finish(
            summary_of(records, subsets, accents),
            failed=failed,
            gates=gates,
            details={"fidelity": fidelities},
            language=settings.language,
        )


class _Files:
    """Responses that were had before, read in full before a run folder is made."""

    def __init__(
        self,
        paths: Iterable[str | PathLike[str]],
        subsets: Sequence[Subset],
        accents: Sequence[str],
        settings: Settings,
    ) -> None:
        if settings.conditions or settings.data or settings.recognizer or settings.model:
            raise UsageError(
                msg("--with, --data, --recognizer and --model are for asking an --agent")
            )
        self.parts: dict[Part, Path] = find_files(paths, subsets, accents, settings.modality)
        self.responses: list[Response] = []
        self.failed: list[Failure] = []
        for part, path in self.parts.items():
            responses, failed = read_responses(part, path)
            self.responses += drawn(responses, settings.sample, settings.seed)
            self.failed += failed

    def to_json(self) -> dict[str, Any]:
        return {"inputs": [str(path.resolve()) for path in self.parts.values()]}

    def models(self) -> dict[str, str]:
        return {}


def _score(
    responses: Sequence[Response],
    judge: Endpoint | None,
    writer: RunWriter,
    lanes: int,
    progress: Progress | None,
) -> list[Failure]:
    done = writer.resume({response.id: digest(response.row) for response in responses})
    failed, for_judge = [], []
    rated = {response.part for response in responses if samples_of(response.row)}
    for response in responses:
        if response.id in done:
            continue
        needs_rating = response.part.subset.scoring in ("open", "qa")
        judged = judge is not None and needs_rating
        half_judged = needs_rating and not judged and response.part in rated
        try:
            record = _record(response, {"score": None} if judged else {})
            if judged and not record["prompt"]:
                raise ValueError(msg('it has no "prompt" to show the judge'))
            if half_judged and not samples_of(response.row):
                raise ValueError(msg('it has no "score", though other rows have; use --judge'))
        except ValueError as error:
            failed.append(Failure(response.source, str(error)))
        else:
            if judged:
                for_judge.append(response)
            else:
                writer.append(record)
    if not (judge and for_judge):
        return failed
    from callgauge.suites.voicebench.judge import judge_samples

    async def rate(response: Response) -> None:
        scoring = response.part.subset.scoring
        score = await asyncio.to_thread(judge_samples, judge, scoring, response.row)
        writer.append(_record(response, {"score": score, "own_judge": True}))

    runner = Runner(Target[None, None](), Limits(lanes), progress)
    runner.total = len(for_judge)
    clock.run(runner.each((response.source, partial(rate, response)) for response in for_judge))
    return failed + runner.failures


def _record(response: Response, changes: Row) -> Record:
    part, row = response.part, {**response.row, **changes}
    found = score_row(part.subset.scoring, row)
    passed = Count(int(bool(found["passed"])), int(found["passed"] is not None))
    name = f"{part.modality}_{part.subset.name.replace('-', '_')}_pass_rate"
    kept = ("asked", "heard", "score", "own_judge", "transcribed", "phoned", "degraded")
    return {
        "id": response.id,
        "stamp": digest(response.row),
        "subset": part.subset.name,
        "split": part.split,
        "modality": part.modality,
        "prompt": str(row.get("prompt") or ""),
        "response": row["response"],
        **{column: row[column] for column in kept if row.get(column)},
        **found,
        "metrics": metrics_to_json(Metrics(counts={name: passed})),
    }
