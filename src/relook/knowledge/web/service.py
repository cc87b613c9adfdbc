"""Call a JSON service at an address that the user chose, and say in one line why it failed."""

import math
import os
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import TypeVar

import httpx2
from pydantic import BaseModel, ValidationError

from relook.errors import InputError, RelookError
from relook.files.transfer import FAILURES, Deadline, Reply, send
from relook.files.urls import as_address
from relook.settings import key_in

Shape = TypeVar("Shape", bound=BaseModel)

# The largest Wikidata items and Wikipedia articles are a few megabytes.
MAX_REPLY_BYTES = 16 * 1024 * 1024
MAX_ATTEMPTS = 3
FIRST_PAUSE_SECONDS = 0.5
MAX_CAUSE_CHARACTERS = 200

_PASSING = (429, 500, 502, 503, 504)
_NOT_FOUND = ("missingtitle", "invalidtitle", "pagecannotexist")


class NotFoundError(RelookError):
    """MediaWiki has no page of that name."""


class Fault(BaseModel):
    """Google's error has a message, Brave's a detail, and MediaWiki's an info."""

    code: str | int = ""
    message: str = ""
    detail: str = ""
    info: str = ""

    def __str__(self) -> str:
        return self.message or self.detail or self.info or str(self.code)


class _Outcome(BaseModel):
    error: Fault | str | None = None


class JsonService:
    def __init__(
        self,
        name: str,
        variable: str,
        default: str,
        path: str,
        *,
        key: tuple[str, str] | None = None,
        advice: Mapping[int, str] | None = None,
    ) -> None:
        """`variable` overrides the `default` address. `key` names a variable, and the header that carries it."""
        self._name, self._variable, self._advice = name, variable, dict(advice or {})
        self.url = _endpoint(variable, default, path)
        self._key_headers: dict[str, str] = {}
        if key:
            if not (secret := key_in(key[0])):
                raise InputError(f"{name} needs a key. Set {key[0]}, or leave the service out of --web-services.")
            self._key_headers = {key[1]: secret}
            self._advice = dict.fromkeys((400, 401, 402, 403, 422), f"Check {key[0]} and its plan.") | self._advice
        self._quiet_until = 0.0

    def get(self, shape: type[Shape], parameters: Mapping[str, str | int], deadline: Deadline) -> Shape:
        return self._parse(shape, self._call(httpx2.Request("GET", self.url.copy_merge_params(parameters)), deadline))

    def post(self, shape: type[Shape], content: object, deadline: Deadline) -> Shape:
        return self._parse(shape, self._call(httpx2.Request("POST", self.url, json=content), deadline))

    def failure(self, what: str, cause: object = "", fix: str = "Try again later.") -> RelookError:
        words = str(cause or "")
        for secret in filter(None, (*self._key_headers.values(), self.url.password)):
            words = words.replace(secret, "[key]")
        words = " ".join("".join(letter if letter.isprintable() else " " for letter in words).split())
        because = f" ({words[:MAX_CAUSE_CHARACTERS].rstrip('.')})" if words else ""
        return RelookError(f"{self._name} {what}{because}. {fix}")

    def _call(self, request: httpx2.Request, deadline: Deadline) -> bytes:
        request.headers.update({"Accept": "application/json", **self._key_headers})
        for attempt in range(MAX_ATTEMPTS):
            reply = self._send(request, deadline)
            status, fault = _outcome(reply)
            if status not in _PASSING:
                break
            self._quiet_until = time.monotonic() + (_asked_pause(reply.headers) or FIRST_PAUSE_SECONDS * 2**attempt)
        if status == 200 and not fault:
            return reply.body
        fix = f"Check {self._variable}." if 300 <= status < 500 and status != 429 else "Try again later."
        what = "reported an error" if status == 200 else f"answered with status {status}"
        error = self.failure(what, fault, self._advice.get(status, fix))
        raise NotFoundError(error) if isinstance(fault, Fault) and fault.code in _NOT_FOUND else error

    def _send(self, request: httpx2.Request, deadline: Deadline) -> Reply:
        """A pause that the service asked for holds for later searches too."""
        pause = self._quiet_until - time.monotonic()
        if pause > deadline.left:
            fix = self._advice.get(429, "Try again then.")
            raise self.failure(f"is limiting requests for another {math.ceil(pause)} seconds", fix=fix)
        time.sleep(max(0.0, pause))
        try:
            reply = send(request, deadline, MAX_REPLY_BYTES, through_proxy=not _is_local(self.url.host))
        except (TimeoutError, httpx2.ReadTimeout, httpx2.WriteTimeout):
            raise self.failure(f"did not answer within {deadline.seconds:g} seconds") from None
        except (*FAILURES, ImportError) as error:  # a SOCKS proxy needs a package of its own
            fix = f"Check the network, and {self._variable}."
            raise self.failure(f"cannot be reached at {self.url.host}", error, fix) from None
        if reply.is_cut:
            raise self.failure(f"sent over {MAX_REPLY_BYTES >> 20} MB", fix=f"Check {self._variable}.")
        return reply

    def _parse(self, shape: type[Shape], body: bytes) -> Shape:
        try:
            return shape.model_validate_json(body)
        except ValidationError:
            raise self.failure("did not send the JSON that was expected", fix=f"Check {self._variable}.") from None


def _endpoint(variable: str, default: str, path: str) -> httpx2.URL:
    """The setting is a site's address, or the endpoint's own."""
    with suppress(httpx2.InvalidURL, ValueError):
        url = httpx2.URL(os.environ.get(variable, "").strip() or default)
        if url.scheme in ("http", "https") and url.host and 0 < (url.port or 80) < 65536:
            given = url.path.rstrip("/")
            return url.copy_with(path=given if given.endswith(path[path.rindex("/") :]) else given + path)
    raise InputError(f"Set {variable} to the service's address, such as {default or 'http://localhost:8080'}.")


def _is_local(host: str) -> bool:
    address = as_address(host)
    return not address.is_global if address else "." not in host or host.endswith((".localhost", ".local"))


def _outcome(reply: Reply) -> tuple[int, Fault | str | None]:
    """Return the status and the error. MediaWiki reports its errors, a rate limit included, with status 200."""
    fault = None
    with suppress(ValidationError):
        fault = _Outcome.model_validate_json(reply.body).error
    return 429 if isinstance(fault, Fault) and fault.code in ("ratelimited", "maxlag") else reply.status, fault


def _asked_pause(headers: httpx2.Headers) -> float:
    """Return the pause in seconds, or 0 if the service does not say."""
    asked = headers.get("Retry-After", "").strip()
    if asked.isdecimal():
        return float(asked[:9])
    with suppress(ValueError, OverflowError):
        return max(0.0, parsedate_to_datetime(asked).timestamp() - time.time())
    # Brave gives a count and a time for each window: the second, then the month. A limit of 0 is none.
    lists = (headers.get(f"X-RateLimit-{name}", "") for name in ("Limit", "Remaining", "Reset"))
    windows = zip(*(listed.replace(",", " ").split() for listed in lists), strict=False)
    spent = [reset for limit, left, reset in windows if limit != "0" and left == "0" and reset.isdecimal()]
    return max((float(reset[:9]) for reset in spent), default=0.0)
