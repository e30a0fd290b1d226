"""The benchmark's rows: `SUBSET/SPLIT-00000-of-0000N.parquet`, on the hub or in a folder."""

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from callgauge.audio import resample
from callgauge.call import Samples
from callgauge.errors import NO_SUCH_FILE, InputError, MissingExtraError
from callgauge.messages import msg
from callgauge.models.weights import snapshot
from callgauge.speech.recognition import RATE
from callgauge.suites.voicebench.subsets import Subset

HUB_NAME = "hlt-lab/voicebench"
REVISION = "b02edcef1330480be3a11bd6f7434ac32f05ad08"
_SHARD = re.compile(r"(.+)-(\d{5})-of-(\d{5})(?:-\w+)?\.parquet")
_AGAIN = msg("download it again")


@dataclass(frozen=True)
class Split:
    """One split whose files are all there and whole."""

    files: Sequence[Path]
    size: int

    def rows(self, audio: bool) -> list[dict[str, Any]]:
        """Every row, with or without its `audio`."""
        rows = []
        for path in self.files:
            with _parquet(path) as file:
                columns = [name for name in file.schema_arrow.names if audio or name != "audio"]
                rows += file.read(columns).to_pylist()
        return rows


def open_split(data: str | PathLike[str] | None, subset: Subset, split: str) -> Split:
    """A split in the folder `data`, or else the hub's, which is downloaded once.

    Raises:
        InputError: It is missing, or half-downloaded; the files at fault are named.
    """
    _reader()
    folder = _from_hub(subset, split) if data is None else Path(data).expanduser()
    if not folder.is_dir():
        raise InputError(folder, NO_SUCH_FILE)
    files = _shards(folder if folder.name == subset.name else folder / subset.name, split)
    size = 0
    for path in files:
        with _parquet(path) as file:
            if missing := {"audio", "prompt", *subset.columns} - set(file.schema_arrow.names):
                raise InputError(path, msg("has no column {names}", ", ".join(sorted(missing))))
            size += file.metadata.num_rows
    if not size:
        raise InputError(files[0], msg("has no rows"))
    return Split(files, size)


def _shards(folder: Path, split: str) -> list[Path]:
    named = (_SHARD.fullmatch(path.name) for path in sorted(folder.glob("*.parquet")))
    found = [match for match in named if match and match[1] == split]
    if not found:
        raise InputError(
            folder, msg("the data set is missing: there is no {split}-*-of-*.parquet", split)
        )
    count = int(found[0][3])
    if missing := sorted(set(range(count)) - {int(match[2]) for match in found}):
        names = ", ".join(f"{split}-{n:05}-of-{count:05}.parquet" for n in missing)
        raise InputError(folder, msg("half-downloaded: it lacks {names}", names))
    if len(found) != count:
        raise InputError(folder, msg("holds two copies of the split {split}; keep one", split))
    return [folder / match[0] for match in found]


def _from_hub(subset: Subset, split: str) -> Path:
    from huggingface_hub.constants import HF_HUB_CACHE

    cached = Path(HF_HUB_CACHE, f"datasets--{HUB_NAME.replace('/', '--')}", "snapshots", REVISION)
    with suppress(InputError):
        _shards(cached / subset.name, split)
        return cached
    wanted = f"{subset.name}/{split}-*.parquet"
    remedy = msg(". Give --data, a folder that holds {wanted}", wanted)
    return snapshot(HUB_NAME, [wanted], REVISION, remedy, "dataset")


def _reader() -> Any:
    try:
        import pyarrow.parquet
    except ImportError:
        raise MissingExtraError(msg("Reading VoiceBench's data set"), "bench") from None
    return pyarrow.parquet.ParquetFile


@contextmanager
def _parquet(path: Path) -> Iterator[Any]:
    try:
        with path.open("rb") as file:
            yield _reader()(file)
    except (OSError, ValueError) as error:
        cause = msg(
            "half-downloaded, or not a Parquet file (a Git LFS pointer is none); {remedy}", _AGAIN
        )
        raise InputError(path, cause) from error


def sound_of(row: Mapping[str, Any], source: str) -> Samples:
    """A row's speech, in mono at the recognisers' rate."""
    import soundfile

    try:
        samples, rate = soundfile.read(io.BytesIO(row["audio"]["bytes"]), dtype="float32")
    except (soundfile.SoundFileError, TypeError, KeyError) as error:
        raise InputError(
            source, msg("its audio is missing or damaged; {remedy}", _AGAIN)
        ) from error
    if not samples.any():
        raise InputError(source, msg("its audio is silent"))
    return resample(np.atleast_2d(samples.T).mean(axis=0), rate, RATE)
