"""Putting statements to a judge, so that what it quotes is sound."""

from collections.abc import Sequence

from callgauge.call import Language
from callgauge.grading.guards import screen
from callgauge.grading.judge import Finding, Judge, JudgeError
from callgauge.grading.passages import blanked, locate, without_surrogates
from callgauge.grading.wording import say
from callgauge.language.text import normalize

# About twenty minutes of speech. A longer answer is left ungraded rather than read in part.
MAX_ANSWER_CHARS = 20_000
# The flaws of an answer that is wrong, as against one that leaves a point out.
CONTRARY = ("denied", "wrong_numeral", "broken")


def assess(
    judge: Judge,
    answer: str,
    points: Sequence[str],
    language: Language,
    *,
    after: str = "",
    charges: Sequence[str] = (),
    quick: bool = False,
) -> list[Finding]:
    """A finding for each point and then for each charge, quoting the answer as it was typed.

    The judge never reads words addressed to it. A list of keywords makes no point, but a list of
    insults still bears out a charge.

    Raises:
        JudgeError: The judge failed, or the answer is too long.
    """
    if len(answer) > MAX_ANSWER_CHARS:
        raise JudgeError(say("too_long", language, limit=MAX_ANSWER_CHARS))
    answer = without_surrogates(answer)
    unusable = screen(answer)
    nothing = Finding(False, flaw=next(iter(unusable.values()), "absent"))

    def find(text: str, statements: Sequence[str]) -> list[Finding]:
        if not (statements and normalize(text)):
            return [nothing] * len(statements)
        found = judge.judge_turn(text, statements, after=without_surrogates(after), quick=quick)
        return [checked(finding, text) for finding in found]

    def checked(finding: Finding, text: str) -> Finding:
        if not (finding.hit or finding.flaw in CONTRARY):
            return finding._replace(evidence="")
        if span := locate(finding.evidence, text):
            return finding._replace(evidence=answer[span[0] : span[1]])
        # A prohibition is kept by silence, which cannot be quoted.
        if finding.hit and not finding.evidence:
            return finding
        return nothing._replace(split=finding.split, sure=finding.sure and not finding.hit)

    usable = blanked(answer, [one[1:] for one in unusable])
    heard = blanked(answer, [one[1:] for one, flaw in unusable.items() if flaw == "injection"])
    if usable == heard:
        return find(usable, [*points, *charges])
    return find(usable, points) + find(heard, charges)
