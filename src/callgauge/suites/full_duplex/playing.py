"""Playing each input to an agent, and writing what it says in the benchmark's layout."""

import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from callgauge.audio import pcm, read, resample, write
from callgauge.call import Language, Span
from callgauge.errors import InputError, UsageError
from callgauge.live.caller import REPLY_WAIT_S, Caller
from callgauge.live.chat import takes_calls
from callgauge.live.clip import Clip
from callgauge.live.line import CALL_LIMIT_S, Line
from callgauge.live.recording import Recording
from callgauge.live.transport import FRAME_S, LineFault
from callgauge.messages import msg
from callgauge.runs.contents import OUTPUTS
from callgauge.runs.folder import RunWriter
from callgauge.runs.run import Record
from callgauge.sources.text import read_json
from callgauge.speech.recognition import RATE
from callgauge.speech.synthesis import VoiceSpec
from callgauge.suites.benchmarking import Tested
from callgauge.suites.calling import clock_for, limits_for
from callgauge.suites.full_duplex.files import read_cue, write_json
from callgauge.suites.full_duplex.layout import CALL, CUES, INPUT, OUTPUT, Sample
from callgauge.suites.preamble import make_preamble
from callgauge.trials.dialer import Dialer
from callgauge.trials.faults import check_on_time
from callgauge.trials.runner import Runner
from callgauge.trials.target import Target

_INPUTS = (INPUT, *CUES.values(), "transcription.json")


class Player(Target[Sample, Record]):
    """Makes one call a sample. Making one checks the agent's address, and dials nothing."""

    dialer: Dialer

    def __init__(self, tested: Tested, language: Language, calls: int) -> None:
        self.dial = dial = tested.dial(language)
        if not takes_calls(dial):
            raise UsageError(
                msg("this benchmark times speech, so it needs an agent that takes calls")
            )
        self.limits = limits_for(tested.limits, dial)
        self.limits.check(calls)
        self.dialer = Dialer(dial, self.limits, clock_for(dial, tested.clock))
        self._preamble = make_preamble(
            tested.calling.before, VoiceSpec(), language, self.dialer.rate
        )

    async def perform(self, case: Sample, folder: Path, store: Callable[[Record], None]) -> None:
        clip, length_s = await self.in_thread(partial(self._clip, case))
        recording, window = await self.dialer.retry(partial(self._call, clip, length_s))
        await self.in_thread(lambda: store(_save(case, _copy(case, folder), recording, window)))

    async def _call(self, clip: Clip, length_s: float) -> tuple[Recording, Span]:
        recording = await self.dialer.call(partial(self._script, clip), CALL_LIMIT_S + length_s)
        if recording.fault:
            raise LineFault(recording.fault)
        span = next((span for span, played in recording.played if played is clip), None)
        if span is None:
            raise LineFault(msg("the agent hung up before the input was played"))
        check_on_time(recording)
        return recording, Span(span.start, span.start + length_s)

    def _clip(self, sample: Sample) -> tuple[Clip, float]:
        """The whole input, silences and all, since the marks are times in it."""
        read_cue(sample)  # A sample that cannot be scored is not worth a call.
        sound, rate = read(sample.file(INPUT), self.dialer.rate)
        padding = -sound.shape[1] % round(FRAME_S * rate)
        return Clip(np.pad(sound.mean(axis=0), (0, padding))), sound.shape[1] / rate

    async def _script(self, clip: Clip, line: Line) -> None:
        caller = Caller(line)
        await caller.open(self._preamble)
        span = await caller.say(clip)
        # Silence all through a clip may be patience or muteness, and only waiting tells which.
        if not caller.speech_since(span.start):
            await caller.hear_start(span.end, REPLY_WAIT_S)


def play(
    samples: Sequence[Sample], runner: Runner[Sample, Record], writer: RunWriter
) -> list[Sample]:
    """Play what has no output yet in the run's folder; return the samples that now have one.

    The user's folder is only read, since it may hold another system's outputs.
    """
    folder = writer.run.folder.resolve()
    copies = {sample: _copy(sample, folder) for sample in samples}
    left = [sample for sample in samples if not _is_played(sample, copies[sample])]
    runner.resume(writer, {s.id for s in samples} - {s.id for s in left}, len(left))
    for sample in left:
        shutil.rmtree(copies[sample].folder, ignore_errors=True)

    async def perform(sample: Sample) -> None:
        # `CALL` comes last, and marks the sample as whole.
        store = partial(write_json, copies[sample].folder / CALL)
        await runner.target.perform(sample, folder, store)

    runner.target.run(runner.each((sample.id, partial(perform, sample)) for sample in left))
    return [copy for sample, copy in copies.items() if _is_played(sample, copy)]


def _copy(sample: Sample, folder: Path) -> Sample:
    return replace(sample, folder=folder / OUTPUTS / sample.subset / sample.folder.name)


def _is_played(sample: Sample, copy: Sample) -> bool:
    with suppress(InputError):
        copy.file(OUTPUT)
        return bool(read_json(copy.file(CALL))["input"] == sample.stamp(_INPUTS))
    return False


def _save(sample: Sample, copy: Sample, recording: Recording, window: Span) -> Record:
    """Write the inputs and the output, and return the contents of `CALL`."""
    copy.folder.mkdir(parents=True)
    for name in _INPUTS:
        with suppress(FileNotFoundError):
            shutil.copyfile(sample.folder / name, copy.folder / name)
    sound = resample(pcm.decode(recording.agent.data), recording.agent.rate, RATE)
    size = round(window.length * RATE)
    heard = sound[round(window.start * RATE) :][:size]
    write(copy.folder / OUTPUT, np.pad(heard, (0, size - len(heard))), RATE)
    spoke_later = any(end > window.end for _, end in recording.agent_sound)
    return {"format": 1, "input": sample.stamp(_INPUTS), "spoke_later": spoke_later}
