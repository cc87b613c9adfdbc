"""Every failure as one JSON shape, which is also OpenAI's."""

import logging

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from relook.errors import InputError, ModelError, RelookError
from relook.text.charsets import storable

KINDS = {400: "invalid_request_error", 401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}


def explained(error: Exception) -> tuple[int, dict[str, dict[str, str]]]:
    """The status and the body."""
    if isinstance(error, HTTPException):
        status, message = error.status_code, str(error.detail)
    elif isinstance(error, RequestValidationError):
        fault = error.errors()[0]
        status, message = 400, f"{'.'.join(map(str, fault['loc'][1:])) or 'The body'}: {fault['msg']}."
    elif isinstance(error, RelookError):
        status, message = (
            400 if isinstance(error, InputError) else 502 if isinstance(error, ModelError) else 500,
            str(error),
        )
    else:
        logging.getLogger("relook").error("A request failed", exc_info=error)
        status, message = 500, f"relook failed unexpectedly ({type(error).__name__}). The server's log says where."
    kind = KINDS.get(status, KINDS[400] if status < 500 else "server_error")
    return status, {"error": {"message": storable(message), "type": kind}}


def as_response(error: Exception) -> JSONResponse:
    status, body = explained(error)
    return JSONResponse(body, status, error.headers if isinstance(error, HTTPException) else None)


def handle_failures(app: FastAPI) -> None:
    async def handle(_: Request, error: Exception) -> JSONResponse:
        return as_response(error)

    for kind in (HTTPException, RequestValidationError, RelookError, Exception):
        app.add_exception_handler(kind, handle)
