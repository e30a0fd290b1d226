"""What a run may spend, since calls to a hosted agent cost money."""

from typing import NamedTuple

from callgauge.errors import UsageError
from callgauge.messages import msg

_LANES = 10
# After this many failures to connect, and no success, more tries would only lock an account.
_REFUSALS = 3


class Spent(NamedTuple):
    """What a run's calls have used.

    Attributes:
        redials: How many of them were made again because the line ran late.
        refusals: Why each failed; None once one has connected.
    """

    calls: int = 0
    minutes: float = 0.0
    redials: int = 0
    refusals: tuple[str, ...] | None = ()


class Limits(NamedTuple):
    """How hard a run may go. None leaves each to the command's own default, if it has one.

    Attributes:
        concurrency: Calls at once.
        calls: The most to make.
        minutes: The most call time to spend. A call in progress when it runs out is hung up.
    """

    concurrency: int | None = None
    calls: int | None = None
    minutes: float | None = None

    @property
    def lanes(self) -> int:
        return self.concurrency or _LANES

    def over(self, usual: "Limits") -> "Limits":
        """These limits, and `usual` for those left out."""
        if any(limit is not None and not limit > 0 for limit in self):
            raise UsageError(
                msg("concurrency, and the caps on calls and minutes, must be above zero")
            )
        return Limits._make(own or default for own, default in zip(self, usual, strict=True))

    def check(self, calls: int, fewer: str = "--sample") -> None:
        """Refuse, before its first call, a run that would be cut short; `fewer` is an option."""
        if self.calls and calls > self.calls:
            raise UsageError(
                msg(
                    "this run may take {calls:,} calls, over the cap of {cap:,}. Raise "
                    "--max-calls, or try fewer, as with {fewer}",
                    calls,
                    self.calls,
                    fewer,
                )
            )

    def notice(self) -> str:
        """What a run of paid calls may spend."""
        caps = (self.calls, self.minutes)
        calls, minutes = (f"{cap:,.10g}" if cap else msg("unlimited") for cap in caps)
        return msg(
            "these calls cost money. The run stops at {calls} calls (--max-calls) or {minutes} "
            "minutes of calls (--max-minutes)",
            calls,
            minutes,
        )

    def forbids(self, spent: Spent) -> str | None:
        """Why no further call may be made, if there is a reason."""
        if spent.refusals and len(spent.refusals) >= _REFUSALS:
            return spent.refusals[-1]
        if self.calls and spent.calls >= self.calls:
            return msg("the {calls}-call cap was reached (--max-calls raises it)", self.calls)
        return self.out_of_minutes(spent)

    def out_of_minutes(self, spent: Spent) -> str | None:
        if not self.minutes or spent.minutes < self.minutes:
            return None
        return msg("the {minutes:g}-minute cap was reached (--max-minutes raises it)", self.minutes)
