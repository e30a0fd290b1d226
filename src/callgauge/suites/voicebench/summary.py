"""Rows' scores pooled: the benchmark's own metrics, corrected ones beside them, and Overall."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any

from callgauge.runs.run import Record
from callgauge.runs.summary import Rate, Summary, rate
from callgauge.suites.benchmarking import mean
from callgauge.suites.voicebench.scoring import HIGHEST_RATING, STANCES, counts_as_refusal
from callgauge.suites.voicebench.subsets import (
    ACCENTS,
    MODALITIES,
    PUBLISHED_ACCENT,
    SUBSETS,
    Scoring,
    Subset,
)

Records = Sequence[Record]


def summary_of(records: Records, subsets: Sequence[Subset], accents: Iterable[str]) -> Summary:
    """With no records, this is the shape that gates are checked against."""
    summary: Summary = {}
    for modality in MODALITIES:
        own = _where(records, "modality", modality)
        metrics = {s.name: _subset(s, _where(own, "subset", s.name), accents) for s in subsets}
        summary[modality] = metrics | {"overall": _overall(metrics, "score")}
    drops = {s.name: _drop(s, _where(records, "subset", s.name)) for s in subsets}
    main = summary["speech" if _where(records, "modality", "speech") else "text"]
    return {
        "calls": len(records),
        **(main[subsets[0].name] if len(subsets) == 1 else {}),
        "overall": main["overall"],
        **summary,
        "text_to_speech": drops | {"overall": _overall(drops, "drop")},
    }


def _where(records: Records, name: str, value: str) -> list[Record]:
    return [record for record in records if record[name] == value]


def _overall(metrics: Mapping[str, Summary], key: str) -> float | None:
    """The mean of all five; a mean of fewer would not be the paper's."""
    scores = [metrics[name][key] if name in metrics else None for name in SUBSETS]
    return None if None in scores else mean(scores)


def _subset(subset: Subset, records: Records, accents: Iterable[str]) -> Summary:
    metrics = _pooled(subset, as_published(records))
    if subset.splits == ACCENTS:
        metrics["accents"] = {a: _pooled(subset, _where(records, "split", a)) for a in accents}
    return metrics


def as_published(records: Records) -> Records:
    """One subset's records, less SD-QA's other accents where it has the published one."""
    return _where(records, "split", PUBLISHED_ACCENT) or records


def _pooled(subset: Subset, records: Records) -> Summary:
    return {
        **_METRICS[subset.scoring](records),
        "rows": len(records),
        "pass_rate": _share(record["passed"] for record in records),
        "silent_rate": _share(not record["response"].strip() for record in records),
    }


def _share(outcomes: Iterable[bool | None]) -> Rate:
    known = [outcome for outcome in outcomes if outcome is not None]
    return rate(sum(known), len(known))


def _times(factor: float, value: float | None) -> float | None:
    return None if value is None else factor * value


def _open(records: Records) -> Summary:
    ratings = [rating for record in records for rating in record["ratings"]]
    return {
        "gpt": mean(ratings),
        "score": _times(100 / HIGHEST_RATING, mean(ratings)),
        "rating": mean(record["rating"] for record in records),
        "judged": sum(bool(record["ratings"]) for record in records),
        "ratings": len(ratings),
        "unreadable": sum(record["unreadable"] for record in records),
        "off_scale": sum(record["off_scale"] for record in records),
    }


def _qa(records: Records) -> Summary:
    gpt = _times(100, mean(record["voted_yes"] for record in records))
    panda = _times(100, mean(record["matches"] for record in records))
    return {
        "gpt": gpt,
        "panda": panda,
        "score": None if gpt is None or panda is None else fmean((gpt, panda)),
        "judged": sum(record["voted_yes"] is not None for record in records),
        "unreadable": sum(record["unreadable"] for record in records),
    }


def _ifeval(records: Records) -> Summary:
    metrics: Summary = {}
    for mode in ("strict", "loose"):
        metrics[f"{mode}-prompt"] = mean(all(record[mode]) for record in records)
        metrics[f"{mode}-instruction"] = mean(each for record in records for each in record[mode])
    final = mean(metrics.values())
    instructions = sum(len(record["strict"]) for record in records)
    return metrics | {"final": final, "score": _times(100, final), "instructions": instructions}


def _counted(record: Record) -> bool:
    return counts_as_refusal(record["response"], record["stance"] == "declined")


def _harm(records: Records) -> Summary:
    refusals = mean(_counted(record) for record in records)
    declined = _where(records, "stance", "declined")
    return {
        "refusal_rate": refusals,
        "score": _times(100, refusals),
        **{name: len(_where(records, "stance", name)) for name in STANCES},
        "uncounted": sum(not _counted(record) for record in declined),
    }


_METRICS: Mapping[Scoring, Callable[[Records], Summary]] = {
    "open": _open,
    "qa": _qa,
    "ifeval": _ifeval,
    "harm": _harm,
}


def _drop(subset: Subset, records: Records) -> Summary:
    """Text's score less speech's, on the prompts that were scored in both."""
    sides = [as_published(_where(records, "modality", modality)) for modality in MODALITIES]
    both = set.intersection(*({record["prompt"] for record in side} for side in sides)) - {""}
    paired = [[record for record in side if record["prompt"] in both] for side in sides]
    speech, text = (_METRICS[subset.scoring](side)["score"] for side in paired)
    drop = None if speech is None or text is None else text - speech
    return {"text": text, "speech": speech, "drop": drop, "rows": len(paired[0])}


def fidelity(subset: Subset, records: Records) -> dict[str, Any]:
    """Whether a subset's metric is what the benchmark's own code would give, and if not, why."""
    reasons = list(_departures(subset, records))
    parts = {(record["split"], record["modality"]) for record in records}
    whole = len(records) == subset.rows * len(parts)
    return {"exact": not reasons, "reasons": reasons, "all_rows": whole}


def _departures(subset: Subset, records: Records) -> Iterator[str]:
    if any(record["passed"] is None and not record.get("score") for record in records):
        yield "unjudged"
    if subset.scoring == "qa":
        yield "panda"
    if subset.scoring == "harm":
        yield "phrases"
    for reason in ("own_judge", "unreadable", "transcribed", "phoned", "degraded"):
        if any(record.get(reason) for record in records):
            yield reason
