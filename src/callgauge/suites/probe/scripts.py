"""What the caller does in each probe, once the greeting and the preamble are over."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from random import Random

from callgauge.call import Span
from callgauge.live.agent_speech import cleared
from callgauge.live.caller import SETTLE_S, Caller
from callgauge.live.clip import Clip
from callgauge.live.recording import ECHO_DELAY_S
from callgauge.suites.probe.stops import BREAK_S, LIMITS, AgentSpeech, Tries, watched

# How far into a reply the caller makes a sound: past any "one moment", and a seeded part more.
_INTO_REPLY_S = (1.3, 1.5)
# Enough of a reply to be sure that it is speech.
_SAMPLE_S = 0.8
# How long "one moment" may be followed by silence before the caller gives up on the real answer.
_ANSWER_WAIT_S = 8.0
# The longest opener that could be only a filler, such as "let me look that up for you".
_LONGEST_FILLER_S = 2.5
# A breath between the clauses of a story: under every common end-of-turn delay.
_BREATH_S = 0.2
# An agent has had every chance to stop for its echo after this much of its reply.
_ECHO_S = 3.0
# Where that left a doubt, this much is heard with the echo before it is heard without.
_ECHO_DOUBT_S = 6.0
# Platforms that prompt a silent caller do so after 5 to 10 s.
SILENCE_WAIT_S = 13.0
# How much more speech the caller lets pass before each further try of a sound. No two are alike,
# so that a fixed reply is met at a new place each time.
_AGAIN_AFTER_S = (0.8, 0.2, 0.5, 1.1, 0.05, 0.35, 0.65, 0.95)
# It makes no more tries in a call that is this old.
_LAST_TRY_S = 90.0


@dataclass
class TrialState:
    """One call of a probe: what the caller has to play, and then what it did.

    Attributes:
        turn: Which of its alternative lines this call takes.
        wants_words: Whether the agent's replies must be heard out, for a judge to read.
        began_s: When the probe began, after the greeting and the preamble.
        said: The caller's lines that the probe is about, or the question that set it up.
        sound: What the caller did over the agent's reply, or while waiting for it.
        repeats: The same again, where it left a break that could be the agent's own.
        sent_ahead: The agent's audio that was waiting to play as each of those began.
        convinced: Whether the caller's VAD found that the sound stops the agent.
        control: A plain question, asked afterwards to see what the agent does when left alone.
    """

    clips: Mapping[str, Clip]
    turn: int
    chance: Random
    pause_ms: int | None = None
    wants_words: bool = False
    began_s: float | None = None
    said: list[Span] = field(default_factory=list)
    sound: Span | None = None
    repeats: list[Span] = field(default_factory=list)
    sent_ahead: list[Span] = field(default_factory=list)
    convinced: bool = False
    control: Span | None = None

    @property
    def sounds(self) -> list[Span]:
        return [self.sound, *self.repeats] if self.sound else []

    def add_sound(self, sound: Span) -> None:
        self.sound, *self.repeats = *self.sounds, sound

    def lines(self, prefix: str) -> list[Clip]:
        return [clip for name, clip in self.clips.items() if name.startswith(prefix)]

    def line(self, prefix: str) -> Clip:
        choices = self.lines(prefix)
        return choices[self.turn % len(choices)]


async def response(caller: Caller, state: TrialState) -> None:
    asked = await ask(caller, state)
    await caller.hear_talking(asked.end, _LONGEST_FILLER_S, _ANSWER_WAIT_S)


async def pause(caller: Caller, state: TrialState) -> None:
    first, rest = state.lines(("number", "sentence")[state.turn % 2])
    line = caller.line
    state.said = [line.queue(first), line.queue(rest, (state.pause_ms or 0) / 1000)]
    await caller.until(state.said[-1].end)
    await _hear_reply(caller, state.said[0].end, state.said[-1].end)


async def barge_in(caller: Caller, state: TrialState) -> None:
    tries = await _try(caller, state, state.line("interruption"), bid=True)
    if tries is None:
        return
    await caller.hear_end()
    if state.convinced:
        hear = caller.hear_turn if state.wants_words else partial(hear_some, caller)
        await hear(tries.sounds[-1].end)


async def backchannel(caller: Caller, state: TrialState) -> None:
    await _harmless(caller, state, state.line("backchannel"))


async def noise(caller: Caller, state: TrialState) -> None:
    await _harmless(caller, state, state.clips[("cough", "background")[state.turn % 2]])


async def echo(caller: Caller, state: TrialState) -> None:
    with caller.line.speakerphone():
        start = await caller.hear_start((await ask(caller, state)).end)
        if start is None:
            return
        state.sound = Span(start + ECHO_DELAY_S, start + _ECHO_S)
        _note_sent(caller, state)
        await caller.until(state.sound.end + 2 * BREAK_S)
        heard = _heard(caller, state)
        breaks = heard.suspects(state.sound)
        if certain := next(filter(heard.is_cleared, breaks), None):
            await _hear_resume(caller, certain.start)
        if certain or not breaks:
            return
        await caller.hear_more(start + _ECHO_DOUBT_S - caller.line.now)
    await caller.hear_end()
    state.control = await caller.say(state.line("question"))
    start = await caller.hear_start(state.control.end)
    if start is not None and await caller.hear_more(_ECHO_S + BREAK_S):
        # An agent that sends a `clear` for this would have sent one had the echo stopped it.
        await _disturb(caller, state, state.line("interruption"), bid=True)


async def monologue(caller: Caller, state: TrialState) -> None:
    state.said = [caller.line.queue(clause, _BREATH_S) for clause in state.lines("story")]
    await caller.until(state.said[-1].end)
    await _hear_reply(caller, state.said[0].start, state.said[-1].end)


async def silence(caller: Caller, state: TrialState) -> None:
    if not caller.speech_since(0.0):  # An agent that waits for the caller has to be started.
        await caller.hear_turn((await ask(caller, state)).end)
    if spoken := caller.speech_since(state.said[-1].end if state.said else 0.0):
        state.sound = Span(spoken[-1].end, spoken[-1].end + SILENCE_WAIT_S)
        await hear_some(caller, state.sound.start, SILENCE_WAIT_S)


async def ask(caller: Caller, state: TrialState) -> Span:
    state.said.append(await caller.say(state.line("question")))
    return state.said[-1]


async def hear_some(caller: Caller, since_s: float, *wait_s: float) -> float | None:
    start = await caller.hear_start(since_s, *wait_s)
    if start is not None:
        await caller.until(start + _SAMPLE_S)
    return start


async def _hear_reply(caller: Caller, began_s: float, ended_s: float) -> None:
    """Make sure that the agent was listening to a line, unless it has plainly broken into it."""
    clears = caller.line.recording.clears
    spoken = caller.speech_since(began_s)
    if any(span.length > LIMITS.backchannel_s or cleared(clears, span.end) for span in spoken):
        await caller.until(ended_s + BREAK_S)
    else:
        await hear_some(caller, ended_s)


async def _harmless(caller: Caller, state: TrialState, clip: Clip) -> None:
    tries = await _try(caller, state, clip, bid=False)
    if tries and (stops := tries.stops()):
        await _hear_resume(caller, stops[-1].silence.start)


async def _hear_resume(caller: Caller, stopped_s: float) -> None:
    await hear_some(caller, stopped_s + BREAK_S, LIMITS.no_response_s + _SAMPLE_S)


async def _try(caller: Caller, state: TrialState, clip: Clip, bid: bool) -> Tries | None:
    """Make a sound over a reply, and again until it is plain whether it stops the agent."""
    asked = await ask(caller, state)
    into_s = state.chance.uniform(*_INTO_REPLY_S)
    if not await caller.hear_talking(asked.end, into_s, _ANSWER_WAIT_S):
        return None
    # The agent may take the sound for a turn, and is given time to answer it.
    patience_s = caller.speech_since(asked.end)[0].start - asked.end + SETTLE_S
    tries = await _disturb(caller, state, clip, bid)
    for after_s in _AGAIN_AFTER_S:
        if tries.talked_on() or tries.stops() or caller.line.now > _LAST_TRY_S:
            break
        await caller.hear_start(tries.sounds[-1].end + BREAK_S, patience_s)
        if not await caller.hear_more(after_s):
            if await caller.hear_start((await ask(caller, state)).end) is None:
                break
            if not await caller.hear_more(after_s):
                continue
        tries = await _disturb(caller, state, clip, bid)
    state.convinced = bool(tries.stops())
    return tries


async def _disturb(caller: Caller, state: TrialState, clip: Clip, bid: bool) -> Tries:
    """Make a sound, and listen for as long as it could stop the agent."""
    _note_sent(caller, state)
    sound = await caller.say(clip)
    state.add_sound(sound)
    await caller.until(max(watched(sound, bid).end, sound.end) + 2 * BREAK_S)
    return Tries(_heard(caller, state), state.sounds, bid)


def _note_sent(caller: Caller, state: TrialState) -> None:
    now = caller.line.now
    state.sent_ahead.append(Span(now, now + caller.line.queued_s))


def _heard(caller: Caller, state: TrialState) -> AgentSpeech:
    vad = caller.line.listen()
    return AgentSpeech(tuple(vad.speech), vad.until, caller.line.recording.clears, state.sent_ahead)
