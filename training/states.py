"""The language model's hidden states for labelled examples, cached since they are slow to get."""

import hashlib
from functools import cache

import numpy as np

from callgauge.grading.local.language_model import LanguageModel
from callgauge.grading.local.prompts import call_prompt, plain, turn_prompt
from callgauge.models.cache import cache_dir
from training.examples import Example

model = cache(lambda: LanguageModel(threads=1))


def path_of(example: Example):
    name = hashlib.sha256(repr((example.lines, example.statements)).encode()).hexdigest()
    return cache_dir() / "training" / f"{name[:24]}.npy"


def states_of(example: Example) -> np.ndarray:
    if not (path := path_of(example)).exists():
        prompt = call_prompt(example.lines) if example.is_call else turn_prompt(**example.turn())
        states = model().states(prompt, list(map(plain, example.statements)))
        path.parent.mkdir(parents=True, exist_ok=True)
        np.save(path, states.astype(np.float16))
    return np.load(path).astype(np.float32)
