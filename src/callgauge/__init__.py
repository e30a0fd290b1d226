"""Measure contact-centre conversations on what is said and when it is said.

Each name here is imported on first use, so that `import callgauge` costs nothing.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from callgauge.api.analyze import Settings as Settings
    from callgauge.api.analyze import analyze as analyze
    from callgauge.api.calibrate import calibrate as calibrate
    from callgauge.api.compare import compare as compare
    from callgauge.api.demo import demo as demo
    from callgauge.api.grade import grade as grade
    from callgauge.api.probe import probe as probe
    from callgauge.api.refit import refit as refit
    from callgauge.api.replay import replay as replay
    from callgauge.api.run import run as run
    from callgauge.api.sweep import sweep as sweep
    from callgauge.runs.run import Run as Run

__version__ = "0.3.0"

# ONNX Runtime would otherwise record its use, under a device id, and send that to its maker. It
# reads this as it is imported, by us or by a library of ours, so it is set before any of them.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

_FUNCTIONS = (
    *("analyze", "calibrate", "compare", "demo", "grade"),
    *("probe", "refit", "replay", "run", "sweep"),
)
_HOMES = {name: f"api.{name}" for name in _FUNCTIONS} | {
    "Run": "runs.run",
    "Settings": "api.analyze",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'callgauge' has no attribute {name!r}")
    return getattr(import_module(f"callgauge.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*globals(), *_HOMES]
