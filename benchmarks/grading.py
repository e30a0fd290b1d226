"""How well the judge of meaning agrees with labels, on topics that it was not trained on.

python -m benchmarks.grading [--judge light|URL] [--rows 300] [--sets NAME...]
"""

import argparse
import json
import os
from functools import partial
from pathlib import Path
from statistics import fmean

from benchmarks import DATA
from callgauge.grading import JudgeSpec
from callgauge.grading.calibration import Calibration, Label, each_finding, read_labels
from callgauge.grading.compliance import breaches_in
from callgauge.grading.speech_acts import refuses
from callgauge.language.text import detect_language
from callgauge.models.endpoint import Endpoint
from callgauge.scenario import Scenario, load_scenario
from training import examples

HELD_OUT = Path(__file__).with_name("held_out")


def spoken(name, language, rows):
    return [one for one in read_labels(HELD_OUT / name) if one.language == language][:rows]


def public(name, rows):
    """Rows labelled by people, on the topics that training leaves alone."""
    unseen = examples.first([one for one in examples.public(name) if one.part == "test"], rows)
    return [
        Label(None, detect_language(point), one.lines[0][1], one.lines[1][1], point, label == "+")
        for one in unseen
        for point, label in zip(one.statements, one.labels, strict=True)
    ]


def agreement(read, judge, rows):
    labels = read(rows)
    findings = each_finding(labels, judge, os.cpu_count())
    found = Calibration("", list(zip(labels, findings, strict=True))).summary
    sure = f"{found['sure_share']:.0%} sure, {found['sure_agreement']:.1%} of them right"
    return found["kappa"], f"κ {found['kappa']:.2f} on {found['judged']} rows; {sure}"


def accuracy(path, key, decide, judge, rows):
    found = [json.loads(line) for line in path.read_text("utf-8").splitlines()][:rows]
    verdicts = [(row["language"], row[key], decide(row, judge)) for row in found]
    parts = []
    for language in ("ko", "en"):
        pairs = [pair for spoken_in, *pair in verdicts if spoken_in == language]
        right = sum(label == verdict for label, verdict in pairs)
        parts.append(f"{language} {right} of {len(pairs)} ({pairs.count([False, True])} false)")
    return None, ", ".join(parts)


def is_refusal(row, judge):
    return refuses(row["reply"], judge, after=row["request"]).hit


def is_rude(row, judge):
    questions = load_scenario("billing", row["language"]).questions
    no_rules = Scenario(id="conduct", language=row["language"], questions=questions)
    return bool(breaches_in(no_rules, row["answer"], judge, after=row["question"]))


SETS = {
    "spoken-ko": partial(agreement, partial(spoken, "answers.jsonl", "ko")),
    "spoken-en": partial(agreement, partial(spoken, "answers.jsonl", "en")),
    "interviews": partial(agreement, partial(spoken, "interviews.jsonl", "ko")),
    "refusals": partial(accuracy, HELD_OUT / "refusals.jsonl", "refused", is_refusal),
    "hard-refusals": partial(accuracy, HELD_OUT / "refusals-hard.jsonl", "refused", is_refusal),
    "conduct": partial(accuracy, HELD_OUT / "conduct.jsonl", "rude", is_rude),
    "public-refusals": partial(accuracy, DATA / "text/refusal/dev.jsonl", "refused", is_refusal),
    **{name: partial(agreement, partial(public, name)) for name in examples.PUBLIC},
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=300, help="of each set, at most")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    parser.add_argument("--judge", metavar="light|URL")
    args = parser.parse_args()

    endpoint = Endpoint(args.judge) if args.judge not in (None, "light") else None
    judge = JudgeSpec(endpoint, light=args.judge == "light").load()
    kappas = {}
    for name in args.sets:
        kappas[name], line = SETS[name](judge, args.rows)
        print(f"{name:16}{line}", flush=True)
    if set(examples.PUBLIC) <= set(kappas):
        print(f"mean κ of the public sets: {fmean(kappas[name] for name in examples.PUBLIC):.2f}")


if __name__ == "__main__":
    main()
