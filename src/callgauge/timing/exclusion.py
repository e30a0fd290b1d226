"""Calls in which no conversation took place: a machine answered, or nobody did."""

from collections.abc import Sequence

from callgauge.call import Call, Exclusion, Span, Track, spans
from callgauge.language.phrases import Phrases
from callgauge.messages import msg
from callgauge.timing.stretches import said_in, units
from callgauge.timing.thresholds import Thresholds
from callgauge.timing.transfer import RING_GAP_S

# Each phrase list of what recordings say, and what a call that meets one is.
_RECORDINGS = {
    "voicemail": Exclusion("machine", msg("a voicemail answered")),
    "unreachable": Exclusion(
        "never_connected", msg("a recording says that the call did not go through")
    ),
    "menu": Exclusion("machine", msg("a telephone menu answered")),
    "announcement": Exclusion("machine", msg("a recorded announcement answered")),
}
# A voicemail's greeting lasts at least this long. A person who picks up says a word or two.
_GREETING_S = 4.0
# Its beep is shorter than this, and than one ring.
_BEEP_S = 0.9


def find_exclusion(call: Call, limits: Thresholds, phrases: Phrases) -> Exclusion | None:
    """Why a call counts in no metric; None for one in which two parties met."""
    if call.excluded:
        return call.excluded
    customer, agent = (_passages(call, track, limits) for track in (call.customer, call.agent))
    if not (customer or agent):
        return Exclusion("never_connected", msg("nobody speaks in it"))
    rings = [s for s in call.customer.sounds + call.agent.sounds if s.kind == "ring"]
    if not (customer and agent) and any(call.duration_s - s.end <= RING_GAP_S for s in rings):
        return Exclusion("never_connected", msg("it rings, and nobody answers"))
    # A bot's greeting may offer to take a message, so here one such phrase is too few.
    if len(agent) == 1 and phrases.count("voicemail", said_in(call.agent, agent[0])) > 1:
        return _RECORDINGS["voicemail"]
    # A recording does not wait to be greeted, though a bot that dials may get in its "hello?".
    greeted = agent[1:] if agent and call.timed and agent[0].length <= limits.filler_s else agent
    if not customer or (greeted and customer[0].start >= greeted[0].end):
        return None
    turns = _turns(customer, agent)
    if phrases.is_in_person(said_in(call.customer, turns[0])):
        return None
    if named := _by_words(call, turns, agent, limits, phrases):
        return named
    return _RECORDINGS["voicemail"] if _sounds_like_voicemail(call, customer, agent) else None


def _passages(call: Call, track: Track, limits: Thresholds) -> Sequence[Span]:
    if not call.timed:
        return [Span(word.start, word.end) for word in track.words]
    return spans.merge(units(track, limits, call.duration_s), limits.hold_s)


def _turns(customer: Sequence[Span], agent: Sequence[Span]) -> list[Span]:
    """The customer's passages, joined unless the agent finished something between two."""
    turns = [customer[0]]
    for passage in customer[1:]:
        between = spans.touching(agent, turns[-1].end, passage.start)
        if between and between[0].end <= passage.end:
            turns.append(passage)
        else:
            turns[-1] = Span(turns[-1].start, passage.end)
    return turns


def _by_words(
    call: Call, turns: Sequence[Span], agent: Sequence[Span], limits: Thresholds, phrases: Phrases
) -> Exclusion | None:
    """A caller may use a recording's words too, but then goes on to answer the agent."""
    texts = [said_in(call.customer, turn) for turn in turns]
    opening = " ".join(texts[:2])
    heard = next((name for name in _RECORDINGS if phrases.holds(name, opening)), None)
    if not heard:
        return None
    recorded: list[Span] = []
    answered = False
    for turn, text in zip(turns, texts, strict=True):
        if any(phrases.holds(name, text) for name in _RECORDINGS):
            recorded.append(turn)
            answered = False
        elif spans.touching(agent, turn.start - limits.no_response_s, turn.end):
            answered = answered or not phrases.holds("goodbye", text)
    mostly = spans.total(recorded) > spans.total(turns) / 2
    return _RECORDINGS[heard] if mostly and not answered else None


def _sounds_like_voicemail(call: Call, customer: Sequence[Span], agent: Sequence[Span]) -> bool:
    """One greeting; then a beep, or else no heed to anything that the agent says."""
    greeting, last = customer[0], customer[-1]
    # A low beep has the pitch of ringing.
    beeps = [
        sound.start
        for sound in call.customer.sounds
        if sound.kind == "beep" or (sound.kind == "ring" and sound.end - sound.start < _BEEP_S)
    ]
    if any(last.start < at <= last.end + _GREETING_S for at in beeps):
        return len(customer) <= 2 and spans.total(customer) >= _GREETING_S / 2
    talked_on = bool(agent) and greeting.start < agent[0].start < greeting.end - _GREETING_S / 2
    prompts = sum(gap.length >= _GREETING_S for gap in spans.gaps(agent))
    return len(customer) == 1 and greeting.length >= _GREETING_S and talked_on and prompts > 1
