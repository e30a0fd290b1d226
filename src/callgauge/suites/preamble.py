"""What any suite's caller plays first: the steps of `--before`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from callgauge.call import Language
from callgauge.errors import UsageError
from callgauge.live.caller import Preamble
from callgauge.live.clip import KEYS, Clip
from callgauge.messages import msg
from callgauge.speech.synthesis import VoiceSpec, open_voice
from callgauge.speech.synthesis.recordings import recorded


def make_preamble(steps: Sequence[str], spec: VoiceSpec, language: Language, rate: int) -> Preamble:
    """Steps written as `keys:DIGITS`, `say:TEXT` or `play:FILE`. None is recorded or cached."""
    voice = cache(partial(open_voice, replace(spec, recordings=None), language, cache=False))

    def make(number: int, step: str) -> Clip | str:
        kind, _, value = step.partition(":")
        keys = "".join(value.upper().replace("-", "").split())
        if kind == "keys" and keys and set(keys) <= set(KEYS):
            return keys
        if kind == "say" and value.strip():
            samples = voice().say(value, rate)
        elif kind == "play" and value:
            samples = recorded(Path(value), rate)
        else:  # The step may be a PIN, so it is not quoted.
            raise UsageError(
                msg(
                    "step {number} of --before must be keys:DIGITS (0-9, *, #), say:TEXT or "
                    "play:FILE",
                    number,
                )
            )
        return replace(Clip.of(samples, rate), private=True)

    return [make(number, step) for number, step in enumerate(steps, 1)]
