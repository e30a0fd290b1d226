"""Degrading a file: a recording by channel, or a text by line."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import numpy as np

from callgauge import audio
from callgauge.call import Language, Samples
from callgauge.degrade import Degradation, NoSpeechError, WordAxis, degrade_clip, reword
from callgauge.degrade.degradation import check_noise_plays
from callgauge.errors import InputError, UsageError
from callgauge.messages import msg
from callgauge.sources.text import read_filled

Channel = Literal["all", "left", "right"]

# The sound is held in memory, several times over.
MAX_DURATION_S = 3600
# Peaks past full scale are clipped while that costs under this share of the energy (-30 dB).
# Beyond it, the whole file is turned down instead, which keeps every ratio that was asked for.
HARMLESS_CLIPPING = 1e-3


@dataclass(frozen=True)
class Degraded:
    """What was written.

    Attributes:
        degradation: The axes and levels, with presets spelled out.
        notes: What the user should know, such as that the level had to be lowered.
    """

    path: Path
    degradation: Degradation
    notes: tuple[str, ...]


def write_copy(
    source: Path,
    target: Path,
    degradation: Degradation,
    channel: Channel,
    language: Language | None,
) -> Degraded:
    """Check that the axes suit the file, and write its copy."""
    _check(source, target, degradation)
    if _is_text(source):
        notes = _degrade_text(source, target, degradation, language)
    else:
        notes = _degrade_audio(source, target, degradation, channel)
    return Degraded(target, degradation, tuple(notes))


def _is_text(path: Path) -> bool:
    return path.suffix.lower() == ".txt"


def _check(source: Path, target: Path, degradation: Degradation) -> None:
    if not degradation.levels:
        raise UsageError(msg("name at least one AXIS=LEVEL or preset; `degrade --list` shows them"))
    check_noise_plays(degradation.noise_file, degradation.levels)
    for read in filter(None, (source, degradation.noise_file)):
        if read.exists() and target.exists() and target.samefile(read):
            raise UsageError(
                msg("{target} is an input, and is not overwritten: name another file", target)
            )
    if _is_text(source) and not _is_text(target):
        raise UsageError(
            msg("{target}: the copy of a text is a text, so its name must end in .txt", target)
        )
    for axis, _ in degradation.conditions:
        if isinstance(axis, WordAxis) != _is_text(source):
            needs = msg("a .txt file") if isinstance(axis, WordAxis) else msg("a recording")
            raise UsageError(
                msg(
                    "the axis {name} needs {needs}, which {source} is not", axis.name, needs, source
                )
            )


def _degrade_text(
    source: Path, target: Path, degradation: Degradation, language: Language | None
) -> list[str]:
    results = [reword(line, degradation, language) for line in read_filled(source).split("\n")]
    try:
        target.write_text("\n".join(result.text for result in results), encoding="utf-8")
    except OSError as error:
        raise InputError.unwritable(target, error) from error
    missed = [axis for result in results if result.text.strip() for axis in result.unapplied]
    return [
        msg("{axis} found nothing to change in {count} of the lines.", axis, missed.count(axis))
        for axis in dict.fromkeys(missed)
    ]


def _degrade_audio(
    source: Path, target: Path, degradation: Degradation, channel: Channel
) -> list[str]:
    file = audio.open_audio(source)
    if (file.duration_s or file.exact_duration_s()) > MAX_DURATION_S:
        raise InputError(
            source, msg("it is over {most} minutes long: split it first", MAX_DURATION_S // 60)
        )
    if channel != "all" and file.channels != 2:
        raise InputError(source, msg("it is not stereo, so it has no {channel} channel", channel))
    if channel != "all" and degradation.levels.get("speed", 1) != 1:
        raise UsageError(msg("speed on one channel would put the two out of step: degrade both"))
    clean, rate = audio.read(source)
    chosen = range(len(clean)) if channel == "all" else [("left", "right").index(channel)]
    rows = list(clean)
    for index in chosen:
        # Each channel has its own room and line, and hears the other as its far side.
        own = replace(degradation, seed=degradation.seed + (index << 32))
        far = _far_side(clean, index, rate, own)
        try:
            rows[index] = degrade_clip(clean[index], rate, own, far)
        except NoSpeechError as error:
            where = msg("channel {index}: {error}. Pick the other with --channel", index + 1, error)
            raise InputError(source, where if len(clean) > 1 else str(error)) from error
    lowered = [
        msg("Channel {index} was turned down {lowered_db:.1f} dB so as not to clip.", n + 1, db)
        for n in chosen
        if (db := _make_room(rows[n]))
    ]
    audio.write(target, np.stack(rows), rate)
    return [*file.notes, *lowered]


def _far_side(clean: Samples, index: int, rate: int, own: Degradation) -> "Samples | None":
    if len(clean) != 2 or "echo" not in own.levels:
        return None
    in_step = replace(own, levels={"speed": own.levels.get("speed", 1)})
    return degrade_clip(clean[1 - index], rate, in_step)


def _make_room(samples: Samples) -> float:
    """Turn the samples down in place if clipping them would do harm; returns by how many dB."""
    over = np.abs(samples[np.abs(samples) > 1]) - 1
    if not len(over) or over @ over <= HARMLESS_CLIPPING * (samples @ samples):
        return 0.0
    peak = 1 + over.max()
    samples /= peak
    return float(20 * np.log10(peak))
