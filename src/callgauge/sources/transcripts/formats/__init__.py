"""One importer a file. Each binds `FORMAT` to a `JsonFormat` or a `TextFormat`.

A `JsonFormat` takes `matches(document)` and `read(document)`. `returnzero.py` is a short example.
"""

import pkgutil
from functools import cache
from importlib import import_module

from callgauge.sources.fields import Field
from callgauge.sources.transcripts.model import JsonFormat, TextFormat


def json_format(document: Field) -> JsonFormat | None:
    return next((f for f in _formats() if isinstance(f, JsonFormat) and f.matches(document)), None)


@cache
def text_formats() -> dict[str, TextFormat]:
    """By their suffixes."""
    return {suffix: f for f in _formats() if isinstance(f, TextFormat) for suffix in f.suffixes}


@cache
def _formats() -> list[JsonFormat | TextFormat]:
    found = (module.name for module in pkgutil.iter_modules(__path__))
    return [import_module(f"{__name__}.{name}").FORMAT for name in found]
