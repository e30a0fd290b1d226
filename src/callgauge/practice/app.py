"""The routes and the page, as one ASGI application."""

from pathlib import Path

from fastapi import Request, Response
from fastapi.responses import JSONResponse

from callgauge.errors import CallgaugeError, InputError
from callgauge.language.catalogue import read_strings
from callgauge.practice.editor.routes import Editor, faults_reply
from callgauge.practice.routes import Routes
from callgauge.practice.translation import with_translations
from callgauge.scenario import ScenarioError
from callgauge.web.app import add_page, new_app
from callgauge.web.server import Site

STATIC = Path(__file__).with_name("static")


def build_site(routes: Routes, editor: Editor) -> Site:
    """The application, ready to be served."""
    app = new_app()
    app.add_exception_handler(CallgaugeError, _failed)
    app.add_exception_handler(InputError, _faulty)
    for read in (routes.status, routes.scenarios):
        app.get(f"/api/{read.__name__}")(read)
    for act in (
        routes.customer,
        routes.grade,
        routes.review,
        routes.microphone,
        routes.hear,
        routes.say,
    ):
        app.post(f"/api/{act.__name__}")(act)
    app.get("/api/editor/rights")(editor.rights)
    for edit in (editor.open, editor.upload, editor.paste, editor.grade, editor.files, editor.save):
        app.post(f"/api/editor/{edit.__name__}")(edit)
    add_page(app, STATIC, read_strings(STATIC.with_name("strings.toml")))
    return Site("practice", app, routes.start, routes.close)


def _faulty(request: Request, error: Exception) -> Response:
    """Only the editor's input is a file. A model that cannot be had is such an error too."""
    assert isinstance(error, InputError)
    is_file = isinstance(error, ScenarioError) or request.url.path.endswith(("/open", "/save"))
    return faults_reply(error) if is_file else _failed(request, error)


def _failed(_: Request, error: Exception) -> Response:
    return JSONResponse(with_translations({"code": "failed", "detail": str(error)}), 503)
