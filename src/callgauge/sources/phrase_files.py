"""A user's additions to the phrase lists."""

from collections.abc import Iterable, Iterator
from os import PathLike

from callgauge.errors import InputError
from callgauge.language.phrases import Phrases, load_phrases
from callgauge.language.text import normalize
from callgauge.messages import msg
from callgauge.sources.text import parse_toml, read_text

# A phrase file is a few pages; anything larger is some other file.
MAX_CHARACTERS = 1_000_000


def read_phrases(files: Iterable[str | PathLike[str]]) -> Phrases:
    """The built-in lists, extended by TOML files.

    Raises:
        InputError: A file cannot be read, or is not a set of known lists of phrases.
    """
    return load_phrases(*(entry for path in files for entry in _entries(path)))


def _entries(path: str | PathLike[str]) -> Iterator[tuple[str, str]]:
    if len(text := read_text(path)) > MAX_CHARACTERS:
        raise InputError(
            path, msg("a phrase file may hold at most {most:,} characters", MAX_CHARACTERS)
        )
    document = parse_toml(text, path, 'backchannel = ["righto", "gotcha"]')
    known = load_phrases().lists
    for name, phrases in document.items():
        if name not in known:
            raise InputError(
                path, msg("unknown list {name!r}; the lists are {names}", name, ", ".join(known))
            )
        if not isinstance(phrases, list):
            raise InputError(
                path, msg('{name} must be a list, such as {name} = ["...", "..."]', name)
            )
        for phrase in phrases:
            if not isinstance(phrase, str) or not normalize(phrase):
                raise InputError(
                    path, msg("{name} holds {phrase!r}, which is not words in quotes", name, phrase)
                )
            yield name, phrase
