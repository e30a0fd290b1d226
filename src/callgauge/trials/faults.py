"""Why a trial says nothing about the agent."""

from typing import Literal

from callgauge.errors import CallgaugeError
from callgauge.live.recording import Recording
from callgauge.live.transport import OwnFault
from callgauge.messages import joined, msg


class StallFault(OwnFault):
    """Our end of the line could not keep time. `Dialer.retry` makes such a call again."""


class UnscoredError(CallgaugeError):
    """The trial counts neither way.

    Attributes:
        blame: The simulated customer, or the line, the tools and the judge.
    """

    def __init__(self, blame: Literal["simulator", "harness"], cause: object) -> None:
        super().__init__(joined(": ", (blame, cause)))
        self.blame, self._cause = blame, str(cause)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.blame, self._cause)


def check_on_time(recording: Recording) -> None:
    """Raise `StallFault` if the agent heard a pause that the caller did not make."""
    if recording.worst_stall_s(()):
        raise StallFault(
            msg("this machine was too busy to keep the line on time; lower --concurrency")
        )
