"""How to reach an agent, for every suite that calls one."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from callgauge.call import Language
from callgauge.errors import UsageError
from callgauge.live.clock import Clock
from callgauge.live.dialer import Caps
from callgauge.live.privacy import is_secret_name
from callgauge.live.transport import Dial
from callgauge.messages import msg
from callgauge.runs.machine import available_cores
from callgauge.speech.recognition import RecognizerSpec

# What may be spent on a remote agent unless the user says otherwise.
REMOTE_CAPS = Caps(concurrency=10, calls=1000, minutes=500)
# After this many faults in a row the other end is down, and more tries would only wait on it.
FAULTS_IN_A_ROW = 10
NOT_TRIED = msg(
    "not tried after {faults_in_a_row} faults in a row", faults_in_a_row=FAULTS_IN_A_ROW
)
# A call that our end of the line was late for is made again, up to this many times in all.
CALL_ATTEMPTS = 3
TOO_BUSY = msg("this machine was too busy to keep the line on time; lower --concurrency")
_UNCAPPED = 10**9


@dataclass(frozen=True, repr=False)
class Calling:
    """What a caller needs besides the address.

    Attributes:
        before: Steps that lead past a menu or a login: `keys:1234#`, `say:TEXT` or `play:FILE`.
        caller_id: The number that calls come from.
        headers: SIP headers, or those of the WebSocket handshake.
        parameters: The protocol's own settings, such as Twilio's custom parameters.
    """

    before: Sequence[str] = ()
    caller_id: str | None = None
    headers: Mapping[str, str] = field(default_factory=dict)
    parameters: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        sent = [self.caller_id or "", *self.headers, *self.headers.values()]
        if not all(text.isprintable() for text in sent):
            raise UsageError(
                msg("a header or caller ID cannot hold a line break or control character")
            )

    def dial(self, agent: object, language: Language) -> Dial:
        address = agent.strip() if isinstance(agent, str) else agent
        return Dial(address, language, self.caller_id, self.headers, self.parameters)

    def to_json(self) -> dict[str, Any]:
        """As `run.json` holds it: nothing from which a key or PIN could be had."""
        return {
            "before": [step.partition(":")[0] for step in self.before],
            "caller_id": self.caller_id and f"…{self.caller_id[-2:]}",
            "headers": _digests(self.headers),
            "parameters": _digests(self.parameters),
        }


class Limits(NamedTuple):
    """How hard a run may go. None leaves each to the command's own default.

    Attributes:
        concurrency: Calls at once.
        calls: The most to make.
        minutes: The most call time to spend.
    """

    concurrency: int | None = None
    calls: int | None = None
    minutes: float | None = None

    def over(self, usual: Caps) -> Caps:
        """These limits, and `usual` for those left out."""
        if any(limit is not None and not limit > 0 for limit in self):
            raise UsageError(
                msg("concurrency, and the caps on calls and minutes, must be above zero")
            )
        return Caps(
            self.concurrency or usual.concurrency,
            self.calls or usual.calls,
            self.minutes or usual.minutes,
        )


def is_remote(dial: Dial | None, recognizer: RecognizerSpec | None) -> bool:
    if dial:
        return dial.scheme not in ("python", "reference")
    return bool(recognizer and recognizer.endpoint)


def caps_for(limits: Limits, dial: Dial | None, remote: bool) -> Caps:
    """The caps of a sweep or a benchmark, which on this machine costs nothing."""
    usual = REMOTE_CAPS if remote and dial else Caps(REMOTE_CAPS.concurrency, _UNCAPPED, _UNCAPPED)
    # Calls to the reference agent would queue for its one recogniser, and time out.
    lanes = {None: available_cores(), "reference": 1}.get(dial.scheme if dial else None)
    return limits.over(replace(usual, concurrency=lanes or usual.concurrency))


def clock_for(dial: Dial, chosen: Clock | None) -> Clock:
    """Left to choose, only the reference agent is known to suit the virtual clock."""
    return chosen or ("virtual" if dial.scheme == "reference" else "real")


def check_cap(calls: int, caps: Caps, fewer: str = "--sample") -> None:
    """Refuse, before the first call, a run that its cap would cut short; `fewer` is an option."""
    if calls > caps.calls:
        raise UsageError(
            msg(
                "this run may take {calls:,} calls, over the cap of {other_calls:,}. Raise "
                "--max-calls, or try fewer, as with {fewer}",
                calls=calls,
                other_calls=caps.calls,
                fewer=fewer,
            )
        )


def _digests(values: Mapping[str, str]) -> dict[str, str | None]:
    """Enough of each value to notice a change, and too little to search for it by."""
    return {n: None if is_secret_name(n) else digest(value)[:2] for n, value in values.items()}


def digest(value: object) -> str:
    """A fingerprint of a JSON value."""
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]
