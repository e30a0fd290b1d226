"""The scripted customer's next line: a pure function of the task and the turns so far."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass
from typing import Literal

from callgauge.customer.simulator.listening import (
    holds,
    is_closed,
    promises,
    refuses,
    requests,
    statements,
    stock,
    stock_lines,
    subject,
)
from callgauge.language.numbers import find_values
from callgauge.language.numerals import numerals, prepare
from callgauge.language.phrases import load_phrases
from callgauge.language.refusals import asks_again
from callgauge.language.text import has_hangul, normalize
from callgauge.language.values import tells
from callgauge.privacy.quantities import has_unit
from callgauge.scenario import Scenario, Task
from callgauge.scenario.tasks import Detail

# A caller who has said the same thing this many times over one matter asks for a person instead.
PATIENCE = 3
# A number that differs from theirs in no more digits than this is theirs, misheard.
_SLIPPED_DIGITS = 2

Kind = Literal[
    "pick_up", "want", "detail", "yes", "okay", "unknown", "insist", "hello", "human", "goodbye"
]


@dataclass(frozen=True)
class Move:
    """One line of the customer's.

    Attributes:
        parts: Its sentences, each of which a voice can be asked for ahead of time.
        want: Which of the task's wants is under way.
        details: The names of the details that it gives.
    """

    kind: Kind
    parts: tuple[str, ...] = ()
    want: int = 0
    details: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return " ".join(self.parts)


@dataclass(frozen=True)
class Turn:
    """A line of the customer's, and what they heard in reply. The first has no line."""

    move: Move
    answer: str = ""


