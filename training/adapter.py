"""Train the entailment model's low-rank adapter (LoRA). It needs PyTorch, and CALLGAUGE_DATA.

    python -m training.adapter [--epochs 4] [--seeds 3]

It takes three minutes on an H100 GPU, and days on one core. Training again gives different weights.
Rows that people labelled keep it from fitting our own style alone.

A CPU can add a few new rows in minutes. That is how the shipped adapter learnt the `outcomes` sets:

    python -m training.adapter --start FILE --new outcomes --seeds 1 --epochs 1 --batch 16 \\
        --rate 1e-4 --dropout 0
"""

import argparse
import random
import re
from collections import defaultdict
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer

from callgauge.grading.compliance import CONDUCT
from callgauge.grading.local import ADAPTER, ENTAILMENT
from callgauge.grading.local.networks import distance_buckets
from callgauge.grading.local.prompts import plain, premise
from callgauge.grading.passages import sentences
from callgauge.grading.statements import statement
from training import examples
from training.deberta import CLASSIFIER
from training.fitting import Recipe, averaged, fit

MOST_TOKENS = 256
# The sets whose statements are an answer's checkpoints.
CHECKPOINTS = ("service", "spoken", "answers", "interview", "explaining")
# The sets in which no agent is rude.
PLAIN = ("service", "answers", "explaining")
# The share of the variants that an adapter learns.
VARIED = 0.3
# Training makes it too sure, and the judge has thresholds on its plain log-odds.
TEMPERATURE = 2


def pairs(chosen, tokenizer):
    """The token ids and label of each statement. A call gives those that one line proves."""
    for example in chosen:
        if example.is_call:
            yield from pairs(lines_of(example), tokenizer)
            continue
        text = premise(**example.turn())
        for claim, label in zip(example.statements, example.labels, strict=True):
            if len(ids := tokenizer.encode(text, plain(claim)).ids) <= MOST_TOKENS:
                yield ids, label


def lines_of(call):
    """Each line that proves an answer, with that question and one to which the answer is no."""
    noes = [s for s, label in zip(call.statements[:6], call.labels, strict=False) if label == "-"]
    proved = [(s, n) for s, n in zip(call.statements[:6], call.proofs, strict=False) if n]
    for (question, line), no in zip(proved, noes, strict=False):
        lines = call.lines[line - 1 : line + 1]
        yield examples.Example("line", call.topic, lines, (question, no), "+0")


def variants(chosen, chance):
    """Each turn as STT might write it, or among sentences from another topic."""
    turns = [one for one in chosen if not one.is_call and one.source not in examples.PUBLIC]
    answers = [one for one in turns if one.source[3:] in CHECKPOINTS]
    for one in turns:
        *before, (side, text) = one.lines
        if (bare := re.sub(r"[.,?!](?= |$)", "", text).lower()) != text:
            yield one._replace(lines=(*before, (side, bare)))
    for one in answers:
        *before, (side, text) = one.lines
        others = [o for o in answers if o.source[:2] == one.source[:2] and o.topic != one.topic]
        extra = [sentences(other.lines[-1][1])[-1].text for other in chance.sample(others, 2)]
        parts = [text, *extra] if len(text) < 40 else chance.sample([text, *extra], 3)
        yield one._replace(lines=(*before, (side, " ".join(parts))))


def uncharged(chosen, chance):
    """Each plain answer, with conduct and a claim from another topic, of which it is innocent.

    Every graded answer is asked these, and nearly all are innocent. The rows alone do not say so.
    """
    claims = defaultdict(list)
    for one in chosen:
        claims[one.source[:2]] += [(s, one.topic) for s in one.statements if s[:7] == "Claims:"]
    for one in chosen:
        if one.source[3:] in PLAIN and one.lines[-1][0] == "agent":
            language = one.source[:2]
            claim = chance.choice([s for s, topic in claims[language] if topic != one.topic])
            conduct = statement(chance.choice(CONDUCT), language)
            yield one._replace(statements=(chance.choice((claim, conduct)),), labels="0")


def rows_for(seed, tokenizer, new=None):
    public = [one for name in examples.PUBLIC for one in examples.public(name)]
    chosen = [one for one in (*examples.written(), *public) if one.part == "train"]
    chance = random.Random(seed)
    varied = [one for one in variants(chosen, chance) if chance.random() < VARIED]
    # These sets are small for what rests on them.
    again = [one for one in chosen if one.source.endswith(("refusals", *examples.PUBLIC))]
    rows = list(pairs([*chosen, *varied, *again, *uncharged(chosen, chance)], tokenizer))
    if not new:
        return rows
    added = [one for one in chosen if one.source[3:] == new]
    statements = {claim for one in added for claim in one.statements}
    # Other rows keep it from forgetting. True ones with the same statements keep it from doubting.
    true = [
        one._replace(statements=(claim,), labels=label)
        for one in chosen
        for claim, label in zip(one.statements, one.labels, strict=True)
        if claim in statements and label == examples.TRUE
    ]
    added = list(pairs(added, tokenizer))
    kept = chance.sample(list(pairs(true, tokenizer)), len(added))
    return 2 * added + kept + chance.sample(rows, 2 * len(added))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=ADAPTER)
    parser.add_argument("--seeds", type=int, default=3, help="train so many, and average them")
    parser.add_argument("--start", type=Path, help="an adapter to go on from")
    parser.add_argument("--new", help="the sets to learn, with only a sample of the others")
    for name, value in Recipe._field_defaults.items():
        parser.add_argument(f"--{name}", type=type(value), default=value)
    options = parser.parse_args()
    recipe = Recipe(*(getattr(options, name) for name in Recipe._fields))

    torch.set_flush_denormal(True)  # Numbers so near 0 slow a processor down.
    device = "cuda" if torch.cuda.is_available() else "cpu"
    model, tokens = ENTAILMENT.paths()
    weights = {name: one.float() for name, one in load_file(model, device).items()}
    buckets = torch.from_numpy(distance_buckets(MOST_TOKENS)).to(device)
    tokenizer = Tokenizer.from_file(str(tokens))
    tokenizer.no_padding()
    tokenizer.no_truncation()

    start = load_file(options.start) if options.start else {}
    for name in CLASSIFIER if start else ():
        start[name] *= TEMPERATURE
    adapters = [
        fit(weights, buckets, rows_for(seed, tokenizer, options.new), recipe, seed, start)
        for seed in range(options.seeds)
    ]
    # Their mean loses much at the rank of one.
    adapter = averaged(adapters, 2 * recipe.rank)
    for name in CLASSIFIER:
        adapter[name] /= TEMPERATURE
    save_file({name: one.half().cpu() for name, one in adapter.items()}, options.out)


if __name__ == "__main__":
    main()
