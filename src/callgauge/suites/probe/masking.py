"""Keeping personal details out of a probe's call. Those of the built-in lines are nobody's."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from callgauge.call import SIDES, Call, Language, Side, Span, Track, Word
from callgauge.call.spans import merge
from callgauge.errors import UsageError
from callgauge.live.recording import TEXT_REACH_S, Recording
from callgauge.messages import msg
from callgauge.privacy.conversation import mask_fault, mask_lines, quote_masker
from callgauge.privacy.masking import BRIDGE_S, MASK, mask_words
from callgauge.runs.run import Record
from callgauge.suites.probe.lines import has_details, line_texts


@dataclass(frozen=True)
class Masking:
    """What to hide in each call of a run.

    Attributes:
        own: The user's lines.
        script: Every line, if one of the user's holds a detail. A number may run through several,
            and the agent may know it from another call.
    """

    own: frozenset[str]
    script: tuple[tuple[Side, str], ...]

    @classmethod
    def of(cls, texts: Mapping[str, str], language: Language) -> Self:
        """Raises `UsageError` if the background line has a detail."""
        if has_details({"background": texts["background"]}, language):
            raise UsageError(
                msg(
                    "the background line of --lines has a personal detail, and is played as noise, "
                    "which cannot be masked; take the detail out, or use --no-mask"
                )
            )
        own = frozenset(texts.values()).difference(line_texts(language).values())
        script = texts.values() if has_details(texts, language) else ()
        return cls(own, tuple(("customer", text) for text in script))

    def fault(self, cause: str) -> str:
        return mask_fault(cause, self.script)

    def screen(self, call: Call) -> tuple[Call, tuple[Span, ...]]:
        """The call as it may be stored, and when it must not be heard."""
        if not self.own:
            words, spans = mask_words(call.agent.words)
            return replace(call, agent=replace(call.agent, words=words)), spans
        said = sorted((word, side) for side in SIDES for word in call.track(side).words)
        lines = [*self.script, *((side, word.text) for word, side in said)]
        hidden = mask_lines(lines, bot=True)
        hide = quote_masker(self.script)
        shown: dict[Side, list[Word]] = {side: [] for side in SIDES}
        secrets = []
        for (word, side), text in zip(said, hidden[len(self.script) :], strict=True):
            is_built_in = side == "customer" and word.text not in self.own
            masked = word.text if is_built_in else hide(text)
            shown[side].append(word._replace(text=masked))
            if masked.count(MASK) > word.text.count(MASK):
                secrets.append(word[:2])
        customer, agent = (replace(call.track(s), words=tuple(shown[s])) for s in SIDES)
        return replace(call, customer=customer, agent=agent), merge(secrets, BRIDGE_S)

    def save(self, recording: Recording, record: Record | None, path: Path) -> None:
        """Write a call's sound. The agent's side may carry an echo of the user's own lines."""
        secrets = [Span(*row) for row in record["masked"]] if record else self._secrets(recording)
        worded = record["words"]["agent"] if record else recording.said
        recording.save(path, secrets, both=bool(self.own), screened=bool(worded))

    def _secrets(self, recording: Recording) -> list[Span]:
        """For a call with no record, the texts that were noted must tell."""
        played = (Word(*span, clip.text) for span, clip in recording.played if clip.text)
        texts = (Word(at_s, at_s + TEXT_REACH_S, text) for at_s, text in recording.said)
        call = Call("", 0, Track(words=tuple(played)), Track(words=tuple(texts)))
        return [Span(start - TEXT_REACH_S, end) for start, end in self.screen(call)[1]]
