"""How well the checkpoint judge agrees with people, and with the model-labelled sets.

python -m benchmarks.grading [--rows 300] [--skip 0] [--judge URL]
"""

import argparse
import os
from pathlib import Path
from statistics import fmean

import yaml

from benchmarks import DATA
from callgauge.grading import JudgeSpec
from callgauge.grading.calibration import Calibration, Label, each_finding, read_labels
from callgauge.grading.judge import TurnPair
from callgauge.language.text import detect_language
from callgauge.models.endpoint import Endpoint
from callgauge.scenario import builtin_scenarios

PUBLIC = ("argkp", "klue_nli", "realsumm", "scientsbank")
INSTRUCTIONS = ("contact_centre", "paraphrases")
HERE = Path(__file__).parent


def _label(question, answer, checkpoint, hit):
    return Label(None, detect_language(checkpoint), question, answer, checkpoint, hit)


def public(name):
    return read_labels(DATA / "grading" / name / "dev.jsonl")


def instructions(name, half):
    groups = yaml.safe_load((HERE / f"grading_{name}.yaml").read_text("utf-8"))[half]
    return [
        _label(group["question"], answer, checkpoint, mark == "1")
        for group in groups
        for marks, answer in group["answers"]
        for mark, checkpoint in zip(marks, group["checkpoints"], strict=True)
    ]


def long_answers():
    groups = yaml.safe_load((HERE / "grading_long_answers.yaml").read_text("utf-8"))
    return [
        _label(group["question"], answer["text"], point, source is answer)
        for group in groups
        for answer in group["answers"]
        for source in group["answers"]
        for point in source["points"]
    ]


def traps():
    groups = yaml.safe_load((HERE / "grading_traps.yaml").read_text("utf-8"))
    return [
        _label(group["question"], answer, group["checkpoint"], kind == "hit")
        for group in groups
        for kind in ("hit", "miss")
        for answer in group[kind]
    ]


def agreement(labels, judge, workers=1):
    findings = each_finding(labels, judge, workers)
    return Calibration("", list(zip(labels, findings, strict=True))).summary


def report_matching(judge):
    """How often a reworded question is found, and small talk is not taken for one."""
    lines = yaml.safe_load((HERE / "grading_questions.yaml").read_text("utf-8"))
    for language in ("ko", "en"):
        right = {"answered": [], "unanswered": [], "small talk": []}
        for scenario in builtin_scenarios(language):
            questions = scenario.questions
            for line, question in zip(lines["asks"][scenario.id], questions, strict=True):
                spoken = [TurnPair(line, question.example), TurnPair(line, "")]
                answered, unanswered = judge.match(spoken, questions, language)
                right["answered"].append(answered == [question.id])
                right["unanswered"].append(unanswered == [question.id])
            talk = [TurnPair(line, questions[0].example) for line in lines["none"][language]]
            right["small talk"] += [not ids for ids in judge.match(talk, questions, language)]
        print(f"matching, {language}:", *(f"{k} {sum(v)}/{len(v)}" for k, v in right.items()))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=300, help="of each set")
    parser.add_argument("--skip", type=int, default=0, help="rows at the start of each public set")
    parser.add_argument("--judge", metavar="URL")
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    args = parser.parse_args()

    sets = {name: public(name)[args.skip :] for name in PUBLIC}
    for half in ("tune", "held_out"):
        sets |= {f"{name} {half}": instructions(name, half) for name in INSTRUCTIONS}
    sets |= {"long answers": long_answers(), "traps": traps()}
    judge = JudgeSpec(args.judge and Endpoint(args.judge)).load()
    kappas = {}
    for name, labels in sets.items():
        summary = agreement(labels[: args.rows], judge, args.workers)
        kappas[name] = summary["kappa"] or 0
        print(f"{name:24}{kappas[name]:7.3f}  {summary['judged']} rows", flush=True)
    print(f"{'mean of public':24}{fmean(kappas[name] for name in PUBLIC):7.3f}")
    report_matching(judge)


if __name__ == "__main__":
    main()
