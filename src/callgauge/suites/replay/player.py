"""Playing a script: each of the customer's moves waits for what it waited for in the original."""

from collections.abc import Sequence
from contextlib import ExitStack
from math import inf

import numpy as np

from callgauge.call import Samples, Span
from callgauge.call.spans import merge
from callgauge.language.phrases import load_phrases
from callgauge.live import line as phone
from callgauge.live.caller import GREETING_WAIT_S, REPLY_WAIT_S, SETTLE_S, Caller, Preamble
from callgauge.live.transport import LineFault
from callgauge.suites.replay.script import LIMITS, Line, Script, Turn
from callgauge.suites.replay.sound import Sounds

# The agent gets this much longer than the original took, to go on after a silence of its own.
_SLACK_S = 2.5


class Player:
    """The caller's side of one call; `play` is its script.

    Attributes:
        played: When each line that was played is heard, by its number.
        finished: Whether every line has had its chance.
    """

    def __init__(self, script: Script, sounds: Sounds, preamble: Preamble) -> None:
        self._script, self._sounds, self._preamble = script, sounds, preamble
        self.played: dict[int, Span] = {}
        self.finished = False
        # The move that awaits a reply: in this call, and where it ended in the original.
        self._asked: Span | None = None
        self._asked_s = 0.0
        # The original turn that the agent has come to, and when its own began, if it has one.
        self._turn = -1
        self._began_s: float | None = None
        self._greeted = False
        self._bed_at = 0

    async def play(self, line: phone.Line) -> None:
        self._caller = Caller(line)
        with ExitStack() as stack:
            if self._script.speakerphone:
                stack.enter_context(line.speakerphone())
            if len(self._sounds.background):
                line.effects.insert(0, self._background)
            if self._preamble:
                await self._caller.open(self._preamble)
                self._greeted = True
            try:
                await self._converse()
            except LineFault:
                line.listen()  # Garbled audio is the line's fault, and is raised again here.

    async def _converse(self) -> None:
        """Raises `LineFault` if the agent never stops talking, which is its own doing."""
        lines = self._script.customer
        for move in self._script.moves():
            aside = all(lines[number].aside for number in move)
            if await self._cue(lines[move[0]], aside):
                await self._say(move, aside)
        self.finished = True
        await self._finish()

    def _background(self, frame: Samples) -> Samples:
        """A line carries its own background, so only silence is filled."""
        at, self._bed_at = self._bed_at, self._bed_at + len(frame)
        if frame.any():
            return frame
        return self._sounds.background.take(np.arange(at, self._bed_at), mode="wrap")

    async def _say(self, move: Sequence[int], aside: bool) -> None:
        caller, lines, before = self._caller, self._script.customer, None
        for number in move:
            line, clip = lines[number], self._sounds.clips[number]
            pause_s = max(line.start - before.end, 0.0) if before else 0.0
            if isinstance(clip, str):  # Keys go their own way, and cannot be queued.
                await caller.until(self.played[number - 1].end + pause_s if before else 0.0)
                began_s = caller.line.now
                await caller.press(clip)
                self.played[number] = Span(began_s, caller.line.now)
            else:
                self.played[number] = caller.line.queue(clip, pause_s)
            before = line
        await caller.until(self.played[move[-1]].end)
        if not aside:
            last = max(number for number in move if not lines[number].aside)
            self._asked = Span(self.played[move[0]].start, self.played[last].end)
            self._asked_s = lines[last].end

    async def _cue(self, line: Line, aside: bool) -> bool:
        """Wait for a line's moment. False if this call has no place for it."""
        if line.cue in ("unanswered", "continues"):
            return await self._unanswered(line)
        await self._follow(line.start)
        before = [turn for turn in self._script.agent if turn.start < line.start]
        if line.cue == "over" and before:
            if await self._into(line.start - before[-1].start, before[-1]):
                return True
            if aside:
                return False
        await self._hear_out(before[-1] if before else None)
        if line.cue == "after" and before and (speech := self._caller.speech_since(0.0)):
            # If the agent speaks up again meanwhile, the customer lets it finish.
            await self._caller.hear_turn(speech[-1].end, line.start - before[-1].end)
        return True

    async def _unanswered(self, line: Line) -> bool:
        """Wait as long as the customer did. An agent that does speak needs no "hello?"."""
        waited_s, is_first = line.start - self._asked_s, not self.played
        if is_first and not self._greeted:
            self._greeted = True
            answered = await self._caller.hear_greeting(min(waited_s, GREETING_WAIT_S)) is not None
        else:
            answered = await self._reply(waited_s) is not None
        if answered and not is_first and load_phrases().is_hello(line.text):
            return False
        if answered:
            await self._hear_out(None)
        return True

    async def _follow(self, until_s: float, wait_s: float = REPLY_WAIT_S) -> None:
        """Wait for the agent to begin each turn that the original's had begun by `until_s`."""
        caller = self._caller
        turns = [turn for turn in self._script.agent if turn.start < until_s]
        if turns and not self._greeted:
            self._turn, self._began_s = 0, await caller.hear_greeting()
        self._greeted = True
        if asked := self._asked:
            self._began_s, self._asked = await self._reply(wait_s), None
            # An agent that talks on is still in the turn that the customer spoke over.
            talks_on = self._began_s is not None and self._began_s < asked.end
            earlier = sum(turn.start < self._asked_s for turn in turns)
            self._turn = min(earlier - talks_on, len(turns) - 1)
        while self._turn + 1 < len(turns):
            self._turn += 1
            if self._began_s is not None:
                await caller.hear_end()
                silence_s = turns[self._turn].start - turns[max(self._turn - 1, 0)].end
                self._began_s = await self._next_turn(min(silence_s + _SLACK_S, REPLY_WAIT_S))

    async def _reply(self, wait_s: float) -> float | None:
        """When the reply to the last move began. An agent that is only yielding has given none."""
        caller, asked = self._caller, self._asked
        if asked is None:
            return None

        def began() -> float | None:
            for start, end in merge(caller.speech_since(0.0), LIMITS.phrase_gap_s):
                yielded_s = max(asked.end, max(start, asked.start) + LIMITS.yield_s)
                if start >= asked.end or end > yielded_s:
                    return start
            return None

        await caller.wait(lambda: began() is not None, asked.end + wait_s)
        return began()

    async def _into(self, into_s: float, original: Turn) -> bool:
        """Wait until the agent is so far into its turn; False if the turn is shorter."""
        caller = self._caller
        while self._began_s is not None:
            if not await caller.wait(caller.is_settled, self._began_s + into_s - LIMITS.silence_s):
                await caller.until(self._began_s + into_s)
                last_s = caller.speech_since(0.0)[-1].end
                if caller.line.now - last_s <= LIMITS.silence_s:
                    return True
                # It is between two sentences, or has finished.
                if await self._next_turn(SETTLE_S) is not None:
                    return True
            self._began_s = await self._real_answer(original)
        return False

    async def _hear_out(self, original: Turn | None) -> None:
        await self._caller.hear_end()
        if await self._real_answer(original) is not None:
            await self._caller.hear_end()

    async def _real_answer(self, original: Turn | None) -> float | None:
        """If the agent has said only "one moment", wait for what it then says."""
        speech = self._caller.speech_since(max(self.played.values(), default=Span(0, 0)).end)
        if not speech:
            return None
        last, is_filler = merge(speech, SETTLE_S)[-1], load_phrases().is_filler
        if texts := self._caller.line.recording.said:
            is_waited_on = original and is_filler(original.text)
            stalling = is_filler(texts[-1].text) and not is_waited_on
            return await self._next_turn(REPLY_WAIT_S) if stalling else None
        longer = original is not None and original.end - original.start > 2 * LIMITS.filler_s
        if longer and last.length <= LIMITS.filler_s:
            return await self._next_turn(GREETING_WAIT_S)
        return None

    async def _next_turn(self, wait_s: float) -> float | None:
        """When the agent speaks again, within `wait_s` of its last sound."""
        return await self._caller.hear_start(self._caller.speech_since(0.0)[-1].end, wait_s)

    async def _finish(self) -> None:
        """Hear the last reply, and enough of the silence after it to judge how it ended."""
        script, caller = self._script, self._caller
        is_owed = any(each.end > self._asked_s for each in (*script.agent, *script.faults))
        is_goodbye = load_phrases().is_goodbye(script.customer[-1].text)
        await self._follow(inf, REPLY_WAIT_S if is_owed and not is_goodbye else _SLACK_S)
        await self._hear_out(script.agent[-1] if script.agent else None)
        if speech := caller.speech_since(0.0):
            await caller.hear_turn(speech[-1].end, LIMITS.no_response_s + LIMITS.silence_s)
