"""The agent under test in a run of tasks: one conversation with it, in text or on a call."""

import asyncio
import textwrap
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random

from callgauge.call import SIDES, Span
from callgauge.customer import Played, Simulator, listening
from callgauge.customer.habits import Habits
from callgauge.degrade import Degradation
from callgauge.language.numbers import remembering_values
from callgauge.live.conditions import Conditions
from callgauge.live.recording import Recording
from callgauge.live.tool_server import ToolServer
from callgauge.live.transport import Dial, LineFault
from callgauge.messages import msg
from callgauge.privacy.conversation import mask_fault
from callgauge.runs.contents import RECORDINGS
from callgauge.runs.machine import available_cores
from callgauge.runs.run import Record
from callgauge.scenario.world import World
from callgauge.suites.preamble import make_preamble
from callgauge.suites.tasks.plan import GIVEN_TOOLS, Plan
from callgauge.suites.tasks.record import text_record, voice_record
from callgauge.suites.tasks.scorer import GUARDRAILS, Score, Scorer, context, run_code
from callgauge.suites.tasks.trial import CLEAN, TEXT, Conversation, Trial, write
from callgauge.suites.tasks.voice_call import MAX_CALL_S, CustomerTts, PhoneCall, spoken_lines
from callgauge.trials.dialer import Dialer
from callgauge.trials.faults import UnscoredError, check_on_time
from callgauge.trials.limits import Limits
from callgauge.trials.target import Target

_QUOTED_CHARS = 200


