"""The parts of an OpenAI-compatible server's replies that callgauge reads."""

import json
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, Field, ValidationError, field_validator

from callgauge.messages import msg
from callgauge.models.endpoint.access import BadReplyError, cut_by

if TYPE_CHECKING:
    from callgauge.models.endpoint.link import Link

Shape = TypeVar("Shape", bound=BaseModel)

_THINK, _THOUGHT = "<think>", "</think>"
# DeepSeek and Gemini refuse a tool's result unless these come back with its call, and the models
# of vLLM and Ollama lose their train of thought.
_REASONING = {"reasoning", "reasoning_content", "reasoning_details"}


def _joined(content: Any) -> Any:
    """Mistral's reasoning models answer in parts, of which only some are text."""
    if not isinstance(content, list):
        return content
    return "".join(str(part.get("text") or "") for part in content if isinstance(part, dict))


_Content = Annotated[str | None, BeforeValidator(_joined)]


class _Function(BaseModel):
    name: str
    arguments: str = "{}"

    @field_validator("arguments", mode="before")
    @classmethod
    def _as_text(cls, arguments: Any) -> str:
        return (arguments if isinstance(arguments, str) else json.dumps(arguments or {})) or "{}"


class _ToolCall(BaseModel):
    id: str | None = None
    function: _Function
    extra_content: Any = None


class _Message(BaseModel):
    content: _Content = None
    reasoning: Any = None
    reasoning_content: Any = None
    reasoning_details: Any = None
    refusal: str | None = None
    tool_calls: list[_ToolCall] | None = None


class Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None

    @property
    def text(self) -> str:
        """The reply less any reasoning that the model wrote before it."""
        text = (self.message.content or "").rpartition(_THOUGHT)[2].strip()
        return "" if text.startswith(_THINK) else text

    def echo(self) -> dict[str, Any]:
        """This turn, as the server is to be sent it with the next."""
        turn = {"role": "assistant", "content": self.text or self.message.refusal or ""}
        calls = [
            {"type": "function", **call.model_dump(exclude_none=True), "id": call.id or f"call_{n}"}
            for n, call in enumerate(self.message.tool_calls or ())
        ]
        reasoning = self.message.model_dump(include=_REASONING, exclude_none=True)
        return {**turn, **reasoning, "tool_calls": calls} if calls else turn

    def parse(self, shape: type[Shape]) -> Shape:
        """The reply as `shape`, whatever code fence or prose stands around its JSON.

        Raises:
            ValueError: It is refused, cut short or not of that shape; the message says which.
        """
        if self.message.refusal:
            raise ValueError(msg("the model refused to answer"))
        if cut := cut_by(self.finish_reason):
            raise ValueError(cut.cause)
        text = self.text
        return validate(shape, text[text.find("{") : text.rfind("}") + 1])


class _Usage(BaseModel):
    prompt_tokens: int | None = None


class Completion(BaseModel):
    choices: list[Choice] = Field(min_length=1)
    usage: _Usage | None = None


class _Delta(BaseModel):
    content: _Content = None
    reasoning: Any = None
    reasoning_content: Any = None


class _ChunkChoice(BaseModel):
    delta: _Delta | None = None  # Azure's verdicts on the content come with none.
    finish_reason: str | None = None


class _Chunk(BaseModel):
    choices: list[_ChunkChoice] | None = None


def streamed_text(chunks: Iterable[object], link: "Link") -> Iterator[str]:
    """The pieces of a streamed reply, less any reasoning that it opens with.

    Where a chat template writes the opening tag, reasoning looks like speech until its closing
    tag. So pieces are held back until that tag or the reply's end, unless the server has shown
    that it does not reason so.

    Raises:
        BadReplyError: A length limit or a content filter ended it.
        ValueError: It is malformed, or stops before its end.
    """
    held: list[str] | None = []
    text, ending = "", None
    for chunk in chunks:
        for choice in _Chunk.model_validate(chunk, from_attributes=True).choices or ():
            ending, delta = choice.finish_reason or ending, choice.delta or _Delta()
            if delta.reasoning or delta.reasoning_content:
                link.reasons_aloud = False
            if not (piece := delta.content if text else (delta.content or "").lstrip()):
                continue
            text += piece
            if _THOUGHT in text[-len(piece) - len(_THOUGHT) :]:
                link.reasons_aloud = link.reasons_aloud or not text.startswith(_THINK)
                held, text = None, text.rpartition(_THOUGHT)[2].lstrip()
                piece = text
            if held is None:
                yield from filter(None, [piece])
                continue
            held.append(piece)
            if link.reasons_aloud is False and not _THINK.startswith(text[: len(_THINK)]):
                yield from held
                held = None
    if ending is None:
        raise ValueError(msg("the streamed reply broke off before its end"))
    if cut := cut_by(ending):
        raise BadReplyError(link.url, cut.cause)
    if held and not text.startswith(_THINK):
        link.reasons_aloud = link.reasons_aloud or False
        yield from held


class _Model(BaseModel):
    id: str


class Models(BaseModel):
    data: list[_Model]


class _TimedWord(BaseModel):
    start: float = Field(allow_inf_nan=False)
    end: float = Field(allow_inf_nan=False)
    word: str


class _Language(BaseModel):
    code: str


class Transcription(BaseModel):
    text: str
    language: str | None = None
    languages: list[_Language] | None = None
    words: list[_TimedWord] | None = None


def validate(shape: type[Shape], document: str | bytes) -> Shape:
    """Read JSON as `shape`, or raise a ValueError naming the first wrong field but not its text."""
    try:
        return shape.model_validate_json(document)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))
        raise ValueError(f"{field}: {first['msg']}" if field else first["msg"]) from None
