"""The fixed statements that are put to the judge, and how far its answers are believed."""

from collections.abc import Iterable

from callgauge.call import Language
from callgauge.grading.judge import Finding
from callgauge.locales import lists

# A judge weighs true and false alike. What is seldom true, such as an insult, needs better odds.
_LIKELY = 0.7


def statement(name: str, language: Language) -> str:
    """One entry of the language's `statements.toml`."""
    return str(lists("statements", language)[name])


def is_likely(finding: Finding) -> bool:
    """Whether to believe a hit on a statement that is seldom true."""
    return finding.hit and (finding.sure or finding.probability >= _LIKELY)


def is_unlikely(finding: Finding) -> bool:
    """Whether to believe a miss on a statement that is seldom false.

    An unsure miss with a probability of 0, such as an endpoint's one vote, was never weighed.
    """
    return not finding.hit and (finding.sure or 0 < finding.probability <= 1 - _LIKELY)


def likely(finding: Finding) -> Finding:
    """The finding, as a hit only if that is to be believed. An unlikely one is far from a hit."""
    return finding._replace(hit=is_likely(finding), sure=finding.sure or is_unlikely(finding))


def any_of(findings: Iterable[Finding]) -> Finding:
    """The finding that settles whether any is true. None is taken after a sure hit."""
    best = Finding(False)
    for found in findings:
        if found.hit and found.sure:
            return found
        best = max(best, found, key=lambda one: (one.hit, not one.sure))
    return best
