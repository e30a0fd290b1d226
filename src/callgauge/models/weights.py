"""Model files: a folder that the user names, a bundle, or a hub model downloaded once."""

import os
import shutil
import tempfile
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from callgauge.errors import InputError
from callgauge.language.catalogue import warn
from callgauge.messages import msg

# Names a bundle. Models then come from it alone, and nothing is downloaded.
BUNDLE_VARIABLE = "CALLGAUGE_MODELS"
BUNDLE_FILE = "bundle.json"


class HubModel(NamedTuple):
    """What to fetch of a model, and its licence where that need not be read from its card."""

    name: str
    files: Sequence[str]
    revision: str | None = None
    licence: str | None = None


def fetch(
    model: str | os.PathLike[str],
    files: Sequence[str],
    revision: str | None = None,
    gigabytes: float | None = None,
) -> Path:
    """The folder that holds a model's `files`. Once they are cached, the network is not touched.

    Args:
        model: A folder, or a name on the Hugging Face Hub such as `openai/whisper-small`.
        files: Paths inside the model, with forward slashes.
        revision: The hub commit to take; the latest by default.
        gigabytes: Its size, to announce before a download.

    Raises:
        InputError: The model cannot be had, or lacks one of the files.
    """
    folder = Path(model).expanduser()
    if not folder.is_dir():
        name = os.fspath(model)
        remedy = msg(
            ". Without a network, use a bundle, or a folder that holds {names}",
            names=", ".join(files),
        )
        found = _bundled(name, files) or _cached(name, files, revision)
        if gigabytes and not found:
            # The hub's client draws the progress below this.
            warn(msg("downloading {name} ({size} GB), once", name=name, size=gigabytes))
        folder = found or snapshot(name, files, revision, remedy)
    return _complete(model, folder, files)


def download(model: HubModel, extras: Sequence[str]) -> Path:
    """A model's folder in the hub's cache, with those of the files `extras` that can be had."""
    name, files, revision, _ = model
    folder = _cached(name, files, revision) or snapshot(name, files, revision)
    with suppress(InputError):
        snapshot(name, extras, revision=folder.name)
    return _complete(name, folder, files)


def _complete(model: str | os.PathLike[str], folder: Path, files: Sequence[str]) -> Path:
    if missing := [name for name in files if not (folder / name).is_file()]:
        raise InputError(model, msg("the model has no {names}", names=", ".join(missing)))
    return folder


def stamp(*files: Path) -> str:
    """A name for what is built from these weights, which reads only their last megabytes."""
    checksum = 0
    for path in files:
        with path.open("rb") as file:
            file.seek(max(path.stat().st_size - (1 << 20), 0))
            checksum = zlib.crc32(file.read(), checksum)
    return f"{files[0].stat().st_size}-{checksum:08x}"


def derive(folder: Path, build: Callable[[Path], None]) -> Path:
    """Return `folder`, which `build` fills the first time: a converted copy of a model, say.

    The folder appears whole or not at all, and of several processes only one builds it.
    """
    if folder.is_dir():
        return folder
    from filelock import FileLock

    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_name(f"{folder.name}.lock")):
            if not folder.is_dir():
                _build_aside(folder, build)
    except OSError as error:
        raise InputError(
            folder, msg("cannot store the prepared model: {error}", error=error)
        ) from error
    return folder


def _build_aside(folder: Path, build: Callable[[Path], None]) -> None:
    partial = Path(tempfile.mkdtemp(prefix=f"{folder.name}.", dir=folder.parent))
    try:
        build(partial)
        partial.rename(folder)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def _bundled(name: str, files: Sequence[str]) -> Path | None:
    if not (named := os.environ.get(BUNDLE_VARIABLE)):
        return None
    bundle = Path(named.strip('"')).expanduser()
    if not (bundle / BUNDLE_FILE).is_file():
        raise InputError(
            bundle,
            msg(
                "{bundle_variable} names it, but it has no {file}",
                bundle_variable=BUNDLE_VARIABLE,
                file=BUNDLE_FILE,
            ),
        )
    if not all((bundle / name / file).is_file() for file in files):
        raise InputError(
            name,
            msg(
                "no such folder, and not in the bundle {bundle}. Add it with `callgauge bundle` "
                "on a machine with a network; nothing is downloaded while {bundle_variable} is set",
                bundle=bundle,
                bundle_variable=BUNDLE_VARIABLE,
            ),
        )
    return bundle / name


def _cached(name: str, files: Sequence[str], revision: str | None) -> Path | None:
    from huggingface_hub import try_to_load_from_cache
    from huggingface_hub.errors import HFValidationError

    try:
        paths = [try_to_load_from_cache(name, file, revision=revision) for file in files]
    except HFValidationError:
        raise InputError(name, msg("no such folder, and not the name of a hub model")) from None
    if all(isinstance(path, str) for path in paths):
        return Path(str(paths[0])).parents[files[0].count("/")]
    return None


def snapshot(
    name: str, files: Sequence[str], revision: str | None, remedy: str = "", kind: str = "model"
) -> Path:
    """Download the `files` (names or patterns) of a hub `model` or `dataset`, with no telemetry.

    Raises:
        InputError: It cannot be had. The message ends with `remedy`.
    """
    from huggingface_hub import constants, model_info, snapshot_download
    from huggingface_hub.errors import HfHubHTTPError

    constants.HF_HUB_DISABLE_TELEMETRY = True
    try:
        if kind == "model":
            # With no network this fails at once, where a download retries. Any answer will do.
            with suppress(HfHubHTTPError):
                model_info(name)
        return Path(
            snapshot_download(name, repo_type=kind, revision=revision, allow_patterns=list(files))
        )
    except Exception as error:  # The hub's errors share no base class with its HTTP client's.
        reason = str(error.__cause__ or error).strip().partition("\n")[0]
        raise InputError(
            name,
            msg(
                "no such folder, and it could not be downloaded ({reason}){remedy}",
                reason=reason,
                remedy=remedy,
            ),
        ) from error
