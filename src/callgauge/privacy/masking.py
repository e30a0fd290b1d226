"""Hiding personal details: in a call's words, in its labels, and from its listener."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from callgauge.call import SIDES, Call, Side, Span, Track, Word, other
from callgauge.call.spans import merge
from callgauge.language.numerals import Numeral, prepare
from callgauge.language.text import SYLLABLES, compose, is_redacted
from callgauge.locales import regex
from callgauge.messages import redacted
from callgauge.privacy import identifiers, terms
from callgauge.privacy.dialogue import Turn, extent, turns
from callgauge.privacy.identifiers import column_holds
from callgauge.privacy.personal import (
    CUE,
    EVIDENT,
    SPELLED_DIGITS,
    personal_numerals,
    with_letters,
)

MASK = "*"
# A value's silence runs through pauses this long, since word times are not exact.
BRIDGE_S = 1.5
# Asked for a number, people give it within this many seconds, even if they must look it up.
ANSWER_S = 30.0
# One side may finish a number that the other began, within this many seconds.
CARRY_ON_S = 5.0
# Lines without times are laid this far apart, so that the other side's next two can answer.
_LINE_S = ANSWER_S / 3

SYMBOL = re.compile(r"[A-Za-z]+|[^\W_]")
_LABEL_WORD = re.compile(
    f"[A-Z]+(?![a-zß-ÿ])|[A-ZÀ-Þ]?[a-zß-ÿ]+|[{SYLLABLES}]+?(?={terms('name.title')})|[{SYLLABLES}]+"
)

_PHRASE = re.compile(rf"[^\W\d_]\S{{0,30}}[ _:=]|[{SYLLABLES}]{{4}}")
_Place = tuple[int, int]


class Screened(NamedTuple):
    """A call as it may be stored.

    Attributes:
        silenced: When it must not be heard.
        label: Masks any other text of this call, such as the name of a dialogue node.
    """

    call: Call
    silenced: tuple[Span, ...]
    label: Callable[[str], str]


class _Joined:
    """One side's words or utterances as one text, since a value may run through several."""

    def __init__(self, words: Sequence[Word]) -> None:
        self.words = words
        self._composed = [word.text for word in words]
        self.written = compose(plain := " ".join(self._composed))
        if self.written != plain:
            self._composed = list(map(compose, self._composed))
            self.written = " ".join(self._composed)
        self.text = prepare(self.written)
        self.starts = list(accumulate([len(text) + 1 for text in self._composed], initial=0))
        self.cues = [cue.span() for cue in CUE.finditer(self.text)]

    def index(self, place: int) -> int:
        """Which of the words holds a place in the whole."""
        return bisect_right(self.starts, place) - 1

    def of(self, turn: Turn) -> slice:
        return slice(self.starts[turn.first], self.starts[turn.last] - 1)

    def without(self, secrets: Iterable[_Place]) -> dict[int, str]:
        """The text of each word that holds some of `secrets`, with those hidden."""
        places: dict[int, list[_Place]] = {}
        for first, last in secrets:
            for n in range(self.index(first), self.index(last - 1) + 1):
                start, end = first - self.starts[n], last - self.starts[n]
                places.setdefault(n, []).append((max(start, 0), end))
        masked = {n: _hide(self._composed[n], sorted(spans)) for n, spans in places.items()}
        return {n: text for n, text in masked.items() if text != self._composed[n]}


def screen(call: Call) -> Screened:
    """Mask a call's words, manifest cells and notes. A name in one is hidden in the others too."""
    named = [value for column, value in call.metadata.items() if _holds_name(column, value)]
    masked, silenced, names = _screen_words(call, named)
    metadata = {column: mask_cell(column, value, names) for column, value in call.metadata.items()}
    masked = replace(masked, metadata=metadata, notes=tuple(map(mask_label, call.notes)))
    return Screened(masked, silenced, partial(_mask_phrase, names=names))


def mask_call(call: Call, bot: bool = False) -> tuple[Call, tuple[Span, ...]]:
    """Mask both sides' words, each in the light of what the other asked for and read out.

    With `bot`, the name that the agent gives itself stays.

    Returns:
        The call, and when it must not be heard.
    """
    return _screen_words(call, bot=bot)[:2]


