"""The report of `analyze`."""

from dataclasses import asdict
from os import PathLike
from pathlib import Path

from callgauge.call import Language
from callgauge.report import AudioChoice
from callgauge.report.html.frame import write_page
from callgauge.report.terminal import left_out
from callgauge.report.wording import Wording
from callgauge.runs.folder import SCORECARD
from callgauge.runs.run import Run
from callgauge.suites.analysis.faults import SLOW_REPLY_S
from callgauge.suites.analysis.page import sections
from callgauge.suites.analysis.page.listening import Listening
from callgauge.suites.analysis.page.outcomes import Outcomes, example_ids
from callgauge.suites.analysis.page.stats import BIN_S, CallStats
from callgauge.timing.human import HUMAN, HUMAN_FLOOR_TAKING_RATE
from callgauge.timing.thresholds import Thresholds

__all__ = ["write"]


def write(
    folder: str | PathLike[str], *, language: Language = "en", audio: AudioChoice = "worst"
) -> Path:
    """Write the report of a finished analysis, with its audio beside it.

    Args:
        folder: The run folder.
        language: The language of the page.
        audio: Whether to encode what the page plays of the worst calls, every call, or none.

    Returns:
        The path of the page.
    """
    run = Run.read(folder)
    wording = Wording("analysis", language)
    card = run.details.get(SCORECARD)
    stats = CallStats(run, example_ids(card) if card else ())
    outcomes = Outcomes(card, stats.records) if card else None
    findings = stats.findings()
    return write_page(
        run.folder,
        "analysis",
        wording,
        run=run,
        stats=stats,
        findings=findings,
        card=card,
        outcomes=outcomes,
        heard=Listening(
            run, stats, findings, wording, audio, outcomes.quoted() if outcomes else ()
        ),
        left_out=left_out(run, wording),
        thresholds=asdict(Thresholds()) | run.settings["thresholds"],
        sections=sections,
        slow_s=SLOW_REPLY_S,
        bin_s=BIN_S,
        human=HUMAN,
        human_floor_taking=HUMAN_FLOOR_TAKING_RATE,
    )
