"""A first draft of a scenario from a real conversation."""

import re
from collections.abc import Sequence

import yaml

from callgauge.call import Language, Side
from callgauge.language.catalogue import worded
from callgauge.language.text import normalize
from callgauge.locales import any_of
from callgauge.messages import N_
from callgauge.privacy.conversation import mask_lines

_ASKS = re.compile(rf"\?|{any_of('scenario', 'asks')}", re.IGNORECASE)
# Fewer letters than this are "네?" or "Sorry?".
_FEWEST_LETTERS = 6
_NOTE = N_("""\
# A draft. Check that no personal detail is left, then write each question's checkpoints:
#   checkpoints:
#     - id: refund
#       label: Refund deadline
#       content: The refund arrives within 3 business days
""")


def customer_questions(lines: Sequence[tuple[Side, str]]) -> dict[str, str]:
    """The customer's questions and requests, each once with the agent's reply. Both are masked."""
    replies: dict[str, list[str]] = {}
    reply: list[str] = []
    for (side, _), masked in zip(lines, mask_lines(lines), strict=True):
        text = " ".join(masked.split())
        if side == "agent":
            reply.append(text)
        elif _ASKS.search(text) and len(normalize(text)) >= _FEWEST_LETTERS:
            reply = replies.setdefault(text, [])
    return {ask: " ".join(said) for ask, said in replies.items()}


def draft_yaml(questions: Sequence[str], language: Language) -> str:
    """A scenario file that lacks only its checkpoints, which are for a person to write."""
    draft = {
        "language": language,
        "title": "",
        "customer": {"persona": "", "goal": ""},
        "questions": [
            {"id": f"q{number}", "ask": ask, "checkpoints": None}
            for number, ask in enumerate(questions, 1)
        ],
    }
    text: str = yaml.safe_dump(draft, allow_unicode=True, sort_keys=False, width=1000)
    return worded(_NOTE, language) + text.replace("  checkpoints: null\n", "  checkpoints:\n")
