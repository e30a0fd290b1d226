"""A folder of models for a machine with no network: their files, checksums and licences."""

import hashlib
import json
import re
import shutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from callgauge.errors import NO_SUCH_FILE, InputError, UsageError
from callgauge.messages import msg
from callgauge.models.weights import BUNDLE_FILE, HubModel, download

FORMAT = 1
SUMS_FILE = "SHA256SUMS"
LICENCES_FILE = "LICENSES.md"
# Where a publisher states a model's terms: at its root, or beside one of its files.
_NOTICES = ("LICENSE", "LICENSE.md", "LICENSE.txt", "NOTICE", "README.md", "MODEL_CARD")
_CARD_LICENCE = re.compile(r"^license: *(\S+)", re.MULTILINE)


@dataclass
class Bundle:
    """A folder of models.

    Attributes:
        models: By name: the `revision`, the `licence`, the `notices` that state it, and the
            `sha256` of each file.
        failed: What could not be gathered, or differs from its checksum; each with the cause.
    """

    folder: Path
    models: dict[str, dict[str, Any]] = field(default_factory=dict)
    failed: list[InputError] = field(default_factory=list)

    @classmethod
    def read(cls, folder: Path) -> "Bundle":
        """Open a bundle without reading its models."""
        path = folder / BUNDLE_FILE
        if not path.is_file():
            lack = msg("not a bundle: it has no {file}", file=BUNDLE_FILE)
            raise InputError(folder, lack if folder.exists() else NO_SUCH_FILE)
        try:
            stored = json.loads(path.read_bytes())
            if (version := stored["format"]) != FORMAT:
                raise InputError(
                    path,
                    msg(
                        "has format {version}, and this callgauge reads {format}",
                        version=version,
                        format=FORMAT,
                    ),
                )
            bundle = cls(folder, stored["models"])
            bundle._sums()
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(path, msg("damaged, or not written by callgauge")) from error
        return bundle

    @classmethod
    def start(cls, folder: Path) -> "Bundle":
        """Make a bundle, or open one to add to it."""
        if (folder / BUNDLE_FILE).exists():
            return cls.read(folder)
        if folder.is_file() or (folder.is_dir() and any(folder.iterdir())):
            raise UsageError(
                msg("{folder} holds files that are not a bundle; name a new folder", folder=folder)
            )
        folder.mkdir(parents=True, exist_ok=True)
        bundle = cls(folder)
        bundle._save()
        return bundle

    def gather(self, models: Iterable[HubModel], told: Callable[[str], None]) -> None:
        """Copy each model in, from the hub or its cache. One that cannot be had stops no other."""
        for model in models:
            told(model.name)
            try:
                self._add(model)
            except InputError as error:
                self.failed.append(error)

    def check(self) -> None:
        """Read every file, and list in `failed` those that are missing or changed."""
        for name, digest in self._sums().items():
            path = self.folder / name
            if not path.is_file():
                self.failed.append(InputError(path, msg("it is missing")))
            elif _sha256(path) != digest:
                self.failed.append(InputError(path, msg("it differs from its checksum")))

    def _add(self, model: HubModel) -> None:
        folders = {PurePosixPath(), *(PurePosixPath(file).parent for file in model.files)}
        notices = sorted(str(folder / notice) for folder in folders for notice in _NOTICES)
        source = download(model, notices)
        notices = [notice for notice in notices if (source / notice).is_file()]
        for name in (*model.files, *notices):
            target = self.folder / model.name / name
            target.parent.mkdir(parents=True, exist_ok=True)
            partial = target.with_name(f".{target.name}.part")
            shutil.copyfile(source / name, partial)
            partial.replace(target)
        self.models[model.name] = {
            "revision": source.name,
            "licence": model.licence or _stated(source / "README.md"),
            "notices": notices,
            "sha256": {name: _sha256(source / name) for name in (*model.files, *notices)},
        }
        self._save()

    def _sums(self) -> dict[str, str]:
        return {
            f"{model}/{name}": digest
            for model, entry in sorted(self.models.items())
            for name, digest in entry["sha256"].items()
        }

    def _save(self) -> None:
        texts = {
            BUNDLE_FILE: [json.dumps({"format": FORMAT, "models": self.models}, indent=2)],
            SUMS_FILE: [f"{digest}  {name}" for name, digest in self._sums().items()],
            LICENCES_FILE: [
                *("# Licences of the models", ""),
                *(
                    "| Model | Revision | Licence | The publisher's own words |",
                    "|---|---|---|---|",
                ),
                *(_licence_row(*each) for each in sorted(self.models.items())),
            ],
        }
        for name, lines in texts.items():
            (self.folder / name).write_bytes("".join(f"{line}\n" for line in lines).encode())


def _licence_row(name: str, entry: dict[str, Any]) -> str:
    links = ", ".join(f"[{notice}]({name}/{notice})" for notice in entry["notices"])
    words = links or f"https://huggingface.co/{name}"
    return f"| {name} | {entry['revision']} | {entry['licence']} | {words} |"


def _stated(card: Path) -> str:
    match = _CARD_LICENCE.search(card.read_text("utf-8", "replace")) if card.is_file() else None
    return match[1] if match else msg("unknown: read its publisher's page")


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
