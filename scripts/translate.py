"""Bring each language's catalogue in step with the English, list what it lacks, and compile it.

    python scripts/translate.py         # after changing any message, help or string
    python scripts/translate.py ja      # also start a catalogue for this language

Fill in the empty `msgstr` lines of `src/callgauge/language/CODE/messages.po`, and run it again.
"""

import re
import sys
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from string import Formatter

from babel.messages import Catalog
from babel.messages.extract import extract
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po
from typer.main import get_command

from callgauge.cli import application
from callgauge.cli.translation import helped
from callgauge.language.catalogue import COMPILED, FOLDER, SINGULAR, read_strings

PACKAGE = FOLDER.parent
SOURCE = "messages.po"
MARKERS = {"msg": None, "N_": None}


def english() -> Catalog:
    """Every message of the code, every line of help, and every string with its key."""
    template = Catalog()
    for text in sorted({*_marked(), *(part.help for part in _help() if part.help)}):
        # One such as "{file}: {cause}" has no words of its own.
        if re.search("[A-Za-z]", re.sub(r"\{.*?\}", "", text)) or "{" not in text:
            template.add(text)
    for key, forms in sorted(set(_keyed())):
        template.add(forms if len(forms) > 1 else forms[0], context=key)
    return template


def _marked() -> Iterator[str]:
    for path in PACKAGE.rglob("*.py"):
        if re.search(rb"\b(msg|N_)\(", code := path.read_bytes()):
            yield from (text for _, text, _, _ in extract("python", BytesIO(code), MARKERS))


def _help():
    return helped(get_command(application(())))


def _keyed() -> Iterator[tuple[str, tuple[str, ...]]]:
    for path in (*PACKAGE.rglob("strings.toml"), *PACKAGE.rglob("strings/*.toml")):
        strings = read_strings(path)
        for key, text in strings.items():
            if key + SINGULAR in strings:
                yield key, (strings[key + SINGULAR], text)
            elif not (key.endswith(SINGULAR) and key.removesuffix(SINGULAR) in strings):
                yield key, (text,)


def read(folder: Path) -> Catalog:
    """A language's catalogue; an empty one if it has none yet."""
    if not (folder / SOURCE).exists():
        return Catalog(folder.name, project="callgauge", header_comment="", fuzzy=False)
    return read_po(BytesIO((folder / SOURCE).read_bytes()), abort_invalid=True)


def forms(text) -> tuple[str, ...]:
    return (text,) if isinstance(text, str) else tuple(text)


def faults(catalogue: Catalog) -> Iterator[str]:
    """Each entry that is not translated, or whose blanks are not those of its English."""
    for entry in list(catalogue)[1:]:
        source, translated = forms(entry.id)[-1], forms(entry.string or "")
        if entry.fuzzy or not all(translated):
            yield f"not translated: {source}"
        elif _blanks(translated[-1]) != _blanks(source) or not all(
            _blanks(form) <= _blanks(source) for form in translated
        ):
            yield f"its blanks differ: {source}"


def _blanks(text: str) -> set[str]:
    try:
        return {name for _, name, _, _ in Formatter().parse(text) if name is not None}
    except ValueError:
        return {text}


def compiled(catalogue: Catalog) -> bytes:
    write_mo(file := BytesIO(), catalogue)
    return file.getvalue()


def update(folder: Path, template: Catalog) -> list[str]:
    """Write a language's two files, and return its faults."""
    catalogue = read(folder)
    catalogue.update(template, no_fuzzy_matching=True, update_creation_date=False)
    for entry in catalogue:
        entry.flags &= {"fuzzy"}  # Babel takes any "%" for a blank.
    folder.mkdir(exist_ok=True)
    with (folder / SOURCE).open("wb") as file:
        write_po(file, catalogue, width=0, ignore_obsolete=True)
    (folder / COMPILED).write_bytes(compiled(catalogue))
    return [f"{folder.name}: {fault}" for fault in faults(catalogue)]


if __name__ == "__main__":
    template = english()
    codes = {*sys.argv[1:], *(path.parent.name for path in FOLDER.glob(f"*/{SOURCE}"))}
    found = [fault for code in sorted(codes) for fault in update(FOLDER / code, template)]
    sys.exit("\n".join(found) or None)
