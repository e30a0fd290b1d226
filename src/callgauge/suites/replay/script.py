"""What the customer of a call did, and what each of their moves waited for."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from callgauge.call import Call, Event, Language, Sound, Span, Track, Word, spans
from callgauge.language.phrases import load_phrases
from callgauge.language.text import compose, strip_tags
from callgauge.live.caller import SETTLE_S
from callgauge.runs.record import moment_fields
from callgauge.suites.analysis.faults import fault_of
from callgauge.timing.endings import ending
from callgauge.timing.stretches import stretches, units
from callgauge.timing.thresholds import Thresholds

LIMITS = Thresholds()
# The faults that a sound over the agent's turn brings about.
OVERLAP_FAULTS = ("ignored_barge_in", "false_barge_in")
# What an agent that keeps stopping for its own echo sounds like.
_STOPS = ("choppy", "agent_repeat")

Seconds = Annotated[float, Meta(ge=0, le=86_400)]
Decibels = Annotated[float, Meta(le=0)]
# A line comes `after` the agent's turn, or `over` it; `continues` the line before, whatever the
# agent does; or comes because the customer was left `unanswered`.
Cue = Literal["after", "over", "continues", "unanswered"]


class _Part(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class _Timed(_Part, frozen=True):
    """All times in a script are those of the original call."""

    start: Seconds
    end: Seconds


class Line(_Timed, frozen=True):
    """One unbroken sound of the customer's.

    Attributes:
        text: Its words, where they are known; or the keys to press.
        aside: It asks for no reply, as an "okay" or a cough does not.
    """

    cue: Cue
    text: str = ""
    kind: Literal["speech", "noise", "dtmf"] = "speech"
    aside: bool = False


class Turn(_Timed, frozen=True):
    """A turn of the original agent's.

    Attributes:
        pauses: When it fell silent within the turn, as after a false stop. They are only drawn.
    """

    text: str = ""
    pauses: tuple[tuple[Seconds, Seconds], ...] = ()


class Fault(_Timed, frozen=True):
    kind: str


class Script(_Part, frozen=True):
    """All that a replay needs of a call, but for its sound.

    Attributes:
        speech_db, noise_db: The levels of the customer's voice and background, in dBFS.
        speakerphone: The agent stopped for its own echo, so the new agent is to hear its own.
    """

    language: Language
    duration_s: Seconds
    faults: tuple[Fault, ...]
    customer: Annotated[tuple[Line, ...], Meta(min_length=1)]
    agent: tuple[Turn, ...]
    speech_db: Decibels | None = None
    noise_db: Decibels | None = None
    speakerphone: bool = False

    def moves(self) -> list[list[int]]:
        """The numbers of the lines, each with those that continue it."""
        return spans.grouped(
            range(len(self.customer)), lambda _, n: self.customer[n].cue == "continues"
        )

    def cause_of(self, fault: Fault) -> int | None:
        """The number of the line that brought a fault about; None for one in the greeting."""
        is_hello = load_phrases().is_hello
        for number, line in reversed(list(enumerate(self.customer))):
            if fault.kind in OVERLAP_FAULTS and abs(line.start - fault.start) <= LIMITS.silence_s:
                return number
            is_prod = number and line.cue == "unanswered" and is_hello(line.text)
            if line.start <= fault.start and not (line.aside or is_prod):
                return number
        return None

    def to_call(self, call_id: str) -> Call:
        """The original's timeline, as far as a script keeps it."""
        spoken = [line for line in self.customer if line.kind == "speech"]
        sounds = (Sound(s.start, s.end, s.kind) for s in self.customer if s.kind != "speech")
        pauses = spans.merge(pause for turn in self.agent for pause in turn.pauses)
        customer, agent = _track(spoken, tuple(sounds)), _track(self.agent, pauses=pauses)
        return Call(call_id, self.duration_s, customer, agent, self.language)


