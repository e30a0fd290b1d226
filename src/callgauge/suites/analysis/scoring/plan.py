"""What is to be asked of a run's calls, and of which judge."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from callgauge.call import Language, Metrics
from callgauge.errors import UsageError
from callgauge.grading import JudgeSpec
from callgauge.grading.scorecard.card import digest, unscored
from callgauge.messages import msg
from callgauge.scenario import Scenario
from callgauge.scenario.scorecard import Source, load_scorecards
from callgauge.speech.recognition import RecognizerSpec
from callgauge.suites.analysis.scoring.records import score_metrics
from callgauge.suites.analysis.settings import Settings


@dataclass(frozen=True)
class Scorecard:
    """A scorecard, ready to be sent to workers.

    Attributes:
        cards: The one for calls in each language. All have the same ids.
        language: That of the report, and of a call that shows none.
        recognizer: Transcribes the calls that were measured without words.
        sample: How many calls to judge; None for all.
    """

    cards: Mapping[Language, Scenario]
    language: Language
    judge: JudgeSpec
    recognizer: RecognizerSpec
    mask: bool
    sample: int | None
    seed: int

    @classmethod
    def load(cls, source: Source, settings: Settings, sample: int | None) -> Self:
        """Read and check it, with no model loaded.

        Raises:
            InputError: The file is faulty.
            UsageError: The sample or the judge cannot serve.
        """
        if sample is not None and sample < 1:
            raise UsageError(msg("--sample must be 1 or more"))
        judge = JudgeSpec(settings.judge)
        if judge.light and not judge.endpoint:
            raise UsageError(
                msg(
                    "the light judge cannot read a whole call. For a scorecard, set "
                    "CALLGAUGE_JUDGE=full, or name an endpoint with --judge"
                )
            )
        return cls(
            load_scorecards(source, settings.language),
            settings.language or "en",
            judge,
            settings.recognizer or RecognizerSpec(),
            settings.mask,
            sample,
            settings.seed,
        )

    @property
    def card(self) -> Scenario:
        """The one that the report shows."""
        return self.cards[self.language]

    @cached_property
    def key(self) -> str:
        """Changes with anything that decides a call's scores."""
        return _hashed(self._version, self.judge.name)

    @property
    def _version(self) -> str:
        return _hashed(*map(digest, self.cards.values()))

    def blank(self) -> Metrics:
        """The metrics that it adds to a summary."""
        return score_metrics(unscored(self.card, ""))

    def draw(self, call_id: str) -> str:
        """The sample is the calls that draw lowest, so a larger one holds every smaller one."""
        return _hashed(str(self.seed), call_id)

    def to_json(self) -> dict[str, Any]:
        """What `run.json` records of it."""
        return {
            "scorecard": f"{self.card.id} {self._version[:8]}",
            "scorecard_judge": self.judge.name,
            "sample": self.sample and f"{self.sample}, seed {self.seed}",
        }


def _hashed(*parts: str) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]