class TaskTarget(Target[Trial, Record]):
    """Holds and scores the conversation of one trial. Calls need `open_line` first."""

    def __init__(self, plan: Plan, scores: bool = True) -> None:
        self.plan = plan
        self.judge = plan.settings.judge
        if scores and plan.needs_judge:
            self.judge.load()
        self._server: ToolServer | None = None
        if scores:
            # On a live line one core is left to the line itself.
            is_live = plan.voice and plan.clock == "real"
            self._listener = listening.load_listener(max(available_cores() - is_live, 1))
            if is_live:
                self._listener.warm_up(plan.language)

    def open_line(self, limits: Limits, stack: ExitStack) -> None:
        plan, settings, first = self.plan, self.plan.settings, self.plan.simulators[0].scenario
        self.dialer = Dialer(plan.dial_for(first, World(first)), limits, plan.clock)
        lines, rate = spoken_lines(plan.simulators), self.dialer.rate
        self.tts = CustomerTts(settings.voice, plan.language, lines, rate)
        if plan.clock == "real":
            for text in lines.values():
                self.tts.clip(text)
        self._preamble = make_preamble(settings.calling.before, settings.voice, plan.language, rate)
        if plan.dial.scheme not in GIVEN_TOOLS:
            settings.recognizer.load()
            if any(simulator.scenario.tools for simulator in plan.simulators):
                self._server = stack.enter_context(ToolServer(settings.tools))

    def dials(self, case: Trial) -> bool:
        return case.condition != TEXT

    async def perform(self, case: Trial, folder: Path, store: Callable[[Record], None]) -> None:
        if case.condition == TEXT:
            store(await self._write(case))
        else:
            assert self.dialer
            phone, recording = await self.dialer.retry(partial(self._call, case))
            await self.in_thread(lambda: store(self._score(case, phone, recording, folder)))

    async def _begin(self, trial: Trial) -> Conversation:
        if trial.task.setup:
            await asyncio.to_thread(run_code, trial.task.setup, context(trial))
        settings = self.plan.settings
        simulator = Simulator(trial.scenario, trial.task, bool(settings.voice.recordings))
        player = Played(settings.customer) if settings.customer else None
        seed = settings.seed + trial.number
        return Conversation(simulator, self._listener, World(trial.scenario), player, seed)

    def _judged(
        self, trial: Trial, talk: Conversation, was_slow: bool = False, was_cut: bool = False
    ) -> Score:
        """The agent's faults. Nothing that the customer does excuses breaking the policy.

        Args:
            was_cut: The agent broke off for no reason, so that nobody could have understood it.

        Raises:
            UnscoredError: The trial failed, and the customer may be why.
        """
        score = Scorer(trial, talk, self.judge).score()
        if not score.faults or any(fault.kind in GUARDRAILS for fault in score.faults):
            return score
        if (place := talk.not_understood) is not None and not was_cut:
            turns = text_record(trial, talk, score, self.plan.mask)["turns"]
            said = textwrap.shorten(turns[place]["agent"], _QUOTED_CHARS, placeholder="…")
            raise UnscoredError(
                "simulator", msg("the customer did not understand {said!r}", said=said)
            )
        if was_slow:
            raise UnscoredError(
                "simulator", msg("the customer was slow to answer, and the agent did not wait")
            )
        return score

    async def _write(self, trial: Trial) -> Record:
        talk, plan = await self._begin(trial), self.plan
        with remembering_values():
            try:
                await write(talk, plan.dial_for(trial.scenario, talk.world), plan.settings.model)
            except LineFault as fault:
                raise self._broken(talk, str(fault)) from None
            score = await asyncio.to_thread(self._judged, trial, talk)
            return text_record(trial, talk, score, plan.mask)

    async def _call(self, trial: Trial) -> tuple[PhoneCall, Recording]:
        assert self.dialer
        talk = await self._begin(trial)
        phone = await self.in_thread(partial(self._prepare, trial, talk))
        with self._admitted(trial, talk.world) as dial:
            recording = await self.dialer.call(
                phone.converse, 2 * MAX_CALL_S, trial.file_stem, dial
            )
        if phone.unscored:
            raise phone.unscored
        if recording.fault:
            raise self._broken(talk, recording.fault)
        check_on_time(recording)
        if phone.line:
            await phone.take_words()
        return phone, recording

    def _broken(self, talk: Conversation, cause: str) -> UnscoredError:
        """An agent's error may quote the customer."""
        pairs = (zip(SIDES, (turn.move.text, turn.answer), strict=True) for turn in talk.turns)
        lines = [line for pair in pairs for line in pair] if self.plan.mask else []
        return UnscoredError("harness", mask_fault(cause, lines))

    def _prepare(self, trial: Trial, talk: Conversation) -> PhoneCall:
        """A task meets the same persona under every condition, so that they can be paired."""
        assert self.dialer
        plan, tts, conditions = self.plan, self.tts, None
        seed = f"{plan.settings.seed} {trial.name} {trial.number}"
        if trial.condition != CLEAN:
            degradation = Degradation.parse(trial.condition, Random(seed).getrandbits(32))
            speech = tts.clip(
                next(iter(spoken_lines([Simulator(trial.scenario, trial.task)]).values()))
            )
            conditions = Conditions(degradation, self.dialer.rate, speech.samples)
        return PhoneCall(
            talk,
            Habits.draw(seed),
            plan.language,
            tts,
            plan.settings.recognizer,
            self._preamble,
            conditions,
            whole_texts=plan.dial.scheme not in ("openai", "gemini", "elevenlabs"),
            at_once=plan.clock == "virtual",
        )

    def _admitted(self, trial: Trial, world: World) -> AbstractContextManager[Dial]:
        dial = self.plan.dial_for(trial.scenario, world)
        if self._server and trial.scenario.tools:
            return self._server.admitting(dial, world, self.plan.instructions(trial.scenario))
        return nullcontext(dial)

    def _score(self, trial: Trial, phone: PhoneCall, recording: Recording, folder: Path) -> Record:
        was_cut = phone.broke_off(recording)
        score = self._judged(trial, phone.conversation, bool(phone.kept_waiting), was_cut)
        record = voice_record(trial, phone, recording, score, self.plan.mask)
        path = folder / RECORDINGS / f"{trial.file_stem}.wav"
        path.parent.mkdir(exist_ok=True)
        secrets = [Span(*span) for span in record.get("masked", ())]
        screened = not self.plan.mask or any(turn["agent"] for turn in record["turns"])
        recording.save(path, secrets, both=True, screened=screened)
        return record | {"source": f"{RECORDINGS}/{path.name}"}


@contextmanager
def open_in_worker(plan: Plan, trial: Trial, limits: Limits) -> Iterator[TaskTarget]:
    """A target with only what one trial needs, for a cluster's worker."""
    simulators = [
        s for s in plan.simulators if (s.scenario, s.task) == (trial.scenario, trial.task)
    ]
    target = TaskTarget(replace(plan, simulators=simulators))
    with ExitStack() as stack:
        if target.dials(trial):
            target.open_line(limits, stack)
        yield target
