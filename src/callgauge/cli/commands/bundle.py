"""`callgauge bundle`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from callgauge.cli import options
from callgauge.cli.streams import print_json
from callgauge.language.catalogue import for_terminal, warn
from callgauge.messages import msg

app = typer.Typer()


@app.command()
def bundle(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The bundle to make or add to.")],
    only: Annotated[
        list[str] | None,
        Option(metavar="PART", help="recognizer, judge or voices. Can repeat. Default: all."),
    ] = None,
    recognizers: Annotated[
        list[str] | None,
        Option(
            "--recognizer",
            metavar="MODEL",
            help="A Whisper size or name. Can repeat. Default: small and base.",
        ),
    ] = None,
    language: Annotated[
        Literal["ko", "en"] | None, Option(help="Leave out what only the other language needs.")
    ] = None,
    light: Annotated[
        bool, Option("--light", help="Leave out the large model, for use with --judge light.")
    ] = False,
    check: Annotated[
        bool, Option("--check", help="Gather nothing, and compare the files with their checksums.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Gather every model and voice into a folder, for a machine with no network."""
    from callgauge.api import bundle as api

    if check:
        result = api.check_bundle(folder)
    else:
        result = api.bundle(
            folder,
            only=only or api.PARTS,
            recognizers=recognizers or (),
            language=language,
            light=light,
            told=lambda name: print(
                for_terminal(msg("Gathering {name}", name=name)), file=sys.stderr, flush=True
            ),
        )
    if as_json:
        failed = [{"source": error.source, "error": error.cause} for error in result.failed]
        print_json({"folder": str(result.folder), "models": result.models, "failed": failed})
    else:
        for name, model in result.models.items():
            files, licence = len(model["sha256"]), model["licence"]
            print(
                for_terminal(
                    msg(
                        "{name} (files: {files}); licence: {licence}",
                        name=name,
                        files=files,
                        licence=licence,
                    )
                )
            )
    for error in result.failed:
        warn(error)
    if result.failed:
        raise typer.Exit(2)
    state = msg("Every file matches its checksum") if check else msg("The bundle is ready")
    advice = msg(
        "{state}. To use it, set CALLGAUGE_MODELS to {folder}",
        state=state,
        folder=folder.absolute(),
    )
    print(for_terminal(advice), file=sys.stderr)
