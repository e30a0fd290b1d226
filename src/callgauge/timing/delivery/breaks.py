"""Speech that breaks: `choppy`, `stall` and `cut_short`."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Literal

from callgauge.call import Event, Span, spans
from callgauge.language import replies
from callgauge.language.text import has_hangul, normalize, strip_tags
from callgauge.timing.delivery.scene import Scene, begins_in_speech
from callgauge.timing.endings import EDGE_S, ending_of_words, is_near, last_sentence, sentences
from callgauge.timing.stretches import Stretch

# Sound is choppy where so many dropouts, with no more speech than this between them, take so long
# together. Any line loses a packet now and then.
_DROPOUTS, _BETWEEN_S, _LOST_S = 3, 2.0, 0.08
# Two are enough if each splits a word for this long.
_SPLIT_S = 0.25
# Speech that follows a broken word within this is taken to go on with it. Later, it is a prompt.
_RESUMES_S = 5.0
# Less speech than this, as the call ends, is "bye".
_BYE_S = 0.6
# A recogniser may put a word or two on the wrong side of a silence.
_STRAY_WORDS = 2
_FIGURE = (
    r"\d+|[a-z]|zero|oh|one|two|three|four|five|six|seven|eight|nine|[공영일이삼사오육칠팔구]+"
)


def choppy_stretches(scene: Scene) -> Iterator[Event]:
    """Where the agent's sound keeps dropping out, and not for the customer's speaking."""
    limits, voice = scene.limits, scene.voice
    # A broken word may be followed by a start too soft to show.
    pauses = spans.gaps(scene.call.agent.speech)
    found = [pause for pause in pauses if is_near(voice.broken_ends, pause.start)]
    found += [Span(hole.start, hole.end) for hole in voice.holes]
    holes = spans.merge(hole for hole in found if hole.length < limits.stall_s)
    own = [
        hole
        for hole in holes
        if hole.end <= scene.end_s
        and not scene.customer_between(hole.start - limits.false_barge_in_s / 2, hole.end)
    ]
    splits = spans.intersect([Span(h.start, h.end) for h in voice.holes if h.spliced], own)
    splits = tuple(split for split in splits if split.length >= _SPLIT_S)
    for stretch in spans.merge(own, _BETWEEN_S):
        within = spans.touching(own, *stretch)
        dense = len(within) >= _DROPOUTS and spans.total(within) >= _LOST_S
        if dense or len(spans.touching(splits, *stretch)) > 1:
            yield Event("choppy", *stretch)


def broken_speech(scene: Scene, choppy: Sequence[Event]) -> Iterator[Event]:
    """Stalls, and utterances that lack their start or their end."""
    # Lost packets take the ends of utterances too, and that is one fault.
    lossy = spans.merge((e.start_s - _BETWEEN_S, e.end_s + _BETWEEN_S) for e in choppy)
    usual = 2 * _stopped_turns(scene) >= len(scene.turns) - 1 and _stopped_turns(scene) > 0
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
    nearest = bisect_left(voice.holes, (part.end - EDGE_S,))
    spliced = any(
        hole.spliced
        and hole.start <= part.end + EDGE_S
        and abs(hole.end - following.start) <= EDGE_S
        for hole in voice.holes[nearest : nearest + 2]
    )
    runs_on = _words_run_on(scene, part.text, following.text, punctuated)
    if spoke := scene.customer_between(part.end, following.start):
        # A customer who takes the turn has heard a whole sentence. One who prods has not.
        prods = phrases.is_hello(scene.customer_text(part.end, following.start))
        resumes = spliced or (broken and clipped) or (runs_on and (broken or clipped or prods))
    else:
        anew = following.text and ending_of_words(part.text, phrases) == "finished"
        soon = following.start - part.end <= _RESUMES_S
        resumes = spliced or runs_on or (broken and clipped)
        resumes |= (broken or clipped) and soon and not anew
    end_s = spoke[0].start if spoke else following.start
    stalls = resumes and end_s - part.end >= scene.limits.stall_s
    return Event("stall", part.end, end_s) if stalls else None


def _words_run_on(scene: Scene, text: str, following: str, punctuated: bool) -> bool:
    if not (following and _is_unfinished(scene, text, punctuated)):
        return False
    first, *rest = sentences(following)
    last_word, next_words = normalize(text).split()[-1], normalize(first).split()
    if not next_words or (rest and len(next_words) <= _STRAY_WORDS):
        return False
    if re.fullmatch(_FIGURE, last_word) and re.fullmatch(_FIGURE, next_words[0]):
        return False
    if scene.phrases.is_hello(first):
        return False
    return ending_of_words(text, scene.phrases) == "broken" or not (
        first[0].isupper() or (has_hangul(text) and text.endswith(","))
    )


def _is_unfinished(scene: Scene, text: str, punctuated: bool) -> bool:
    """Whether words stop short: by their grammar, or for want of the usual full stop."""
    ending = ending_of_words(text, scene.phrases)
    if not text or ending == "finished":
        return False
    last = last_sentence(text)
    pauses = strip_tags(text).rstrip().endswith((",", "...", ":"))
    fewest = _STRAY_WORDS + (pauses or len(sentences(text)) > 1)
    if len(last.split()) < fewest or scene.phrases.is_backchannel(last):
        return False
    if pauses and (replies.promises_more(last) or replies.opens_reply(last)):
        return False
    return ending == "broken" or punctuated


def _stopped_turns(scene: Scene) -> int:
    """How many of the agent's turns the transcript ends with a full stop."""
    return sum(turn[-1].text.rstrip().endswith((".", "?", "!")) for turn in scene.turns)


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
    if _is_unfinished(scene, part.text, punctuated) and not scene.voice.from_pickup:
        soon = call.duration_s - part.end <= limits.hold_s
        return soon or ending_of_words(part.text, scene.phrases) == "broken"
    if scene.voice.at_end == "over" or part.end - part.start < _BYE_S:
        return False
    return scene.voice.at_end == "loud" or ending_of_words(part.text, scene.phrases) != "finished"
