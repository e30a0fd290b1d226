"""Each language that callgauge knows has a folder in `language/`, named by its ISO 639 code.

A folder holds word lists as `NAME.toml`, the language's own logic as `NAME.py`, and its catalogue.
English has every file that is read here. Another language may leave any of them out.
"""

import re
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

FOLDER = Path(__file__).with_name("language")
_FOUND = {path.name for path in FOLDER.iterdir() if len(path.name) <= 3 and path.name.isalpha()}
LANGUAGES = ("en", *sorted(_FOUND - {"en"}))

if TYPE_CHECKING:
    Language = str
else:
    # Options, settings and stored runs take their choices from this type.
    Language = Literal[(*LANGUAGES[1:], "en")]


@cache
def own_lists(name: str, language: str) -> dict[str, Any]:
    """What one language's `NAME.toml` holds; nothing if it has no such file."""
    import tomllib

    path = FOLDER / language / f"{name}.toml"
    return tomllib.loads(path.read_text("utf-8")) if path.exists() else {}


@cache
def lists(name: str, language: str) -> dict[str, Any]:
    """One language's `NAME.toml`, to speak from. English stands in for what it lacks."""
    return dict(_merge(own_lists(name, "en"), own_lists(name, language), join=False))


@cache
def all_lists(name: str) -> dict[str, Any]:
    """Every language's `NAME.toml`, to listen with. Lists of one name are joined, English first."""
    merged: dict[str, Any] = {}
    for language in LANGUAGES:
        merged = _merge(merged, own_lists(name, language), join=True)
    return merged


@cache
def any_of(name: str, key: str) -> str:
    """Every language's regular expressions at a dotted key of `NAME.toml`, as one group."""
    found: Any = all_lists(name)
    for step in key.split("."):
        found = found[step]
    return f"(?:{'|'.join(found)})"


@cache
def regex(name: str, key: str) -> re.Pattern[str]:
    """`any_of`, compiled when it is first needed."""
    return re.compile(any_of(name, key))


def _merge(first: Any, second: Any, join: bool) -> Any:
    if isinstance(first, dict):
        return first | {key: _merge(first.get(key), value, join) for key, value in second.items()}
    return first + second if join and isinstance(first, list) else second


@cache
def all_logic(name: str) -> tuple[Any, ...]:
    """Each language's module `NAME.py`, where it has one."""
    return tuple(dict.fromkeys(logic(name, language) for language in LANGUAGES))


@cache
def logic(name: str, language: str) -> Any:
    """One language's module `NAME.py`, or else English's."""
    has_own = (FOLDER / language / f"{name}.py").exists()
    return import_module(f"callgauge.language.{language if has_own else 'en'}.{name}")
