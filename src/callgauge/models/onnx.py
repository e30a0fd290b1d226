"""ONNX Runtime, as callgauge runs it: on the CPU, and with its maker told nothing."""

from pathlib import Path
from typing import Any


def runtime() -> Any:
    """The module. On Windows it would otherwise write each use to the system's telemetry."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    return onnxruntime


def session(graph: Path | bytes, threads: int = 1, *, keeps_memory: bool = True) -> Any:
    """A network, by default on one thread: it runs beside workers, or a line that must keep time.

    Args:
        threads: 0 for all cores.
        keeps_memory: Between runs. Of many networks that run in turn, none should.
    """
    onnxruntime = runtime()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_cpu_mem_arena = keeps_memory
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
