"""Holding a task's conversation over the line, as a person does."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeVar

from callgauge.call import Language, Span, Word
from callgauge.customer import Move, Simulator
from callgauge.customer.habits import Habits, Piece, pieces
from callgauge.customer.wording import stock
from callgauge.degrade import Degradation, respeak
from callgauge.errors import CallgaugeError
from callgauge.grading.passages import overlap
from callgauge.language.phrases import load_phrases
from callgauge.live.caller import GREETING_WAIT_S, Caller, Preamble
from callgauge.live.clip import Clip
from callgauge.live.conditions import Conditions
from callgauge.live.line import Line
from callgauge.live.recording import Recording
from callgauge.live.transport import LineFault
from callgauge.speech.recognition import RecognizerSpec, recognize
from callgauge.speech.synthesis import VoiceSpec, open_voice
from callgauge.suites.calling import digest
from callgauge.suites.tasks.trial import Conversation
from callgauge.timing.thresholds import Thresholds
from callgauge.trials.faults import UnscoredError

T = TypeVar("T")

LIMITS = Thresholds()
# A call that has lasted this long is going nowhere; the line's own limit lies beyond it.
MAX_CALL_S = 600.0
# The caller waits this long for the real answer after "one moment", and for the agent to close.
_AFTER_FILLER_S = 15.0
_ACKNOWLEDGEMENTS = 3
# The share of their speed that a caller gives up, each of the first two times that they repeat.
_SLOWER = 0.1
# A stream is buffered by less than this. With more queued, it is known when the turn will end,
# and the caller makes no sound so near to it that the end could be taken for a stop.
_STREAM_S = 0.3
_MARGIN_S = 0.5
# How often the caller looks for new words of the agent's to think about, while it speaks.
_THINK_AHEAD_S = 0.2
# A line that is no later than this has kept nobody waiting.
_GRACE_S = 0.2
# The share of its letters that a prompt has in common with the turn that it repeats.
_REPEATED = 0.8


def spoken_lines(simulators: Iterable[Simulator]) -> dict[str, str]:
    """All that customers with recorded voices can say, each under the name of its recording."""
    texts = (
        piece.text
        for simulator in simulators
        for line in simulator.lines()
        for slip in (False, True)
        for piece in pieces(line, simulator.scenario.language, 0.0, slip)
    )
    return {f"line-{digest(text)[:6]}": text for text in texts}


class CustomerTts:
    """The customer's voice. Each line is made once a run."""

    def __init__(self, spec: VoiceSpec, language: Language, lines: dict[str, str], rate: int):
        self._voice, self._rate = open_voice(spec, language, lines), rate
        self._clips: dict[tuple[str, int], Clip] = {}
        self.name = self._voice.name

    def clip(self, text: str, repeats: int = 0) -> Clip:
        """A line that has had to be repeated is said more slowly. It blocks, the first time."""
        if (text, repeats) not in self._clips:
            if repeats:
                slower = Degradation.parse(f"speed={1 - _SLOWER * min(repeats, 2):g}")
                sound = respeak(self.clip(text).samples, self._rate, slower)
            else:
                sound = self._voice.say(text, self._rate)
            self._clips[text, repeats] = Clip.of(sound, self._rate, text, fluent=True)
        return self._clips[text, repeats]

    def has(self, text: str, repeats: int) -> bool:
        return (text, repeats) in self._clips


