"""What the published benchmarks share: how they reach an agent, and their means."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from callgauge.call import Language
from callgauge.live.clock import Clock
from callgauge.live.transport import Dial
from callgauge.privacy.credentials import public_address
from callgauge.suites.calling import Calling
from callgauge.trials.limits import Limits


@dataclass(frozen=True)
class Tested:
    """The agent under test, and how to reach it.

    Attributes:
        agent: An address, or an in-process agent or its factory (see `callgauge.live.agent`).
        limits: How many calls to make at once, and the most calls and minutes to spend.
        clock: Left out, it is virtual for `reference` and real for any other.
    """

    __test__ = False  # Its name would have pytest collect it.

    agent: object
    calling: Calling = field(default_factory=Calling)
    limits: Limits = field(default_factory=Limits)
    clock: Clock | None = None

    def dial(self, language: Language) -> Dial:
        return self.calling.dial(self.agent, language)

    def to_json(self, dial: Dial) -> dict[str, Any]:
        named = {"agent": public_address(dial.address), "clock": self.clock}
        return named | self.calling.to_json()


def mean(values: Iterable[float | None]) -> float | None:
    """The mean of what was measured; None where nothing was."""
    known = [value for value in values if value is not None]
    return fmean(known) if known else None
