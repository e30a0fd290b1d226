"""Playing each input to an agent, and writing what it says in the benchmark's layout."""

import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from callgauge.audio import pcm, read, resample, write
from callgauge.call import Language, Span
from callgauge.errors import InputError, UsageError
from callgauge.live.caller import REPLY_WAIT_S, Caller
from callgauge.live.chat import takes_calls
from callgauge.live.clip import Clip
from callgauge.live.dialer import Dialer
from callgauge.live.line import CALL_LIMIT_S, Line
from callgauge.live.recording import Recording
from callgauge.live.transport import FRAME_S, LineFault
from callgauge.messages import msg
from callgauge.runs.contents import OUTPUTS
from callgauge.runs.executor import Progress
from callgauge.runs.folder import RunWriter
from callgauge.runs.run import Failure
from callgauge.sources.text import read_json
from callgauge.speech.recognition import RATE
from callgauge.speech.synthesis import VoiceSpec
from callgauge.suites.benchmarking import Crew, Tested
from callgauge.suites.calling import CALL_ATTEMPTS, TOO_BUSY, check_cap, clock_for
from callgauge.suites.full_duplex.files import read_cue, write_json
from callgauge.suites.full_duplex.layout import CALL, CUES, INPUT, OUTPUT, Sample
from callgauge.suites.preamble import make_preamble

_INPUTS = (INPUT, *CUES.values(), "transcription.json")


class Player:
    """Makes one call a sample. Making one checks the agent's address, and dials nothing."""

    def __init__(self, tested: Tested, language: Language, calls: int) -> None:
        self.dial = dial = tested.dial(language)
        if not takes_calls(dial):
            raise UsageError(
                msg("this benchmark times speech, so it needs an agent that takes calls")
            )
        self._caps = tested.caps(dial)
        check_cap(calls, self._caps)
        self._board = Dialer(dial, self._caps, clock_for(dial, tested.clock))
        self._preamble = make_preamble(
            tested.calling.before, VoiceSpec(), language, self._board.rate
        )

    def play(
        self, samples: Sequence[Sample], writer: RunWriter, progress: Progress | None
    ) -> tuple[list[Sample], list[Failure]]:
        """Play what has no output yet in the run's folder; return the samples that now have one.

        The user's folder is only read, since it may hold another system's outputs.
        """
        root = writer.run.folder.resolve() / OUTPUTS
        copies = {s: replace(s, folder=root / s.subset / s.folder.name) for s in samples}
        left = [sample for sample in samples if not _is_played(sample, copies[sample])]
        writer.reuse({sample.id for sample in samples} - {sample.id for sample in left})
        crew = Crew(self._caps.concurrency, len(left), progress)
        jobs = ((sample.id, partial(self._call, sample, copies[sample])) for sample in left)
        self._board.run([partial(crew.do, jobs)])
        return [copy for sample, copy in copies.items() if _is_played(sample, copy)], crew.failures

    async def _call(self, sample: Sample, copy: Sample) -> None:
        clip, length_s = await self._board.in_thread(partial(self._clip, sample))
        for _ in range(CALL_ATTEMPTS):
            script = partial(self._script, clip)
            recording = await self._board.call(script, CALL_LIMIT_S + length_s)
            if recording.fault:
                raise LineFault(recording.fault)
            span = next((span for span, played in recording.played if played is clip), None)
            if span is None:
                raise LineFault(msg("the agent hung up before the input was played"))
            if not recording.worst_stall_s(()):
                window = Span(span.start, span.start + length_s)
                return await self._board.in_thread(partial(_store, sample, copy, recording, window))
        raise LineFault(TOO_BUSY)

    def _clip(self, sample: Sample) -> tuple[Clip, float]:
        """The whole input, silences and all, since the marks are times in it."""
        read_cue(sample)  # A sample that cannot be scored is not worth a call.
        sound, rate = read(sample.file(INPUT), self._board.rate)
        padding = -sound.shape[1] % round(FRAME_S * rate)
        return Clip(np.pad(sound.mean(axis=0), (0, padding))), sound.shape[1] / rate

    async def _script(self, clip: Clip, line: Line) -> None:
        caller = Caller(line)
        await caller.open(self._preamble)
        span = await caller.say(clip)
        # Silence all through a clip may be patience or muteness, and only waiting tells which.
        if not caller.speech_since(span.start):
            await caller.hear_start(span.end, REPLY_WAIT_S)


def _is_played(sample: Sample, copy: Sample) -> bool:
    with suppress(InputError):
        copy.file(OUTPUT)
        return bool(read_json(copy.file(CALL))["input"] == sample.stamp(_INPUTS))
    return False


def _store(sample: Sample, copy: Sample, recording: Recording, window: Span) -> None:
    """`CALL` comes last, and marks the sample as whole."""
    shutil.rmtree(copy.folder, ignore_errors=True)
    copy.folder.mkdir(parents=True)
    for name in _INPUTS:
        with suppress(FileNotFoundError):
            shutil.copyfile(sample.folder / name, copy.folder / name)
    sound = resample(pcm.decode(recording.agent.data), recording.agent.rate, RATE)
    size = round(window.length * RATE)
    heard = sound[round(window.start * RATE) :][:size]
    write(copy.folder / OUTPUT, np.pad(heard, (0, size - len(heard))), RATE)
    spoke_later = any(end > window.end for _, end in recording.agent_sound)
    call = {"format": 1, "input": sample.stamp(_INPUTS), "spoke_later": spoke_later}
    write_json(copy.folder / CALL, call)
