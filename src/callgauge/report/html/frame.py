"""The frame round every report: one file, with its style and script inside, that asks for nothing.

A page is `templates/PAGE.html` in its command's folder, and extends `frame.html`.
"""

import base64
import hashlib
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from callgauge import __version__
from callgauge.report import summary
from callgauge.report.html import charts
from callgauge.report.wording import SUITES, Wording, clock
from callgauge.runs.run import REPORT_FILE
from callgauge.timing.judge import metrics as turn_metrics

HERE = Path(__file__).parent


def _render(page: str, wording: Wording, /, **context: object) -> str:
    """Fill in `templates/PAGE.html`. All that comes from `context` is escaped."""
    style, script = _static("report.css"), _static("player.js") + _static("layout.js")
    environment = Environment(
        loader=FileSystemLoader([SUITES / wording.report / "templates", HERE / "templates"]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        t=wording, charts=charts, clock=clock, shapes=summary, turn_metrics=turn_metrics
    )
    return environment.get_template(f"{page}.html").render(
        context,
        frame={
            "style": Markup(style),
            "script": Markup(script),
            "policy": _policy(style, script),
            "version": __version__,
        },
    )


def write_page(folder: Path, page: str, wording: Wording, /, **context: object) -> Path:
    """Render a page as the report of the run in `folder`, and return its path."""
    path = folder / REPORT_FILE
    # A file name that is not valid Unicode reaches Python as lone surrogates.
    path.write_bytes(_render(page, wording, **context).encode("utf-8", "replace"))
    return path


def _static(name: str) -> str:
    return (HERE / "static" / name).read_text(encoding="utf-8")


def _policy(style: str, script: str) -> str:
    """Allow this very style and script, audio from beside the page, and nothing else."""
    return (
        f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}; "
        "media-src 'self' file: blob:; connect-src 'self'; img-src data:; base-uri 'none'; "
        "form-action 'none'"
    )


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
