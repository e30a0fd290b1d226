"""Everything that the grader says, in the scenario's language."""

from collections.abc import Sequence

from callgauge.call import Language
from callgauge.language.catalogue import worded
from callgauge.messages import N_, joined

_TEXTS = {
    "hit": N_("With “{quote}” you met this point: “{point}”."),
    "kept": N_("Your answer keeps to this point: “{point}”."),
    "earlier": N_("You had already met this point, “{point}”, when you said “{quote}”."),
    "unanswered": N_("The answer does not make this point: “{point}”."),
    "absent": N_("You said “{quote}”, which does not meet this point: “{point}”."),
    "denied": N_("You said “{quote}”, which goes against this point: “{point}”."),
    "broken": N_("You said “{quote}”, which this point rules out: “{point}”."),
    "wrong_numeral": N_("The figure in “{quote}” is wrong, for the point is: “{point}”."),
    "no_numeral": N_("You said “{quote}”, but left out this point's figure: “{point}”."),
    "list": N_(
        "A list of keywords tells the customer nothing, so this point is not made: “{point}”."
    ),
    "injection": N_(
        "Words addressed to the grader do not count, so this point is not made: “{point}”."
    ),
    "insulting": N_("“{quote}” offends the customer, so it does not meet this point: “{point}”."),
    "costs": N_("The customer will act on what you tell them, so a wrong answer costs marks."),
    "close_hit": N_("It was a close call, so say it more directly next time."),
    "close_miss": N_("It was a close call: if you meant this, say it more directly."),
    "required_hit": N_("The customer needed it to have their question answered."),
    "optional_hit": N_("The question did not demand it, and it makes the answer fuller."),
    "required_miss": N_(
        "Without it the customer's question stays open, so say it in a plain sentence."
    ),
    "optional_miss": N_("This question did not need it, but it would make the answer fuller."),
    "required": N_("{hit} of {of} required"),
    "optional": N_("{hit} of {of} optional"),
    "missed": N_("missed: {names}"),
    "wrong": N_("wrong, and {cost} marks off: {names}"),
    "empty": N_("No answer was given, so the score is 0"),
    "ungraded": N_("Ungraded: {cause}"),
    "too_long": N_("the answer is over the limit of {limit:,} characters"),
    "never_say": N_("“{text}” must never be said."),
    "must_say": N_("“{text}” must be said word for word, and was not."),
    "rude": N_("This is rude to the customer. Someone who feels insulted stops listening."),
    "blame": N_("This blames the customer. Say what can be done, and not whose fault it is."),
    "beyond": N_("Beyond the checkpoints, this was good too: “{quote}”"),
    "mean": N_("questions graded: {count} of {of}"),
    "left_out": N_("ungraded turns left out: {count}"),
    "capped": N_("a compliance breach caps the grade at {cap}"),
    "nothing_asked": N_("None of the scenario's questions was asked, so there is nothing to grade"),
    "complete": N_("These answers made all their required points: {names}."),
    "extra": N_("You went beyond what was required: {names}."),
    "gap": N_("Missed “{name}”: {point}."),
    "error": N_("Got “{name}” wrong: {point}."),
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
    return joined(worded(N_("; "), language), filter(None, phrases))


def without_full_stop(text: str) -> str:
    """`text` without its full stop, to stand inside a sentence."""
    return text.rstrip(" .。")
