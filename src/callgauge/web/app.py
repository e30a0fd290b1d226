"""An ASGI application with a page, to which a web app adds its routes."""

import mimetypes
from collections.abc import Mapping
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles

from callgauge.language.catalogue import languages, look_up
from callgauge.web.guard import RefusalError

SHARED = Path(__file__).with_name("static")


def new_app() -> FastAPI:
    """An application with no routes, which refuses a misshapen request in the guard's way."""
    # FastAPI would hand requests, and their failures, to any OpenTelemetry set up around it.
    app = FastAPI(
        openapi_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.add_exception_handler(RequestValidationError, _invalid)
    return app


def add_page(app: FastAPI, static: Path, english: Mapping[str, str]) -> None:
    """Serve a folder with the shared files in it, and `strings.json`. Add this after the routes."""

    @app.get("/strings.json")
    def strings() -> dict[str, dict[str, str]]:
        return {code: {key: look_up(english, key, code) for key in english} for code in languages()}

    # Windows takes types from its registry, where .js is often text/plain, which browsers refuse.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/", StaticFiles(directory=static, packages=[(__package__, SHARED.name)], html=True))


def _invalid(_: Request, error: Exception) -> Response:
    assert isinstance(error, RequestValidationError)
    first = error.errors()[0]
    place = ".".join(map(str, first["loc"]))
    return RefusalError(422, "invalid", f"{place}: {first['msg']}").response
