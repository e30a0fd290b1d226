"""Text as people and recognisers write it, brought to one form for matching."""

import re
import unicodedata

from callgauge.call import Language
from callgauge.locales import all_lists, any_of

# Recognisers mark sounds as [noise], <unk>, {breath}, (laughs) or *cough*. Round brackets and
# Markdown's stars also hold real words, so only a known sound counts as a tag there.
_SOUND = rf"(?:\w+ )?{any_of('text', 'sound')}\w*"
_TAG = re.compile(
    r"\[[^\[\]]{0,40}\]|<[^<>]{0,40}>|\{[^{}]{0,40}\}" rf"|\({_SOUND}\)|(?<!\*)\*{_SOUND}\*"
)
# What a vendor leaves of a value, in lower case: any tag that names no sound, as [pii] or
# [credit_card_1], or a row of signs. Stars that touch letters are Markdown's, or hide an oath.
_REDACTION = re.compile(
    rf"[\[<{{](?!{_SOUND}|unk|blank|crosstalk|bg|beep|/)[^\[\]<>{{}}]{{2,40}}[\]>}}]"
    r"|(?<![a-z*])(?:[*#•●■○]{3,}|x{4,})(?![a-z*])|(?<!\S)[*#] [*#](?![^\s.,])"
    rf"|{any_of('text', 'redacted')}"
)
_REDACTION_SIGN = re.compile(r"[\[<{*#•●■○]")
_NOT_WORD = re.compile(r"[\W_]+")
_APOSTROPHE = re.compile("['’\u200b\ufeff]")
# The letters that are each a whole syllable, as Hangul's are, for use between brackets.
SYLLABLES = "".join(all_lists("text")["syllables"])
_HANGUL = re.compile(f"[{SYLLABLES}]")
_LATIN_WORD = re.compile("[a-z]+")


def compose(text: str) -> str:
    """Join decomposed Hangul, and turn full-width letters and digits into plain ones."""
    return unicodedata.normalize("NFKC", text)


def strip_tags(text: str) -> str:
    """Lower-case `text` and drop its sound tags, keeping the punctuation."""
    return _TAG.sub(" ", compose(text).lower())


def normalize(text: str) -> str:
    """Lower-case words with single spaces: no tags, punctuation or apostrophes."""
    return _NOT_WORD.sub(" ", _APOSTROPHE.sub("", strip_tags(text))).strip()


def is_redacted(lower: str) -> bool:
    """Whether a vendor has taken a value out of lower-case text."""
    may_be = _REDACTION_SIGN.search(lower) or "xxxx" in lower
    return "redacted" in lower or bool(may_be and _REDACTION.search(lower))


def has_hangul(text: str) -> bool:
    """Whether composed `text` holds a Korean syllable."""
    return _HANGUL.search(text) is not None


def count_hangul(text: str) -> int:
    """How many Korean syllables composed `text` holds."""
    return len(_HANGUL.findall(text))


def detect_language(text: str) -> Language | None:
    """Korean or English, whichever most of `text` is in; None where it holds neither."""
    plain = normalize(text)
    # Korean borrows English names freely and English hardly ever borrows Hangul, so one
    # syllable weighs as much as a whole English word.
    korean, english = count_hangul(plain), len(_LATIN_WORD.findall(plain))
    if not korean and not english:
        return None
    return "ko" if korean >= english else "en"
