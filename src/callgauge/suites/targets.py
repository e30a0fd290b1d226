"""What single turns are tried on: a recogniser, an agent in text, or an agent on the phone."""

from __future__ import annotations

import asyncio
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from callgauge.audio import pcm, resample
from callgauge.call import Language, Samples, Span
from callgauge.degrade import Degradation, degrade_clip, respeak
from callgauge.language.phrases import load_phrases
from callgauge.live import clock as clocks
from callgauge.live.caller import Caller
from callgauge.live.chat import open_chat
from callgauge.live.clip import Clip
from callgauge.live.conditions import Conditions
from callgauge.live.line import Line
from callgauge.live.recording import Note, Recording
from callgauge.live.transport import FRAME_S, Dial, LineFault
from callgauge.speech.recognition import RATE, RecognizerSpec, recognize
from callgauge.speech.recognition.clip import split
from callgauge.speech.synthesis import VoiceSpec
from callgauge.suites.calling import clock_for
from callgauge.suites.preamble import make_preamble
from callgauge.trials.dialer import Dialer
from callgauge.trials.faults import check_on_time
from callgauge.trials.limits import Limits
from callgauge.trials.runner import Runner
from callgauge.trials.target import Target

# A reply this short, with no text to tell by, may be "one moment"; so long is waited for more.
_FILLER_S = 2.0
_AFTER_FILLER_S = 8.0


@dataclass(frozen=True)
class Response:
    """What came back.

    Attributes:
        heard: The target's own transcript of the caller; None where it gave none.
        reply: What an agent said; None from a recogniser.
        tools: The arguments of the tools that it called, as text.
        transcribed: Whether `reply` is our recogniser's version of its sound.
    """

    heard: str | None = None
    reply: str | None = None
    tools: str = ""
    transcribed: bool = False

    @property
    def acted(self) -> str:
        """The reply, and the tools on a line of their own."""
        return f"{' '.join((self.reply or '').split())}\n{self.tools}"


class Exchange(NamedTuple):
    """One finished trial.

    Attributes:
        sound: What was sent, and below it an agent's side; None in text.
        seconds: The length of the call, or of the clip.
    """

    response: Response
    sound: Samples | None = None
    rate: int = RATE
    seconds: float = 0.0


class Speech(NamedTuple):
    """An utterance to say under `degradation`. A case in text is only a string."""

    samples: Samples
    degradation: Degradation
    wants_reply: bool = True


TurnRunner = Runner[str | Speech, Exchange]


