"""Choosing a judge, and loading it."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING

from callgauge.errors import UsageError
from callgauge.grading import local
from callgauge.grading.judge import Judge
from callgauge.messages import msg

if TYPE_CHECKING:
    from callgauge.grading.local.cascade import LocalJudge
    from callgauge.models.endpoint import Endpoint

VARIABLE = "CALLGAUGE_JUDGE"
# The local judge's settings, and whether each is the light one.
SETTINGS = {"full": False, "light": True}


def _is_light_by_default() -> bool:
    setting = os.environ.get(VARIABLE, "").strip().lower() or "full"
    if setting not in SETTINGS:
        raise UsageError(
            msg("{name} is {text!r}, and must be light or full", name=VARIABLE, text=setting)
        )
    return SETTINGS[setting]


@dataclass(frozen=True)
class JudgeSpec:
    """Which judge to use. It can be stored, and sent to another process.

    Attributes:
        endpoint: A chat model to ask; without one, the local judge.
        votes: How often the endpoint is asked for each verdict; the majority decides.
        threads: The cores that the local judge may use; 0 for all.
        light: The local judge does without its large model. Left out, `CALLGAUGE_JUDGE` decides.
    """

    endpoint: Endpoint | None = None
    votes: int = 1
    threads: int = 0
    light: bool = field(default_factory=_is_light_by_default)

    def __post_init__(self) -> None:
        if self.votes < 1 or self.votes % 2 == 0:
            raise UsageError(
                msg("votes must be an odd number, such as 3, so that there is a majority")
            )
        if self.votes > 1 and self.endpoint is None:
            raise UsageError(msg("votes need an endpoint (--judge): the local judge never varies"))

    @property
    def models(self) -> tuple[local.Model, ...]:
        """What it downloads."""
        if self.endpoint:
            return ()
        small = (local.ENTAILMENT, local.EMBEDDING)
        return small if self.light else (*small, local.LANGUAGE_MODEL)

    @property
    def name(self) -> str:
        """What a run records of it."""
        if self.endpoint:
            return f"{self.endpoint.url} {self.endpoint.model or ''}".strip()
        return ", ".join(map(str, self.models))

    def load(self, *, warm: bool = False) -> Judge:
        """The judge. The local one downloads its models once, and loads them once a process.

        Args:
            warm: Load the large model now, and not at the first close verdict.

        Raises:
            InputError: The local judge's models cannot be had.
        """
        if self.endpoint:
            from callgauge.grading.endpoint import EndpointJudge

            return EndpointJudge(self.endpoint, self.votes)
        judge = _local_judge(self.threads, self.light)
        if warm:
            judge.warm_up()
        return judge


@cache
def _local_judge(threads: int, light: bool) -> LocalJudge:
    from callgauge.grading.local.cascade import LocalJudge

    return LocalJudge(threads, light=light)
