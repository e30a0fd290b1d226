"""The turn judge's verdicts as they are stored, and the clearest of a whole run."""

from bisect import bisect_left
from typing import Any

from callgauge.call import Call
from callgauge.runs.run import Record
from callgauge.timing.judge.metrics import SilenceVerdict
from callgauge.timing.thresholds import Thresholds

# Each fault, and the sign that puts its surest cases first.
_FAULTS = {"cut_unfinished": 1, "needless_wait": -1}
_KEPT, _WORDS = 3, 10


def verdict_fields(verdict: SilenceVerdict, call: Call, limits: Thresholds) -> dict[str, Any]:
    """A verdict as it is stored; a fault also gets the customer's last words, once masked."""
    fields = verdict._asdict() | {"p_by_words": round(verdict.p_by_words, 3)}
    if verdict.kind in _FAULTS:
        words, agent = call.customer.words, call.agent.speech
        before = words[: bisect_left(words, (verdict.start_s,))][-_WORDS:]
        # What the agent has answered since is no part of the sentence.
        answers = agent[: bisect_left(agent, (before[-1].start,))] if before else ()
        since_s = next((s.start for s in reversed(answers) if s.length > limits.backchannel_s), 0.0)
        before = tuple(word for word in before if word.start >= since_s)
        fields["said"] = " ".join(" ".join(word.text for word in before).split()[-_WORDS:])
    return fields


class ClearestVerdicts:
    """Keeps a few verdicts of each fault."""

    def __init__(self) -> None:
        self._kept: dict[str, list[dict[str, Any]]] = {kind: [] for kind in _FAULTS}

    def add(self, record: Record) -> None:
        """Take in a measured call."""
        for kind, sign in _FAULTS.items():
            kept = self._kept[kind]
            if found := [v for v in record.get("verdicts", ()) if v["kind"] == kind]:
                verdict = min(found, key=lambda v: sign * v["p_by_words"])
                kept.append({"id": record["id"], **verdict})
                kept.sort(key=lambda v: (sign * v["p_by_words"], v["id"]))
                del kept[_KEPT:]

    def listed(self) -> list[dict[str, Any]]:
        return [verdict for kept in self._kept.values() for verdict in kept]
