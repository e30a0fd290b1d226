"""The fixed statements that are put to the judge, and how far its answers are believed."""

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