def mask_words(words: Sequence[Word]) -> tuple[tuple[Word, ...], tuple[Span, ...]]:
    """Mask all that a bot said. The name that it gives itself is nobody's, and stays.

    Returns:
        The same words at the same times, and the stretches in which a masked value is spoken.
    """
    masked = mask_call(Call("", 0, agent=Track(words=tuple(words))), bot=True)[0].agent.words
    changed = (new[:2] for old, new in zip(words, masked, strict=True) if old != new)
    return masked, merge(changed, BRIDGE_S)


def mask_texts(texts: Iterable[str]) -> list[str]:
    """Mask words or utterances, in the order spoken; a value may run through several."""
    words = tuple(Word(n, n + 1, text) for n, text in enumerate(texts))
    return [word.text for word in mask_call(Call("", 0, Track(words=words)))[0].customer.words]


def mask_text(text: str) -> str:
    """`text` with a `*` for each digit, Korean syllable or other word of a personal detail."""
    return mask_texts([text])[0]


def mask_label(label: str, names: Collection[str] = ()) -> str:
    """Mask the numbers and e-mail addresses in a file name or a note, keeping dates and ids.

    Args:
        names: Words to mask as well, from `names_in`.
    """
    return redacted(label, lambda text: _mask_label(text, names))


def _mask_label(label: str, names: Collection[str]) -> str:
    composed = compose(label)
    text = prepare(composed)
    spans = identifiers.personal_figures(text)
    spans += [numeral[:2] for numeral in personal_numerals(re.sub(r"\d", " ", text))]
    if names:
        spans += [word.span() for word in _LABEL_WORD.finditer(composed) if word[0] in names]
    if "@" in text:
        spans += [match.span() for match in identifiers.EMAIL_ADDRESS.finditer(text)]
    for match in EVIDENT.finditer(identifiers.without_ids(text).replace("_", " ")):
        if match["named"] or regex("numbers", "digit").search(match["mixed"]):
            spans.append(match.span(match.lastgroup or 0))
    return _hide(composed, sorted(spans)) if spans else label


def mask_cell(column: str, value: str, names: frozenset[str] = frozenset()) -> str:
    """Mask a manifest's cell: all of it under a heading such as `email`, else what shows in it."""
    if column_holds(column, "detail") or column_holds(column, "name") or _holds_name(column, value):
        return SYMBOL.sub(MASK, compose(value))
    masked = _mask_phrase(value, names)
    if column_holds(column, "number") and len(re.findall(r"\d", value)) >= SPELLED_DIGITS:
        return re.sub(r"\d", MASK, masked)
    return masked


def _holds_name(column: str, value: str) -> bool:
    if column_holds(column, "person") and not any(map(str.isdigit, value)):
        from callgauge.privacy.details import Text, names

        return names.is_name(Text.of(prepare(value), compose(value)))
    return column_holds(column, "name")


def _mask_phrase(label: str, names: frozenset[str]) -> str:
    """A label that may be free text, or hold one of the call's `names`."""
    # Most cells are one word, a date or a number, and need none of what is slow to load.
    if not (names or _PHRASE.search(label := compose(label))):
        return mask_label(label)
    from callgauge.privacy import details

    written = (composed := compose(label)).replace("_", " ")
    places = details.in_label(details.Text.of(prepare(written), written), names)
    # A name may be a part of a word in camelCase.
    words = _LABEL_WORD.findall(composed)
    named = {
        word for word in words if word.lower() in names and not details.is_ordinary(word.lower())
    }
    return mask_label(_hide(composed, sorted(places)), named)


def names_in(label: str, mask: Callable[[str], str]) -> list[str]:
    """The words of a file's name that only its own call's `Screened.label` knows to be personal."""
    shown = _LABEL_WORD.findall(mask(label))
    return sorted(set(_LABEL_WORD.findall(mask_label(compose(label)))).difference(shown))


