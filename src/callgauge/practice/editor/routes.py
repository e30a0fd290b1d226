"""The editor's replies to the page."""

import socket
from functools import partial
from ipaddress import ip_address
from pathlib import Path
from threading import Lock
from typing import Annotated, Any

from fastapi import Request, Response
from fastapi.responses import JSONResponse
from pydantic import Base64Bytes, BaseModel, Field

from callgauge.call import Language
from callgauge.errors import InputError
from callgauge.grading import JudgeSpec
from callgauge.practice import jobs
from callgauge.practice.catalogue import described
from callgauge.practice.editor import saving, starts
from callgauge.practice.editor.draft import (
    Draft,
    Opened,
    changed_texts,
    new_text,
    open_file,
    scenario_in,
)
from callgauge.practice.editor.form import Form
from callgauge.practice.library import Library, file_key
from callgauge.practice.messages import MAX_ANSWER_CHARS
from callgauge.practice.service import Service
from callgauge.practice.translation import with_translations
from callgauge.scenario.faults import faults_in
from callgauge.scenario.files import BUILTIN
from callgauge.scenario.sheet import is_sheet, unread_columns
from callgauge.web.guard import RefusalError

# A conversation of over an hour.
MAX_PASTED_CHARS = 100_000
_PROXY_HEADERS = ("forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-real-ip")


class Choice(BaseModel):
    """A scenario to copy, by its id, or else a file to change, by its key."""

    copy_of: str | None = None
    file: str | None = None


class Upload(BaseModel):
    name: str
    content: Base64Bytes


class Pasted(BaseModel):
    text: str
    language: Language


class Trial(BaseModel):
    """An answer to the form's first question."""

    form: Form
    answer: Annotated[str, Field(max_length=MAX_ANSWER_CHARS)]


class Saving(Draft):
    """A draft to save; with `overwrite`, even if its file has changed since it was opened."""

    overwrite: bool = False


