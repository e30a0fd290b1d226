"""The command line. It parses arguments, makes one call of `api`, and sets the exit status."""

import os
import pkgutil
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from gettext import GNUTranslations
from importlib import import_module
from typing import Annotated

import typer

from callgauge import __version__
from callgauge.cli import commands, streams
from callgauge.errors import CallgaugeError
from callgauge.language.catalogue import terminal_language, translations, warn
from callgauge.runs.machine import keep_memory

# The status that Typer gives after Ctrl-C.
_INTERRUPTED = 130
_HELP = ["-h", "--help"]


def main(arguments: Sequence[str] | None = None) -> None:
    """Run one command, and exit with its status. Without `arguments`, it is this process's own."""
    # The arrays are small, so more BLAS threads would only slow the start and fight for cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    keep_memory()
    streams.prepare()
    # Windows' shells leave `~` as it is.
    words = [
        os.path.expanduser(word) if word.startswith(("~/", "~\\")) else word  # noqa: PTH111
        for word in (sys.argv[1:] if arguments is None else arguments)
    ]
    language, rest = _language(words)
    # A group of commands has no --language of its own, but its help can be asked for in one.
    words = rest if set(_HELP) & set(rest) else words
    with terminal_language(language):
        _run(words, language, is_own=arguments is None)


def _language(words: list[str]) -> tuple[str, list[str]]:
    """The language of help and errors, by `--language` or else the locale; and the other words."""
    for place, word in enumerate(words):
        if word == "--language":
            return "".join(words[place + 1 : place + 2]), words[:place] + words[place + 2 :]
        if word.startswith("--language="):
            return word.partition("=")[2], words[:place] + words[place + 1 :]
    return _locale().partition("_")[0], words


def _locale() -> str:
    named = next(filter(None, map(os.getenv, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    if sys.platform == "win32" and not named:  # Windows sets none of these.
        from ctypes import windll
        from locale import windows_locale

        return windows_locale.get(windll.kernel32.GetUserDefaultUILanguage(), "")
    return named


def _run(words: list[str], language: str, is_own: bool) -> None:
    try:
        with ExitStack() as stack:
            # Inputs are expanded by `sources`, the same way on every system.
            app, settings = application(words), {"windows_expand_args": False, "obj": stack}
            if isinstance(translations(language), GNUTranslations):
                from callgauge.cli import translation

                translation.run(app, words, language, **settings)
            else:
                app(words, "callgauge", **settings)
    except SystemExit as stop:
        if stop.code == _INTERRUPTED and is_own:
            _abandon_threads()
        raise
    except CallgaugeError as error:
        warn(error)
    except OSError as error:
        cause = (
            f"{error.filename2 or error.filename}: {error.strerror}" if error.filename else error
        )
        warn(cause)
    except Exception as error:
        # Left to Python, the status would be 1, which says that a gate failed.
        sys.__excepthook__(type(error), error, error.__traceback__)
    sys.exit(2)


def _abandon_threads() -> None:
    """Python would wait for them, and one that waits on an endpoint can take minutes."""
    import threading

    if sum(not thread.daemon for thread in threading.enumerate()) > 1:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(_INTERRUPTED)


def application(arguments: Sequence[str]) -> typer.Typer:
    """The application, holding only the command that was named if one was."""
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": _HELP, "max_content_width": 100},
    )
    app.callback()(_root)
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    for name in [name for name in arguments[:1] if name in names] or names:
        command: typer.Typer = import_module(f"{commands.__name__}.{name}").app
        if len(command.registered_commands) == 1 and not command.registered_callback:
            command.registered_commands[0].name = name
            app.registered_commands += command.registered_commands
        else:
            app.add_typer(command, name=name)
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"callgauge {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Measure contact-centre conversations on what is said and when, in Korean and English."""
