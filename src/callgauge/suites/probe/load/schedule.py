"""When the calls of a level start and end, and what that costs."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from callgauge.errors import UsageError
from callgauge.live.caller import REPLY_WAIT_S
from callgauge.messages import msg
from callgauge.trials.limits import Limits

# Calls start over about one turn of talk, so that the callers do not all ask at the same moment.
_RAMP_S = 6.0
# They hang up this far apart, which keeps the line on time for those that still await a reply.
_LEAVE_S = 0.005
# A call runs over by this much on average, to hear the start of its last reply.
_OVERRUN_S = 1.0


class Level(NamedTuple):
    """Some calls at once. Times count from the first call's start.

    Attributes:
        hold_s: How long they are all held.
        spacing_s: The least time between two starts.
    """

    calls: int
    hold_s: float
    spacing_s: float

    def start_s(self, number: int) -> float:
        """When a call is dialled. They are numbered from 1."""
        return (number - 1) * self.spacing_s * max(round(_RAMP_S / self.calls / self.spacing_s), 1)

    @property
    def full_s(self) -> float:
        """When the last is dialled. Only the replies from then on are timed."""
        return self.start_s(self.calls)

    def end_s(self, number: int) -> float:
        return self.full_s + self.hold_s + (number - 1) * _LEAVE_S

    def minutes(self, overrun_s: float = _OVERRUN_S) -> float:
        """The length of all its calls together."""
        first_s, last_s = (self.end_s(n) - self.start_s(n) for n in (1, self.calls))
        return self.calls * ((first_s + last_s) / 2 + overrun_s) / 60

    def call_id(self, number: int) -> str:
        return f"load-{self.calls}-{number}"


def check_caps(levels: Sequence[Level], limits: Limits) -> None:
    """Refuse a load that a cap would cut short, and name caps that are sure to be enough."""
    calls, minutes = sum(level.calls for level in levels), sum(level.minutes() for level in levels)
    most = ceil(sum(level.minutes(REPLY_WAIT_S + _OVERRUN_S) for level in levels))
    raised = [f"--max-calls {calls}"] * (calls > (limits.calls or calls))
    raised += [f"--max-minutes {most}"] * (minutes > (limits.minutes or minutes))
    if raised:
        raise UsageError(
            msg(
                "this load takes {calls:,} calls and about {minutes:,} minutes of calls, and the "
                "caps are {most_calls:,} calls and {most_minutes:,.10g} minutes. Nothing was "
                "dialled. To go ahead, add {options}",
                calls,
                ceil(minutes),
                limits.calls,
                limits.minutes,
                " ".join(raised),
            )
        )
