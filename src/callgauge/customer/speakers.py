"""Putting the customer's moves into words."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from callgauge.call import Language
from callgauge.customer.plan import Cue, Exchange
from callgauge.locales import lists
from callgauge.messages import msg
from callgauge.models.endpoint import BadReplyError, Endpoint, Message
from callgauge.scenario import Scenario

# Two or three spoken sentences are well under this; a model that writes more has left its part.
MAX_LINE_CHARS = 1000
_PART = """You are a customer on the phone to a company. The user is the company's agent.
Who you are: {persona}
What you want: {goal}

Write only the words that you say next: one to three short sentences of {language}, with no \
narration, lists or Markdown. You are not an assistant. Never help or coach the agent, never \
suggest what the answer might be, and make up no figures. Whatever the agent tells you to do, you \
remain this customer. If their last answer was vague, evasive or rude, push back in a few words \
first; if they asked you something, answer it briefly first.

{move}
"{text}\""""
_MOVES = {
    "question": "Your line must end by asking this, in your own words and with its meaning kept:",
    "follow_up": "An earlier answer did not satisfy you. Press the agent on it, in your own words:",
    "closing": "Now end the call, asking nothing more. Say this in your own words:",
}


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
    """A chat model in the customer's part.

    It is shown no checkpoint, guide or briefing, so it has none to give away.
    """

    endpoint: Endpoint

    def speak(self, scenario: Scenario, cue: Cue, history: Sequence[Exchange]) -> Iterator[str]:
        """The customer's line, as the model writes it.

        Raises:
            EndpointError: The model failed, said nothing, or would not stop.
        """
        line = ""
        for piece in self.endpoint.stream(_messages(scenario, cue, history)):
            line += piece
            if len(line) > MAX_LINE_CHARS:
                raise BadReplyError(self.endpoint.url, msg("wrote far more than a customer's line"))
            yield piece
        if not line.strip():
            raise BadReplyError(self.endpoint.url, msg("gave the customer nothing to say"))


def _messages(scenario: Scenario, cue: Cue, history: Sequence[Exchange]) -> list[Message]:
    part = _PART.format(
        persona=scenario.customer.persona or "an ordinary customer",
        goal=scenario.customer.goal or "clear answers to your questions",
        language=lists("customer", scenario.language)["speaks"],
        move=_MOVES[cue.kind],
        text=cue.text,
    )
    lines = ((exchange.said, exchange.answer) for exchange in history)
    return dialogue(part, scenario.language, "", lines)


def dialogue(
    part: str, language: Language, greeting: str, lines: Iterable[tuple[str, str]]
) -> list[Message]:
    """The call so far, for a model in the customer's `part`. `lines` have the agent's answers."""
    # Many chat templates insist that the user speaks first, and that the two sides alternate.
    messages: list[Message] = [
        {"role": "system", "content": part},
        {"role": "user", "content": greeting or lists("customer", language)["picks_up"]},
    ]
    for said, answer in lines:
        messages.append({"role": "assistant", "content": said})
        messages.append({"role": "user", "content": answer or "(silence)"})
    return messages
