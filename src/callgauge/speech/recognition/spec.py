"""Which recogniser to use, in a form that can be sent to another process."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, Self

from callgauge.errors import InputError
from callgauge.messages import msg
from callgauge.models.imports import PREFIX, import_object
from callgauge.speech.recognition.base import Recognizer
from callgauge.speech.recognition.prompts import Prompts, Remembering

DEFAULT_MODEL = "openai/whisper-small"  # The smallest that is of use in Korean.
_MODELS_HELD = 3  # A sweep may hold the agent's, the one under test and the one that judges.


@dataclass(frozen=True)
class RecognizerSpec:
    """A recogniser. With nothing set, it is local Whisper's `DEFAULT_MODEL`.

    Attributes:
        model: A Whisper size, hub name or folder; the endpoint's model; `python:module:function`;
            or that function itself.
        endpoint: The base URL of an OpenAI-compatible API.
        threads: How many cores local Whisper uses; 0 is as many as are of use.
        lanes: How many clips it may hear at once, each on `threads` cores, with shared weights.
        prompts: What it has heard in this run; see `for_one_run`.
    """

    model: str | os.PathLike[str] | Callable[..., Any] | None = None
    endpoint: str | None = None
    threads: int = 0
    lanes: int = 1
    prompts: Prompts | None = field(default=None, compare=False, repr=False)

    def for_one_run(self) -> Self:
        """A copy with which local Whisper reuses a prompt's words, for as long as it is held."""
        return replace(self, prompts=Prompts())

    @property
    def name(self) -> str:
        """What a run records of it."""
        if callable(self.model):
            named = self.model if hasattr(self.model, "__qualname__") else type(self.model)
            return f"{PREFIX}{named.__module__}:{named.__qualname__}"
        if self.endpoint:
            from callgauge.models.endpoint import Endpoint

            return f"{Endpoint(self.endpoint).url} {self.model or ''}".strip()
        return os.fspath(self.model or DEFAULT_MODEL)

    def prepare(self) -> None:
        """Download and check what `load` needs, so that a mistake shows before any work."""
        if self.endpoint or self.name.startswith(PREFIX):
            self.load()
        else:
            from callgauge.speech.recognition.convert import whisper_folder

            whisper_folder(self.name)

    def load(self) -> Recognizer:
        """The recogniser. A local model is loaded once a process."""
        from callgauge.speech.recognition.delegated import FunctionRecognizer, RemoteRecognizer

        if callable(self.model):
            return FunctionRecognizer(self.model, self.name)
        if self.endpoint:
            return RemoteRecognizer(self.endpoint, os.fspath(self.model or "") or None)
        if self.name.startswith(PREFIX):
            return FunctionRecognizer(_function(self.name), self.name)
        whisper = _whisper(self.name, self.threads, self.lanes)
        return Remembering(whisper, self.prompts) if self.prompts else whisper


def _function(address: str) -> Callable[..., Any]:
    try:
        function: Callable[..., Any] = import_object(address)
    except Exception as error:
        raise InputError(address, msg("cannot be imported: {error}", error)) from error
    if not callable(function):
        raise InputError(address, msg("is not a function"))
    return function


@lru_cache(_MODELS_HELD)
def _whisper(model: str, threads: int, lanes: int) -> Recognizer:
    from callgauge.speech.recognition.convert import whisper_folder
    from callgauge.speech.recognition.decoder import Decoder
    from callgauge.speech.recognition.whisper import Whisper

    return Whisper(Decoder(whisper_folder(model), threads, lanes))
