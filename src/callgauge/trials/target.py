"""What a command gives the runner: something that can try one case."""

from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any, Generic, TypeVar

from callgauge.live import clock as clocks
from callgauge.trials.dialer import Dialer

Case = TypeVar("Case")
Outcome = TypeVar("Outcome")
T = TypeVar("T")


class Target(Generic[Case, Outcome]):
    """What is under test, with all that a trial needs. A cluster's workers each get a copy.

    Attributes:
        dialer: None where no trial is a call.
    """

    dialer: Dialer | None = None

    async def perform(self, case: Case, folder: Path, store: Callable[[Outcome], None]) -> None:
        """Try the case, write its files under `folder`, and give `store` its outcome.

        Call `store` within `in_thread`, so that Ctrl-C does not lose a finished call.
        """
        raise NotImplementedError

    def dials(self, case: Case) -> bool:
        """Whether trying the case takes a call."""
        return self.dialer is not None

    def run(self, main: Coroutine[Any, Any, None]) -> None:
        (self.dialer.run if self.dialer else clocks.run)(main)

    async def in_thread(self, work: Callable[[], T]) -> T:
        """Do slow work where it makes no call late."""
        return await self.dialer.in_thread(work) if self.dialer else work()
