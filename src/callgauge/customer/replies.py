"""The customer's answer to what the agent asks, in a task and in practice alike."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from callgauge.customer.constraints import Constraint, Diary, has_limit, over_limit
from callgauge.customer.listening import CLEAR, Heard
from callgauge.customer.story import Story, Topic
from callgauge.customer.times import When, whens
from callgauge.customer.wording import filled, form, stock
from callgauge.language.numbers import find_values
from callgauge.language.numerals import numerals, prepare
from callgauge.language.values import tells
from callgauge.privacy.quantities import has_unit

# A number that differs from theirs in no more digits than this is theirs, misheard.
_SLIPPED_DIGITS = 2
# A detail with this score is asked for, whatever else the turn does.
_PLAIN = 3.0
# Where a turn is known to ask for something, the best detail is given down to this score.
_GUESS = -3.0
# A detail that they know is given in place of one that they lack, if it scores within this of it.
_NEARLY = 4.0
# A second detail is given if its score is no further than this below the best.
_MARGIN = 5.0
# Or down to this score, in a question that lists things.
_ALSO = -1.0
# An offer is what a sentence of the story speaks of, if it is this like it; an option must also
# be more like it than the other options are, by this much.
_RELATED, _LEAD = 0.45, 0.08
_YES_NO = ("confirm", "consent")

Kind = Literal[
    "pick_up", "want", "detail", "pick", "decline", "yes", "okay", "check", "unknown", "insist",
    "hello", "human", "goodbye",
]  # fmt: skip


@dataclass(frozen=True)
class Move:
    """One line of the customer's.

    Attributes:
        parts: Its sentences, each of which a voice can be asked for ahead of time.
        want: Which of the task's wants is under way.
        details: The names of the details that it gives.
        understood: False where the agent asked for something, and they could not tell what.
        worded: What a chat model made of it, to be said in its place.
    """

    kind: Kind
    parts: tuple[str, ...] = ()
    want: int = 0
    details: tuple[str, ...] = ()
    understood: bool = field(default=True, compare=False)
    worded: str = field(default="", compare=False)

    @property
    def sentences(self) -> tuple[str, ...]:
        return (self.worded,) if self.worded else self.parts

    @property
    def text(self) -> str:
        return " ".join(self.sentences)


@dataclass(frozen=True)
class Replies:
    """What a story has to say to one turn.

    Attributes:
        said: The customer's moves so far, less each "hello?".
        recorded: They can say only lines that are known beforehand.
    """

    story: Story
    heard: Heard
    said: Sequence[Move] = ()
    recorded: bool = False

    def from_story(self) -> Move | None:
        """A correction, a choice among times, or the details that are asked for; else None."""
        if wrong := [
            name for last in self.said[-1:] for name in last.details if self._misreads(name)
        ]:
            return self._details(wrong, self._stock("no"))
        if move := self.on_times():
            return move
        asked = [topic.key for topic in self._asked if topic.key]
        return self._details(asked) if asked else None

    def to_question(self) -> Move | None:
        """The reply to a request that `from_story` does not meet, but for `help` and `more`."""
        request = "other" if self._asked else self.heard.request
        if request == "repeat":
            return self._details(self._told) if self._told else next(reversed(self.said), None)
        if request == "choice":
            return self._details(self._told) if self._told else self._choice()
        if request in _YES_NO:
            unwanted = next(filter(self._is_offered, self.story.constraints), None)
            if unwanted:
                return self._move("decline", self._stock("decline"), unwanted)
            return self._move("yes", self._stock("yes"))
        return self._best_guess() if request == "other" else None

    def objection(self) -> Move | None:
        """Where all the times that the turn names break what they have already said."""
        told = {part for move in self.said for part in move.parts}
        broken = [
            [one for one in self._diary.broken_by(offer) if one.is_firm and _was_said(one, told)]
            for offer in self._offers
        ]
        return self._decline(broken[-1]) if broken and all(broken) else None

    @property
    def asks_for_detail(self) -> bool:
        """Whether the turn asks for a detail, be it one that they know or not."""
        return bool(self._asked)

    @cached_property
    def _scores(self) -> dict[Topic, float]:
        """The best first. A request for "a date" is one for the likeliest date that they know."""
        scores = self.heard.asks_for(self.story.topics())
        for general in [topic for topic in scores if not topic.key]:
            if kin := next((topic for topic in scores if topic.is_kind_of(general)), None):
                scores[kin] = max(scores[kin], scores.pop(general))
        return dict(sorted(scores.items(), key=lambda pair: -pair[1]))

    @cached_property
    def _told(self) -> list[str]:
        """The details whose own values the turn holds."""
        return [name for name, value in self.story.knows.items() if tells(self.heard.text, value)]

    @cached_property
    def _asked(self) -> list[Topic]:
        """In the story's order. To read a detail back is not to ask for it."""
        scores = {t: score for t, score in self._scores.items() if t.key not in self._told}
        if self._puts_time:
            scores = {t: score for t, score in scores.items() if not self._is_when(t, score)}
        best = max(scores.values(), default=0.0)
        if best <= 0 or not (self.heard.questions or best > CLEAR / 2 or self.heard.request):
            return []
        is_plain = best >= _PLAIN and (max(scores, key=scores.__getitem__).key or self._is_named)
        request = "" if is_plain else self.heard.request
        if request not in ("other", "choice", "") and self.heard.does(request, best):
            return []
        is_list = form("forms.list").search(" ".join(self.heard.questions).lower())
        bar = min(max(best - _MARGIN, _ALSO if is_list else 0), 1)
        found = [topic for topic, score in scores.items() if score > bar]
        # What they lack is passed over, if they know anything else that was asked for.
        known = [topic for topic in found if topic.key]
        return sorted(known, key=lambda topic: list(self.story.knows).index(topic.key)) or found

    def _best_guess(self) -> Move:
        """The reply to a request for something that is not plainly in the story."""
        if self._asked:
            lacking = self._asked[0]
            near = max(self._scores[lacking] - _NEARLY, _GUESS)
            known = (t.key for t, score in self._scores.items() if t.key and score > near)
            key = "" if self._is_named else next(known, "")
            return self._details([key]) if key else self._lacking(lacking.common)
        if self.said and (spelt := self._spelt(self.said[-1].details)):
            return self._move("detail", *spelt, details=self.said[-1].details)
        for topic, score in self._scores.items():
            if topic.key and score > _GUESS:
                return self._details([topic.key])
        if self._told:
            return self._details(self._told)
        return Move("unknown", (self._stock("unknown"),), self._want, understood=False)

    def _lacking(self, common: str) -> Move:
        """Anyone has a name, a reason for calling and no preference, whatever the story says."""
        if common == "name":
            return self._move("detail", self._stock("name"))
        if common == "reason" and self._wants:
            return self._move("want", self._wants[-1])
        if common in ("date", "time") and self._diary.constraints:
            return self._move("detail", *dict.fromkeys(one.line for one in self._diary.constraints))
        if common in ("date", "time", "preference"):
            return self._move("pick", self._stock("any"))
        return Move("unknown", (self._stock("unknown"),), self._want, understood=self._is_named)

    @property
    def _is_named(self) -> bool:
        """Whether the likeliest thing to be asked for is asked for by its very name."""
        return next(iter(self._scores)) in self.heard.named(self.story.topics())

    @cached_property
    def _diary(self) -> Diary:
        return Diary(self.story, self.heard.listener, self._wants[-1:])

    @cached_property
    def _offers(self) -> list[When]:
        return self._diary.offers(self.heard.text) if whens(self.heard.text) else []

    @cached_property
    def _puts_time(self) -> bool:
        """Whether its times are put to them, as they are not in "Friday is full. Which day?"."""
        heard = self.heard
        if len(self._offers) > 1 and heard.does("choice"):
            return True
        is_asked = not heard.questions or bool(whens(" ".join(heard.questions)))
        return bool(self._offers) and is_asked and not heard.is_open

    def _is_when(self, topic: Topic, score: float) -> bool:
        """Whether an offer of a time could be taken for a request for this."""
        if topic.common == "birth_date":
            return score < 2 * _PLAIN
        is_wish = any(one.detail == topic.key for one in self._diary.constraints if one.detail)
        return is_wish or topic.common in ("date", "time", "preference")

    def on_times(self, is_offer: bool = False) -> Move | None:
        """Take the best of the times on offer, or turn them down.

        Args:
            is_offer: The turn has nothing else to say, so a time in it is on offer.
        """
        heard, offers = self.heard, self._offers
        if not offers or self._asked:
            return None
        is_choice = len(offers) > 1 and heard.does("choice")
        if heard.request in ("help", "repeat"):
            return None
        if heard.request == "more" and (not is_choice or heard.does("done")):
            return None
        # An offer need not be a question: "There's a gap at nine, if you want it."
        seeks_time = self._puts_time and any(
            score > 0 and self._is_when(topic, score) for topic, score in self._scores.items()
        )
        is_request = is_choice or heard.request in (*_YES_NO, "choice")
        if not is_request and (not (seeks_time or is_offer) or heard.does("done")):
            return None
        if not is_choice:
            # Earlier sentences may say what is taken or closed; the last time is the one put.
            offers = self._diary.offers(" ".join(heard.questions))[-1:] or offers[-1:]
        broken = [self._diary.broken_by(offer) for offer in offers]
        place = min(
            range(len(offers)),
            key=lambda n: (
                any(one.is_firm for one in broken[n]),
                len(broken[n]),
                not offers[n].is_exact,
            ),
        )
        if firm := [one for one in broken[place] if one.is_firm]:
            if len(offers) == 1 and heard.does("existing") and not self.objection():
                return None
            return self._decline(firm)
        if not is_choice:
            return None if is_request else self._move("yes", self._stock("yes"))
        if self.recorded:
            return self._ordinal(place, len(offers))
        words = offers[place].words
        return self._move("pick", filled("pick", words[0].upper() + words[1:], self.story.language))

    def _decline(self, broken: Sequence[Constraint]) -> Move:
        lines = dict.fromkeys(one.line for one in broken)
        details = tuple(one.detail for one in broken if one.detail)
        return self._move("decline", self._stock("decline"), *lines, details=details)

    def _choice(self) -> Move:
        """Among options that are no times: what the story speaks of, or else the first allowed."""
        listener, story = self.heard.listener, self.story
        asked = next(
            s for s in reversed(self.heard.sentences) if form("forms.or").search(s.lower())
        )
        options = [
            part for part in re.split(f"{form('forms.or').pattern}|, ", asked.lower()) if part
        ]
        for name in ("", *story.knows):
            lines = [story.giving(name)] if name else self._wants[-1:]
            best, second, *_ = sorted(
                [0, 0, *(listener.likeness([one], lines) for one in options)], reverse=True
            )
            if best > _RELATED and best - second > _LEAD:
                return self._details([name]) if name else self._move("want", *lines)
        unwanted = [one for one in story.constraints if form("forms.negation").search(one.lower())]
        is_out = [listener.likeness([one], unwanted) > _RELATED for one in options]
        if all(is_out):
            return self._move("decline", self._stock("decline"), *unwanted)
        return self._ordinal(is_out.index(False), len(options))

    def _ordinal(self, place: int, count: int) -> Move:
        name = ("first", "second")[place] if place < 2 else "last" if place == count - 1 else ""
        lines = [self._stock(name)] if name else [one.line for one in self._diary.constraints]
        return self._move("pick", *lines)

    def _is_offered(self, constraint: str) -> bool:
        """Whether the turn puts to them what a constraint that names no time rules out."""
        if has_limit(constraint):
            return over_limit(constraint, self.heard.text)
        is_denial = form("forms.negation").search(constraint.lower()) and not whens(constraint)
        return bool(is_denial) and self.heard.like([constraint]) > _RELATED

    def _misreads(self, name: str) -> bool:
        """Whether the agent asks about a detail just given, and has another value in its place."""
        value, text = self.story.knows[name], self.heard.text
        if name in self._told or not (kinds := {one.kind for one in find_values(value)}):
            return False
        if _without_quantities(value) == prepare(value):
            text = _without_quantities(text)
        # A small number turns up anywhere, as in "the last four digits".
        found = [one for one in find_values(text) if len(one.value) > 1 or len(value) == 1]
        if any(_is_slip(one.value, value) for one in found):
            return bool(self.heard.questions or self.heard.request)
        if kinds.isdisjoint(one.kind for one in found) or self._asked:
            return False
        # The times that they want are compared as offers are.
        is_wish = any(one.detail == name for one in self._diary.constraints)
        is_read_back = self.heard.request == "confirm" and not (is_wish and len(self._offers) != 1)
        return is_read_back and not (is_wish and not self._diary.broken_by(self._offers[0]))

    def _details(self, names: Sequence[str], *lead: str) -> Move:
        given = [*map(self.story.giving, names), *self._spelt(names)]
        return self._move("detail", *lead, *given, details=tuple(names))

    def _spelt(self, names: Sequence[str]) -> list[str]:
        """Their name, letter by letter, if the agent asks for that."""
        values = [self.story.knows[n] for n in names if "name" in self.story.topic(n).common + n]
        if self.recorded or not values or not self.heard.does("spell", CLEAR):
            return []
        words = [word for value in values for word in re.findall(r"[^\W\d]+", value)]
        return [", ".join("-".join(word.upper()) for word in words) + "."]

    @property
    def _want(self) -> int:
        return self.said[-1].want if self.said else 0

    @property
    def _wants(self) -> Sequence[str]:
        """The requests that they have made so far."""
        return self.story.wants[: self._want + 1]

    def _stock(self, name: str) -> str:
        return stock(name, self.story.language)

    def _move(self, kind: Kind, *parts: str, details: tuple[str, ...] = ()) -> Move:
        return Move(kind, parts, self._want, details)


def _was_said(constraint: Constraint, told: set[str]) -> bool:
    return any(constraint.line in part for part in told)


def _without_quantities(text: str) -> str:
    """An amount, such as "$86", is no mishearing of a number that has no unit."""
    text = prepare(text)
    found = numerals(text)
    starts = {each.start for each in found}
    for each in reversed([each for each in found if has_unit(text, each, starts)]):
        text = f"{text[: each.start]}/{text[each.end :]}"
    return text


def _is_slip(said: str, value: str) -> bool:
    digits = value.replace("-", "")
    if not (digits.isdecimal() and len(said) == len(digits) >= 2 * _SLIPPED_DIGITS):
        return False
    return sum(a != b for a, b in zip(said, digits, strict=True)) <= _SLIPPED_DIGITS
