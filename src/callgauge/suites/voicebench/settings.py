"""Everything that decides what a run of VoiceBench finds."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from os import PathLike

from callgauge.call import Language
from callgauge.models.endpoint import Endpoint
from callgauge.speech.recognition import RecognizerSpec
from callgauge.speech.synthesis import VoiceSpec
from callgauge.suites.choices import check_choice
from callgauge.suites.voicebench.subsets import Modality


@dataclass(frozen=True)
class Settings:
    """How the benchmark is run. A run folder resumes only under the same settings.

    Attributes:
        data: A folder in the layout of the hub's data set. Left out, that is downloaded.
        accents: SD-QA's splits, or `all`. Left out, `usa`, as in the published metrics.
        modality: Left out, an agent is asked in each that it takes, and a file's name tells.
        judge: Rates AlpacaEval and CommonEval, and checks SD-QA, in place of any stored `score`.
        conditions: Axes or presets of `degrade` that every question is asked under.
        noise: The recording that the `noise` axis plays.
        voice: Speaks the questions where an axis has changed their words.
        recognizer: Hears for an agent that takes only text, and transcribes the replies of one
            that reports no text.
        model: The model of a `chat+http` agent.
        sample: How many rows of each subset to draw at random. Left out, all.
        language: That of the summary and the report, and of the questions in `data`.
    """

    data: str | PathLike[str] | None = None
    accents: Sequence[str] = ()
    modality: Modality | None = None
    judge: Endpoint | None = None
    conditions: Sequence[str] = ()
    noise: str | PathLike[str] | None = None
    voice: VoiceSpec = field(default_factory=VoiceSpec)
    recognizer: RecognizerSpec | None = None
    model: str | None = None
    sample: int | None = None
    seed: int = 0
    language: Language = "en"

    def __post_init__(self) -> None:
        check_choice("modality", self.modality, Modality, optional=True)
        check_choice("language", self.language, Language)

    @property
    def spoken(self) -> Language:
        """The hub's questions are in English, whatever language the report is in."""
        return self.language if self.data else "en"
