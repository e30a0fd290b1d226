"""Which of a call's sound its words account for. Only that can have been screened."""

import re
from collections.abc import Mapping, Sequence

from callgauge.call import SIDES, Call, Side, Span, Track, other, spans
from callgauge.language.text import SYLLABLES

# Word times are off by about this much, in seconds.
SLACK_S = 0.25
# Speech with shorter pauses than this is one phrase, which is screened whole or not at all.
PAUSE_S = 0.3
# A phrase with more than this outside its words has lost one, which may be a digit.
LOST_S = 0.2
# Unscreened speech this long also blurs the other side, whose channel may carry its echo.
ECHOED_S, ECHO_S = 1.0, 0.35
# With words for less of a side's speech than this, a question or its answer is likely missing.
ENOUGH = 0.5

# The longest that slow speech takes over a word, a letter, a Korean syllable and a figure.
_WORD_S, _LETTER_S, _SYLLABLE_S, _FIGURE_S = 0.25, 0.09, 0.25, 0.6
_TAG = re.compile(r"\[[^\]]*\]|<[^>]*>|\([^)]*\)")


def screened_speech(call: Call, silenced: Sequence[Span] = ()) -> Mapping[Side, Sequence[Span]]:
    """When each side's channel holds speech that has words, and nothing but that.

    Args:
        silenced: Merged stretches that are not heard, and so need no words.
    """
    clear, lost = {}, {}
    for side in SIDES:
        track = call.track(side)
        worded = spans.merge([*_worded(track), *silenced])
        clear[side], lost[side] = _parted(track, worded)
        unworded = spans.subtract(track.speech, worded)
        too_few = spans.total(unworded) > (1 - ENOUGH) * spans.total(track.speech)
        if too_few or (track.speech and not track.words):
            return dict.fromkeys(SIDES, ())
    if not call.separate_sides:
        both = spans.merge(span for side in SIDES for span in clear[side])
        unscreened = spans.merge(span for side in SIDES for span in lost[side])
        return dict.fromkeys(SIDES, spans.subtract(both, unscreened))
    echoes = {
        side: spans.merge((a, b + ECHO_S) for a, b in lost[other(side)] if b - a > ECHOED_S)
        for side in SIDES
    }
    return {side: spans.subtract(clear[side], echoes[side]) for side in SIDES}


def _parted(track: Track, worded: Sequence[Span]) -> tuple[Sequence[Span], Sequence[Span]]:
    """A side's screened phrases, each with a little of the quiet around it, and its others."""
    kept, lost = [], []
    for phrase in spans.merge(track.speech, PAUSE_S):
        speech = spans.touching(track.speech, *phrase)
        near = spans.touching(worded, *phrase)
        if near and spans.total(spans.subtract(speech, near)) <= LOST_S:
            kept.append((phrase.start - PAUSE_S, phrase.end + PAUSE_S))
        else:
            lost.append(phrase)
    return spans.subtract(spans.merge(kept), lost), lost


def _worded(track: Track) -> Sequence[Span]:
    """The time of the words, but for those too few for the speech that their times span."""
    found = []
    for start, end, text in track.words:
        spoken_s = spans.total(spans.intersect([Span(start, end)], track.speech))
        if (longest_s := _longest_s(text)) and spoken_s <= longest_s + SLACK_S:
            found.append((start - SLACK_S, end + SLACK_S))
    return spans.merge(found)


def _longest_s(text: str) -> float:
    """How long a text could take to say. Tags and other languages' letters count for nothing."""
    text = _TAG.sub("", text)
    counts = (len(re.findall(signs, text)) for signs in ("[A-Za-z]", f"[{SYLLABLES}]", r"[\d*]"))
    seconds = sum(n * s for n, s in zip(counts, (_LETTER_S, _SYLLABLE_S, _FIGURE_S), strict=True))
    return seconds and seconds + _WORD_S + _WORD_S / 4 * text.count(" ")
