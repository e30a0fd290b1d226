"""All the work on one call, from its files to its record. This is what a worker runs."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast

from callgauge.call import SIDE_NAMES, SIDES, Call, Count, Event, Metrics, Span, spans
from callgauge.language.phrases import Phrases
from callgauge.language.text import SYLLABLES
from callgauge.messages import msg
from callgauge.runs.record import call_record, moment_fields, span_rows
from callgauge.runs.run import Record
from callgauge.runs.summary import EXCLUDED, metrics_to_json
from callgauge.sources import CallSource
from callgauge.sources.phrase_files import read_phrases
from callgauge.suites.analysis.loading import has_words, load_call
from callgauge.suites.analysis.settings import Settings
from callgauge.suites.analysis.verdicts import verdict_fields
from callgauge.timing.exclusion import find_exclusion
from callgauge.timing.judge.model import load_judge
from callgauge.timing.judge.review import Review, review
from callgauge.timing.measure import Measurement, measure
from callgauge.timing.metrics import Seen, count_metrics
from callgauge.timing.stages import node_of
from callgauge.timing.thresholds import Thresholds

if TYPE_CHECKING:
    from callgauge.runs.schema import AnalysisFields, Origin, SideSigns

# A Hangul block, a digit, or a run of English vowels other than a silent final e.
_SYLLABLE = re.compile(rf"[{SYLLABLES}\d]|(?!(?<=[a-z]{{2}}[^aeiouyl])e\b)[aeiouy]+")
# Less speech than this gives no speaking rate.
_SHORTEST_RATED_S = 3.0


def analyse(settings: Settings, source: CallSource, swapped: bool = False) -> Record:
    """Measure one call. `swapped` puts the customer on the right, where no side is named.

    Raises:
        InputError: Its files cannot be used.
    """
    phrases = read_phrases(settings.phrases)
    limits = Thresholds(**settings.thresholds)
    call, source, all_words, sides, faults = load_call(source, swapped, settings, limits, phrases)
    call = replace(call, excluded=find_exclusion(call, limits, phrases))
    measured, verdicts, labels = _reviewed(call, all_words, settings, limits, phrases)
    metrics = measured.metrics | Metrics(counts={EXCLUDED: Count(int(bool(call.excluded)), 1)})
    call = replace(call, transfer_s=measured.transfer_s, notes=(*call.notes, *measured.notes))
    breakdowns, ratings = [], []
    if call.timed and not call.excluded:
        stages = measured.stages
        breakdowns = [
            moment_fields(b.event) | {"stages_ms": b.stages_ms} for b in stages.breakdowns
        ]
        notes = [*call.notes, *stages.notes]
        notes += [
            msg("{side} says nothing", side=SIDE_NAMES[side])
            for side in SIDES
            if not call.track(side).speech
        ]
        if settings.judge and not (all_words and has_words(call)):
            notes.append(
                msg("the judge needs the words of the whole call: add a transcript or --transcribe")
            )
        call = replace(call, notes=tuple(notes))
        if all_words and settings.judge:
            from callgauge.timing.uptake import judge_uptake

            share = settings.judge_share or 1.0
            uptake = judge_uptake(call, measured.events, settings.judge, share, settings.seed)
            metrics |= uptake.metrics
            ratings = [rating._asdict() for rating in uptake.ratings]
            faults += uptake.notes
    stored, masked, label = screened(call) if settings.mask else (call, (), str)
    fields: AnalysisFields = {
        "source": source.name,
        "origin": cast("Origin", source.to_json()),
        "log_started": call.log.started if call.log else None,
        "masked": span_rows(masked),
        "names_in_source": names_in_source(f"{call.id} {source.name}", label),
        "measured": {
            "speaking_rate": _speaking_rate(call) if all_words else None,
            "line_noise": _signal_to_noise(call),
        },
        "stages": breakdowns,
        "nodes": _by_node(call, measured, label),
        "verdicts": [verdict_fields(verdict, stored, limits) for verdict in verdicts],
        "frames": list(labels),
        "uptake": ratings,
        "sides": cast("SideSigns", sides),
        "faults": _masked_labels(faults) if settings.mask else faults,
    }
    return {**call_record(stored, replace(measured, metrics=metrics)), **fields}


def _reviewed(
    call: Call, all_words: bool, settings: Settings, limits: Thresholds, phrases: Phrases
) -> Review:
    """A call's events and metrics. One that is excluded has none, since they would be wrong."""
    if call.excluded:
        return Review(Measurement(), (), ())
    measured = measure(call, limits, phrases, all_words=all_words, trouble=True)
    if not call.timed:
        return Review(measured, (), ())
    judge = load_judge(settings.turn_judge)
    return review(call, measured, judge, limits, phrases, every_frame=settings.judge_frames)


def _speaking_rate(call: Call) -> float | None:
    """The customer's syllables a second, over the stretches of speech that have words."""
    worded = spans.merge(word[:2] for word in call.customer.words)
    seconds = spans.total(span for span in call.customer.speech if spans.touching(worded, *span))
    if seconds < _SHORTEST_RATED_S:
        return None
    text = " ".join(word.text for word in call.customer.words).lower()
    return round(len(_SYLLABLE.findall(text)) / seconds, 2)


def _signal_to_noise(call: Call) -> float | None:
    speech_db, noise_db = call.customer.speech_db, call.customer.noise_db
    return None if speech_db is None or noise_db is None else round(speech_db - noise_db, 1)


def screened(call: Call) -> tuple[Call, tuple[Span, ...], Callable[[str], str]]:
    """The call as it may be stored, when it must not be heard, and what masks its labels."""
    if not (has_words(call) or call.metadata or call.notes or call.log):
        return call, (), str
    from callgauge.privacy.masking import screen

    return screen(call)


def names_in_source(source: str, label: Callable[[str], str]) -> list[str]:
    if label is str:
        return []
    from callgauge.privacy.masking import names_in

    return names_in(source, label)


def _masked_labels(labels: Collection[str]) -> list[str]:
    if not labels:
        return []
    from callgauge.privacy.masking import mask_label

    return list(map(mask_label, labels))


def _by_node(call: Call, measured: Measurement, label: Callable[[str], str]) -> dict[str, Any]:
    """The metrics of the events that began in each dialogue node."""
    events: defaultdict[str, list[Event]] = defaultdict(list)
    for event in measured.events:
        if node := node_of(call, event):
            events[label(node)].append(event)
    # Words and logs belong to the whole call, so a node's metrics are counted without them.
    bare = Call(call.id, call.duration_s, separate_sides=call.separate_sides)
    found = {node: count_metrics(Seen(within, call=bare)) for node, within in events.items()}
    return {node: metrics_to_json(replace(each, shares={})) for node, each in found.items()}
