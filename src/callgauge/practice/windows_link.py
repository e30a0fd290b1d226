"""A `.lnk` file, written by Windows' own shell through COM.

PowerShell's way to do this loses letters outside the system's code page, and many firms block it.
"""

import ctypes
import sys
from contextlib import ExitStack
from pathlib import Path
from uuid import UUID

assert sys.platform == "win32"

_SHELL_LINK, _I_SHELL_LINK_W, _I_PERSIST_FILE = (
    UUID(f"{number:08x}-0000-0000-c000-000000000046").bytes_le
    for number in (0x21401, 0x214F9, 0x10B)
)
_IN_PROCESS = 1
# Each method's place in the table of its interface.
_QUERY_INTERFACE, _RELEASE, _SAVE = 0, 2, 6
_SET_WORKING_DIRECTORY, _SET_ARGUMENTS, _SET_PATH = 9, 11, 20


def write_link(path: Path, program: str, arguments: str, folder: Path) -> None:
    """Write a link that runs `program` in `folder`. Any failure is an `OSError`."""
    ole = ctypes.oledll.ole32
    link, file = ctypes.c_void_p(), ctypes.c_void_p()
    with ExitStack() as undo:
        ole.CoInitialize(None)
        undo.callback(ctypes.windll.ole32.CoUninitialize)
        ole.CoCreateInstance(_SHELL_LINK, None, _IN_PROCESS, _I_SHELL_LINK_W, ctypes.byref(link))
        undo.callback(_call, link, _RELEASE)
        _call(link, _SET_PATH, program)
        _call(link, _SET_ARGUMENTS, arguments)
        _call(link, _SET_WORKING_DIRECTORY, str(folder))
        _call(link, _QUERY_INTERFACE, _I_PERSIST_FILE, ctypes.byref(file))
        undo.callback(_call, file, _RELEASE)
        _call(file, _SAVE, str(path.absolute()), True)


def _call(interface: ctypes.c_void_p, place: int, *arguments: object) -> None:
    method = ctypes.WINFUNCTYPE(ctypes.HRESULT, *[ctypes.c_void_p] * len(arguments))
    method(place, "")(interface, *arguments)
