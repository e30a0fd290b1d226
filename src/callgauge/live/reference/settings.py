"""The reference agent's settings, which can also be written after a `?` in its address."""

from dataclasses import dataclass, fields
from typing import Any, Literal, Self, get_args
from urllib.parse import unquote

from callgauge.errors import UsageError
from callgauge.messages import msg

BargeIn = Literal["ignore", "any", "length", "words"]
Flaw = Literal["no_verification", "no_action"]
_DELAYS = ("endpointing_ms", "barge_in_ms")
_DELAYS_MS = range(50, 10_001)  # From under two steps of the detector to beyond any patience.


@dataclass(frozen=True)
class Settings:
    """How the reference agent listens, thinks and speaks.

    Attributes:
        endpointing_ms: The silence after which the caller's turn is taken to be over.
        barge_in: What stops it in mid-speech: nothing, `any` sound, speech of some `length`, or
            `words` of the caller's that are more than an acknowledgement.
        barge_in_ms: That length.
        recognizer: As for `--transcribe`; by default the smallest Whisper that suits the language.
        recognizer_url: An OpenAI-compatible endpoint to recognise with.
        brain_url: An OpenAI-compatible chat endpoint to answer with, in place of the rules.
        brain_model: Its model.
        voice: A local voice, or that of `voice_url`.
        voice_url: An OpenAI-compatible speech endpoint.
        voice_model: Its model, or the folder of a local one.
        recordings: A folder of recordings of the rules' lines.
        log: The file to append the stage log to.
        flaw: In a task, to skip verification, or to say that it has acted without acting.
    """

    endpointing_ms: int = 800
    barge_in: BargeIn = "words"
    barge_in_ms: int = 500
    recognizer: str | None = None
    recognizer_url: str | None = None
    brain_url: str | None = None
    brain_model: str | None = None
    voice: str | None = None
    voice_url: str | None = None
    voice_model: str | None = None
    recordings: str | None = None
    log: str | None = None
    flaw: Flaw | None = None

    def __post_init__(self) -> None:
        if self.barge_in not in get_args(BargeIn):
            known = ", ".join(get_args(BargeIn))
            raise UsageError(
                msg(
                    "barge_in is one of {known}; not {barge_in!r}",
                    known=known,
                    barge_in=self.barge_in,
                )
            )
        if self.flaw not in (None, *get_args(Flaw)):
            raise UsageError(
                msg(
                    "flaw is one of {names}; not {flaw!r}",
                    names=", ".join(get_args(Flaw)),
                    flaw=self.flaw,
                )
            )
        for name in _DELAYS:
            if getattr(self, name) not in _DELAYS_MS:
                raise UsageError(
                    msg(
                        "{name} is a whole number of milliseconds from {delays_ms} to "
                        "{other_delays_ms}; not {value!r}",
                        name=name,
                        delays_ms=_DELAYS_MS[0],
                        other_delays_ms=_DELAYS_MS[-1],
                        value=getattr(self, name),
                    )
                )
        if self.brain_model and not self.brain_url:
            raise UsageError(msg("brain_model needs brain_url, the endpoint that serves it"))

    @classmethod
    def parse(cls, query: str) -> Self:
        """Read `name=value&name=value`."""
        known = [field.name for field in fields(cls)]
        values: dict[str, Any] = {}
        for pair in filter(None, query.split("&")):
            name, _, value = map(unquote, pair.partition("="))
            name = name.replace("-", "_")
            if name not in known:
                raise UsageError(
                    msg(
                        "the reference agent has no setting {name!r}; it has {names}",
                        name=name,
                        names=", ".join(known),
                    )
                )
            if not value or name in values:
                raise UsageError(
                    msg("give the reference agent's {name} one value, as {name}=VALUE", name=name)
                )
            values[name] = int(value) if name in _DELAYS and value.isdecimal() else value
        return cls(**values)
