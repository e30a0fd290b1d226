"""What the customer will and will not accept. Code compares the values."""

import datetime
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from callgauge.customer.listening import Listener
from callgauge.customer.story import Story
from callgauge.customer.times import EVENING, When, whens
from callgauge.customer.wording import filled, form
from callgauge.grading.passages import sentences
from callgauge.language.numbers import find_values
from callgauge.language.quantities import Quantity, quantities, with_digits

# How sure the judge must be, in log-odds, that a time in a request is wanted or is ruled out.
_MEANT = 1.0


@dataclass(frozen=True)
class Constraint:
    """The times that one sentence of the customer's asks for, and those that it rules out.

    Attributes:
        line: What they say when an offer breaks it.
        detail: The name of the detail that it comes from, if it does.
        is_firm: False for a first choice, which gives way where constraints are written out.
    """

    line: str
    wanted: tuple[When, ...]
    ruled_out: tuple[When, ...]
    detail: str = ""
    is_firm: bool = True

    @property
    def axes(self) -> frozenset[str]:
        return frozenset(axis for one in self.wanted for axis in one.axes)

    def allows(self, offer: When) -> bool:
        is_wanted = not self.wanted or any(map(offer.meets, self.wanted))
        return is_wanted and not any(map(offer.lies_in, self.ruled_out))


class Diary:
    """When the customer can come, from their constraints, their details and their requests."""

    def __init__(self, story: Story, listener: Listener, wants: Sequence[str]) -> None:
        self._story, self._listener = story, listener
        found = [self._read(line, line) for line in story.constraints]
        has_own = any(one.wanted or one.ruled_out for one in found)
        for name, value in story.knows.items():
            if self._may_be_wish(name, value):
                wish = self._read(value, story.giving(name), name)
                is_firm = not (has_own and any(one.is_exact for one in wish.wanted))
                found.append(Constraint(wish.line, wish.wanted, wish.ruled_out, name, is_firm))
        said = [one.text for want in wants for one in sentences(want)]
        found += [self._read(line, line, is_request=True) for line in said]
        self.constraints = [one for one in found if one.wanted or one.ruled_out]

    def offers(self, text: str) -> list[When]:
        minutes = (one.axes.get("minute", ()) for c in self.constraints for one in c.wanted)
        late = frozenset(m for held in minutes if min(held, default=0) >= EVENING for m in held)
        return whens(text, self._story.today, late)

    def broken_by(self, offer: When) -> list[Constraint]:
        """Of two details of one kind, such as the old date and the new, either will do."""
        kept = {one.axes for one in self.constraints if one.detail and one.allows(offer)}
        return [
            one
            for one in self.constraints
            if not one.allows(offer) and not (one.detail and one.wanted and one.axes in kept)
        ]

    def _may_be_wish(self, name: str, value: str) -> bool:
        """A date of birth is none, nor any other date of a year gone by."""
        today = self._story.today or datetime.date.today()
        dates = (one.value for one in find_values(value) if one.kind == "date")
        is_past = any(date[0] != "-" and int(date[:4]) < today.year - 1 for date in dates)
        return not is_past and self._story.topic(name).common != "birth_date"

    def _read(self, text: str, line: str, detail: str = "", is_request: bool = False) -> Constraint:
        wanted, ruled_out = [], []
        is_wish = bool(detail) and self._story.topic(detail).common in ("date", "time")
        for clause in _clauses(text):
            is_denied = form("forms.negation").search(clause.lower()) is not None
            found = whens(clause)
            # "Any afternoon" needs no judge, but "I work mornings" does.
            is_bare = len(clause.split()) <= sum(len(one.words.split()) + 1 for one in found)
            for when in found:
                if is_denied:
                    ruled_out.append(when)
                elif is_wish or (is_bare and not is_request):
                    wanted.append(when)
                else:
                    can, cannot = self._weigh(clause, when)
                    # A request or a detail also names times that are neither: "it broke on Monday".
                    if max(can, cannot) > _MEANT or not (is_request or detail):
                        (wanted if can >= cannot else ruled_out).append(when)
        return Constraint(line, tuple(wanted), tuple(ruled_out), detail)

    def _weigh(self, clause: str, when: When) -> list[float]:
        statements = [filled(name, when.words, self._story.language) for name in ("can", "cannot")]
        return self._listener.odds(clause, statements, speaker="customer")


def _clauses(text: str) -> Iterator[str]:
    for sentence in sentences(text):
        lower, done = sentence.text.lower(), 0
        for match in form("forms.clause").finditer(lower):
            yield sentence.text[done : match.start()]
            done = match.end()
        yield sentence.text[done:]


def over_limit(constraint: str, offer: str) -> bool:
    """Whether each amount in `offer` breaks a limit such as "I won't pay more than $50"."""
    is_denied = form("forms.negation").search(constraint.lower()) is not None
    for limit in _amounts(constraint):
        offered = [one.size for one in _amounts(offer) if one.measure == limit.measure]
        is_least = ("at_least" in limit.marks) != is_denied and bool(limit.marks - {"roughly"})
        most = limit.size or Decimal(0)
        if offered and all(size and (size < most if is_least else size > most) for size in offered):
            return True
    return False


def has_limit(constraint: str) -> bool:
    return bool(_amounts(constraint))


def _amounts(text: str) -> list[Quantity]:
    return [one for one in quantities(with_digits(text).lower()) if one.measure]
