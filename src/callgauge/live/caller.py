"""The caller: it times its moves from what it hears, as a person does."""

import asyncio
from collections.abc import Callable, Sequence

from callgauge.call import Span
from callgauge.call.spans import intersect, merge, total
from callgauge.live.agent_speech import is_ringing
from callgauge.live.clip import KEY_S, Clip
from callgauge.live.line import Line
from callgauge.live.transport import LineFault
from callgauge.messages import msg

# Bots pause up to 1.3 s between their own sentences, so only a longer silence ends a turn.
SETTLE_S = 1.5
# An agent that has not greeted by now is waiting for the caller to begin.
GREETING_WAIT_S = 6.0
# Real bots have been heard to take 16 s, and a slow reply must not be mistaken for none.
REPLY_WAIT_S = 18.0
# Even a legal notice is over by now.
TURN_LIMIT_S = 60.0
# Britain's rings are the shortest, at 0.4 s.
_SHORTEST_RING_S = 0.35
_POLL_S = 0.08
# The agent is still in mid-word if it was heard this recently.
_SPEAKING_S = 0.04

Preamble = Sequence[Clip | str]
"""What gets a caller past a menu or a login: lines to say, and strings of keys to press."""


class Caller:
    """Every wait is bounded, and every time is in seconds on the call's clock.

    Args:
        poll_s: How often it listens. Less often costs less, and makes its moves later.

    Attributes:
        greeted: Whether `open` heard a greeting.
    """

    def __init__(self, line: Line, poll_s: float = _POLL_S) -> None:
        self.line, self._poll_s = line, poll_s
        self.greeted = False

    async def until(self, at_s: float) -> None:
        await asyncio.sleep(at_s - self.line.now)

    async def say(self, clip: Clip, after_s: float = 0.0) -> Span:
        """Play a clip to its end."""
        span = self.line.queue(clip, after_s)
        await self.until(span.end)
        return span

    async def press(self, keys: str) -> None:
        for key in keys:
            await self.until((await self.line.press(key)).end + KEY_S)

    async def open(self, preamble: Preamble = ()) -> None:
        """Wait out any ringing and the greeting, then each step of the preamble and its reply."""
        turn = await self.hear_turn(0.0, GREETING_WAIT_S)
        while turn and self._rang():
            _check_ringing(turn.end)
            turn = await self.hear_turn(turn.end, GREETING_WAIT_S)
        self.greeted = turn is not None
        for step in preamble:
            await (self.press(step) if isinstance(step, str) else self.say(step))
            await self.hear_turn(self.line.now, GREETING_WAIT_S)

    async def hear_greeting(self, wait_s: float = GREETING_WAIT_S) -> float | None:
        """Wait out any ringing, and return when the greeting began, while it still goes on."""
        since_s = 0.0
        while (start := await self.hear_start(since_s, wait_s)) is not None:
            await self.until(start + _SHORTEST_RING_S + 2 * _POLL_S)
            if not self._rang():
                break
            await self.wait(lambda: not self.is_speaking(), TURN_LIMIT_S + 1)
            _check_ringing(since_s := self.line.listen().until)
            wait_s = GREETING_WAIT_S
        return start

    def speech_since(self, since_s: float) -> list[Span]:
        """The agent's speech that ended after `since_s`."""
        return [span for span in self.line.listen().speech if span.end > since_s]

    async def hear_start(self, since_s: float, wait_s: float = REPLY_WAIT_S) -> float | None:
        """Wait for the agent to speak after `since_s`, and return when it began, if it did."""
        await self.wait(lambda: bool(self.speech_since(since_s)), since_s + wait_s)
        heard = self.speech_since(since_s)
        return heard[0].start if heard else None

    async def hear_end(self) -> None:
        """Wait until the agent has given up the floor.

        Raises:
            LineFault: It never does.
        """
        await self.wait(self.is_settled, float("inf"))

    async def hear_turn(self, since_s: float, wait_s: float = REPLY_WAIT_S) -> Span | None:
        """Wait for the agent's next turn to start and to end; None if it takes none."""
        start = await self.hear_start(since_s, wait_s)
        if start is None:
            return None
        await self.hear_end()
        return Span(start, self.speech_since(since_s)[-1].end)

    async def hear_talking(self, since_s: float, for_s: float, patience_s: float) -> bool:
        """Wait until the agent is in mid-speech, `for_s` into a turn; False if it never is.

        A turn too short for that, such as "one moment", is let pass, and the next one is awaited
        for `patience_s`.
        """

        def talking() -> bool:
            last = merge(self.speech_since(since_s), SETTLE_S)[-1]
            return last.end - max(last.start, since_s) >= for_s and self.is_speaking()

        start = await self.hear_start(since_s)
        if start is None:
            return False
        return await self.wait(talking, max(start, since_s) + for_s + patience_s)

    async def hear_more(self, for_s: float) -> bool:
        """Wait until the agent is in mid-speech, `for_s` of speech on; False if its turn ends."""
        ahead = [Span(self.line.listen().until, float("inf"))]

        def enough() -> bool:
            spoken_s = total(intersect(self.speech_since(0.0), ahead))
            return spoken_s >= for_s and self.is_speaking()

        await self.wait(lambda: enough() or self.is_settled(), float("inf"))
        return enough()

    def _rang(self) -> bool:
        last = self.line.listen().speech[-1]
        return last.length >= _SHORTEST_RING_S and is_ringing(*self.line.heard_sound(last))

    def is_speaking(self) -> bool:
        """Whether the agent, which has been heard, is in mid-word."""
        vad = self.line.listen()
        return vad.speech[-1].end > vad.until - _SPEAKING_S

    def is_settled(self) -> bool:
        """Whether the agent has given up the floor."""
        vad = self.line.listen()
        if not vad.speech:
            return True
        turn = merge(vad.speech, SETTLE_S)[-1]
        if turn.length > TURN_LIMIT_S:
            raise LineFault(msg("the agent did not stop talking within {most:g} s", TURN_LIMIT_S))
        return vad.until - turn.end >= SETTLE_S

    async def wait(self, done: Callable[[], object], deadline_s: float) -> bool:
        """Wait until `done`; False if the deadline comes first."""
        while not done():
            if self.line.now >= deadline_s:
                return False
            await asyncio.sleep(self._poll_s)
        return True


def _check_ringing(at_s: float) -> None:
    if at_s >= TURN_LIMIT_S:
        raise LineFault(msg("the line was still ringing after {most:g} s", TURN_LIMIT_S))
