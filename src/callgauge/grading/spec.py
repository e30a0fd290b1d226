"""Choosing a judge, and loading it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from callgauge.errors import UsageError
from callgauge.grading.judge import AnswerJudge
from callgauge.grading.local import EMBEDDING, ENTAILMENT
from callgauge.messages import msg

if TYPE_CHECKING:
    from callgauge.models.endpoint import Endpoint


@dataclass(frozen=True)
class JudgeSpec:
    """Which judge to use. It can be stored, and sent to another process.

    Attributes:
        endpoint: A chat model to ask; without one, the local judge.
        votes: How often the endpoint is asked for each verdict; the majority decides.
        threads: The cores that the local judge may use; 0 for all.
    """

    endpoint: Endpoint | None = None
    votes: int = 1
    threads: int = 0

    def __post_init__(self) -> None:
        if self.votes < 1 or self.votes % 2 == 0:
            raise UsageError(
                msg("votes must be an odd number, such as 3, so that there is a majority")
            )
        if self.votes > 1 and self.endpoint is None:
            raise UsageError(msg("votes need an endpoint (--judge): the local judge never varies"))

    @property
    def name(self) -> str:
        """What a run records of it."""
        if self.endpoint:
            return f"{self.endpoint.url} {self.endpoint.model or ''}".strip()
        return f"{ENTAILMENT} and {EMBEDDING}"

    def load(self) -> AnswerJudge:
        """The judge. The local one downloads its models once, and loads them once a process.

        Raises:
            InputError: The local judge's models cannot be had.
        """
        if self.endpoint:
            from callgauge.grading.endpoint import EndpointAnswerJudge

            return EndpointAnswerJudge(self.endpoint, self.votes)
        from callgauge.grading.local.judge import LocalAnswerJudge
        from callgauge.grading.local.networks import load_networks

        return LocalAnswerJudge(load_networks(), self.threads)
