"""How well a judge agrees with a team's own labels."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from callgauge.call import Language
from callgauge.errors import InputError
from callgauge.grading.evidence import assess
from callgauge.grading.judge import Finding, Judge, JudgeError, Line
from callgauge.grading.scorecard.labels import answer_checks, conversation_of
from callgauge.grading.scorecard.thresholds import fit_threshold
from callgauge.language.text import compose, detect_language, normalize
from callgauge.locales import all_lists
from callgauge.messages import msg
from callgauge.scenario.parts import MAX_CHECKPOINTS, MAX_POINT_CHARS
from callgauge.sources.manifest import named_language
from callgauge.sources.table import Row, read_table

_COLUMNS = ("answer", "checkpoint", "hit")
_TRUTH = {
    word: truth == "true" for truth in ("true", "false") for word in all_lists("grading")[truth]
}


class Label(NamedTuple):
    """A person's verdict on whether an answer makes a point, or their answer to a check.

    Attributes:
        checkpoint: The point, or the check's question.
        conversation: The call that a check is about. It then has no `question` or `answer`.
    """

    id: Any
    language: Language
    question: str
    answer: str
    checkpoint: str
    hit: bool
    conversation: tuple[Line, ...] = ()

    def to_json(self) -> dict[str, Any]:
        """Its row, but for any conversation."""
        row = self._asdict()
        if row.pop("conversation"):
            del row["question"], row["answer"]
            row["check"] = row.pop("checkpoint")
        return row


@dataclass(frozen=True)
class Calibration:
    """The labels, each beside the judge's finding or its failure."""

    judge: str
    rows: Sequence[tuple[Label, Finding | JudgeError]]

    @property
    def judged(self) -> list[tuple[Label, Finding]]:
        return [(label, found) for label, found in self.rows if isinstance(found, Finding)]

    @property
    def disagreements(self) -> list[tuple[Label, Finding]]:
        return [(label, found) for label, found in self.judged if label.hit != found.hit]

    @property
    def summary(self) -> dict[str, Any]:
        """The agreement, over the rows that were judged."""
        pairs = [(label.hit, found.hit) for label, found in self.judged]
        sure = [label.hit == found.hit for label, found in self.judged if found.sure]
        return {
            "kappa": cohens_kappa(pairs),
            "agreement": 1 - len(self.disagreements) / len(pairs) if pairs else None,
            "judged": len(pairs),
            "ungraded": len(self.rows) - len(pairs),
            "too_lenient": pairs.count((False, True)),
            "too_strict": pairs.count((True, False)),
            "sure_share": len(sure) / len(pairs) if pairs else None,
            "sure_agreement": sum(sure) / len(sure) if sure else None,
            "checks": self._checks(),
        }

    def _checks(self) -> list[dict[str, Any]]:
        """The agreement on each check; and a threshold for it, if one does better."""
        by_check = defaultdict(list)
        for label, found in self.judged:
            if label.conversation:
                by_check[label.checkpoint].append((label.hit, found))
        listed = []
        for check, rows in by_check.items():
            pairs = [(label, found.hit) for label, found in rows]
            kappa = cohens_kappa(pairs)
            fit = fit_threshold([(found.probability, label) for label, found in rows], cohens_kappa)
            better = fit if fit and (fit.agreement or 0) > (kappa or 0) else None
            listed.append(
                {
                    "check": check,
                    "judged": len(pairs),
                    "kappa": kappa,
                    "agreement": sum(label == hit for label, hit in pairs) / len(pairs),
                    "threshold": better and better.threshold,
                    "fitted_kappa": better and better.agreement,
                }
            )
        return listed

    def document(self) -> dict[str, Any]:
        """The result as JSON."""
        rows = [row_json(*row) for row in self.rows]
        disagreements = [label.to_json() for label, _ in self.disagreements]
        return {**self.summary, "judge": self.judge, "rows": rows, "disagreements": disagreements}


