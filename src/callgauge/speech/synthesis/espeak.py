"""The data of eSpeak, with which Piper pronounces, at a path that eSpeak can read.

eSpeak ends the whole process if it cannot. On Windows it reads only paths in ASCII, which the
folder of a user named 홍길동 or José is not.
"""

import atexit
import os
import shutil
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

from callgauge.errors import InputError
from callgauge.messages import msg

# On Windows the temporary folder is in the user's own. Every user may write to these two.
_COMMON_FOLDERS = ("PROGRAMDATA", "PUBLIC")


@cache
def readable_data(installed: Path) -> Path:
    """The folder itself if eSpeak can read its path, or else a copy that lasts until exit.

    Raises:
        InputError: No copy can be made.
    """
    if str(installed).isascii():
        return installed
    for parent in filter(None, (tempfile.gettempdir(), *map(os.getenv, _COMMON_FOLDERS))):
        with suppress(OSError):
            folder = Path(tempfile.mkdtemp(prefix="callgauge-", dir=parent))
            atexit.register(shutil.rmtree, folder, ignore_errors=True)
            if str(copy := folder / installed.name).isascii():
                return shutil.copytree(installed, copy)
    raise InputError(
        installed,
        msg("Piper cannot read this path. Install callgauge under a path in ASCII letters"),
    )
