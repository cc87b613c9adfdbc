"""What the server sends besides plain JSON: a failure in OpenAI's shape, a file to save, or a stream of events."""

import json
import logging
import re
from collections.abc import AsyncIterator, Sequence
from pathlib import PurePath
from typing import Any, Literal
from urllib.parse import quote

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from PIL.Image import Image
from sse_starlette import EventSourceResponse, ServerSentEvent
from starlette.exceptions import HTTPException

from relook.errors import InputError, ModelError, RelookError
from relook.text.charsets import storable
from relook.trace.answer import Step
from relook.trace.report import as_png, data_url
from relook.web.jobs import Job

KINDS = {400: "invalid_request_error", 401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}
"""OpenAI's type for a failure of each status."""

Format = Literal["xlsx", "csv", "md", "html"]

MAX_NAME_LENGTH = 120
MEDIA_TYPES = {
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
    "md": "text/markdown",
    "html": "text/html",
}

LONGEST_SIDE_SENT = 2000
LINE_END = "\n"


def explained(error: Exception) -> tuple[int, dict[str, dict[str, str]]]:
    """The status and the body."""
    if isinstance(error, HTTPException):
        status, message = error.status_code, str(error.detail)
    elif isinstance(error, RequestValidationError):
        fault = error.errors()[0]
        status, message = 400, f"{'.'.join(map(str, fault['loc'][1:])) or 'The body'}: {fault['msg']}."
    elif isinstance(error, RelookError):
        status = 400 if isinstance(error, InputError) else 502 if isinstance(error, ModelError) else 500
        message = str(error)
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


def download(content: str | bytes, named: Sequence[str], suffix: str) -> Response:
    """`named` is the source file's name, and then what was taken from it."""
    name = " - ".join(filter(None, [PurePath(named[0]).stem, *named[1:]]))
    name = " ".join(re.sub(r"[^\w .,()&%$#+-]", " ", name).split())[:MAX_NAME_LENGTH].strip(" .") or "relook"
    disposition = f"attachment; filename*=UTF-8''{quote(name, errors='replace')}.{suffix}"
    data = content.encode(errors="replace") if isinstance(content, str) else content
    return Response(data, media_type=MEDIA_TYPES[suffix], headers={"Content-Disposition": disposition})


def event(data: object, name: str | None = None) -> ServerSentEvent:
    """Send it in ASCII, since some clients split lines at U+2028."""
    return ServerSentEvent(data if isinstance(data, str) else json.dumps(data), event=name, sep=LINE_END)


def event_stream(events: AsyncIterator[ServerSentEvent]) -> EventSourceResponse:
    return EventSourceResponse(events, sep=LINE_END)


def steps_then_answer(job: Job[dict[str, Any]]) -> EventSourceResponse:
    """Events named `step`, and then one named `answer` or `error`."""

    async def events() -> AsyncIterator[ServerSentEvent]:
        try:
            async for step in job.progress():
                if step:
                    yield event(step, "step")
            yield event(job.result, "answer")
        except Exception as error:
            yield event(explained(error)[1], "error")
        finally:
            job.cancel()

    return event_stream(events())


def step_json(step: Step, *, with_picture: bool) -> dict[str, Any]:
    return step.to_dict(picture_url(step.image) if with_picture and step.image else None)


def picture_url(picture: Image) -> str:
    picture = picture.copy()
    picture.thumbnail((LONGEST_SIDE_SENT, LONGEST_SIDE_SENT))
    return data_url(as_png(picture))
