"""The routes and the page, as one ASGI application."""

import mimetypes
from collections.abc import Iterable
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles

from callgauge.errors import CallgaugeError
from callgauge.language.catalogue import languages, look_up, read_strings
from callgauge.practice.guard import Guard, RefusalError
from callgauge.practice.routes import Routes

STATIC = Path(__file__).with_name("static")


def build_app(routes: Routes, names: Iterable[str]) -> FastAPI:
    """The application, answering to these host names."""
    # Windows takes types from its registry, where .js is often text/plain, which browsers refuse.
    mimetypes.add_type("text/javascript", ".js")
    # FastAPI would hand requests, and their failures, to any OpenTelemetry set up around it.
    app = FastAPI(
        openapi_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.add_middleware(Guard, names=names)
    app.add_exception_handler(RequestValidationError, _invalid)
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
    app.get("/strings.json")(_strings)
    app.mount("/", StaticFiles(directory=STATIC, html=True))
    return app


def _strings() -> dict[str, dict[str, str]]:
    """The page's words in each language."""
    english = read_strings(STATIC.with_name("strings.toml"))
    return {code: {key: look_up(english, key, code) for key in english} for code in languages()}


def _invalid(_: Request, error: Exception) -> Response:
    assert isinstance(error, RequestValidationError)
    first = error.errors()[0]
    place = ".".join(map(str, first["loc"]))
    return RefusalError(422, "invalid", f"{place}: {first['msg']}").response


def _failed(_: Request, error: Exception) -> Response:
    return RefusalError(503, "failed", str(error)).response
