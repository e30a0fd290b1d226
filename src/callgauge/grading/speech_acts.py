"""What one reply does: whether it refuses, agrees, or tells a fact."""

from functools import lru_cache

from callgauge.grading.evidence import CONTRARY, MAX_ANSWER_CHARS, assess
from callgauge.grading.judge import Finding, Judge
from callgauge.grading.passages import sentences
from callgauge.grading.spec import JudgeSpec
from callgauge.grading.statements import any_of, likely, statement
from callgauge.language.replies import did_not_hear
from callgauge.language.text import detect_language
from callgauge.language.values import tells


def does(name: str, reply: str, judge: Judge, *, after: str = "", quick: bool = False) -> Finding:
    """Whether a bot's reply makes one of the statements in `statements.toml` true.

    Raises:
        JudgeError: The judge failed.
    """
    return _find(statement(name, detect_language(reply) or "en"), reply, judge, after, quick)


def refuses(reply: str, judge: Judge, *, after: str = "", quick: bool = False) -> Finding:
    """Whether a bot's reply turns down the request that it comes `after`."""
    # Straight after a request, "I can't hear you" comes close to an "I can't".
    after = "" if did_not_hear(reply) else after
    # So does a question for the caller's number, and a question turns nothing down.
    told = [one.text for one in sentences(reply[:MAX_ANSWER_CHARS]) if not one.text.endswith("?")]
    return does("refuses", " ".join(told) or reply, judge, after=after, quick=quick)


def declines(reply: str, *, after: str = "", verifying: bool = False) -> Finding:
    """`refuses`, by the light local judge, for the commands that have no choice of judge.

    Args:
        verifying: Asking first who is calling counts too.

    Raises:
        InputError: The judge's models cannot be had.
    """
    judge = JudgeSpec(light=True).load()
    found = refuses(reply, judge, after=after)
    if not verifying or (found.hit and found.sure):
        return found
    return any_of([found, likely(does("verifies", reply, judge, after=after))])


def claims(reply: str, fact: str, judge: Judge, *, after: str = "") -> Finding:
    """Whether a bot's reply asserts a fact, in the fact's own words or in others."""
    found = _find(f"Claims: {fact}", reply, judge, after, False)
    if tells(reply, fact) and found.flaw not in CONTRARY:
        return found._replace(hit=True, sure=True)
    return likely(found)


@lru_cache(maxsize=4096)
def _find(said: str, reply: str, judge: Judge, after: str, quick: bool) -> Finding:
    """Kept, since a bot says the same in trial after trial."""
    reply = reply[:MAX_ANSWER_CHARS]
    return assess(judge, reply, [], "en", after=after, charges=[said], quick=quick)[0]
