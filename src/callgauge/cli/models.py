"""The options that name a model: a judge, a customer, a recogniser or a voice."""

from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from callgauge.cli.groups import Group
from callgauge.errors import UsageError
from callgauge.messages import msg

if TYPE_CHECKING:
    from callgauge.grading import JudgeSpec
    from callgauge.models.endpoint import Endpoint
    from callgauge.speech.recognition import RecognizerSpec
    from callgauge.speech.synthesis import VoiceSpec

Timeout = Annotated[
    float | None, Option(metavar="SECONDS", help="How long to wait for each answer. Default: 60.")
]


class Judge(Group):
    judge: Annotated[
        str | None,
        Option(
            "--judge",
            metavar="URL",
            help="The base URL of an OpenAI-compatible API whose model judges, such as .../v1.",
        ),
    ] = None
    judge_model: Annotated[
        str | None, Option(metavar="NAME", help="The model to ask for at --judge.")
    ] = None
    judge_timeout: Timeout = None

    @property
    def endpoint(self) -> "Endpoint | None":
        if self.judge and self.judge.isalpha():
            raise UsageError(self._not_a_judge(self.judge))
        return _endpoint("--judge", self.judge, self.judge_model, self.judge_timeout)

    def _not_a_judge(self, word: str) -> str:
        return msg("in this command, --judge takes only the URL of an API, not {word!r}", word)


class AnyJudge(Judge):
    judge: Annotated[
        str | None,
        Option(
            "--judge",
            metavar="light|full|URL",
            help="The local judge without or with its large model, or the base URL of an "
            "OpenAI-compatible API whose model judges. Default: full.",
        ),
    ] = None

    def _not_a_judge(self, word: str) -> str:
        return msg("--judge takes light, full or the URL of an API, not {word!r}", word)

    def spec(self, threads: int | None = None) -> "JudgeSpec":
        return self._spec(1, threads)

    def _spec(self, votes: int, threads: int | None) -> "JudgeSpec":
        from callgauge.grading.spec import SETTINGS, JudgeSpec

        light = SETTINGS.get((self.judge or "").lower())
        if light is None:
            return JudgeSpec(self.endpoint, votes, threads or 0)
        _endpoint("--judge", None, self.judge_model, self.judge_timeout)  # Refuses stray options.
        return JudgeSpec(None, votes, threads or 0, light)


class VotingJudge(AnyJudge):
    votes: Annotated[
        int,
        Option(
            min=1, metavar="N", help="Ask --judge this odd number of times; the majority decides."
        ),
    ] = 1

    def spec(self, threads: int | None = None) -> "JudgeSpec":
        return self._spec(self.votes, threads)


class Customer(Group):
    customer_url: Annotated[
        str | None,
        Option(metavar="URL", help="An OpenAI-compatible API whose model plays the customer."),
    ] = None
    customer_model: Annotated[
        str | None, Option(metavar="NAME", help="The model to ask for at --customer-url.")
    ] = None
    customer_timeout: Timeout = None

    @property
    def endpoint(self) -> "Endpoint | None":
        return _endpoint(
            "--customer-url", self.customer_url, self.customer_model, self.customer_timeout
        )


class Recognizer(Group):
    recognizer: Annotated[
        str | None,
        Option(
            "--recognizer",
            metavar="MODEL",
            help="A Whisper size, name or folder; python:module:function; or an endpoint's model.",
        ),
    ] = None
    recognizer_url: Annotated[
        str | None,
        Option(metavar="URL", help="The base URL of an OpenAI-compatible API that transcribes."),
    ] = None

    def spec(self, threads: int = 0) -> "RecognizerSpec":
        """The one named, or else the default."""
        from callgauge.speech.recognition import RecognizerSpec

        return RecognizerSpec(self.recognizer, self.recognizer_url, threads)

    def optional(self, wanted: bool = False, threads: int = 0) -> "RecognizerSpec | None":
        """The one named; or else the default if one is `wanted`, and otherwise none."""
        return self.spec(threads) if wanted or self.recognizer or self.recognizer_url else None


class VoiceSource(Group):
    voice_url: Annotated[
        str | None, Option(metavar="URL", help="An OpenAI-compatible speech API.")
    ] = None
    voice_model: Annotated[
        str | None, Option(metavar="NAME", help="Its model, or a local one's folder.")
    ] = None

    def named(self, name: str | None, recordings: Path | None = None) -> "VoiceSpec":
        from callgauge.speech.synthesis import VoiceSpec

        return VoiceSpec(recordings, self.voice_url, self.voice_model, name)


class Voice(VoiceSource):
    voice: Annotated[
        str | None, Option(metavar="NAME", help="A voice of --voice-url, or a local one.")
    ] = None

    def spec(self, recordings: Path | None = None) -> "VoiceSpec":
        return self.named(self.voice, recordings)


def _endpoint(
    option: str, url: str | None, model: str | None, timeout_s: float | None
) -> "Endpoint | None":
    role = option.removesuffix("-url")
    if url is None:
        if model or timeout_s is not None:
            stray = f"{role}-model" if model else f"{role}-timeout"
            raise UsageError(
                msg(
                    "{stray} needs {option}, the address of the API that serves it",
                    stray=stray,
                    option=option,
                )
            )
        return None
    if timeout_s is not None and not 0 < timeout_s < inf:
        raise UsageError(msg("{role}-timeout is in seconds, and must be above zero", role=role))
    from callgauge.models.endpoint import Endpoint

    return Endpoint(url, model, timeout_s or Endpoint.timeout_s)
