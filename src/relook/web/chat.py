"""OpenAI's chat completions, so that an app gains both loops by changing its base URL."""

import time
import uuid
from collections.abc import AsyncIterator
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response
from pydantic import BaseModel, Field
from sse_starlette import ServerSentEvent

from relook.trace.answer import Answer
from relook.web.api import FAILURES
from relook.web.conversation import DEFAULT_NAME, ChatMessage, reply_text, start_answering
from relook.web.failures import explained
from relook.web.jobs import Job, Jobs
from relook.web.schemas import Choice
from relook.web.service import Service
from relook.web.streaming import event, event_stream


class StreamOptions(BaseModel):
    include_usage: bool = False


class ChatRequest(Choice):
    """Sampling settings and the like are accepted, and have no effect."""

    messages: list[ChatMessage] = Field(min_length=1)
    stream: bool | None = False
    stream_options: StreamOptions | None = None
    n: int | None = Field(1, ge=1, le=1)


def chat_routes(service: Service, jobs: Jobs) -> APIRouter:
    router, started = APIRouter(prefix="/v1", responses=FAILURES), int(time.time())

    def described(name: str) -> dict[str, Any]:
        return {"id": name, "object": "model", "created": started, "owned_by": "relook"}

    @router.get("/models")
    async def models() -> dict[str, Any]:
        """`relook` stands for the server's default model."""
        return {"object": "list", "data": [described(name) for name in (DEFAULT_NAME, *service.models)]}

    @router.get("/models/{name:path}", include_in_schema=False)
    async def model(name: str) -> dict[str, Any]:
        if name not in (DEFAULT_NAME, *service.models):
            raise HTTPException(404, f"This server offers no model '{name}'. /v1/models lists them.")
        return described(name)

    @router.post("/chat/completions", response_model=None)
    async def completions(request: ChatRequest, connection: Request) -> dict[str, Any] | Response:
        """Answer the last user message about the conversation's latest files. `relook` in the reply is the trace."""
        job = start_answering(request.messages, request, service, jobs)
        head = {
            "id": f"chatcmpl-{uuid.uuid4().hex}",
            "created": int(time.time()),
            "model": request.model or DEFAULT_NAME,
        }
        if request.stream:
            return event_stream(
                _chunks(job, head, bool(request.stream_options and request.stream_options.include_usage))
            )
        await job.outcome(connection)
        choice = {
            "index": 0,
            "message": {"role": "assistant", "content": reply_text(job.result)},
            "finish_reason": "stop",
        }
        trace = {"usage": _usage(job.result), "relook": job.result.to_dict()}
        return {**head, "object": "chat.completion", "model": job.result.model, "choices": [choice], **trace}

    return router


def _usage(answer: Answer) -> dict[str, int]:
    read, written = answer.usage.input_tokens, answer.usage.output_tokens
    return {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}


async def _chunks(job: Job[Answer], head: dict[str, Any], include_usage: bool) -> AsyncIterator[ServerSentEvent]:
    """Steps go out as `reasoning_content`, which chat apps show apart from the answer."""
    head = {**head, "object": "chat.completion.chunk"}

    def chunk(delta: dict[str, str], finish: str | None = None, **more: object) -> ServerSentEvent:
        return event({**head, "choices": [{"index": 0, "delta": delta, "finish_reason": finish}], **more})

    try:
        yield chunk({"role": "assistant", "content": ""})
        async for step in job.progress():
            if step:
                yield chunk(
                    {"reasoning_content": f"{step['thought']} {step['tool']}: {step['observation']}".strip() + "\n"}
                )
        yield chunk({"content": reply_text(job.result)})
        yield chunk({}, "stop", relook=job.result.to_dict())
        if include_usage:
            yield event({**head, "choices": [], "usage": _usage(job.result)})
    except Exception as error:
        yield event(explained(error)[1])
    finally:
        job.cancel()
    yield event("[DONE]")
