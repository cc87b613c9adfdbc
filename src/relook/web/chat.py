"""OpenAI's chat completions, so that an app gains both loops by changing its base URL."""

import base64
import binascii
import time
import uuid
from collections.abc import AsyncIterator
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response
from pydantic import BaseModel, Field

from relook.answering.followups import Exchange
from relook.answering.sources import library_of
from relook.cache import keeping_nothing
from relook.errors import InputError
from relook.picture import is_url
from relook.trace.answer import Answer
from relook.web.api import FAILURES
from relook.web.failures import explained
from relook.web.guard import MAX_UPLOAD_BYTES
from relook.web.jobs import Emit, Job, Jobs
from relook.web.schemas import Choice
from relook.web.service import Service
from relook.web.streaming import HEARTBEAT, event, event_stream

DEFAULT_NAME = "relook"
MAX_FILES = 10


class ImageUrl(BaseModel):
    url: str = Field(description="A data URL, or a public http(s) address.")


class FileData(BaseModel):
    file_data: str = Field(description="A PDF, as a data URL.")


class Part(BaseModel):
    type: str
    file: FileData | None = None
    text: str | None = None
    image_url: ImageUrl | str | None = None


class Message(BaseModel):
    role: str
    content: str | list[Part] | None = None

    @property
    def text(self) -> str:
        parts = self.content if isinstance(self.content, list) else [Part(type="text", text=self.content)]
        return "\n".join(part.text for part in parts if part.text)

    @property
    def pictures(self) -> list[str]:
        parts = self.content if isinstance(self.content, list) else []
        urls = (part.file.file_data if part.file else part.image_url for part in parts)
        return [url if isinstance(url, str) else url.url for url in urls if url]


class StreamOptions(BaseModel):
    include_usage: bool = False


class ChatRequest(Choice):
    """Sampling settings and the like are accepted, and have no effect."""

    messages: list[Message] = Field(min_length=1)
    stream: bool | None = False
    stream_options: StreamOptions | None = None
    n: int | None = Field(1, ge=1, le=1)


def chat_routes(service: Service, jobs: Jobs) -> APIRouter:
    router, started = APIRouter(prefix="/v1", responses=FAILURES), int(time.time())

    def described(name: str) -> dict[str, Any]:
        return {"id": name, "object": "model", "created": started, "owned_by": "relook"}

    def chosen(request: ChatRequest) -> Choice:
        """A name that the server does not know, such as an app's built-in "gpt-4o", means the default."""
        name = request.model or ""
        known = [offer for offer in service.models if name in (offer, offer.partition(":")[2])] if name else []
        return Choice(model=known[0] if known else None, strategy=request.strategy, kb=request.kb, web=request.web)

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
        urls, question, earlier = _conversation(request.messages)

        def work(emit: Emit) -> Answer:
            with keeping_nothing():
                library = library_of(list(map(_picture_at, urls)), watch=lambda _: emit(None))
                return service.answer(library, question, chosen(request), earlier, lambda s: emit(s.to_dict(None)))[0]

        job = jobs.start(work)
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
            "message": {"role": "assistant", "content": _content(job.result)},
            "finish_reason": "stop",
        }
        trace = {"usage": _usage(job.result), "relook": job.result.to_dict()}
        return {**head, "object": "chat.completion", "model": job.result.model, "choices": [choice], **trace}

    return router


def _conversation(messages: list[Message]) -> tuple[list[str], str, list[Exchange]]:
    """The latest message's files, the question, and what was asked about those files before."""
    talk = [message for message in messages if message.role in ("user", "assistant")]
    pictured = [place for place, message in enumerate(talk) if message.pictures]
    if not pictured:
        raise InputError("relook answers questions about a picture. Add an image_url part to a user message.")
    if len(talk[pictured[-1]].pictures) > MAX_FILES:
        raise InputError(f"A message can hold {MAX_FILES} files. Send fewer, or join them into one PDF.")
    start = pictured[-1]
    while start and talk[start - 1].role == "user":  # the question may come just before its picture
        start -= 1
    earlier, asked = list[Exchange](), list[str]()
    for message in talk[start:]:
        if message.role == "user":
            asked += filter(None, [message.text])
        elif message is not talk[-1]:
            answer = None if message.text.startswith("Unanswered.") else message.text
            earlier, asked = [*earlier, Exchange("\n".join(asked), answer)], []
    return talk[pictured[-1]].pictures, "\n".join(asked), earlier


def _picture_at(url: str) -> bytes:
    if is_url(url):
        from relook.knowledge.web.pages import public_file

        return public_file(url, MAX_UPLOAD_BYTES)
    header, _, data = url.partition(",")
    if not (header.startswith("data:") and header.endswith(";base64")):
        raise InputError("image_url must be a base64 data URL, or a public http(s) address. Paths are never read.")
    try:
        return base64.b64decode(data + "==")
    except (binascii.Error, ValueError):
        raise InputError("The picture's data URL is not valid base64. Encode it again.") from None


def _content(answer: Answer) -> str:
    return answer.text or f"Unanswered. {answer.reason}"


def _usage(answer: Answer) -> dict[str, int]:
    read, written = answer.usage.input_tokens, answer.usage.output_tokens
    return {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}


async def _chunks(job: Job[Answer], head: dict[str, Any], include_usage: bool) -> AsyncIterator[str]:
    """Steps go out as `reasoning_content`, which chat apps show apart from the answer."""
    head = {**head, "object": "chat.completion.chunk"}

    def chunk(delta: dict[str, str], finish: str | None = None, **more: object) -> str:
        return event({**head, "choices": [{"index": 0, "delta": delta, "finish_reason": finish}], **more})

    try:
        yield chunk({"role": "assistant", "content": ""})
        async for step in job.progress():
            told = step and f"{step['thought']} {step['tool']}: {step['observation']}".strip()
            yield chunk({"reasoning_content": f"{told}\n"}) if told else HEARTBEAT
        yield chunk({"content": _content(job.result)})
        yield chunk({}, "stop", relook=job.result.to_dict())
        if include_usage:
            yield event({**head, "choices": [], "usage": _usage(job.result)})
    except Exception as error:
        yield event(explained(error)[1])
    finally:
        job.cancel()
    yield "data: [DONE]\n\n"
