"""What an axis is: a name, a unit, a ladder of levels, and one function."""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import TYPE_CHECKING, Generic, TypeAlias, TypeVar

from callgauge.errors import UsageError
from callgauge.messages import msg

if TYPE_CHECKING:
    from pathlib import Path

    from numpy.random import Generator

    from callgauge.call import Samples
    from callgauge.degrade.script import Script

Level: TypeAlias = float | str
LevelT = TypeVar("LevelT", float, str)
# Takes the next stretch of a stream and gives as many samples back. It may keep state.
Effect: TypeAlias = "Callable[[Samples], Samples]"

# The length of a packet on the line, and the step in which a live call is processed, in seconds.
FRAME_S = 0.02


class Stage(IntEnum):
    """Where between the caller and the bot an axis acts. Axes apply in this order."""

    REPAIR = auto()
    WORDS = auto()
    SPEAKER = auto()
    ROOM = auto()
    DISTANCE = auto()
    NOISE = auto()
    MICROPHONE = auto()
    HANDSET = auto()
    ECHO = auto()
    CODEC = auto()
    NETWORK = auto()


@dataclass(frozen=True)
class Scene:
    """An effect's context: the sample rate, its random numbers and the speech to come.

    Attributes:
        speech: The caller's speech as it reaches this effect, to set a level by.
        whole: True where `speech` is the very sound to come, and false where it is a sample.
        far: Gives the next so many samples of the other side, where there is one.
        noise_file: The user's own noise.
    """

    rate: int
    rng: Generator
    speech: Samples
    whole: bool
    far: Callable[[int], Samples] | None
    noise_file: Path | None


@dataclass(frozen=True)
class Axis(Generic[LevelT]):
    """One way to make a caller harder to understand.

    Attributes:
        unit: That of a level. A `share` is from 0 to 1, and a `count` is whole.
        ladder: Levels from harmless to ruinous, for a search to climb.
        limits: The least and greatest valid level; None where only those of `ladder` are.
    """

    name: str
    summary: str
    unit: str
    stage: Stage
    ladder: tuple[LevelT, ...]
    limits: tuple[float, float] | None

    @property
    def valid(self) -> str:
        """The valid levels, in words."""
        if self.limits is None:
            return ", ".join(map(str, self.ladder))
        return msg("{low:g} to {high:g} ({unit})", self.limits[0], self.limits[1], self.unit)

    def level(self, given: Level) -> Level:
        """A level as the user gave it, checked. It may end in its unit, and a share in `%`."""
        text = unicodedata.normalize("NFKC", str(given)).replace("−", "-").strip().lower()
        if self.limits is None:
            if (name := text.replace(".", "")) in self.ladder:
                return name
        else:
            percent = self.unit == "share" and text.endswith("%")
            try:
                value = float(text.removesuffix("%" if percent else self.unit.split()[0].lower()))
            except ValueError:
                value = math.nan
            value /= 100 if percent else 1
            if self.limits[0] <= value <= self.limits[1] and (
                self.unit != "count" or not value % 1
            ):
                return value
        raise UsageError(
            msg("{name}={given} is not valid. Its levels are {valid}", self.name, given, self.valid)
        )

    def mildest_first(self, levels: Iterable[Level]) -> tuple[Level, ...]:
        """Checked levels as a ladder."""
        if self.limits is None:
            return tuple(sorted(set(levels), key=self.ladder.index))
        return tuple(sorted(set(levels), key=float, reverse=self.ladder[0] > self.ladder[-1]))


@dataclass(frozen=True)
class WordAxis(Axis[float]):
    """Changes what is said."""

    reword: Callable[[Script, float, Generator], Script]


@dataclass(frozen=True)
class SpeakerAxis(Axis[float]):
    """Changes how a whole utterance is said, given its samples and their rate.

    Attributes:
        neutral: The level that changes nothing. Speech gets harder to either side of it.
    """

    respeak: Callable[[Samples, int, float], Samples]
    neutral: float = 0.0

    def mildest_first(self, levels: Iterable[Level]) -> tuple[Level, ...]:
        ladder = sorted(set(map(float, levels)), key=lambda level: abs(level - self.neutral))
        if min(ladder) < self.neutral < max(ladder):
            raise UsageError(
                msg(
                    "{name} gets harder to either side of {neutral:g}: sweep one side at a time",
                    self.name,
                    self.neutral,
                )
            )
        return tuple(ladder)


@dataclass(frozen=True)
class LineAxis(Axis[LevelT]):
    """Acts on all that the line carries, silence included.

    Attributes:
        build: Makes a fresh effect.
        rate: For a level, the one rate at which the effect works, if it has one.
        delay: For a level, how many samples at that rate the effect holds the sound back.
    """

    build: Callable[[LevelT, Scene], Effect]
    rate: Callable[[LevelT], int] | None = None
    delay: Callable[[LevelT], int] | None = None
