"""An endpoint, and what can be asked of it."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from callgauge.call import Word
from callgauge.messages import msg, redacted
from callgauge.models.endpoint.access import (
    BadReplyError,
    Cut,
    EndpointError,
    api_key,
    base_url,
    cut_by,
    deployment,
)

if TYPE_CHECKING:
    from openai import OpenAI

    from callgauge.models.endpoint.link import Link
    from callgauge.models.endpoint.replies import Completion, Shape

Message = Mapping[str, Any]

# Reasoning models take no temperature, and some servers no seed, schema or word times.
_SAMPLING, _SCHEMA = ("temperature", "seed"), ("response_format",)
_WORD_TIMES = {"response_format": "verbose_json", "timestamp_granularities": ["word"]}
_MODELS_NAMED = 8


class ToolCall(NamedTuple):
    """A model's call of a tool. `arguments` should be JSON, but is whatever the model wrote."""

    id: str
    name: str
    arguments: str


@dataclass(frozen=True)
class Reply:
    """A chat model's turn. A refusal is its `text`.

    Attributes:
        message: This turn, to append to the conversation.
    """

    text: str
    tool_calls: tuple[ToolCall, ...]
    finish_reason: str | None
    message: Message = field(repr=False)

    @property
    def cut(self) -> Cut | None:
        """Why it is not whole, if a length limit or a content filter ended it."""
        return cut_by(self.finish_reason)


class Transcript(NamedTuple):
    """What a server heard. `words` is empty where it gives no times; `language` is its own name."""

    text: str
    words: tuple[Word, ...]
    language: str | None


