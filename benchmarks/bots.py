"""An in-process agent whose delays and faults are settings, for tests and benchmarks.

Its address is `python:benchmarks.bots:Bot?endpoint_s=0.8`. It hears by loudness alone, and times
every move from the arrival of a frame, so that the right measurement is known:

- response latency is `endpoint_s + think_s`;
- time to stop is `barge_in_s + stop_s`, where `barge_in_s` is a few whole frames and `echo_db`
  is as low as `hearing_db`.

With `paced` on, each move waits for the next of its own frames, up to 20 ms.
"""

import asyncio
from dataclasses import dataclass, fields
from functools import cache
from random import Random

import numpy as np

from callgauge.live.transport import FRAME_S
from callgauge.speech.synthesis.recordings import recorded
from callgauge.suites.probe.lines import READY_MADE

# Speech within this of its own mean level, in frames of 5 ms, is dense enough to stop anywhere.
DENSE_DB = 14


@cache
def _voice(rate):
    size = rate // 200
    story = np.concatenate([recorded(READY_MADE / f"story_{n}.opus", rate) for n in (3, 2, 1, 4)])
    frames = story[: len(story) // size * size].reshape(-1, size)
    power = np.square(frames).mean(axis=1)
    return frames[power > power.mean() * 10 ** (-DENSE_DB / 10)].ravel()


@cache
def speech(seconds, rate=8000):
    """Real speech with its silences taken out, so that it sounds from first sample to last."""
    return np.resize(_voice(rate), round(seconds * rate))


@cache
def sentence(seconds, rate=8000):
    """The same, dying away at its end as a finished sentence does."""
    samples = speech(seconds, rate).copy()
    samples[-rate // 10 :] *= np.geomspace(1, 0.05, rate // 10, dtype=np.float32)
    return samples


def _faded_in(samples, rate):
    """`speech` begins in mid-vowel, as a clipped greeting does. A whole one takes a moment."""
    return samples * np.geomspace(0.1, 1, rate // 40, dtype=np.float32).take(
        np.arange(len(samples)), mode="clip"
    )


@dataclass
class Bot:
    """By default, an agent that passes every probe but `speech`, since it breaks off in mid-word.

    Attributes:
        endpoint_s: The silence that ends the caller's turn.
        think_s: The further wait before the reply, which the caller's speaking cancels.
        barge_in_s: How long a sound over its own speech must last to stop it.
        stop_s: The further wait before it does.
        min_speech_s: A turn with less sound than this is not heard.
        hearing_db: The level in dBFS under which it hears nothing.
        echo_db: The same while it speaks; higher, so that it does not hear itself.
        sentence_gap_s: Splits the greeting and each reply into sentences this far apart.
        filler_s: If set, it says "one moment" and answers this much later.
        prompt_s: After this much silence it prompts the caller.
        clears: Whether it drops its queued audio on stopping, or merely stops sending.
        paced: Whether it sends a frame every 20 ms, silence too, or each reply at once.
    """

    endpoint_s: float = 0.8
    think_s: float = 0.1
    barge_in_s: float = 0.9
    stop_s: float = 0.0
    min_speech_s: float = 0.0
    hearing_db: float = -60.0
    echo_db: float = -30.0
    greeting_s: float = 2.0
    reply_s: float = 5.0
    sentence_gap_s: float = 0.0
    filler_s: float = 0.0
    prompt_s: float = 7.0
    clears: bool = True
    paced: bool = False
    rate: int = 8000

    def __post_init__(self):
        for field in fields(self):  # Options in an address are strings.
            setattr(self, field.name, field.type(float(getattr(self, field.name))))
        self._reply = self._turn(self.reply_s)
        if self.filler_s:
            wait = np.zeros(round(self.filler_s * self.rate), np.float32)
            self._reply = np.concatenate([sentence(0.8, self.rate), wait, self._reply])
        self._unsent = self._reply[:0]
        self._timer = None

    def _turn(self, seconds):
        if not self.sentence_gap_s:
            return speech(seconds, self.rate)
        gap = np.zeros(round(self.sentence_gap_s * self.rate), np.float32)
        one = np.concatenate([gap, sentence(1.8, self.rate)])
        return np.tile(one, max(2, round(seconds / 1.8)))[len(gap) :]

    async def answer(self, phone):
        self._phone, self._loop = phone, asyncio.get_running_loop()
        self._ends_at = 0.0
        self._say(_faded_in(self._turn(self.greeting_s), self.rate))
        pacer = asyncio.ensure_future(self._pace() if self.paced else asyncio.sleep(0))
        try:
            await self._listen()
        finally:
            pacer.cancel()
            self._after(None, None)

    async def _listen(self):
        heard_s, began, last, interrupted = 0.0, 0.0, -np.inf, False
        async for frame in self._phone:
            now = self._phone.now
            speaking = now < self._ends_at and not interrupted
            level = 10 * np.log10(frame @ frame / len(frame) + 1e-12)
            if level <= (max(self.echo_db, self.hearing_db) if speaking else self.hearing_db):
                continue
            if now - last > (0.45 if speaking else self.endpoint_s):
                heard_s, began, interrupted = 0.0, now - FRAME_S, False
                speaking = now < self._ends_at
            heard_s, last = heard_s + FRAME_S, now
            if speaking and now - began >= self.barge_in_s - FRAME_S / 2:
                interrupted = True
                self._loop.call_later(self.stop_s, self._stop)
            if (interrupted or not speaking) and heard_s >= self.min_speech_s:
                self._after(self.endpoint_s + self.think_s, self._reply)

    def _after(self, delay_s, samples):
        if self._timer:
            self._timer.cancel()
        if delay_s is not None:
            self._timer = self._loop.call_later(delay_s, self._say, samples)

    def _say(self, samples):
        self._ends_at = self._phone.now + len(samples) / self.rate
        if self.paced:
            self._unsent = samples
        elif len(samples):
            self._phone.play(samples)
        self._after(len(samples) / self.rate + self.prompt_s, sentence(1.2, self.rate))

    def _stop(self):
        self._unsent = self._unsent[:0]
        if self.clears:
            self._phone.clear()
        if self.clears or self.paced:
            self._ends_at = self._phone.now

    async def _pace(self):
        size, due = round(FRAME_S * self.rate), self._loop.time()
        silence = np.zeros(size, np.float32)
        while True:
            frame, self._unsent = self._unsent[:size], self._unsent[size:]
            self._phone.play(frame if len(frame) else silence)
            due += FRAME_S
            await asyncio.sleep(due - self._loop.time())


class Switchboard:
    """One agent for all calls, which is sound up to `capacity` calls at once.

    Args:
        beyond: What it does with more: `hangs_up` on the extra calls or is `mute` on them; or on
            every call is `slow`, `stalls` or is `choppy`.
        spread: The standard deviation of the logarithm of its latency, at any load.
    """

    rate = 8000

    def __init__(self, capacity, beyond="hangs_up", spread=0.0, seed=0, **bot):
        self.capacity, self.beyond, self.spread = capacity, beyond, spread
        self.calls = self.most = 0
        self._bot, self._chance = bot, Random(seed)

    def fault(self):
        return self.beyond if self.calls > self.capacity else None

    def delay_s(self, usual_s):
        return usual_s * self._chance.lognormvariate(0, self.spread) + 2 * (self.fault() == "slow")

    async def answer(self, phone):
        self.calls += 1
        self.most = max(self.most, self.calls)
        try:
            if self.fault() == "mute":
                await asyncio.Event().wait()
            if self.fault() != "hangs_up":
                await _Operator(self, **self._bot).answer(phone)
        finally:
            self.calls -= 1


class _Operator(Bot):
    """One call of a `Switchboard`."""

    def __init__(self, board, **settings):
        super().__init__(**settings)
        self._board, self._usual_s = board, self.endpoint_s + self.think_s
        self._reply = _faded_in(sentence(self.reply_s, self.rate), self.rate)

    def _after(self, delay_s, samples):
        if samples is self._reply:
            delay_s = self._board.delay_s(self._usual_s)
        super()._after(delay_s, samples)

    def _say(self, samples):
        fault = self._board.fault() if samples is self._reply else None
        if fault in ("stalls", "choppy"):
            parts, gap_s = (2, 2.0) if fault == "stalls" else (12, 0.12)
            gap = np.zeros(round(gap_s * self.rate), np.float32)
            pieces = [each for part in np.array_split(samples, parts) for each in (gap, part)]
            samples = np.concatenate(pieces[1:])
        super()._say(samples)
