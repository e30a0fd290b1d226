"""What a measuring command writes, what it prints, and its exit status."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn, TypeVar

from typer import Exit, Option

from callgauge.cli import options
from callgauge.cli.groups import Group
from callgauge.cli.streams import print_json
from callgauge.report import AudioChoice

if TYPE_CHECKING:
    from callgauge.call import Language
    from callgauge.runs.run import Run
    from callgauge.suites.grading.store import Outcome

Result = TypeVar("Result")

# `--out` of the commands that store nothing without it.
OPTIONAL_OUT = Option(
    "-o", "--out", metavar="DIR", help="Write a run folder. Default: nothing is stored."
)


class Output(Group):
    """The command line's form of `api.options.Options`."""

    out: Annotated[
        Path | None,
        Option(
            "-o",
            "--out",
            metavar="DIR",
            help="The run folder. The same command resumes it, but repeats a finished run against "
            "a live agent, and keeps the earlier one. Default: a new one in callgauge-runs.",
        ),
    ] = None
    as_json: options.Json = False
    require: Annotated[list[str] | None, options.gates("response_latency_ms.p95<1500")] = None
    no_report: Annotated[bool, Option("--no-report", help="Do not write report.html.")] = False
    junit: options.Junit = None

    def call(self, function: Callable[..., Result], language: "Language | None") -> Result:
        """Call a function of `api` with these options, showing its progress."""
        from callgauge.report.terminal import progress_bar

        keywords = vars(self) | {"require": self.require or (), "report": not self.no_report}
        del keywords["as_json"], keywords["no_report"]
        with progress_bar(language) as progress:
            return function(**keywords, progress=progress)

    def finish(self, run: "Run", show: "Callable[[Run], None] | None" = None) -> NoReturn:
        """Print a run's result, and exit with its status.

        Args:
            show: Prints a suite's own summary in place of the general one.
        """
        from callgauge.report.summary import print_summary
        from callgauge.report.terminal import print_outcome

        if self.as_json:
            print_json(run.document())
        else:
            (show or print_summary)(run)
        print_outcome(run, sys.stdout)
        raise Exit(run.exit_status)

    def finish_judged(
        self, outcome: "Outcome", language: "Language", notes: Sequence[str] = ()
    ) -> NoReturn:
        """Print the JSON if it is wanted, then the faults, the gates and the folder; and exit."""
        from callgauge.report.terminal import print_folder, print_gates, print_warnings

        if self.as_json:
            print_json(outcome.document())
        print_warnings((*notes, *outcome.failures), language)
        print_gates(outcome.gates, language, sys.stdout)
        if outcome.folder:
            print_folder(outcome.folder, language, sys.stdout)
        raise Exit(outcome.exit_status)


class AudioOutput(Output):
    audio: Annotated[
        AudioChoice,
        Option(help="Which calls get playable audio beside the report."),
    ] = "worst"


class TableOutput(AudioOutput):
    csv: Annotated[
        Path | None,
        Option(
            "--csv",
            metavar="FILE",
            help="Write a row a call to FILE, and a row an event to NAME-events.csv beside it.",
        ),
    ] = None
    parquet: Annotated[
        Path | None, Option("--parquet", metavar="FILE", help="The same two tables, as Parquet.")
    ] = None
