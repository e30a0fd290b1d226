"""The faults of timing that a stored call shows, and those that it could not have shown."""

from collections.abc import Mapping
from typing import Any

from callgauge.call.events import DELIVERY_KINDS
from callgauge.runs.run import Record
from callgauge.timing.thresholds import Thresholds

# A reply that takes this long is listed as a fault, as it is among the causes of trouble signals.
SLOW_REPLY_S = Thresholds().late_s

# Each fault but the slow reply, and the rate in the summary that counts its chances.
CHANCES: dict[str, str] = {
    "ignored_barge_in": "barge_in_yield_rate",
    "early_endpoint": "early_endpoint_rate",
    "false_barge_in": "false_barge_in_rate",
    "no_response": "no_response_rate",
    "talk_over": "talk_over_rate",
    **{kind: f"{kind}_rate" for kind in DELIVERY_KINDS},
}
_SEEN_ON_TWO_CHANNELS = CHANCES.keys() - set(DELIVERY_KINDS)


def fault_of(event: Mapping[str, Any]) -> str | None:
    """The kind of fault that a stored event is, if it is one."""
    kind: str = event["kind"]
    if kind == "response":
        return "slow_response" if length_s(event) >= SLOW_REPLY_S else None
    if kind == "barge_in":
        return "ignored_barge_in" if event.get("yielded") is False else None
    return kind if kind in CHANCES else None


def length_s(event: Mapping[str, Any]) -> float:
    """To the millisecond. Rounding to a whole number is several times faster than to places."""
    return float(round((event["end_s"] - event["start_s"]) * 1000) / 1000)


def unseen_faults(record: Record) -> set[str]:
    """The faults that could not have been found, for want of audio, words, times or channels."""
    counts, timed = record["metrics"]["counts"], record.get("timed", True)
    unseen = {fault for fault, name in CHANCES.items() if not counts.get(name, (0, 0))[1]}
    unseen -= _SEEN_ON_TWO_CHANNELS if timed and record["separate_sides"] else set()
    return unseen if timed else unseen | {"slow_response"}
