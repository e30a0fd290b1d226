"""A desktop shortcut that starts the practice server with no terminal."""

import os
import plistlib
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from platformdirs import user_desktop_path

from callgauge.errors import InputError, UsageError
from callgauge.messages import msg
from callgauge.web.app import SHARED

NAME = "callgauge practice"
# A desktop does not read the shell's profile. These say where the models are; none is a secret.
_CARRIED = re.compile(r"CALLGAUGE_(CACHE|JUDGE|MODELS|\w+_MODEL)|HF_(HOME|HUB_CACHE|HUB_OFFLINE)")


def write_shortcut(arguments: Sequence[str], desktop: Path | None = None) -> Path:
    """Put a shortcut on the desktop that runs `callgauge ARGUMENTS` in the current folder.

    Raises:
        UsageError: One is there already.
        InputError: It cannot be written.
    """
    suffix, write = {"win32": (".lnk", _link), "darwin": (".app", _bundle)}.get(
        sys.platform, (".desktop", _entry)
    )
    path = (desktop or user_desktop_path()) / f"{NAME}{suffix}"
    if path.exists():
        raise UsageError(msg("{path} exists already; delete or rename it first", path=path))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write(path, ["-m", "callgauge", *arguments])
    except OSError as error:
        raise InputError.unwritable(path, error) from error
    return path


def _command(arguments: Sequence[str]) -> list[str]:
    carried = [f"{name}={value}" for name, value in os.environ.items() if _CARRIED.fullmatch(name)]
    return ["env", *carried, sys.executable, *arguments]


def _entry(path: Path, arguments: Sequence[str]) -> None:
    """A Desktop Entry, for Linux."""

    def quoted(word: str) -> str:
        return '"' + re.sub(r'["`$\\]', r"\\\g<0>", word).replace("%", "%%") + '"'

    values = {
        "Type": "Application",
        "Name": NAME,
        "Exec": " ".join(map(quoted, _command(arguments))),
        "Path": str(Path.cwd()),
        "Icon": str(SHARED / "icon.svg"),
        "Terminal": "false",
    }
    lines = (
        f"{key}={value}".replace("\\", "\\\\").replace("\n", "\\n") for key, value in values.items()
    )
    path.write_text("\n".join(("[Desktop Entry]", *lines, "")), "utf-8")
    path.chmod(0o755)
    # GNOME runs only what is marked so. Where this fails, it offers "Allow Launching".
    if gio := shutil.which("gio"):
        subprocess.run(
            [gio, "set", path, "metadata::trusted", "true"], capture_output=True, check=False
        )


def _bundle(path: Path, arguments: Sequence[str]) -> None:
    """An application that is only a script, for macOS."""
    script = path / "Contents" / "MacOS" / "start"
    script.parent.mkdir(parents=True)
    # It ends at once, since macOS would not start an application again while it runs.
    start = f"nohup {shlex.join(_command(arguments))} >/dev/null 2>&1 &"
    script.write_text(f"#!/bin/sh\ncd {shlex.quote(str(Path.cwd()))}\n{start}\n", "utf-8")
    script.chmod(0o755)
    about = {
        "CFBundleName": NAME,
        "CFBundleIdentifier": "callgauge.practice",
        "CFBundleExecutable": script.name,
        "CFBundlePackageType": "APPL",
        "LSUIElement": True,
        "LSArchitecturePriority": ["arm64", "x86_64"],
    }
    (path / "Contents" / "Info.plist").write_bytes(plistlib.dumps(about))


def _link(path: Path, arguments: Sequence[str]) -> None:
    """A shell link, for Windows, to the Python that opens no console."""
    if sys.platform == "win32":
        from callgauge.practice.windows_link import write_link

        windowless = Path(sys.executable).with_name("pythonw.exe")
        program = str(windowless) if windowless.exists() else sys.executable
        write_link(path, program, subprocess.list2cmdline(arguments), Path.cwd())
