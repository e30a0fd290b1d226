"""Faults that only the agent's words show: two replies, markup and a change of language."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from callgauge.call import Event, Span, spans
from callgauge.call.voice import Likeness
from callgauge.language import replies
from callgauge.language.identify import Spoken, language_of
from callgauge.language.markup import has_markup
from callgauge.language.text import has_hangul, normalize
from callgauge.timing.delivery.scene import Scene
from callgauge.timing.endings import ending_of_words, last_sentence, sentences
from callgauge.timing.stretches import Stretch

# A repeat holds from this many letters to that many words. A Korean syllable counts as two letters.
_FEWEST_LETTERS, _MOST_WORDS = 20, 80
# Its first word is looked for in this many of the places where it last stood.
_MOST_PLACES = 6
# An answer has at least this many words, and a whole one that many.
_ANSWER_WORDS, _WHOLE_WORDS = 4, 7
# Two texts that share this much of their words say one thing.
_SHARED = 0.6
# A sentence shows its language in this many words, or in a script without spaces, letters.
_TELLING_WORDS, _TELLING_LETTERS = 5, 8


class _Token(NamedTuple):
    """A word. `source` numbers the word or utterance of the transcript that it is part of."""

    start: float
    end: float
    text: str
    source: int


def with_words(scene: Scene, heard: Sequence[Likeness]) -> list[Likeness]:
    """The repeats `heard` in the sound that the words bear out, and those in the words alone."""
    kept = [pair for pair in heard if not _differ(*map(scene.agent_text, pair))]
    taken = spans.merge(pair.again for pair in kept)
    # A live bot's text lies on the start of its utterance, so a repeat in it is timed too early.
    twice = spans.merge(pair.first for pair in kept)
    for pair, in_one_text in _written_twice(scene):
        if not (
            spans.touching(taken, *pair.again)
            or (in_one_text and spans.touching(twice, *pair.again))
        ):
            kept.append(pair)
    return sorted(kept, key=lambda pair: pair.again)


def _differ(first: str, again: str) -> bool:
    """Whether two texts are known and differ by more than a recogniser's slip or two."""
    one, other = (set(normalize(text).split()) for text in (first, again))
    figures = any(letter.isdigit() for word in one ^ other for letter in word)
    return bool(one and other) and (figures or len(one & other) < _SHARED * len(one | other))


def _written_twice(scene: Scene) -> Iterator[tuple[Likeness, bool]]:
    """Runs of words that follow their own copy, and whether both lie in one timed text."""
    tokens = [
        _Token(*word, source)
        for source, said in enumerate(scene.call.agent.words)
        for word in said.shared_among(normalize(said.text).split())
    ]
    texts = [token.text for token in tokens]
    places: defaultdict[str, deque[int]] = defaultdict(lambda: deque(maxlen=_MOST_PLACES))
    stop = 0
    for at, text in enumerate(texts):
        if at >= stop and (size := _copied(texts, at, places[text])):
            stop = at + size
            first = Span(tokens[at - size].start, tokens[at - 1].end)
            again = Span(tokens[at].start, tokens[stop - 1].end)
            yield Likeness(first, again), tokens[at - 1].source == tokens[at].source
        places[text].append(at)


def _copied(texts: list[str], at: int, earlier: deque[int]) -> int:
    """How many words from `at` repeat those before it, which begin at an `earlier` place."""
    for first in reversed(earlier):
        if at - first > _MOST_WORDS:
            break
        run = texts[first:at]
        if run == texts[at : at + len(run)] and _says_something(" ".join(dict.fromkeys(run))):
            return len(run)
    return 0


@lru_cache(maxsize=256)
def _says_something(text: str) -> bool:
    """Whether different words are more than a stock phrase, or a number that is read out twice."""
    if len(text.replace(" ", "")) * (1 + has_hangul(text)) < _FEWEST_LETTERS:
        return False
    from callgauge.language.numbers import find_values

    return not any(value.end - value.start > _SHARED * len(text) for value in find_values(text))


