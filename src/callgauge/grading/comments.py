"""What a trainee is told about each point: what they said, and why the point matters."""

from callgauge.call import Language
from callgauge.grading.passages import overlap, sentences, text_length
from callgauge.grading.results import CheckpointVerdict
from callgauge.grading.wording import say, without_full_stop
from callgauge.messages import joined
from callgauge.scenario import Checkpoint

# In English letters. Of longer evidence, one sentence is quoted.
_LONGEST_QUOTE = 200


def comment(
    point: Checkpoint, verdict: CheckpointVerdict, answer: str, own: str, language: Language
) -> str:
    """Two or three sentences on a verdict.

    Args:
        own: The judge's comment. It is kept if it is on this answer and has two sentences or more.
    """
    if len(sentences(own)) > 1 and not verdict.earlier:
        return own
    quote = verdict.evidence
    if text_length(quote) > _LONGEST_QUOTE or not (quote or verdict.hit):
        quote = _nearest_sentence(quote or answer, point.content)
    quote = without_full_stop(" ".join(quote.split()))
    outcome = _outcome(verdict) if quote else "kept" if verdict.hit else "unanswered"
    parts = [say(outcome, language, point=without_full_stop(point.content), quote=quote)]
    if point.why:
        parts.append(point.why if point.why[-1] in ".!?" else f"{point.why}.")
    weight = f"{'required' if verdict.required else 'optional'}_{'hit' if verdict.hit else 'miss'}"
    if verdict.wrong:
        parts.append(say("costs", language))
    elif not verdict.sure:
        parts.append(say("close_hit" if verdict.hit else "close_miss", language))
    elif not point.why or weight == "optional_miss":
        parts.append(say(weight, language))
    return joined(" ", parts)


def _outcome(verdict: CheckpointVerdict) -> str:
    if verdict.hit:
        return "earlier" if verdict.earlier else "hit"
    if verdict.flaw == "rude":
        return "insulting"
    # An answer is called wrong only where that is sure, and so costs marks.
    return "absent" if verdict.evidence and not verdict.wrong else verdict.flaw or "absent"


def _nearest_sentence(said: str, point: str) -> str:
    """By spelling, or else the longest. It is never cut short, which could hide what to mask."""
    texts = (one.text for one in sentences(said))
    return max(texts, key=lambda text: (overlap(point, text), len(text)), default="")
