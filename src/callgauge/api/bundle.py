"""Gather every model and voice into a folder, for a machine with no network."""

from collections.abc import Callable, Collection, Sequence
from os import PathLike
from pathlib import Path

from callgauge.call import Language
from callgauge.errors import InputError, MissingExtraError, UsageError
from callgauge.grading import JudgeSpec
from callgauge.live.reference.agent import RECOGNIZERS
from callgauge.messages import msg
from callgauge.models.bundle import Bundle
from callgauge.models.weights import HubModel
from callgauge.speech.recognition.convert import whisper_model
from callgauge.speech.recognition.spec import DEFAULT_MODEL
from callgauge.speech.synthesis.local import piper_model, supertonic_model
from callgauge.suites.choices import check_choice

__all__ = ["PARTS", "Bundle", "bundle", "check_bundle"]

PARTS = ("recognizer", "judge", "voices")


def bundle(
    folder: str | PathLike[str],
    *,
    only: Collection[str] = PARTS,
    recognizers: Sequence[str] = (),
    language: Language | None = None,
    light: bool = False,
    told: Callable[[str], None] = lambda name: None,
) -> Bundle:
    """Make a bundle, or add to one. Set `CALLGAUGE_MODELS` to its folder to use it.

    A model that cannot be had raises nothing: it is listed in the result's `failed`.

    Args:
        only: Which of `PARTS` to gather.
        recognizers: Whisper sizes or hub names. Left out, the default and the reference agent's.
        language: Leaves out what only the other language needs.
        light: Leaves out the judge's large model.
        told: Told each model's name as it is begun.
    """
    check_choice("language", language, Language, optional=True)
    if unknown := set(only).difference(PARTS):
        raise UsageError(
            msg(
                "there is no part {unknown!r}; there are {names}",
                unknown=min(unknown),
                names=", ".join(PARTS),
            )
        )
    made = Bundle.start(Path(folder).expanduser())
    models: list[HubModel] = []
    if "recognizer" in only:
        usual = [name for spoken, name in RECOGNIZERS.items() if language in (None, spoken)]
        models += map(whisper_model, dict.fromkeys(recognizers or [DEFAULT_MODEL, *usual]))
    if "judge" in only:
        models += (model.on_hub for model in JudgeSpec(light=light).models)
    if "voices" in only and language != "ko":
        models.append(piper_model())
    if "voices" in only and language != "en":
        try:
            models.append(supertonic_model())
        except MissingExtraError as error:
            made.failed.append(InputError(msg("the Korean voices"), str(error)))
    made.gather(models, told)
    return made


def check_bundle(folder: str | PathLike[str]) -> Bundle:
    """Compare a bundle's files with their checksums; those that differ are in `failed`."""
    found = Bundle.read(Path(folder).expanduser())
    found.check()
    return found
