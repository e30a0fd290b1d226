"""From a real call to a test that is safe to commit."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from callgauge.call import Language
from callgauge.errors import InputError
from callgauge.messages import msg
from callgauge.privacy.masking import screen
from callgauge.privacy.stand_ins import with_stand_ins
from callgauge.runs.names import plain_name
from callgauge.speech.synthesis import Voice, VoiceSpec, open_voice
from callgauge.suites.replay import saved
from callgauge.suites.replay.originals import Original
from callgauge.suites.replay.script import script_of

# With words for less of the customer's speech than this, a test would be another conversation.
_WORDED = 0.5
_LONGEST_NAME = 60


def voices(spec: VoiceSpec) -> Callable[[Language], Voice]:
    """Each language's voice, loaded when it is first needed. A customer's words are not cached."""
    return cache(partial(open_voice, spec, cache=False))


def save(original: Original, parent: Path, voice: Callable[[Language], Voice]) -> Path:
    """Write a call as a test under `parent`, and return the test's folder.

    Raises:
        InputError: It is a saved test already, its words are not known, or nothing can be written.
        NoVoiceError: No voice can be had.
    """
    if original.source is None:
        raise InputError(original.name, msg("it is a saved test already"))
    call, language = original.call, original.script.language
    script = script_of(with_stand_ins(call), original.events, language)
    lengths = [(s.end - s.start, s.text) for s in original.script.customer if s.kind == "speech"]
    if sum(length for length, text in lengths if text) < _WORDED * sum(s for s, _ in lengths):
        raise InputError(
            original.name, msg("a saved test needs the customer's words, and too few are known")
        )
    name = plain_name(screen(call).label(call.id).replace("_", " "), _LONGEST_NAME, "call")
    return saved.write(script, name, parent, voice(language))
