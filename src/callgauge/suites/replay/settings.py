"""Everything that decides what a replay finds."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from callgauge.call import Language
from callgauge.errors import UsageError
from callgauge.live.clock import Clock
from callgauge.live.transport import Dial
from callgauge.messages import msg
from callgauge.privacy.credentials import public_address
from callgauge.speech.recognition import RecognizerSpec
from callgauge.speech.synthesis import VoiceSpec
from callgauge.suites.analysis import settings as analysis
from callgauge.suites.calling import Calling, clock_for
from callgauge.suites.choices import check_choice

if TYPE_CHECKING:
    from callgauge.models.endpoint import Endpoint


@dataclass(frozen=True)
class Settings:
    """How calls are read and replayed. A run folder resumes only under the same settings.

    Attributes:
        customer: The customer's channel, "left" or "right", or their label in a transcript.
        language: The language spoken, and that of the summary and report.
        encoding: How .raw and .pcm files are coded, as `CODING[:RATE[:CHANNELS]]`.
        trials: How many times to replay each call.
        clock: `virtual` skips idle time, for an in-process agent that waits with asyncio alone.
        before: Steps that lead past a menu or a login: `keys:1234#`, `say:TEXT` or `play:FILE`.
        caller_id: The number that calls come from.
        headers: SIP headers, or those of the WebSocket handshake.
        parameters: The protocol's own settings, such as Twilio's custom parameters.
        voice: Speaks saved tests, and calls that have no customer's channel.
        recognizer: Transcribes whatever has no words. With None, only timing is compared.
        judge: Answers a scorecard in place of the local judge.
        mask: Whether personal details are masked in the run folder. A saved test never has them.
    """

    customer: str | None = None
    language: Language | None = None
    encoding: str | None = None
    trials: int = 1
    clock: Clock | None = None
    before: Sequence[str] = field(default=(), repr=False)
    caller_id: str | None = field(default=None, repr=False)
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    parameters: Mapping[str, str] = field(default_factory=dict, repr=False)
    voice: VoiceSpec = field(default_factory=VoiceSpec)
    recognizer: RecognizerSpec | None = field(default_factory=RecognizerSpec)
    judge: Endpoint | None = None
    mask: bool = True

    def __post_init__(self) -> None:
        check_choice("language", self.language, Language, optional=True)
        check_choice("clock", self.clock, Clock, optional=True)
        if self.trials < 1:
            raise UsageError(msg("there must be at least one trial"))

    @property
    def calling(self) -> Calling:
        return Calling(self.before, self.caller_id, self.headers, self.parameters)

    @property
    def reading(self) -> analysis.Settings:
        """Those with which `analyze` would read and score the same calls."""
        return analysis.Settings(
            self.customer,
            self.language,
            self.encoding,
            recognizer=self.recognizer,
            judge=self.judge,
            mask=self.mask,
        )

    def to_json(self, dial: Dial) -> dict[str, Any]:
        """The settings as `run.json` holds them: nothing from which a key or PIN could be had."""
        read = self.reading.to_json()
        return {
            "agent": public_address(dial.address),
            "trials": self.trials,
            "clock": clock_for(dial, self.clock),
            **self.calling.to_json(),
            **{name: read[name] for name in ("customer", "language", "thresholds", "mask")},
        }
