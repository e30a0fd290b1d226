"""Scoring one stored call. This is what a worker runs."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from callgauge.call import SIDE_NAMES, SIDES, Call
from callgauge.call.scoring import Scores
from callgauge.errors import CallgaugeError, InputError, MissingExtraError, UsageError
from callgauge.grading.scorecard.card import score_call, unscored
from callgauge.grading.scorecard.outcome import Ending
from callgauge.grading.scorecard.reading import Reading, language_of, turns_of
from callgauge.messages import msg
from callgauge.privacy.masking import mask_label
from callgauge.runs.record import stored_call
from callgauge.runs.run import Record
from callgauge.sources import CallSource
from callgauge.suites.analysis.loading import has_words
from callgauge.suites.analysis.scoring.plan import Scorecard
from callgauge.suites.analysis.scoring.records import with_scores
from callgauge.suites.analysis.scoring.words import (
    needs_words,
    transcribed,
    unmasked,
    with_texts_of,
)

if TYPE_CHECKING:
    from callgauge.runs.schema import Scoring

T = TypeVar("T")

NO_WORDS = msg("it has no words")
# An utterance that is cut this near the end of the recording was cut by a hang-up.
_END_S = 0.5


class Job(NamedTuple):
    """A stored call, and its files if they are still among the inputs."""

    record: Record
    source: CallSource | None


class Scorer:
    """Gives a record its scores. Whatever fails leaves its answers null, and is tried again."""

    def __init__(self, plan: Scorecard) -> None:
        self._plan = plan
        self._lacking: dict[str, InputError] = {}

    def __call__(self, job: Job) -> Record:
        plan, record, heard = self._plan, job.record, None
        scoring = self._scoring(record)
        try:
            if needs_words(record):
                recognizer = self._with_model("recognizer", plan.recognizer.load)
                record, heard = transcribed(record, job.source, recognizer, plan.mask)
                scoring["transcribed"] = True
            scores, faults = self._with_model(
                "judge", lambda: self._score(Job(record, job.source), heard, scoring)
            )
        except (UsageError, MissingExtraError):
            raise
        except CallgaugeError as error:
            scores, faults = unscored(plan.card, str(error)), [str(error)]
        return self._finished(record, scoring, scores, faults)

    def failed(self, record: Record, cause: str) -> Record:
        """The record of a call whose worker gave nothing back."""
        scores = unscored(self._plan.card, cause)
        return self._finished(record, self._scoring(record), scores, [cause])

    def _scoring(self, record: Record) -> "Scoring":
        earlier, judge = record.get("scoring", {}), self._plan.judge.name
        known = earlier if earlier.get("judge") == judge else {}
        return {
            "judge": judge,
            "key": self._plan.key,
            "faults": [],
            "transcribed": earlier.get("transcribed", False),
            "asked": known.get("asked", {}),
            "graded": known.get("graded", {}),
        }

    def _finished(
        self, record: Record, scoring: "Scoring", scores: Scores, faults: list[str]
    ) -> Record:
        shown = mask_label if self._plan.mask else str
        for cause in dict.fromkeys(faults):
            scoring["key"] = ""
            scoring["faults"].append(msg("not fully scored: {cause}", cause=shown(cause)))
        scores["unscored"] = scores["unscored"] and shown(scores["unscored"])
        return with_scores(record, scores) | {"scoring": scoring}

    def _with_model(self, name: str, work: Callable[[], T]) -> T:
        """A model that cannot be had is looked for once, and not for every call."""
        if name not in self._lacking:
            try:
                return work()
            except InputError as error:
                self._lacking[name] = error
        raise self._lacking[name].with_traceback(None)

    def _score(self, job: Job, heard: Call | None, scoring: "Scoring") -> tuple[Scores, list[str]]:
        plan, call = self._plan, stored_call(job.record)
        if why := _wordless(call):
            return unscored(plan.card, why), []
        is_local, plain = not plan.judge.endpoint, None
        if is_local and heard:
            plain = with_texts_of(call, heard)
        elif is_local and plan.mask:
            plain = unmasked(call, job.source, job.record["origin"]["customer"])
        turns = turns_of(call, plain)
        language = language_of(turns) or call.language or plan.language
        reading = Reading(turns, plan.judge.load(), scoring)
        scores = score_call(plan.cards[language], reading, _ending(job.record), language, is_local)
        return scores, reading.faults


def _wordless(call: Call) -> str | None:
    if not has_words(call):
        return NO_WORDS
    for side in SIDES:
        if call.track(side).speech and not call.track(side).words:
            return msg("{side} speaks, but none of their words is known", side=SIDE_NAMES[side])
    return None


def _ending(record: Record) -> Ending:
    cut_off = any(
        event.get("edge") == "end" and event["end_s"] >= record["duration_s"] - _END_S
        for event in record["events"]
    )
    return Ending(record["transfer_s"], cut_off)
