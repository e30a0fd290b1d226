"""All translation: one gettext catalogue a language, at `CODE/messages.po` beside this file.

English needs none, since it stands in the code and in the `strings.toml` files.
`scripts/translate.py` keeps the catalogues in step with it, and compiles them.
"""

import sys
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path
from typing import Any, cast

from callgauge.locales import FOLDER
from callgauge.messages import Message, msg

COMPILED = "messages.mo"
SINGULAR = "_one"

# Python's callers get English. The command line adds the language that its user reads.
_terminal = ["en"]


class _Worded(Message):
    """A message in some language, which remembers its English template."""

    english: str

    def __new__(cls, template: str, values: Mapping[str, str], english: str) -> "_Worded":
        self = cast(_Worded, super().__new__(cls, template, values))
        self.english = english
        return self

    def __reduce__(self) -> Any:
        return _Worded, (self.template, self.values, self.english)


def languages() -> list[str]:
    """English, and each language that has a catalogue."""
    return ["en", *sorted(path.parent.name for path in FOLDER.glob(f"*/{COMPILED}"))]


@cache
def translations(language: str) -> NullTranslations:
    """A language's catalogue. What it lacks comes back in English."""
    if language == "en" or language not in languages():
        return NullTranslations()
    with (FOLDER / language / COMPILED).open("rb") as file:
        return GNUTranslations(file)


def translate(text: str, language: str) -> str:
    """A message in `language`. Any other text, such as a user's or a library's, stays as it is."""
    if language == "en" or not (text and isinstance(text, Message)):
        return text
    values = {name: translate(value, language) for name, value in text.values.items()}
    return Message(translations(language).gettext(text.template), values)


def worded(template: str, language: str, /, **values: object) -> str:
    """Text that is made in `language`, as a scenario's is. Its values stay in English."""
    translated = translations(language).gettext(template)
    return _Worded(translated, cast(Message, msg(translated, **values)).values, template)


def reworded(text: str, language: str) -> str:
    """As `translate`, but also for text that was `worded` in another language."""
    if not isinstance(text, Message):
        return text
    english = text.english if isinstance(text, _Worded) else text.template
    values = {name: reworded(value, language) for name, value in text.values.items()}
    return Message(english and translations(language).gettext(english), values)


@cache
def read_strings(path: Path) -> dict[str, str]:
    """The English in a file of strings, by dotted key."""
    return dict(_flatten(tomllib.loads(path.read_text("utf-8"))))


def _flatten(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def look_up(strings: Mapping[str, str], key: str, language: str, n: object = None) -> str:
    """The string at `key` in `language`. If there is a `KEY_one`, it has the form for `n`."""
    if key.endswith(SINGULAR) and key.removesuffix(SINGULAR) in strings:
        key, n = key.removesuffix(SINGULAR), 1
    if singular := strings.get(key + SINGULAR):
        count = n if isinstance(n, int) else 1 if n == 1 else 2
        return translations(language).npgettext(key, singular, strings[key], count)
    return translations(language).pgettext(key, strings[key])


@contextmanager
def terminal_language(language: str) -> Iterator[None]:
    """Meanwhile, `for_terminal` and `warn` give this language."""
    _terminal.append(language)
    try:
        yield
    finally:
        _terminal.pop()


def for_terminal(message: object) -> str:
    """A message or an error, in the language of the terminal's reader."""
    return translate(str(message), _terminal[-1])


def warn(message: object) -> None:
    """Print a message or an error on standard error."""
    print(f"callgauge: {for_terminal(message)}", file=sys.stderr)
