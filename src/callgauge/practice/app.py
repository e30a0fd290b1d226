"""The routes and the page, as one ASGI application."""

from pathlib import Path

from fastapi import Request, Response
from fastapi.responses import JSONResponse

from callgauge.errors import CallgaugeError
from callgauge.language.catalogue import read_strings
from callgauge.practice.routes import Routes
from callgauge.practice.translation import with_translations
from callgauge.web.app import add_page, new_app
from callgauge.web.server import Site

STATIC = Path(__file__).with_name("static")


def build_site(routes: Routes) -> Site:
    """The application, ready to be served."""
    app = new_app()
    app.add_exception_handler(CallgaugeError, _failed)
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
    add_page(app, STATIC, read_strings(STATIC.with_name("strings.toml")))
    return Site("practice", app, routes.services["judge"].start, routes.close)


def _failed(_: Request, error: Exception) -> Response:
    return JSONResponse(with_translations({"code": "failed", "detail": str(error)}), 503)
