"""The phone line: full duplex, on a sample clock, and the same under every transport.

A call's time zero is the moment it is answered. The caller's frame for 0–20 ms is sent at 20 ms,
as from a real microphone, so an agent never hears a sound before it was made. The agent's audio
is laid down from the sample at which it arrives (see `live.playout`).
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np

from callgauge.audio.pcm import decode, encode
from callgauge.call import Samples, Span
from callgauge.live.clip import KEY_S, Clip
from callgauge.live.faults import append_within_limit, cause_of, connecting, doubted
from callgauge.live.marks import Marks
from callgauge.live.playout import JITTER_S, Playout
from callgauge.live.recording import (
    ECHO_DB,
    ECHO_DELAY_S,
    LATE_S,
    LONG_STALL_S,
    Cut,
    Note,
    Pcm,
    Played,
    Recording,
    ToolCall,
)
from callgauge.live.transport import FRAME_S, SAMPLE_BYTES, Dial, LineFault, OwnFault, transport_for
from callgauge.live.vad import AgentVad
from callgauge.messages import msg

CONNECT_LIMIT_S = 10.0
CLOSE_LIMIT_S = 2.0
CALL_LIMIT_S = 180.0
# An agent that takes none of the caller's audio for this long has stopped reading its socket.
_BLOCKED_LIMIT_S = 5.0
# What is private stays out of the recording for this long after it ends: a room rings on.
_RINGING_S = 1.0

Script = Callable[["Line"], Awaitable[object]]


class Line:
    """One call. A script speaks into it and listens to it; a transport feeds it as a `Receiver`.

    Attributes:
        rate: The rate of the caller's audio.
        effects: Each is applied in turn to every frame of the caller's, silent ones included.
        effect_delay_s: How long they hold the sound back, which is not the agent's doing.
    """

    def __init__(self, dial: Dial) -> None:
        self.recording = Recording(dial.language)
        self.effects: list[Callable[[Samples], Samples]] = []
        self.effect_delay_s = 0.0
        self._playout = Playout()
        self._vad = AgentVad(self._playout)
        self._marks = Marks()
        self._outgoing = bytearray()
        self._sent_frames = 0
        self._time: Callable[[], float] = time.perf_counter
        self._answered_at: float | None = None
        self._transport = transport_for(dial)(dial, self)
        self.rate = self._transport.rate
        self.in_process = self._transport.in_process
        self.paid, self.spacing_s = self._transport.paid, self._transport.spacing_s
        self._frame_bytes = round(FRAME_S * self.rate) * SAMPLE_BYTES

    @property
    def now(self) -> float:
        """Seconds since the call was answered."""
        if self._answered_at is None:
            return 0.0
        return self._time() - self._answered_at

    # The caller's side.

    def listen(self) -> AgentVad:
        """The caller's VAD, brought up to date."""
        self._vad.catch_up(self.now)
        return self._vad

    def queue(self, clip: Clip, after_s: float = 0.0) -> Span:
        """Play a clip `after_s` from now, or from the end of the clips already queued."""
        first = max(len(self._outgoing) // self._frame_bytes, int(self.now / FRAME_S) + 1)
        first += round(after_s / FRAME_S)
        self._outgoing += bytes(first * self._frame_bytes - len(self._outgoing))
        self._outgoing += encode(clip.samples)
        self._outgoing += bytes(-len(self._outgoing) % self._frame_bytes)
        start_s = first * FRAME_S + self.effect_delay_s
        span = Span(start_s, start_s + len(clip.samples) / self.rate)
        self.recording.played.append(Played(span, clip))
        return span

    async def press(self, key: str) -> Span:
        """Press a key, out of band where the protocol can."""
        tones = Clip.key(key, self.rate)
        if not await self._transport.send_key(key):
            return self.queue(tones)
        span = Span(self.now, self.now + KEY_S)
        self.recording.played.append(Played(span, tones))
        return span

    @contextmanager
    def speakerphone(self) -> Iterator[None]:
        """Meanwhile, feed what the caller hears back to the agent."""
        self.recording.speakerphone = span = Span(self.now, np.inf)
        self.effects.insert(0, self._echo)
        try:
            yield
        finally:
            self.effects.remove(self._echo)
        self.recording.speakerphone = Span(span.start, self.now)

    def _echo(self, frame: Samples) -> Samples:
        return frame + self.heard_frame(ECHO_DELAY_S) * np.float32(10 ** (ECHO_DB / 20))

    def heard_frame(self, before_s: float = 0.0) -> Samples:
        """For an effect: what the caller heard `before_s` ahead of the frame now being sent."""
        rate = self._playout.rate
        first = max(0, round((self._sent_frames * FRAME_S - before_s) * rate))
        heard = self._playout.read(first, round(FRAME_S * rate) + 1)
        at = np.arange(round(FRAME_S * self.rate)) * (rate / self.rate)
        return np.asarray(np.interp(at, np.arange(len(heard)), heard), np.float32)

    def heard_sound(self, span: Span) -> tuple[Samples, int]:
        """What the caller heard during `span`, and its rate."""
        rate = self._playout.rate
        return self._playout.read(round(span.start * rate), round(span.length * rate)), rate

    # The agent's side: see `Receiver`.

    def play(self, pcm: bytes, rate: int) -> None:
        self._playout.add(pcm, rate, self._arrival())

    def place(self, pcm: bytes, rate: int, offset_s: float) -> None:
        self._playout.place(pcm, rate, self._arrival(), offset_s)

    def _arrival(self) -> float:
        """When audio came: now, unless it carries on a stream that the line was too late to read.

        A gap left for the line's own stall would delay all the rest of an unbroken stream.
        """
        now, stalls = self.now, self.recording.stalls
        due = (self._sent_frames + 1) * FRAME_S
        since = due if now - due > LATE_S else now
        if stalls and stalls[-1].end >= since - FRAME_S:
            since = stalls[-1].start
        return since if self._playout.end_s >= since - JITTER_S else now

    def clear(self) -> float:
        if self._playout.end_s > self.now - JITTER_S:
            append_within_limit(self.recording.clears, self.now)
            dropped = Span(self.now, max(self.now, self._playout.end_s))
            self.recording.cuts.append(Cut(dropped, len(self.recording.said)))
        dropped_s = self._playout.clear(self.now)
        self._marks.fire()
        return dropped_s

    def mark(self, played: Callable[[], None]) -> None:
        self._marks.add(played, self.queued_s)

    @property
    def queued_s(self) -> float:
        return max(0.0, self._playout.end_s - self.now)

    def said(self, text: str) -> None:
        append_within_limit(self.recording.said, Note(self.now + self.queued_s, text))

    def heard(self, text: str) -> None:
        append_within_limit(self.recording.heard, Note(self.now, text))

    def tool_call(self, name: str, arguments: Mapping[str, Any]) -> None:
        append_within_limit(self.recording.tool_calls, ToolCall(self.now, name, arguments))

    # The call itself.

    async def run(self, script: Script, limit_s: float = CALL_LIMIT_S) -> Recording:
        """Connect, follow `script`, and hang up. Whatever goes wrong is the recording's `fault`."""
        recording, transport = self.recording, self._transport
        try:
            await self._connect()
            await self._converse(script, limit_s)
        except Exception as error:
            stage = msg("the call broke") if recording.connected else msg("could not connect")
            recording.ended_by, recording.own_fault = "fault", isinstance(error, OwnFault)
            recording.fault = cause_of(error, stage, transport.dial, transport.secrets())
        finally:
            self._stop_recording()
            recording.doubt = transport.doubt()
            with suppress(Exception):  # The call is over and recorded; nothing here can change it.
                async with asyncio.timeout(CLOSE_LIMIT_S):
                    await transport.close()
        return recording

    async def _connect(self) -> None:
        limit_s = self._transport.answer_limit_s or CONNECT_LIMIT_S
        try:
            async with asyncio.timeout(limit_s):
                with connecting():
                    await self._transport.connect()
        except TimeoutError:
            cause = msg("no answer within {most:g} s", limit_s)
            raise LineFault(doubted(cause, self._transport.doubt())) from None
        self._time = asyncio.get_running_loop().time
        self._answered_at = self._time()
        self.recording.connected = True

    async def _converse(self, script: Script, limit_s: float) -> None:
        listening = asyncio.ensure_future(self._transport.listen())
        sending = asyncio.ensure_future(self._send())
        talking = asyncio.ensure_future(script(self))
        tasks: list[asyncio.Future[Any]] = [listening, sending, talking]
        try:
            while not (await asyncio.wait(tasks, timeout=1, return_when="FIRST_COMPLETED"))[0]:
                await self._check_limits(limit_s)
            if sending.done():  # A send fails once the agent has hung up; hear which it was.
                await asyncio.wait([listening], timeout=5 * FRAME_S)
            if listening.done():
                if not listening.cancelled():
                    listening.result()
                self.recording.ended_by = "agent"
            else:
                (sending if sending.done() else talking).result()
        finally:
            for task in tasks:
                task.cancel()
                task.add_done_callback(lambda task: task.cancelled() or task.exception())
            self._stop_recording()
            await asyncio.wait(tasks, timeout=CLOSE_LIMIT_S)

    async def _check_limits(self, limit_s: float) -> None:
        if self.now >= limit_s:
            raise LineFault(msg("the call reached its limit of {limit_s:g} s", limit_s))
        sent = self._sent_frames
        if (behind_s := self.now - sent * FRAME_S) > LONG_STALL_S:
            await asyncio.sleep(FRAME_S)  # If it was the loop itself that stalled, sending resumes.
            if sent == self._sent_frames:
                self.recording.blocked = True
                if behind_s > _BLOCKED_LIMIT_S:
                    raise LineFault(msg("the agent stopped taking the caller's audio"))

    async def _send(self) -> None:
        size, outgoing, lateness_ms = self._frame_bytes, self._outgoing, self.recording.lateness_ms
        silence = bytes(size)
        while True:
            due = (self._sent_frames + 1) * FRAME_S
            await asyncio.sleep(due - self.now)
            at = self._sent_frames * size
            if len(outgoing) == at:
                outgoing += (frame := silence)
            else:
                frame = bytes(outgoing[at : at + size])
            if self.effects:
                samples = decode(frame)
                for effect in self.effects:
                    samples = effect(samples)
                outgoing[at : at + size] = frame = encode(samples)
            self._sent_frames += 1
            await self._transport.send_audio(frame)
            late_s = (now := self.now) - due
            lateness_ms[round(late_s * 1000)] += 1
            if late_s > LATE_S:
                stalls = self.recording.stalls
                began = stalls.pop().start if stalls and stalls[-1].end >= due else due
                stalls.append(Span(began, now))

    def _stop_recording(self) -> None:
        if self._answered_at is None:
            return
        now, self._answered_at = self.now, None
        with suppress(LineFault):
            self._vad.catch_up(now)
        self._playout.clear(now)
        self._marks.forget()
        recording, sent = self.recording, self._outgoing[: self._sent_frames * self._frame_bytes]
        for span, clip in recording.played:
            if clip.private:
                edges = (max(span.start - FRAME_S, 0), span.end + _RINGING_S)
                first, last = (int(t / FRAME_S) * self._frame_bytes for t in edges)
                sent[first:last] = bytes(len(sent[first:last]))
        if now - (due := (self._sent_frames + 1) * FRAME_S) > LATE_S:
            recording.stalls.append(Span(due, now))
        recording.duration_s = now
        recording.caller = Pcm(bytes(sent), self.rate)
        recording.agent = Pcm(bytes(self._playout.pcm), self._playout.rate)
        recording.agent_sound = self._vad.speech
