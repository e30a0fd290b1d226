"""What all synthetic voices share: spoken form, exact edges, and the cache."""

import base64
from dataclasses import dataclass

from callgauge.audio import pcm, resample
from callgauge.call import Language, Samples
from callgauge.errors import InputError, UsageError
from callgauge.language.numbers import spoken_form
from callgauge.messages import msg
from callgauge.models.cache import recall, remember
from callgauge.privacy.masking import mask_text
from callgauge.speech.synthesis.base import Engine
from callgauge.speech.synthesis.finishing import finish

MAX_CHARACTERS = 4096  # OpenAI's limit on one request, and some four minutes of speech.
_FORMAT = "speech-1"  # Raise it when `finish` or the stored form changes.


@dataclass(frozen=True)
class Synthesized:
    engine: Engine
    language: Language
    cache: bool

    @property
    def name(self) -> str:
        return self.engine.name

    def say(self, text: str, rate: int) -> Samples:
        if len(text) > MAX_CHARACTERS:
            raise UsageError(
                msg("a line to speak may have {most:,} characters at most", MAX_CHARACTERS)
            )
        spoken = spoken_form(text, self.language)
        if not any(character.isalnum() for character in spoken):
            raise UsageError(msg("there is nothing to say in the line {text!r}", text))
        request = [_FORMAT, self.engine.key, spoken]
        stored = recall(request) if self.cache else None
        if not stored:
            stored = self._render(spoken)
            # A card or phone number is no safer on disk for being spoken.
            if self.cache and mask_text(text) == text:
                remember(request, stored)
        own_rate, _, sound = stored.partition(" ")
        return resample(pcm.decode(base64.b64decode(sound)), int(own_rate), rate)

    def _render(self, spoken: str) -> str:
        """The line as the cache holds it, so that it is the same the first time as later."""
        samples, rate = self.engine.render(spoken)
        line = finish(samples, rate)
        if not len(line):
            raise InputError(self.name, msg("this voice gave only silence for a line"))
        return f"{rate} {base64.b64encode(pcm.encode(line)).decode()}"
