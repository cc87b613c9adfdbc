"""OpenAI's Responses API, which newer apps use in place of chat completions. Nothing is stored."""

import time
import uuid
from collections.abc import AsyncIterator
from itertools import count
from typing import Any

from fastapi import APIRouter, Request, Response
from sse_starlette import ServerSentEvent

from relook.errors import InputError
from relook.trace.answer import Answer
from relook.web.api import FAILURES
from relook.web.conversation import DEFAULT_NAME, ChatMessage, reply_text, start_answering
from relook.web.failures import explained
from relook.web.jobs import Job, Jobs
from relook.web.schemas import Choice
from relook.web.service import Service
from relook.web.streaming import event, event_stream

Json = dict[str, Any]


class InputItem(ChatMessage):
    """Those with no role, such as another model's reasoning, are passed over."""

    role: str = ""


class ResponseRequest(Choice):
    """Instructions, sampling settings and the like are accepted, and have no effect."""

    input: str | list[InputItem]
    stream: bool | None = False
    previous_response_id: str | None = None


def response_routes(service: Service, jobs: Jobs) -> APIRouter:
    router = APIRouter(prefix="/v1", responses=FAILURES)

    @router.post("/responses", response_model=None)
    async def responses(request: ResponseRequest, connection: Request) -> Json | Response:
        """Answer the last user message about the conversation's latest files. `relook` in the reply is the trace."""
        if request.previous_response_id:
            raise InputError("relook stores no responses. Send the whole conversation as input.")
        messages = [InputItem(role="user", content=request.input)] if isinstance(request.input, str) else request.input
        job = start_answering(messages, request, service, jobs)
        begun = {"id": f"resp_{uuid.uuid4().hex}", "object": "response", "created_at": int(time.time())}
        begun |= {"model": request.model or DEFAULT_NAME, "status": "in_progress", "output": [], "store": False}
        begun |= {"tools": [], "tool_choice": "none", "parallel_tool_calls": False}
        if request.stream:
            return event_stream(_events(job, begun))
        await job.outcome(connection)
        return _completed(begun, job.result)

    return router


def _completed(begun: Json, answer: Answer) -> Json:
    text = {"type": "output_text", "text": reply_text(answer), "annotations": []}
    message = {"id": f"msg_{uuid.uuid4().hex}", "type": "message", "role": "assistant", "status": "completed"}
    read, written = answer.usage.input_tokens, answer.usage.output_tokens
    usage = {
        "input_tokens": read,
        "input_tokens_details": {"cached_tokens": 0},
        "output_tokens": written,
        "output_tokens_details": {"reasoning_tokens": 0},
        "total_tokens": read + written,
    }
    output = {"output": [message | {"content": [text]}], "usage": usage, "relook": answer.to_dict()}
    return begun | {"status": "completed", "model": answer.model, **output}


async def _events(job: Job[Answer], begun: Json) -> AsyncIterator[ServerSentEvent]:
    numbers = count()

    def told(kind: str, **fields: object) -> ServerSentEvent:
        return event({"type": f"response.{kind}", "sequence_number": next(numbers), **fields}, f"response.{kind}")

    try:
        yield told("created", response=begun)
        async for _ in job.progress():
            pass
        response = _completed(begun, job.result)
        (message,) = response["output"]
        (part,), place = message["content"], {"item_id": message["id"], "output_index": 0, "content_index": 0}
        yield told("output_item.added", output_index=0, item=message | {"status": "in_progress", "content": []})
        yield told("content_part.added", **place, part=part | {"text": ""})
        yield told("output_text.delta", **place, delta=part["text"], logprobs=[])
        yield told("output_text.done", **place, text=part["text"], logprobs=[])
        yield told("content_part.done", **place, part=part)
        yield told("output_item.done", output_index=0, item=message)
        yield told("completed", response=response)
    except Exception as error:
        fault = {"code": "server_error", "message": explained(error)[1]["error"]["message"]}
        yield told("failed", response=begun | {"status": "failed", "error": fault})
    finally:
        job.cancel()
