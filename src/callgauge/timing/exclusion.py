"""Calls in which no conversation took place: a machine answered, or nobody did."""

from collections.abc import Sequence

from callgauge.call import Call, Exclusion, Span, Track, spans
from callgauge.language.phrases import Phrases
from callgauge.timing.stretches import said_in, units
from callgauge.timing.thresholds import Thresholds
from callgauge.timing.transfer import RING_GAP_S

# Each phrase list of what recordings say, and what a call that meets one is.
_RECORDINGS = {
    "voicemail": Exclusion("machine", "a voicemail answered"),
    "unreachable": Exclusion(
        "never_connected", "a recording says that the call did not go through"
    ),
    "menu": Exclusion("machine", "a telephone menu answered"),
}
# A voicemail's greeting lasts at least this long. A person who picks up says a word or two.
_GREETING_S = 4.0


def find_exclusion(call: Call, limits: Thresholds, phrases: Phrases) -> Exclusion | None:
    """Why a call counts in no figure; None for one in which two parties met."""
    if call.excluded:
        return call.excluded
    customer, agent = (_passages(call, track, limits) for track in (call.customer, call.agent))
    if not (customer or agent):
        return Exclusion("never_connected", "nobody speaks in it")
    rings = [s for s in call.customer.sounds + call.agent.sounds if s.kind == "ring"]
    if not (customer and agent) and any(call.duration_s - s.end <= RING_GAP_S for s in rings):
        return Exclusion("never_connected", "it rings, and nobody answers")
    if call.customer.words:
        return _by_words(call, customer, agent, phrases)
    return _RECORDINGS["voicemail"] if _sounds_like_voicemail(call, customer, agent) else None


def _passages(call: Call, track: Track, limits: Thresholds) -> Sequence[Span]:
    if not call.timed:
        return [Span(word.start, word.end) for word in track.words]
    return spans.merge(units(track, limits, call.duration_s), limits.hold_s)


def _by_words(
    call: Call, customer: Sequence[Span], agent: Sequence[Span], phrases: Phrases
) -> Exclusion | None:
    """A caller may speak of a voicemail too, but a recording says little else, and does not wait
    to be greeted.
    """
    if len(agent) == 1:
        # A bot's greeting may offer to take a message, so here one such phrase is too few.
        greeting = said_in(call.agent, agent[0])
        if phrases.count("voicemail", greeting) > 1:
            return _RECORDINGS["voicemail"]
    if not customer or (agent and customer[0].start >= agent[0].end):
        return None
    opening = " ".join(said_in(call.customer, passage) for passage in customer[:2])
    heard = next((name for name in _RECORDINGS if phrases.holds(name, opening)), None)
    if heard and _is_mostly_recorded(call, customer, phrases):
        return _RECORDINGS[heard]
    return None


def _is_mostly_recorded(call: Call, customer: Sequence[Span], phrases: Phrases) -> bool:
    texts = ((passage, said_in(call.customer, passage)) for passage in customer)
    recorded = (at for at, text in texts if any(phrases.holds(name, text) for name in _RECORDINGS))
    return spans.total(recorded) > spans.total(customer) / 2


def _sounds_like_voicemail(call: Call, customer: Sequence[Span], agent: Sequence[Span]) -> bool:
    """One greeting, unasked; then a beep, or else no heed to anything that the agent says."""
    if not customer or (agent and customer[0].start > agent[0].end):
        return False
    greeting, last = customer[0], customer[-1]
    beeps = [sound.start for sound in call.customer.sounds if sound.kind == "beep"]
    if any(last.start < at <= last.end + _GREETING_S for at in beeps):
        return len(customer) <= 2 and spans.total(customer) >= _GREETING_S / 2
    talked_on = bool(agent) and greeting.start < agent[0].start < greeting.end - _GREETING_S / 2
    prompts = sum(gap.length >= _GREETING_S for gap in spans.gaps(agent))
    return len(customer) == 1 and greeting.length >= _GREETING_S and talked_on and prompts > 1
