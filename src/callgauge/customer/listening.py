"""What the customer makes of the agent's turn.

Two things speak for a meaning: the judge's odds that the turn has it, and how like the turn is to
examples that do. Their sum is its score, and a score above 0 is believed. Each is found only when
the plan asks for it.
"""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from callgauge.call import Language, Side
from callgauge.customer.story import Topic
from callgauge.customer.wording import filled, form
from callgauge.grading import Judge, JudgeSpec
from callgauge.grading.passages import sentences, text_length
from callgauge.language.phrases import load_phrases
from callgauge.language.text import compose, detect_language, has_hangul, normalize
from callgauge.locales import lists

Vectors = NDArray[np.float32]
Embed = Callable[[Sequence[str]], Vectors]

# The judge's log-odds count up to this much.
_MOST_ODDS = 6.0
# A likeness above the usual one speaks for a meaning, and one below it against, by this weight.
_USUAL_LIKENESS, _LIKENESS_WEIGHT = 0.3, 8.0
# Beside a question, a sentence that is none counts this much towards what is being asked for.
_ASIDE = 0.6
# How like a greeting a sentence must be, to say nothing more.
_SMALL_TALK = 0.4
# A score that leaves little doubt.
CLEAR = 2.0
# What it adds when a question holds a detail's very name.
_NAMED = 3.0
# The judge is asked about this many of the details that the customer knows, and of the others.
_SHORTLIST, _OTHERS = 6, 2
# Of a longer turn, in English letters, the first sentence and the last ones are heard.
_ATTENTION = 420
# Speech that has no punctuation is compared with the examples in stretches of this many words.
_STRETCH = 8

# The vectors of the built-in examples, before they are centred.
_BUILT_IN: dict[str, Vectors] = {}


class Meaning(NamedTuple):
    """A statement for the judge, and turns that make it true."""

    statement: str
    like: Sequence[str] = ()


class Listener:
    """Understands turns, and remembers what it made of each: a bot repeats its prompts.

    Any thread may call it. Make one for each run, and one for each line of a trainee's.
    """

    def __init__(self, judge: Judge, embed: Embed) -> None:
        self._judge, self._embed = judge, embed
        self._odds: dict[tuple[str, str, str], float] = {}
        self._vectors: dict[str, Vectors] = {}

    def hear(self, text: str, language: Language, after: str = "") -> "Heard":
        """The agent's turn, which came `after` that line of the customer's."""
        return Heard(self, compose(text), language, after)

    def odds(
        self, text: str, statements: Sequence[str], after: str = "", speaker: Side = "agent"
    ) -> list[float]:
        """The judge's log-odds that `text` makes each statement true."""
        if new := [one for one in statements if (text, one, after) not in self._odds]:
            found = self._judge.judge_turn(text, new, after=after, speaker=speaker, quick=True)
            for statement, finding in zip(new, found, strict=True):
                chance = min(max(finding.probability, 1e-6), 1 - 1e-6)
                odds = math.log(chance / (1 - chance))
                self._odds[text, statement, after] = min(max(odds, -_MOST_ODDS), _MOST_ODDS)
        return [self._odds[text, statement, after] for statement in statements]

    def likeness(self, texts: Sequence[str], examples: Sequence[str]) -> float:
        """How near in meaning any of `texts` comes to any of an author's `examples`, up to 1."""
        if not (texts and examples):
            return 0.0
        if new := [text for text in dict.fromkeys(texts) if text not in self._vectors]:
            self._vectors.update(zip(new, self._embed(new), strict=True))
        said = np.stack([self._vectors[text] for text in texts])
        return float((said @ np.stack([_example(self._embed, one) for one in examples]).T).max())

    def warm_up(self, language: Language) -> None:
        """Read the built-in examples now, so that the first line need not wait for that."""
        self.likeness(_examples(language)[:1], _examples(language))


def load_listener(threads: int = 0) -> Listener:
    """A listener with the local judge's two small models, which are downloaded once.

    Raises:
        InputError: The models cannot be had.
    """
    return Listener(JudgeSpec(threads=threads, light=True).load(), _centred_vectors)


def _centred_vectors(texts: Sequence[str]) -> Vectors:
    """All turns are somewhat alike. Less what they share, unrelated ones are near 0."""
    centres = [_centre(detect_language(text) or "en") for text in texts]
    vectors = np.stack([_plain_vector(text) for text in texts]) - centres
    unit: Vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return unit


def _plain_vector(text: str) -> Vectors:
    from callgauge.grading.local.networks import sentence_vectors

    known = _BUILT_IN.get(text)
    vector: Vectors = sentence_vectors([text])[0] if known is None else known
    return vector


@cache
def _centre(language: Language) -> Vectors:
    vectors = {text: _plain_vector(text) for text in _examples(language)}
    _BUILT_IN.update(vectors)
    centre: Vectors = np.mean(list(vectors.values()), axis=0)
    return centre


@cache
def _examples(language: Language) -> list[str]:
    words = lists("customer", language)
    topics = (Topic("", name, **known) for name, known in words["details"].items())
    meanings = [*(_asking(topic, language) for topic in topics), *_acts(language).values()]
    return [text for meaning in meanings for text in meaning.like]


@cache
def _acts(language: Language) -> dict[str, Meaning]:
    return {name: Meaning(**act) for name, act in lists("customer", language)["acts"].items()}


@lru_cache(maxsize=4096)
def _example(embed: Embed, text: str) -> Vectors:
    """Kept for the life of the process. It is never given what an agent or a trainee said."""
    vector: Vectors = embed([text])[0]
    return vector


