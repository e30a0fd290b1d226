"""Voices that run on this machine. Their packages come with the `voice` extra."""

import json
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from callgauge.call import Language, Samples
from callgauge.errors import InputError, MissingExtraError, UsageError
from callgauge.messages import msg
from callgauge.models import onnx, weights
from callgauge.speech.synthesis.base import Engine
from callgauge.speech.synthesis.espeak import readable_data
from callgauge.speech.synthesis.finishing import finish

# Each is trained on public-domain speech alone, unlike most Piper voices.
_PIPER_FILES = {
    "ljspeech": "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
    "john": "en/en_US/john/medium/en_US-john-medium.onnx",
    "cori": "en/en_GB/cori/high/en_GB-cori-high.onnx",
}
_SUPERTONIC = "supertonic-3"
_SUPERTONIC_STYLES = tuple(f"{sex}{n}" for sex in "FM" for n in range(1, 6))
_SUPERTONIC_PARTS = ("duration_predictor", "text_encoder", "vector_estimator", "vocoder")
_SENTENCE_GAP_S = 0.25  # A breath, and shorter than any agent's wait for the end of a turn.


def piper_model() -> weights.HubModel:
    """Every Piper voice that has a name here."""
    files = [file + suffix for file in _PIPER_FILES.values() for suffix in ("", ".json")]
    return weights.HubModel("rhasspy/piper-voices", files)


def supertonic_model(styles: Sequence[str] = _SUPERTONIC_STYLES) -> weights.HubModel:
    """Supertonic with those voices, at the revision that its package was made for."""
    try:
        from supertonic.config import get_model_repo, get_model_revision
    except ImportError as error:
        raise MissingExtraError(msg("A local voice"), "voice") from error
    files = [f"onnx/{part}.onnx" for part in _SUPERTONIC_PARTS]
    files += ["onnx/tts.json", "onnx/unicode_indexer.json"]
    files += [f"voice_styles/{style}.json" for style in styles]
    name, revision = get_model_repo(_SUPERTONIC), get_model_revision(_SUPERTONIC)
    return weights.HubModel(name, files, revision, "OpenRAIL-M")


@cache
def local_engine(language: Language, name: str | None, model: str | None) -> Engine:
    """A local voice, loaded once a process.

    Args:
        language: What it will speak.
        name: One of the voices above, or the path of a Piper `.onnx` file.
        model: A folder that holds the model's files, in place of the hub.
    """
    name = name or ("ljspeech" if language == "en" else "F1")
    if name.upper() in _SUPERTONIC_STYLES:
        return Supertonic(language, name.upper(), model)
    if name.endswith(".onnx"):
        path = Path(name).expanduser()
        if not path.is_file():
            raise InputError(name, msg("no such file"))
        return Piper(str(path.parent), path.name)
    if language == "en" and name in _PIPER_FILES:
        return Piper(model or piper_model().name, _PIPER_FILES[name])
    known = (*(_PIPER_FILES if language == "en" else ()), *_SUPERTONIC_STYLES)
    raise UsageError(
        msg(
            "no local voice {name!r} speaks {language}. Choose from {names}, or give the path of "
            "a Piper .onnx file",
            name,
            language,
            ", ".join(known),
        )
    )


class Piper:
    def __init__(self, model: str, file: str) -> None:
        try:
            from piper import PiperConfig, PiperVoice
            from piper.phonemize_espeak import ESPEAK_DATA_DIR
        except ImportError as error:
            raise MissingExtraError(msg("A local voice"), "voice") from error
        espeak_data = readable_data(ESPEAK_DATA_DIR)
        path = weights.fetch(model, (file, f"{file}.json")) / file
        self.name = f"piper {path.stem}"
        self.key = f"{path.resolve()} {path.stat().st_mtime_ns}"
        try:
            config = PiperConfig.from_dict(json.loads(Path(f"{path}.json").read_bytes()))
            self._voice = PiperVoice(onnx.session(path), config, espeak_data_dir=espeak_data)
        except Exception as error:  # ONNX Runtime's errors have no base class of their own.
            raise InputError(
                path, msg("not a Piper voice that can be loaded: {error}", error)
            ) from error

    def render(self, text: str) -> tuple[Samples, int]:
        rate = self._voice.config.sample_rate
        gap = np.zeros(round(_SENTENCE_GAP_S * rate), np.float32)
        # Piper would take what stands in double brackets for phonemes.
        sentences = self._voice.synthesize(re.sub(r"[\[\]]", " ", text))
        parts = [part for s in sentences for part in (finish(s.audio_float_array, rate), gap)]
        return np.concatenate([gap, *parts]), rate


class Supertonic:
    def __init__(self, language: Language, style: str, model: str | None) -> None:
        try:
            from supertonic import TTS
        except ImportError as error:
            raise MissingExtraError(msg("A local voice"), "voice") from error
        name, files, revision, _ = supertonic_model([style])
        folder = weights.fetch(model or name, files, None if model else revision)
        self.name = f"{_SUPERTONIC} {style}"
        self.key = f"{folder.resolve()} {style} {language}"
        self._language = language
        onnx.runtime()
        try:
            self._tts = TTS(_SUPERTONIC, folder, auto_download=False, intra_op_num_threads=1)
            self._style = self._tts.get_voice_style(style)
        except Exception as error:  # As for Piper.
            raise InputError(
                folder, msg("not a Supertonic model that loads: {error}", error)
            ) from error

    def render(self, text: str) -> tuple[Samples, int]:
        _, unknown = self._tts.model.text_processor.validate_text(text)
        known = text.translate(dict.fromkeys(map(ord, unknown), " "))
        if not known.strip():
            raise InputError(self.name, msg("this voice knows none of the letters of a line"))
        sound, _ = self._tts.synthesize(
            known, self._style, lang=self._language, silence_duration=_SENTENCE_GAP_S
        )
        return sound[0], self._tts.sample_rate
