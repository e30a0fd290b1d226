"""Getting an answer of a given shape from a chat model, which may need telling twice."""

import contextlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic

import openai

from callgauge.messages import msg
from callgauge.models.cache import recall, remember
from callgauge.models.endpoint.access import BadReplyError, EndpointError
from callgauge.models.endpoint.replies import Completion, Shape, validate
from callgauge.privacy.masking import mask_text

# A model that is told what was wrong nearly always mends it at the first or second try.
_ATTEMPTS = 3
# Ollama cuts a prompt that is over its context down to this many tokens or more, and says nothing.
_SHORTEST_CUT = 2048
# Text in either language has 4 to 6 bytes of UTF-8 to a token.
_MOST_BYTES_PER_TOKEN = 8


@dataclass(frozen=True)
class Question(Generic[Shape]):
    """What is asked, the shape of its answer, and the caller's own check of that answer."""

    messages: list[Mapping[str, Any]]
    options: dict[str, Any]
    shape: type[Shape]
    check: Callable[[Shape], object] | None

    @classmethod
    def of(
        cls,
        messages: Sequence[Mapping[str, Any]],
        shape: type[Shape],
        check: Callable[[Shape], object] | None,
        **options: Any,
    ) -> "Question[Shape]":
        """The schema goes in the system message too: some servers never show it to the model."""
        schema = openai.pydantic_function_tool(shape)["function"]["parameters"]
        form = {"name": "answer", "strict": True, "schema": schema}
        options["response_format"] = {"type": "json_schema", "json_schema": form}
        rule = f"Reply with one JSON object of this schema, and nothing else:\n{json.dumps(schema)}"
        if messages and messages[0]["role"] == "system":
            rule, messages = f"{messages[0]['content']}\n\n{rule}", messages[1:]
        system = {"role": "system", "content": rule}
        return cls([system, *map(dict, messages)], options, shape, check)

    def insist(self, url: str, complete: Callable[[list[Mapping[str, Any]]], Completion]) -> Shape:
        """Ask through `complete`, showing the model what was wrong with a bad reply."""
        mending: list[Mapping[str, Any]] = []
        for _ in range(_ATTEMPTS):
            try:
                completion = complete(self.messages + mending)
                self._check_read_whole(url, completion)
                choice = completion.choices[0]
                return self._checked(choice.parse(self.shape))
            except BadReplyError as error:
                cause = error.cause
            except ValueError as error:
                cause = str(error)
                again = f"That cannot be used: {cause}. Send the JSON again."
                mending = [
                    {"role": "assistant", "content": choice.text or "{}"},
                    {"role": "user", "content": again},
                ]
        raise BadReplyError(
            url,
            msg(
                "gave no usable answer in {attempts} tries: {cause}",
                attempts=_ATTEMPTS,
                cause=cause,
            ),
        )

    def cached(self, url: str, model: str, ask: Callable[[], Shape]) -> Shape:
        """The answer on disk, or else that of `ask`."""
        request = [url, model, self.messages, self.options]
        if stored := recall(request):
            with contextlib.suppress(ValueError):
                return self._checked(validate(self.shape, stored))
        answer = ask()
        stored = answer.model_dump_json(by_alias=True)
        # An answer may quote the request, and with it a personal number.
        if mask_text(spaced := stored.replace("\\n", " ")) == spaced:
            remember(request, stored)
        return answer

    def _check_read_whole(self, url: str, completion: Completion) -> None:
        read = (completion.usage.prompt_tokens if completion.usage else None) or 0
        sent = " ".join(word for each in self.messages for word in str(each["content"]).split())
        if _SHORTEST_CUT <= read < len(sent.encode(errors="replace")) / _MOST_BYTES_PER_TOKEN:
            raise EndpointError(
                url,
                msg(
                    "read only {read:,} tokens of a longer prompt; give the model a longer "
                    "context (in Ollama, OLLAMA_CONTEXT_LENGTH)",
                    read=read,
                ),
            )

    def _checked(self, answer: Shape) -> Shape:
        if self.check:
            self.check(answer)
        return answer
