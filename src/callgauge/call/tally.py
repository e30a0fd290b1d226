"""One call's metrics, kept undivided so that they can be pooled over many calls."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple


class Count(NamedTuple):
    """How often something happened, and how many chances it had."""

    hits: int
    of: int


class Share(NamedTuple):
    """How many stretches of some kind there were, their summed length, and the time looked at."""

    stretches: int
    seconds: float
    of_seconds: float


@dataclass(frozen=True)
class Metrics:
    """Named metrics. Any suite may add names; pooling, gates and comparison know only the shapes.

    Attributes:
        samples: Values to take percentiles of, such as `response_latency_ms`.
        counts: The parts of rates, such as `talk_over_rate`. Not measured is `Count(0, 0)`.
        shares: The parts of per-minute metrics and shares of time, such as `pause`.
    """

    samples: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    counts: Mapping[str, Count] = field(default_factory=dict)
    shares: Mapping[str, Share] = field(default_factory=dict)

    def __or__(self, more: "Metrics") -> "Metrics":
        """These metrics and `more`, which wins where both have a name."""
        return Metrics(
            {**self.samples, **more.samples},
            {**self.counts, **more.counts},
            {**self.shares, **more.shares},
        )
