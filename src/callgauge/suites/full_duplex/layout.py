"""The benchmark's folders: `SUBSET/ID/`, each with `input.wav` and the files of its task."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from callgauge.errors import NO_SUCH_FILE, InputError
from callgauge.messages import msg
from callgauge.runs.run import RUN_FILE, Failure
from callgauge.suites.calling import digest

Task = Literal["pause", "backchannel", "turn-taking", "interruption"]

INPUT, OUTPUT, TRANSCRIPT, RATING = "input.wav", "output.wav", "output.json", "rating.json"
HUMAN = "icc_gt_distribution.json"
# Ours, beside the outputs of a call: what the clip leaves out.
CALL = "callgauge.json"
CUES: dict[Task, str] = {
    "pause": "pause.json",
    "turn-taking": "turn_taking.json",
    "interruption": "interrupt.json",
}
# How many samples each published subset has.
PUBLISHED_SIZES = {
    "synthetic_pause_handling": 137,
    "candor_pause_handling": 216,
    "icc_backchannel": 55,
    "candor_turn_taking": 119,
    "synthetic_user_interruption": 200,
}
_SIGNS = (INPUT, OUTPUT, TRANSCRIPT, *CUES.values())
_NAMED: dict[str, Task] = {
    "pause": "pause",
    "backchannel": "backchannel",
    "turn": "turn-taking",
    "interrupt": "interruption",
}


@dataclass(frozen=True)
class Sample:
    """One sample's folder, whose name is its ID."""

    folder: Path
    subset: str
    task: Task

    @property
    def id(self) -> str:
        return f"{self.subset}/{self.folder.name}"

    def file(self, name: str, hint: str = "") -> Path:
        """One of its files, which must be there."""
        if not (path := self.folder / name).is_file():
            raise InputError(self.folder, msg("the sample lacks {name}{hint}", name, hint))
        return path

    def stamp(self, names: Iterable[str]) -> str:
        """Changes when one of those files does."""
        stats = {n: path.stat() for n in names if (path := self.folder / n).is_file()}
        return digest({name: (stat.st_size, stat.st_mtime_ns) for name, stat in stats.items()})


def find_samples(root: Path, task: Task | None) -> tuple[list[list[Sample]], list[Failure]]:
    """The samples of each subset in `root`, which is one sample, a subset or a folder of subsets.

    Args:
        task: That of a lone subset, or which to pick of several. Left out, their files tell.
    """
    if not root.is_dir():
        raise InputError(root, msg("is not a folder") if root.exists() else NO_SUCH_FILE)
    root = root.resolve()
    if _is_sample(root):
        subsets = {root.parent: [root]}
    elif any(map(_is_sample, _folders(root))):
        subsets = {root: _folders(root)}
    else:
        subsets = {folder: _folders(folder) for folder in _folders(root)}
    lone = root in subsets or root.parent in subsets
    found, failed = [], [Failure(str(z), msg("not unpacked")) for z in _archives(root, lone, task)]
    for subset, folders in subsets.items():
        own = _task_of(subset, folders)
        chosen = (task or own) if lone else own
        if task not in (chosen, None) and chosen:
            continue
        if cause := _unusable(folders, chosen):
            failed += [Failure(str(subset), cause)] * (lone or _may_be_subset(subset, folders))
        elif chosen:
            found.append([Sample(folder, subset.name, chosen) for folder in folders])
    if not found:
        wanted = f"{task} samples" if task else "samples"
        cause = msg("holds no {wanted}, as ID/{input}", wanted, INPUT)
        raise InputError(*failed[0]) if failed else InputError(root, cause)
    return found, failed


def _unusable(folders: Sequence[Path], task: Task | None) -> str | None:
    if not any(map(_is_sample, folders)):
        return msg("holds no samples; it may be half-downloaded")
    if any((folder / "clean_input.wav").exists() for folder in folders):
        return msg("is a subset of v1.5, and only v1 is scored; `callgauge probe` covers its cases")
    return None if task else msg("its task cannot be told: name this folder alone, with --task")


def _may_be_subset(subset: Path, folders: Sequence[Path]) -> bool:
    return subset.name in PUBLISHED_SIZES or any(map(_is_sample, folders))


def _archives(root: Path, lone: bool, task: Task | None) -> list[Path]:
    names = () if lone else (n for n in PUBLISHED_SIZES if task in (None, _named_task(n)))
    return [z for n in names if (z := root / f"{n}.zip").exists() and not (root / n).exists()]


def _is_sample(folder: Path) -> bool:
    return any((folder / name).is_file() for name in _SIGNS)


def _folders(parent: Path) -> list[Path]:
    """In order of number, without what an archiver or callgauge itself has left there."""
    folders = [
        path
        for path in parent.iterdir()
        if path.is_dir() and not re.match(r"\.|__|callgauge-runs$", path.name)
        if not (path / RUN_FILE).exists()
    ]
    if folders == [parent / parent.name]:  # Windows unpacks an archive into a folder of its name.
        return _folders(folders[0])
    return sorted(folders, key=lambda path: (len(path.name) * path.name.isdecimal(), path.name))


def _task_of(subset: Path, folders: Sequence[Path]) -> Task | None:
    cued = (task for task, cue in CUES.items() if any((f / cue).exists() for f in folders))
    return next(cued, None) or _named_task(subset.name)


def _named_task(name: str) -> Task | None:
    return next((task for word, task in _NAMED.items() if word in name.lower()), None)
