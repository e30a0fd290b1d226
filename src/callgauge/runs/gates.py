"""Gates: conditions on a summary, such as `response_latency_ms.p95<1500`."""

import operator
import re
from collections.abc import Iterable, Mapping
from functools import reduce
from typing import Any, NamedTuple

from callgauge.errors import UsageError
from callgauge.messages import msg
from callgauge.runs.summary import CALL_SCORE, OUTCOME_RATES

_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
}
_GATE = re.compile(r"([\w.^-]+)\s*(<=|>=|==|<|>)\s*([-+]?(?:\d{1,20}(?:\.\d*)?|\.\d+))\s*(%?)")
# Metrics between 0 and 1: a limit of 5 on one is a percentage that lacks its sign. VoiceBench's
# drops are in points out of 100, and the `n` of a metric is a count.
_FRACTION = re.compile(
    r"(?!text_to_speech\.)(?!(.*\.)?n\.)"
    r"(.*(rate|share|quality\.(\w+\.)?score|pass_k\.\d+|\.drop|(strict|loose)-\w+)"
    r"|(.*\.)?(tor|final|kappa|agreement|robustness))"
)
# An end of a metric's interval, or a part of its comparison, is in the metric's own unit.
_PART = re.compile(r"\.(ci\.low|ci\.high|before|after|change)$")
# The metrics that only an option gives.
_ADDED_BY = {
    "--scorecard": "|".join((CALL_SCORE, *OUTCOME_RATES, r"[\w-]+_pass_rate")),
    "--load": "load",
    "--tau": "tau",
}


class GateResult(NamedTuple):
    """A gate as the user wrote it, the metric (None if not measured), and whether it holds."""

    gate: str
    value: float | None
    passed: bool


class Gate(NamedTuple):
    """A limit on one metric."""

    text: str
    metric: str
    comparison: str
    limit: float

    def check(self, summary: Mapping[str, Any]) -> GateResult:
        """A metric that was not measured fails."""
        value = flatten(summary).get(self.metric)
        holds = value is not None and _COMPARISONS[self.comparison](value, self.limit)
        return GateResult(self.text, value, holds)


def parse_gates(
    texts: Iterable[str] | str, blank: Mapping[str, Any], unused: str | None = None
) -> tuple[Gate, ...]:
    """Read gates before any work is done.

    Args:
        blank: A summary of no calls, which names every metric that the suite can give.
        unused: An option that the suite has and was not given, which would add metrics.

    Raises:
        UsageError: A gate is malformed, or names no such metric.
    """
    known = flatten(blank)
    gates = [texts] if isinstance(texts, str) else texts
    return tuple(_parse(text, known, unused) for text in gates)


def flatten(summary: Mapping[str, Any], prefix: str = "") -> dict[str, float | None]:
    """Every number in a summary under its dotted name; an interval has `.low` and `.high`."""
    found: dict[str, float | None] = {}
    for name, value in summary.items():
        if name == "ci":
            value = dict(zip(("low", "high"), value or (None, None), strict=True))
        if isinstance(value, Mapping) and name != "human":
            found |= flatten(value, f"{prefix}{name}.")
        elif value is None or isinstance(value, int | float):
            found[f"{prefix}{name}"] = value
    return found


def _parse(text: str, known: Mapping[str, object], unused: str | None) -> Gate:
    # Windows' cmd hands single quotes on as part of the argument.
    text = text.strip().strip("'")
    match = _GATE.fullmatch(text)
    if not match:
        raise UsageError(
            msg(
                "cannot read the gate {text!r}. Write a figure, one of {names} and a number, all "
                'in quotes: "response_latency_ms.p95<1500"',
                text=text,
                names=" ".join(_COMPARISONS),
            )
        )
    metric, comparison, number, percent = match.groups()
    metric = _whole(metric, known)
    if metric not in known and unused and re.fullmatch(_ADDED_BY[unused], metric.split(".")[0]):
        raise UsageError(
            msg("the gate {text!r} names a figure that needs {option}", text=text, option=unused)
        )
    if metric not in known:
        raise UsageError(
            msg(
                "the gate {text!r} names no figure. {figure}",
                text=text,
                figure=_suggest(metric, known),
            )
        )
    limit = float(f"{number}e-2" if percent else number)
    is_fraction = _FRACTION.fullmatch(_whole(_PART.sub("", metric), known))
    if is_fraction and abs(limit) > 1:
        raise UsageError(
            msg(
                "in the gate {text!r}, {figure} lies between 0 and 1: write 0.05 or 5%",
                text=text,
                figure=metric,
            )
        )
    if percent and not is_fraction:
        raise UsageError(
            msg(
                "in the gate {text!r}, {figure} is not a rate: leave out the %",
                text=text,
                figure=metric,
            )
        )
    return Gate(text, metric, comparison, limit)


def _whole(name: str, known: Mapping[str, object]) -> str:
    """The number that the name of a rate, a score or a drop stands for."""
    return next(
        filter(known.__contains__, (f"{name}.{n}" for n in ("rate", "score", "drop"))), name
    )


def _suggest(metric: str, known: Mapping[str, object]) -> str:
    from difflib import get_close_matches

    close = [name for name in known if name.startswith(f"{metric}.")]
    if close := close or get_close_matches(metric, known):
        names = reduce(lambda one, other: msg("{one} or {other}", one=one, other=other), close)
        return msg("Did you mean {names}?", names=names)
    return msg(
        "There are: {names}", names=", ".join(dict.fromkeys(name.split(".")[0] for name in known))
    )
