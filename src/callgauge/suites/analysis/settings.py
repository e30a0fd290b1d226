"""Everything that decides what `analyze` finds in a call."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from math import inf
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from callgauge.call import Language
from callgauge.errors import UsageError
from callgauge.messages import msg
from callgauge.speech.network import MODEL
from callgauge.suites.choices import check_choice
from callgauge.timing.judge.model import judge_name
from callgauge.timing.thresholds import Thresholds

if TYPE_CHECKING:
    from callgauge.models.endpoint import Endpoint
    from callgauge.runs.run import Run
    from callgauge.speech.recognition import RecognizerSpec

# No rule of turn-taking spans longer than this, so a larger threshold was meant in milliseconds.
LONGEST_THRESHOLD_S = 60.0


@dataclass(frozen=True)
class Settings:
    """How calls are read and measured. A run folder resumes only under the same settings.

    Attributes:
        customer: The customer's channel, "left" or "right", or their label in a transcript that
            tells speakers apart by voice. Left out, it is the left unless the calls show otherwise.
        language: The language spoken, and that of the summary and report.
        encoding: How .raw and .pcm files are coded, as `CODING[:RATE[:CHANNELS]]`.
        thresholds: New values, in seconds, for fields of `timing.thresholds.Thresholds`.
        uninterruptible: Stretches of every call, in seconds, in which the agent need not yield.
        phrases: TOML files that extend the phrase lists.
        recognizer: Transcribes the calls that have no transcript.
        overlaps_only: Transcribe only the short overlaps, which timing alone cannot settle.
        judge: Rates whether a reply takes up a barge-in, and answers a scorecard in place of the
            local judge.
        judge_share: The share of barge-ins to rate. Left out, about 300 calls' worth.
        seed: Picks those barge-ins, and a scorecard's sample.
        turn_judge: A file from `refit`, to use in place of the shipped turn judge.
        judge_frames: Whether the turn judge also judges every 40 ms frame.
        mask: Whether personal details are masked.
    """

    customer: str | None = None
    language: Language | None = None
    encoding: str | None = None
    thresholds: Mapping[str, float] = field(default_factory=dict)
    uninterruptible: Sequence[tuple[float, float]] = ()
    phrases: Sequence[str | PathLike[str]] = ()
    recognizer: RecognizerSpec | None = None
    overlaps_only: bool = False
    judge: Endpoint | None = None
    judge_share: float | None = None
    seed: int = 0
    turn_judge: str | PathLike[str] | None = None
    judge_frames: bool = False
    mask: bool = True

    def __post_init__(self) -> None:
        check_choice("language", self.language, Language, optional=True)
        known = [threshold.name for threshold in fields(Thresholds)]
        for name, seconds in self.thresholds.items():
            if name not in known:
                raise UsageError(
                    msg(
                        "there is no threshold {name!r}; there are {names}",
                        name=name,
                        names=", ".join(known),
                    )
                )
            if not 0 <= seconds <= LONGEST_THRESHOLD_S:
                raise UsageError(
                    msg(
                        "{name} is in seconds, from 0 to {most:g}, so it cannot be {seconds:g}",
                        name=name,
                        most=LONGEST_THRESHOLD_S,
                        seconds=seconds,
                    )
                )
        for start, end in self.uninterruptible:
            if not 0 <= start < end < inf:
                raise UsageError(
                    msg(
                        "{start:g}-{end:g} is no stretch of a call, such as 0-8.5",
                        start=start,
                        end=end,
                    )
                )
        if self.judge_share is not None and not 0 < self.judge_share <= 1:
            raise UsageError(
                msg(
                    "the share to judge lies between 0 and 1, not {judge_share:g}",
                    judge_share=self.judge_share,
                )
            )
        if self.overlaps_only and not self.recognizer:
            raise UsageError(msg("overlaps_only needs a recognizer"))

    def added_to(self, earlier: Run) -> Settings:
        """The settings for timing, where a scorecard joins an earlier run.

        A judge or a recogniser that the run was measured without serves the scorecard alone.
        """
        kept = self
        if "judge" not in earlier.models:
            kept = replace(kept, judge=None, seed=earlier.settings.get("seed", self.seed))
        if "recognizer" not in earlier.models:
            kept = replace(kept, recognizer=None, overlaps_only=False)
        return kept

    def to_json(self) -> dict[str, Any]:
        """The settings as `run.json` holds them, with every threshold."""
        return {
            "customer": self.customer or "left",
            "language": self.language,
            "encoding": self.encoding,
            "thresholds": asdict(Thresholds(**self.thresholds)),
            "uninterruptible": self.uninterruptible,
            "phrases": [
                hashlib.sha256(Path(p).read_bytes()).hexdigest()[:16] for p in self.phrases
            ],
            "transcribe": self.recognizer and ("overlaps" if self.overlaps_only else "all"),
            "judge_share": self.judge_share,
            "seed": self.seed,
            "judge_frames": self.judge_frames,
            "mask": self.mask,
        }

    def models(self) -> dict[str, str]:
        """The models that a run with these settings uses."""
        named = {"speech_activity": MODEL, "turn_judge": judge_name(self.turn_judge)}
        if self.recognizer:
            named["recognizer"] = self.recognizer.name
        if self.judge:
            named["judge"] = f"{self.judge.model or 'the model'} at {self.judge.url}"
        return named
