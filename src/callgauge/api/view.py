"""The web app in which a team works through its runs."""

import re
from collections.abc import Callable
from contextlib import closing
from os import PathLike
from pathlib import Path

from callgauge.call import Language
from callgauge.errors import NO_SUCH_FILE, InputError, UsageError
from callgauge.messages import msg
from callgauge.runs.run import CALLS_FILE, REPORT_FILE, RUN_FILE
from callgauge.speech.synthesis import VoiceSpec
from callgauge.suites.choices import check_choice
from callgauge.view.app import build_site
from callgauge.view.folders import find_runs
from callgauge.view.index import Index
from callgauge.view.storage import index_file
from callgauge.view.testing import Tests
from callgauge.view.webhook import Webhook
from callgauge.view.workspace import Workspace
from callgauge.web.server import Address, Server

__all__ = ["PORT", "Address", "Server", "view"]

PORT = 8760
TESTS = "callgauge-tests"
_TOKEN = re.compile(r"[\w.~-]{16,}", re.ASCII)


def view(
    *paths: str | PathLike[str],
    address: Address | None = None,
    language: Language | None = None,
    token: str | None = None,
    webhook: str | None = None,
    raw_audio: bool = False,
    tests: str | PathLike[str] = TESTS,
    voice: VoiceSpec | None = None,
    on_ready: Callable[[Server], None] = lambda server: print(server.url),
) -> None:
    """Serve runs until Ctrl-C, or until the server's `should_exit` is set.

    Args:
        paths: Run folders, or folders of them. Runs that come later are taken in.
        language: Of the page, until its reader changes it, and of the webhook's text.
        token: What a visitor must give. Off loopback, one is made up if there is none.
        webhook: An address to post to when a run finishes with a failed gate or a regression.
        raw_audio: Whether recordings are played as they are, personal details and all.
        tests: The folder in which a call is saved as a test for `replay`.
        voice: Who speaks such a test.
        on_ready: Called with the server once the page can be opened at its `url`.

    Raises:
        InputError: There is no run under the paths, or the certificate cannot be used.
        UsageError: The address cannot be listened on, or the token or webhook is misshapen.
    """
    check_choice("language", language, Language, optional=True)
    if token is not None and not _TOKEN.fullmatch(token):
        raise UsageError(msg("a token needs 16 or more letters, digits, hyphens or underscores"))
    notify = Webhook(webhook, language or "en") if webhook else None
    folders = list(dict.fromkeys(map(_folder, paths or ("callgauge-runs",))))
    if not find_runs(folders):
        cause = msg("there is no run in it. Make one first, as with callgauge analyze")
        raise InputError(paths[0] if paths else folders[0], cause)
    saving = Tests(Path(tests), voice or VoiceSpec())
    with index_file(folders) as file, closing(Index(file)) as index:
        site = build_site(Workspace(folders, index, notify), raw_audio, language, token, saving)
        Server(site, address or Address(port=PORT), on_ready).run()


def _folder(named: str | PathLike[str]) -> Path:
    path = Path(named)
    if not path.exists():
        raise InputError(named, NO_SUCH_FILE)
    if path.is_dir():
        return path.resolve()
    if path.name not in (RUN_FILE, CALLS_FILE, REPORT_FILE):
        raise InputError(named, msg("not a run folder. Measure it first, with callgauge analyze"))
    return path.resolve().parent
