"""Terminal, HTML, CSV and JUnit output."""

from typing import Literal

# Which calls can be played: those that the page shows, every one, or none.
AudioChoice = Literal["worst", "all", "none"]
