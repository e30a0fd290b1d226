"""What the reference agent says. A brain knows nothing of sound, and holds one conversation."""

import asyncio
import re
import tomllib
from collections.abc import AsyncIterator, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, Protocol

from callgauge.call import Language
from callgauge.language.phrases import load_phrases
from callgauge.language.text import normalize
from callgauge.models.endpoint import Endpoint

DATA = Path(__file__).parent / "data"
_NUDGES = 2  # Then a silent caller is taken to have left.
_MAX_REPLY_CHARACTERS = 1500  # About a minute and a half of speech: the model is running on.
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+|\n+")


class Brain(Protocol):
    """Decides the agent's words.

    Attributes:
        node: Where the dialogue stands, for the stage log.
    """

    node: str

    def greet(self) -> str:
        """The agent's first words."""
        ...

    def respond(self, heard: str) -> AsyncIterator[str]:
        """The answer, in parts that can be spoken as they come. `heard` is empty if unclear."""
        ...

    def nudge(self) -> str | None:
        """What to say to a silent caller; None hangs up."""
        ...


@cache
def read_data(name: str) -> dict[str, Any]:
    """What `data/NAME.toml` holds."""
    return tomllib.loads((DATA / f"{name}.toml").read_text("utf-8"))


def script(language: Language) -> dict[str, Any]:
    """The `lines` by name, the pattern of each of the `topics`, and a chat model's `prompt`."""
    return read_data(language)


class RuleBrain:
    """Answers with the line of the first topic whose pattern is in what it heard."""

    def __init__(self, language: Language) -> None:
        self.node = "greeting"
        self._script = script(language)
        self._nudges = 0

    def greet(self) -> str:
        return self._line("greeting")

    async def respond(self, heard: str) -> AsyncIterator[str]:
        self._nudges = 0
        yield self._line(self._topic(heard))

    def nudge(self) -> str | None:
        if self.node == "goodbye":
            return None
        self._nudges += 1
        return self._line("nudge" if self._nudges <= _NUDGES else "goodbye")

    def _line(self, name: str) -> str:
        self.node = name
        return str(self._script["lines"][name])

    def _topic(self, heard: str) -> str:
        plain, phrases = normalize(heard), load_phrases()
        if not plain:
            return "unclear"
        for name, pattern in self._script["topics"].items():
            if re.search(pattern, plain):
                return str(name)
        if phrases.is_goodbye(heard):
            return "goodbye"
        if phrases.is_hello(heard):
            return "hello"
        return "yes" if phrases.is_backchannel(heard) else "other"


class ChatBrain(RuleBrain):
    """A chat model answers; the greeting and the nudges stay fixed."""

    def __init__(self, language: Language, endpoint: Endpoint) -> None:
        super().__init__(language)
        self._endpoint = endpoint
        self._messages = [{"role": "system", "content": self._script["prompt"]}]

    async def respond(self, heard: str) -> AsyncIterator[str]:
        self._nudges = 0
        if not heard:
            yield self._line("unclear")
            return
        self.node = "chat"
        self._note("user", heard)
        sentences = _sentences(self._endpoint.stream([dict(m) for m in self._messages]))
        while sentence := await asyncio.to_thread(next, sentences, ""):
            self._note("assistant", sentence)
            yield sentence

    def _note(self, role: str, text: str) -> None:
        """Many chat templates refuse two messages in a row from one role."""
        if self._messages[-1]["role"] == role:
            text = f"{self._messages.pop()['content']} {text}"
        self._messages.append({"role": role, "content": text})


def _sentences(pieces: Iterable[str]) -> Iterator[str]:
    pending, length = "", 0
    for piece in pieces:
        *whole, pending = _SENTENCE_END.split(pending + piece)
        yield from filter(normalize, whole)
        length += len(piece)
        if length > _MAX_REPLY_CHARACTERS:
            return
    yield from filter(normalize, [pending.strip()])
