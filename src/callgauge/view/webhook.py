"""Telling an address that the user names of a failed gate or a regression. No call is in it."""

import time
from contextlib import suppress
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from callgauge.errors import CallgaugeError, UsageError
from callgauge.language.catalogue import translate, warn
from callgauge.messages import joined, msg
from callgauge.runs.contents import EARLIER
from callgauge.runs.run import RUN_FILE, Run
from callgauge.view.changes import figures
from callgauge.view.entries import digest
from callgauge.view.workspace import Opened, Snapshot

TIMEOUT_S, RETRY_S = 10, 60
# The row that says since when runs have been watched.
_SINCE = ""


class Webhook:
    """Posts once for each run that finishes badly, from the first time that it watches them.

    Raises:
        UsageError: The address is not one of HTTP or HTTPS.
    """

    def __init__(self, url: str, language: str = "en") -> None:
        host = None
        with suppress(ValueError):
            parts = urlsplit(url)
            if parts.scheme in ("http", "https") and parts.port != 0 and url.isprintable():
                host = parts.hostname
        if not host:
            raise UsageError(msg("--webhook takes an address that begins with https:// or http://"))
        self._url, self._host, self._language = url, host, language
        self._not_before = 0.0

    def __call__(self, snapshot: Snapshot) -> None:
        index, note = snapshot.table.index, "INSERT OR IGNORE INTO announced VALUES (?, ?)"
        with index.open() as db:
            db.execute(note, [_SINCE, time.time()])
            seen = dict(db.execute("SELECT run, time FROM announced"))
        for opened in snapshot.runs.values():
            run = opened.run
            # A run is the same one after it has been moved to `earlier`.
            name = str(digest(ascii((run.started, run.settings, run.summary, run.gates))))
            if run.status != "finished" or name in seen or time.monotonic() < self._not_before:
                continue
            with suppress(FileNotFoundError):
                is_new = (run.folder / RUN_FILE).stat().st_mtime >= seen[_SINCE]
                if is_new and (news := self._news(snapshot, opened)) and not self._post(news):
                    self._not_before = time.monotonic() + RETRY_S
                    continue
                with index.open() as db:
                    db.execute(note, [name, time.time()])

    def _news(self, snapshot: Snapshot, opened: Opened) -> dict[str, Any] | None:
        run, before, worse = opened.run, _baseline(snapshot, opened), {}
        with suppress(CallgaugeError):
            changes = figures(before.run, run).changes if before else {}
            worse = {name: each for name, each in changes.items() if each.verdict == "worse"}
        failed = [gate for gate in run.gates if not gate.passed]
        if not (failed or worse):
            return None
        parts = [msg("the gate {gate} failed", gate=gate.gate) for gate in failed]
        parts += [
            msg("{metric} went from {before:g} to {after:g}", name, each.before, each.after)
            for name, each in worse.items()
        ]
        text = translate(
            joined(": ", ("callgauge", opened.name, joined("; ", parts))), self._language
        )
        return {
            # Slack reads these three characters as its own markup.
            "text": text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"),
            "run": opened.name,
            "command": run.command,
            "failed_gates": [gate._asdict() for gate in failed],
            "compared_with": before and before.name,
            "regressions": [{"metric": name, **each._asdict()} for name, each in worse.items()],
        }

    def _post(self, news: dict[str, Any]) -> bool:
        import httpx2

        try:
            reply = httpx2.post(
                self._url,
                json=news,
                timeout=TIMEOUT_S,
                follow_redirects=False,
                trust_env=not _is_loopback(self._host),
            )
            cause = None if reply.is_success else f"HTTP {reply.status_code}"
        except (httpx2.HTTPError, httpx2.InvalidURL, ValueError) as error:
            cause = type(error).__name__  # Its words may hold the address, which is a secret.
        if cause:
            warn(msg("the webhook at {host} failed ({cause}); trying again", self._host, cause))
        return not cause


def _baseline(snapshot: Snapshot, opened: Opened) -> Opened | None:
    """The last run before it of the same test: what its folder held, or else one beside it."""
    runs = list(snapshot.runs.values())
    alike = [
        other
        for other in runs[: runs.index(opened)]
        if other.run.status == "finished" and _test(other.run) == _test(opened.run)
    ]
    for parent in (opened.run.folder / EARLIER, opened.run.folder.parent):
        if beside := [other for other in alike if other.run.folder.parent == parent]:
            return beside[-1]
    return None


def _test(run: Run) -> tuple[object, ...]:
    return run.command, {name: value for name, value in run.settings.items() if name != "inputs"}


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"
