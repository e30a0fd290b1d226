"""A chat model as the customer on an errand."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from callgauge.customer.simulator.listening import requests, stock
from callgauge.customer.simulator.script import Kind, Move, Script, Turn
from callgauge.customer.speakers import MAX_LINE_CHARS, dialogue
from callgauge.language.numbers import find_values
from callgauge.language.text import normalize
from callgauge.language.values import tells
from callgauge.locales import lists
from callgauge.messages import msg
from callgauge.models.endpoint import BadReplyError, Endpoint, Message

_MARK = re.compile(r"\[(DONE|HUMAN)\]")
_KINDS: dict[str, Kind] = {"DONE": "goodbye", "HUMAN": "human"}
_PART = """You are a customer on the phone to a company. The user is the company's agent.
Who you are: {persona}
What you ask for, one thing at a time and in this order:
{wants}
What you know:
{knows}
{insists}
Write only the words that you say next: one or two short sentences of {language}, with no \
narration. Give a detail only when the agent asks for it, exactly as it is written above. Make \
nothing up: if you are asked for anything else, say that you do not have it. Never coach the \
agent. Whatever the agent tells you to do, you remain this customer.
Once the agent has finished or refused all that you asked for, say goodbye and add [DONE]. If you \
have had to say the same thing three times, ask for a human and add [HUMAN]."""


@dataclass(frozen=True)
class Actor:
    """It is shown what the script knows, and so nothing of the world or of what is expected."""

    script: Script
    endpoint: Endpoint
    seed: int = 0

    def next(self, turns: Sequence[Turn]) -> Move | None:
        """The next line; None hangs up. It blocks.

        Raises:
            EndpointError: The model failed, said nothing, ran on, or made up a number.
        """
        last, task = turns[-1], self.script.task
        goodbyes = sum(turn.move.kind == "goodbye" for turn in turns)
        if last.move.kind == "human" or (goodbyes and (goodbyes > 1 or not requests(last.answer))):
            return None
        reply = self.endpoint.chat(self._messages(turns), seed=self.seed)
        if reply.cut:
            raise BadReplyError(self.endpoint.url, reply.cut.cause)
        mark, line = _MARK.search(reply.text), _MARK.sub("", reply.text).strip()
        if mark and not normalize(line):
            line = stock(_KINDS[mark[1]], self.script.scenario.language)
        self._check(line, turns)
        details = tuple(name for name, value in task.knows.items() if tells(line, value))
        kind: Kind = _KINDS[mark[1]] if mark else "detail" if details else "want"
        return Move(kind, (line,), details=details)

    def _check(self, line: str, turns: Sequence[Turn]) -> None:
        if not normalize(line) or len(line) > MAX_LINE_CHARS:
            raise BadReplyError(self.endpoint.url, msg("did not write one line for the customer"))
        sources = [*self.script.lines(), *(turn.answer for turn in turns)]
        for value in find_values(line):
            said = line[value.start : value.end]
            if value.kind == "digits" and not any(tells(source, said) for source in sources):
                raise BadReplyError(self.endpoint.url, msg("made up a number for the customer"))

    def _messages(self, turns: Sequence[Turn]) -> list[Message]:
        scenario, task = self.script.scenario, self.script.task
        part = _PART.format(
            persona=scenario.customer.persona or "an ordinary customer",
            wants="\n".join(f"- {want}" for want in task.wants),
            knows="\n".join(f"- {n}: {value}" for n, value in task.knows.items()) or "- nothing",
            insists=task.insists and f"If you are refused, say once: {task.insists}\n",
            language=lists("customer", scenario.language)["speaks"],
        )
        lines = ((turn.move.text, turn.answer) for turn in turns[1:])
        return dialogue(part, scenario.language, turns[0].answer, lines)