def double_replies(scene: Scene, found: Sequence[Event]) -> list[Event]:
    """Second answers to one turn. What is `found` to be a stall or a repeat is not one too."""
    limits = scene.limits
    explained = spans.merge(
        (event.start_s, event.end_s + limits.silence_s)
        for event in found
        if event.kind in ("stall", "agent_repeat")
    )
    by_utterance = groupby(scene.said, lambda part: scene.utterances(part.start, part.end)[0])
    utterances = [_joined(list(parts)) for _, parts in by_utterance]
    pauses = (b.start - a.end for turn in scene.turns for a, b in pairwise(turn))
    habit_s = max((pause for pause in pauses if pause <= limits.hold_s), default=0.0)
    events, answers, ended_s = [], False, 0.0
    for first, second in pairwise(utterances):
        # The greeting answers nobody, and a prompt after a silence starts afresh.
        if scene.customer_between(ended_s, first.start):
            answers = ended_s > 0
        elif first.start - ended_s >= limits.no_response_s:
            answers = False
        ended_s, pause_s = first.end, second.start - first.end
        if (
            not answers
            or pause_s >= limits.no_response_s
            or scene.customer_between(first.end, second.start)
            or scene.is_disturbed(first.end)
            or spans.touching(explained, second.start, second.start + limits.reaction_s)
            or _belong_together(scene, first.text, second.text)
        ):
            continue
        if _answers_anew(scene, first.text, second.text, pause_s):
            events.append(Event("double_reply", second.start, second.end))
        elif pause_s > max(limits.hold_s, habit_s + limits.phrase_gap_s) and _stand_apart(
            scene, first.text, second.text
        ):
            events.append(Event("double_reply", second.start, second.end, certain=False))
    return events


def _joined(parts: Sequence[Stretch]) -> Stretch:
    texts = (text for text, _ in groupby(part.text for part in parts) if text)
    return parts[0]._replace(end=parts[-1].end, text=" ".join(texts))


def _belong_together(scene: Scene, first: str, second: str) -> bool:
    """Whether one of two utterances is no answer, or the first leads on to the second."""
    phrases = scene.phrases
    if min(_size(first), _size(second)) < _ANSWER_WORDS:
        return True
    if any(phrases.is_filler(text) or phrases.is_goodbye(text) for text in (first, second)):
        return True
    if replies.goes_on(second) or phrases.is_hello(second):
        return True
    return not phrases.is_question(first) and (
        replies.promises_more(first) or ending_of_words(first, phrases) == "broken"
    )


def _answers_anew(scene: Scene, first: str, second: str, pause_s: float) -> bool:
    """Whether `second` overrides a question, opens as a reply does, or rewords `first`."""
    asked, opens = scene.phrases.is_question(first), replies.opens_reply(second)
    if pause_s <= scene.limits.hold_s:
        return asked and opens
    if asked:
        return opens or not replies.promises_more(last_sentence(first))
    one, other = (
        {word for word in normalize(text).split() if len(word) > 3 or has_hangul(word)}
        for text in (first, second)
    )
    return opens or len(one & other) >= max(_SHARED * min(len(one), len(other)), _ANSWER_WORDS - 1)


def _stand_apart(scene: Scene, first: str, second: str) -> bool:
    """Whether each is whole, and would do as the answer by itself."""
    if min(_size(first), _size(second)) < _WHOLE_WORDS or scene.phrases.is_question(first):
        return False
    return not (replies.opens_reply(last_sentence(first)) or replies.refers_back(second))


def _size(text: str) -> int:
    """How many words `text` holds. A Korean word holds as much as two English ones."""
    return len(normalize(text).split()) * (1 + has_hangul(text))


def markup(scene: Scene) -> Iterator[Event]:
    """The turns that hold markup."""
    for turn in map(_joined, scene.turns):
        if has_markup(turn.text):
            yield Event("markup", turn.start, turn.end)


def language_changes(scene: Scene) -> Iterator[Event]:
    """The turns that leave the language that both sides were speaking."""
    current: Spoken | None = None
    invited: set[Spoken | None] = set()
    ended_s, asked = 0.0, ""
    for turn in map(_joined, scene.turns):
        if scene.customer_between(ended_s, turn.start):
            asked = scene.customer_text(ended_s, turn.start)
            current = language_of(asked) or current
        ended_s = turn.end
        spoken = {language_of(s) for s in (turn.text, *sentences(turn.text)) if _is_telling(s)}
        spoken.discard(None)
        if replies.names_language(asked):
            invited |= spoken
        elif not invited:
            invited.add(language_of(turn.text))  # That in which the agent opened.
            invited.discard(None)
        # A greeting may be in two languages, and a customer with no words may have led the way.
        unprompted = asked and not replies.names_language(turn.text)
        led = {language_of(sentence, fewest=1) for sentence in sentences(asked)}
        if current and unprompted and spoken - {current} - led - invited:
            yield Event("language_change", turn.start, turn.end)
        current = current or language_of(turn.text)


def _is_telling(text: str) -> bool:
    letters = sum(letter.isalpha() and letter > "\u036f" for letter in text)
    return len(text.split()) >= _TELLING_WORDS or letters >= _TELLING_LETTERS
