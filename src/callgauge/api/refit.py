"""Refit the turn judge."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from callgauge.api.options import path_list
from callgauge.call import Language
from callgauge.runs.executor import Progress
from callgauge.sources import ReadOptions
from callgauge.sources.phrase_files import read_phrases
from callgauge.suites.choices import check_choice
from callgauge.suites.refit.suite import Refit, run_refit

__all__ = ["Refit", "refit"]


def refit(
    paths: str | PathLike[str] | Iterable[str | PathLike[str]],
    out: str | PathLike[str],
    *,
    customer: str | None = None,
    language: Language | None = None,
    encoding: str | None = None,
    phrases: Iterable[str | PathLike[str]] = (),
    seed: int = 0,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Refit:
    """Refit the turn judge on calls between people, and score it on a held-out fifth of them.

    A file that cannot be read raises nothing: it is listed in the result's `failed`.

    Args:
        paths: Whatever `analyze` reads. Words are learnt where there are transcripts.
        out: The file to write, for `analyze`'s `turn_judge`. Only an earlier judge is replaced.
        customer: As for `analyze`, though the judge treats both sides alike.
        language: The language spoken.
        encoding: How .raw and .pcm files are coded.
        phrases: TOML files that extend the phrase lists, which say what a backchannel is.
        seed: Picks the held-out calls, and orders the training.
        workers: Processes that read the calls. Left out, the cores available.
        progress: Told how many calls have been read, and how many there are.

    Raises:
        UsageError: There are too few calls, or `out` is some other file.
    """
    check_choice("language", language, Language, optional=True)
    return run_refit(
        path_list(paths),
        Path(out),
        ReadOptions(customer, language, encoding),
        read_phrases(path_list(phrases)),
        seed=seed,
        workers=workers,
        progress=progress,
    )
