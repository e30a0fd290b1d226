"""What the judge knows at a moment: both sides' timing and words up to it, and nothing later.

Whatever is looked up for a unit of speech was settled when that unit began. A unit's own end is
never read, because merging speech into units looks ahead.
"""

from dataclasses import replace
from functools import cached_property
from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from callgauge.call import Call, Track
from callgauge.timing import grammar
from callgauge.timing.judge.labels import PAPER, Flags, Floats, Ints, milliseconds
from callgauge.timing.judge.tokens import LAST_LETTER, LAST_LETTERS, PAIR, WORD, Tokens
from callgauge.timing.stretches import units

# Longer times than this are all alike to the judge.
_LONGEST_MS = 60_000
# Empty spans long before the call, so that every moment has some speech before it.
_BEFORE = (np.arange(-4, 0) * 2 * _LONGEST_MS)[:, None].repeat(2, axis=1)
_UNMERGED = replace(PAPER, silence_s=0.0)
# The edges of the windows in which each side's share of the talk is taken.
_AGO_MS = np.array([0, 100, 250, 500, 1000, 1500, 2000, 3000, 5000, 8000, 15_000, 30_000, 90_000])
# More of the other side's speech than this, between two units, was a turn.
_TURN_MS = 700
_RECENT_UNITS = 8
# How many last words are read in order, by length, and as a bag of pairs.
_IN_ORDER, _TIMED, BAG = 8, 4, 14
# Of a side's word slots, those that are read for the side that did not speak last.
_LISTENER_SLOTS = [0, 1, 2, 8, 9, 13, 14]
_OWN_SLOTS = 17
SLOTS = _OWN_SLOTS + len(_LISTENER_SLOTS)
_TIMING_VALUES, _WORD_VALUES = 34, 13
VALUES = 2 * (_TIMING_VALUES + _WORD_VALUES) + 1
_OF_WORDS = np.repeat([False, True] * 2 + [False], [_TIMING_VALUES, _WORD_VALUES] * 2 + [1])


class Features(NamedTuple):
    """A row a moment.

    Attributes:
        values: `VALUES` numbers.
        words: `SLOTS` and then `BAG` places in the vocabulary, counted from 1; 0 is no word.
        worded: Whether the last speaker's words could be read.
    """

    values: Floats
    words: NDArray[np.int32]
    worded: Flags

    def words_only(self) -> "Features":
        """The same moments, with nothing of who has spoken when."""
        return self._replace(values=self.values * _OF_WORDS)


class _Speech:
    """One side's speech, laid out for looking things up."""

    def __init__(self, track: Track) -> None:
        self._track = track
        self.speech = np.concatenate([_BEFORE, milliseconds(units(track, _UNMERGED, inf))])
        self.starts, self.ends = self.speech.T
        opens = np.concatenate([[True], self.starts[1:] - self.ends[:-1] > 1000 * PAPER.silence_s])
        self.unit_of = np.cumsum(opens) - 1
        self.unit_starts = self.starts[opens]
        self.unit_ends = self.ends[np.append(opens[1:], True)]
        so_far = np.cumsum(self.ends - self.starts)
        self._spoken = np.column_stack([so_far - (self.ends - self.starts), so_far]).ravel()

    @cached_property
    def tokens(self) -> Tokens:
        return Tokens(self._track, self.speech)

    def latest(self, at: Ints) -> tuple[Ints, Ints]:
        """The last span begun before each moment, and how far it had got."""
        span = np.searchsorted(self.starts, at) - 1
        return span, np.minimum(self.ends[span], at)

    def spoken(self, at: Ints) -> NDArray[np.float64]:
        """The milliseconds of speech before each moment."""
        return np.asarray(np.interp(at, self.speech.ravel(), self._spoken))


