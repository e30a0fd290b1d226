"""Everything that decides what a run of probes finds."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from callgauge.call import Language
from callgauge.degrade import Degradation, WordAxis
from callgauge.degrade.degradation import check_noise_plays
from callgauge.errors import UsageError
from callgauge.live.clock import Clock
from callgauge.live.transport import Dial
from callgauge.messages import msg
from callgauge.privacy.credentials import public_address
from callgauge.speech.synthesis import VoiceSpec
from callgauge.suites.calling import Calling, digest
from callgauge.suites.choices import check_choice, picked
from callgauge.suites.probe.catalogue import PROBES
from callgauge.suites.probe.masking import Masking
from callgauge.suites.probe.stops import LIMITS
from callgauge.trials.limits import Limits

if TYPE_CHECKING:
    from callgauge.models.endpoint import Endpoint
    from callgauge.speech.recognition import RecognizerSpec

USUAL_LIMITS = Limits(calls=200, minutes=60)
# A greeting and one question take about the least. An hour of one call fills 100 MB or more.
_HOLD_S = (10, 3600)


@dataclass(frozen=True)
class Settings:
    """How an agent is probed. A run folder resumes only under the same settings.

    Attributes:
        language: The language spoken, and that of the summary and report.
        only: The probes to run. Left out, all of them.
        skip: Those to leave out.
        trials: How many times to run each.
        seed: Picks the lines, and the moments at which the caller breaks in.
        clock: `virtual` skips idle time, for an in-process agent that waits with asyncio alone.
        before: Steps that lead past a menu or a login: `keys:1234#`, `say:TEXT` or `play:FILE`.
        caller_id: The number that calls come from.
        headers: SIP headers, or those of the WebSocket handshake.
        parameters: The protocol's own settings, such as Twilio's custom parameters.
        conditions: Axes of `degrade` to put the caller under, as `AXIS=LEVEL` or a preset.
        noise: The recording that the `noise` axis plays.
        lines: A TOML file that replaces some of the caller's lines.
        voice: Who speaks them. English lines come ready-made.
        recognizer: Transcribes an agent that does not report its own text.
        judge: Rates whether a reply takes up a barge-in.
        mask: Whether personal details are masked.
        load: Numbers of calls to hold at once, one after another, in place of the probes.
        hold_s: How long each is held.
    """

    language: Language = "en"
    only: Sequence[str] = ()
    trials: int = 3
    seed: int = 0
    clock: Clock = "real"
    before: Sequence[str] = field(default=(), repr=False)
    caller_id: str | None = field(default=None, repr=False)
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    parameters: Mapping[str, str] = field(default_factory=dict, repr=False)
    conditions: Sequence[str] = ()
    noise: str | PathLike[str] | None = None
    lines: str | PathLike[str] | None = None
    voice: VoiceSpec = field(default_factory=VoiceSpec)
    recognizer: RecognizerSpec | None = None
    judge: Endpoint | None = None
    mask: bool = True
    skip: Sequence[str] = ()
    load: Sequence[int] = ()
    hold_s: float = 30.0

    def __post_init__(self) -> None:
        check_choice("language", self.language, Language)
        check_choice("clock", self.clock, Clock)
        if self.trials < 1:
            raise UsageError(msg("there must be at least one trial"))
        if self.hold_s != Settings.hold_s and self.load == ():
            raise UsageError(msg("--hold is the length of a load; name one with --load"))

    @property
    def calling(self) -> Calling:
        return Calling(self.before, self.caller_id, self.headers, self.parameters)

    @property
    def probes(self) -> list[str]:
        chosen = picked(self.only or "all", list(PROBES), "probe")
        skipped = picked(self.skip, list(PROBES), "probe") if self.skip else ()
        if not (left := [name for name in chosen if name not in skipped]):
            raise UsageError(msg("every probe is skipped, so there is nothing to run"))
        return left

    @property
    def levels(self) -> list[int]:
        """The loads, the lowest first."""
        if isinstance(self.load, int) or not all(type(n) is int and n > 0 for n in self.load):
            raise UsageError(msg("--load takes numbers of calls, each 1 or more, as in 1,10,50"))
        if not _HOLD_S[0] <= self.hold_s <= _HOLD_S[1]:
            raise UsageError(
                msg("--hold takes {least} to {most:,} seconds", _HOLD_S[0], _HOLD_S[1])
            )
        unused = {
            "--only": self.only,
            "--skip": self.skip,
            "--with": self.conditions,
            "--transcribe": self.recognizer,
            "--judge": self.judge,
        }
        if given := [option for option, value in unused.items() if value]:
            raise UsageError(msg("--load runs no probes, so leave out {option}", given[0]))
        return sorted(set(self.load))

    @property
    def degradation(self) -> Degradation:
        chosen = Degradation.parse(self.conditions, self.seed, self.noise)
        check_noise_plays(self.noise, chosen.levels)
        if words := [axis.name for axis, _ in chosen.conditions if isinstance(axis, WordAxis)]:
            raise UsageError(
                msg("{words} changes the words, and a probe's verdict rests on them", words[0])
            )
        return chosen

    def masking(self, texts: Mapping[str, str]) -> Masking | None:
        return Masking.of(texts, self.language) if self.mask else None

    def to_json(self, dial: Dial, texts: Mapping[str, str]) -> dict[str, Any]:
        """The settings as `run.json` holds them: nothing from which a key or PIN could be had."""
        load = {"probes": [], "load": self.load and self.levels, "hold_s": self.hold_s}
        return {
            "agent": public_address(dial.address),
            "language": self.language,
            **(load if self.load else {"probes": self.probes, "trials": self.trials}),
            "seed": self.seed,
            "clock": self.clock,
            **self.calling.to_json(),
            "with": str(self.degradation),
            "noise": self.noise and Path(self.noise).name,
            "lines": digest(texts),
            "thresholds": asdict(LIMITS),
            "mask": self.mask,
        }

    def models(self) -> dict[str, str]:
        """The models that these settings name."""
        named = {"recognizer": self.recognizer.name} if self.recognizer else {}
        if self.judge:
            named["judge"] = (
                f"{self.judge.model or 'the model'} at {public_address(self.judge.url)}"
            )
        return named
