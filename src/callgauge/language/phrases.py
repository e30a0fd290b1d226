"""What an utterance does in a call, told from each language's phrase lists."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache

from callgauge.language.text import normalize, strip_tags
from callgauge.locales import all_lists, regex

# Nothing made of stock phrases alone runs longer than this many characters.
_MAX_TILED = 120
# A question is asked at the end of a turn, so only this many last characters are read.
_QUESTION_TAIL = 300
# Kinds of role phrase by which one side must lead before its words prove whose they are.
ROLE_MARGIN = 2

_REPEATED_LETTER = re.compile(r"([a-z])\1+")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")


@dataclass(frozen=True, eq=False)
class Phrases:
    """Phrase lists, and the questions that they answer. Get one from `load_phrases`.

    Attributes:
        extra: A user's own phrases, each after the name of its list.
    """

    extra: tuple[tuple[str, str], ...] = field(default=(), repr=False)

    @cached_property
    def lists(self) -> Mapping[str, tuple[str, ...]]:
        """Each list's phrases, normalised. They are read when first needed."""
        lists = {name: tuple(map(_plain, each)) for name, each in all_lists("phrases").items()}
        for name, phrase in self.extra:
            lists[name] += (_plain(phrase),)
        return lists

    def is_backchannel(self, text: str) -> bool:
        """Whether all of `text` only acknowledges: "yes, yes", "uh-huh"."""
        return _made_of(self, text, "backchannel", ("backchannel_lead",))

    def is_bid(self, text: str) -> bool:
        """Whether `text` asks for the floor: "wait", "no, that's not it"."""
        return self.holds("bid", text) and not self.is_backchannel(text)

    def is_question(self, text: str) -> bool:
        """Whether the agent's words, as they end, ask the customer for an answer."""
        sentences = _SENTENCE_END.split(strip_tags(text[-_QUESTION_TAIL:]).strip())
        while len(sentences) > 1 and _made_of(self, sentences[-1], "courtesy", ()):
            sentences.pop()
        last = sentences[-1]
        if last.rstrip("\"'”’) .!").endswith("?"):
            return True
        return self.holds("question", last) and not self.holds("not_question", last)

    def is_filler(self, text: str) -> bool:
        """Whether all of `text` only buys time: "one moment", "let me check"."""
        return _made_of(self, text, "filler", ("backchannel", "backchannel_lead", "courtesy"))

    def is_goodbye(self, text: str) -> bool:
        """Whether `text` takes leave, or is nothing but thanks."""
        if _made_of(self, text, "closing", ("backchannel", "backchannel_lead", "courtesy")):
            return True
        return self.holds("goodbye", text) and not self.is_question(text)

    def is_hello(self, text: str) -> bool:
        """Whether `text` checks that someone is on the line: "hello?", "are you there?"."""
        return self.holds("hello", text)

    def is_transfer(self, text: str) -> bool:
        """Whether the agent says that it is handing the call over now; an offer is not that."""
        return any(
            self.holds("transfer", sentence) and not self.holds("not_transfer", sentence)
            for sentence in _SENTENCE_END.split(text)
        ) and not self.is_question(text)

    def is_introduction(self, text: str) -> bool:
        """Whether `text` is how someone takes a call: "Dana speaking"."""
        return self.holds("introduction", text) and not (
            self.holds("goodbye", text) or self.holds("not_handed_over", text)
        )

    def is_in_person(self, text: str) -> bool:
        """Whether `text` asks or tells something, as a recorded greeting does not."""
        asks = text.rstrip().endswith("?") and not self.holds("menu", text)
        return asks or self.holds("in_person", text) or self.holds("customer", text)

    def is_notice(self, text: str) -> bool:
        """Whether `text` holds a recorded notice: "this call may be recorded"."""
        return self.holds("notice", text)

    def agent_evidence(self, text: str) -> int:
        """How many different agent's phrases `text` holds, less its customer's phrases."""
        return self.count("agent", text) - self.count("customer", text)

    def sounds_like_agent(self, text: str) -> bool:
        """Whether one side's words over a whole call are clearly those of an agent."""
        return self.agent_evidence(text) >= ROLE_MARGIN

    def count(self, name: str, text: str) -> int:
        """How many different things on the list `name` occur in `text`."""
        return len(set(self.pattern(name).findall(normalize(text)))) if text else 0

    def holds(self, name: str, text: str) -> bool:
        """Whether anything on the list `name` occurs in `text`."""
        # Calls without words ask about no text, and need not wait for the pattern to compile.
        return bool(text) and self.pattern(name).search(_plain(text)) is not None

    def pattern(self, name: str) -> re.Pattern[str]:
        """The list `name` as one regular expression over normalised text."""
        return _compile(self, name)


@cache
def load_phrases(*extra: tuple[str, str]) -> Phrases:
    """The built-in lists, with any more phrases, each given after the name of its list."""
    return Phrases(extra)


@lru_cache(maxsize=4096)
def _plain(text: str) -> str:
    return regex("text", "drawn_out").sub("", normalize(text))


@lru_cache(maxsize=256)
def _compile(phrases: Phrases, name: str) -> re.Pattern[str]:
    literals = sorted(phrases.lists.get(name, ()), key=len, reverse=True)
    english = "|".join(phrase.replace(" ", " ?") for phrase in literals if phrase.isascii())
    # Korean is spaced as the writer pleases, and takes particles without a space.
    korean = [" ?".join(phrase.replace(" ", "")) for phrase in literals if not phrase.isascii()]
    choices = [*all_lists("patterns").get(name, ()), *korean]
    if english:
        choices.append(rf"\b(?:{english})\b")
    return re.compile("|".join(choices) or "(?!)")


def _shorten(plain: str) -> str:
    """Make "mmm" and "mm", or "yeahhh" and "yeah", the same."""
    return _REPEATED_LETTER.sub(lambda run: run[1], plain)


@lru_cache(maxsize=64)
def _tiles(phrases: Phrases, core: str, padding: tuple[str, ...]) -> dict[str, bool | None]:
    """Phrases without their spaces: True for `core`, False for padding, None for a prefix."""
    tiles: dict[str, bool | None] = {}
    for name in (*padding, core):
        for phrase in phrases.lists[name]:
            key = _shorten(phrase).replace(" ", "")
            for length in range(1, len(key)):
                tiles.setdefault(key[:length], None)
            tiles[key] = name == core
    return tiles


@lru_cache(maxsize=4096)
def _made_of(phrases: Phrases, text: str, core: str, padding: tuple[str, ...]) -> bool:
    """Whether `text` is wholly phrases of the lists given, at least one of them from `core`."""
    plain = _plain(text)
    if len(plain) > _MAX_TILED:
        return False
    plain = _shorten(plain)
    tiles = _tiles(phrases, core, padding)
    reached = {0: False}  # where a phrase may start -> whether a core phrase lies before it
    for start in range(len(plain)):
        if start not in reached:
            continue
        key = ""
        for end in range(start + 1, len(plain) + 1):
            if plain[end - 1] == " ":
                continue
            key += plain[end - 1]
            if key not in tiles:
                break
            in_english_word = plain[end - 1 : end + 1].isascii() and plain[end : end + 1].strip()
            if tiles[key] is not None and not in_english_word:
                reached[end] = reached.get(end, False) or reached[start] or bool(tiles[key])
    return reached.get(len(plain), False)
