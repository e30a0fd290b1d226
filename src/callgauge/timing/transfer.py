"""Where the bot handed a call over. Its metrics end there, so it takes good evidence.

A sign is an announced handover, or ringing or music in mid-call. Silence or a new voice after it
makes it a transfer. The same voice needs an announcement and an introduction. An unknown voice, as
in a transcript, needs ringing, two kinds of sign, or an introduction; otherwise it gives a note.
"""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from callgauge.call import Call, Span, spans
from callgauge.language.phrases import Phrases
from callgauge.messages import msg
from callgauge.timing.stretches import said_in
from callgauge.timing.thresholds import Thresholds

# The longest silence in a ring cadence is 4 s.
RING_GAP_S = 4.5
# So much speech on either side of a sign is enough to know a voice by.
_COMPARED_S = 15.0


class Transfer(NamedTuple):
    """When the call was handed over, if it was, and what a reader should know of that."""

    at_s: float | None = None
    notes: tuple[str, ...] = ()


class _Sign(NamedTuple):
    """Something that may mark a transfer, and when the agent's part would end.

    A `hint` has the wording of a handover, but to something that may be no person: "the new plan".
    """

    at_s: float
    kind: Literal["words", "hint", "ring", "music"]


def find_transfer(
    call: Call, passages: Sequence[Span], limits: Thresholds, phrases: Phrases
) -> Transfer:
    """The transfer that a manifest or a log states, or else the first that the call shows."""
    notes: list[str] = []
    if call.transfer_s is not None:
        if call.transfer_s > (passages[0].start if passages else 0):
            return Transfer(call.transfer_s)
        notes.append(
            msg(
                "The transfer at {transfer_s:g} s was ignored: the agent had not spoken.",
                call.transfer_s,
            )
        )
    if not (call.customer.speech and passages):
        return Transfer(None, tuple(notes))
    signs = sorted(_signs(call, passages, limits, phrases))
    for sign in signs:
        later = [passage for passage in passages if passage.start >= sign.at_s]
        if not later and sign.kind != "hint":
            return Transfer(sign.at_s, tuple(notes))
        if not later:
            continue
        kinds = {each.kind for each in signs if sign.at_s <= each.at_s <= later[0].start}
        until_s = next((each.at_s for each in signs if each.at_s > later[0].start), call.duration_s)
        same = _same_voice(call, passages[0], sign.at_s, until_s)
        if same is False:
            return Transfer(sign.at_s, tuple(notes))
        then = said_in(call.agent, later[0])
        if phrases.holds("not_handed_over", then):
            continue
        # Another bot may have the first one's voice, and then only its words show that it is new.
        introduced = phrases.is_introduction(then) and kinds != {"hint"}
        if introduced and "words" in kinds:
            return Transfer(sign.at_s, tuple(notes))
        if same is None and (len(kinds) > 1 or "ring" in kinds or introduced):
            return Transfer(sign.at_s, tuple(notes))
        if same is None:
            notes.append(
                msg(
                    "There may be a transfer at {at_s:.1f} s, but no new voice shows it, so the "
                    "call was measured on. If there is one, give it in a manifest column "
                    "'transfer_s'.",
                    sign.at_s,
                )
            )
    return Transfer(None, tuple(notes))


def _signs(
    call: Call, passages: Sequence[Span], limits: Thresholds, phrases: Phrases
) -> Iterator[_Sign]:
    under_way = max(call.customer.speech[0].end, passages[0].end)
    announced = None
    for passage, following in zip(passages, [*passages[1:], None], strict=True):
        if passage.end > under_way and call.agent.words:
            announced = _announcement(call, passage, following, limits, phrases) or announced
        # "Please hold" may follow the announcement.
        if announced and not (following and phrases.is_filler(said_in(call.agent, following))):
            yield _Sign(passage.end, announced)
            announced = None
    for kind in ("ring", "music"):
        heard = (sound[:2] for sound in call.agent.sounds if sound.kind == kind)
        for wait in spans.merge(heard, RING_GAP_S):
            if wait.start >= under_way and wait.length >= limits.hold_music_s:
                yield _Sign(wait.start, kind)


def _announcement(
    call: Call, passage: Span, following: Span | None, limits: Thresholds, phrases: Phrases
) -> Literal["words", "hint"] | None:
    """Whether a passage of the agent's says that it is handing over."""
    text = said_in(call.agent, passage)
    if phrases.is_transfer(text):
        vague = phrases.holds("destination", text) and not phrases.holds("party", text)
        return "hint" if vague else "words"
    # However it is worded: the agent names someone, and after a wait someone takes the call.
    if following and following.start - passage.end >= limits.hold_music_s:
        then = said_in(call.agent, following)
        if phrases.is_introduction(then) and not phrases.is_hello(then):
            return (
                "words" if phrases.holds("party", text) and not phrases.is_question(text) else None
            )
    return None


def _same_voice(call: Call, first: Span, at_s: float, until_s: float) -> bool | None:
    """Whether the agent's channel has the same voice after a moment as before it."""
    if call.audio is None:
        return None
    import numpy as np

    from callgauge.audio import clips
    from callgauge.speech.speakers import same_voice
    from callgauge.speech.spectrum import RATE

    # The opening may be a notice in another voice, so it serves only where there is little else.
    before = spans.intersect(call.agent.speech, [Span(first.end, at_s)])
    if spans.total(before) < _COMPARED_S / 3:
        before = spans.intersect(call.agent.speech, [Span(0, at_s)])
    before = _enough(before[::-1])[::-1]
    after = _enough(spans.intersect(call.agent.speech, [Span(at_s, until_s)]))
    if not (before and after):
        return None
    sounds = list(clips(call.audio, "agent", [*before, *after], RATE))
    return same_voice(np.concatenate(sounds[: len(before)]), np.concatenate(sounds[len(before) :]))


def _enough(speech: Sequence[Span]) -> tuple[Span, ...]:
    """The first spans, up to what is needed to know a voice."""
    taken: list[Span] = []
    for start, end in speech:
        if spans.total(taken) >= _COMPARED_S:
            break
        taken.append(Span(start, min(end, start + _COMPARED_S)))
    return tuple(taken)
