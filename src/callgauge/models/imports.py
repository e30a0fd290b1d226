"""The user's own code, named as `python:module:name`."""

import pkgutil
import sys
from pathlib import Path
from typing import Any

from callgauge.messages import msg

PREFIX = "python:"


def import_object(address: str) -> Any:
    """What `python:module:name` names. Raises whatever importing the module does."""
    module, _, name = address.partition(":")[2].rpartition(":")
    if not module or not name:
        raise ValueError(msg("write it as python:module:name"))
    # An installed command, unlike `python -m`, does not look in the working directory.
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    return pkgutil.resolve_name(f"{module}:{name}")
