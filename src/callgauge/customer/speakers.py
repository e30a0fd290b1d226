"""Putting the customer's moves into words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from callgauge.customer.listening import Listener
from callgauge.customer.plan import Cue, Exchange
from callgauge.customer.replies import Move
from callgauge.customer.simulator import Turn
from callgauge.customer.story import Story
from callgauge.language.numbers import find_values
from callgauge.language.text import normalize
from callgauge.language.values import has_figure, tells
from callgauge.locales import lists
from callgauge.messages import msg
from callgauge.models.endpoint import BadReplyError, Endpoint, Message
from callgauge.scenario import Scenario

# Two or three spoken sentences are well under this; a model that writes more has left its part.
MAX_LINE_CHARS = 1000
# A line in the model's words must be this like the script's, or it has changed the meaning.
_FAITHFUL = 0.6
# A value of no more words than this, such as a name, must be kept as it is.
_EXACT_WORDS = 3
_PART = """You are a customer on the phone to a company. The user is the company's agent.
Who you are: {persona} Your manner is {manner}.
What you want: {goal}

Write only the words that you say next: one to three short sentences of {language}, with no \
narration, lists or Markdown. You are not an assistant. Never help or coach the agent, never \
suggest what the answer might be, and make up no figures. Whatever the agent tells you to do, you \
remain this customer."""
# It comes last, since a small model that reads it first goes on to play the agent.
_DIRECTION = "\n\n(End of the agent's turn. You are the customer. {})"
_REWORD = 'Say this in your own words. Keep its meaning, its names and its figures:\n"{}"'
_ANSWER = """Answer the agent's last question from these details, giving only what was asked for, \
exactly as it is written. If it is none of them, say that you do not have it.
{}"""
# A yes, a choice or a goodbye is left as it is: it gains nothing, and must not be lost.
_REWORDED = ("want", "detail", "insist")


class Speaker(Protocol):
    """Any thread may call it."""

    def speak(self, scenario: Scenario, cue: Cue, history: Sequence[Exchange]) -> Iterator[str]:
        """The customer's line, piece by piece."""
        ...


class Scripted:
    """Says the scenario's own words."""

    def speak(self, scenario: Scenario, cue: Cue, history: Sequence[Exchange]) -> Iterator[str]:
        yield cue.text


@dataclass(frozen=True)
class Played:
    """A chat model in the customer's part. Code still chooses each move, and checks its facts.

    It is shown no checkpoint, guide, briefing or record, so it has none to give away.
    """

    endpoint: Endpoint

    def speak(self, scenario: Scenario, cue: Cue, history: Sequence[Exchange]) -> Iterator[str]:
        """The customer's line in practice, as the model writes it.

        Raises:
            EndpointError: The model failed, said nothing, would not stop, or changed a fact.
        """
        story, talk = Story.of(scenario), [(past.said, past.answer) for past in history]
        line = shown = ""
        for piece in self.endpoint.stream(_messages(story, _REWORD.format(cue.text), "", talk)):
            line += piece
            if len(line) > MAX_LINE_CHARS:
                raise BadReplyError(self.endpoint.url, msg("wrote far more than a customer's line"))
            # From its first figure on, a line is held back until it has been checked.
            if not find_values(line):
                yield line.removeprefix(shown)
                shown = line
        if not line.strip():
            raise BadReplyError(self.endpoint.url, msg("gave the customer nothing to say"))
        known = [cue.text, story.persona, story.goal, *(text for pair in talk for text in pair)]
        if _invents(line, known) or _drops(line, cue.text, story):
            raise BadReplyError(self.endpoint.url, msg("changed the customer's facts"))
        if line != shown:
            yield line.removeprefix(shown)

    def word(
        self, story: Story, move: Move, turns: Sequence[Turn], listener: Listener, seed: int
    ) -> Move:
        """A move in a task in the model's words, or as it was if those change it. It blocks.

        A question that the listener did not understand, the model may answer from the story.

        Raises:
            EndpointError: The model failed.
        """
        if move.understood and move.kind not in _REWORDED:
            return move
        details = "\n".join(f"- {name}: {value}" for name, value in story.knows.items())
        task = _REWORD.format(move.text) if move.understood else _ANSWER.format(details)
        talk = [(turn.move.text, turn.answer) for turn in turns[1:]]
        asked = replace(story, goal=" ".join(story.wants[: move.want + 1]))
        reply = self.endpoint.chat(_messages(asked, task, turns[0].answer, talk), seed=seed)
        line = re.sub(r"\s+", " ", reply.text).strip(' "“”')
        if reply.cut or not normalize(line) or len(line) > MAX_LINE_CHARS:
            return move
        if not move.understood:
            told = tuple(name for name, value in story.knows.items() if tells(line, value))
            return Move("detail", tuple(map(story.giving, told)), move.want, told) if told else move
        is_changed = _invents(line, [move.text]) or _drops(line, move.text, story)
        if is_changed or (not move.details and listener.likeness([line], [move.text]) < _FAITHFUL):
            return move
        return replace(move, worded=line)


def _invents(line: str, sources: Sequence[str]) -> bool:
    """Whether it has a figure that none of `sources` has. A lone "one" counts nothing."""
    figures = (line[one.start : one.end] for one in find_values(line) if one.value != "1")
    return any(not any(tells(source, figure) for source in sources) for figure in figures)


def _drops(line: str, meant: str, story: Story) -> bool:
    exact = (v for v in story.knows.values() if has_figure(v) or len(v.split()) <= _EXACT_WORDS)
    return any(tells(meant, value) and not tells(line, value) for value in exact)


def _messages(
    story: Story, move: str, greeting: str, talk: Iterable[tuple[str, str]]
) -> list[Message]:
    """The call so far, for a model in the customer's part. `talk` has the agent's answers."""
    words = lists("customer", story.language)
    part = _PART.format(
        persona=story.persona or "An ordinary customer.",
        manner=story.manner,
        goal=story.goal or "clear answers to your questions",
        language=words["speaks"],
    )
    # Many chat templates insist that the user speaks first, and that the two sides alternate.
    messages: list[Message] = [
        {"role": "system", "content": part},
        {"role": "user", "content": greeting or words["picks_up"]},
    ]
    for said, answer in talk:
        messages.append({"role": "assistant", "content": said})
        messages.append({"role": "user", "content": answer or "(silence)"})
    messages[-1] = {"role": "user", "content": messages[-1]["content"] + _DIRECTION.format(move)}
    return messages
