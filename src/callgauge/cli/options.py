"""The single options that commands share, so that each has one name and one meaning."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Option

from callgauge import locales
from callgauge.cli.streams import json_alone


def gates(example: str) -> Any:
    """`--require`, with an example from the command's own metrics."""
    text = f'Exit with status 1 unless this holds: "{example}". Can repeat.'
    return Option("--require", metavar="GATE", help=text)


def _reserve_output(context: Context, wanted: bool) -> bool:
    """`main` hands every command an `ExitStack`, which lasts as long as the command."""
    if wanted:
        context.obj.enter_context(json_alone())
    return wanted


Json = Annotated[
    bool,
    Option(
        "--json", callback=_reserve_output, help="Print one JSON document instead of the summary."
    ),
]
Junit = Annotated[
    Path | None,
    Option("--junit", metavar="FILE", help="Write what passed and failed as JUnit XML."),
]
Language = Annotated[
    locales.Language | None,
    Option("--language", help="The language spoken, and that of the summary and report."),
]
Spoken = Annotated[locales.Language | None, Option("--language", help="The language spoken.")]
Shown = Annotated[
    locales.Language | None, Option("--language", help="The language of what is printed.")
]
Workers = Annotated[
    int | None,
    Option("--workers", min=1, metavar="N", help="Cores to use. Default: all that are available."),
]
# Every measuring command takes it, even one whose work needs only one core.
UnusedWorkers = Annotated[int | None, Option("--workers", min=1, hidden=True)]
Cluster = Annotated[
    str | None,
    Option(
        "--cluster",
        metavar="ADDRESS",
        help="Use the workers of this Dask scheduler, such as tcp://HOST:8786.",
    ),
]
NoMask = Annotated[
    bool,
    Option(
        "--no-mask", help="Keep personal details in the text, and unscreened speech in the audio."
    ),
]
Seed = Annotated[int, Option("--seed", metavar="N", help="The seed of every random choice.")]
Sample = Annotated[
    int | None,
    Option(min=1, metavar="N", help="Draw so many cases, or so many of each subset, at random."),
]
Conversation = Annotated[
    Path,
    Argument(
        metavar="CONVERSATION",
        help='A recording, a transcript, or a JSON array of {"role", "text"}.',
    ),
]
Side = Annotated[
    str | None,
    Option(
        metavar="SIDE",
        help="The customer's channel, left or right, or their speaker label. Default: left.",
    ),
]
Phrases = Annotated[
    list[Path] | None,
    Option(metavar="FILE", help="A TOML file that extends the phrase lists. Can repeat."),
]
Encoding = Annotated[
    str | None,
    Option(metavar="CODING[:RATE[:CHANNELS]]", help="How .raw and .pcm files are coded."),
]