class Timeline:
    """A call, as the judge reads it."""

    def __init__(self, call: Call) -> None:
        self.voices = customer, agent = _Speech(call.customer), _Speech(call.agent)
        self._sides = _Side(customer, agent), _Side(agent, customer)
        self._has_words = bool(call.customer.words or call.agent.words)

    def last_speaker(self, at: Ints) -> Ints:
        """Who spoke last, as an index into `SIDES`; of two, whoever began first."""
        ranks = []
        for voice in self.voices:
            span, end = voice.latest(at)
            ranks.append((end, voice.unit_starts[voice.unit_of[span]]))
        (end, start), (agent_end, agent_start) = ranks
        return np.where(end == agent_end, agent_start < start, agent_end > end).astype(np.int64)

    def closures(self, at: Ints, speaker: Ints, unread_ms: int) -> Ints:
        """How each moment's `speaker` has left their sentence."""
        found = np.full((2, len(at)), grammar.UNREAD)
        for row, side in zip(found, self._sides, strict=True):
            if self._has_words and side.own.tokens.closures.any():
                row[:] = side.closures(at, unread_ms)
        return np.asarray(found[speaker, np.arange(len(at))])

    def features(self, at: Ints, speaker: Ints, vocabulary: Ints, unread_ms: int) -> Features:
        """Describe each moment, from the side of its `speaker`.

        Args:
            at: The moments.
            speaker: For each, an index into `SIDES`.
            vocabulary: The sorted keys that the judge knows.
            unread_ms: A side's words are left out once it has spoken this long beyond them.
        """
        values = np.zeros((2, len(at), VALUES // 2), np.float32)
        words = np.zeros((2, len(at), _OWN_SLOTS + BAG), np.int32)
        for index, side in enumerate(self._sides):
            values[index, :, :-_WORD_VALUES] = side.timing(at)
            if self._has_words and len(side.own.tokens.keys):
                values[index, :, -_WORD_VALUES:], words[index] = side.wording(
                    at, vocabulary, unread_ms
                )
        own, other = (speaker, np.arange(len(at))), (1 - speaker, np.arange(len(at)))
        return Features(
            np.column_stack([values[own], values[other], _scaled(at)]),
            np.column_stack([words[other][:, _LISTENER_SLOTS], words[own]]),
            values[own][:, -1] > 0,
        )


class _Side:
    """One voice, and how each of its units began in relation to the other voice."""

    def __init__(self, own: _Speech, other: _Speech) -> None:
        self.own = own
        starts, ends = own.unit_starts, own.unit_ends
        index = np.arange(len(starts))
        back = np.maximum(index[:, None] - [1, 2, 3], 0)
        between = other.spoken(starts) - other.spoken(ends[back[:, 0]])
        after = between[:, None] > [0, _TURN_MS]
        after[len(_BEFORE) : len(_BEFORE) + 1] = True
        first = np.maximum.accumulate(index * after[:, 1])
        self.turn_starts = starts[first]
        pauses = starts - ends[back[:, 0]]
        other_span, other_end = other.latest(np.maximum(starts, 0))
        times = [
            (ends - starts)[back],
            pauses,
            pauses[back[:, :2]],
            between,
            starts - other_end,
            other_end - other.unit_starts[other.unit_of[other_span]],
            (index - first) * 200,
        ]
        changes: Ints = np.cumsum(after, axis=0)
        recent: Ints = changes - changes[np.maximum(index - _RECENT_UNITS, 0)]
        habits: list[NDArray[np.float64]] = [
            recent / _RECENT_UNITS,
            (changes + 1) / (index[:, None] + 1),
        ]
        self._units = np.column_stack([_scaled(np.column_stack(times)), *habits])

    def timing(self, at: Ints) -> NDArray[np.float64]:
        own = self.own
        span, end = own.latest(at)
        unit = own.unit_of[span]
        spoken = own.spoken(at[:, None] - _AGO_MS)
        times = [
            at - end,
            end - own.starts[span],
            own.starts[span] - own.ends[span - 1],
            end - own.unit_starts[unit],
            at - own.unit_starts[unit],
            at - self.turn_starts[unit],
        ]
        return np.column_stack(
            [
                _scaled(np.column_stack(times)),
                self._units[unit],
                (spoken[:, :-1] - spoken[:, 1:]) / (_AGO_MS[1:] - _AGO_MS[:-1]) - 0.5,
                spoken[:, 0] / (at + 5000),
                end == at,
            ]
        )

    def closures(self, at: Ints, unread_ms: int) -> Ints:
        own, tokens = self.own, self.own.tokens
        last = np.searchsorted(tokens.end_ms, at, "right") - 1
        read = (last >= 0) & (tokens.closures[last] > 0)
        read &= own.spoken(at) - own.spoken(tokens.end_ms[last]) <= unread_ms
        # A turn of one word is often a name, which may end in any syllable.
        began = self.turn_starts[own.unit_of[own.latest(at)[0]]]
        lone = last == np.searchsorted(tokens.end_ms, began, "right")
        return np.where(
            read, np.maximum(tokens.closures[last], lone * grammar.UNCLEAR), grammar.UNREAD
        )

    def wording(self, at: Ints, vocabulary: Ints, unread_ms: int) -> tuple[Floats, Ints]:
        own, tokens = self.own, self.own.tokens
        places = np.searchsorted(vocabulary, tokens.keys)
        known = np.append(vocabulary, [0])[places] == tokens.keys
        # Row 0 stands for no word, so that a word's row is the count of words up to it.
        rows = np.concatenate([np.zeros_like(places[:1]), (places + 1) * known])
        ends, lengths = np.append(_BEFORE[0, 0], tokens.end_ms), np.append([0], tokens.length_ms)
        said = np.searchsorted(tokens.end_ms, at, "right")
        back = np.maximum(said[:, None] - np.arange(BAG), 0)
        unit = own.unit_of[own.latest(at)[0]]
        begun = np.column_stack([own.unit_starts[unit], self.turn_starts[unit]])
        before = np.searchsorted(tokens.end_ms, begun, "right")
        openers = before[:, [0, 0, 1, 1]] + np.array([1, 2, 1, 2])
        openers *= openers <= said[:, None]
        words = np.column_stack(
            [
                rows[back[:, :_IN_ORDER], WORD],
                rows[openers, WORD],
                rows[said, LAST_LETTER:],
                rows[openers[:, 1], PAIR],
                rows[back, PAIR],
            ]
        )
        # A language that the judge has not learnt, as its words' endings show, is not read.
        unread = own.spoken(at) - own.spoken(ends[said])
        familiar = 2 * (rows[back, LAST_LETTERS] > 0).sum(axis=1) > np.minimum(said, BAG)
        readable = (familiar & (unread <= unread_ms))[:, None]
        timed = back[:, :_TIMED]
        spent = np.cumsum(lengths)
        values = np.column_stack(
            [
                np.minimum(lengths[timed], 1200) / 200,
                _scaled(ends[timed[:, :2]] - lengths[timed[:, :2]] - ends[timed[:, 1:3]]),
                (spent[said] - spent[back[:, -1]]) / (200 * BAG),
                spent[said] / (200 * said + 1),
                _scaled(100 * (said[:, None] - before)),
                _scaled(unread),
                lengths[said] > 0,
                readable,
            ]
        )
        return (values * readable).astype(np.float32), words * readable


def _scaled(ms: ArrayLike) -> Floats:
    """Times on a logarithmic scale, from -1 to about 2."""
    bounded = np.minimum(np.maximum(ms, 0), _LONGEST_MS, dtype=np.float32)
    return np.asarray(np.log1p(bounded / 100) / 2 - 1)
