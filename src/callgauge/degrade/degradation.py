"""A choice of axes and levels, as the user writes it: `white=10`, or a preset's name."""

import pkgutil
import zlib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

import callgauge.degrade.axes as definitions
from callgauge.degrade.axis import Axis, Level
from callgauge.errors import UsageError
from callgauge.messages import msg

PRESETS: Mapping[str, Mapping[str, Level]] = {
    "landline": {"white": 40, "low_cut": 300, "codec": "g711"},
    "mobile_car": {"reverb": 0.08, "car": 5, "low_cut": 200, "codec": "gsm", "packet_loss": 0.03},
    "speakerphone": {"reverb": 0.5, "far_field": 3000, "white": 25, "echo": -16, "codec": "g711"},
    "street": {"traffic": 5, "babble": 15, "opus": 12, "packet_loss": 0.02},
}


@cache
def all_axes() -> Mapping[str, Axis[Any]]:
    """Every axis by its name, in the order in which they apply."""
    modules = pkgutil.iter_modules(definitions.__path__, f"{definitions.__name__}.")
    found = [axis for module in modules for axis in import_module(module.name).AXES]
    return {axis.name: axis for axis in sorted(found, key=lambda axis: axis.stage)}


def find_axis(name: str) -> Axis[Any]:
    """The axis of that name.

    Raises:
        UsageError: There is none; the message lists those that there are.
    """
    if _key(name) not in all_axes():
        raise UsageError(
            msg(
                "there is no axis or preset {name!r}. The axes are {names}. The presets are "
                "{presets}",
                name,
                ", ".join(all_axes()),
                ", ".join(PRESETS),
            )
        )
    return all_axes()[_key(name)]


class Condition(NamedTuple):
    """One axis at one level."""

    axis: Axis[Any]
    level: Level

    def __str__(self) -> str:
        return f"{self.axis.name}={self.level:{'' if isinstance(self.level, str) else 'g'}}"


@dataclass(frozen=True)
class Degradation:
    """Axes at their levels. Get one from `parse`; it can be pickled.

    Attributes:
        levels: The level of each axis, in the order in which they apply.
        seed: The same seed gives the same result, and the same noise at every level.
        noise_file: The recording that the `noise` axis plays.
    """

    levels: Mapping[str, Level]
    seed: int = 0
    noise_file: Path | None = None

    @classmethod
    def parse(
        cls, specs: str | Iterable[str], seed: int = 0, noise: str | PathLike[str] | None = None
    ) -> Self:
        """Read `AXIS=LEVEL`s and presets, in any order. An axis overrides a preset's level.

        Raises:
            UsageError: An axis, level or preset is not valid; the message lists those that are.
            InputError: The recording of noise cannot be used.
        """
        preset: dict[str, Level] = {}
        named: dict[str, Level] = {}
        for spec in [specs] if isinstance(specs, str) else specs:
            name, equals, level = spec.partition("=")
            if _key(name) == "preset":
                name, equals = level, ""
            if not equals and _key(name) in PRESETS:
                _add(preset, PRESETS[_key(name)])
                continue
            axis = find_axis(name)
            if not equals:
                raise UsageError(
                    msg("{name} needs a level, as {name}=LEVEL: {valid}", axis.name, axis.valid)
                )
            if (own := _key(level)) in all_axes():  # As in codec=opus, or noise=babble.
                valid = all_axes()[own].valid
                raise UsageError(
                    msg("{own} is an axis of its own, as {own}=LEVEL: {valid}", own, valid)
                )
            _add(named, {axis.name: axis.level(level)})
        chosen = preset | named
        if "noise" in chosen:
            _check_noise(noise)
        levels = {name: chosen[name] for name in all_axes() if name in chosen}
        return cls(levels, seed, None if noise is None else Path(noise))

    @property
    def conditions(self) -> list[Condition]:
        return [Condition(all_axes()[name], level) for name, level in self.levels.items()]

    def rng(self, axis: Axis[Any], text: str = "") -> np.random.Generator:
        """Random numbers for one axis, which adding another axis does not disturb."""
        return np.random.default_rng([self.seed % 2**64, zlib.crc32(f"{axis.name}{text}".encode())])

    def __str__(self) -> str:
        return " ".join(map(str, self.conditions))


def _key(name: str) -> str:
    return name.strip().lower().replace("-", "_")


def _add(levels: dict[str, Level], more: Mapping[str, Level]) -> None:
    for name, level in more.items():
        if levels.setdefault(name, level) != level:
            one, other = (Condition(all_axes()[name], each) for each in (levels[name], level))
            raise UsageError(
                msg("{one} and {other} were both asked for: an axis takes one level", one, other)
            )


def check_noise_plays(noise: object, axes: Collection[str]) -> None:
    """Refuse a recording of noise that none of `axes` would play."""
    if noise and "noise" not in axes:
        raise UsageError(msg("--noise needs a level to play at, such as --with noise=10"))


def _check_noise(noise: str | PathLike[str] | None) -> None:
    from callgauge.degrade.axes.noise import recording

    if noise is None:
        raise UsageError(
            msg("the noise axis plays a recording of yours: name it with --noise FILE")
        )
    recording(Path(noise), 8000)