def _track(
    said: Sequence[Line | Turn], sounds: tuple[Sound, ...] = (), pauses: tuple[Span, ...] = ()
) -> Track:
    words = tuple(Word(each.start, each.end, each.text) for each in said)
    speech = spans.subtract(spans.merge(w[:2] for w in words), pauses)
    return Track(speech, tuple(w for w in words if w.text), sounds)


def faults_in(events: Sequence[Event]) -> tuple[Fault, ...]:
    kinds = ((fault_of(moment_fields(event)), event) for event in events)
    return tuple(Fault(*_rounded(e.start_s, e.end_s), kind) for kind, e in kinds if kind)


def script_of(call: Call, events: Sequence[Event], language: Language) -> Script:
    """The script of a measured call, up to any transfer. A mute customer gives no lines."""
    end_s = call.transfer_s or call.duration_s
    turns, faults = _turns(call, events, end_s), faults_in(events)
    cues = _Cues(call, turns, faults)
    lines = tuple(filter(None, map(cues.cued, _lines(call, end_s))))
    levels = (call.customer.speech_db, call.customer.noise_db)
    speech_db, noise_db = (None if db is None else round(min(db, 0.0), 1) for db in levels)
    echoes = spans.merge(sound[:2] for sound in call.customer.sounds if sound.kind == "echo")
    heard_itself = any(
        e.cause == "echo" or (e.kind in _STOPS and spans.touching(echoes, e.start_s, e.end_s))
        for e in events
    )
    return Script(
        language, round(end_s, 3), faults, lines, turns, speech_db, noise_db, heard_itself
    )


def _turns(call: Call, events: Sequence[Event], end_s: float) -> tuple[Turn, ...]:
    """The agent's turns as a caller hears them. Its backchannels are none."""
    murmurs = spans.merge((e.start_s, e.end_s) for e in events if e.speaker == "agent")
    speech = spans.subtract(units(call.agent, LIMITS, end_s), murmurs)
    replies = {round(e.end_s, 3) for e in events if e.kind in ("response", "early_endpoint")}
    groups = spans.grouped(
        speech,
        lambda turn, s: s.start - turn[-1].end < SETTLE_S and round(s.start, 3) not in replies,
    )
    turns = [Span(group[0].start, group[-1].end) for group in groups]
    texts = _texts(call.agent, turns)
    pauses = (spans.subtract([turn], call.agent.speech) for turn in turns)
    return tuple(
        Turn(*_rounded(*turn), text, tuple(_rounded(*pause) for pause in within))
        for turn, text, within in zip(turns, texts, pauses, strict=True)
    )


def _lines(call: Call, end_s: float) -> list[Line]:
    """The customer's sounds in order. Whatever could be an aside is marked as one, for now."""
    track, whole = call.customer, [Span(0.0, end_s)]
    keys = spans.intersect(spans.merge(s[:2] for s in track.sounds if s.kind == "dtmf"), whole)
    speech = spans.subtract(
        spans.intersect(spans.merge(track.speech, LIMITS.silence_s), whole), keys
    )
    said = stretches(track, speech, call.agent.speech, LIMITS, load_phrases())
    acks = [Span(each.start, each.end) for each in said if each.ack]
    lines = [
        Line(*_rounded(*span), "continues", text, aside=bool(spans.touching(acks, *span)))
        for span, text in zip(speech, _texts(track, speech), strict=True)
    ]
    lines += [Line(*_rounded(*span), "continues", kind="dtmf") for span in keys]
    noises = spans.intersect(spans.merge(s[:2] for s in track.sounds if s.kind == "noise"), whole)
    taken = spans.merge([*speech, *keys])
    lines += [
        Line(*_rounded(*span), "continues", kind="noise", aside=True)
        for span in noises
        if not spans.touching(taken, *span)
    ]
    return sorted((line for line in lines if line.end > line.start), key=lambda line: line.start)


