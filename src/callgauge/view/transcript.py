"""What was said in a call, as lines, whichever command stored it."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from math import inf
from typing import Any, NamedTuple

from callgauge.call import SIDES, Side
from callgauge.report.html.timeline import timeline
from callgauge.report.screening import is_old, masked_call
from callgauge.runs.run import Record

# The fields that hold each side's words, where a record is of one exchange.
_ASKED = ("customer", "asked", "said", "prompt", "question")
_ANSWERED = ("agent", "answer", "reply", "response")


class Line(NamedTuple):
    """One side's words.

    Attributes:
        turn: Its exchange, in a conversation that is stored by turns.
        heard: What the agent made of the customer's words.
        tools: The tools that the agent called before it said this.
        unspoken: The rest of the agent's text, where it was cut off.
    """

    side: Side
    text: str
    start_s: float | None = None
    end_s: float | None = None
    turn: int | None = None
    heard: str | None = None
    tools: Sequence[dict[str, Any]] = ()
    unspoken: str | None = None


def lines(record: Record, mask: bool) -> list[Line]:
    """The conversation in order, masked as the run is."""
    heard = _heard(record, mask) if "words" in record else []
    if "turns" in record or "words" not in record:
        return list(_placed(list(_exchanges(record.get("turns", [record]))), heard))
    return heard


def _heard(record: Record, mask: bool) -> list[Line]:
    (call, _), events = masked_call(record, mask), record.get("events", ())
    if record.get("timed", True):
        live = any(name in record for name in ("probe", "replay", "turns"))
        return [
            Line(side, text, start, end, unspoken=cut and cut.unspoken)
            for start, end, side, text, cut in timeline(call, (), events=events, live=live).lines
        ]
    words = sorted((word, side) for side in SIDES for word in call.track(side).words)
    turns = groupby(words, key=lambda pair: pair[1])
    return [Line(side, " ".join(word.text for word, _ in turn)) for side, turn in turns]


def all_text(record: Record, mask: bool) -> str:
    """All that a search looks through. It is quicker than `lines`."""
    if "turns" in record or "words" not in record or is_old(record):
        said = lines(record, mask)
        tools = (tool["name"] for line in said for tool in line.tools)
        return "\n".join([*(line.text for line in said), *tools])
    return "\n".join(" ".join([word[2] for word in record["words"][side]]) for side in SIDES)


def _exchanges(turns: Sequence[Record]) -> Iterator[Line]:
    for place, turn in enumerate(turns):
        asked, answered = (
            next((turn[name] for name in names if isinstance(turn.get(name), str)), "")
            for names in (_ASKED, _ANSWERED)
        )
        tools = turn.get("tools") or []
        if isinstance(tools, str):
            tools = [{"name": tools}]
        if asked:
            yield Line("customer", asked, turn.get("start_s"), None, place, turn.get("heard"))
        if answered or tools:
            yield Line("agent", answered, turn.get("start_s"), None, place, tools=tools)


def _placed(said: list[Line], heard: list[Line]) -> Iterator[Line]:
    """A trial stores when each of the customer's turns began. The agent's sound tells the rest."""
    began = [line.start_s for line in said if line.side == "customer"]
    for line in said:
        if line.side == "customer" or line.start_s is None:
            yield line
            continue
        until_s = next((start for start in began if start and start > line.start_s), inf)
        own = [x for x in heard if x.side == "agent" and line.start_s <= (x.start_s or 0) < until_s]
        rest = line._replace(start_s=own[0].start_s if own else None)
        for cut in own:
            if cut.unspoken and cut.unspoken in rest.text:
                before, _, after = rest.text.partition(cut.unspoken)
                yield rest._replace(text=before.strip(), unspoken=cut.unspoken)
                later = (x.start_s for x in own if (x.start_s or 0) > (cut.start_s or 0))
                rest = Line("agent", after.strip(), next(later, None), turn=line.turn)
        if rest.text or rest.tools:
            yield rest
