"""What changed between two runs, and whether it is more than noise.

`worse` and `better` need an interval with Bonferroni's correction to exclude zero, so that the many
metrics of an unchanged agent seldom fail the gate.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from math import hypot
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from callgauge.errors import InputError, UsageError
from callgauge.messages import msg
from callgauge.runs.bootstrap import COMPARED_PERCENTILES, Resampled, resample
from callgauge.runs.folder import differences
from callgauge.runs.gates import GateResult, flatten, parse_gates
from callgauge.runs.run import CALLS_FILE, RUN_FILE, Run
from callgauge.runs.summary import CALL_SCORE, Z_95, Summary, newcombe, summarise
from callgauge.timing.judge.metrics import TURN_METRICS

# The chance of calling noise a change: for one interval, and for all verdicts together.
FALSE_ALARM = 0.05
# Resampling fewer calls than this says nothing about the next ones.
FEWEST_CALLS = 3
# Resampling n calls understates the spread; 1 + this / n is close to Student's correction.
SMALL_RUN_WIDENING = 3.0
REGRESSION_GATE = "no regression"

# A time or a rate is better when lower, unless its name ends in one of these. Per-minute metrics
# and shares of time have no better side.
HIGHER_IS_BETTER = (
    "_yield_rate",
    "_uptake_rate",
    "_pass_rate",
    "_join_rate",
    "_agreement_rate",
    "answered_finished_rate",
    "cut_in_pause_ms",
    CALL_SCORE,
)
NEITHER_IS_BETTER = (
    "floor_taking_rate",
    "correction_rate",
    "acknowledge_rate",
    "_prompt_ms",
    "wise_wait_rate",
    "transferred_rate",
    # Talking Turns' rates are best near people's.
    *(rate for rate, *_ in TURN_METRICS.values()),
)
_SCORE = re.compile(r"quality\.(\w+\.)?(score|ci\.low|ci\.high)")
_COMPARED = ("rate", "per_minute", "share", *(f"p{point}" for point in COMPARED_PERCENTILES))

_Values = dict[str, float | None]


class Change(NamedTuple):
    """One metric in both runs.

    Attributes:
        change: `after` less `before`.
        ci: The 95% interval of the change.
        verdict: `worse`, `better` or `changed` where that holds even allowing for how many
            metrics were compared; the same after `possibly` where only its own interval leaves
            out zero; else `within noise`, `too few calls` or `not measured`.
    """

    before: float | None
    after: float | None
    change: float | None
    ci: tuple[float, float] | None
    verdict: str


@dataclass(frozen=True)
class Comparison:
    """Two runs side by side.

    Attributes:
        changes: By metric, named as in a gate: `response_latency_ms.p95`.
        warnings: Why the runs may differ for reasons other than the agent.
    """

    before: Run
    after: Run
    changes: Mapping[str, Change]
    warnings: tuple[str, ...]
    gates: tuple[GateResult, ...]

    @property
    def exit_status(self) -> int:
        """1 if a gate failed, else 0."""
        return 0 if all(verdict.passed for verdict in self.gates) else 1

    def document(self) -> dict[str, Any]:
        """What `--json` prints."""
        runs = {"before": self.before, "after": self.after}
        return {
            **{
                name: {"folder": str(run.folder), "calls": run.summary.get("calls")}
                for name, run in runs.items()
            },
            "summary": _nested(self.changes),
            "warnings": self.warnings,
            "gates": [verdict._asdict() for verdict in self.gates],
        }


def compare_runs(
    before: Run, after: Run, require: Iterable[str], fail_on_regression: bool, seed: int
) -> Comparison:
    """Compare the metrics of two finished runs."""
    for run in (before, after):
        if run.status != "finished":
            raise InputError(run.folder, msg("this run did not finish; run its command again"))
        _check_summary(run)
    if seed < 0:
        raise UsageError(msg("the seed must be 0 or more, not {seed}", seed=seed))
    pooled = _pooled(before), _pooled(after)
    changes = _scores(before, after) | _changes(before, after, *pooled, seed)
    summary = _nested(changes)
    gates = [gate.check(summary) for gate in parse_gates(require, summary)]
    if fail_on_regression:
        judged = [change for name, change in changes.items() if change.ci and _direction(name)]
        worse = sum(change.verdict == "worse" for change in judged) if judged else None
        gates.append(GateResult(REGRESSION_GATE, worse, worse == 0))
    warnings = [*_unlike(before, after), *_gaps(before, pooled[0]), *_gaps(after, pooled[1])]
    return Comparison(before, after, changes, tuple(warnings), tuple(gates))


def _check_summary(run: Run) -> None:
    try:
        json.dumps(run.summary, allow_nan=False)
        scores = [value for name, value in flatten(run.summary).items() if _SCORE.fullmatch(name)]
        if not all(0 <= (score or 0) <= 1 for score in scores):
            raise ValueError(msg("a score is out of range"))
    except (ValueError, TypeError, RecursionError) as error:
        raise InputError(run.folder / RUN_FILE, msg("its summary is damaged")) from error


def _pooled(run: Run) -> _Values:
    try:
        summary = summarise(run.metrics())
        json.dumps(summary, allow_nan=False)
    except (ValueError, ArithmeticError) as error:
        raise InputError(
            run.folder / CALLS_FILE, msg("damaged: its counts do not add up")
        ) from error
    return flatten(summary)


def _each(
    names: Iterable[str], old: _Values, new: _Values, judge: Callable[[str, float, float], Change]
) -> dict[str, Change]:
    """Each metric's change, by `judge` where both runs measured it."""
    changes = {}
    for name in names:
        first, second = old.get(name), new.get(name)
        if first is None or second is None:
            changes[name] = Change(first, second, None, None, "not measured")
        else:
            changes[name] = judge(name, first, second)
    return changes


