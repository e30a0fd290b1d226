"""Everything that decides what a sweep finds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from os import PathLike
from typing import Any, NamedTuple

from callgauge.call import Language
from callgauge.degrade import PRESETS, Axis, Degradation, Level, WordAxis, all_axes, find_axis
from callgauge.degrade.degradation import Condition, check_noise_plays
from callgauge.errors import UsageError
from callgauge.live.clock import Clock
from callgauge.messages import msg
from callgauge.speech.recognition import RecognizerSpec
from callgauge.speech.synthesis import VoiceSpec
from callgauge.suites.calling import Calling
from callgauge.suites.choices import check_choice

ALL_PRESETS = "presets"
# One axis each for noise, the room, the network and the speaker.
DEFAULT_AXES = ("babble", "reverb", "packet_loss", "speed", ALL_PRESETS)
MOST_LEVELS = 50


class Ladder(NamedTuple):
    """An axis, and the levels to search on it, mildest first."""

    axis: Axis[Any]
    levels: tuple[Level, ...]

    @property
    def on_words(self) -> bool:
        return isinstance(self.axis, WordAxis)

    def condition(self, place: int) -> str:
        return str(Condition(self.axis, self.levels[place]))


@dataclass(frozen=True)
class Settings:
    """How a sweep is made. A run folder resumes only under the same settings.

    Attributes:
        axes: Each is `AXIS`, `AXIS=LEVEL,LEVEL,...`, a preset, or `presets` for all of those.
            Left out, `DEFAULT_AXES`, or the wording axes for an agent that takes only text.
        language: That of the cases, the summary and the report. Left out, the cases' own.
        share: A level is broken where success is under this share of the clean score.
        max_error: A case with only a transcript passes up to this WER, or in Korean CER.
        by: Columns of the cases to find each group's own breaking points for.
        grid: Whether to try every case at every level, in place of the search.
        sample: How many cases to draw at random. Left out, all of a manifest's, or 40 of a run's.
        conditions: Axes or presets that hold in every call, the clean ones too.
        noise: The recording that the `noise` axis plays.
        voices: Each text is spoken in each of these.
        also_synthetic: Whether each recording's text is spoken in those voices too.
        text: Whether an agent that takes both gets the cases in text as well as on the phone.
        recognizer: With no agent, the target. It also hears for an agent that takes only text,
            and transcribes the replies of one that reports no text.
        model: The model of a `chat+http` agent.
        clock: `virtual` skips idle time, for an in-process agent that waits with asyncio alone.
            Left out, it is virtual for `reference` and real for any other.
        mask: Whether personal details are masked.
    """

    axes: Sequence[str] = ()
    language: Language | None = None
    share: float = 0.8
    max_error: float = 0.25
    by: Sequence[str] = ()
    grid: bool = False
    sample: int | None = None
    seed: int = 0
    conditions: Sequence[str] = ()
    noise: str | PathLike[str] | None = None
    voices: Sequence[VoiceSpec] = ()
    also_synthetic: bool = False
    text: bool = True
    recognizer: RecognizerSpec | None = None
    model: str | None = None
    calling: Calling = field(default_factory=Calling)
    clock: Clock | None = None
    mask: bool = True

    def __post_init__(self) -> None:
        for name in ("axes", "by", "conditions"):
            if isinstance(one := getattr(self, name), str):
                object.__setattr__(self, name, [one])
        check_choice("language", self.language, Language, optional=True)
        check_choice("clock", self.clock, Clock, optional=True)
        if not 0 < self.share < 1:
            raise UsageError(
                msg("--share lies between 0 and 1, as 0.8 does; not {share:g}", self.share)
            )
        if not 0 <= self.max_error < 1:
            raise UsageError(
                msg("--max-error lies from 0 to under 1; not {max_error:g}", self.max_error)
            )
        if self.sample is not None and self.sample < 1:
            raise UsageError(msg("--sample must be 1 or more"))
        fixed = self.degradation(None).levels
        ladders, _ = self.chosen(has_sound=True)
        for ladder in ladders:
            self.degradation(ladder.condition(0))
        check_noise_plays(self.noise, [*fixed, *(ladder.axis.name for ladder in ladders)])

    def degradation(self, condition: str | None) -> Degradation:
        """One level or preset, over the conditions of every call, which no preset eases."""
        fixed = Degradation.parse(self.conditions, noise=self.noise)
        levels = {each.axis.name: str(each) for each in fixed.conditions}
        for axis, level in Degradation.parse(condition or (), noise=self.noise).conditions:
            if condition in PRESETS:
                level = axis.mildest_first([level, fixed.levels.get(axis.name, level)])[-1]
            levels[axis.name] = str(Condition(axis, level))
        return Degradation.parse(levels.values(), self.seed, self.noise)

    def chosen(self, has_sound: bool) -> tuple[list[Ladder], list[str]]:
        """The ladders to climb and the presets to try."""
        wording = [name for name, axis in all_axes().items() if isinstance(axis, WordAxis)]
        ladders: dict[str, Ladder] = {}
        presets: dict[str, object] = {}
        for given in self.axes or (DEFAULT_AXES if has_sound else wording):
            # A comma begins a new axis unless a level of the one before follows it.
            for spec in re.split(r",(?=[^,]*=)", given) if "=" in given else given.split(","):
                name = spec.strip().lower().replace("-", "_")
                if name == ALL_PRESETS or name in PRESETS:
                    presets |= PRESETS if name == ALL_PRESETS else {name: None}
                    continue
                ladder = _ladder(spec)
                if ladders.setdefault(ladder.axis.name, ladder) != ladder:
                    raise UsageError(
                        msg("{name} is named twice; give it one list", ladder.axis.name)
                    )
        return list(ladders.values()), [name for name in PRESETS if name in presets]


def _ladder(spec: str) -> Ladder:
    name, equals, levels = spec.partition("=")
    axis = find_axis(name)
    if not equals:
        return Ladder(axis, axis.ladder)
    ladder = axis.mildest_first([axis.level(level) for level in levels.split(",")])
    if len(ladder) > MOST_LEVELS:
        raise UsageError(
            msg(
                "{name} has {count} levels, and {most} is the most",
                axis.name,
                len(ladder),
                MOST_LEVELS,
            )
        )
    return Ladder(axis, ladder)