def row_json(label: Label, found: Finding | JudgeError) -> dict[str, Any]:
    """The judge's verdict beside the label."""
    if isinstance(found, JudgeError):
        return {"id": label.id, "hit": None, "sure": None, "label": label.hit, "error": str(found)}
    verdict: dict[str, Any] = {"hit": found.hit, "sure": found.sure}
    verdict |= {"probability": found.probability} if label.conversation else {}
    return {"id": label.id, **verdict, "label": label.hit, "evidence": found.evidence}


def cohens_kappa(pairs: Sequence[tuple[bool, bool]]) -> float | None:
    """Agreement beyond chance, from -1 to 1; None where there is only one kind of verdict."""
    count, first, second = len(pairs), sum(a for a, _ in pairs), sum(b for _, b in pairs)
    by_chance = first * second + (count - first) * (count - second)
    if by_chance == count * count:
        return None
    return (sum(a == b for a, b in pairs) * count - by_chance) / (count * count - by_chance)


def read_labels(path: str | PathLike[str], language: Language | None = None) -> list[Label]:
    """Read labels from JSON Lines or a spreadsheet.

    Args:
        language: Of the rows that name none; by default it is detected.

    Raises:
        InputError: The file holds no labels, or a faulty one.
    """
    rows = read_table(path, expect=(*_COLUMNS, "conversation"))
    if not any(row.cells.keys() & {"answer", "conversation"} for row in rows):
        raise InputError(path, msg("no labels: each row needs {names}", names=", ".join(_COLUMNS)))
    read: dict[Path, tuple[Line, ...]] = {}
    labels = [_label(row, language) for row in rows]
    return [
        label._replace(conversation=conversation_of(row, read)) if _is_of_check(row) else label
        for label, row in zip(labels, rows, strict=True)
    ]


def _is_of_check(row: Row) -> bool:
    return "check" in row.cells and "checkpoint" not in row.cells


def _label(row: Row, language: Language | None) -> Label:
    checkpoint = row.text("check" if _is_of_check(row) else "checkpoint")
    if not normalize(checkpoint) or len(checkpoint) > MAX_POINT_CHARS:
        raise row.error(
            msg("checkpoint must be a point of 1 to {most} characters", most=MAX_POINT_CHARS)
        )
    if (hit := _TRUTH.get(row.text("hit").lower())) is None:
        raise row.error(
            msg("hit is {text}, and must be true or false", text=row.text("hit") or "missing")
        )
    spoken = named_language(row) or language or detect_language(checkpoint) or "en"
    name = row.cells.get("id", row.line)
    name = name if isinstance(name, int) else row.text("id")
    question, answer = row.text("question"), row.text("answer")
    return Label(name, spoken, question, answer, checkpoint, hit)


def each_finding(
    labels: Iterable[Label], judge: Judge, workers: int
) -> Iterator[Finding | JudgeError]:
    """The finding for each label, which the judge never sees. It reads each answer or call once."""
    batches: list[list[Label]] = []
    filling: dict[object, int] = {}
    places = []
    for label in labels:
        key = label.question, label.answer, label.conversation
        if key not in filling or len(batches[filling[key]]) == MAX_CHECKPOINTS:
            filling[key] = len(batches)
            batches.append([])
        places.append((filling[key], len(batches[filling[key]])))
        batches[filling[key]].append(label)

    def find(batch: list[Label]) -> Sequence[Finding | JudgeError]:
        first, points = batch[0], [compose(label.checkpoint) for label in batch]
        try:
            if first.conversation:
                return answer_checks(first.conversation, points, judge)
            return assess(judge, first.answer, points, first.language, after=first.question)
        except JudgeError as error:
            return [error] * len(batch)

    pool = ThreadPoolExecutor(workers)
    try:
        pending = [pool.submit(find, batch) for batch in batches]
        yield from (pending[batch].result()[place] for batch, place in places)
    finally:
        # Ctrl-C must not wait for an endpoint's replies.
        pool.shutdown(wait=False, cancel_futures=True)
