"""From a sweep's tries to its summary, curves and segments."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from callgauge.audio import resample
from callgauge.call import Count
from callgauge.privacy.masking import mask_label
from callgauge.runs.run import Record
from callgauge.runs.summary import Summary, rate
from callgauge.speech.recognition import RATE, RecognizerSpec, recognize
from callgauge.suites.robustness import robustness
from callgauge.suites.sweep.cases import Case, Kind
from callgauge.suites.sweep.plan import Plan
from callgauge.suites.sweep.results import AGAIN, CLEAN, trial_id
from callgauge.suites.sweep.scoring import score
from callgauge.suites.sweep.search import Search
from callgauge.suites.sweep.segments import FEWEST_CASES
from callgauge.suites.sweep.settings import Ladder
from callgauge.suites.targets import Response

# A search that lost more than this share of its tries to faults gives no breaking point.
_MOST_LOST = 0.2
# Our recogniser's own error is measured on so many clean cases, at the telephone's rate.
_CHECKED_CASES = 20
_LINE_RATE = 8000
_UNMEASURED = dict.fromkeys(("holds", "breaks_at", "holds_to", "interval"))


@dataclass(frozen=True)
class Summariser:
    """With no records, its summary is the shape that gates are checked against."""

    plan: Plan
    records: Mapping[str, Record]
    searches: Mapping[tuple[Kind, str], Search]

    def summary(self) -> Summary:
        """Each kind's metrics under its name, and those of the first at the top too."""
        kinds = {kind: self._metrics(kind, cases) for kind, cases in self.plan.cases.items()}
        lead, voice = next(iter(kinds.values())), next(iter(kinds))
        summary: Summary = {"calls": len(self.records), **lead}
        summary.update(kinds.items())
        if "text" in kinds and voice != "text":
            summary["text_to_voice"] = self._drop("text", voice, paired=True)
        if {"real", "synthetic"} <= set(kinds):
            origins = [{case.origin for case in self.plan.cases[k]} for k in ("real", "synthetic")]
            drop = self._drop("synthetic", "real", paired=origins[0] == origins[1])
            ends = [kinds[kind]["robustness"] for kind in ("synthetic", "real")]
            summary["synthetic_to_real"] = drop | {"robustness_drop": _less(*ends)}
        return summary

    def details(self) -> dict[str, Any]:
        plan = self.plan
        curves = [
            self._curve(kind, ladder) for kind in plan.cases for ladder in plan.ladders_of(kind)
        ]
        return {
            "curves": curves,
            "segments": {
                column: [
                    {"value": self._label(value), "kind": kind, **self._metrics(kind, cases, True)}
                    for kind in plan.cases
                    for value, members in groups.items()
                    if (cases := [case for case in members if case.kind == kind])
                ]
                for column, groups in plan.segments.items()
            },
            "left_out": [
                record["id"]
                for cases in plan.cases.values()
                for record in self._tries(cases, CLEAN)
                if not record["passed"]
            ],
            "reply_recognizer": self._reply_recognizer(),
            "duration_s": round(sum(record["duration_s"] for record in self.records.values()), 3),
        }

    def _label(self, value: str) -> str:
        return mask_label(value) if self.plan.settings.mask else value

    def _tries(self, cases: Iterable[Case], condition: str) -> list[Record]:
        found = (self.records.get(trial_id(case, condition)) for case in cases)
        return [record for record in found if record and record["basis"]]

    def _baseline(self, cases: Sequence[Case]) -> Count:
        """How often the cases that are swept pass when clean."""
        if self.plan.is_agent:
            return _passes(self._tries(cases, AGAIN))
        passes = _passes(self._tries(cases, CLEAN)).hits
        return Count(passes, passes)

    def _metrics(self, kind: Kind, cases: Sequence[Case], group: bool = False) -> Summary:
        clean = self._tries(cases, CLEAN)
        presets = {name: _passes(self._tries(cases, name)) for name in self.plan.presets_of(kind)}
        return {
            "cases": len(cases),
            **_scores(clean, "clean_pass_rate"),
            "judged_on_transcript": sum(record["basis"] == "heard" for record in clean),
            "robustness": robustness(self._baseline(cases), presets),
            "presets": {name: rate(*count) for name, count in presets.items()},
            "axes": {
                ladder.axis.name: self._breaking(kind, ladder, cases, group)
                for ladder in self.plan.ladders_of(kind)
            },
        }

    def _breaking(
        self, kind: Kind, ladder: Ladder, cases: Sequence[Case], is_group: bool
    ) -> Summary:
        search, ids = self.searches.get((kind, ladder.axis.name)), {case.id for case in cases}
        if not search or not self._baseline(cases).hits:
            return dict(_UNMEASURED)
        asked = [
            (c, passed) for level in search.outcomes for c, passed in level.items() if c in ids
        ]
        known = [case for case, passed in asked if passed is not None]
        # On a wording axis, a try that changed nothing tells nothing either, and is no fault.
        most_lost = 1 - _MOST_LOST if ladder.on_words else _MOST_LOST
        fewest = FEWEST_CASES if is_group else 1
        if len(set(known)) < fewest or len(known) < (1 - most_lost) * len(asked):
            return dict(_UNMEASURED)
        place, low, high = search.estimate(ids).breaking
        tried = [at for at, count in enumerate(search.tried(ids)) if count.of]
        # A group that was never tried at such levels has a curve's guess, and no measurement.
        if is_group and not tried[0] <= min(place, len(ladder.levels) - 1) <= tried[-1]:
            return dict(_UNMEASURED)
        levels = (*ladder.levels, None)
        return {
            "holds": levels[place] is None,
            "breaks_at": levels[place],
            "holds_to": levels[place - 1] if place else None,
            "interval": [levels[low], levels[high]],
        }

    def _curve(self, kind: Kind, ladder: Ladder) -> dict[str, Any]:
        cases = self.plan.cases[kind]
        points = [self._tries(cases, ladder.condition(n)) for n in range(len(ladder.levels))]
        baseline = self._baseline(cases)
        return {
            "kind": kind,
            "axis": ladder.axis.name,
            "unit": ladder.axis.unit,
            **self._breaking(kind, ladder, cases, is_group=False),
            "clean": rate(*baseline),
            "calls": sum(map(len, points)),
            "levels": [
                {"level": level, "condition": ladder.condition(place), **_scores(tries)}
                for place, (level, tries) in enumerate(zip(ladder.levels, points, strict=True))
            ],
        }

    def _drop(self, easier: Kind, harder: Kind, paired: bool) -> Summary:
        """The clean scores of two kinds; if `paired`, on the cases that both have."""
        tried = {
            kind: [(c.origin, r) for c in self.plan.cases[kind] for r in self._tries([c], CLEAN)]
            for kind in (easier, harder)
        }
        both = set.intersection(*({origin for origin, _ in each} for each in tried.values()))
        before, after = ([r for o, r in each if o in both or not paired] for each in tried.values())
        return {
            **_change(before, after),
            "paired": paired,
            "refusals": _change(_refusals(before), _refusals(after)),
        }

    def _reply_recognizer(self) -> dict[str, Any] | None:
        """How well the recogniser that read the agent's replies does on speech that is known."""
        replies = sum(record["transcribed"] for record in self.records.values())
        if not replies:
            return None
        plan, spec = self.plan, self.plan.target.recognizer or RecognizerSpec()
        known = [(c, c.samples) for each in plan.cases.values() for c in each if c.text]
        verdicts = []
        for case, samples in known[:_CHECKED_CASES]:
            if samples is not None:
                sound = resample(samples, RATE, _LINE_RATE)
                heard = Response(recognize(sound, _LINE_RATE, spec.load(), plan.language).text)
                limit = plan.settings.max_error
                verdict = score(case, case.text, heard, "heard", plan.language, limit)
                verdicts.append({**verdict._asdict(), "passed": verdict.passed, "refusal": False})
        return {"name": spec.name, "replies": replies, **_scores(verdicts)}


def _passes(records: Sequence[Record]) -> Count:
    return Count(sum(record["passed"] for record in records), len(records))


def _refusals(records: Sequence[Record]) -> list[Record]:
    return [record for record in records if record["refusal"] and record["basis"] == "reply"]


def _scores(records: Sequence[Record], name: str = "pass_rate") -> Summary:
    errors, length, understood, values = (
        sum(record[part][side] for record in records)
        for part in ("errors", "values")
        for side in (0, 1)
    )
    return {
        name: rate(*_passes(records)),
        "error_rate": round(errors / length, 6) if length else None,
        "value_rate": rate(understood, values),
        "refusal_rate": rate(*_passes(_refusals(records))),
    }


def _change(before: Sequence[Record], after: Sequence[Record]) -> Summary:
    first, second = rate(*_passes(before)), rate(*_passes(after))
    return {"before": first, "after": second, "drop": _less(first["rate"], second["rate"])}


def _less(first: float | None, second: float | None) -> float | None:
    return None if first is None or second is None else round(first - second, 6)
