"""`callgauge agent`."""

from contextlib import suppress
from typing import Annotated, Any, Literal

import typer
from typer import Option

from callgauge.cli import models, options
from callgauge.cli.groups import Group, grouped
from callgauge.errors import UsageError
from callgauge.language.catalogue import for_terminal
from callgauge.messages import msg

app = typer.Typer()

_PORT = 8765


def _setting(metavar: str | None, text: str) -> Any:
    return Option(metavar=metavar, help=text)


class Reference(Group):
    """The reference agent's settings, under their own names."""

    endpointing_ms: Annotated[
        int | None, _setting("MS", "The silence that ends the caller's turn. Default: 800.")
    ] = None
    barge_in: Annotated[
        Literal["ignore", "any", "length", "words"] | None,
        _setting(None, "What stops it in mid-speech. Default: words."),
    ] = None
    barge_in_ms: Annotated[
        int | None, _setting("MS", "The speech that stops it, under length. Default: 500.")
    ] = None
    brain_url: Annotated[
        str | None, _setting("URL", "An OpenAI-compatible chat API, in place of its rules.")
    ] = None
    brain_model: Annotated[str | None, _setting("NAME", "That API's model.")] = None
    recordings: Annotated[str | None, _setting("DIR", "Recordings of its lines.")] = None
    log: Annotated[str | None, _setting("FILE", "Append its stage log to this file.")] = None


@app.command()
@grouped
def agent(
    *,
    served: Annotated[
        str | None,
        typer.Argument(
            metavar="[AGENT]", help="python:module:factory, to serve an agent of your own."
        ),
    ] = None,
    wire: Annotated[
        Literal[
            "twilio", "pipecat", "openai", "elevenlabs", "gemini", "vapi", "audiosocket", "sip"
        ],
        Option(help="The protocol to speak."),
    ] = "twilio",
    host: Annotated[
        str,
        Option(metavar="ADDRESS", help="Where to listen. Whoever can reach it can call."),
    ] = "127.0.0.1",
    port: Annotated[
        int, Option(min=0, max=65535, metavar="N", help="0 takes any that is free.")
    ] = _PORT,
    language: options.Spoken = None,
    reference: Reference,
    recognizer: models.Recognizer,
    voice: models.Voice,
) -> None:
    """Serve the reference agent, to be probed or called."""
    from callgauge.api.agent import Settings, serve_agent

    settings = vars(reference) | vars(recognizer) | vars(voice)
    given = {name: value for name, value in settings.items() if value is not None}
    if served and given:
        option = next(iter(given)).replace("_", "-")
        raise UsageError(
            msg("--{option} sets up the reference agent: leave out AGENT, or the option", option)
        )

    def announce(address: str) -> None:
        spoken = f" --language {language}" if language else ""
        quoted = f'"{address}"' if "?" in address else address
        ready = msg("Taking calls at {address}; Ctrl-C stops. In another terminal, try:", address)
        print(f"{for_terminal(ready)}\n\n    callgauge probe {quoted}{spoken}", flush=True)

    with suppress(KeyboardInterrupt):
        serve_agent(
            served or Settings(**given),
            wire=wire,
            host=host,
            port=port,
            language=language or "en",
            on_ready=announce,
        )
