"""The new call beside the original: which faults came back, which are gone and which are new."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NotRequired, TypedDict

from callgauge.call import Count, Metrics, Span, spans
from callgauge.call.events import DELIVERY_KINDS
from callgauge.call.scoring import CheckResult
from callgauge.errors import InputError
from callgauge.messages import msg
from callgauge.runs.record import stored_call
from callgauge.runs.run import Record
from callgauge.runs.summary import metrics_from_json, metrics_to_json
from callgauge.suites.analysis.faults import fault_of, unseen_faults
from callgauge.suites.replay.fitting import Fitter, Misfit
from callgauge.suites.replay.script import LIMITS, OVERLAP_FAULTS, Fault, Script

State = Literal["back", "gone", "new", "untested"]
STATES: tuple[State, ...] = ("back", "new", "untested", "gone")
CHECK = "check"
PASSED, RETURNED = "replay_pass_rate", "fault_return_rate"
_UNSCORED, _NEW = "unscored_rate", "new_fault_rate"
BLANK = Metrics(counts=dict.fromkeys((PASSED, RETURNED, _NEW, _UNSCORED), Count(0, 0)))

# What else a fault may come back as. A few milliseconds decide between the first two.
_ALSO = {
    "early_endpoint": "talk_over",
    "talk_over": "early_endpoint",
    "slow_response": "no_response",
}
_UNCHECKED = msg("Without the words of both calls, it is not known whether the talk still fits.")


class Change(TypedDict):
    """One fault, or one check of a scorecard, and when it is heard in each call."""

    kind: str
    id: NotRequired[str]
    state: State
    original: Span | None
    replay: Span | None


def compared(record: Record, script: Script, fitter: Fitter) -> Record:
    """The record of a replay with its verdict. It needs the `original` in its `replay`."""
    replay, call = record["replay"], stored_call(record)
    played = {number: Span(start, end) for number, start, end in replay["played"]}
    misfit, notes = None, [*replay["original"]["notes"], *record["notes"]]
    if not (call.agent.words and any(turn.text for turn in script.agent)):
        notes.append(_UNCHECKED)
    try:
        misfit = fitter.misfit(script, played, call.agent)
    except InputError as error:
        notes.append(msg("It is not known whether the talk still fits: {error}", error))
    if replay["cut_off"] and not misfit:
        misfit = Misfit(max(played, default=-1) + 1, call.duration_s, replay["cut_off"])
    changes = [
        *_faults(record, script, played, misfit),
        *_checks(replay["original"].get("checks", ()), record.get("checks", ()), misfit),
    ]
    verdict, states = _verdict(changes, misfit), Counter(change["state"] for change in changes)
    scored = int(verdict != "unscored")
    counts = {
        PASSED: Count(int(verdict == "pass"), scored),
        RETURNED: Count(states["back"], states["back"] + states["gone"]),
        _NEW: Count(int(states["new"] > 0), 1),
        _UNSCORED: Count(1 - scored, 1),
    }
    found = {"verdict": verdict, "changes": changes, "elsewhere": misfit and misfit._asdict()}
    return record | {
        "replay": replay | found,
        "notes": list(dict.fromkeys(notes)),
        "metrics": metrics_to_json(metrics_from_json(record["metrics"]) | Metrics(counts=counts)),
    }


def _verdict(changes: Sequence[Change], misfit: Misfit | None) -> str:
    """To pass, each kind of fault must have had a chance; each fault, if the talk strayed."""

    def kinds(state: State) -> set[tuple[str, str | None]]:
        return {(each["kind"], each.get("id")) for each in changes if each["state"] == state}

    if kinds("back"):
        return "fail"
    if misfit:
        return "pass" if kinds("gone") and not kinds("untested") else "unscored"
    return "unscored" if kinds("untested") - kinds("gone") else "pass"


def _faults(
    record: Record, script: Script, played: Mapping[int, Span], misfit: Misfit | None
) -> Iterator[Change]:
    """Nothing counts from the line that no longer fitted."""
    until_s = played[misfit.line].start if misfit and misfit.line in played else float("inf")
    events = (event for event in record["events"] if event["start_s"] < until_s)
    left = [Fault(e["start_s"], e["end_s"], kind) for e in events if (kind := fault_of(e))]

    def distance(old: Fault, new: Fault) -> float:
        """How far `new` is from where `old` would fall in this call."""
        cause = script.cause_of(old)
        if cause is None or cause not in played:
            return abs(new.start - old.start)
        return abs(new.start - played[cause].start - old.start + script.customer[cause].start)

    pairs = [
        (old, new)
        for old in script.faults
        for new in left
        if new.kind in (old.kind, _ALSO.get(old.kind))
    ]
    back: dict[Fault, Fault] = {}
    for old, new in sorted(pairs, key=lambda pair: distance(*pair)):
        if old not in back and new in left:
            back[old] = new
            left.remove(new)
    for old in script.faults:
        tested = _was_tested(old, record, script, played, until_s)
        again = back.get(old)
        yield {
            "kind": old.kind,
            "state": "back" if again else "gone" if tested else "untested",
            "original": Span(old.start, old.end),
            "replay": Span(again.start, again.end) if again else None,
        }
    for new in left:
        yield {
            "kind": new.kind,
            "state": "new",
            "original": None,
            "replay": Span(new.start, new.end),
        }


def _was_tested(
    fault: Fault, record: Record, script: Script, played: Mapping[int, Span], until_s: float
) -> bool:
    """Whether the agent met again what had brought the fault about."""
    cause, speech = script.cause_of(fault), stored_call(record).agent.speech
    if fault.kind in DELIVERY_KINDS and fault.kind in unseen_faults(record):
        return False
    if cause is None:
        return True
    if cause not in played or (start_s := played[cause].start) >= until_s:
        return False
    line = script.customer[cause]
    if fault.kind in OVERLAP_FAULTS and fault.start < line.end:
        ran_out = any(abs(at - start_s) <= LIMITS.silence_s for at in record["replay"]["ran_out"])
        turns = spans.merge(speech, LIMITS.hold_s)
        over = [turn for turn in turns if turn.start <= start_s < turn.end]
        # Only an agent that talks on has shown that the sound does not stop it.
        least_s = LIMITS.false_barge_in_s if fault.kind == "false_barge_in" else 0.0
        return not ran_out and any(turn.end - start_s > least_s for turn in over)
    return speech[-1].end > played[cause].end


def _checks(
    before: Sequence[CheckResult], after: Sequence[CheckResult], misfit: Misfit | None
) -> Iterator[Change]:
    """A check fails a replay only if the judge is sure, and the customer's lines still fitted."""
    for old, new in zip(before, after, strict=True):
        fails = new["passed"] is False and bool(new["sure"]) and not misfit
        if old["passed"] is False or fails:
            again: State = "back" if fails else "gone" if new["passed"] else "untested"
            yield {
                "kind": CHECK,
                "id": old["id"],
                "state": again if old["passed"] is False else "new",
                "original": _quoted(old),
                "replay": _quoted(new),
            }


def _quoted(check: CheckResult) -> Span | None:
    start_s, end_s = check["start_s"], check["end_s"]
    return None if start_s is None or end_s is None else Span(start_s, end_s)
