"""Markup, JSON and tool calls in speech, as a bot wrote them or a recogniser spells them."""

import re

from callgauge.language.text import compose, normalize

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
_MARK = r"(?:asteri(?:sk|x|ck)s?|backticks?|back ticks?|hashtag|별표|애스터리스크|백틱)"
_BRACKET = r"(?:(?:curly|square|angle) (?:brace|bracket)s?|[중대]괄호)"
_SPELLED = "|".join(
    (
        # A menu or a password may name one mark; Markdown has them in pairs.
        rf"(?<!\w){_MARK} ?{_MARK}|\bhash hash\b|\bbackslash n\b",
        r"\bstar star (?!\d|star|one|two|three|four|five|six|seven|eight|nine|zero)"
        r".{1,80} star star\b",
        r"\basterisk (?!key|button|or |and |sign|symbol)(?:\w+ ){1,8}asterisk\b",
        rf"\b(?:open(?:ing)?|left|clos(?:e|ing)|right) (?:{_BRACKET}|brace)",
        rf"{_BRACKET} ?(?:열고|닫고|quote)",
        r"\bquote colon\b|\bcolon quote\b",
        r"\b(?:tool|function) (?:underscore call|call \w+ underscore)",
        r"\bfunctions dot \w+",
    )
)


def has_markup(text: str) -> bool:
    """Whether `text` holds what was meant for a screen or a program."""
    return bool(re.search(_WRITTEN, compose(text)) or re.search(_SPELLED, normalize(text)))
