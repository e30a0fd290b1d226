"""Replies in every language, since a trainee can change the page's long after a grade is stored."""

from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import BaseModel

from callgauge.language.catalogue import languages, reworded
from callgauge.messages import Message


def with_translations(reply: BaseModel | Mapping[str, Any]) -> dict[str, Any]:
    """A reply's fields, and `translations`: by language, its messages that differ there."""
    texts = list(_messages(reply))
    translations = {
        code: {text: other for text in texts if (other := reworded(text, code)) != text}
        for code in languages()
    }
    fields = reply.model_dump() if isinstance(reply, BaseModel) else reply
    return {**fields, "translations": translations}


def _messages(value: object) -> Iterator[str]:
    if isinstance(value, Message):
        yield value
    elif isinstance(value, BaseModel | Mapping):
        yield from _messages(list(dict(value).values()))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _messages(item)
