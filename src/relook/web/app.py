"""Put the server together."""

import secrets
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import FileResponse, HTMLResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles

from relook import __version__
from relook.text.templates import render
from relook.web.api import api_routes
from relook.web.contents import content_routes
from relook.web.documents import document_routes
from relook.web.extracting import extraction_routes
from relook.web.guard import Guard, cookie_name, is_key
from relook.web.history import History
from relook.web.jobs import Jobs
from relook.web.openai import openai_routes
from relook.web.replies import handle_failures
from relook.web.service import Service
from relook.web.study import study_routes

HERE = Path(__file__).parent


def create_app(
    service: Service, jobs: Jobs, data: Path, token: str | None = None, hosts: Collection[str] = ()
) -> FastAPI:
    """With no token, the page gets a new key, which is left in `app.state.key`."""
    # FastAPI's own docs pages load their scripts from the internet.
    app = FastAPI(title="relook", version=__version__, docs_url=None, redoc_url=None)
    app.state.key = key = token or secrets.token_urlsafe(24)
    app.openapi = partial(_with_key_scheme, app.openapi, is_needed=bool(token))  # type: ignore[method-assign]
    history = History(data / "history")
    app.include_router(api_routes(service, jobs))
    app.include_router(openai_routes(service, jobs))
    app.include_router(document_routes(service, jobs, history, data / "recordings"))
    app.include_router(content_routes(jobs, history))
    app.include_router(extraction_routes(service, jobs, history))
    app.include_router(study_routes(service, jobs, history, data / "recordings"))
    app.mount("/static", StaticFiles(directory=HERE / "static"))

    def admit(request: Request, response: Response) -> None:
        """A cookie carries the key from then on, since a picture's request can have no header."""
        is_secure = request.url.scheme == "https"
        response.set_cookie(cookie_name(request), key, httponly=True, samesite="strict", secure=is_secure)

    @app.get("/", include_in_schema=False)
    async def page(request: Request) -> Response:
        if "key" not in request.query_params:
            return FileResponse(HERE / "static" / "index.html")
        response = RedirectResponse("/", status_code=303)  # so that the key leaves the address bar
        if is_key(request.query_params["key"], key):
            admit(request, response)
        return response

    @app.get("/docs", include_in_schema=False)
    def docs(request: Request) -> HTMLResponse:
        home = str(request.base_url).rstrip("/")
        return HTMLResponse(render(__package__, "docs.html", spec=app.openapi(), home=home))

    @app.put("/app/session", status_code=204, include_in_schema=False)
    async def sign_in(request: Request, response: Response) -> None:
        """Reached only with the key."""
        admit(request, response)

    handle_failures(app)
    app.add_middleware(Guard, jobs=jobs, key=key, is_shared=bool(token), hosts={host.lower() for host in hosts})
    return app


def _with_key_scheme(make_spec: Callable[[], dict[str, Any]], *, is_needed: bool) -> dict[str, Any]:
    """The guard checks the token, so the routes themselves do not declare it."""
    spec, about = make_spec(), "The server's --token. It is needed only if the server was started with one."
    spec["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer", "description": about}}
    return spec | {"security": [{"token": []}] if is_needed else [{}, {"token": []}]}
