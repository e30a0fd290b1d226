"""From what the user named to the trials to make. All that can be refused is refused here."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from os import PathLike
from typing import Any

from callgauge.call import Language
from callgauge.customer import Simulator
from callgauge.degrade import PRESETS
from callgauge.errors import UsageError
from callgauge.live.chat import check_chat, takes_calls, takes_text
from callgauge.live.clock import Clock
from callgauge.live.transport import Dial
from callgauge.messages import joined, msg
from callgauge.privacy.credentials import public_address
from callgauge.scenario import Scenario
from callgauge.scenario.pack import load_for_run, tasks_of
from callgauge.scenario.world import World
from callgauge.suites.calling import clock_for, digest
from callgauge.suites.choices import listed
from callgauge.suites.tasks.scorer import needs_judge
from callgauge.suites.tasks.settings import Settings
from callgauge.suites.tasks.trial import CLEAN, TEXT, Trial
from callgauge.suites.tasks.voice_call import LIMITS

# Agents that are handed the instructions and the tools themselves. Any other fetches them.
GIVEN_TOOLS = ("chat", "openai", "gemini", "python", "reference")

Sources = Sequence[str | PathLike[str]]


@dataclass(frozen=True)
class Plan:
    """A run, before any conversation.

    Attributes:
        simulators: The customer of each task to try.
        mask: False also for the built-in pack, whose numbers are nobody's.
    """

    settings: Settings
    dial: Dial
    simulators: Sequence[Simulator]
    text: bool
    voice: bool
    mask: bool

    @property
    def language(self) -> Language:
        return self.dial.language

    @property
    def clock(self) -> Clock:
        return clock_for(self.dial, self.settings.clock)

    @property
    def needs_judge(self) -> bool:
        return any(needs_judge(s.scenario, s.task) for s in self.simulators)

    def trials(self) -> list[Trial]:
        """Text first, then the clean line, then the presets."""
        counts = {TEXT: self.settings.trials * self.text, CLEAN: self.settings.trials * self.voice}
        counts |= dict.fromkeys(PRESETS, self.settings.preset_trials * self.voice)
        return [
            Trial(simulator.scenario, simulator.task, condition, number)
            for condition, count in counts.items()
            for number in range(1, count + 1)
            for simulator in self.simulators
        ]

    def dial_for(self, scenario: Scenario, world: World) -> Dial:
        """The dial of one trial. The user's own instructions come before the scenario's."""
        tools = world if scenario.tools else None
        if self.dial.scheme not in GIVEN_TOOLS:  # It may yet call them by name, as ElevenLabs does.
            return replace(self.dial, tools=tools)
        given = {"instructions": text} if (text := self.instructions(scenario)) else {}
        return replace(self.dial, parameters={**self.dial.parameters, **given}, tools=tools)

    def instructions(self, scenario: Scenario) -> str:
        own = self.dial.parameters.get("instructions", "")
        return "\n\n".join(filter(None, (own, scenario.briefing, scenario.policy)))

    def to_json(self) -> dict[str, Any]:
        """The settings as `run.json` holds them."""
        settings = self.settings
        scenarios = {simulator.scenario.id: simulator.scenario for simulator in self.simulators}
        return {
            "agent": public_address(self.dial.address),
            "model": settings.model,
            "language": self.language,
            "scenarios": {name: _digest(one) for name, one in scenarios.items()},
            "tasks": [
                f"{simulator.scenario.id}.{simulator.task.id}" for simulator in self.simulators
            ],
            "modality": "both" if self.text and self.voice else "text" if self.text else "voice",
            "trials": settings.trials,
            "preset_trials": settings.preset_trials * self.voice,
            "seed": settings.seed,
            "clock": self.clock if self.voice else None,
            **settings.calling.to_json(),
            "thresholds": asdict(LIMITS),
            "mask": self.mask,
        }


def _digest(scenario: Scenario) -> str:
    """It leaves out the newer keys unless they are written, so that an older run resumes."""
    newer: dict[str, Any] = {
        "checks": True,
        "reasons": True,
        "customer": {"knows", "constraints", "manner"} - scenario.customer.model_fields_set,
        "tasks": {n: {"constraints"} - t.model_fields_set for n, t in enumerate(scenario.tasks)},
    }
    return digest(scenario.model_dump_json(exclude=newer))


def choose_tasks(sources: Sources, settings: Settings) -> tuple[list[Simulator], bool]:
    """The tasks to run, and whether all are of the built-in pack."""
    scenarios, built_in = load_for_run(sources, settings.language)
    languages = {scenario.language for scenario in scenarios}
    if len(languages | {settings.language or scenarios[0].language}) > 1:
        spoken = joined(
            ", ",
            (
                msg("{id} is in {language}", id=scenario.id, language=scenario.language)
                for scenario in scenarios
            ),
        )
        raise UsageError(
            msg("a run speaks one language, that of --language if given; {spoken}", spoken=spoken)
        )
    simulators = {
        f"{one.id}.{task.id}": Simulator(one, task) for one in scenarios for task in tasks_of(one)
    }
    wanted = set(listed(settings.only))
    if unknown := wanted - {*simulators, *(simulator.task.id for simulator in simulators.values())}:
        raise UsageError(
            msg(
                "there is no task {unknown!r}. The tasks are: {names}",
                unknown=min(unknown),
                names=", ".join(simulators),
            )
        )
    return [
        s for name, s in simulators.items() if not wanted or wanted & {name, s.task.id}
    ], built_in


def make_plan(sources: Sources, agent: object, settings: Settings) -> Plan:
    simulators, built_in = choose_tasks(sources, settings)
    dial = settings.calling.dial(agent, simulators[0].scenario.language)
    calls, asked = takes_calls(dial), settings.modality
    text = takes_text(dial) if asked is None else asked != "voice"
    voice = calls if asked is None else asked != "text"
    if voice and not calls:
        raise UsageError(
            msg(
                "{address} takes only text: use --modality text",
                address=public_address(dial.address),
            )
        )
    if text or settings.model:
        check_chat(dial, settings.model)
    if voice and settings.customer and settings.voice.recordings:
        raise UsageError(
            msg("a model in the customer's part needs a synthetic voice, not recordings")
        )
    return Plan(settings, dial, simulators, text, voice, settings.mask and not built_in)
