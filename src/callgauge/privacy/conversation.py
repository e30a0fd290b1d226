"""Masking a conversation that has no times, and whatever quotes it."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from callgauge.call import SIDES, Call, Side, Track, Word
from callgauge.language.text import SYLLABLES, compose
from callgauge.messages import redacted
from callgauge.privacy.masking import MASK, mask_call, mask_label, mask_text
from callgauge.privacy.personal import GROUP_DIGITS

_GROUP = re.compile(rf"\d{{{GROUP_DIGITS},}}")
_PROPER = re.compile(r"\b[A-Z][a-z]{2,}\b")
_KOREAN = re.compile(f"[{SYLLABLES}]{{2,}}")


def mask_lines(lines: Sequence[tuple[Side, str]], bot: bool = False) -> list[str]:
    """Each line without its personal details, in the light of what the other side said."""
    words = [(side, Word(n, n + 1, compose(text))) for n, (side, text) in enumerate(lines)]
    tracks = {side: Track(words=tuple(w for of, w in words if of == side)) for side in SIDES}
    call, _ = mask_call(Call("", 0, tracks["customer"], tracks["agent"], timed=False), bot)
    return [word.text for word in sorted(call.customer.words + call.agent.words)]


def masker(lines: Sequence[tuple[Side, str]], hidden: Sequence[str] = ()) -> Callable[[str], str]:
    """What masks any text about a conversation, though it lacks the words that show a secret.

    A caller that has `mask_lines(lines)` already may give it as `hidden`.
    """
    hide = quote_masker(lines, hidden)
    return lambda text: mask_text(hide(text))


def mask_fault(cause: str, lines: Sequence[tuple[Side, str]]) -> str:
    """An error without what it quotes of a conversation's details. Ports and error codes stay."""
    hidden = mask_lines(lines)
    if hidden == [compose(text) for _, text in lines]:
        return cause
    return redacted(mask_label(cause), quote_masker(lines, hidden))


def quote_masker(
    lines: Sequence[tuple[Side, str]], hidden: Sequence[str] = ()
) -> Callable[[str], str]:
    """As `masker`, but it hides only the details of these lines, whole or in part."""
    secrets: dict[str, str] = {}
    for (_, line), masked in zip(lines, hidden or mask_lines(lines), strict=True):
        pairs = zip(compose(line).split(), masked.split(), strict=True)
        for is_secret, run in groupby(pairs, key=lambda pair: pair[0] != pair[1]):
            if is_secret:
                said, shown = (" ".join(words).strip(".,?!") for words in zip(*run, strict=True))
                secrets[r"\s+".join(map(re.escape, said.split()))] = shown
                groups = set(_GROUP.findall(said)) - set(_GROUP.findall(shown))
                secrets |= {group: MASK * len(group) for group in groups}
                secrets |= dict.fromkeys(set(_PROPER.findall(said)) - set(shown.split()), MASK)
                secrets |= {word: MASK * len(word) for word in _korean_parts(said, shown)}

    def mask(text: str) -> str:
        masked = composed = compose(text)
        for said in sorted(secrets, key=len, reverse=True):
            masked = re.sub(_whole(said), secrets[said].replace("\\", r"\\"), masked)
        return text if masked == composed else masked

    return mask


def _korean_parts(said: str, shown: str) -> Iterator[str]:
    """The hidden syllables of each word, since a name is quoted with another ending or none."""
    for word, masked in zip(said.split(), shown.split(), strict=False):
        if len(word) == len(masked):
            pairs = zip(word, masked, strict=True)
            yield from _KOREAN.findall("".join(a if b == MASK else " " for a, b in pairs))


def _whole(said: str) -> str:
    """A pattern that finds no figures within longer ones, and no name within a longer word."""
    before, after = (r"\d" if edge.isdigit() else "[A-Za-z]" for edge in (said[:1], said[-1:]))
    return rf"(?i)(?<!{before}){said}(?!{after})"
