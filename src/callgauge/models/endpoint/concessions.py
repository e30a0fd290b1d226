"""Leaving out the options that a server will not take, and no others."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from callgauge.models.endpoint.access import RejectedError

T = TypeVar("T")


class Concessions:
    """What one server has been found not to take.

    A rejection may be a passing fault, so an option is left out for good only when two requests,
    one after the other, have needed that.
    """

    def __init__(self) -> None:
        self._unsupported: frozenset[str] = frozenset()
        self._suspected: frozenset[str] = frozenset()

    def send(
        self,
        send: Callable[[dict[str, Any]], T],
        options: Mapping[str, Any],
        spare: Sequence[str],
        guesses: Sequence[Sequence[str]],
    ) -> T:
        """Send `options`, less those that the server rejects.

        Args:
            spare: The options that may go, where a rejection names them.
            guesses: The groups to leave out, each alone and then all, where it names none.
        """
        suspected = self._suspected
        wanted = {name: value for name, value in options.items() if name not in self._unsupported}
        named: set[str] = set()
        guessed: set[str] = set()
        trials = _trials(wanted, guesses)
        while True:
            dropped = named | guessed
            try:
                reply = send({name: wanted[name] for name in wanted if name not in dropped})
            except RejectedError as error:
                left = wanted.keys() - dropped
                if more := {name for name in left.intersection(spare) if name in error.cause}:
                    named |= more
                elif (trial := next(trials, None)) is not None:
                    guessed = trial
                else:
                    raise
            else:
                self._unsupported |= suspected & dropped
                self._suspected = frozenset(dropped)
                return reply


def _trials(wanted: Mapping[str, Any], guesses: Sequence[Sequence[str]]) -> Iterator[set[str]]:
    """What to leave out at each further try. The first asks again with nothing left out."""
    groups = [sent for group in guesses if (sent := wanted.keys() & group)]
    if groups:
        yield set()
        yield from groups
    if len(groups) > 1:
        yield set().union(*groups)
