"""What a person typed, where YAML's parser gave up. The parser's own words help nobody."""

import re

import yaml

# A line's indentation, its dash, and its key.
_START = r"\s*(?:- +)?(?:[\w-]+: +)?"
# The cause in `faults`, by the look of the line at fault. The first that fits is told.
_SLIPS = {
    "fence": "```",
    "tab": r" *\t|\s*(?:-|[\w-]+:) *\t",
    "dash": r"\s*-[^\s-]",
    "key_space": r"\s*(?:- +)?[a-z_]+(?::[^\s]|：)",
    "after_quote": _START + r"""(?:"[^"]*"|'[^']*') *[^\s#:]""",
    "leading_sign": _START + r"(?:[*&@%`!]|[>|] *\w\S|\[[^\]]*\] *[^\s#])",
    "colon": r"\s*(?:- +)?[\w-]+: +[^\s\"'{\[].*:(?:\s|$)",
}


def syntax_fault(text: str, error: yaml.MarkedYAMLError) -> tuple[int | None, str]:
    """The line to mend, and the name of its cause."""
    context = error.context or ""
    # An unclosed quote or bracket is noticed far below the line at fault.
    unclosed = isinstance(error, yaml.scanner.ScannerError) or "flow" in context
    mark = (unclosed and error.context_mark) or error.problem_mark
    if mark is None:
        return None, "indentation"
    lines = text.split("\n")
    if "escape" in (error.problem or ""):
        return mark.line + 1, "backslash"
    if "single document" in context:
        return mark.line + 1, "second_document"
    number = min(mark.line, len(lines) - 1)
    for kind, pattern in _SLIPS.items():
        if re.match(pattern, lines[number]):
            return number + 1, kind
    # These slips read as the start of a longer text, so the parser stops on a later line.
    for earlier in range(number, -1, -1):
        if re.match(_START + r"""(?:"[^"]*|'[^']*)$""", lines[earlier]):
            return earlier + 1, "open_quote"
    if number and re.match(_SLIPS["key_space"], lines[number - 1]):
        return number, "key_space"
    if "flow" in context:
        return number + 1, "open_bracket"
    return number + 1, "no_key" if "simple key" in context else "indentation"
