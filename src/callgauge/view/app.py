"""The routes and the page, as one ASGI application."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import Header, Query, Request, Response
from fastapi.responses import StreamingResponse

from callgauge.errors import CallgaugeError, InputError
from callgauge.language.catalogue import read_strings, translate
from callgauge.view import one_call, testing
from callgauge.view.filters import selected
from callgauge.view.overview import Overview
from callgauge.view.review import SAMPLE, Review
from callgauge.view.sound import NoSoundError, Sound, open_sound
from callgauge.view.words import STRINGS, Words
from callgauge.view.workspace import Call, Workspace
from callgauge.web.app import add_page, new_app
from callgauge.web.guard import RefusalError
from callgauge.web.server import Site

STATIC = Path(__file__).with_name("static")
# wavesurfer.js writes a style sheet for each waveform.
_POLICY = "style-src 'self' 'unsafe-inline'"
_RANGE = re.compile(r"bytes=(\d{0,18})-(\d{0,18})")

Size = Annotated[int, Query(ge=1, le=1000)]


class Routes:
    """Each public method is served at `/api/NAME`. Any that lists calls takes `filters`' query."""

    def __init__(
        self, workspace: Workspace, raw_audio: bool, language: str | None, tests: testing.Tests
    ) -> None:
        self._tests = tests
        self._workspace, self._raw_audio, self._language = workspace, raw_audio, language
        self._peaks = lru_cache(32)(self._measure_peaks)

    def status(self) -> Response:
        version = None
        with suppress(RefusalError):
            version = self._workspace.snapshot(0).version
        return _json({"version": version, "language": self._language, "raw": self._raw_audio})

    def runs(self, request: Request) -> Response:
        return _json(self._overview(request).runs())

    def calls(self, request: Request, page: Annotated[int, Query(ge=1)] = 1) -> Response:
        return _json(self._overview(request).calls(page))

    def neighbours(self, request: Request, of_run: str, of_call: str) -> Response:
        return _json(self._overview(request).neighbours(of_run, of_call))

    def review(self, request: Request, size: Size = SAMPLE) -> Response:
        return _json(self._overview(request).review(size))

    def queue(
        self, request: Request, queue: Literal["unsure", "sample"], size: Size = SAMPLE
    ) -> Response:
        return _json(self._overview(request).queue(queue, size))

    def trend(
        self,
        request: Request,
        metric: str = "",
        percentile: Annotated[int, Query(ge=1, le=99)] = 50,
        by: str = "",
        split: str = "",
    ) -> Response:
        return _json(self._overview(request).trend(metric, percentile, by, split))

    def compare(self, request: Request, before: str, after: str) -> Response:
        return _json(self._overview(request).compare(before, after))

    def calibration(self, request: Request) -> Response:
        snapshot = self._workspace.snapshot()
        rows = Review(snapshot, selected(snapshot, request.query_params)).calibration_rows()
        saved_as = {"Content-Disposition": 'attachment; filename="calibration.jsonl"'}
        text = "".join(json.dumps(row) + "\n" for row in rows)
        return Response(text, headers=saved_as, media_type="application/x-ndjson")

    def call(self, run: str, call: str, language: str = "en") -> Response:
        found = self._call(run, call)
        sound: Sound | NoSoundError
        try:
            sound = open_sound(found.opened.run, found.record, self._raw_audio)
        except NoSoundError as error:
            sound = error
        return _json(one_call.whole(found, self._words(found, language), sound))

    def label(self, label: one_call.NewLabel, language: str = "en") -> Response:
        found = self._call(label.run, label.call, label.identity)
        try:
            one_call.store(found, label)
        except InputError as error:
            raise RefusalError(403, "unwritable", translate(str(error), language)) from None
        return _json(one_call.labelled(found, self._words(found, language)))

    def test(self, wanted: testing.Wanted, language: str = "en") -> Response:
        found = self._call(wanted.run, wanted.call, wanted.identity)
        try:
            return _json({"folder": str(self._tests.save(found))})
        except CallgaugeError as error:
            cause = translate(found.opened.run.shown(str(error)), language)
            raise RefusalError(422, "untestable", cause) from None

    def peaks(self, run: str, call: str, identity: str = "") -> Response:
        line = self._call(run, call, identity).row["line"]
        return Response(self._peaks(run, call, line), media_type="application/octet-stream")

    def sound(
        self, run: str, call: str, identity: str = "", range: Annotated[str, Header()] = ""
    ) -> Response:
        sound = self._sound(self._call(run, call, identity))
        start, end, status = 0, sound.size, 200
        headers = {"Accept-Ranges": "bytes"}
        if (asked := _RANGE.fullmatch(range)) and any(asked.groups()):
            first, last = asked.groups()
            start = int(first) if first else max(end - int(last), 0)
            end, status = min(int(last) + 1, end) if first and last else end, 206
            if start >= end:
                return Response(status_code=416, headers={"Content-Range": f"bytes */{sound.size}"})
            headers["Content-Range"] = f"bytes {start}-{end - 1}/{sound.size}"
        headers["Content-Length"] = str(end - start)
        return StreamingResponse(_sent(sound, start, end), status, headers, "audio/wav")

    def _overview(self, request: Request) -> Overview:
        return Overview(self._workspace.snapshot(), request.query_params)

    def _call(self, run: str, call: str, identity: str = "") -> Call:
        return self._workspace.snapshot().call(run, call, identity)

    def _words(self, call: Call, language: str) -> Words:
        return Words(language, {call.opened.name: call.opened})

    def _sound(self, call: Call) -> Sound:
        try:
            return open_sound(call.opened.run, call.record, self._raw_audio)
        except NoSoundError as error:
            raise RefusalError(404, "no_sound", error.why) from None

    def _measure_peaks(self, run: str, call: str, _line: int) -> bytes:
        try:
            return self._sound(self._call(run, call)).peaks()
        except CallgaugeError:
            raise RefusalError(404, "no_sound", "unreadable") from None


def build_site(
    workspace: Workspace,
    raw_audio: bool,
    language: str | None,
    token: str | None,
    tests: testing.Tests,
) -> Site:
    """The application, ready to be served."""
    app, routes = new_app(), Routes(workspace, raw_audio, language, tests)
    for name in vars(Routes):
        if not name.startswith("_"):
            method = "POST" if name in ("label", "test") else "GET"
            app.add_api_route(f"/api/{name}", getattr(routes, name), methods=[method])
    add_page(app, STATIC, read_strings(STRINGS))
    return Site(
        "view", app, workspace.start, workspace.stop, confidential=True, token=token, policy=_POLICY
    )


def _json(reply: dict[str, Any]) -> Response:
    """In ASCII, since a record may hold a file's name that is not Unicode."""
    return Response(json.dumps(reply), media_type="application/json")


def _sent(sound: Sound, start: int, end: int) -> Iterator[bytes]:
    """A recording that fails part-way ends the reply early, and the page says so."""
    with suppress(CallgaugeError):
        yield from sound.read(start, end)
