"""Accuracy and speed of what is read from words: backchannels and trouble signals.

Each data set is cut into alternate rows. The lists were developed on the even ones (`--half dev`),
and the odd ones are reported.
"""

import argparse
import gzip
import json
import time
from collections import Counter

from benchmarks import DATA
from callgauge.call import Call, Track, Word, spans
from callgauge.language.phrases import load_phrases
from callgauge.language.trouble import asks_for_human, corrects_self
from callgauge.timing.measure import measure
from callgauge.timing.signals import find_signals
from callgauge.timing.thresholds import Thresholds

PHRASES = load_phrases()


def rows(name, half):
    path = DATA / name
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file][half == "test" :: 2]


def report(name, right, found, recalled, labelled):
    precision, recall = right / found, recalled / labelled
    f1 = 2 * precision * recall / (precision + recall)
    print(f"{name}: precision {precision:.3f}, recall {recall:.3f}, F1 {f1:.3f} (n={labelled})")


def report_pairs(name, pairs):
    """Score pairs of a verdict and its label."""
    seen = Counter(pairs)
    hits = seen[True, True]
    report(name, hits, hits + seen[True, False], hits, hits + seen[False, True])


def dialogue_call(dialogue):
    """A dialogue as a call, its backchannels mixed in among the other words."""
    tracks = []
    for speaker in "AB":
        entries = dialogue["speakers"].get(speaker, []) + dialogue["backchannels"].get(speaker, [])
        words = tuple(sorted(Word(*entry[:3]) for entry in entries))
        speech = spans.merge((word[:2] for word in words), Thresholds().silence_s)
        tracks.append(Track(speech, words))
    return Call(dialogue["id"], dialogue["duration"], *tracks, language="ko")


def labelled_spans(dialogue, speaker):
    return sorted(tuple(entry[:2]) for entry in dialogue["backchannels"].get(speaker, []))


def matches(found, labelled):
    """Counts for `report`: a span is matched by any of the other kind that overlaps it."""
    truth, ours = spans.merge(labelled), spans.merge(found)
    return Counter(
        right=sum(bool(spans.touching(truth, *span)) for span in found),
        found=len(found),
        recalled=sum(bool(spans.touching(ours, *span)) for span in labelled),
        labelled=len(labelled),
    )


def backchannels(dialogues, calls):
    by_events, by_lexicon = Counter(), Counter()
    for dialogue, call in zip(dialogues, calls, strict=True):
        events = [event for event in measure(call).events if event.kind == "backchannel"]
        for speaker, side in (("A", "customer"), ("B", "agent")):
            labelled, track = labelled_spans(dialogue, speaker), call.track(side)
            found = [(event.start_s, event.end_s) for event in events if event.speaker == side]
            by_events += matches(found, labelled)
            worded = [span for span in track.speech if PHRASES.is_backchannel(track.text(*span))]
            by_lexicon += matches(worded, labelled)
    report("Korean backchannels, events of measure()", **by_events)
    report("Korean backchannels, phrase list alone", **by_lexicon)


def human_requests(half):
    utterances = rows("text/bitext_support/utterances.jsonl", half)
    verdicts = [(asks_for_human(row["text"], PHRASES), row["intent"]) for row in utterances]
    report_pairs("Requests for a human", [(v, i == "contact_human_agent") for v, i in verdicts])
    near = [verdict for verdict, intent in verdicts if intent == "contact_customer_service"]
    print(f"  false alarms on contact_customer_service, counted above: {sum(near)} of {len(near)}")


def corrections(half):
    pairs = rows("text/disfl_qa/dev.jsonl", half)
    kinds = ("disfluent", "original")
    verdicts = [(corrects_self(p[k], PHRASES), k == "disfluent") for p in pairs for k in kinds]
    report_pairs("Self-correction", verdicts)
    fluent = sum(verdict for verdict, disfluent in verdicts if not disfluent)
    print(f"  false alarms on the fluent originals: {fluent} of {len(pairs)}")


def switchboard(half):
    utterances = rows("text/swda/utterances.jsonl", half)
    for name, test in (("self-correction", corrects_self), ("human request", asks_for_human)):
        flagged = sum(test(row["text"], PHRASES) for row in utterances)
        print(f"Switchboard utterances flagged as {name}: {flagged} of {len(utterances)}")
    listening = ("b", "bh", "bk", "ba", "aa", "ny")
    pairs = [(PHRASES.is_backchannel(row["text"]), row["act"] in listening) for row in utterances]
    report_pairs("English acknowledgements, phrase list alone", pairs)


def speed(calls):
    events = [measure(call).events for call in calls]
    began = time.process_time()
    for call, found in zip(calls, events, strict=True):
        find_signals(call, found, PHRASES)
    times = sum(call.duration_s for call in calls) / (time.process_time() - began)
    print(f"Signals: {times:,.0f}x real time on one core")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--half", choices=("dev", "test"), default="test")
    half = parser.parse_args().half
    dialogues = rows("korean_backchannel_timing/backcast_words.jsonl.gz", half)
    calls = [dialogue_call(dialogue) for dialogue in dialogues]
    backchannels(dialogues, calls)
    human_requests(half)
    corrections(half)
    switchboard(half)
    speed(calls)


if __name__ == "__main__":
    main()
