"""The simulated customer, for tasks and for practice. It keeps no state of its own.

It has a `Story`, understands the agent through a `Listener`, and answers from its story in one way
wherever it is. What it does next is a function of the talk so far: `Simulator.next` in a task, and
`next_cue` in practice. `Played` has a chat model put a line in its own words.
"""

from callgauge.customer.listening import Listener, load_listener
from callgauge.customer.plan import Cue, Exchange, next_cue
from callgauge.customer.replies import Move
from callgauge.customer.simulator import Simulator, Turn
from callgauge.customer.speakers import Played, Scripted, Speaker
from callgauge.customer.story import Story

__all__ = [
    "Cue",
    "Exchange",
    "Listener",
    "Move",
    "Played",
    "Scripted",
    "Simulator",
    "Speaker",
    "Story",
    "Turn",
    "load_listener",
    "next_cue",
]
