"""Running the wording axes over a text."""

from collections.abc import Sequence
from dataclasses import dataclass

from callgauge.call import Language
from callgauge.degrade.axis import WordAxis
from callgauge.degrade.degradation import Degradation
from callgauge.degrade.script import Script
from callgauge.language.text import detect_language


@dataclass(frozen=True)
class Reworded:
    """A text as a less fluent caller would say it. The values to expect are the same as before.

    Attributes:
        retracted: Wrong values that were said and taken back. Acting on one is a failure.
        unapplied: Axes that found nothing to change, as `repair` in a text with no value. The
            result is no evidence about them.
    """

    text: str
    retracted: tuple[str, ...] = ()
    unapplied: tuple[str, ...] = ()


def reword(
    text: str,
    degradation: Degradation,
    language: Language | None = None,
    values: Sequence[str] = (),
) -> Reworded:
    """A text under the wording axes; those on audio are passed over.

    Args:
        text: What the caller means to say.
        degradation: The axes and the seed.
        language: That of the text; told from its letters if not given.
        values: What the agent must understand, in any spelling. Only these are repaired, and a
            name is kept whole only if it is here. With none, any number or date is repaired.
    """
    conditions = [each for each in degradation.conditions if isinstance(each.axis, WordAxis)]
    if not conditions:
        return Reworded(text)
    script = clean = Script.of(text, language or detect_language(text) or "en", values)
    unapplied = []
    for axis, level in conditions:
        assert isinstance(axis, WordAxis)
        before = script
        script = axis.reword(script, float(level), degradation.rng(axis, clean.text))
        if level and script == before:
            unapplied.append(axis.name)
    return Reworded(text if script == clean else script.text, script.retracted, tuple(unapplied))
