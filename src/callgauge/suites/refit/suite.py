"""Refitting the turn judge on a team's own calls between people."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from callgauge.call import Call
from callgauge.errors import InputError, UsageError
from callgauge.language.phrases import Phrases, load_phrases
from callgauge.messages import joined, msg
from callgauge.privacy.masking import mask_label
from callgauge.runs.executor import Fault, Progress, execute
from callgauge.runs.folder import replacing
from callgauge.runs.run import Failure
from callgauge.sources import CallSource, ReadOptions, discover, load
from callgauge.timing.exclusion import find_exclusion
from callgauge.timing.judge.dialogue import Dialogue
from callgauge.timing.judge.fitting import fit
from callgauge.timing.judge.model import TurnJudge, is_judge_file, load_judge
from callgauge.timing.judge.scoring import score
from callgauge.timing.thresholds import Thresholds

# With fewer calls, the held-out fifth would be a single one.
FEWEST_CALLS = 10
# More hours than this are not read: they take about 4 GB to learn from.
MOST_HOURS = 200
# Fewer held-out turn ends, or pauses, than this put an AUC more than about 0.05 either way.
FEWEST_OUTCOMES = 100


@dataclass(frozen=True)
class Refit:
    """A refitted judge, and how it does on calls that it never saw.

    Attributes:
        calls: How many were for `training`, for `tuning`, `held_out`, and `unused` past the limit.
        shipped: The shipped judge's metrics on the held-out calls.
        refitted: The new judge's.
    """

    file: Path
    calls: dict[str, int]
    shipped: dict[str, Any]
    refitted: dict[str, Any]
    failed: Sequence[Failure]

    @property
    def exit_status(self) -> int:
        return 2 if self.failed else 0

    @property
    def too_few(self) -> bool:
        """Whether the held-out calls are too few to tell the two judges apart."""
        ended = self.refitted["turn_ended"]
        return bool(min(ended["count"], ended["of"] - ended["count"]) < FEWEST_OUTCOMES)

    def document(self) -> dict[str, Any]:
        """What `--json` prints."""
        failed = [failure._asdict() for failure in self.failed]
        return vars(self) | {"file": str(self.file), "too_few": self.too_few, "failed": failed}


def run_refit(
    paths: Sequence[str | PathLike[str]],
    out: Path,
    options: ReadOptions,
    phrases: Phrases,
    *,
    seed: int,
    workers: int | None,
    progress: Progress | None,
) -> Refit:
    """Read the calls, refit the shipped judge on most of them, and score both on the rest."""
    if seed < 0:
        raise UsageError(msg("the seed must be 0 or more, not {seed}", seed))
    if out.exists() and not is_judge_file(out):
        raise UsageError(
            msg("{out} is not an earlier judge, so it is left alone; name another file", out)
        )
    sources, errors = discover(paths, options)
    failed = [Fault.of(error).failure() for error in errors]
    _check_enough(len(sources), failed)
    random.Random(seed).shuffle(sources)
    out.parent.mkdir(parents=True, exist_ok=True)
    # Opened first, so that a folder that cannot be written to is found before the work.
    with replacing(out) as file:
        calls, unread, unused = _read(sources, workers, progress)
        failed += unread
        _check_enough(len(calls), failed)
        dialogues = [Dialogue.of(call, phrases.is_backchannel) for call in calls]
        judge, split = refit_on(dialogues, phrases, seed)
        file.write(judge.to_bytes())
    return Refit(
        out,
        {**{name: len(part) for name, part in split.items()}, "unused": unused},
        score(load_judge(), split["held_out"]),
        score(judge, split["held_out"]),
        failed,
    )


def refit_on(
    dialogues: Sequence[Dialogue], phrases: Phrases, seed: int
) -> tuple[TurnJudge, dict[str, Sequence[Dialogue]]]:
    """Hold out the first fifth, tune on the next tenth, and learn from the rest."""
    held = len(dialogues) // 5
    tuned = held + max(2, len(dialogues) // 10)
    training, tuning = dialogues[tuned:], dialogues[held:tuned]
    if not all(any(len(d.truth().ended) for d in part) for part in (training, tuning)):
        raise UsageError(msg("these calls have too few silences between turns to learn from"))
    judge = fit(training, tuning, phrases, start=load_judge(), seed=seed)
    return judge, {"training": training, "tuning": tuning, "held_out": dialogues[:held]}


def _check_enough(calls: int, failed: Sequence[Failure]) -> None:
    if calls < FEWEST_CALLS:
        causes = (mask_label(joined(": ", (source, error))) for source, error in failed[:20])
        lack = msg(
            "refitting needs {least} calls or more, and {calls} can be used", FEWEST_CALLS, calls
        )
        raise UsageError(joined("\n", [lack, *causes]))


def _read(
    sources: Sequence[CallSource], workers: int | None, progress: Progress | None
) -> tuple[list[Call], list[Failure], int]:
    """The calls in the order given, those that failed, and how many lie past the limit."""
    results: dict[str, Call | Fault] = {}
    calls: list[Call] = []
    failed: list[Failure] = []
    hours = 0.0
    for source, result in execute(_load, sources, workers):
        results[source.id] = result
        # Workers finish in any order, and the split must not depend on that.
        while (done := len(calls) + len(failed)) < len(sources) and sources[done].id in results:
            taken = results.pop(sources[done].id)
            if isinstance(taken, Fault):
                failed.append(taken.failure(sources[done].name))
            else:
                calls.append(taken)
                hours += taken.duration_s / 3600
            if hours >= MOST_HOURS:
                return calls, failed, len(sources) - done - 1
        if progress:
            progress(done, len(sources))
    return calls, failed, 0


def _load(source: CallSource) -> Call:
    call = load(source)
    if not (call.customer.speech and call.agent.speech):
        raise InputError(source.name, msg("one side says nothing, so it shows no turn-taking"))
    if excluded := find_exclusion(call, Thresholds(), load_phrases()):
        raise InputError(source.name, excluded.cause)
    return call
