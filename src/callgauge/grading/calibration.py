"""How well a judge agrees with a team's own labels."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from os import PathLike
from typing import Any, NamedTuple

from callgauge.call import Language
from callgauge.errors import InputError
from callgauge.grading.evidence import assess
from callgauge.grading.judge import Finding, Judge, JudgeError
from callgauge.language.text import compose, detect_language, normalize
from callgauge.locales import all_lists
from callgauge.messages import msg
from callgauge.scenario.parts import MAX_CHECKPOINTS, MAX_POINT_CHARS
from callgauge.sources.table import Row, read_table

_COLUMNS = ("answer", "checkpoint", "hit")
_TRUTH = {
    word: truth == "true" for truth in ("true", "false") for word in all_lists("grading")[truth]
}


class Label(NamedTuple):
    """A person's verdict on whether an answer makes a point. `_asdict()` is its JSON form."""

    id: Any
    language: Language
    question: str
    answer: str
    checkpoint: str
    hit: bool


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
        }

    def document(self) -> dict[str, Any]:
        """The result as JSON."""
        rows = [row_json(*row) for row in self.rows]
        disagreements = [label._asdict() for label, _ in self.disagreements]
        return {**self.summary, "judge": self.judge, "rows": rows, "disagreements": disagreements}


def row_json(label: Label, found: Finding | JudgeError) -> dict[str, Any]:
    """The judge's verdict beside the label."""
    if isinstance(found, JudgeError):
        return {"id": label.id, "hit": None, "sure": None, "label": label.hit, "error": str(found)}
    verdict = {"hit": found.hit, "sure": found.sure}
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
    rows = read_table(path, expect=_COLUMNS)
    if not any("answer" in row.cells for row in rows):
        raise InputError(path, msg("no labels: each row needs {names}", names=", ".join(_COLUMNS)))
    return [_label(row, language) for row in rows]


def _label(row: Row, language: Language | None) -> Label:
    checkpoint = row.text("checkpoint")
    if not normalize(checkpoint) or len(checkpoint) > MAX_POINT_CHARS:
        raise row.error(
            msg("checkpoint must be a point of 1 to {most} characters", most=MAX_POINT_CHARS)
        )
    if (hit := _TRUTH.get(row.text("hit").lower())) is None:
        raise row.error(
            msg("hit is {text}, and must be true or false", text=row.text("hit") or "missing")
        )
    spoken = row.text("language").lower()[:2] or language or detect_language(checkpoint) or "en"
    if spoken not in ("ko", "en"):
        raise row.error(
            msg("language is {text!r}, and must be ko or en", text=row.text("language"))
        )
    name = row.cells.get("id", row.line)
    name = name if isinstance(name, int) else row.text("id")
    question, answer = row.text("question"), row.text("answer")
    return Label(name, "ko" if spoken == "ko" else "en", question, answer, checkpoint, hit)


def each_finding(
    labels: Iterable[Label], judge: Judge, workers: int
) -> Iterator[Finding | JudgeError]:
    """The judge's finding for each label, which it never sees. It reads each answer once."""
    batches: list[list[Label]] = []
    filling: dict[tuple[str, str], int] = {}
    places = []
    for label in labels:
        key = label.question, label.answer
        if key not in filling or len(batches[filling[key]]) == MAX_CHECKPOINTS:
            filling[key] = len(batches)
            batches.append([])
        places.append((filling[key], len(batches[filling[key]])))
        batches[filling[key]].append(label)

    def find(batch: list[Label]) -> Sequence[Finding | JudgeError]:
        first, points = batch[0], [compose(label.checkpoint) for label in batch]
        try:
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
