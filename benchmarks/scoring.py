"""Score reported events against known ones."""

from dataclasses import dataclass, field

import numpy as np

KINDS = ("response", "barge_in", "backchannel", "false_barge_in", "early_endpoint")
MATCH_S = 0.4


@dataclass
class Score:
    """Matches, pooled over calls. An event matches one of its kind that starts within 0.4 s."""

    matched: int = 0
    missed: list = field(default_factory=list)
    spurious: list = field(default_factory=list)
    errors_ms: list = field(default_factory=list)

    def add(self, reported, known, kinds=KINDS):
        left = [event for event in reported if event["kind"] in kinds]
        for truth in known:
            alike = [
                event
                for event in left
                if (event["kind"], event.get("yielded")) == (truth["kind"], truth.get("yielded"))
                and abs(event["start_s"] - truth["start_s"]) <= MATCH_S
            ]
            if not alike:
                self.missed.append(truth)
                continue
            event = min(alike, key=lambda event: abs(event["start_s"] - truth["start_s"]))
            left.remove(event)
            self.matched += 1
            if truth["kind"] == "response" or truth.get("yielded"):
                lengths = [e["end_s"] - e["start_s"] for e in (event, truth)]
                self.errors_ms.append(1000 * (lengths[0] - lengths[1]))
        self.spurious += left

    @property
    def f1(self):
        return 2 * self.matched / (2 * self.matched + len(self.missed) + len(self.spurious))

    def error_ms(self, percentile):
        sizes = np.abs(self.errors_ms)
        return float(np.percentile(sizes, percentile)) if self.errors_ms else np.nan

    @property
    def bias_ms(self):
        """The median error: above 0 where waits read long."""
        return float(np.median(self.errors_ms)) if self.errors_ms else np.nan
