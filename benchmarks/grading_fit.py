"""Fits the local judge's weights, and scores each set with weights fitted without it.

    python -m benchmarks.grading_fit [--rows 900]

Only the first rows of each public set are used, and the model-labelled sets' tuning parts.
"""

import argparse
from concurrent.futures import ThreadPoolExecutor
from statistics import fmean

import numpy as np
from scipy.special import expit

from benchmarks.grading import PUBLIC, instructions, long_answers, public
from callgauge.grading.calibration import cohens_kappa
from callgauge.grading.guards import screen
from callgauge.grading.local import acts
from callgauge.grading.local.facts import Claim
from callgauge.grading.local.instruction import read_instruction
from callgauge.grading.local.networks import load_networks
from callgauge.grading.local.reading import EmbeddedAnswer


def logistic(features, hits, shares=1):
    """Newton's method, with a light penalty on every weight but the constant, which is last."""
    features = np.array(features, float)
    weights = np.zeros(features.shape[1])
    penalty = np.diag([0.3] * (len(weights) - 1) + [0])
    for _ in range(12):
        chance = expit(features @ weights)
        slope = features.T @ (shares * (chance - hits)) + penalty @ weights
        curvature = (features.T * (shares * chance * (1 - chance))) @ features + penalty
        weights -= np.linalg.solve(curvature, slope)
    return weights


def fit_facts(sets):
    """Each set counts the same, except that a small one's rows count double at most."""
    largest = max(map(len, sets.values()))
    rows = [(*row, min(largest / len(rows), 2)) for rows in sets.values() for row in rows]
    features, _, hits, shares = zip(*rows, strict=True)
    return logistic(features, np.array(hits), np.array(shares))


def report_facts(networks, rows):
    def measure(label):
        claim = Claim(EmbeddedAnswer(networks, label.question, label.answer), label.checkpoint)
        return claim.features(), claim, label.hit

    labelled = {name: public(name)[:rows] for name in PUBLIC} | {"long answers": long_answers()}
    with ThreadPoolExecutor() as pool:
        sets = {name: list(pool.map(measure, labels)) for name, labels in labelled.items()}
    print("facts.WEIGHTS:", fit_facts(sets).round(2).tolist())
    kappas = {}
    for name, measured in sets.items():
        weights = fit_facts({other: sets[other] for other in sets if other != name})
        kappas[name] = cohens_kappa([(hit, one.finding(weights).hit) for _, one, hit in measured])
        print(f"{name:16}{kappas[name]:7.3f} left out")
    print(f"{'mean of public':16}{fmean(kappas[name] for name in PUBLIC):7.3f}")


def report_acts(networks):
    """A label is of a whole answer, so each round fits the sentence that then scores best."""
    answers, hits = [], []
    for label in instructions("contact_centre", "tune") + instructions("paraphrases", "tune"):
        match read_instruction(label.checkpoint):
            case [step] if step.act and step.act.topical and not step.forbidden:
                sound = "\n".join(sentence.text for sentence in screen(label.answer)[0])
                found = acts.candidates(EmbeddedAnswer(networks, label.question, sound), step)
                if features := [list(per_wording)[-1] for _, per_wording in found]:
                    answers.append(np.array(features, float))
                    hits.append(label.hit)
    weights = np.zeros(len(acts.WEIGHTS))
    for _ in range(5):
        weights = logistic(
            [features[(features @ weights).argmax()] for features in answers], np.array(hits)
        )
    print("acts.WEIGHTS:", weights.round(2).tolist())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=900, help="of each public set")
    rows = parser.parse_args().rows
    report_acts(load_networks())
    report_facts(load_networks(), rows)


if __name__ == "__main__":
    main()
