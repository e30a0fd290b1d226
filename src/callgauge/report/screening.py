"""What may be read and heard of a stored call."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from callgauge.call import SIDES, Call, Side, Span, spans
from callgauge.privacy.coverage import screened_speech
from callgauge.report.html.clips import secrets
from callgauge.report.html.timeline import drawn
from callgauge.runs.run import Record

# A side's speech that is shorter than a word is not missed.
WORD_S = 0.2
# An echo that begins within this of a silenced stretch may be that stretch's.
LATE_ECHO_S = 1.0


class Shown(NamedTuple):
    """A call with its words masked, and what to do to its sound.

    Attributes:
        clear: When each side may be understood; the rest is blurred. None where masking is off.
    """

    call: Call
    silenced: tuple[Span, ...]
    clear: Mapping[Side, Sequence[Span]] | None

    @property
    def is_unscreened(self) -> bool:
        return self.clear is not None and not any(self.clear.values())

    def is_blurred(self, window: Span) -> bool:
        """Whether a word's worth of speech in `window` is neither clear nor silenced."""
        if self.clear is None:
            return False
        for side in SIDES:
            speech = spans.intersect(self.call.track(side).speech, [window])
            rest = spans.subtract(spans.subtract(speech, self.clear[side]), self.silenced)
            if spans.total(rest) > WORD_S:
                return True
        return False


def is_old(record: Record) -> bool:
    """Whether version 0.2.0 stored a call, and so masked only its numbers."""
    return "signals" in record and "excluded" not in record


def masked_call(record: Record, mask: bool) -> tuple[Call, list[Sequence[float]]]:
    """A stored call's timeline, and when a personal detail is said in it."""
    call = replace(drawn(record), separate_sides=record.get("separate_sides", True))
    masked = list(record.get("masked", ()))
    if mask and is_old(record) and (call.customer.words or call.agent.words):
        from callgauge.privacy.masking import mask_call

        call, more = mask_call(call)
        masked += more
    return call, masked


def shown(record: Record, mask: bool) -> Shown:
    """What may be shown of a record, in a run that masks or does not."""
    call, masked = masked_call(record, mask)
    sounds = [sound for side in record.get("sounds", {}).values() for sound in side]
    found = secrets([*masked, *(sound[:2] for sound in sounds if sound[2] == "dtmf")])
    echoes = (
        (start, end)
        for start, end, kind in sounds
        if kind == "echo" and spans.touching(found, start - LATE_ECHO_S, start)
    )
    silenced = spans.merge([*found, *echoes])
    return Shown(call, silenced, screened_speech(call, silenced) if mask else None)