class Heard:
    """One turn of the agent's."""

    def __init__(self, listener: Listener, text: str, language: Language, after: str) -> None:
        self.listener, self.text, self.language, self._after = listener, text, language, after
        self.sentences = [one.text for one in sentences(text)]
        while len(self.sentences) > 2 and text_length(" ".join(self.sentences)) > _ATTENTION:
            del self.sentences[1]
        self._gist = " ".join(self.sentences)
        self._stretches = [part for one in self.sentences for part in _stretches(one)]

    @cached_property
    def questions(self) -> list[str]:
        """The sentences that have the form of a question."""
        is_question, unmarked = load_phrases().is_question, form("forms.unmarked")
        return [one for one in self.sentences if is_question(one) or unmarked.search(one.lower())]

    @property
    def is_open(self) -> bool:
        """Whether it has a question that yes or no would not answer, to go by its form."""
        return any(form("forms.open").search(one.lower()) for one in self.questions[-1:])

    @property
    def is_small_talk(self) -> bool:
        """Whether each sentence is a question, or is much like a greeting or a "one moment"."""
        acts = _acts(self.language)
        like = [*acts["greets"].like, *acts["wait"].like]
        return all(
            one in self.questions or self.listener.likeness([one], like) > _SMALL_TALK
            for one in self.sentences
        )

    def does(self, act: str, bar: float = 0.0) -> bool:
        """Whether it does one of the acts of `customer.toml`."""
        return self.acts(act)[act] > bar

    def acts(self, *names: str) -> dict[str, float]:
        """Each act's score. Only a refusal and an answer are read with the line before."""
        after = self._after if {"refuses", "answers"} & set(names) else ""
        meanings = [_acts(self.language)[name] for name in names]
        return dict(zip(names, self._scores(meanings, after), strict=True))

    @cached_property
    def request(self) -> str:
        """Which request of `customer.toml` it makes, most likely; empty if it asks for nothing."""
        # The judge is slow, so it is asked only about those that the turn's form allows.
        names = ["help", "more", "repeat", *(() if self.is_open else ("confirm", "consent"))]
        has_options = any(form("forms.or").search(one.lower()) for one in self.sentences)
        scores = self.acts(*names, *(["choice"] if has_options else []))
        # "I didn't catch that. Anything else?" has not heard the last request.
        best = "repeat" if scores["repeat"] > CLEAR else max(scores, key=scores.__getitem__)
        may_be_either = min(scores["help"], scores["more"]) > -2 * CLEAR
        if best in ("help", "more") and scores[best] > 0 and may_be_either and self.questions:
            # They differ by a word, and taking one for the other ends a call: go by the question.
            acts, asked = _acts(self.language), self.questions[-1:]
            return max(("help", "more"), key=lambda n: self.listener.likeness(asked, acts[n].like))
        if scores[best] > 0:
            return best
        # Every request is for some information, so that one wins only where no other does.
        if self.is_open or self.does("other", 0 if self.questions else CLEAR / 2):
            return "other"
        return "consent" if self.questions else ""

    def asks_for(self, topics: Sequence[Topic]) -> dict[Topic, float]:
        """The score of each topic that it may be asking for, the best first."""
        named = self.named(topics)
        meanings = {topic: _asking(topic, self.language) for topic in topics}
        near = sorted(topics, key=lambda one: (one not in named, -self.like(meanings[one].like)))
        chosen = [one for one in near if one.key][:_SHORTLIST]
        chosen += [one for one in near[: len(chosen) + 1] if not one.key][:_OTHERS]
        scores = self._scores([meanings[topic] for topic in chosen], asking=True)
        found = {t: score + _NAMED * (t in named) for t, score in zip(chosen, scores, strict=True)}
        return dict(sorted(found.items(), key=lambda pair: -pair[1]))

    def like(self, examples: Sequence[str]) -> float:
        return self.listener.likeness(self._stretches, examples)

    def _scores(
        self, meanings: Sequence[Meaning], after: str = "", asking: bool = False
    ) -> list[float]:
        def likeness(examples: Sequence[str]) -> float:
            if not (asking and self.questions):
                return self.like(examples)
            asked = [part for one in self.questions for part in _stretches(one)]
            return max(self.listener.likeness(asked, examples), _ASIDE * self.like(examples))

        odds = self.listener.odds(self._gist, [one.statement for one in meanings], after)
        return [
            each + (_LIKENESS_WEIGHT * (likeness(one.like) - _USUAL_LIKENESS) if one.like else 0)
            for each, one in zip(odds, meanings, strict=True)
        ]

    def named(self, topics: Sequence[Topic]) -> set[Topic]:
        """Those that its questions name. "Date of birth" does not also name a "date"."""
        names: dict[str, list[Topic]] = {}
        for topic in topics:
            for name in filter(None, map(normalize, topic.names)):
                names.setdefault(name, []).append(topic)
        left, found = " / ".join(map(normalize, self.questions)), set[Topic]()
        for name in sorted(names, key=len, reverse=True):
            pattern = " ?".join(name.replace(" ", "")) if has_hangul(name) else rf"\b{name}\b"
            left, count = re.subn(pattern, "/", left)
            found.update(names[name] if count else ())
        return found


def _asking(topic: Topic, language: Language) -> Meaning:
    own = topic.names[: 4 if topic.key else 1]
    like = (*own, filled("asking", own[0], language), *topic.like)
    return Meaning(f"Asks for: {own[0]}", like)


def _stretches(sentence: str) -> Iterator[str]:
    yield sentence
    words = sentence.split()
    if len(words) > _STRETCH:
        for end in range(len(words), _STRETCH // 2, -(_STRETCH - 3)):
            yield " ".join(words[max(end - _STRETCH, 0) : end])
