"""How to reach an agent, for every suite that calls one."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from callgauge.call import Language
from callgauge.errors import UsageError
from callgauge.live.clock import Clock
from callgauge.live.transport import Dial
from callgauge.messages import msg
from callgauge.privacy.credentials import is_secret_name
from callgauge.runs.machine import available_cores
from callgauge.speech.recognition import RecognizerSpec
from callgauge.trials.limits import Limits

# What may be spent on a remote agent unless the user says otherwise.
_REMOTE = Limits(calls=1000, minutes=500)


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


def is_remote(dial: Dial | None, recognizer: RecognizerSpec | None) -> bool:
    if dial:
        return dial.scheme not in ("python", "reference")
    return bool(recognizer and recognizer.endpoint)


def limits_for(limits: Limits, dial: Dial | None) -> Limits:
    """The limits of a sweep or a benchmark, which on this machine costs nothing."""
    usual = _REMOTE if is_remote(dial, None) else Limits()
    # Calls to the reference agent would queue for its one recogniser, and time out.
    lanes = {None: available_cores(), "reference": 1}.get(dial.scheme if dial else None)
    return limits.over(usual._replace(concurrency=lanes))


def clock_for(dial: Dial, chosen: Clock | None) -> Clock:
    """Left to choose, only the reference agent is known to suit the virtual clock."""
    return chosen or ("virtual" if dial.scheme == "reference" else "real")


def _digests(values: Mapping[str, str]) -> dict[str, str | None]:
    """Enough of each value to notice a change, and too little to search for it by."""
    return {n: None if is_secret_name(n) else digest(value)[:2] for n, value in values.items()}


def digest(value: object) -> str:
    """A fingerprint of a JSON value."""
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]
