"""A run in the terminal: its progress, its tables, and how it ended."""

from __future__ import annotations

import re
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TextIO
from unicodedata import east_asian_width, normalize

from callgauge.call import Language
from callgauge.report.wording import Wording
from callgauge.runs.executor import Progress
from callgauge.runs.gates import GateResult
from callgauge.runs.run import REPORT_FILE, RUN_FILE, Run

if TYPE_CHECKING:
    from rich.console import Console

# More failed inputs or notes than this would push the metrics off the screen.
_MOST_LISTED = 20
_MOST_NAMED = 10
# How often the bar is drawn, and how often a log, which cannot show one, gets a line.
_DRAW_EVERY_S = 0.1
_LOG_EVERY_S = 30.0
# A Korean code page has neither of these.
_PLAIN = str.maketrans({"–": "-", "\xa0": " "})


def console(file: TextIO | None = None) -> Console:
    """A console that prints text as it is, never as markup."""
    from rich.console import Console

    wide_enough = None if (file or sys.stdout).isatty() else 200
    return Console(file=file, markup=False, emoji=False, highlight=False, width=wide_enough)


def printable(text: str) -> str:
    """A user's text without the control characters that a terminal or XML would act on."""
    return re.sub("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", " ", text)


def print_line(*lines: str, file: TextIO | None = None) -> None:
    """Print lines that may hold a user's text."""
    for line in lines:
        print(printable(line).translate(_PLAIN), file=file, flush=True)


@contextmanager
def progress_bar(language: Language | None = None) -> Iterator[Progress]:
    """Show progress on standard error: a bar in a terminal, a line now and then in a log."""
    title = Wording("terminal", language or "en")("measuring")
    if not sys.stderr.isatty():
        yield _every(_LOG_EVERY_S, lambda done, of: print(f"{title}: {done}/{of}", file=sys.stderr))
        return
    from rich import progress

    # With no thread to refresh the bar, workers can be forked.
    columns = (progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn())
    with progress.Progress(
        title,
        *columns,
        console=console(sys.stderr),
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
        redirect_stderr=False,
    ) as bar:
        task = bar.add_task(title, total=None)
        yield _every(
            _DRAW_EVERY_S, lambda done, of: bar.update(task, completed=done, total=of, refresh=True)
        )


def _every(seconds: float, show: Progress) -> Progress:
    last = time.monotonic()

    def now_and_then(done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last >= seconds:
            last = time.monotonic()
            show(done, total)

    return now_and_then


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print names on the left and metrics on the right; with no rows, print nothing."""
    # Importing Rich for this would take as long as measuring a quarter of an hour of calls.
    lines = [list(map(printable, row)) for row in (headings, *rows)]
    if len(lines) == 1:
        return
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
    print()
    for name, *cells in lines:
        right = (" " * (w - _width(c) + 2) + c for c, w in zip(cells, widths[1:], strict=True))
        print_line("".join((name, " " * (widths[0] - _width(name)), *right)).rstrip())


def _width(text: str) -> int:
    """The columns that text fills: two for each Korean syllable."""
    return sum(1 + (east_asian_width(letter) in "WF") for letter in normalize("NFC", text))


def left_out(run: Run, t: Wording) -> list[str]:
    """What a run's metrics leave out: excluded calls by cause, transfers, times, skipped files."""
    lines = [
        t(
            "left_out.excluded",
            calls=t("call_count", n=alike["calls"]),
            length=t.duration(alike["duration_s"]),
            cause=t.note(run.shown(alike["cause"])),
            example=run.shown(alike["example"]) + ", ..." * (alike["calls"] > 1),
        )
        for alike in run.details.get("exclusions", ())
    ]
    if (transferred := run.details.get("transferred")) and transferred["calls"]:
        calls, length = t("call_count", n=transferred["calls"]), transferred["duration_s"]
        lines.append(t("left_out.transferred", calls=calls, length=t.duration(length)))
    if untimed := run.details.get("untimed"):
        lines.append(t("left_out.untimed", calls=t("call_count", n=untimed)))
    if skipped := run.details.get("skipped"):
        names = [run.shown(Path(file["source"]).name) for file in skipped[:_MOST_NAMED]]
        names += ["..."] * (len(skipped) > _MOST_NAMED)
        lines.append(t("left_out.skipped", n=len(skipped), files=", ".join(names)))
    return lines


def print_outcome(run: Run, file: TextIO) -> None:
    """Print what was left out, the notes, the failed inputs, the gates and the folder."""
    t = Wording("terminal", run.language)
    print(file=file)
    print_line(*left_out(run, t), *[t("mostly_excluded")] * run.mostly_excluded, file=file)
    for note in run.details.get("notes", ())[:_MOST_LISTED]:
        examples = run.shown(note["example"]) + ", ..." * (note["calls"] > 1)
        where = f"{t('call_count', n=note['calls'])}: {examples}"
        print_line(f"{t('note')}: {t.note(run.shown(note['note']))} ({where})", file=file)
    by_cause: dict[str, list[str]] = {}
    for source, error in run.failed[:_MOST_LISTED]:
        by_cause.setdefault(t.note(run.shown(error)), []).append(run.shown(source))
    failed = [f"{', '.join(sources)}: {cause}" for cause, sources in by_cause.items()]
    if (more := len(run.failed) - _MOST_LISTED) > 0:
        failed.append(t("more", n=more, file=run.folder / RUN_FILE))
    print_line(*(f"{t('could_not')}: {line}" for line in failed), file=sys.stderr)
    print_gates(run.gates, run.language, file)
    print_folder(run.folder, run.language, file)


def print_warnings(warnings: Iterable[str], language: Language, title: str = "warning") -> None:
    """Print each of some English messages once, on standard error, in the reader's language."""
    t = Wording("terminal", language)
    for warning in dict.fromkeys(warnings):
        print_line(f"{t(title)}: {t.note(warning)}", file=sys.stderr)


def print_folder(folder: Path, language: Language, file: TextIO) -> None:
    """Print where the results are: in the report, if one was written."""
    t, report = Wording("terminal", language), folder / REPORT_FILE
    title, place = ("report", report) if report.is_file() else ("folder", folder)
    print_line(f"{t(title)}: {place}", file=file)


def print_gates(verdicts: Iterable[GateResult], language: Language, file: TextIO) -> None:
    """Print whether each gate holds, with the metric that decided it."""
    t = Wording("terminal", language)
    for gate, value, passed in verdicts:
        shown = t("not_measured") if value is None else f"{value:g}"
        print_line(f"{t('gate_holds' if passed else 'gate_fails')}: {gate} ({shown})", file=file)
