"""Help and usage errors in another language than English.

Help needs no marker: `scripts/translate.py` reads it from the commands.
"""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import typer
import typer.core
from typer.main import get_command

from callgauge.language.catalogue import for_terminal, translations
from callgauge.messages import N_, msg

# Typer's own words.
_TYPER_SAYS = (
    *(N_("Arguments"), N_("Options"), N_("Commands"), N_("required"), N_("default: {default}")),
    *(N_("Missing command."), N_("No such command {name!r}."), N_("Show this message and exit.")),
)
_WIDEST_TERM = 30


def helped(command: Any) -> Iterator[Any]:
    """A command, its parameters, and the same of each command under it."""
    yield from (command, *command.params)
    for under in getattr(command, "commands", {}).values():
        yield from helped(under)


def run(app: typer.Typer, words: Sequence[str], language: str, **settings: object) -> None:
    """Run the application as Typer does, and exit."""
    gettext = translations(language).gettext
    command: Any = get_command(app)

    class Context(command.context_class):  # type: ignore[misc]
        formatter_class = _formatter(command.context_class.formatter_class, gettext)

    for part in helped(command):
        part.help, part.context_class = part.help and gettext(part.help), Context
    try:
        with _typer_translated(gettext):
            sys.exit(command.main(words, "callgauge", standalone_mode=False, **settings) or 0)
    except typer.Abort:
        sys.exit(1)
    except Exception as error:
        # Typer's errors are Click's or a copy of them, by its release, so they are known by shape.
        if not hasattr(error, "format_message"):
            raise
        print(_usage_error(error), file=sys.stderr)
        sys.exit(2)


@contextmanager
def _typer_translated(gettext: object) -> Iterator[None]:
    """Typer asks the process's default catalogue, which only the locale could choose."""
    names = vars(typer.core)
    before, names["_"] = names.get("_"), gettext
    try:
        yield
    finally:
        names["_"] = before


def _usage_error(error: Any) -> str:
    kind, context = type(error).__name__, getattr(error, "ctx", None)
    cause: str = error.format_message()
    if kind == "NoArgsIsHelpError":
        return cause
    if parameter := getattr(error, "param", None):
        name = parameter.get_error_hint(context)
        if kind == "MissingParameter":
            cause = msg("{name} is required.", name)
        else:
            cause = msg("Invalid value for {name}: {cause}", name, _wanted(error))
    elif kind == "NoSuchOption":
        cause = msg("There is no option {name!r}.", error.option_name)
        if close := ", ".join(sorted(error.possibilities or ())):
            cause = msg("{cause} Did you mean {close}?", cause, close)
    elif kind == "BadOptionUsage":
        cause = msg("{name!r} is given the wrong number of values.", error.option_name)
    lines = [msg("Error: {cause}", cause)]
    if context:
        hint = msg("Try '{command} -h' for help.", context.command_path)
        lines[:0] = context.get_usage(), hint, ""
    return "\n".join(map(for_terminal, lines))


def _wanted(error: Any) -> str:
    """What a parameter takes, or else Typer's own words on the value."""
    kind = error.param.type
    if choices := getattr(kind, "choices", None):
        return msg("choose from {choices}", ", ".join(map(str, choices)))
    if not kind.name.startswith(("int", "float")):
        return str(error.message)
    number = msg("a whole number") if kind.name.startswith("int") else msg("a number")
    low, high = getattr(kind, "min", None), getattr(kind, "max", None)
    if low is None:
        return msg("give {number}", number)
    if high is None:
        return msg("give {number} of {low} or more", number, low)
    return msg("give {number} from {low} to {high}", number, low, high)


def _formatter(base: Any, gettext: Any) -> Any:
    class Formatter(base):  # type: ignore[misc]
        """Wraps by Rich, because Typer takes every letter to be one column wide."""

        def write_usage(self, prog: str, args: str = "", prefix: str | None = None) -> None:
            line = f"{prog} {args}"
            self.write(for_terminal(msg("Usage: {command}", line)) + "\n")

        def write_text(self, text: str) -> None:
            self._write_wrapped("", text)

        def write_dl(self, rows: Sequence[tuple[str, str]], *_: int) -> None:
            width = min(max(len(term) for term, _ in rows), _WIDEST_TERM) + 2
            for term, text in rows:
                if len(term) > _WIDEST_TERM:
                    self._write_wrapped("", term)
                    term = ""
                self._write_wrapped(term.ljust(width), text and gettext(text))

        def _write_wrapped(self, lead: str, text: str) -> None:
            from rich.console import Console
            from rich.text import Text

            lead = " " * self.current_indent + lead
            for line in Text(text).wrap(Console(), self.width - len(lead)):
                self.write(f"{lead}{line.plain}".rstrip() + "\n")
                lead = " " * len(lead)

    return Formatter
