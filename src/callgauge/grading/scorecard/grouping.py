"""Reasons where there is no list of them: groups of calls that open with much the same request."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice
from textwrap import shorten

import numpy as np

from callgauge.call import Language
from callgauge.call.scoring import Quote
from callgauge.grading.guards import flaw_of
from callgauge.grading.local.networks import Vectors
from callgauge.grading.passages import sentences
from callgauge.grading.scorecard.likeness import is_small_talk, topic_vectors, unit
from callgauge.grading.scorecard.reading import Turn
from callgauge.language.phrases import load_phrases
from callgauge.language.text import detect_language, normalize

# More groups than this cannot be read. The calls of the smaller ones get no reason.
MOST_GROUPS = 30
# The request comes within this many of the customer's sentences.
_FIRST_SENTENCES = 10
# Groups are joined while their requests are this alike, on average.
_ALIKE = 0.45
# The groups are found among this many calls, spread over the run, and the rest join them.
_MOST_LINKED = 1000
# What a name loses if none of its words is in any other request of its group.
_PARTICULAR = 0.5
_MOST_NAMES, _NAME_CHARS = 50, 80


def request_in(turns: Sequence[Turn]) -> Quote | None:
    """What the customer first asks for: a turn of theirs, from its first sentence of substance."""
    said = (
        (n, sentence)
        for n, turn in enumerate(turns)
        if turn.speaker == "customer"
        for sentence in sentences(turn.shown)
    )
    for n, sentence in islice(said, _FIRST_SENTENCES):
        text = sentence.text
        if len(normalize(text).split()) < 2 or load_phrases().is_backchannel(text):
            continue
        if flaw_of(text) != "injection" and not is_small_talk(text, _language(text)):
            return turns[n].quote(n, len(turns[n].shown[: sentence.start].split()))
    return None


def _language(text: str) -> Language:
    return detect_language(text) or "en"


def group_names(requests: Sequence[str]) -> list[str | None]:
    """The name of each request's group, which is the most typical of its sentences."""
    spoken: defaultdict[Language, list[str]] = defaultdict(list)
    for request in requests:
        spoken[_language(request)].append(request)
    names = {language: iter(_grouped(said, language)) for language, said in spoken.items()}
    return [next(names[_language(request)]) for request in requests]


def _grouped(requests: Sequence[str], language: Language) -> list[str | None]:
    vectors = unit(topic_vectors(requests, language))
    step = math.ceil(len(requests) / _MOST_LINKED)
    found = sorted(_linked(vectors[::step]), key=len, reverse=True)[:MOST_GROUPS]
    groups = [[step * n for n in group] for group in found]
    centres = np.stack([vectors[group].mean(axis=0) for group in groups])
    names = [
        _name([requests[n] for n in group], unit(centre), language)
        for group, centre in zip(groups, centres, strict=True)
    ]
    placed = {n: name for group, name in zip(groups, names, strict=True) for n in group}
    return [
        placed.get(n) or (names[alike.argmax()] if alike.max() >= _ALIKE else None)
        for n, alike in enumerate(vectors @ centres.T)
    ]


def _linked(vectors: Vectors) -> list[list[int]]:
    """Clusters by average linkage."""
    alike = vectors @ vectors.T
    np.fill_diagonal(alike, -np.inf)
    groups = [[n] for n in range(len(vectors))]
    while alike.flat[best := int(alike.argmax())] >= _ALIKE:
        one, other = divmod(best, len(groups))
        sizes = len(groups[one]), len(groups[other])
        alike[one] = alike[:, one] = np.average(alike[[one, other]], axis=0, weights=sizes)
        alike[other] = alike[:, other] = -np.inf
        groups[one], groups[other] = groups[one] + groups[other], []
    return [group for group in groups if group]


def _name(requests: Sequence[str], centre: Vectors, language: Language) -> str:
    """Words that only one caller says, such as a name that masking missed, count against it."""
    callers = Counter(word for text in requests for word in set(normalize(text).split()))
    said = list(dict.fromkeys(one.text for text in requests for one in sentences(text)))

    def particular(text: str) -> float:
        words = normalize(text).split()
        return (sum(callers[word] < 2 for word in words) + text.count("*")) / max(len(words), 1)

    plainest = sorted(said, key=particular)[:_MOST_NAMES]
    scores = unit(topic_vectors(plainest, language)) @ centre
    scores -= [_PARTICULAR * particular(text) for text in plainest]
    return shorten(plainest[scores.argmax()].rstrip(". "), _NAME_CHARS, placeholder="…")
