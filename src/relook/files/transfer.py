"""One HTTP exchange, bounded in size and in total time."""

import os
import socket
import ssl
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

import httpx2

from relook.runtime.background import in_background

SEARCH_SECONDS = 20.0
# Short, so that a host's next address gets its turn.
CONNECT_SECONDS = 4.0

# What a broken network, server or address can raise.
FAILURES = (httpx2.HTTPError, httpx2.InvalidURL, OSError, ValueError, OverflowError)


class Deadline:
    def __init__(self, seconds: float | None = None) -> None:
        self.seconds = SEARCH_SECONDS if seconds is None else seconds
        self._end = time.monotonic() + self.seconds

    @property
    def left(self) -> float:
        return max(0.0, self._end - time.monotonic())

    def extend(self, seconds: float) -> None:
        self._end += seconds


@dataclass(frozen=True, slots=True)
class Reply:
    status: int
    headers: httpx2.Headers
    body: bytes
    charset: str | None
    is_cut: bool


def user_agent() -> str:
    """Name relook in the form that Wikimedia asks for."""
    contact = quote(" ".join(os.environ.get("RELOOK_CONTACT", "").split()), safe=" @:/;,+?=&#%", errors="replace")
    return f"relook/{version('relook')} {f'({contact}) ' if contact else ''}httpx2/{httpx2.__version__}"


def send(
    request: httpx2.Request, deadline: Deadline, max_bytes: int, *, through_proxy: bool, redirects: bool = False
) -> Reply:
    """`max_bytes` counts after decompression, and the rest is left unread."""
    sockets: list[socket.socket] = []

    def note_socket(event: str, details: dict[str, Any]) -> None:
        if event.endswith("connect_tcp.complete"):
            if not deadline.left:
                details["return_value"].close()
                raise TimeoutError
            sockets.append(details["return_value"].get_extra_info("socket").dup())  # TLS takes the original over

    if not deadline.left:
        raise TimeoutError
    timeout = httpx2.Timeout(deadline.left, connect=min(CONNECT_SECONDS, deadline.left))
    request.extensions = {**request.extensions, "trace": note_socket, "timeout": timeout.as_dict()}
    request.headers.setdefault("User-Agent", user_agent())
    request.headers["Accept-Encoding"] = "gzip"
    try:
        # Looking up a name cannot be interrupted, so it is left behind at the deadline.
        return in_background(_exchange, request, max_bytes, through_proxy, redirects).result(deadline.left)
    finally:
        # Timeouts apply to each read, so a server that drips bytes has to be hung up on.
        for connection in sockets:
            with suppress(OSError), connection:
                connection.shutdown(socket.SHUT_RDWR)


def _exchange(request: httpx2.Request, max_bytes: int, through_proxy: bool, redirects: bool) -> Reply:
    with httpx2.Client(verify=_certificates(), trust_env=through_proxy, follow_redirects=redirects) as client:
        response, body = client.send(request, stream=True), bytearray()
        if "," in response.headers.get("Content-Encoding", ""):
            raise httpx2.DecodingError("the reply is compressed more than once")
        for chunk in response.iter_bytes():
            body += chunk
            if len(body) > max_bytes:
                break
        kept = bytes(body[:max_bytes])
        return Reply(response.status_code, response.headers, kept, response.charset_encoding, len(body) > max_bytes)


@cache
def _certificates() -> ssl.SSLContext:
    return httpx2.create_ssl_context()