def _texts(track: Track, parts: Sequence[Span]) -> list[str]:
    """The words of each part. An utterance that spans several is shared among them by time."""
    texts: list[list[str]] = [[] for _ in parts]
    starts = [part.start for part in parts]
    for word in track.words if parts else ():
        for at_s, text in _placed(word, parts):
            after = bisect_right(starts, at_s)
            near = range(max(after - 1, 0), min(after + 1, len(parts)))
            off_s, place = min((max(parts[n].start - at_s, at_s - parts[n].end), n) for n in near)
            if off_s <= LIMITS.phrase_gap_s:
                texts[place].append(text)
    return [" ".join(words) for words in texts]


def _placed(word: Word, parts: Sequence[Span]) -> Iterator[tuple[float, str]]:
    """Each word of an utterance, and when its middle is spoken."""
    untagged = set(strip_tags(word.text).split())
    tokens = [token for token in compose(word.text).split() if token.lower() in untagged]
    spoken = spans.intersect([Span(word.start, word.end)], parts) or [Span(word.start, word.end)]
    letters, done = sum(map(len, tokens)), 0
    for token in tokens:
        left_s = (done + len(token) / 2) / letters * spans.total(spoken)
        done += len(token)
        for span in spoken:
            if left_s <= span.length or span is spoken[-1]:
                yield span.start + left_s, token
                break
            left_s -= span.length


class _Cues:
    """Reads, line by line, what the customer was going by."""

    def __init__(self, call: Call, turns: Sequence[Turn], faults: Sequence[Fault]) -> None:
        self._agent, self._turns = call.agent, turns
        self._provoking = [fault.start for fault in faults if fault.kind in OVERLAP_FAULTS]
        self._asked_s: float | None = None  # When the last line that wants a reply ended.
        self._aside_s: float | None = None  # The same for an aside, if that came since.

    def cued(self, line: Line) -> Line | None:
        """The line with its cue; None for a noise that can have disturbed nobody."""
        cue = self._cue(line)
        if line.kind == "noise" and cue not in ("over", "continues"):
            return None
        goes_aside = cue == "over" or (cue == "continues" and self._aside_s is not None)
        aside = line.aside and (line.kind == "noise" or goes_aside)
        if not aside:
            self._asked_s, self._aside_s = line.end, None
        elif goes_aside:
            self._aside_s = line.end
        return replace(line, cue=cue, aside=aside)

    def _cue(self, line: Line) -> Cue:
        asked_s = self._asked_s or 0.0
        begun = [turn for turn in self._turns if turn.start < line.start]
        # A turn that has only just begun is not yet heard: the two collided.
        heard = [turn for turn in begun if line.start - turn.start > LIMITS.resume_s]
        is_answered = any(turn.start >= asked_s for turn in heard)
        if self._aside_s is not None:
            if line.start - self._aside_s <= LIMITS.phrase_gap_s:
                return "continues"
        elif self._asked_s is not None and line.start - asked_s < LIMITS.late_s and not is_answered:
            return "continues"
        if not any(turn.end > asked_s for turn in heard) and not self._provokes(line):
            return "unanswered"
        if begun and line.start < begun[-1].end and not self._takes_turn(line, begun[-1]):
            return "over"
        return "after"

    def _provokes(self, line: Line) -> bool:
        return any(abs(line.start - at_s) <= LIMITS.silence_s for at_s in self._provoking)

    def _takes_turn(self, line: Line, turn: Turn) -> bool:
        """Whether the customer only came in on the last words of a turn that was ending anyway."""
        if line.kind == "noise" or self._provokes(line):
            return False
        how = ending(self._agent, turn.start, turn.end, turn.text, load_phrases())
        reach_s = LIMITS.phrase_gap_s if how == "finished" else LIMITS.stop_reaction_s
        return how != "broken" and turn.end - line.start <= reach_s


def _rounded(start: float, end: float) -> tuple[float, float]:
    return round(start, 3), round(end, 3)
