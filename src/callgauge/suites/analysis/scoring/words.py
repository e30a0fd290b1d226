"""The words of a stored call: getting them where it has none, and as they were before masking."""

from collections.abc import Sequence
from dataclasses import replace

from callgauge.call import SIDES, Call, Word, other
from callgauge.errors import CallgaugeError, InputError
from callgauge.language.text import compose
from callgauge.messages import joined
from callgauge.privacy.masking import MASK
from callgauge.runs.record import span_rows, stored_call
from callgauge.runs.run import Record
from callgauge.sources import CallSource, load, source_audio
from callgauge.speech.recognition import Recognizer, transcribe
from callgauge.suites.analysis.loading import in_our_languages
from callgauge.suites.analysis.one_call import names_in_source, screened


def needs_words(record: Record) -> bool:
    """Whether a call has sound that was never transcribed, but for a few overlaps."""
    tried = record.get("scoring", {}).get("transcribed")
    unheard = any(record["speech"].values()) and not record["words"]["agent"]
    return bool(record["has_audio"] and record["separate_sides"] and unheard and not tried)


def transcribed(
    record: Record, source: CallSource | None, recognizer: Recognizer, mask: bool
) -> tuple[Record, Call]:
    """The record with masked words and its timing unchanged; and the call as it was heard.

    Raises:
        CallgaugeError: The recording is gone, or the recogniser failed.
    """
    audio = source_audio(CallSource.from_json(record["origin"]))
    call = replace(stored_call(record), audio=audio, metadata=source.metadata if source else {})
    heard = transcribe(call, recognizer)
    if heard.notes:
        raise CallgaugeError(joined("; ", heard.notes))
    heard = in_our_languages(heard)
    stored, silenced, label = screened(heard) if mask else (heard, (), str)
    fields = {
        "language": stored.language,
        "words": {side: span_rows(stored.track(side).words) for side in SIDES},
        "masked": span_rows(silenced),
        "metadata": record["metadata"] | dict(stored.metadata),
        "names_in_source": names_in_source(f"{call.id} {record['source']}", label),
    }
    return record | fields, heard


def unmasked(stored: Call, source: CallSource | None, customer: str | None) -> Call | None:
    """The call's transcript read again, with no sound; None unless it fits the stored words.

    A judge on this machine reads that, since masking also hides an address that the agent gives.
    """
    if not (source and any(MASK in w.text for side in SIDES for w in stored.track(side).words)):
        return None
    if not (source.transcript or source.beside or source.entry or source.log):
        return None
    try:
        read = load(replace(source, audio=(), customer=source.customer or customer, guessed=True))
    except InputError:
        return None
    return with_texts_of(stored, read)


def with_texts_of(stored: Call, plain: Call) -> Call | None:
    """`stored` with the words that were masked to make it, if `plain` has them."""
    tracks = []
    for side in SIDES:
        track = stored.track(side)
        # Its words may have shown that the sides were the other way round.
        found = (_restored(track.words, plain.track(each).words) for each in (side, other(side)))
        if (words := next((each for each in found if each is not None), None)) is None:
            return None
        tracks.append(replace(track, words=words))
    return replace(stored, customer=tracks[0], agent=tracks[1])


def _restored(masked: Sequence[Word], plain: Sequence[Word]) -> tuple[Word, ...] | None:
    """A transcript may hold more words than were stored: those that its recording lacks."""
    words, rest = [], (word.text for word in plain)
    for word in masked:
        if (text := next((text for text in rest if _fits(word.text, text)), None)) is None:
            return None
        words.append(word._replace(text=text))
    return tuple(words)


def _fits(masked: str, plain: str) -> bool:
    shown, said = compose(masked).split(), compose(plain).split()
    return len(shown) == len(said) and all(
        one == its or MASK in one for one, its in zip(shown, said, strict=True)
    )
