"""Send a job's steps as they happen, as server-sent events."""

import json
from collections.abc import AsyncIterator
from typing import Any

from PIL.Image import Image
from sse_starlette import EventSourceResponse, ServerSentEvent

from relook.trace.answer import Step
from relook.trace.report import as_png, data_url
from relook.web.failures import explained
from relook.web.jobs import Job

LONGEST_SIDE_SENT = 2000
LINE_END = "\n"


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
