"""A call's scores within its record. A run with no scorecard loads only this."""

from collections.abc import Iterable

from callgauge.call import Count, Metrics
from callgauge.call.scoring import OUTCOMES, Scores
from callgauge.language.catalogue import warn
from callgauge.messages import msg
from callgauge.runs.folder import RunWriter
from callgauge.runs.run import Record
from callgauge.runs.summary import CALL_SCORE, CARD_PASSED, without_scorecard


def score_metrics(scores: Scores) -> Metrics:
    """What was not judged, or does not apply, is no chance to pass."""
    outcome, score = scores["outcome"], scores["score"]
    answers: Iterable[tuple[str, bool | None]] = (
        *((f"{each}_rate", outcome and outcome == each) for each in OUTCOMES),
        (CARD_PASSED, scores["passed"]),
        *((f"{check['id']}_pass_rate", check["passed"]) for check in scores["checks"]),
    )
    counts = {name: Count(int(bool(yes)), int(yes is not None)) for name, yes in answers}
    return Metrics({CALL_SCORE: () if score is None else (score,)}, counts)


def with_scores(record: Record, scores: Scores | None) -> Record:
    """The record with these scores, or none, in place of any that it had."""
    added = vars(score_metrics(scores) if scores else Metrics())
    metrics = {part: without_scorecard(record["metrics"][part]) | added[part] for part in added}
    kept = {name: value for name, value in record.items() if name not in Scores.__annotations__}
    return {**kept, "metrics": metrics, **(scores or {})}


def set_aside(record: Record, scores: Scores | None) -> Record:
    """As `with_scores`, for a call that is not judged now. What the judge once said is kept."""
    kept = {"scoring": record["scoring"] | {"key": "", "faults": []}} if "scoring" in record else {}
    return with_scores(record, scores) | kept


def remove_scores(writer: RunWriter) -> None:
    """Take out the scores that an earlier command added."""
    scored = [record["id"] for record in writer.calls("id", "outcome") if "outcome" in record]
    for call_id in scored:
        writer.revise(set_aside(writer.record(call_id), None))
    if scored:
        warn(msg("the scorecard is left out; its answers are kept for the next --scorecard"))
