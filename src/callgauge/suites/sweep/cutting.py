"""Cases cut from the customers' turns in a run of `analyze`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from callgauge.audio import clips
from callgauge.call import SIDES, Call, Language, Span, Track, Word, spans
from callgauge.errors import InputError
from callgauge.language.text import compose, detect_language, normalize
from callgauge.messages import msg
from callgauge.privacy.coverage import screened_speech
from callgauge.privacy.masking import MASK
from callgauge.runs.run import Record, Run
from callgauge.speech.recognition import RATE
from callgauge.suites.analysis import reopen_audio
from callgauge.suites.sampling import drawn
from callgauge.suites.sweep.cases import Case
from callgauge.suites.sweep.manifest import MOST_CASES
from callgauge.suites.sweep.scoring import values_in

# Enough to place a breaking point within a level or two.
DEFAULT_SAMPLE = 40
# A pause up to this long is within a turn.
_PAUSE_S = 0.8
# Shorter turns are a mere "yes", and longer ones are stories.
_LENGTHS_S = (1.0, 15.0)
_FEWEST_WORDS = 3
_MARGIN_S = 0.15


class _Turn(NamedTuple):
    call: str
    span: Span
    text: str


def cut_cases(
    folder: Path, language: Language | None, sample: int | None, seed: int
) -> tuple[list[Case], Language]:
    """Turns drawn at random, and their language. A turn's numbers and dates are its values.

    Raises:
        InputError: The run has no turn with both sound and words.
    """
    run = Run.read(folder)
    if run.command != "analyze":
        raise InputError(
            folder, msg("is a run of {command}; cases are cut from one of analyze", run.command)
        )
    turns = [turn for record in run.calls() for turn in _turns(record)]
    spoken = Counter(detect_language(turn.text) for turn in turns)
    language = language or ("ko" if spoken["ko"] > spoken["en"] else "en")
    turns = [turn for turn in turns if detect_language(turn.text) in (language, None)]
    if not turns:
        cause = msg(
            "has no customer's turn in the language {language} with sound of its own and words. "
            "Analyze two-channel recordings with their transcripts, or with --transcribe",
            language,
        )
        raise InputError(folder, cause)
    chosen = drawn(turns, min(sample or DEFAULT_SAMPLE, MOST_CASES), seed)
    by_call = {call: list(found) for call, found in groupby(chosen, lambda turn: turn.call)}
    cases = [case for call in run.calls() for case in _cases(run, call, by_call.get(call["id"]))]
    return cases, language


def _turns(record: Record) -> Iterator[_Turn]:
    """Those with no masked number, whose words lie wholly inside them."""
    if not (record["has_audio"] and record["separate_sides"]):
        return
    words = record["words"]["customer"]
    silenced = spans.merge(record["masked"])
    heard = [span[:2] for span in (*record["speech"]["customer"], *words)]
    for span in spans.merge(heard, _PAUSE_S):
        text = compose(" ".join(word for start, _, word in words if span.start <= start < span.end))
        fits = _LENGTHS_S[0] <= span.length <= _LENGTHS_S[1]
        secret = MASK in text or spans.touching(silenced, *span)
        if fits and not secret and len(normalize(text).split()) >= _FEWEST_WORDS:
            yield _Turn(record["id"], span, text)


def _cases(run: Run, record: Record, turns: list[_Turn] | None) -> Iterator[Case]:
    if not turns or not (audio := reopen_audio(run, record)):
        return
    windows = [(turn.span.start - _MARGIN_S, turn.span.end + _MARGIN_S) for turn in turns]
    clear = _screened(record)
    for turn, samples in zip(turns, clips(audio, "customer", windows, RATE), strict=True):
        name = f"{turn.call} at {turn.span.start:.1f} s"
        # A turn is not understood for its "one" or "two" alone.
        values = tuple(value for value in values_in(turn.text) if len(value) > 1)
        yield Case(
            name,
            name,
            "real",
            turn.text,
            values,
            metadata=record["metadata"],
            samples=samples,
            screened=not spans.subtract([turn.span], clear),
        )


def _screened(record: Record) -> Sequence[Span]:
    """When the customer's words account for all of their sound."""
    customer, agent = (
        Track(
            spans.merge(record["speech"][side]),
            tuple(Word(*word) for word in record["words"][side]),
        )
        for side in SIDES
    )
    call = Call(record["id"], record["duration_s"], customer, agent)
    return screened_speech(call, spans.merge(record["masked"]))["customer"]
