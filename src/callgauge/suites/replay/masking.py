"""What was personal in the original stays so in the replay, though the new agent never asks."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple, Self

from callgauge.call import SIDES, Call, Side, Span, Word, spans
from callgauge.language.text import compose, normalize
from callgauge.privacy.dialogue import turns
from callgauge.privacy.masking import MASK, SYMBOL, screen
from callgauge.suites.replay.script import Script

# A shorter word of the agent's, such as a lone digit, is no sign that it reads a secret back.
_TELLING = 3


class Secrets(NamedTuple):
    """What is personal in the original.

    Attributes:
        lines: The numbers of the lines that are silenced.
        words: The words that are masked.
        said: The whole conversation.
    """

    lines: frozenset[int]
    words: frozenset[str]
    said: tuple[tuple[Side, str], ...]

    @classmethod
    def of(cls, original: Call, script: Script) -> Self:
        masked, silenced, _ = screen(original)
        lines = (
            n for n, s in enumerate(script.customer) if spans.touching(silenced, s.start, s.end)
        )
        words = (
            normalize(plain)
            for side in SIDES
            for said, shown in zip(
                original.track(side).words, masked.track(side).words, strict=True
            )
            for plain, hidden in zip(compose(said.text).split(), shown.text.split(), strict=False)
            if MASK in hidden
        )
        said = tuple(
            (
                turn.side,
                " ".join(w.text for w in original.track(turn.side).words[turn.first : turn.last]),
            )
            for turn in turns(original)
        )
        return cls(frozenset(lines), frozenset(filter(None, words)), said)

    def screen(self, call: Call, played: Mapping[int, Span]) -> tuple[Call, tuple[Span, ...]]:
        """The new call as it may be stored, and when it must not be heard."""
        call, silenced, _ = screen(call)
        private = spans.merge(played[number] for number in self.lines & played.keys())
        customer = [
            self._hidden(word, 1) if spans.touching(private, word.start, word.end) else word
            for word in call.customer.words
        ]
        agent = [self._hidden(word, _TELLING) for word in call.agent.words]
        read_back = [
            new[:2] for old, new in zip(call.agent.words, agent, strict=True) if old != new
        ]
        stored = replace(
            call,
            customer=replace(call.customer, words=tuple(customer)),
            agent=replace(call.agent, words=tuple(agent)),
        )
        return stored, spans.merge([*silenced, *private, *read_back])

    def _hidden(self, word: Word, shortest: int) -> Word:
        def shown(token: str) -> str:
            plain = normalize(token)
            return (
                SYMBOL.sub(MASK, token) if len(plain) >= shortest and plain in self.words else token
            )

        return word._replace(text=" ".join(map(shown, word.text.split(" "))))
