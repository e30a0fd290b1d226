"""What a live call leaves behind, and how it becomes a `Call`."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from callgauge.audio import ArrayAudio, resample, write_blocks
from callgauge.audio.blur import blur
from callgauge.audio.pcm import decode
from callgauge.call import Call, Language, Sound, Span, Track, Word
from callgauge.call.spans import intersect, merge, touching
from callgauge.live.agent_speech import agent_track
from callgauge.live.clip import Clip
from callgauge.live.transport import FRAME_S

# Later than one frame, a sent or received edge could be off by more than the stated accuracy.
LATE_S = FRAME_S
# A stall this long changes what the agent hears wherever it falls: it sounds like a pause.
LONG_STALL_S = 0.2
# A speakerphone's echo is 60 to 300 ms late and 12 to 20 dB down; this one is in the middle.
ECHO_DELAY_S = 0.16
ECHO_DB = -16.0
# Speech resumes within this of an utterance's text being noted, or the text belongs to none.
TEXT_REACH_S = 1.0
# An agent's text is timed only by its start, and may run on through pauses this long.
TURN_PAUSE_S = 1.5


class Played(NamedTuple):
    span: Span
    clip: Clip


class Note(NamedTuple):
    """Text that the agent reported, and when."""

    at_s: float
    text: str


class Cut(NamedTuple):
    """When the audio that a `clear` dropped would have played, and the texts noted by then."""

    span: Span
    said: int


class ToolCall(NamedTuple):
    at_s: float
    name: str
    arguments: Mapping[str, Any]


class Pcm(NamedTuple):
    """One side of a call as it went over the line."""

    data: bytes = b""
    rate: int = 8000


@dataclass
class Recording:
    """One call as the caller heard it. The line fills it in as the call goes on.

    Attributes:
        played: What the caller played, and exactly when.
        agent_sound: When the caller's VAD took the agent to be speaking.
        said: The agent's own text, each at the time that its audio had been queued up to.
        heard: What the agent made of the caller, where its protocol tells.
        clears: When the agent dropped audio that was playing.
        cuts: What each of those dropped.
        speakerphone: When the agent's voice was fed back to it.
        stalls: Stretches in which the line itself ran over `LATE_S` behind.
        lateness_ms: How many of the caller's frames were sent so many milliseconds late.
        blocked: Whether the agent held the line up by not taking the caller's audio.
        ended_by: Who hung up, or `fault`.
        fault: Why the call could not go on.
        own_fault: Whether that was our doing: a cap, or this machine's lack of sockets.
        doubt: What to check, if the agent's end gave no sign of speaking the protocol.
    """

    language: Language
    duration_s: float = 0.0
    caller: Pcm = field(default_factory=Pcm, repr=False)
    agent: Pcm = field(default_factory=Pcm, repr=False)
    played: list[Played] = field(default_factory=list)
    agent_sound: list[Span] = field(default_factory=list)
    said: list[Note] = field(default_factory=list)
    heard: list[Note] = field(default_factory=list)
    tool_calls: list[ToolCall] = field(default_factory=list)
    clears: list[float] = field(default_factory=list)
    cuts: list[Cut] = field(default_factory=list)
    speakerphone: Span | None = None
    stalls: list[Span] = field(default_factory=list)
    lateness_ms: Counter[int] = field(default_factory=Counter, repr=False)
    blocked: bool = False
    connected: bool = False
    ended_by: Literal["caller", "agent", "fault"] = "caller"
    fault: str | None = None
    own_fault: bool = False
    doubt: str | None = None

    @cached_property
    def audio(self) -> ArrayAudio:
        """Both sides of the finished call, at the lower of their rates."""
        rate = min(self.caller.rate, self.agent.rate)
        sides = np.zeros((2, round(self.duration_s * rate)), np.float32)
        for row, side in zip(sides, (self.caller, self.agent), strict=True):
            samples = resample(decode(side.data), side.rate, rate)[: len(row)]
            row[: len(samples)] = samples
        return ArrayAudio(sides[0], sides[1], rate)

    def save(
        self, path: Path, secrets: Iterable[Span] = (), both: bool = False, screened: bool = True
    ) -> None:
        """Write an audio file, with the caller on the left.

        Each stretch of the agent's sound that holds one of `secrets` is left out, with its echo.
        With `both`, so is the caller's side, where they too may have said one. An agent that was
        not `screened`, since its words are unknown, is blurred, and so is its echo.
        """
        audio = self.audio
        sides = np.stack([audio.customer, audio.agent])
        if not screened:
            blur(sides[1], audio.rate, "agent")
            if self.speakerphone:
                start_s, end_s = self.speakerphone
                blur(sides[0], audio.rate, "customer", [(0, start_s), (end_s, self.duration_s)])
        turns = merge(self.agent_sound, TURN_PAUSE_S)
        for secret in secrets:
            spans = [secret, *touching(turns, *secret)]
            start_s = max(min(span.start for span in spans) - FRAME_S, 0)
            end_s = max(span.end for span in spans) + FRAME_S + ECHO_DELAY_S
            sides[
                0 if both or self.speakerphone else 1 :,
                round(start_s * audio.rate) : round(end_s * audio.rate),
            ] = 0
        write_blocks(path, [sides], audio.rate)

    def worst_stall_s(self, edges: Iterable[float]) -> float:
        """How far the line fell behind, at any of the moments that a metric rests on; or 0."""
        edges = tuple(edges)
        return max(
            (
                stall.length
                for stall in merge(self.stalls)
                if stall.length > LONG_STALL_S
                or any(stall.start - FRAME_S <= edge <= stall.end + FRAME_S for edge in edges)
            ),
            default=0.0,
        )

    def to_call(self, call_id: str) -> Call:
        """The call's timeline: the caller's side as played, the agent's as detected in the sound.

        Raises:
            LineFault: The agent never spoke, or its sound was not speech.
        """
        agent, notes = agent_track(
            self.audio, self.agent_sound, self.clears, self.ended_by == "agent", self.doubt
        )
        return Call(
            call_id,
            round(self.duration_s, 3),
            self._caller_track(agent),
            replace(agent, words=tuple(self._agent_words(agent.speech))),
            self.language,
            self.audio,
            notes=notes,
        )

    def _caller_track(self, agent: Track) -> Track:
        end_s = self.duration_s
        words, sounds = [], []
        for span, clip in self.played:
            start, end = round(span.start, 3), round(min(span.end, end_s), 3)
            if start >= end:
                continue
            if clip.kind == "speech":
                words.append(Word(start, end, "" if clip.private else clip.text))
            else:
                sounds.append(Sound(start, end, clip.kind))
        if self.speakerphone:
            echoes = [Span(start + ECHO_DELAY_S, end + ECHO_DELAY_S) for start, end in agent.speech]
            within = Span(self.speakerphone.start, min(self.speakerphone.end, end_s))
            sounds += [Sound(*echo, "echo") for echo in intersect(echoes, [within])]
        speech = merge(word[:2] for word in words)
        return Track(speech, tuple(word for word in words if word.text), tuple(sorted(sounds)))

    def _agent_words(self, speech: tuple[Span, ...]) -> list[Word]:
        """Lay each of the agent's texts on the stretch of speech nearest to it.

        A text whose audio was dropped is no part of what the agent says afterwards.
        """
        texts: dict[Span, list[str]] = {}
        for place, (at_s, text) in enumerate(self.said):
            cut = next((cut.span for cut in self.cuts if cut.said > place), None)
            possible = [s for s in speech if not cut or s.start < cut.start] or speech
            distance, span = min((max(s.start - at_s, at_s - s.end, 0), s) for s in possible)
            if distance <= TEXT_REACH_S:
                texts.setdefault(span, []).append(text)
        return [Word(*span, " ".join(parts)) for span, parts in sorted(texts.items())]
