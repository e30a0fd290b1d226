"""Write one degraded copy of a file."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from callgauge.call import Language
from callgauge.degrade import Degradation
from callgauge.suites.choices import check_choice
from callgauge.suites.degrade.suite import Channel, Degraded, write_copy

__all__ = ["Degraded", "degrade"]


def degrade(
    source: str | PathLike[str],
    target: str | PathLike[str],
    axes: str | Iterable[str],
    *,
    seed: int = 0,
    noise: str | PathLike[str] | None = None,
    channel: Channel = "all",
    language: Language | None = None,
) -> Degraded:
    """Write a degraded copy of a recording, or of a `.txt` file with an utterance a line.

    Args:
        source: The file. It is never changed.
        target: The copy; for audio, its suffix picks the format.
        axes: Each is `AXIS=LEVEL` or a preset.
        seed: The same seed gives the same copy.
        noise: The recording for the `noise` axis.
        channel: Which of a recording's channels to degrade.
        language: That of a text; told from each line if not given.

    Raises:
        CallgaugeError: An axis or level is not valid, or a file cannot be used.
    """
    check_choice("language", language, Language, optional=True)
    check_choice("channel", channel, Channel)
    degradation = Degradation.parse(axes, seed, noise)
    return write_copy(Path(source), Path(target), degradation, channel, language)
