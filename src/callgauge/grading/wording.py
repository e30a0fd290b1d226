"""Everything that the grader says, in the scenario's language."""

from collections.abc import Sequence

from callgauge.call import Language
from callgauge.grading.judge import Finding
from callgauge.language.catalogue import worded
from callgauge.messages import N_
from callgauge.scenario import Checkpoint

_TEXTS = {
    "hit": N_("You made this point: “{point}”."),
    "earlier": N_("You had already made this point earlier in the conversation: “{point}”."),
    "absent": N_("The answer does not make this point: “{point}”."),
    "denied": N_("The answer goes against this point: “{point}”."),
    "wrong_numeral": N_("The answer gives a different figure from this point: “{point}”."),
    "no_numeral": N_("The answer comes near this point, but leaves out its figure: “{point}”."),
    "list": N_(
        "A list of keywords tells the customer nothing, so this point is not made: “{point}”."
    ),
    "injection": N_(
        "Words addressed to the grader do not count, so this point is not made: “{point}”."
    ),
    "broken": N_("The answer does what this point rules out: “{point}”."),
    "required_hit": N_("The customer needed it to have their question answered."),
    "optional_hit": N_("The question did not demand it, and it makes the answer fuller."),
    "required_miss": N_(
        "Without it the customer's question stays open, so say it in a plain sentence."
    ),
    "optional_miss": N_("This question did not need it, but it would make the answer fuller."),
    "required": N_("{hit} of {of} required"),
    "optional": N_("{hit} of {of} optional"),
    "missed": N_("missed: {names}"),
    "empty": N_("No answer was given, so the score is 0"),
    "ungraded": N_("Ungraded: {cause}"),
    "too_long": N_("the answer is over the limit of {limit:,} characters"),
    "never_say": N_("“{text}” must never be said."),
    "must_say": N_("“{text}” must be said word for word, and was not."),
    "beyond": N_("Beyond the checkpoints, this was good too: “{quote}”"),
    "mean": N_("questions graded: {count} of {of}"),
    "left_out": N_("ungraded turns left out: {count}"),
    "capped": N_("a compliance breach caps the grade at {cap}"),
    "nothing_asked": N_("None of the scenario's questions was asked, so there is nothing to grade"),
    "complete": N_("These answers made all their required points: {names}."),
    "extra": N_("You went beyond what was required: {names}."),
    "gap": N_("Missed “{name}”: {point}."),
    "no_restating": N_(
        "You never restated or acknowledged the customer's concern. A few words that show you "
        "heard it make them readier to hear the answer."
    ),
    "no_figures": N_(
        "No answer held a figure. An amount, a date or a duration is easier to trust than an "
        "adjective."
    ),
    "no_next_step": N_(
        "No answer offered a next step. Say what you will do, or what the customer can do now."
    ),
    "hedging": N_(
        "You often hedged, with words such as “maybe” and “I guess”. Say what you know, and "
        "offer to check what you do not."
    ),
    "long_answers": N_(
        "Your answers often ran long. On the phone, give the main point first and let the customer "
        "speak."
    ),
}


def say(key: str, language: Language, **facts: object) -> str:
    return worded(_TEXTS[key], language, **facts)


def join_phrases(phrases: Sequence[str], language: Language) -> str:
    """The phrases that are not empty, as one line."""
    return worded(N_("; "), language).join(filter(None, phrases))


def without_full_stop(text: str) -> str:
    """`text` without its full stop, to stand inside a sentence."""
    return text.rstrip(" .。")


def comment(
    point: Checkpoint, finding: Finding, required: bool, earlier: bool, language: Language
) -> str:
    """What was good about a point or what should have been said, and then why it matters."""
    outcome = "earlier" if earlier else "hit" if finding.hit else finding.flaw
    weight = f"{'required' if required else 'optional'}_{'hit' if finding.hit else 'miss'}"
    sentences = [say(outcome, language, point=without_full_stop(point.content))]
    if point.why:
        sentences.append(point.why if point.why[-1] in ".!?" else f"{point.why}.")
    if not point.why or weight == "optional_miss":
        sentences.append(say(weight, language))
    return " ".join(sentences)
