"""Choosing a voice: recordings first, else an endpoint, else a local model."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from callgauge.call import Language
from callgauge.errors import InputError, MissingExtraError
from callgauge.messages import msg
from callgauge.speech.synthesis.base import Engine, NoVoiceError, Voice


@dataclass(frozen=True)
class VoiceSpec:
    """Which voice to use. With nothing set, it is the language's local default.

    Attributes:
        recordings: A folder of the user's own recordings. Lines that it lacks are synthesised
            only if one of the other fields is set too.
        endpoint: The base URL of an OpenAI-compatible API.
        model: The endpoint's model, or a folder that holds the local one.
        name: The endpoint's voice, a local voice, or the path of a Piper `.onnx` file.
    """

    recordings: Path | None = None
    endpoint: str | None = None
    model: str | None = None
    name: str | None = None


def open_voice(
    spec: VoiceSpec, language: Language, lines: Mapping[str, str] | None = None, cache: bool = True
) -> Voice:
    """Load a voice.

    Args:
        spec: Which one.
        language: What it will speak.
        lines: The lines that it will be asked for, each under the name of its recording.
        cache: Whether synthesised lines are kept on disk.

    Raises:
        NoVoiceError: The local voice cannot be had.
        InputError: The folder of recordings lacks lines; they are listed.
    """
    from callgauge.speech.synthesis.recordings import Recordings

    if spec.recordings is None:
        return _synthetic(spec, language, cache)
    named = spec.endpoint or spec.model or spec.name
    fallback = _synthetic(spec, language, cache) if named else None
    return Recordings(Path(spec.recordings).expanduser(), lines or {}, fallback)


def _synthetic(spec: VoiceSpec, language: Language, cache: bool) -> Voice:
    from callgauge.speech.synthesis.synthesized import Synthesized

    return Synthesized(_engine(spec, language), language, cache)


def _engine(spec: VoiceSpec, language: Language) -> Engine:
    from callgauge.speech.synthesis.local import local_engine
    from callgauge.speech.synthesis.remote import RemoteEngine

    if spec.endpoint:
        return RemoteEngine(spec.endpoint, spec.model, spec.name)
    try:
        return local_engine(language, spec.name, spec.model)
    except (InputError, MissingExtraError) as error:
        name = msg("Korean") if language == "ko" else msg("English")
        raise NoVoiceError(
            msg(
                "No local {name} voice can be had. {error}\nThe other two ways are a folder of "
                "your own recordings, and an OpenAI-compatible speech endpoint: see "
                "docs/voices.md.",
                name,
                error,
            )
        ) from error
