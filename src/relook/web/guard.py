"""What every request must pass before it reaches a route."""

import secrets
from collections.abc import Collection
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from relook.files.urls import as_address, is_loopback
from relook.web.jobs import Jobs
from relook.web.replies import as_response

MAX_UPLOAD_BYTES = 50 * 1024 * 1024
OPEN_PATHS = ("/", "/docs", "/openapi.json", "/api/health")
# These keep pictures and recordings, so other users of the machine must not reach them.
PAGE_ROUTES = "/app/"
NEEDS_TOKEN = "This server needs its token, as Authorization: Bearer TOKEN."
NEEDS_KEY = "This page needs its key. Open the whole address that relook serve printed."
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def cookie_name(request: Request) -> str:
    """A browser shares cookies between the ports of one host, so each server needs a name of its own."""
    _, port = request.scope.get("server") or ("", 0)
    return f"relook_key_{port}"


def is_key(given: str, key: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), key.encode())


@dataclass(frozen=True)
class Guard:
    app: ASGIApp
    jobs: Jobs
    key: str
    is_shared: bool
    """Whether the key is the operator's token, which every route needs. Otherwise only the page's routes need it."""
    hosts: Collection[str]
    """Names by which the server may be reached, besides loopback."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            _check_size(received)
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        try:
            self._check(Request(scope))
        except HTTPException as refusal:
            return await as_response(refusal)(scope, receive, send_with_headers)
        return await self.app(scope, receive_within_limit, send_with_headers)

    def _check(self, request: Request) -> None:
        headers, path = request.headers, request.scope["path"]
        # A name of someone else's that has been pointed at this machine would let their page read ours.
        if not self._is_ours(headers.get("host", "")):
            raise HTTPException(403, "The Host header is not a name of this server. Start it with --allow-host NAME.")
        origin = headers.get("origin")
        if origin is not None and origin.partition("://")[2].lower() != headers["host"].lower():
            raise HTTPException(403, "Requests from another site's page are refused.")
        if path.startswith(PAGE_ROUTES) or (self.is_shared and not (path in OPEN_PATHS or path.startswith("/static/"))):
            scheme, _, bearer = headers.get("authorization", "").partition(" ")
            given = bearer.strip() if scheme.lower() == "bearer" else request.cookies.get(cookie_name(request), "")
            if not is_key(given, self.key):
                raise HTTPException(401, NEEDS_TOKEN if self.is_shared else NEEDS_KEY, {"WWW-Authenticate": "Bearer"})
        length = headers.get("content-length", "0")
        _check_size(int(length) if length.isdecimal() else 0)
        if request.method == "POST":  # so that an upload is not read only to be turned away
            self.jobs.check_room()

    def _is_ours(self, header: str) -> bool:
        try:
            host = urlsplit(f"//{header}").hostname or ""
        except ValueError:
            return False
        is_allowed = is_loopback(host) or host in self.hosts or (self.is_shared and as_address(host) is not None)
        return is_allowed and "@" not in header


def _check_size(size: int) -> None:
    if size > MAX_UPLOAD_BYTES:
        raise HTTPException(413, f"The upload is over the limit of {MAX_UPLOAD_BYTES >> 20} MB. Send a smaller copy.")
