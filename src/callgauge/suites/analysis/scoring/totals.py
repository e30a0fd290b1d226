"""What a scorecard adds up to over a run, holding none of its records."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from callgauge.call.scoring import CheckResult
from callgauge.grading.scorecard.card import items_of
from callgauge.runs.run import Record
from callgauge.runs.summary import Rate, newcombe, rate, wilson
from callgauge.suites.analysis.faults import CHANCES, fault_of, unseen_faults
from callgauge.suites.analysis.scoring.plan import Scorecard

# A fault is compared with the outcome only if this many calls have it, and as many do not.
FEWEST_COMPARED = 5
_EXAMPLES = 3
_MOST_CAUSES = 20


@dataclass
class _Tally:
    """Counts of some kinds of call, and the first few calls that show a fault."""

    counts: Counter[Any] = field(default_factory=Counter)
    parts: Counter[str] = field(default_factory=Counter)
    _examples: list[tuple[bool, str]] = field(default_factory=list)

    def offer(self, call_id: str, sure: bool | None) -> None:
        self._examples = sorted([*self._examples, (not sure, call_id)], key=lambda each: each[0])
        del self._examples[_EXAMPLES:]

    @property
    def examples(self) -> list[str]:
        return [call_id for _, call_id in self._examples]

    @property
    def resolved(self) -> Rate:
        """Where the counts are of outcomes."""
        return rate(self.counts["resolved"], self.counts.total() - self.counts[None])


class ScoreTotals:
    """The checks, the reasons, the causes of failure, and how timing goes with outcomes."""

    # What `add` reads of a record.
    FIELDS = (
        *("id", "checks", "reason", "outcome", "outcome_sure", "went_wrong", "score", "unscored"),
        *("events", "metrics", "timed", "separate_sides"),
    )

    def __init__(self, plan: Scorecard) -> None:
        self._plan = plan
        self._judged = 0
        self._unscored: Counter[str] = Counter()
        self._scores: Counter[float] = Counter()
        self._checks: defaultdict[str, _Tally] = defaultdict(_Tally)
        self._reasons: defaultdict[str | None, _Tally] = defaultdict(_Tally)
        self._causes: defaultdict[str, _Tally] = defaultdict(_Tally)
        self._by_fault: defaultdict[tuple[str, bool], _Tally] = defaultdict(_Tally)

    def add(self, record: Record) -> None:
        """Take in a call that has its scores."""
        if record["unscored"]:
            self._unscored[record["unscored"]] += 1
            return
        self._judged += 1
        if record["score"] is not None:
            self._scores[record["score"]] += 1
        for check in record["checks"]:
            self._add_check(record["id"], check)
        outcome, reason = record["outcome"], self._reasons[record["reason"]]
        reason.counts[outcome] += 1
        if outcome not in ("resolved", None):
            reason.offer(record["id"], record["outcome_sure"])
        if wrong := record["went_wrong"]:
            reason.parts[wrong["cause"]] += 1
            self._causes[wrong["cause"]].counts[outcome] += 1
            self._causes[wrong["cause"]].offer(record["id"], wrong["sure"])
        faults = set(map(fault_of, record["events"]))
        for fault in {*CHANCES, "slow_response"} - unseen_faults(record):
            self._by_fault[fault, fault in faults].counts[outcome] += 1

    def _add_check(self, call_id: str, check: CheckResult) -> None:
        tally = self._checks[check["id"]]
        tally.counts[check["passed"] if check["applies"] else "not_applicable"] += 1
        tally.counts["unsure"] += check["passed"] is not None and not check["sure"]
        tally.parts.update(check["missed"])
        if check["passed"] is False:
            tally.offer(call_id, check["sure"])

    def details(self) -> dict[str, Any]:
        """`details.scorecard` in `run.json`."""
        card, unscored = self._plan.card, self._unscored.most_common(_MOST_CAUSES)
        causes = [
            {"cause": cause, "calls": tally.counts.total(), "examples": tally.examples}
            for cause, tally in self._causes.items()
        ]
        return {
            "name": card.id,
            "title": card.title or card.id,
            "judge": self._plan.judge.name,
            "judged": self._judged,
            "sample": self._plan.sample,
            "unscored": [{"cause": cause, "calls": calls} for cause, calls in unscored],
            "score": _mean(self._scores),
            "checks": self._listed_checks(),
            "grouped": not card.reasons,
            "reasons": self._listed_reasons(),
            "causes": sorted(causes, key=lambda cause: -cause["calls"]),
            "associations": self._associations(),
        }

    def _listed_checks(self) -> list[dict[str, Any]]:
        items = sorted(items_of(self._plan.card), key=lambda i: -self._checks[i.id].counts[False])
        return [
            item._asdict()
            | {
                "passed": rate(counts[True], counts[True] + counts[False]),
                "unsure": counts["unsure"],
                "not_applicable": counts["not_applicable"],
                "missed": dict(self._checks[item.id].parts.most_common()),
                "examples": self._checks[item.id].examples,
            }
            for item in items
            for counts in [self._checks[item.id].counts]
        ]

    def _listed_reasons(self) -> list[dict[str, Any]]:
        listed = [
            {
                "reason": reason,
                "calls": tally.counts.total(),
                "share": rate(tally.counts.total(), self._judged),
                "resolved": tally.resolved,
                "outcomes": {outcome: n for outcome, n in tally.counts.most_common() if outcome},
                "causes": dict(tally.parts.most_common()),
                "examples": tally.examples,
            }
            for reason, tally in self._reasons.items()
        ]
        return sorted(listed, key=lambda each: (each["reason"] is None, -each["calls"]))

    def _associations(self) -> list[dict[str, Any]]:
        found: list[dict[str, Any]] = []
        for fault in (*CHANCES, "slow_response"):
            having, lacking = (self._by_fault[fault, has].resolved for has in (True, False))
            if min(having["of"], lacking["of"]) < FEWEST_COMPARED:
                continue
            low, high = newcombe((lacking["count"], lacking["of"]), (having["count"], having["of"]))
            found.append(
                {
                    "fault": fault,
                    "with": having,
                    "without": lacking,
                    "difference": round((having["rate"] or 0) - (lacking["rate"] or 0), 6),
                    "ci": [round(low, 6), round(high, 6)],
                    "clear": not low <= 0 <= high,
                }
            )
        return sorted(found, key=lambda each: each["difference"])


def _mean(scores: Counter[float]) -> dict[str, Any] | None:
    """The mean score. Its interval is Wilson's, for the number of calls that would give a rate
    the same spread. One call of 0 and one of 100 are counted in that, so a few equal scores do not
    make it certain.
    """
    if not (calls := scores.total()):
        return None
    mean = sum(score * n for score, n in scores.items()) / calls / 100
    padded = scores + Counter({0.0: 1, 100.0: 1})
    middle = sum(score * n for score, n in padded.items()) / (calls + 2) / 100
    variance = sum((score / 100 - middle) ** 2 * n for score, n in padded.items()) / (calls + 2)
    worth = round(calls * middle * (1 - middle) / variance)
    ends = wilson(mean * worth, worth)
    return {"mean": round(100 * mean, 1), "ci": [round(100 * end, 1) for end in ends]}
