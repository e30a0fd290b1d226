"""Keeping personal numbers out of a trial's record, and out of its recording."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from callgauge.call import SIDES, Call, Side, Span
from callgauge.privacy.conversation import mask_lines, masker
from callgauge.privacy.masking import MASK
from callgauge.runs.run import Record


def whole_turns(silenced: Sequence[Span], began: Sequence[float], call: Call) -> Iterator[Span]:
    """An agent's text is timed only by its start, so its secret may lie anywhere in the turn."""
    for start, end in silenced:
        if any(start <= word.start < end for word in call.agent.words):
            end = next((at for at in began if at >= end), call.duration_s)
        yield Span(start, end)


def private_turns(record: Record, began: Sequence[float]) -> Iterator[Span]:
    """With no timeline to place a number on, the whole of its turn is silenced."""
    texts = mask_lines(_lines(record["turns"], "customer"))
    for place, span in enumerate(pairwise([*began, record["duration_s"]])):
        if MASK in "".join(texts[2 * place : 2 * place + 2]):
            yield Span(*span)


def _lines(turns: Sequence[Record], field: str) -> list[tuple[Side, str]]:
    """The conversation, with `field` as the customer's part."""
    pairs = (zip(SIDES, (turn.get(field) or "", turn["agent"]), strict=True) for turn in turns)
    return [line for pair in pairs for line in pair]


def masked(record: Record) -> Record:
    """The conversation is masked as a whole, since a question shows what its answer is."""
    turns = record["turns"]
    lines = _lines(turns, "customer")
    said = mask_lines(lines)
    heard = mask_lines(_lines(turns, "heard")) if any(turn.get("heard") for turn in turns) else []
    mask = masker(lines, said)

    def masked_data(text: str) -> str:
        """In JSON, digits in quotes are an identifier however few they are."""
        return mask(re.sub(r'(?<=")\d{4,}(?=")', lambda code: MASK * len(code[0]), text))

    for place, turn in enumerate(turns):
        if "spoken" in turn and MASK in said[2 * place]:
            turn["spoken"] = mask_lines([*lines[: 2 * place], ("customer", turn["spoken"])])[-1]
        turn |= {"customer": said[2 * place], "agent": said[2 * place + 1]}
        if turn.get("heard"):
            turn["heard"] = heard[2 * place]
        for tool in turn["tools"]:
            tool |= {part: masked_data(tool[part]) for part in ("arguments", "result")}
    for fault in record["faults"]:
        fault["detail"] = masked_data(fault["detail"])
    return record
