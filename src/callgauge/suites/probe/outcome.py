"""The score of one call of a probe."""

from dataclasses import dataclass, field
from typing import Literal

from callgauge.call import Event, Metrics, Span

Verdict = Literal["pass", "fail", "not_measured"]


@dataclass(frozen=True)
class Outcome:
    """The result of one call.

    Attributes:
        finding: What happened, as a key of the reports' wording.
        value_ms: The time that goes with it.
        moment: Where to listen.
        events: They replace those that were inferred for `moment`.
    """

    verdict: Verdict
    finding: str
    value_ms: int | None = None
    moment: Span | None = None
    events: tuple[Event, ...] = ()
    metrics: Metrics = field(default_factory=Metrics)


def unanswered(said: Span, until_s: float, finding: str = "unanswered") -> Outcome:
    event = Event("no_response", said.end, until_s)
    return Outcome("fail", finding, ms(event.length_s), Span(said.start, until_s), (event,))


def ms(seconds: float) -> int:
    return round(seconds * 1000)