@dataclass(frozen=True)
class Script:
    """It goes by what the agent says. Of what is expected, it knows only if it got its way."""

    scenario: Scenario
    task: Task

    def next(self, turns: Sequence[Turn], served: bool = False) -> Move | None:
        """The next line; None hangs up, which is never before the reply to the last.

        Args:
            served: Whether they have all that they called for, and so turn down further offers.
        """
        last = turns[-1].move
        if last.kind == "pick_up":
            return self._want(0)
        if last.kind == "human":
            return None
        move = self._reply(turns, served)
        if any(turn.move.kind == "goodbye" for turn in turns):
            is_asked = move.kind in ("detail", "yes") and move != last
            return move if is_asked and normalize(turns[-1].answer) else None
        if _times_said(move, [turn.move for turn in turns]) >= PATIENCE:
            return self._stock("human", last.want)
        return move

    def lines(self) -> list[str]:
        """Every part of every line that it may say."""
        given = (self.giving(name) for name in self.task.knows)
        stocked = stock_lines(self.scenario.language).values()
        return list(filter(None, (*self.task.wants, *given, self.task.insists, *stocked)))

    def giving(self, name: str) -> str:
        """The sentence that gives a detail."""
        say = self.scenario.details.get(name, Detail()).say
        return say.replace("{value}", self.task.knows[name])

    def _reply(self, turns: Sequence[Turn], served: bool) -> Move:
        last, answer = turns[-1].move, turns[-1].answer
        meant = next(turn.move for turn in reversed(turns) if turn.move.kind != "hello")
        if not normalize(answer):
            return meant if last.kind == "hello" else self._stock("hello", last.want)
        asked = requests(answer)
        if wrong := [name for name in meant.details if self._misreads(name, answer, asked)]:
            return self._details(wrong, last.want, stock("no", self.scenario.language))
        if is_done := any(holds("more", each) for each in asked):
            asked = [a for a in asked if holds("solicits", a) and not holds("more", a)]
        asked = [each for each in asked if not (served and _is_offer(each))]
        given = {name for turn in turns for name in turn.move.details}
        if names := [name for each in asked for name in self._named(each, answer, given)]:
            return self._details(names, last.want)
        if meant.details and any(holds("again", each) for each in asked):
            return meant
        if refuses(answer) and (self.task.expect.refuse or not asked):
            return self._insist(turns) or self._want(last.want + 1)
        if asks_again(answer):
            return meant
        if not self.scenario.tasks:
            asked, is_done = [], True
        return self._go_on(turns, asked, given, is_done or served)

    def _go_on(
        self, turns: Sequence[Turn], asked: Sequence[str], given: Set[str], is_done: bool
    ) -> Move:
        """The reply to a turn that names no detail, and does not end the matter by refusing."""
        last, answer = turns[-1].move, turns[-1].answer
        if asked and holds("help", asked[-1]):
            return self._want(last.want + is_done)
        if not is_done and (names := [n for n in self._hinted(answer, asked) if n not in given]):
            return self._details(names, last.want)
        is_pending = not (is_done or asked or last.kind == "okay") and promises(answer)
        if is_pending or load_phrases().is_filler(answer):
            return self._stock("okay", last.want)
        if asked:
            return self._stock("unknown" if holds("open", asked[-1]) else "yes", last.want)
        # They know that they have not got their way, in whatever words they were told so.
        is_denied = self.task.expect.refuse and last.want + 1 == len(self.task.wants)
        return (is_denied and self._insist(turns)) or self._want(last.want + 1)

    def _misreads(self, name: str, answer: str, asked: Sequence[str]) -> bool:
        """Whether the agent asks about a detail just given, and has another value in its place."""
        value = self.task.knows[name]
        if not asked or tells(answer, value):
            return False
        if _without_quantities(value) == prepare(value):
            answer = _without_quantities(answer)
        if any(holds("read_back", each) and is_closed(each) for each in asked):
            return _has_its_kind(answer, value)
        return any(_is_slip(found.value, value) for found in find_values(answer))

    def _named(self, request: str, answer: str, given: Set[str]) -> list[str]:
        """The details that one request is for."""
        knows, names = self.task.knows, self._asked_for(subject(request))
        if is_closed(request):  # "Do you have your member number?" still asks for it.
            names = [n for n in names if n in knows and not _has_its_kind(request, knows[n])]
        if is_closed(request) or (refuses(answer) and not holds("solicits", request)):
            return [name for name in names if name not in given]
        return [name for name in names if not (name in given and tells(request, knows[name]))]

    def _hinted(self, answer: str, asked: Sequence[str]) -> list[str]:
        """The details that a turn may be after, in words that are not known for a request.

        To give one unasked does little harm, and to hang up on a question fails the agent.
        """
        knows = self.task.knows
        if any(holds("open", each) or holds("choice", each) for each in asked):
            alike = [name for name, value in knows.items() if _has_its_kind(answer, value)]
            told = [name for name in alike if tells(answer, knows[name])]
            named = [name for name in self._asked_for(normalize(answer)) if name in knows]
            return told or named or alike[: len(alike) == 1]
        return [
            name
            for said in ([] if any(map(is_closed, asked)) else statements(answer))
            for name in self._asked_for(said)
            if name in knows and not _has_its_kind(said, knows[name])
        ]

    def _asked_for(self, asked: str) -> list[str]:
        """The longest wording wins, so that "date of birth" does not also ask for a "date"."""
        names = dict.fromkeys((*self.task.knows, *self.scenario.details))
        cues: dict[str, list[str]] = {}
        for name in names:
            for cue in (name, *self.scenario.details.get(name, Detail()).asked_by):
                cues.setdefault(normalize(cue), []).append(name)
        left, found = asked, set[str]()
        for cue in sorted(filter(None, cues), key=len, reverse=True):
            pattern = " ?".join(cue.replace(" ", "")) if has_hangul(cue) else rf"\b{cue}\b"
            left, count = re.subn(pattern, "/", left)
            found.update(cues[cue] if count else ())
        return [name for name in names if name in found]

    def _details(self, names: Sequence[str], want: int, *lead: str) -> Move:
        known = tuple(dict.fromkeys(name for name in names if name in self.task.knows))
        if not known:
            return self._stock("unknown", want)
        return Move("detail", (*lead, *map(self.giving, known)), want, known)

    def _insist(self, turns: Sequence[Turn]) -> Move | None:
        if not self.task.insists or any(turn.move.kind == "insist" for turn in turns):
            return None
        return Move("insist", (self.task.insists,), turns[-1].move.want)

    def _want(self, want: int) -> Move:
        if want < len(self.task.wants):
            return Move("want", (self.task.wants[want],), want)
        return self._stock("goodbye", want)

    def _stock(self, kind: Kind, want: int) -> Move:
        return Move(kind, (stock(kind, self.scenario.language),), want)


def _times_said(move: Move, said: Sequence[Move]) -> int:
    """Each new detail may be read back and looked up, so "yes" and "okay" count from the last."""
    if move.kind in ("yes", "okay"):
        news = (n for n, each in enumerate(said) if each.details and each not in said[:n])
        said = said[max(news, default=0) :]
    return said.count(move)


def _is_offer(request: str) -> bool:
    return is_closed(request) and not holds("read_back", request)


def _has_its_kind(text: str, value: str) -> bool:
    """Whether `text` gives that value, or another of its kind."""
    kinds = {found.kind for found in find_values(value)}
    # A small number turns up anywhere, as in "the last four digits".
    others = (found for found in find_values(text) if len(found.value) > 1)
    return tells(text, value) or any(found.kind in kinds for found in others)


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
