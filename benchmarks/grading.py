"""How well the checkpoint judge agrees with people.

python -m benchmarks.grading [--rows 300] [--skip 0] [--judge URL]
"""

import argparse
import os
from statistics import fmean

from benchmarks import DATA
from callgauge.grading import JudgeSpec
from callgauge.grading.calibration import Calibration, each_finding, read_labels
from callgauge.models.endpoint import Endpoint

PUBLIC = ("argkp", "klue_nli", "realsumm", "scientsbank")


def public(name):
    return read_labels(DATA / "grading" / name / "dev.jsonl")


def agreement(labels, judge, workers=1):
    findings = each_finding(labels, judge, workers)
    return Calibration("", list(zip(labels, findings, strict=True))).summary


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=300, help="of each set")
    parser.add_argument("--skip", type=int, default=0, help="rows at the start of each public set")
    parser.add_argument("--judge", metavar="URL")
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    args = parser.parse_args()

    sets = {name: public(name)[args.skip :] for name in PUBLIC}
    judge = JudgeSpec(args.judge and Endpoint(args.judge)).load()
    kappas = {}
    for name, labels in sets.items():
        summary = agreement(labels[: args.rows], judge, args.workers)
        kappas[name] = summary["kappa"] or 0
        print(f"{name:24}{kappas[name]:7.3f}  {summary['judged']} rows", flush=True)
    print(f"{'mean of public':24}{fmean(kappas[name] for name in PUBLIC):7.3f}")


if __name__ == "__main__":
    main()
