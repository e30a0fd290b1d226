"""The agent says again what it has just said, and nobody asked: `agent_repeat`."""

from collections.abc import Iterator

from callgauge.call import Event, Span, spans
from callgauge.call.voice import Likeness
from callgauge.language import replies
from callgauge.timing.delivery.scene import Scene

# Across a customer's turn, a repeat is this much of both of the agent's turns.
_WHOLE = 0.8


def repeats(scene: Scene) -> Iterator[Event]:
    """Those found in the sound and those found in the words, each once."""
    found = list(scene.voice.repeats)
    if scene.call.agent.words:
        from callgauge.timing.delivery.wording import with_words

        found = with_words(scene, found)
    turns = [Span(turn[0].start, turn[-1].end) for turn in scene.turns]
    last: list[Span] = []
    for pair in found:
        first, again = pair
        if again.end > scene.end_s + scene.limits.silence_s or _is_excused(scene, pair):
            continue
        third_time = bool(spans.touching(last, *first))
        if scene.customer_between(first.start, again.start):
            if not (_is_whole(again, turns) and (third_time or _is_whole(first, turns))):
                continue
            unasked = _is_unasked(scene, pair, third_time)
        else:
            unasked = again.start - first.end < scene.limits.no_response_s
            if not unasked:
                continue  # A prompt for a silent customer.
        last = [again]
        if unasked:
            yield Event("agent_repeat", *_on_speech(scene, again))


def _is_excused(scene: Scene, pair: Likeness) -> bool:
    """Whether it only asks for patience, was interrupted, or said something else in between."""
    first, again = pair
    between = spans.intersect([Span(first.end, again.start)], scene.call.agent.speech)
    return (
        scene.phrases.is_filler(scene.agent_text(first))
        or scene.is_disturbed(first.end)
        or spans.total(between) > scene.limits.backchannel_s
    )


def _is_unasked(scene: Scene, pair: Likeness, third_time: bool) -> bool:
    """Whether what the customer said in between was no request to hear it again."""
    asked, phrases = scene.customer_text(pair.first.start, pair.again.start), scene.phrases
    if replies.asks_again(asked) or phrases.is_hello(asked):
        return False
    if phrases.is_goodbye(scene.agent_text(pair.first)):
        return False
    # Sound cannot tell "sorry, what?" from a new question, but few people ask for a third time.
    return third_time or not replies.may_check(asked)


def _is_whole(said: Span, turns: list[Span]) -> bool:
    within = spans.touching(turns, *said)
    return len(within) == 1 and said.length >= _WHOLE * within[0].length


def _on_speech(scene: Scene, said: Span) -> Span:
    """A stretch that is known roughly, moved to the edges of speech that lie close by."""
    speech = spans.touching(scene.call.agent.speech, *said) or [said]
    edges = zip(said, (speech[0].start, speech[-1].end), strict=True)
    near_s = scene.limits.reaction_s
    return Span(*(exact if abs(exact - rough) <= near_s else rough for rough, exact in edges))
