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
    said_twice: list[Span] = []
    for first, again in found:
        third_time = bool(spans.touching(said_twice[-1:], *first))
        if again.end <= scene.end_s + scene.limits.silence_s and _is_unasked(
            scene, Likeness(first, again), turns, third_time
        ):
            yield Event("agent_repeat", *_on_speech(scene, again))
        if _is_whole(again, turns) or not scene.customer_between(first.end, again.start):
            if not _is_prompt(scene, Likeness(first, again)) and not scene.is_disturbed(first.end):
                said_twice.append(again)


def _is_unasked(scene: Scene, pair: Likeness, turns: list[Span], third_time: bool) -> bool:
    first, again = pair
    text = scene.agent_text(first)
    if scene.phrases.is_filler(text) or _is_prompt(scene, pair) or scene.is_disturbed(first.end):
        return False
    if not scene.customer_between(first.start, again.start):
        return not spans.merge(p[:2] for p in scene.said if first.end < p.start < p.end < again.start)
    if not (_is_whole(again, turns) and (third_time or _is_whole(first, turns))):
        return False
    asked = scene.customer_text(first.start, again.start)
    if replies.asks_again(asked) or scene.phrases.is_hello(asked) or scene.phrases.is_goodbye(text):
        return False
    # Sound cannot tell "sorry, what?" from a new question, but few people ask for a third time.
    return third_time or not replies.may_check(asked)


def _is_prompt(scene: Scene, pair: Likeness) -> bool:
    """Whether the agent spoke again because the customer had kept silent."""
    spoke = scene.customer_between(pair.first.end, pair.again.start)
    return not spoke and pair.again.start - pair.first.end >= scene.limits.no_response_s


def _is_whole(said: Span, turns: list[Span]) -> bool:
    within = spans.touching(turns, *said)
    return len(within) == 1 and said.length >= _WHOLE * within[0].length


def _on_speech(scene: Scene, said: Span) -> Span:
    """A stretch that is known roughly, moved to the edges of speech that lie close by."""
    speech = spans.touching(scene.call.agent.speech, *said) or [said]
    edges = zip(said, (speech[0].start, speech[-1].end), strict=True)
    near_s = scene.limits.reaction_s
    return Span(*(exact if abs(exact - rough) <= near_s else rough for rough, exact in edges))