def _changes(before: Run, after: Run, old: _Values, new: _Values, seed: int) -> dict[str, Change]:
    draws = [resample(run.metrics(), (seed, side)) for side, run in enumerate((before, after))]
    names = [name for name in {**old, **new} if name.rpartition(".")[2] in _COMPARED]
    judged = sum(bool(_direction(n)) and None not in (old.get(n), new.get(n)) for n in names)

    def resampled(name: str, first: float, second: float) -> Change:
        change = round(second - first, 6)
        if min(draw[name].calls for draw in draws) < FEWEST_CALLS:
            return Change(first, second, change, None, "too few calls")
        spread = _widened(draws[1][name], second) - _widened(draws[0][name], first)
        ci, strict = (
            _cover(_interval(change + spread, alpha), _rate_interval(name, old, new, alpha))
            for alpha in (FALSE_ALARM, FALSE_ALARM / max(judged, 1))
        )
        if name.endswith(".rate"):
            ci = max(ci[0], -1.0), min(ci[1], 1.0)
        return Change(first, second, change, ci, _verdict(name, change, ci, strict))

    return _each(names, old, new, resampled)


def _scores(before: Run, after: Run) -> dict[str, Change]:
    """The quality score and its parts, whose own intervals are combined as Newcombe's are."""
    old, new = (flatten(run.summary) for run in (before, after))
    names = [name for name in {**old, **new} if re.fullmatch(r"quality\.(\w+\.)?score", name)]
    stretch = NormalDist().inv_cdf(1 - FALSE_ALARM / 2 / max(len(names), 1)) / Z_95

    def combined(name: str, first: float, second: float) -> Change:
        (old_low, old_high), (new_low, new_high) = (
            [(run.get(name.replace("score", f"ci.{end}")) or 0) - score for end in ("low", "high")]
            for run, score in ((old, first), (new, second))
        )
        change, down, up = second - first, hypot(new_low, old_high), hypot(new_high, old_low)
        ci, strict = (_cover((change - down * by,), (change + up * by,)) for by in (1, stretch))
        return Change(first, second, round(change, 6), ci, _verdict(name, change, ci, strict))

    return _each(names, old, new, combined)


def _widened(metric: Resampled, measured: float) -> Any:
    return (metric.values - measured) * (1 + SMALL_RUN_WIDENING / metric.calls)


def _interval(changes: Any, alpha: float) -> tuple[float, ...]:
    return tuple(map(float, np.nanquantile(changes, [alpha / 2, 1 - alpha / 2])))


def _rate_interval(
    name: str, old: Mapping[str, Any], new: Mapping[str, Any], alpha: float
) -> tuple[float, ...]:
    """Newcombe's interval of a change in a rate: resampling alone is sure of a rate of 0 or 1."""
    metric, _, part = name.rpartition(".")
    if part != "rate":
        return ()
    z = NormalDist().inv_cdf(1 - alpha / 2)
    first, second = ((run[f"{metric}.count"], run[f"{metric}.of"]) for run in (old, new))
    return tuple(newcombe(first, second, z))


def _cover(first: tuple[float, ...], second: tuple[float, ...]) -> tuple[float, float]:
    return round(min(first + second), 6), round(max(first + second), 6)


def _direction(name: str) -> int:
    """1 where more is better, -1 where less is, and 0 where neither."""
    metric, _, part = name.rpartition(".")
    if metric.endswith(NEITHER_IS_BETTER) or part in ("per_minute", "share"):
        return 0
    is_good = part == "score" or metric == "resolved_rate" or metric.endswith(HIGHER_IS_BETTER)
    return 1 if is_good else -1


def _verdict(name: str, change: float, ci: tuple[float, float], strict: tuple[float, float]) -> str:
    if ci[0] <= 0 <= ci[1]:
        return "within noise"
    gain = change * _direction(name)
    word = "better" if gain > 0 else "worse" if gain < 0 else "changed"
    return f"possibly {word}" if strict[0] <= 0 <= strict[1] else word


def _nested(changes: Mapping[str, Change]) -> Summary:
    summary: Summary = {}
    for name, change in changes.items():
        metric, _, part = name.rpartition(".")
        if part == "rate":
            summary[metric] = change._asdict()
        else:
            summary.setdefault(metric, {})[part] = change._asdict()
    return summary


def _unlike(before: Run, after: Run) -> list[str]:
    if before.command != after.command:
        ways = [{"command": run.command} for run in (before, after)]
    else:
        ways = [
            {"callgauge": run.callgauge, **run.settings, **run.models, "inputs": ""}
            for run in (before, after)
        ]
    return [
        msg("the runs were not made alike: {way}", way=after.shown(way))
        for way in differences(*ways)
    ]


def _gaps(run: Run, pooled: _Values) -> Iterator[str]:
    if len(run.failed) == 1:
        yield msg("1 input of {folder} could not be measured", folder=run.folder)
    elif run.failed:
        yield msg(
            "{count} inputs of {folder} could not be measured",
            count=len(run.failed),
            folder=run.folder,
        )
    held, counted = pooled["calls"], run.summary.get("calls")
    # Other commands count their calls in ways of their own.
    if run.command == "analyze" and held != counted:
        if held == 1:
            yield msg(
                "{folder} holds 1 call, and its {file} counts {counted}",
                folder=run.folder,
                file=RUN_FILE,
                counted=counted,
            )
        else:
            yield msg(
                "{folder} holds {held} calls, and its {file} counts {counted}",
                folder=run.folder,
                held=held,
                file=RUN_FILE,
                counted=counted,
            )
