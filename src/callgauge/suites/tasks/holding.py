"""Holding each conversation of a run of tasks, and storing what it showed."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from random import Random

from callgauge.call import Span
from callgauge.customer.simulator import Actor, Manner, Script
from callgauge.degrade import Degradation
from callgauge.grading import AnswerJudge
from callgauge.live import clock as clocks
from callgauge.live.caller import Preamble
from callgauge.live.conditions import Conditions
from callgauge.live.dialer import Caps, Dialer
from callgauge.live.recording import Recording
from callgauge.live.tool_server import ToolServer
from callgauge.live.transport import Dial, LineFault
from callgauge.runs.contents import RECORDINGS
from callgauge.runs.executor import Progress
from callgauge.runs.folder import RunWriter
from callgauge.scenario.world import World
from callgauge.suites.calling import CALL_ATTEMPTS, TOO_BUSY
from callgauge.suites.preamble import make_preamble
from callgauge.suites.tasks.plan import GIVEN_TOOLS, Plan
from callgauge.suites.tasks.record import text_record, voice_record
from callgauge.suites.tasks.trial import CLEAN, TEXT, Conversation, Trial, UnscoredError, write
from callgauge.suites.tasks.verdict import Examiner, context, run_code
from callgauge.suites.tasks.voice_call import MAX_CALL_S, CustomerTts, PhoneCall, spoken_lines

# After this many conversations in text that never began, and none that did, the rest are not tried.
_REFUSALS = 3


@dataclass
class Phones:
    """What calls need, made before the first."""

    dialer: Dialer
    tts: CustomerTts
    preamble: Preamble
    server: ToolServer | None


@dataclass
class Suite:
    """Holds the conversations that the run folder lacks.

    Attributes:
        apart: Why each trial that counts neither way does not, by its id.
        reached: Whether the agent has answered in text.
    """

    plan: Plan
    writer: RunWriter
    judge: AnswerJudge | None
    phones: Phones | None
    apart: dict[str, UnscoredError] = field(default_factory=dict)
    reached: bool = False

    def run(self, concurrency: int, progress: Progress | None) -> None:
        trials = self.plan.trials()
        stored = self.writer.resume({trial.id: "" for trial in trials})
        self.writer.reuse(stored)
        done = count(len(stored) + 1)
        left = [trial for trial in trials if trial.id not in stored]
        self.hold(
            left, concurrency, lambda: progress(next(done), len(trials)) if progress else None
        )

    def hold(self, trials: Sequence[Trial], concurrency: int, finished: Callable[[], None]) -> None:
        """Hold and store each of the conversations, and tell `finished` of each."""

        async def job(trial: Trial) -> None:
            try:
                if trial.condition == TEXT and len(self.apart) >= _REFUSALS and not self.reached:
                    raise next(iter(self.apart.values()))
                await self._hold(trial)
            except UnscoredError as error:
                self.apart[trial.id] = error
            finished()

        without_calls = (t for t in trials if t.condition == TEXT or not self.phones)
        clocks.run(clocks.in_lanes((partial(job, t) for t in without_calls), concurrency))
        if self.phones:
            self.phones.dialer.run(partial(job, t) for t in trials if t.condition != TEXT)

    async def _hold(self, trial: Trial) -> None:
        await (self._write(trial) if trial.condition == TEXT else self._phone(trial))

    async def _begin(self, trial: Trial) -> Conversation:
        if trial.task.setup:
            await asyncio.to_thread(run_code, trial.task.setup, context(trial))
        script, model = Script(trial.scenario, trial.task), self.plan.settings.customer
        seed = self.plan.settings.seed + trial.number
        return Conversation(Actor(script, model, seed) if model else script, World(trial.scenario))

    async def _write(self, trial: Trial) -> None:
        talk, plan = await self._begin(trial), self.plan
        try:
            await write(talk, plan.dial_for(trial.scenario, talk.world), plan.settings.model)
        except LineFault as error:
            raise UnscoredError("harness", error) from error
        finally:
            self.reached |= any(turn.answer for turn in talk.turns)
        faults = await asyncio.to_thread(Examiner(trial, talk, self.judge).faults)
        self.writer.append(text_record(trial, talk, faults, plan.mask))

    async def _phone(self, trial: Trial) -> None:
        assert self.phones
        dialer = self.phones.dialer
        for _ in range(CALL_ATTEMPTS):
            talk = await self._begin(trial)
            phone = await dialer.in_thread(partial(self._prepare, trial, talk))
            with self._admitted(trial, talk.world) as dial:
                recording = await dialer.call(phone.converse, 2 * MAX_CALL_S, trial.file_stem, dial)
            if phone.apart or recording.fault:
                raise phone.apart or UnscoredError("harness", recording.fault)
            if not recording.worst_stall_s(()):
                if phone.line:
                    await phone.take_words()
                return await dialer.in_thread(partial(self._store, trial, phone, recording))
        raise UnscoredError("harness", TOO_BUSY)

    def _prepare(self, trial: Trial, talk: Conversation) -> PhoneCall:
        """A task meets the same persona under every condition, so that they can be paired."""
        assert self.phones
        plan, tts, conditions = self.plan, self.phones.tts, None
        seed = f"{plan.settings.seed} {trial.name} {trial.number}"
        if trial.condition != CLEAN:
            degradation = Degradation.parse(trial.condition, Random(seed).getrandbits(32))
            speech = tts.clip(
                next(iter(spoken_lines([Script(trial.scenario, trial.task)]).values()))
            )
            conditions = Conditions(degradation, self.phones.dialer.rate, speech.samples)
        return PhoneCall(
            talk,
            Manner.draw(seed),
            plan.language,
            tts,
            plan.settings.recognizer,
            self.phones.preamble,
            conditions,
            whole_texts=plan.dial.scheme != "openai",
            at_once=plan.clock == "virtual",
        )

    def _admitted(self, trial: Trial, world: World) -> AbstractContextManager[Dial]:
        dial = self.plan.dial_for(trial.scenario, world)
        if self.phones and self.phones.server and trial.scenario.tools:
            return self.phones.server.admitting(dial, world, self.plan.instructions(trial.scenario))
        return nullcontext(dial)

    def _store(self, trial: Trial, phone: PhoneCall, recording: Recording) -> None:
        faults = Examiner(trial, phone.conversation, self.judge).faults()
        record = voice_record(trial, phone, recording, faults, self.plan.mask)
        path = self.writer.run.folder / RECORDINGS / f"{trial.file_stem}.wav"
        path.parent.mkdir(exist_ok=True)
        secrets = [Span(*span) for span in record.get("masked", ())]
        screened = not self.plan.mask or any(turn["agent"] for turn in record["turns"])
        recording.save(path, secrets, both=True, screened=screened)
        self.writer.append(record | {"source": f"{RECORDINGS}/{path.name}"})


def open_phones(plan: Plan, caps: Caps, stack: ExitStack) -> Phones:
    settings, first = plan.settings, plan.scripts[0].scenario
    dialer = Dialer(plan.dial_for(first, World(first)), caps, plan.clock)
    lines = spoken_lines(plan.scripts)
    tts = CustomerTts(settings.voice, plan.language, lines, dialer.rate)
    if plan.clock == "real":
        for text in lines.values():
            tts.clip(text)
    steps = settings.calling.before
    preamble = make_preamble(steps, settings.voice, plan.language, dialer.rate)
    server = None
    if plan.dial.scheme not in GIVEN_TOOLS:
        settings.recognizer.load()
        if any(script.scenario.tools for script in plan.scripts):
            server = stack.enter_context(ToolServer(settings.tools))
    return Phones(dialer, tts, preamble, server)
