"""Everything that decides what a run of tasks finds."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from os import PathLike
from typing import Literal

from callgauge.call import Language
from callgauge.errors import UsageError
from callgauge.grading import JudgeSpec
from callgauge.live.clock import Clock
from callgauge.live.tool_server import ToolAddress
from callgauge.messages import msg
from callgauge.models.endpoint import Endpoint
from callgauge.speech.recognition import RecognizerSpec
from callgauge.speech.synthesis import VoiceSpec
from callgauge.suites.calling import Calling
from callgauge.suites.choices import check_choice

Modality = Literal["text", "voice", "both"]


@dataclass(frozen=True)
class Settings:
    """How tasks are run. A run folder resumes only under the same settings.

    Attributes:
        language: Picks the built-in pack's part. Left out, the scenarios' own, or English.
        modality: Left out, all that the agent takes.
        only: The tasks to run, each as `TASK` or `SCENARIO.TASK`. Left out, all of them.
        trials: How many times each task is tried in text, and on a clean line.
        preset_trials: How many times under each of `degrade.PRESETS`. With 0, robustness is
            not measured.
        seed: Picks the personas and the noise.
        model: The model of a `chat+http` agent.
        customer: A chat model to play the customer, in place of the script.
        judge: Judges refusals, checkpoints and facts in words. It is loaded only for those.
        voice: The customer's voice.
        recognizer: The customer's STT, for an agent that reports no text.
        tools: Where a bot on a phone transport finds its tools.
        clock: `virtual` skips idle time, for an in-process agent that waits with asyncio alone.
            Left out, it is virtual for `reference` and real for any other.
        tau: A file of tau-bench results, to show beside the run's own.
        mask: Whether personal details are masked.
    """

    language: Language | None = None
    modality: Modality | None = None
    only: Sequence[str] = ()
    trials: int = 3
    preset_trials: int = 1
    seed: int = 0
    model: str | None = None
    customer: Endpoint | None = None
    judge: JudgeSpec = field(default_factory=JudgeSpec)
    voice: VoiceSpec = field(default_factory=VoiceSpec)
    recognizer: RecognizerSpec = field(default_factory=lambda: RecognizerSpec(threads=1))
    calling: Calling = field(default_factory=Calling)
    tools: ToolAddress = field(default_factory=ToolAddress)
    clock: Clock | None = None
    tau: str | PathLike[str] | None = None
    mask: bool = True

    def __post_init__(self) -> None:
        check_choice("language", self.language, Language, optional=True)
        check_choice("modality", self.modality, Modality, optional=True)
        check_choice("clock", self.clock, Clock, optional=True)
        if self.trials < 1 or self.preset_trials < 0:
            raise UsageError(msg("--trials must be 1 or more, and --preset-trials 0 or more"))
