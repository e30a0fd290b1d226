"""Notes and errors that can be shown in another language.

A message is English text, and is stored, exported and raised as that. It also keeps its template
and values, by which `language.catalogue` translates it where it is shown. An f-string, `+` or
`str.join` would lose them, so put messages together with `msg` or `joined`.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from string import Formatter


class Message(str):
    """A template with its blanks filled in.

    Attributes:
        template: Its key in the catalogue.
        values: The text in each blank, which may be a message itself.
    """

    template: str
    values: Mapping[str, str]

    def __new__(cls, template: str, values: Mapping[str, str]) -> "Message":
        pieces = (text + (values[name] if name else "") for text, name, _, _ in _parsed(template))
        self = super().__new__(cls, "".join(pieces))
        self.template, self.values = template, values
        return self

    def __reduce__(self) -> tuple[type["Message"], tuple[str, Mapping[str, str]]]:
        return Message, (self.template, self.values)

    def __str__(self) -> str:
        # So `str(error)` is still the message that the error was raised with.
        return self


def msg(template: str, /, *in_order: object, **values: object) -> str:
    """Fill in `template` as `str.format` does. Write it in place, so that it can be extracted.

    Its blanks have names, for translators. Give their values by name, or else all in order.
    """
    if in_order:
        names = dict.fromkeys(name for _, name, _, _ in _parsed(template) if name)
        values = dict(zip(names, in_order, strict=True))
    texts = {}
    for _, name, spec, conversion in _parsed(template):
        if name:
            value = repr(values[name]) if conversion else values[name]
            texts[name] = format(value, spec) if spec else str(value)
    return Message(template, texts)


def N_(template: str) -> str:
    """Mark a template for extraction, where it is filled in later. The name is gettext's."""
    return template


def joined(separator: str, parts: Iterable[object]) -> str:
    """As `str.join`, but each part can still be translated."""
    values = {str(number): str(part) for number, part in enumerate(parts)}
    return Message(separator.join(f"{{{name}}}" for name in values), values)


def redacted(text: str, redact: Callable[[str], str]) -> str:
    """`redact(text)`, which stays a message only if its values hide all that its text does."""
    hidden = redact(text[:])
    if hidden == text:
        return text
    if isinstance(text, Message):
        values = {name: redacted(value, redact) for name, value in text.values.items()}
        if (message := Message(text.template, values)) == hidden:
            return message
    return hidden


@lru_cache(1024)
def _parsed(template: str) -> list[tuple[str, str | None, str | None, str | None]]:
    return list(Formatter().parse(template))
