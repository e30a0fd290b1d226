"""Giving cases their sound."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from callgauge.call import Language, Samples
from callgauge.errors import UsageError
from callgauge.language.numbers import spoken_form
from callgauge.language.text import normalize
from callgauge.messages import msg
from callgauge.privacy.masking import mask_text
from callgauge.speech.recognition import RATE
from callgauge.speech.synthesis import Voice, VoiceSpec, open_voice
from callgauge.speech.synthesis.recordings import recorded
from callgauge.suites.sweep.cases import Case

DATA = Path(__file__).parent / "data"
READY_MADE = DATA / "en"


def lines_of(cases: Sequence[Case]) -> dict[str, str]:
    """The texts that have no sound yet, each under the name of its recording."""
    return {case.id: case.text for case in cases if case.samples is None}


class Speakers:
    """The voices of a sweep. The built-in English cases come ready-made, unless one is named.

    Args:
        specs: Each text is spoken in each of these, unless its row names a voice.
    """

    def __init__(self, specs: Sequence[VoiceSpec], language: Language) -> None:
        self._specs = {spec.name: spec for spec in specs or [VoiceSpec()]}
        self._first = next(iter(self._specs.values()))
        self._language = language
        self._voices: dict[tuple[str | None, bool], Voice] = {}
        self._used: dict[str, None] = {}
        named = replace(self._first, recordings=None) != VoiceSpec() or len(self._specs) > 1
        if self._first.recordings and named:
            raise UsageError(
                msg("to mix recordings with a voice, list them in the manifest's audio")
            )

    @property
    def name(self) -> str:
        """What spoke the cases."""
        return ", ".join(self._used)

    def voiced(self, cases: Sequence[Case], twins: bool) -> list[Case]:
        """Every case with its sound and, with `twins`, each real one in a synthetic voice too."""
        if self._first.recordings:
            voice = open_voice(self._first, self._language, lines_of(cases))
            self._used[voice.name] = None
            cases = [self._recorded(case, voice) for case in cases]
        heard = [case for case in cases if case.samples is not None]
        silent = [case for case in cases if case.samples is None]
        silent += [case for case in heard if twins and case.kind == "real" and case.text]
        return heard + [spoken for case in silent for spoken in self._spoken(case)]

    def say(self, case: Case, text: str) -> Samples:
        """`text` in the case's voice, with its pauses."""
        if not case.pause_s:
            return self._voice(case, cache=True).say(text, RATE)
        # The voice's cache cannot tell that a few digits are part of a personal number.
        voice = self._voice(case, cache=case.built_in or mask_text(text) == text)
        pause = np.zeros(round(case.pause_s * RATE), np.float32)
        parts = filter(normalize, spoken_form(text, self._language).split(","))
        return np.concatenate([s for part in parts for s in (pause, voice.say(part, RATE))][1:])

    def load(self, case: Case) -> None:
        """Load the voice that would say other words for this case, so that a lack shows now."""
        self._voice(case, cache=True)

    def _recorded(self, case: Case, voice: Voice) -> Case:
        if case.samples is not None:
            return case
        return replace(case, kind="real", samples=voice.say(case.text, RATE))

    def _spoken(self, case: Case) -> Iterator[Case]:
        names = [case.voice] if case.voice else list(self._specs)
        for name in names:
            each = replace(case, kind="synthetic", voice=name)
            if name:
                each = replace(each, metadata={**case.metadata, "voice": name})
            if len(names) > 1:
                each = replace(each, id=f"{case.id} ({name})")
            yield replace(each, samples=self._sound(each))

    def _sound(self, case: Case) -> Samples:
        if case.built_in and self._language == "en" and self._spec(case) == VoiceSpec():
            self._used["ready-made"] = None
            return recorded(READY_MADE / f"{case.origin}.opus", RATE)
        self._used[self._voice(case, cache=True).name] = None
        return self.say(case, case.text)

    def _spec(self, case: Case) -> VoiceSpec:
        spec = self._specs.get(case.voice, self._first)
        return replace(spec, recordings=None, name=case.voice)

    def _voice(self, case: Case, cache: bool) -> Voice:
        if (key := (case.voice, cache)) not in self._voices:
            self._voices[key] = open_voice(self._spec(case), self._language, cache=cache)
        return self._voices[key]