class TurnTarget(Target[str | Speech, Exchange]):
    """Making one loads its models, and dials nothing.

    Args:
        phone: The agent, where sound reaches it by a call, one for each trial.
        chat: The agent, where it takes text.
        recognizer: What is under test, hears for an agent that takes only text, or transcribes
            replies that come with no text.
        before: The steps that lead past a menu, of which `voice` says the spoken ones.
    """

    def __init__(
        self,
        limits: Limits,
        *,
        phone: Dial | None,
        chat: Dial | None,
        language: Language,
        model: str | None,
        recognizer: RecognizerSpec | None,
        clock: clocks.Clock | None,
        before: Sequence[str],
        voice: VoiceSpec,
    ) -> None:
        if phone:
            self.dialer = Dialer(phone, limits, clock_for(phone, clock))
            self._preamble = make_preamble(before, voice, language, self.dialer.rate)
            # These report their text.
            if phone.scheme not in ("python", "reference", "openai", "gemini"):
                recognizer = recognizer or RecognizerSpec(threads=1)
        if recognizer:
            recognizer.load()
        self.language, self.chat, self.recognizer, self._model = language, chat, recognizer, model

    async def perform(
        self, case: str | Speech, folder: Path, store: Callable[[Exchange], None]
    ) -> None:
        if isinstance(case, str):
            await self.in_thread(partial(store, Exchange(await self._write(case))))
        elif self.dialer:
            recording, span = await self.dialer.retry(partial(self._call, self.dialer, case))
            await self.in_thread(lambda: store(self._exchange(recording, span, case.wants_reply)))
        else:
            store(await self._recognize(case))

    def dials(self, case: str | Speech) -> bool:
        return self.dialer is not None and not isinstance(case, str)

    async def _write(self, text: str) -> Response:
        """Send one message in a fresh conversation."""
        assert self.chat
        async with open_chat(self.chat, self._model) as chat:
            answer = await chat.say(text)
        tools = _arguments(arguments for _, arguments in answer.tool_calls)
        return Response(None, answer.text, tools)

    async def _recognize(self, speech: Speech) -> Exchange:
        sound, heard = await asyncio.to_thread(self._hear, speech.samples, speech.degradation)
        response = Response(heard)
        if self.chat:
            answer = await self._write(heard) if heard and speech.wants_reply else Response()
            response = Response(heard, answer.reply or "", answer.tools)
        return Exchange(response, sound, RATE, len(sound) / RATE)

    def _hear(self, samples: Samples, degradation: Degradation) -> tuple[Samples, str]:
        """The recogniser gets every clip, so that no miss of our detector's is charged to it."""
        assert self.recognizer
        sound = degrade_clip(samples, RATE, degradation)
        sound = pcm.decode(pcm.encode(sound / max(1.0, float(np.abs(sound).max()))))
        parts = self.recognizer.load().recognize((part for _, part in split(sound)), self.language)
        return sound, " ".join(filter(None, (part.text for part in parts)))

    async def _call(self, dialer: Dialer, speech: Speech) -> tuple[Recording, Span | None]:
        clip, conditions = await self.in_thread(partial(self._prepare, speech, dialer.rate))
        recording = await dialer.call(partial(self._script, clip, conditions))
        if recording.fault:
            raise LineFault(recording.fault)
        span = next((span for span, played in recording.played if played is clip), None)
        if span:
            check_on_time(recording)
        return recording, span

    def _prepare(self, speech: Speech, rate: int) -> tuple[Clip, Conditions]:
        if self.recognizer:  # In a cluster's worker, a missing model must not waste a paid call.
            self.recognizer.load()
        sound = resample(respeak(speech.samples, RATE, speech.degradation), RATE, rate)
        sound = np.pad(sound, (0, -len(sound) % round(FRAME_S * rate)))
        return Clip(sound), Conditions(speech.degradation, rate, sound)

    async def _script(self, clip: Clip, conditions: Conditions, line: Line) -> None:
        conditions.apply(line)
        caller = Caller(line)
        # An agent that noise keeps talking has still been tried, and is judged on what it said.
        with suppress(LineFault):
            await caller.open(self._preamble)
        span = await caller.say(clip)
        with suppress(LineFault):
            turn = await caller.hear_turn(span.end)
            said = _text(line.recording.said, span)
            if turn and (load_phrases().is_filler(said) if said else turn.length < _FILLER_S):
                await caller.hear_turn(line.now, _AFTER_FILLER_S)

    def _exchange(self, recording: Recording, span: Span | None, wants_reply: bool) -> Exchange:
        if span is None:  # It hung up before the caller had spoken.
            return Exchange(Response(None, ""), seconds=recording.duration_s)
        audio = recording.audio
        sound = np.stack([audio.customer, audio.agent])[:, round(span.start * audio.rate) :]
        reply = _text(recording.said, span)
        spoke = any(end > span.start for _, end in recording.agent_sound)
        if transcribed := reply is None and spoke and wants_reply:
            recognizer = (self.recognizer or RecognizerSpec()).load()
            reply = recognize(sound[1], audio.rate, recognizer, self.language).text
        calls = (call.arguments for call in recording.tool_calls if call.at_s >= span.start)
        response = Response(
            _text(recording.heard, span), reply or "", _arguments(calls), transcribed
        )
        return Exchange(response, sound, audio.rate, recording.duration_s)


def _text(notes: Iterable[Note], case: Span) -> str | None:
    """All that was noted since the case began; None if nothing was."""
    texts = [note.text for note in notes if note.at_s >= case.start]
    return " ".join(filter(None, texts)) if texts else None


def _arguments(calls: Iterable[Mapping[str, Any]]) -> str:
    return " ".join(json.dumps(each, ensure_ascii=False, default=str) for each in calls)
