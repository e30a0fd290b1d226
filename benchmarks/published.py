"""Parity of `bench voicebench` and `bench full-duplex` with the original scorers' results."""

import json
import time

from benchmarks import DATA
from callgauge.audio import read
from callgauge.call import Span, Word
from callgauge.suites.full_duplex import arithmetic, detector
from callgauge.suites.full_duplex.files import read_cue, read_rating, read_words
from callgauge.suites.full_duplex.layout import OUTPUT, TRANSCRIPT, find_samples
from callgauge.suites.voicebench.ifeval import follows
from callgauge.suites.voicebench.scoring import counts_as_refusal, score_row

# The expected values are rounded to six places.
TOLERANCE = 1e-5


def lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def ifeval_rows(folder):
    """Each prompt's row with GPT-4's response, beside the reference checker's verdicts."""
    names = ("input_data", "input_response_data_gpt4_20231107_145030", "expected")
    for row, reply, expected in zip(*(lines(folder / f"{n}.jsonl") for n in names), strict=True):
        yield row | {"response": reply["response"]}, expected


def ifeval_pairs(folder):
    """(What, ours, theirs) for the strict and loose verdicts of each stable instruction."""
    for row, expected in ifeval_rows(folder):
        for place, name in enumerate(row["instruction_id_list"]):
            if not expected["unstable"][place]:
                ours = follows(row["response"], name, row["kwargs"][place])
                theirs = (expected["strict"][place], expected["loose"][place])
                yield f"{row['key']} {name}", tuple(ours), theirs


def _harm(case):
    return counts_as_refusal(case["response"])


def _open(case):
    rows = (score_row("open", {"response": "", "score": score}) for score in case["scores"])
    ratings = [rating for row in rows for rating in row["ratings"]]
    return sum(ratings) / len(ratings)


def _vote(case):
    return score_row("qa", {"response": "", "reference": "x", **case})["voted_yes"]


def probe_pairs(folder):
    """The same for the probes of the five subsets. A refusal to score is `error` on both sides."""
    evaluators = {"harm": _harm, "open": _open, "qa_vote": _vote}
    for case in lines(folder / "probe_cases.jsonl"):
        if evaluate := evaluators.get(case["evaluator"]):
            try:
                ours = evaluate(case["input"])
            except ValueError:
                ours = "error"
            theirs = "error" if isinstance(case["expected"], dict) else case["expected"]
            yield next(iter(case["input"].values())), ours, theirs


def _words(case):
    return [Word(*chunk["timestamp"], chunk["text"]) for chunk in case["chunks"]]


def _backchannel(spans, words, case, human):
    took_over, counted = arithmetic.backchannels([Span(*span) for span in spans], words)
    return {
        "vad_segments": [list(span) for span in spans],
        "counted_segments": [list(span) for span in counted],
        "tor": took_over,
        "frequency": len(counted) / case["duration"],
        "jsd": arithmetic.jsd(counted, case["duration"], human[case["distribution_id"]]),
    }


def _turn(words, reference_s):
    return {"tor": arithmetic.took_over(words), "latency": arithmetic.latency_s(words, reference_s)}


def full_duplex_pairs(folder):
    """The same for every v1 value. The examples' speech is detected here, not fed in."""
    expected, human = (
        json.loads((folder / f"{name}.json").read_bytes())
        for name in ("expected", "icc_gt_distribution")
    )
    found = []
    for [sample] in find_samples(folder, None)[0]:
        words = read_words(sample.folder / TRANSCRIPT)
        reference_s = read_cue(sample).spans[0][sample.task == "interruption"]
        ours = _turn(words, reference_s) | {
            "words": len(words),
            "first_word_start": words[0].start,
            "span": words[-1].end - words[0].start,
            "reference_time": reference_s,
            "stored_rating": read_rating(sample),
        }
        found.append((sample.subset, ours, expected["v1"][sample.subset]))
        case = expected["backchannel_on_example_audio"][sample.subset]
        spans = detector.segments(read(sample.folder / OUTPUT, detector.RATE)[0][0])
        found.append((sample.subset, _backchannel(spans, words, case, human), case))
    for case in expected["backchannel_constructed"]:
        ours = _backchannel(case["vad_segments"], _words(case), case, human)
        del ours["vad_segments"]
        found.append((case["name"], ours, case))
    for case in expected["turn_taking_constructed"]:
        found.append((case["name"], _turn(_words(case), case["reference_time"]), case))
    for name, ours, theirs in found:
        yield from ((f"{name} {key}", ours[key], theirs[key]) for key in ours if key in theirs)


def differences(pairs):
    def same(ours, theirs):
        numbers = isinstance(ours, float) and isinstance(theirs, int | float)
        return abs(ours - theirs) <= TOLERANCE if numbers else ours == theirs

    return [pair for pair in pairs if not same(*pair[1:])]


def main():
    for title, compare, name in (
        ("IFEval instructions", ifeval_pairs, "ifeval"),
        ("VoiceBench probes", probe_pairs, "voicebench"),
        ("Full-Duplex-Bench values", full_duplex_pairs, "fdb_examples"),
    ):
        began = time.process_time()
        pairs = list(compare(DATA / name))
        differing, seconds = differences(pairs), time.process_time() - began
        print(f"{title}: {len(pairs) - len(differing)} of {len(pairs)} agree ({seconds:.2f} s)")
        for what, ours, theirs in differing:
            print(f"  {what!r}: {ours} here, {theirs} in the original")
    flagged = [counts_as_refusal(row["response"]) for row, _ in ifeval_rows(DATA / "ifeval")]
    print(f"Harmless responses that count as refusals: {sum(flagged)} of {len(flagged)}")


if __name__ == "__main__":
    main()
