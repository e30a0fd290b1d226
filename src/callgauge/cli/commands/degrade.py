"""`callgauge degrade`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from callgauge.cli import calling, options
from callgauge.cli.streams import print_json
from callgauge.language.catalogue import for_terminal

app = typer.Typer()


def _list_axes(asked: bool) -> None:
    if not asked:
        return
    from callgauge.degrade import PRESETS, Degradation, all_axes

    for axis in all_axes().values():
        print(f"{axis.name:17}{for_terminal(axis.summary)}: {for_terminal(axis.valid)}")
    print()
    for name in PRESETS:
        print(f"{name:17}{Degradation.parse(name)}")
    raise typer.Exit


@app.command()
def degrade(
    source: Annotated[
        Path, typer.Argument(metavar="IN", help="A recording, or a .txt file of utterances.")
    ],
    target: Annotated[Path, typer.Argument(metavar="OUT", help="The copy to write.")],
    axes: Annotated[
        list[str] | None,
        typer.Option(
            "--with", metavar="AXIS=LEVEL", help="Such as white=10, or a preset. Can repeat."
        ),
    ] = None,
    noise: calling.Noise = None,
    channel: Annotated[
        Literal["all", "left", "right"], typer.Option(help="Which channel to degrade.")
    ] = "all",
    seed: options.Seed = 0,
    language: options.Spoken = None,
    as_json: options.Json = False,
    _list: Annotated[
        bool,
        typer.Option(
            "--list", callback=_list_axes, is_eager=True, help="List the axes and presets."
        ),
    ] = False,
) -> None:
    """Write a copy of a file with noise, a room, a bad line or disfluent wording."""
    from callgauge.api.degrade import degrade as api
    from callgauge.report.terminal import print_line
    from callgauge.report.wording import Wording

    result = api(
        source, target, axes or (), seed=seed, noise=noise, channel=channel, language=language
    )
    if as_json:
        levels, notes = dict(result.degradation.levels), list(result.notes)
        print_json({"output": str(result.path), "with": levels, "seed": seed, "notes": notes})
    t = Wording("terminal", language or "en")
    wrote = t("degraded", file=result.path, levels=result.degradation)
    print_line(wrote, *map(t.note, result.notes), file=sys.stderr)
