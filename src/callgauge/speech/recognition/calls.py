"""Putting words on a call's timeline. Only its speech is decoded."""

from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from callgauge.audio import clips
from callgauge.call import SIDES, Call, CallAudio, Language, Samples, Side, Span, Track, Word
from callgauge.call.spans import grouped, intersect, merge, touching
from callgauge.messages import msg
from callgauge.speech.recognition.base import (
    RATE,
    Recognition,
    RecognitionError,
    Recognizer,
    main_language,
)
from callgauge.speech.recognition.clip import MAX_UTTERANCE_S, split

_PHRASE_GAP_S = 0.5  # Speech with pauses up to this is heard in one piece, for its context.
_MARGIN_S = 0.1  # Heard on either side of speech, so that no soft edge is lost.
_SAMPLE_S = 8.0  # Of ordinary speech, to tell the language by when only short sounds are wanted.
_MIN_WORD_S = 0.04  # No word is shorter; this keeps each word's middle apart from the next one's.


class _Utterance(NamedTuple):
    """Whose it is, where its sound starts, and the speech in it. A language sample is nobody's."""

    side: Side | None
    start: float
    speech: Sequence[Span]


def transcribe(
    call: Call,
    recognizer: Recognizer,
    language: Language | None = None,
    only: Mapping[Side, Sequence[Span]] | None = None,
) -> Call:
    """The call with its words, each inside the speech that it came from, and its language.

    Where the recogniser fails, the call comes back with a note and no new words at all, since
    some words without the rest would skew every count made of them. Speech that is mostly in
    a third language, where none was named, gets no new words and no language.

    Args:
        call: Its speech must be known.
        recognizer: See `RecognizerSpec.load`.
        language: The language spoken; by default the call's, or else it is detected.
        only: Transcribe just the speech that touches these spans, and keep the other words.
    """
    if call.audio is None:
        return call.noting(msg("The words are not measured: there is no audio."))
    language = language or call.language
    wanted = {side: _wanted(call.track(side), side, only) for side in SIDES}
    sources: list[tuple[Side, Sequence[Span], Side | None]] = [(s, wanted[s], s) for s in SIDES]
    if only is not None and language is None and any(wanted.values()):
        sources.insert(0, (*_language_sample(call), None))
    try:
        heard = list(_hear(call.audio, sources, recognizer, language))
    except RecognitionError as error:
        return call.noting(msg("The words are not measured: {error}", error))
    if _mostly_foreign(heard):
        return call

    def worded(side: Side) -> Track:
        track = call.track(side)
        kept = [word for word in track.words if not touching(wanted[side], word.start, word.end)]
        new = [w for each, result in heard if each.side == side for w in _fit(result.words, each)]
        return replace(track, words=tuple(sorted(kept + new)))

    language = language or main_language(result for _, result in heard)
    return replace(call, customer=worded("customer"), agent=worded("agent"), language=language)


def _mostly_foreign(heard: Sequence[tuple[_Utterance, Recognition]]) -> bool:
    """Whether most of the speech whose language was told is in neither Korean nor English."""
    seconds: defaultdict[bool | None, float] = defaultdict(float)
    for utterance, result in heard:
        seconds[result.foreign] += sum(span.length for span in utterance.speech)
    return seconds[True] > seconds[False]


def _wanted(track: Track, side: Side, only: Mapping[Side, Sequence[Span]] | None) -> Sequence[Span]:
    if only is None:
        return track.speech
    return merge(span for asked in only.get(side, ()) for span in touching(track.speech, *asked))


def _language_sample(call: Call) -> tuple[Side, Sequence[Span]]:
    phrases = ((side, span) for side in SIDES for span in _phrases(call.track(side).speech))
    side, (start, end) = max(phrases, key=lambda phrase: phrase[1].length)
    return side, [Span(start, min(end, start + _SAMPLE_S))]


def _phrases(speech: Sequence[Span]) -> list[Span]:
    def continues(phrase: list[Span], span: Span) -> bool:
        fits = span.end - phrase[0].start <= MAX_UTTERANCE_S - 2 * _MARGIN_S
        return fits and span.start - phrase[-1].end <= _PHRASE_GAP_S

    return [Span(phrase[0].start, phrase[-1].end) for phrase in grouped(speech, continues)]


def _hear(
    audio: CallAudio,
    sources: Sequence[tuple[Side, Sequence[Span], Side | None]],
    recognizer: Recognizer,
    language: Language | None,
) -> Iterator[tuple[_Utterance, Recognition]]:
    """Stream each (side, speech, owner) past the recogniser, holding only what it reads ahead."""
    waiting: deque[_Utterance] = deque()

    def sounds() -> Iterator[Samples]:
        for side, speech, owner in sources:
            phrases = _phrases(speech)
            spans = [(max(start - _MARGIN_S, 0.0), end + _MARGIN_S) for start, end in phrases]
            cut = clips(audio, side, spans, RATE)
            for phrase, (start, _), clip in zip(phrases, spans, cut, strict=True):
                for offset, sound in split(clip):
                    part = Span(start + offset, start + offset + len(sound) / RATE)
                    if inside := intersect([part], touching(speech, *phrase)):
                        waiting.append(_Utterance(owner, part.start, inside))
                        yield sound

    for result in recognizer.recognize(sounds(), language):
        yield waiting.popleft(), result


def _fit(words: Sequence[Word], utterance: _Utterance) -> list[Word]:
    """Lay words over the speech, so that they share out each span that holds any.

    A recogniser's times are a tenth of a second out or more, so each word goes to the span in
    which it ends, and the outer edges are the detector's.
    """
    speech = utterance.speech
    onsets = [span.start + _MIN_WORD_S for span in speech]
    groups: dict[int, list[Word]] = {}
    index = 0
    for word in words:
        end = utterance.start + word.end
        index = max(index, bisect_left(onsets, end) - 1)
        groups.setdefault(index, []).append(word._replace(end=end))
    fitted: list[Word] = []
    free = 0
    for index, group in groups.items():
        # A whole phrase, or a number written as one word, may have been said over several spans.
        long = len(words) == 1 or any(map(str.isdigit, group[0].text))
        first = speech[free if long else index]
        last = speech[-1 if len(words) == 1 else index]
        fitted += _share(group, first.start, speech[index].start, last.end)
        free = index + 1
    return fitted


def _share(words: Sequence[Word], start: float, earliest: float, end: float) -> Iterator[Word]:
    """Words end to end from `start` to `end`, of which none ends before `earliest`."""
    step = min(_MIN_WORD_S, (end - earliest) / len(words))
    for later, word in zip(range(len(words) - 1, -1, -1), words, strict=True):
        earliest = min(max(word.end, earliest + step), end - later * step) if later else end
        yield Word(round(start, 3), round(earliest, 3), word.text)
        start = earliest