@dataclass(frozen=True)
class Endpoint:
    """A server and a model on it. It holds no key, so it is safe to store and to show.

    Every method blocks, may be called from any thread, and fails with an `EndpointError`.

    Attributes:
        url: The base of the API, such as `http://localhost:11434/v1`.
        model: Leave it out where the server has only one.
        timeout_s: The limit on one request, its retries included. Waits for a busy server are
            not counted.
        cache: Whether `ask` keeps its answers on disk.
    """

    url: str
    model: str | None = None
    timeout_s: float = 60.0
    cache: bool = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "url", base_url(self.url))

    def model_name(self) -> str:
        """The model named, or else the server's only one; empty where it lists none."""
        link = self._link("models")
        if self.model is None and link.model is None:
            link.model = deployment(self.url) or self._only_model()
        return self.model or link.model or ""

    def ask(
        self,
        messages: Sequence[Message],
        shape: type[Shape],
        *,
        check: Callable[[Shape], object] | None = None,
        temperature: float = 0.0,
        seed: int = 0,
    ) -> Shape:
        """Get an answer as an instance of the Pydantic model `shape`, retrying bad replies.

        Args:
            check: Raises ValueError for an answer that is well-formed but unacceptable. The
                model is shown the message, and tries again.
            seed: Give each vote on the same question its own, or the cache answers them all.
        """
        from callgauge.models.endpoint.asking import Question

        question = Question.of(messages, shape, check, temperature=temperature, seed=seed)
        complete = partial(self._complete, options=question.options, guesses=(_SAMPLING, _SCHEMA))
        ask = partial(question.insist, self.url, complete)
        return question.cached(self.url, self.model_name(), ask) if self.cache else ask()

    def chat(
        self, messages: Sequence[Message], tools: Sequence[Message] = (), **options: Any
    ) -> Reply:
        """One turn of a chat. `tools` and `options` are as in OpenAI's API."""
        choice = self._complete(
            messages, options | ({"tools": list(tools)} if tools else {})
        ).choices[0]
        message = choice.echo()
        calls = [ToolCall(c["id"], **c["function"]) for c in message.get("tool_calls", ())]
        return Reply(message["content"], tuple(calls), choice.finish_reason, message)

    def stream(self, messages: Sequence[Message], **options: Any) -> Iterator[str]:
        """One turn of a chat, piece by piece as the model writes it, less its reasoning."""
        from callgauge.models.endpoint.replies import streamed_text

        body = {"model": self.model_name(), "messages": list(messages), **options, "stream": True}
        with self._request("chat") as client, client.chat.completions.create(**body) as chunks:
            yield from streamed_text(chunks, self._link("chat"))

    def transcribe(self, wav: bytes, language: str | None = None) -> Transcript:
        """The words in a WAV file, with their times where the server gives them."""
        from callgauge.models.endpoint.replies import Transcription, validate

        model = self.model_name()

        def send(options: dict[str, Any]) -> Transcription:
            with self._request("transcriptions") as client:
                raw = client.audio.transcriptions.with_raw_response.create(
                    file=("speech.wav", wav, "audio/wav"), model=model, **options
                )
                return validate(Transcription, raw.content)

        options: dict[str, Any] = _WORD_TIMES | ({"language": language} if language else {})
        if model.startswith("gpt-transcribe"):
            # It gives no word times, and takes its hint under another name.
            options = {"extra_body": {"languages": [language]}} if language else {}
        spare = tuple(_WORD_TIMES)
        heard = self._link("transcriptions").concessions.send(send, options, spare, [spare])
        words = tuple(Word(w.start, w.end, w.word.strip()) for w in heard.words or ())
        detected = heard.languages[0].code if heard.languages else heard.language
        return Transcript(heard.text.strip(), words, detected)

    def speak(self, text: str, voice: str) -> bytes:
        """`text` as a WAV file."""
        model = self.model_name()
        with self._request("speech") as client:
            if "realtime" in model:
                from callgauge.models.endpoint.reading_aloud import read_aloud

                return read_aloud(self._link("speech"), model, text, voice, self.timeout_s)
            wav = client.audio.speech.create(
                model=model, input=text, voice=voice, response_format="wav"
            ).content
        if wav[8:12] != b"WAVE":
            raise BadReplyError(self.url, msg("was asked for speech, and sent no WAV file"))
        return wav

    def _link(self, route: str) -> Link:
        from callgauge.models.endpoint.link import link_to

        return link_to(self.url, api_key(self.url), route, self.model)

    @contextlib.contextmanager
    def _request(self, route: str) -> Iterator[OpenAI]:
        with self._link(route).request(self.timeout_s) as client:
            try:
                yield client
            except ValueError as error:
                cause = redacted(str(error), lambda text: text.partition("\n")[0])
                raise BadReplyError(
                    self.url, msg("is not answering as the API does: {cause}", cause=cause)
                ) from None

    def _only_model(self) -> str:
        from openai import APIStatusError

        from callgauge.models.endpoint.replies import Models, validate

        names = []
        with self._request("models") as client:
            try:
                listed = client.with_options(max_retries=0).models.with_raw_response.list()
                names = [model.id for model in validate(Models, listed.content).data]
            except (APIStatusError, ValueError):
                pass  # A bot behind the chat API often has no list, and needs no name.
        if len(names) > 1:
            some = ", ".join(names[:_MODELS_NAMED])
            raise EndpointError(
                self.url,
                msg("has {count} models, so name one, such as {some}", count=len(names), some=some),
            )
        return names[0] if names else ""

    def _complete(
        self,
        messages: Sequence[Message],
        options: Mapping[str, Any],
        guesses: Sequence[Sequence[str]] = (),
    ) -> Completion:
        from callgauge.models.endpoint.replies import Completion, validate

        model = self.model_name()

        def send(kept: dict[str, Any]) -> Completion:
            body = {"model": model, "messages": list(messages), **kept}
            with self._request("chat") as client:
                raw = client.chat.completions.with_raw_response.create(**body)
                return validate(Completion, raw.content)

        return self._link("chat").concessions.send(send, options, _SAMPLING + _SCHEMA, guesses)
