"""Signs in the customer's words that a call is going wrong, each tied to what came before it."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace

from callgauge.call import Call, Event, Signal, SignalKind, Span, Word, spans
from callgauge.language.phrases import Phrases
from callgauge.timing.thresholds import Thresholds

# A longer pause between words ends an utterance.
UTTERANCE_GAP_S = 0.8
# A repair that follows a pause comes within this long of its slip.
REPAIR_S = 3.0
# An utterance is compared with this many before it, unless they ended longer ago than RECALL_S.
RECALLED = 3
RECALL_S = 45.0
# A customer who has spoken this long is past the greeting, whatever words the transcript lacks.
GREETING_S = 4.0
# An event that ended longer ago than this is not what the customer is reacting to.
CAUSE_S = 15.0

_SLOW_S = Thresholds().late_s


def find_signals(call: Call, events: Sequence[Event], phrases: Phrases) -> tuple[Signal, ...]:
    """The trouble signals up to any transfer, in order. `events` are sorted by start."""
    if not call.timed:
        # Its lines stand in for its speech. Without times, nothing can be named as a cause.
        customer, agent = (
            replace(track, speech=spans.merge(word[:2] for word in track.words))
            for track in (call.customer, call.agent)
        )
        in_order = replace(call, customer=customer, agent=agent, timed=True)
        return tuple(replace(signal, after=None) for signal in find_signals(in_order, (), phrases))
    said = _utterances(call)
    return tuple(
        Signal(kind, utterance.start, _cause(call, events, said[n - 1] if n else None, utterance))
        for n, utterance in enumerate(said)
        for kind in _kinds(call, said[max(n - RECALLED, 0) : n], utterance, phrases)
    )


def _utterances(call: Call) -> list[Word]:
    words = (w for w in call.customer.words if call.transfer_s is None or w.start < call.transfer_s)
    runs = spans.grouped(words, lambda run, word: word.start - run[-1].end <= UTTERANCE_GAP_S)
    return [Word(run[0].start, run[-1].end, " ".join(word.text for word in run)) for run in runs]


def _kinds(call: Call, earlier: list[Word], now: Word, phrases: Phrases) -> Iterator[SignalKind]:
    from callgauge.language.trouble import asks_for_human

    hello = phrases.is_hello(now.text)
    if hello and not _is_greeting(call, earlier, now, phrases):
        yield "hello"
    if human := asks_for_human(now.text, phrases):
        yield "human_request"
    if _corrects(call, earlier, now, phrases):
        yield "correction"
    elif not human and _repeats(call, earlier, now, phrases, hello):
        yield "repeat"


def _ignored(call: Call, before: Word, now: Word) -> bool:
    wait = Span(before.end, now.start)
    return wait.length >= _SLOW_S and not spans.touching(call.agent.speech, *wait)


def _is_greeting(call: Call, earlier: list[Word], now: Word, phrases: Phrases) -> bool:
    spoken_s = spans.total(spans.touching(call.customer.speech, 0.0, now.start)[:-1])
    if not earlier:
        return spoken_s < GREETING_S
    if spoken_s >= GREETING_S or not all(_is_small_talk(said.text, phrases) for said in earlier):
        return False
    # Saying hello until somebody picks up is still the opening.
    answered = spans.touching(call.agent.speech, 0.0, earlier[-1].start)
    return not (answered and _ignored(call, earlier[-1], now))


def _is_small_talk(text: str, phrases: Phrases) -> bool:
    return phrases.is_backchannel(text) or (phrases.is_hello(text) and len(text.split()) <= 2)


def _corrects(call: Call, earlier: list[Word], now: Word, phrases: Phrases) -> bool:
    from callgauge.language.trouble import corrects_self

    last = earlier[-1] if earlier else None
    # After a whole reply, "no, April" corrects the agent and not the speaker.
    if (
        last
        and now.start - last.end <= REPAIR_S
        and not any(
            s.end < now.start for s in spans.touching(call.agent.speech, last.end, now.start)
        )
        and corrects_self(f"{last.text} {now.text}", phrases)
        and not corrects_self(last.text, phrases)
    ):
        return True
    return corrects_self(now.text, phrases)


def _repeats(call: Call, earlier: list[Word], now: Word, phrases: Phrases, hello: bool) -> bool:
    from callgauge.language.trouble import says_again

    if not earlier:
        return False
    if phrases.holds("repeat", now.text):
        return True
    if phrases.is_backchannel(now.text):
        # A bare "yes" is a repeat only where the agent asked, and then missed the first.
        last = earlier[-1]
        return (
            _ignored(call, last, now)
            and phrases.is_backchannel(last.text)
            and phrases.is_question(call.agent.text(last.start - CAUSE_S, last.start))
        )
    return (
        any(
            now.start - said.end <= RECALL_S
            and says_again(said.text, now.text)
            and not (hello and phrases.is_hello(said.text))
            for said in earlier
        )
        and not phrases.is_goodbye(now.text)
        and not phrases.is_filler(now.text)
    )


def _cause(call: Call, events: Sequence[Event], last: Word | None, now: Word) -> str | None:
    """The latest fault since the customer last began to speak; failing that, the latest event."""
    since = last.start - UTTERANCE_GAP_S if last else 0.0
    # The utterance's own barge-in is its effect, and may start a little before its first word.
    own = spans.touching(call.customer.speech, now.start, now.end)
    is_apart = own and not (last and own[0].start < last.end)
    until = min(now.start, own[0].start) if is_apart else now.start
    first, stop = (
        bisect_left(events, at, key=lambda event: event.start_s) for at in (since, until)
    )
    names = [
        _name(event)
        for event in events[first:stop]
        if event.kind not in ("backchannel", "uninterruptible")
        and now.start - event.end_s <= CAUSE_S
    ]
    if faults := [name for name in names if name not in ("response", "barge_in")]:
        return faults[-1]
    if last and _ignored(call, last, now):
        return "no_response"
    return names[-1] if names else None


def _name(event: Event) -> str:
    if event.kind == "barge_in" and event.yielded is False:
        return "ignored_barge_in"
    if event.kind == "response" and (event.answer_s or event.end_s) - event.start_s >= _SLOW_S:
        return "slow_response"
    return event.kind