def _screen_words(
    call: Call, known: Iterable[str] = (), bot: bool = False
) -> tuple[Call, tuple[Span, ...], frozenset[str]]:
    """The call with its words masked, when it must not be heard, and the parts of its names."""
    known = [compose(name) for name in known]
    if not (call.customer.words or call.agent.words or known):
        return call, (), frozenset()
    from callgauge.privacy import details

    joined = {side: _Joined(words) for side, words in _on_a_clock(call).items()}
    spoken = turns(call)
    texts = []
    for turn in spoken:
        whole, part = joined[turn.side], joined[turn.side].of(turn)
        texts.append((turn.side, details.Text.of(whole.text[part], whole.written[part])))
    found = details.find(texts, known, own_names=not bot)

    secrets = _numbers(joined)
    private = {n for n, kinds in enumerate(found.asked) if kinds}
    for n, turn in enumerate(spoken):
        whole = joined[turn.side]
        part, lower = whole.of(turn), texts[n][1].lower
        cues = [(a - part.start, b - part.start) for a, b in _within(whole.cues, part)]
        # A number that is named or asked for may have been said, though the words lack it.
        if (
            (cues and turn.side == "customer")
            or _within(secrets[turn.side], part)
            or is_redacted(lower)
        ):
            private.add(n)
        if n + 1 < len(spoken) and any(details.is_request(lower, *cue) for cue in cues):
            private.add(n + 1)
    silenced = []
    for detail in found.details:
        turn = spoken[detail.turn]
        whole = joined[turn.side]
        start, end = (whole.starts[turn.first] + place for place in (detail.start, detail.end))
        secrets[turn.side].append((start, end))
        if turn.side == "agent" and detail.is_name:
            # An agent says a name in passing, and the rest of its turn is what is being measured.
            first = max(whole.index(start) - 1, turn.first)
            last = min(whole.index(end - 1) + 1, turn.last - 1)
            silenced.append((whole.words[first].start, whole.words[last].end))
        else:
            private.add(detail.turn)
    silenced += [extent(call, spoken, n) for n in private]

    tracks = []
    for side in SIDES:
        track = call.track(side)
        words = list(track.words)
        for n, text in joined[side].without(secrets[side]).items():
            words[n] = Word(words[n].start, words[n].end, text)
            silenced.append(words[n][:2])
        tracks.append(replace(track, words=tuple(words)))
        silenced += [sound[:2] for sound in track.sounds if sound.kind == "redacted"]
    call = replace(call, customer=tracks[0], agent=tracks[1])
    return call, merge(silenced) if call.timed else (), found.names


def _within(places: Sequence[_Place], part: slice) -> Sequence[_Place]:
    """Those of the sorted `places` that begin in `part`."""
    return places[bisect_left(places, (part.start,)) : bisect_left(places, (part.stop,))]


def _on_a_clock(call: Call) -> Mapping[Side, Sequence[Word]]:
    if call.timed:
        return {side: call.track(side).words for side in SIDES}
    lines = sorted((word.start, side) for side in SIDES for word in call.track(side).words)
    words: dict[Side, list[Word]] = {side: [] for side in SIDES}
    for n, (_, side) in enumerate(lines):
        text = call.track(side).words[len(words[side])].text
        words[side].append(Word(n * _LINE_S, (n + 1) * _LINE_S, text))
    return words


def _numbers(joined: Mapping[Side, _Joined]) -> dict[Side, list[_Place]]:
    """Where each side says a personal number."""
    answers: dict[Side, list[_Place]] = {}
    secrets: dict[Side, list[Numeral]] = {}
    for side in SIDES:
        own, asker = joined[side], joined[other(side)]
        cues = [asker.words[asker.index(start)] for start, _ in asker.cues]
        answers[side] = list(_places_after(cues, ANSWER_S, own))
        secrets[side] = personal_numerals(own.text, answers[side])
    places = {}
    for side in SIDES:
        own, teller, found = joined[side], joined[other(side)], secrets[side]
        if hidden := "".join(numeral.digits for numeral in secrets[other(side)]):
            begun = {teller.words[teller.index(n.end - 1)] for n in secrets[other(side)]}
            answers[side] += _places_after(begun, CARRY_ON_S, own)
            found = personal_numerals(own.text, answers[side], hidden)
        places[side] = sorted(with_letters(own.text, numeral) for numeral in found)
    return places


def _places_after(cues: Iterable[Word], seconds: float, joined: _Joined) -> Iterator[_Place]:
    """For each cue, the places in the joined words that may answer it."""
    for cue in cues:
        first = bisect_left(joined.words, cue.start, key=lambda word: word.start)
        last = bisect_right(joined.words, cue.end + seconds, key=lambda word: word.start)
        yield joined.starts[first], joined.starts[last]


def _hide(text: str, spans: Iterable[tuple[int, int]]) -> str:
    pieces: list[str] = []
    done = 0
    for start, end in spans:
        pieces += text[done:start], SYMBOL.sub(MASK, text[max(start, done) : end])
        done = max(done, end)
    return "".join(pieces) + text[done:]
