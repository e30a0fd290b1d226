"""Speech that breaks: `choppy`, `stall` and `cut_short`."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from math import inf
from operator import attrgetter
from typing import Literal

from callgauge.call import Event, Span, spans
from callgauge.call.voice import Hole
from callgauge.language import replies
from callgauge.language.text import has_hangul, normalize, strip_tags
from callgauge.locales import any_of
from callgauge.timing.delivery.scene import Scene, begins_in_speech
from callgauge.timing.endings import EDGE_S, ending_of_words, is_near, last_sentence, sentences
from callgauge.timing.stretches import Stretch

# Sound is choppy where so many dropouts, with no more speech than this between them, take so long
# together. Any line loses a packet now and then.
_DROPOUTS, _BETWEEN_S, _LOST_S = 3, 2.0, 0.08
# Two are enough if each lasts this long, they are that close, and one surely splits a word.
_SPLIT_S, _SPLITS_S = 0.25, 4.5
# The log-odds from which a hole is possible, likely and sure. The more often an agent falls silent
# in that way with no fault, the higher the odds must be.
_POSSIBLE, _LIKELY, _SURE = -1.0, 0.5, 2.5
# The detector's speech may end this far from a hole, in a soft sound.
_FRINGE_S = 0.3
# Speech that follows a broken word within this is taken to go on with it. Later, it is a prompt.
_RESUMES_S = 5.0
# Less speech than this, as the call ends, is "bye".
_BYE_S = 0.6
# A recogniser may put a word or two on the wrong side of a silence.
_STRAY_WORDS = 2
_DIGIT = (
    rf"\d+|[a-z]|zero|oh|one|two|three|four|five|six|seven|eight|nine|{any_of('numbers', 'digit')}+"
)


def choppy_stretches(scene: Scene) -> Iterator[Event]:
    """Where the agent's sound keeps dropping out, and not for the customer's speaking."""
    voice = scene.voice
    # A broken word may be followed by a start too soft to show.
    pauses = spans.gaps(scene.call.agent.speech)
    found = [pause for pause in pauses if is_near(voice.broken_ends, pause.start)]
    found += [Span(hole.start, hole.end) for hole in voice.holes if hole.odds > _LIKELY]
    own = spans.merge(hole for hole in found if _is_dropout(scene, *hole))
    choppy = []
    for stretch in spans.merge(own, _BETWEEN_S):
        within = spans.touching(own, *stretch)
        if len(within) >= _DROPOUTS and spans.total(within) >= _LOST_S:
            choppy.append(stretch)
    choppy += _long_dropouts(scene, pauses)
    return (Event("choppy", *stretch) for stretch in spans.merge(choppy, _BETWEEN_S))


def _long_dropouts(scene: Scene, pauses: Sequence[Span]) -> Iterator[Span]:
    """From a long hole that surely splits a word to another close by, or to a pause like it."""
    long = [hole for hole in scene.voice.holes if hole.end - hole.start >= _SPLIT_S]
    possible = spans.merge(hole[:2] for hole in long)
    for start, end, _ in (hole for hole in long if hole.odds > _SURE):
        reach = start - _SPLITS_S, end + _SPLITS_S
        others = list(spans.touching(possible, *reach))
        if end - start > scene.limits.breath_s:
            nearby = spans.touching(pauses, *reach)
            others += [pause for pause in nearby if pause.length > end - start - EDGE_S]
        for other in others if _is_dropout(scene, start, end) else ():
            both = Span(min(start, other.start), max(end, other.end))
            apart = other.start > end or other.end < start
            if apart and _is_dropout(scene, *other) and not scene.customer_between(*both):
                yield both


def _is_dropout(scene: Scene, start: float, end: float) -> bool:
    """Whether a silence is too short for a stall, and the customer is not its cause."""
    limits = scene.limits
    if end - start >= limits.stall_s or end > scene.end_s:
        return False
    return not scene.customer_between(start - limits.false_barge_in_s / 2, end)


def broken_speech(scene: Scene, choppy: Sequence[Event]) -> Iterator[Event]:
    """Stalls, and utterances that lack their start or their end."""
    # Lost packets take the ends of utterances too, and that is one fault.
    lossy = spans.merge((e.start_s - _BETWEEN_S, e.end_s + _BETWEEN_S) for e in choppy)
    usual = 2 * scene.stopped_turns >= max(len(scene.turns) - 1, 1)
    before: Stretch | None = None
    resumes = False
    for part, following in zip_longest(scene.said, scene.said[1:]):
        if not resumes and _is_clipped(scene, before, part) and not _within(lossy, part.start):
            yield _cut_short(scene, part, "start")
        # A recogniser may drop all capitals and stops for a while.
        punctuated = usual and (resumes or has_hangul(part.text) or not part.text.islower())
        before, resumes = part, False
        if following and following.start - part.end < scene.limits.stall_s:
            continue
        if scene.is_disturbed(part.end):
            resumes = is_near(scene.voice.broken_ends, part.end)
        elif following and (stall := _stall(scene, part, following, punctuated)):
            resumes = True
            yield stall
        elif (is_near(scene.voice.broken_ends, part.end) and not _within(lossy, part.end)) or (
            not following and _ends_the_call(scene, part, punctuated)
        ):
            yield _cut_short(scene, part, "end")


def _within(stretches: Sequence[Span], at_s: float) -> bool:
    return bool(spans.touching(stretches, at_s, at_s + spans.EPSILON_S))


def _cut_short(scene: Scene, part: Stretch, edge: Literal["start", "end"]) -> Event:
    return Event("cut_short", *scene.utterances(part.start, part.end)[0], edge=edge)


def _is_clipped(scene: Scene, before: Stretch | None, part: Stretch) -> bool:
    """Whether an utterance begins in mid-word, and the recording or the customer is not why."""
    if not is_near(scene.voice.broken_starts, part.start):
        return False
    if scene.customer_between(part.start - scene.limits.silence_s, part.start + EDGE_S):
        return False
    if before is None:
        return not begins_in_speech(scene.call)
    return part.start - before.end >= scene.limits.stall_s


def _stall(scene: Scene, part: Stretch, following: Stretch, punctuated: bool) -> Event | None:
    """The silence after `part`, if `following` goes on with a sentence that it left unfinished."""
    voice, phrases = scene.voice, scene.phrases
    broken, clipped = (
        is_near(voice.broken_ends, part.end),
        is_near(voice.broken_starts, following.start),
    )
    odds = _hole_odds(voice.holes, part.end, following.start)
    runs_on = _words_run_on(scene, part, following.text, punctuated)
    if spoke := scene.customer_between(part.end, following.start):
        # A customer who takes the turn has heard a whole sentence. One who prods has not.
        prods = phrases.is_hello(scene.customer_text(part.end, following.start))
        waited = spoke[0].start - part.end >= scene.limits.no_response_s
        resumes = odds > (_LIKELY if prods or waited else _SURE) or (broken and clipped)
        resumes |= runs_on and (broken or clipped or prods or odds > _POSSIBLE)
    else:
        anew = following.text and ending_of_words(part.text, phrases) == "finished"
        soon = following.start - part.end <= _RESUMES_S
        resumes = (
            odds > (_LIKELY if anew or not soon else _POSSIBLE) or runs_on or (broken and clipped)
        )
        resumes |= (broken or clipped) and soon and not anew
    end_s = spoke[0].start if spoke else following.start
    stalls = resumes and end_s - part.end >= scene.limits.stall_s
    return Event("stall", part.end, end_s) if stalls else None


def _hole_odds(holes: Sequence[Hole], start: float, end: float) -> float:
    """The log-odds that a silence in the speech lies within a word."""
    first, stop = (bisect_left(holes, (start + by,)) for by in (-EDGE_S, _FRINGE_S))
    fitting = (hole for hole in holes[first:stop] if -_FRINGE_S <= hole.end - end <= EDGE_S)
    return max((hole.odds for hole in fitting), default=-inf)


def _words_run_on(scene: Scene, part: Stretch, following: str, punctuated: bool) -> bool:
    text, phrases, stray = part.text, scene.phrases, _stray_words(scene, part)
    if not (following and _is_unfinished(scene, text, punctuated, stray)):
        return False
    first, *rest = sentences(following)
    last_word, next_words = normalize(text).split()[-1], normalize(first).split()
    if not next_words or (rest and len(next_words) <= stray):
        return False
    if re.fullmatch(_DIGIT, last_word) and re.fullmatch(_DIGIT, next_words[0]):
        return False
    if phrases.is_hello(first):
        return False
    if ending_of_words(text, phrases) == "broken":
        return True
    if first[0].isupper():
        # A name, if the transcript leaves out no other stop and no sentence would begin so.
        opens = replies.opens_reply(first) or replies.goes_on(first) or replies.refers_back(first)
        is_name = not (opens or replies.opens_sentence(first))
        return (
            is_name and text[-1].isalnum() and scene.stopped_turns >= max(len(scene.turns) - 1, 2)
        )
    return not (has_hangul(text) and text.endswith(","))


def _stray_words(scene: Scene, part: Stretch) -> int:
    """How many words may lie on the wrong side of the silence: none, if phrases are timed whole."""
    words = scene.call.agent.words
    last = bisect_left(words, part.end, key=attrgetter("start")) - 1
    return 0 if last >= 0 and " " in words[last].text else _STRAY_WORDS


def _is_unfinished(scene: Scene, text: str, punctuated: bool, stray: int) -> bool:
    """Whether words stop short: by their grammar, or for want of the usual full stop."""
    ending = ending_of_words(text, scene.phrases)
    if not text or ending == "finished":
        return False
    last = last_sentence(text)
    pauses = strip_tags(text).rstrip().endswith((",", "...", ":"))
    fewest = stray + 1 if len(sentences(text)) > 1 and not pauses else _STRAY_WORDS + pauses
    if len(last.split()) < fewest or scene.phrases.is_backchannel(last):
        return False
    if pauses and (replies.promises_more(last) or replies.opens_reply(last)):
        return False
    return ending == "broken" or punctuated


def _ends_the_call(scene: Scene, part: Stretch, punctuated: bool) -> bool:
    """Whether the call ends in the agent's mid-sentence, before either side has taken leave."""
    call, limits = scene.call, scene.limits
    if scene.end_s < call.duration_s or scene.customer_between(part.end, call.duration_s):
        return False
    if call.agent.voice and begins_in_speech(call):
        return False
    last_heard = spans.merge(scene.heard, limits.hold_s)[-1:]
    closing = (part.text, *(scene.customer_text(*said) for said in last_heard))
    if any(map(scene.phrases.is_goodbye, closing)):
        return False
    # A live agent's words are those that it meant to say, and the caller may have hung up.
    if _is_unfinished(scene, part.text, punctuated, 0) and not scene.voice.from_pickup:
        soon = call.duration_s - part.end <= limits.hold_s
        return soon or ending_of_words(part.text, scene.phrases) == "broken"
    if scene.voice.at_end == "over" or part.end - part.start < _BYE_S:
        return False
    return scene.voice.at_end == "loud" or ending_of_words(part.text, scene.phrases) != "finished"
