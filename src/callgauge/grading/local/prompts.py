"""What the two models are shown. The adapter and the heads were trained on exactly this."""

from collections.abc import Sequence

from callgauge.call import Side
from callgauge.grading.judge import Line
from callgauge.language.values import with_digits

# Of a long line before the speech, the end matters most.
_CONTEXT_CHARS = 240
_TURN = "Does what the {speaker} said meet this checkpoint? Answer Yes or No.\nCheckpoint:"
_CALL = "Answer this question about the call with Yes or No.\nQuestion:"


def plain(text: str) -> str:
    """Text on one line, with its spoken numbers in digits."""
    return " ".join(with_digits(text).split())


def premise(text: str, after: str = "", speaker: Side = "agent") -> str:
    """A turn and the line before it, as the entailment model reads them."""
    return " ".join(_labelled(_exchange(text, after, speaker)))


def turn_prompt(text: str, after: str = "", speaker: Side = "agent") -> str:
    """What the language model reads before each statement about a turn."""
    lines = _labelled(_exchange(text, after, speaker))
    return "\n".join([*lines, "", _TURN.format(speaker=speaker)])


def call_prompt(lines: Sequence[Line]) -> str:
    """What the language model reads before each question about a call."""
    return "\n".join([*_labelled(lines), "", _CALL])


def _exchange(text: str, after: str, speaker: Side) -> list[Line]:
    other: Side = "customer" if speaker == "agent" else "agent"
    if len(after) > _CONTEXT_CHARS:
        after = after[-_CONTEXT_CHARS:].partition(" ")[2]
    return [(other, after), (speaker, text)]


def _labelled(lines: Sequence[Line]) -> list[str]:
    return [f"{side.title()}: {plain(text)}" for side, text in lines if text.strip()]
