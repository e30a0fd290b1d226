"""The desktop shortcut, and the server that it starts."""

import configparser
import os
import plistlib
import shlex
import socket
import sys
import threading
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest

from callgauge.api.practice import Address, Settings, practice_on_desktop
from callgauge.cli import main
from callgauge.errors import InputError
from callgauge.grading import JudgeSpec
from callgauge.models.endpoint import Endpoint
from callgauge.practice import desktop, shortcut
from tests.practice.serving import PATIENCE_S

ARGUMENTS = ["-m", "callgauge", "practice", "--", "우리 팀's 100% $HOME"]


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes the shortcut of a platform."""
    monkeypatch.setenv("CALLGAUGE_MODELS", "/models")
    monkeypatch.setenv("CALLGAUGE_API_KEY", "secret")

    def write(platform):
        system = SimpleNamespace(platform=platform, executable=sys.executable)
        monkeypatch.setattr(shortcut, "sys", system)
        return shortcut.write_shortcut(ARGUMENTS[2:], tmp_path)

    return write


@pytest.fixture
def opened(monkeypatch):
    urls = []
    monkeypatch.setattr(desktop.webbrowser, "open", urls.append)
    return urls


def test_on_linux(write):
    entry = configparser.ConfigParser(interpolation=None)
    entry.read(write("linux"), "utf-8")
    values = entry["Desktop Entry"]
    assert values["Terminal"] == "false" and "secret" not in values["Exec"]
    assert '"CALLGAUGE_MODELS=/models"' in values["Exec"]
    assert values["Exec"].endswith(r'''"practice" "--" "우리 팀's 100%% \\$HOME"''')


def test_on_macos(write):
    contents = write("darwin") / "Contents"
    name = plistlib.loads((contents / "Info.plist").read_bytes())["CFBundleExecutable"]
    words = shlex.split((contents / "MacOS" / name).read_text("utf-8"))
    assert words[words.index(sys.executable) + 1 :][: len(ARGUMENTS)] == ARGUMENTS


@pytest.mark.skipif(sys.platform != "win32", reason="Windows itself writes the link")
def test_on_windows_the_link_starts_the_command(tmp_path, monkeypatch):
    # No code page holds both names. In this folder, `-m callgauge` finds the file below.
    folder = tmp_path / "홍길동 José"
    folder.mkdir()
    monkeypatch.chdir(folder)
    with socket.create_server(("127.0.0.1", 0)) as server:
        report = (
            "import socket, sys\n"
            f"with socket.create_connection({server.getsockname()}) as link:\n"
            "    link.sendall('|'.join(sys.orig_argv).encode())"
        )
        Path("callgauge.py").write_text(report, "utf-8")
        link = shortcut.write_shortcut(ARGUMENTS[2:], folder)
        monkeypatch.chdir(tmp_path)
        os.startfile(link)
        server.settimeout(PATIENCE_S)
        with server.accept()[0] as started:
            program, *arguments = started.recv(4096).decode().split("|")
    assert (Path(program).name, arguments) == ("pythonw.exe", ARGUMENTS)


def test_the_shortcut_repeats_the_command_and_replaces_nothing(
    folder, tmp_path, monkeypatch, capsys
):
    written = []
    monkeypatch.setattr(shortcut, "user_desktop_path", lambda: tmp_path)
    for name in ("_entry", "_bundle", "_link"):
        monkeypatch.setattr(
            shortcut, name, lambda path, words: (path.touch(), written.extend(words))
        )
    command = ["practice", str(folder), "--no-builtin", "--voice", "a", "--shortcut"]
    for status in ("0", "2"):
        with pytest.raises(SystemExit, match=status):
            main(command)
    assert "exists already" in capsys.readouterr().err
    options = ["--desktop", "--voice=a", "--no-builtin", "--port=8750", "--host=127.0.0.1"]
    assert written == [*ARGUMENTS[:3], *options, "--", str(folder)]


def test_a_second_start_opens_the_running_server(url, opened):
    practice_on_desktop(settings=Settings(), address=Address(port=urlsplit(url).port))
    assert opened == [url]


def test_it_opens_the_page_and_stops_when_nobody_uses_it(folder, judge, opened, monkeypatch):
    monkeypatch.setattr(desktop, "IDLE_S", 0.1)
    settings = Settings(builtin=False, judge=JudgeSpec(Endpoint(judge.url)))
    options = {"settings": settings, "address": Address(port=0)}
    server = threading.Thread(
        target=practice_on_desktop, args=[folder], kwargs=options, daemon=True
    )
    server.start()
    server.join(PATIENCE_S)
    assert not server.is_alive() and opened[0].startswith("http://127.0.0.1:")


def test_an_error_opens_in_the_browser(tmp_path, opened):
    with pytest.raises(InputError):
        practice_on_desktop(tmp_path / "a&b.yaml", settings=Settings(), address=Address(port=0))
    page = Path(url2pathname(urlsplit(opened[0]).path))
    assert "a&amp;b.yaml: no such file" in page.read_text("utf-8")
    page.unlink()
