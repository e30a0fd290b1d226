"""Markup, JSON and tool calls in speech, as a bot wrote them or a recogniser spells them."""

import re

from callgauge.language.text import compose, normalize
from callgauge.locales import any_of

# Stars that hide digits or part of a name, and a recogniser's [noise] or <unk>, are none of these.
_WRITTEN = "|".join(
    (
        r"(?<![\w*-])(\*\*|__)(?=[^\s*_\d]|\d[^*]*[^\W\d])[^*_]{1,120}(?<=[^\s-])\1(?![*\d])",
        r"```|`[^`\s][^`]{0,60}`",
        r"(?:^|(?<=[.:!?] ))#{1,4} [^\W\d]|(?:^|\s)#{2,3} [^\W\d]\w+:",
        r"\[[^\[\]]{1,80}\]\((?:https?:|www\.|/)",
        r"\|\s*:?-{3,}:?\s*\|",
        r"""\{\s*["']?\w+["']?\s*:\s*["'\d\[{]|"\w+"\s*:\s*["\[{]|\{\{\s*[\w.]+\s*\}\}""",
        r"<\|\w+\|>|</?(?:tool_\w+|function\w*|think\w*)\b|\bfunctions\.\w+|\btool_(?:call|code|use)",
        r"\b[a-z]+(?:_[a-z]+)+\((?:\)|\w+\s*=|[\"'{])",
    )
)


def has_markup(text: str) -> bool:
    """Whether `text` holds what was meant for a screen or a program."""
    return bool(re.search(_WRITTEN, compose(text)) or re.search(_spelled(), normalize(text)))


def _spelled() -> str:
    keys = ("mark", "bracket", "after_bracket", "markup")
    mark, bracket, after, others = (any_of("spoken", key) for key in keys)
    return (
        rf"(?<!\w){mark} ?{mark}|{bracket} ?{after}|{others}"
        rf"|\b(?:open(?:ing)?|left|clos(?:e|ing)|right) (?:{bracket}|brace)"
    )