class Editor:
    """Each public method is the route `editor/NAME`."""

    def __init__(self, library: Library, judge: JudgeSpec, judging: Service) -> None:
        self._library, self._judge, self._judging = library, judge, judging
        self._saving = Lock()

    def rights(self, request: Request) -> dict[str, Any]:
        """Whether this browser may save, and if so where a new scenario goes."""
        folder = is_own_machine(request) and self._library.folder
        return {"saves": is_own_machine(request), "folder": str(folder) if folder else None}

    def open(self, choice: Choice) -> dict[str, Any]:
        if choice.copy_of is None:
            return _kept_in(open_file(self._path(choice.file)))
        shelf = self._library.refresh()
        if choice.copy_of not in shelf.scenarios:
            raise RefusalError(404, "gone", "this scenario is no longer on offer")
        opened = open_file(shelf.own.get(choice.copy_of) or BUILTIN / f"{choice.copy_of}.yaml")
        return Draft(form=opened.form, source=opened.source).model_dump(mode="json")

    def upload(self, upload: Upload) -> Response:
        with starts.as_file(upload.name, upload.content) as path:
            try:
                # The file may name any guide, and the server's files are not the sender's.
                opened = open_file(path, with_guide=False)
            except InputError as error:
                return faults_reply(error, upload.name)
            unread = unread_columns(path) if is_sheet(path) else []
        draft = Draft(form=opened.form, source=opened.source)
        return JSONResponse({**draft.model_dump(mode="json"), "unread": unread})

    def paste(self, pasted: Pasted) -> dict[str, Any]:
        if len(pasted.text) > MAX_PASTED_CHARS:
            raise RefusalError(413, "too_large", f"over {MAX_PASTED_CHARS} characters")
        form = starts.from_conversation(pasted.text, pasted.language)
        return Draft(form=form).model_dump(mode="json")

    async def grade(self, trial: Trial) -> dict[str, Any]:
        path = Path("trial.yaml")
        scenario = scenario_in(new_text(Draft(form=trial.form), path), path)
        job = partial(
            jobs.grade, self._judge, scenario, scenario.questions[0], trial.answer, "", ()
        )
        return with_translations(await self._judging.run(job))

    def files(self, draft: Draft) -> dict[str, str]:
        """What `save` would write, by file name, to download."""
        if opened := self._unchanged(draft):
            name = opened.path.with_suffix(".yaml") if is_sheet(opened.path) else opened.path
            texts = changed_texts(opened, draft.form, name)
        else:
            path = Path(f"{self._new_name(draft)}.yaml")
            texts = {path: new_text(draft, path)}
        return {path.name: text for path, text in texts.items()}

    def save(self, draft: Saving, request: Request) -> dict[str, Any]:
        """Write the draft, and give it back as it now stands in its file."""
        if not is_own_machine(request):
            raise RefusalError(403, "not_here", "only the server's own machine may save")
        with self._saving:
            path = self._replace(draft) if draft.file else self._add(draft)
            self._library.add(path)
            return _kept_in(open_file(path))

    def _add(self, draft: Draft) -> Path:
        if not (folder := self._library.folder):
            raise RefusalError(403, "not_here", "no folder of scenarios was named")
        path = folder / f"{self._new_name(draft)}.yaml"
        saving.save({path: new_text(draft, path)})
        return path

    def _replace(self, draft: Saving) -> Path:
        opened = self._unchanged(draft, draft.overwrite)
        if not opened:
            raise RefusalError(409, "changed", "the file has changed since it was opened")
        path, sheet = opened.path, opened.path if is_sheet(opened.path) else None
        if sheet:
            taken = [found.stem for found in sheet.parent.glob("*.yaml")]
            path = sheet.with_name(f"{saving.free_name(sheet.stem, taken)}.yaml")
        saving.save(changed_texts(opened, draft.form, path), retired=sheet)
        return path

    def _unchanged(self, draft: Draft, anyway: bool = False) -> Opened | None:
        """The draft's file, unless it has none, or someone else has changed or removed it."""
        try:
            opened = open_file(self._path(draft.file))
        except (InputError, RefusalError):
            if anyway:
                raise
            return None
        return opened if anyway or opened.stamp == draft.stamp else None

    def _new_name(self, draft: Draft) -> str:
        """A name that no scenario has, and no file: a guide of that name would be taken for its."""
        folder = self._library.folder
        taken = [*self._library.refresh().scenarios, *saving.stems_in(BUILTIN)]
        taken += saving.stems_in(folder) if folder else []
        return saving.free_name(saving.file_name(draft.form.title), taken)

    def _path(self, key: str | None) -> Path:
        if path := next((path for path in self._library.paths() if file_key(path) == key), None):
            return path
        raise RefusalError(404, "gone", "this file is no longer there")


def faults_reply(error: InputError, name: str | None = None) -> Response:
    """The refusal of a faulty file or draft. `name` is what its sender calls the file."""
    faults = [described(fault) | ({"file": name} if name else {}) for fault in faults_in(error)]
    return JSONResponse(with_translations({"code": "faults", "faults": faults}), 422)


def _kept_in(opened: Opened) -> dict[str, Any]:
    path = opened.path
    draft = Draft(form=opened.form, source=opened.source, file=file_key(path), stamp=opened.stamp)
    return {
        **draft.model_dump(mode="json"),
        "name": path.name,
        "scenario": str(opened.data.get("id", path.stem)),
        "is_sheet": is_sheet(path),
        "unread": unread_columns(path) if is_sheet(path) else [],
    }


def is_own_machine(request: Request) -> bool:
    """Whether the browser runs on the server's machine.

    A proxy or a tunnel on that machine also connects from it, for others. It shows by its headers,
    or by the name or port that the browser asked for.
    """
    address, port = request.scope["server"]
    peer = request.client.host if request.client else ""
    names = ("localhost", "127.0.0.1", "::1", address, socket.gethostname().lower())
    asked = request.url.port or (443 if request.url.scheme == "https" else 80)
    return (
        bool(peer)
        and (peer == address or ip_address(peer).is_loopback)
        and request.url.hostname in names
        and asked == port
        and not any(header in request.headers for header in _PROXY_HEADERS)
    )
