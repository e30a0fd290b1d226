"""The local judge of meaning."""

import math
from collections.abc import Sequence

from callgauge.call import Side
from callgauge.grading.judge import Finding, Line
from callgauge.grading.local.networks import Networks


class LocalJudge:
    """Judges on this machine, the same way every time."""

    def __init__(self, networks: Networks, threads: int = 0, *, light: bool = False) -> None:
        self._networks = networks
        self._threads = threads or None

    def warm_up(self) -> None:
        """Download and load now what would otherwise be, at the first close verdict."""

    def judge_turn(
        self,
        text: str,
        statements: Sequence[str],
        *,
        after: str = "",
        speaker: Side = "agent",
        quick: bool = False,
    ) -> list[Finding]:
        findings = []
        for statement in statements:
            implies, contradicts = self._networks.entail(f"{after} {text}".strip(), statement)
            findings.append(
                Finding(
                    implies > 0,
                    text if max(implies, contradicts) > 0 else "",
                    "denied" if contradicts > 0 else "absent",
                    sure=abs(implies) > 2,
                    probability=1 / (1 + math.exp(-implies)),
                )
            )
        return findings

    def judge_call(self, lines: Sequence[Line], questions: Sequence[str]) -> list[Finding]:
        whole = " ".join(f"{side}: {text}" for side, text in lines)
        return [found._replace(evidence="") for found in self.judge_turn(whole, questions)]
