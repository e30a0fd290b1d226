"""Who said what, in order, from a transcript or a recording."""

import math
from dataclasses import dataclass
from os import PathLike

from callgauge.call import SIDE_NAMES, SIDES, Call, Side, Word
from callgauge.errors import InputError
from callgauge.grading.judge import Line
from callgauge.messages import joined, msg
from callgauge.sources import ReadOptions
from callgauge.speech.recognition import RecognizerSpec

# Words this close together are one utterance, and stay in one piece when both sides speak.
_UTTERANCE_GAP_S = 1.0


@dataclass(frozen=True)
class Conversation:
    """What was said, and what a reader should know about how it was read."""

    lines: list[Line]
    notes: tuple[str, ...] = ()


def read_conversation(
    path: str | PathLike[str], options: ReadOptions, recognizer: RecognizerSpec | None = None
) -> Conversation:
    """Read one call of any kind that `analyze` reads.

    Args:
        recognizer: Transcribes a recording that has no transcript; by default, local Whisper.

    Raises:
        InputError: The file is unusable, holds several calls, or its words cannot be had.
    """
    from callgauge.sources import discover, load

    found, errors = discover([path], options)
    if errors:
        raise errors[0]
    if len(found) != 1:
        raise InputError(path, msg("holds {count} calls; name one conversation", count=len(found)))
    call = load(found[0])
    if call.excluded and not (call.audio or call.customer.words or call.agent.words):
        raise InputError(path, call.excluded.cause)
    if call.audio and not (call.customer.words or call.agent.words):
        from callgauge.speech.recognition import transcribe

        heard = transcribe(call, (recognizer or RecognizerSpec()).load(), call.language)
        if failures := heard.notes[len(call.notes) :]:
            raise InputError(path, joined("; ", failures))
        call = heard
    for side in SIDES:
        if call.track(side).speech and not call.track(side).words:
            raise InputError(
                path, msg("{side} speaks, but none of their words is known", side=SIDE_NAMES[side])
            )
    return Conversation(lines_of(call), call.notes)


def lines_of(call: Call) -> list[Line]:
    """A call's utterances, as text."""
    return [(side, " ".join(word.text for word in words)) for side, words in utterances(call)]


def utterances(call: Call) -> list[tuple[Side, list[Word]]]:
    """A call's utterances by their start. A "mm-hm" does not cut the other side's in two."""
    found: list[tuple[Side, list[Word]]] = []
    for side in SIDES:
        end = -math.inf
        for word in call.track(side).words:
            if word.start - end > _UTTERANCE_GAP_S or not call.timed:
                found.append((side, []))
            found[-1][1].append(word)
            end = max(end, word.end)
    return sorted(found, key=lambda utterance: utterance[1][0].start)
