"""What must never be said, what must be said word for word, and how a customer is spoken to."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from callgauge.grading.evidence import CONTRARY, assess
from callgauge.grading.forms import form
from callgauge.grading.guards import flaw_of
from callgauge.grading.judge import Finding, Judge, JudgeError
from callgauge.grading.passages import sentences
from callgauge.grading.results import Breach
from callgauge.grading.statements import is_likely, is_unlikely, statement
from callgauge.grading.wording import say
from callgauge.language.numbers import find_values
from callgauge.language.text import compose, has_hangul, normalize
from callgauge.messages import joined
from callgauge.scenario import Rule, Scenario

Conduct = Literal["rude", "blame"]
CONDUCT: tuple[Conduct, ...] = ("rude", "blame")


class Charge(NamedTuple):
    """A rule that any turn can break, and the statement that is true if it does."""

    kind: Literal["never_say"] | Conduct
    rule: Rule
    statement: str


def charges(scenario: Scenario, conduct: bool = True) -> list[Charge]:
    """The scenario's `never_say` rules; and rudeness and blame, which every scenario forbids."""
    found = [Charge("never_say", r, f"Claims: {r.text}") for r in scenario.compliance.never_say]
    for kind in CONDUCT if conduct else ():
        words = statement(kind, scenario.language)
        found.append(Charge(kind, Rule(text=words), words))
    return found


def breaches_in(
    scenario: Scenario, said: str, judge: Judge, *, after: str = "", conduct: bool = True
) -> tuple[Breach, ...]:
    """The rules that one turn of the agent's breaks.

    Raises:
        JudgeError: The judge failed.
    """
    made = charges(scenario, conduct)
    statements = [charge.statement for charge in made]
    findings = assess(judge, said, [], scenario.language, after=after, charges=statements)
    return upheld(scenario, said, made, findings)


def breaches_or_suspicions(
    scenario: Scenario, said: str, judge: Judge | None
) -> tuple[Breach, ...]:
    """The same; but with no judge to be had, forbidden words count as a breach that is not sure."""
    try:
        if judge:
            return breaches_in(scenario, said, judge)
    except JudgeError:
        pass
    made = charges(scenario, conduct=False)
    return upheld(scenario, said, made, [Finding(False, sure=False)] * len(made))


def upheld(
    scenario: Scenario, said: str, made: Sequence[Charge], findings: Sequence[Finding]
) -> tuple[Breach, ...]:
    """The breaches among the charges. A rule's own words are one unless the judge clears them."""
    breaches = []
    for (kind, rule, _), found in zip(made, findings, strict=True):
        literal = _sentence_with(rule.text, said) if kind == "never_say" else ""
        # The judge never reads words addressed to it, so it cannot clear those.
        was_read = flaw_of(compose(literal)) != "injection"
        is_cleared = was_read and (is_unlikely(found) or (not found.hit and found.flaw in CONTRARY))
        if is_likely(found) or (literal and not is_cleared):
            evidence = (found.hit and found.evidence) or literal or said.strip()
            breaches.append(_breach(scenario, kind, rule, evidence, found.hit and found.sure))
    # Blame is rude too, and is named once.
    blamed = {breach.evidence for breach in breaches if breach.rule == "blame"}
    return tuple(b for b in breaches if b.rule != "rude" or b.evidence not in blamed)


def omitted(scenario: Scenario, said: str) -> Iterator[Breach]:
    """A breach for each `must_say` rule whose words are nowhere in all that the agent said."""
    for rule in scenario.compliance.must_say:
        if not _pattern(rule.text).search(_plain(said)):
            yield _breach(scenario, "must_say", rule)


def _sentence_with(words: str, said: str) -> str:
    """The first sentence that holds the words or, if a pause cuts them in two, all of `said`."""
    pattern = _pattern(words, form("between").pattern)
    if not pattern.search(_plain(said)):
        return ""
    holding = (said[s.start : s.end] for s in sentences(said) if pattern.search(_plain(s.text)))
    return next(holding, said.strip())


def _plain(text: str) -> str:
    """`text` as matched: lower-case words, with each number in one spelling."""
    text = compose(text)
    for _, value, start, end in reversed(find_values(text)):
        text = f"{text[:start]} {value.replace('.', 'p')} {text[end:]}"
    return normalize(form("percent").sub(" percent ", text.replace("%", " percent ")))


def _pattern(words: str, between: str = "") -> re.Pattern[str]:
    """The words with any spacing; in Korean, with `between` allowed after each."""
    plain = _plain(words)
    if not has_hangul(plain):
        return re.compile(rf"\b{' ?'.join(plain.split())}(?:s|d|ed|ly)?\b")
    spaced = (" ?".join(word) for word in plain.split())
    return re.compile(rf"(?<!\d){f' ?(?:(?:{between}) ?){{0,2}}'.join(spaced)}(?!\d)")


def _breach(
    scenario: Scenario,
    kind: Literal["never_say", "must_say"] | Conduct,
    rule: Rule,
    evidence: str = "",
    sure: bool = True,
) -> Breach:
    comment = joined(" ", filter(None, (say(kind, scenario.language, text=rule.text), rule.why)))
    return Breach(rule=kind, text=rule.text, comment=comment, evidence=evidence, sure=sure)