@dataclass
class PhoneCall:
    """The caller's side of one call; `converse` is its script.

    Attributes:
        whole_texts: Whether the agent reports its text ahead of its sound, so that a part of it
            may never be heard.
        at_once: Whether slow work may stop the loop, as on the virtual clock, where it then
            takes no time.
        began: When each turn began.
        slip: The turn in which the caller slipped on a number, and its words as spoken.
        asides: When the caller spoke over the agent.
        interrupted_s: When the caller broke in.
        kept_waiting: Each time that the agent spoke up or hung up while the customer was still
            thinking: from the end of its turn to the customer's line.
        transcribed: The agent's words, where they had to be recognised.
    """

    conversation: Conversation
    habits: Habits
    language: Language
    tts: CustomerTts
    stt: RecognizerSpec
    preamble: Preamble
    conditions: Conditions | None
    whole_texts: bool
    at_once: bool
    began: list[float] = field(default_factory=lambda: [0.0])
    slip: tuple[int, str] | None = None
    asides: list[float] = field(default_factory=list)
    interrupted_s: float | None = None
    kept_waiting: list[Span] = field(default_factory=list)
    transcribed: list[Word] = field(default_factory=list)
    unscored: UnscoredError | None = None
    line: Line | None = None
    _gave_number: bool = False
    _streams: bool = True
    _texts_taken: int = 0
    _heard_until: float = 0.0
    _due_s: float | None = None
    _ahead: tuple[str, asyncio.Future[None]] | None = None

    async def converse(self, line: Line) -> None:
        self.line, caller, talk = line, Caller(line), self.conversation
        if self.conditions:
            self.conditions.apply(line)
        try:
            await caller.open(self.preamble)
            self._due_s = line.now
            await self.take_words()
            while line.now < MAX_CALL_S and (move := talk.begin(await self._think(caller))):
                await self._answer(caller, await self._say(caller, move))
            if line.now >= MAX_CALL_S:
                talk.runaway = "too_long"
        except UnscoredError as error:
            self.unscored = error
        except LineFault:
            line.listen()  # Garbled audio is the line's fault, and is raised again here.
            talk.runaway = "endless_talk"
        finally:
            if self._ahead:
                self._ahead[1].cancel()
            if self._is_late(line.now):
                self.kept_waiting.append(Span(self._heard_until, line.now))

    async def take_words(self) -> str:
        """Add what the agent has said since the last time to its answer, and return it."""
        assert self.line
        recording, over = self.line.recording, bool(self.line.recording.duration_s)
        speech = recording.agent_sound if over else self.line.listen().speech
        new = [span for span in speech if span.end > self._heard_until]
        text, self._texts_taken = " ".join(self._reported(recording)), len(recording.said)
        if new and not recording.said:
            span = Span(max(new[0].start, self._heard_until), new[-1].end)
            sound = self.line.heard_sound(span)
            text = await self._slowly(
                lambda: recognize(*sound, self.stt.load(), self.language).text
            )
            self.transcribed.append(Word(*span, text))
        self._heard_until = new[-1].end if new else self._heard_until
        self.conversation.hear(text)
        return text

    def _reported(self, recording: Recording) -> Iterator[str]:
        """The agent's new texts, less what it cut off for anything but the caller's breaking in."""
        first = self._texts_taken
        for place, (start, text) in enumerate(recording.said[first:], first):
            cut = next((cut for cut in recording.cuts if cut.said > place), None)
            if cut and self.whole_texts and not self._broke_in_at(cut.span.start):
                end = recording.said[place + 1].at_s if place + 1 < cut.said else cut.span.end
                words = text.split()
                share = max(cut.span.start - start, 0) / max(end - start, 1e-3)
                text = " ".join(words[: round(share * len(words))])
            if text:
                yield text

    def broke_off(self, recording: Recording) -> bool:
        """Whether the agent cut off its own speech when the caller had not broken in."""
        return any(not self._broke_in_at(cut.span.start) for cut in recording.cuts)

    def _broke_in_at(self, at_s: float) -> bool:
        since_s = -1 if self.interrupted_s is None else at_s - self.interrupted_s
        return 0 <= since_s <= 2 * LIMITS.yield_s

    async def _hear_out(self, caller: Caller, since_s: float) -> None:
        """Wait for the agent's turn to end, and think meanwhile about the words that it reports."""

        async def listen() -> None:
            await self._react(caller, since_s)
            await caller.hear_end()

        ended = asyncio.ensure_future(listen())
        try:
            while not (self.at_once or ended.done()):
                more = " ".join(self._reported(caller.line.recording))
                is_free = not self._ahead or (self._ahead[1].done() and self._ahead[0] != more)
                if more and is_free:
                    self._ahead = more, asyncio.ensure_future(self._prepare(more))
                await asyncio.wait([ended], timeout=_THINK_AHEAD_S)
            await ended
        finally:
            ended.cancel()

    async def _prepare(self, more: str) -> None:
        """Understand and voice the likely reply now, so that both are at hand when it is due."""
        with suppress(UnscoredError):  # If it lasts, it is met again when the line is due.
            await self._line(more)

    async def _line(self, more: str = "") -> Move | None:
        move = await self._slowly(self.conversation.thought(more))
        if move:
            for piece in self._pieces(move)[0]:
                await self._clip(piece.text, self._repeats(move))
        return move

    async def _think(self, caller: Caller) -> Move | None:
        """The next line, ready to say. If the agent speaks up meanwhile, it is heard out first."""
        heard_until = self._heard_until
        if self._ahead:
            await self._ahead[1]
        self._ahead = None
        move = await self._line()
        if not self.at_once and (spoke := caller.speech_since(heard_until)):
            is_ours = self._is_late(spoke[0].start)
            await caller.hear_end()
            # A prompt to go on changes nothing, but the rest of an answer may.
            earlier = self.conversation.turns[-1].answer
            if not _is_prompt(await self.take_words(), earlier):
                move = await self._line()
            if is_ours:
                self.kept_waiting.append(Span(heard_until, caller.line.now))
        self._due_s = None
        return move

    def _is_late(self, at_s: float) -> bool:
        """Whether, by then, the customer would have been speaking if thinking took no time."""
        return not self.at_once and self._due_s is not None and at_s > self._due_s + _GRACE_S

    async def _say(self, caller: Caller, move: Move) -> float:
        """Say a line to its end, whatever the agent does meanwhile; return when that was."""
        said, slips = self._pieces(move)
        self._gave_number |= len(said) > len(move.sentences)
        if slips:
            self.slip = len(self.began), " ".join(piece.text for piece in said)
        repeats = self._repeats(move, besides=1)
        clips = [await self._clip(piece.text, repeats) for piece in said]
        self.began.append(caller.line.now)
        for n, (piece, clip) in enumerate(zip(said, clips, strict=True)):
            span = caller.line.queue(clip, piece.after_s if n else 0.0)
        await caller.until(span.end)
        return span.end

    def _repeats(self, move: Move, besides: int = 0) -> int:
        """How often a detail has been given before, `besides` this time."""
        times = sum(turn.move == move for turn in self.conversation.turns)
        return times - besides if move.details else 0

    def _pieces(self, move: Move) -> tuple[list[Piece], bool]:
        """The line as it is said, and whether it slips, as on the call's first long number."""
        said: list[Piece] = []
        slips, gave_number = False, self._gave_number
        for part in move.sentences:
            plain = pieces(part, self.language, self.habits.pause_s, False)
            may_slip = self.habits.slips and not gave_number
            spoken = pieces(part, self.language, self.habits.pause_s, may_slip)
            gave_number |= len(spoken) > 1
            slips |= spoken != plain
            said += spoken
        return said, slips

    async def _answer(self, caller: Caller, since_s: float) -> None:
        """Hear the agent out. A mere "one moment" is waited on, and silence is not."""
        wait_s = self.habits.wait_s
        for _ in range(3):
            if await caller.hear_start(since_s, wait_s) is None:
                await self.take_words()
                return
            await self._hear_out(caller, since_s)
            self._due_s = caller.line.now
            if not load_phrases().is_filler(await self.take_words()):
                return
            since_s, wait_s, self._due_s = caller.line.now, _AFTER_FILLER_S, None

    async def _react(self, caller: Caller, since_s: float) -> None:
        """Acknowledge a turn that goes on, and break into one that goes on too long."""
        habits = self.habits
        self._streams &= caller.line.queued_s <= _STREAM_S
        may_acknowledge = habits.acknowledge_s and len(self.asides) < _ACKNOWLEDGEMENTS
        if may_acknowledge and await self._talking(caller, since_s, habits.acknowledge_s):
            said = await self._aside(caller, "backchannel")
            await caller.until(said.end + LIMITS.false_barge_in_s)
        if self.interrupted_s is None and await self._talking(caller, since_s, habits.break_in_s):
            said = await self._aside(caller, "interruption")
            self.interrupted_s = said.start
            await caller.until(max(said.end, said.start + LIMITS.yield_s) + _MARGIN_S)
            if not caller.speech_since(said.end):  # It stopped, and owes a reply.
                await caller.hear_start(said.end, GREETING_WAIT_S)

    async def _aside(self, caller: Caller, name: str) -> Span:
        clip = await self._clip(stock(name, self.language))
        self.asides.append(caller.line.now)
        return await caller.say(clip)

    async def _talking(self, caller: Caller, since_s: float, into_s: float | None) -> bool:
        if into_s is None or not await caller.hear_talking(since_s, into_s, _MARGIN_S):
            return False
        return self._streams or caller.line.queued_s > LIMITS.yield_s + _MARGIN_S

    async def _clip(self, text: str, repeats: int = 0) -> Clip:
        if self.tts.has(text, repeats):
            return self.tts.clip(text, repeats)
        return await self._slowly(lambda: self.tts.clip(text, repeats))

    async def _slowly(self, work: Callable[[], T]) -> T:
        try:
            return work() if self.at_once else await asyncio.to_thread(work)
        except UnscoredError:
            raise
        except CallgaugeError as error:
            raise UnscoredError("simulator", error) from error


def _is_prompt(text: str, earlier: str) -> bool:
    """Whether `text` asks if anyone is there, or only says the `earlier` words again."""
    return not text or load_phrases().is_hello(text) or overlap(text, earlier) > _REPEATED
