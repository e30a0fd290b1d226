"""Ids for the questions and checkpoints whose author gave them none.

An id is made from the item's words and never from its position, so results and a trainee's history
stay with an item when others are added, removed or moved.
"""

import zlib
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import Any

from callgauge.language.text import compose, normalize

_WORDS = 4
_MAX_CHARS = 24


def made_id(text: str) -> str:
    """The first words of `text` and a checksum of them all: `where-is-my-parcel-3fa2`."""
    words = normalize(compose(text)).split()
    checksum = zlib.crc32("".join(words).encode(errors="replace")) & 0xFFFF
    return f"{'-'.join(words[:_WORDS])[:_MAX_CHARS].rstrip('-')}-{checksum:04x}"


def give_ids(items: list[dict[str, Any]], words: str = "ask") -> None:
    """Give an id to each question and checkpoint that has none. `words` is the key of its text."""
    taken = {item.get("id") for item in items}
    numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(1))
    for item in items:
        if not str(item.get("id", "")).strip():
            made = made_id(str(item.get(words, "")))
            names = (f"{made}-{n}" if n > 1 else made for n in numbers[made])
            item["id"] = next(name for name in names if name not in taken)
            taken.add(item["id"])
        give_ids(item.get("checkpoints", []), "content")
