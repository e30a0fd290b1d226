"""From a call's files to its timeline, with the words that can be used and the right sides."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from callgauge.call import SIDES, Call, Event, Side, Span, Track, spans
from callgauge.language.phrases import Phrases
from callgauge.messages import msg
from callgauge.sources import CallSource, load
from callgauge.sources.transcripts.fitting import CrossedSidesError
from callgauge.suites.analysis.settings import Settings
from callgauge.suites.analysis.side_signs import side_signs, words_agree
from callgauge.timing.measure import measure
from callgauge.timing.thresholds import Thresholds

# The events in which a short word from the customer may be an acknowledgement or a bid.
_UNSETTLED = ("backchannel", "barge_in", "false_barge_in")
# So many words of a side tell its language.
_TELLING_WORDS = 200
_BY_WORDS = msg(
    "The right channel was taken for the customer, since the left says what the agent says. "
    "--customer overrides that."
)
_BY_CALLS = msg(
    "The right channel was taken for the customer, since in call after call the left opens and "
    "talks as an agent does. --customer overrides that."
)


class LoadedCall(NamedTuple):
    """A call, ready to be measured.

    Attributes:
        source: Its files, with the side that was taken for the customer.
        all_words: False where only its short overlaps were transcribed.
        sides: What it shows of its sides, where they were not named.
        faults: What went wrong in transcribing it.
    """

    call: Call
    source: CallSource
    all_words: bool
    sides: dict[str, Any]
    faults: list[str]


def load_call(
    source: CallSource, swapped: bool, settings: Settings, limits: Thresholds, phrases: Phrases
) -> LoadedCall:
    """Read a call. Where no side is named, the customer is on the left, or on the right if
    `swapped`, unless its own words show otherwise.
    """
    assumed = source.sides_assumed
    taken, other = source, replace(source, customer="right", guessed=True)
    if assumed and swapped:
        taken, other = other, taken
    try:
        call = load(taken)
    except CrossedSidesError:
        if not assumed:
            raise
        taken, call = other, load(other)
    has_channels = call.by_channel or bool(call.audio and call.separate_sides)
    taken = taken if has_channels else source
    call = replace(
        call, uninterruptible=spans.merge([*call.uninterruptible, *settings.uninterruptible])
    )
    all_words = has_words(call) or not settings.overlaps_only
    call, faults = _transcribed(call, settings, limits, phrases)
    call = in_our_languages(call)
    sides: dict[str, Any] = {}
    agree = words_agree(call, phrases) if assumed and call.by_channel and all_words else None
    if agree is False:
        taken, call = other, _exchanged(call, load(other))
    if assumed and has_channels:
        by_words = agree is not None or not call.by_channel
        sides = {"customer": taken.customer or "left", "words_agree": by_words or None}
        sides |= {} if by_words or call.excluded else side_signs(call)
        if taken.customer == "right":
            call = replace(call, notes=(*call.notes, _BY_WORDS if by_words else _BY_CALLS))
    return LoadedCall(call, taken, all_words, sides, faults)


def has_words(call: Call) -> bool:
    return bool(call.customer.words or call.agent.words)


def _exchanged(call: Call, reloaded: Call) -> Call:
    """The call the other way round. Each side is listened to anew, but keeps its words."""
    return replace(
        call,
        customer=replace(reloaded.customer, words=call.agent.words),
        agent=replace(reloaded.agent, words=call.customer.words),
        audio=reloaded.audio,
        log=reloaded.log,
        excluded=reloaded.excluded,
    )


def _transcribed(
    call: Call, settings: Settings, limits: Thresholds, phrases: Phrases
) -> tuple[Call, list[str]]:
    """The call with words, unless it has a transcript, and what went wrong in getting them."""
    if not settings.recognizer or call.audio is None or has_words(call) or call.excluded:
        return call, []
    from callgauge.speech.recognition import transcribe

    only = None
    if settings.overlaps_only:
        only = _short_overlaps(call, measure(call, limits, phrases).events, limits)
    heard = transcribe(call, settings.recognizer.load(), call.language, only)
    faults, notes = list(heard.notes[len(call.notes) :]), call.notes
    if call.agent.speech and not (has_words(heard) or faults or only is not None):
        notes += (msg("No Korean or English words were heard, so only its timing was measured."),)
    return replace(heard, notes=notes), faults


def _short_overlaps(
    call: Call, events: Sequence[Event], limits: Thresholds
) -> dict[Side, Sequence[Span]]:
    starts = [e.start_s for e in events if e.kind in _UNSETTLED and e.speaker != "agent"]
    stretches = spans.merge(call.customer.speech, limits.phrase_gap_s)
    found = (s for at in starts for s in spans.touching(stretches, at, at + limits.silence_s))
    return {"customer": spans.merge(s for s in found if s.length <= limits.worded_backchannel_s)}


def in_our_languages(call: Call) -> Call:
    """The call without its words, if they are in a third language. No rule can read or mask them.

    An agent that leaves the customer's language keeps its words: that is a fault to report.
    """
    if not has_words(call):
        return call
    customer, agent = (_language(call.track(side)) for side in SIDES)
    if customer != "other" and (customer or agent != "other"):
        return call
    note = msg("Its words are in neither Korean nor English, so only its timing was measured.")
    return replace(
        call,
        customer=replace(call.customer, words=()),
        agent=replace(call.agent, words=()),
        language=None,
        notes=(*call.notes, note),
    )


def _language(track: Track) -> str | None:
    from callgauge.language.identify import language_of

    text = " ".join(word.text for word in track.words[:_TELLING_WORDS])
    return language_of(" ".join(text.split()[:_TELLING_WORDS]))
