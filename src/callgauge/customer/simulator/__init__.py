"""The simulated customer on a task's errand: what they say next, and how they say it aloud."""

from callgauge.customer.simulator.acting import Actor
from callgauge.customer.simulator.manner import Manner
from callgauge.customer.simulator.script import Move, Script, Turn

__all__ = ["Actor", "Manner", "Move", "Script", "Turn"]
