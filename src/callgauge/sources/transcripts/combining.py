"""Making one transcript of the several that a call may have."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from callgauge.call import SIDES, Word, spans
from callgauge.sources.transcripts.fitting import Speech
from callgauge.sources.transcripts.model import Transcript


def combine(found: Sequence[Transcript], two_channels: bool) -> Transcript:
    """The most exact one that has words, with the side or the speakers that it lacks."""
    chosen, *rest = sorted(found, key=_rank)
    for extra in rest:
        if len(chosen.words) == 1 and {*chosen.words, *extra.words} == set(SIDES):
            words, redacted = extra.words | chosen.words, extra.redacted | chosen.redacted
            chosen = replace(chosen, words=words, redacted=redacted)
        elif not (two_channels or any(chosen.words)) and any(extra.words):
            chosen = _with_speakers(chosen, extra)
    return chosen


def _rank(transcript: Transcript) -> tuple[bool, bool, bool, float, str]:
    written = any(word.text for word in chain(*transcript.words.values()))
    named = any(transcript.words)
    return (
        not written,
        not named,
        transcript.own_clock,
        transcript.precision_s,
        transcript.path.suffix,
    )


def _with_speakers(written: Transcript, turns: Transcript) -> Transcript:
    """Whisper's words under the speakers of an RTTM file, say."""
    speech = {label: spans.merge(w[:2] for w in said) for label, said in turns.words.items()}
    places = {label: Speech(held, 0) for label, held in speech.items()}
    words = {label: [Word(*span, "") for span in held] for label, held in speech.items()}
    for word in written.words.get("", ()):
        words[max(places, key=lambda label: places[label].shared_s(word))].append(word)
    return replace(
        turns,
        words=words,
        language=written.language,
        precision_s=max(written.precision_s, turns.precision_s),
    )
