"""The console as an ASGI application."""

import mimetypes
from importlib.resources import files
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from pydantic import ValidationError
from starlette.exceptions import HTTPException

from forecue.console.context import Console
from forecue.console.guard import Guard
from forecue.console.invalid_input import in_plain_words
from forecue.console.pages import problem
from forecue.console.routes import ROUTERS
from forecue.errors import ForecueError
from forecue.store.database import DatabaseError

# Windows takes these from its registry, where .js can be plain text, which no browser will run.
_MEDIA_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
    ".wav": "audio/wav",
}


def create_app(console: Console) -> FastAPI:
    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app = FastAPI(openapi_url=None)  # its documentation pages load scripts from a CDN
    app.state.console = console
    app.add_middleware(Guard, access=console.access)
    for router in ROUTERS:
        app.include_router(router)

    @app.get("/static/theme.css")
    def theme() -> Response:
        return Response(
            (files("forecue.reports") / "theme.css").read_bytes(), media_type="text/css"
        )

    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))

    @app.exception_handler(ForecueError)
    def mendable(request: Request, error: ForecueError) -> Response:
        return problem(request, str(error), 503 if isinstance(error, DatabaseError) else 400)

    @app.exception_handler(HTTPException)
    def refused(request: Request, error: HTTPException) -> Response:
        unknown = error.detail == "Not Found"
        message = "There is no such page." if unknown else error.detail
        return problem(request, message, error.status_code)

    @app.exception_handler(RequestValidationError)
    @app.exception_handler(ValidationError)  # of a value that a route made from its fields
    def invalid(request: Request, error: RequestValidationError | ValidationError) -> Response:
        return problem(request, in_plain_words(error.errors()[0]))

    return app
