"""OpenAI's chat completions and Responses API, so that an app gains relook by changing its base URL."""

import base64
import time
import uuid
from collections.abc import AsyncIterator, Sequence
from dataclasses import replace
from itertools import count, groupby
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response
from pydantic import BaseModel, Field
from sse_starlette import ServerSentEvent

from relook.answering.followups import Exchange
from relook.answering.sources import library_of
from relook.errors import InputError
from relook.files.cache import keeping_nothing
from relook.files.loading import File
from relook.files.paths import is_url
from relook.trace.answer import Answer
from relook.web.api import FAILURES
from relook.web.guard import MAX_UPLOAD_BYTES
from relook.web.jobs import Emit, Job, Jobs
from relook.web.replies import event, event_stream, explained
from relook.web.schemas import Choice
from relook.web.service import Service

DEFAULT_NAME = "relook"
MAX_FILES = 10
# Chat apps send a bare "Hello" to test a connection.
GREETING = "relook answers questions about a picture or a PDF. Attach one to your message."
NO_FILE = Answer(question="", text=None, status="unanswered", reason=GREETING, strategy="auto", model=DEFAULT_NAME)

Json = dict[str, Any]


class ImageUrl(BaseModel):
    url: str = Field(description="A data URL, or a public http(s) address.")


class Attachment(BaseModel):
    file_data: str | None = Field(default=None, description="The file in base64, bare or as a data URL.")
    file_url: str | None = Field(default=None, description="A public http(s) address.")
    file_id: str | None = Field(default=None, description="It is refused, since relook stores no files.")
    filename: str | None = None
    image_url: ImageUrl | str | None = None


class ContentPart(Attachment):
    type: str
    file: Attachment | None = None
    text: str | None = None


class ChatMessage(BaseModel):
    role: str
    content: str | list[ContentPart] | None = None

    @property
    def text(self) -> str:
        parts = self.content if isinstance(self.content, list) else [ContentPart(type="text", text=self.content)]
        return "\n".join(part.text for part in parts if part.text)

    @property
    def attachments(self) -> list[Attachment]:
        """Every part that is not text. One that cannot be read is refused later, never passed over."""
        parts = self.content if isinstance(self.content, list) and self.role == "user" else []
        return [part.file or part for part in parts if part.text is None]


class StreamOptions(BaseModel):
    include_usage: bool = False


class ChatRequest(Choice):
    """Sampling settings and the like are accepted, and have no effect."""

    messages: list[ChatMessage] = Field(min_length=1)
    stream: bool | None = False
    stream_options: StreamOptions | None = None
    n: int | None = Field(1, ge=1, le=1)


class InputItem(ChatMessage):
    """Those with no role, such as another model's reasoning, are passed over."""

    role: str = ""


class ResponseRequest(Choice):
    """Instructions, sampling settings and the like are accepted, and have no effect."""

    input: str | list[InputItem]
    stream: bool | None = False
    previous_response_id: str | None = None


def openai_routes(service: Service, jobs: Jobs) -> APIRouter:
    router, started = APIRouter(prefix="/v1", responses=FAILURES), int(time.time())

    def described(name: str) -> Json:
        return {"id": name, "object": "model", "created": started, "owned_by": "relook"}

    @router.get("/models")
    async def models() -> Json:
        """`relook` stands for the server's default model."""
        return {"object": "list", "data": [described(name) for name in (DEFAULT_NAME, *service.models)]}

    @router.get("/models/{name:path}", include_in_schema=False)
    async def model(name: str) -> Json:
        if name not in (DEFAULT_NAME, *service.models):
            raise HTTPException(404, f"This server offers no model '{name}'. /v1/models lists them.")
        return described(name)

    @router.post("/chat/completions", response_model=None)
    async def completions(request: ChatRequest, connection: Request) -> Json | Response:
        """Answer the last user message about the conversation's latest files. `relook` in the reply is the trace."""
        job = _start_answering(request.messages, request, service, jobs)
        name = request.model or DEFAULT_NAME
        head = {"id": f"chatcmpl-{uuid.uuid4().hex}", "created": int(time.time()), "model": name}
        if request.stream:
            return event_stream(_chunks(job, head, request.stream_options or StreamOptions()))
        answer = await job.outcome(connection)
        choice = {"index": 0, "message": {"role": "assistant", "content": _reply_text(answer)}, "finish_reason": "stop"}
        trace = {"usage": _usage(answer), "relook": answer.to_dict()}
        return {**head, "object": "chat.completion", "model": answer.model, "choices": [choice], **trace}

    @router.post("/responses", response_model=None)
    async def responses(request: ResponseRequest, connection: Request) -> Json | Response:
        """Answer the last user message about the conversation's latest files. `relook` in the reply is the trace."""
        if request.previous_response_id:
            raise InputError("relook stores no responses. Send the whole conversation as input.")
        messages = [InputItem(role="user", content=request.input)] if isinstance(request.input, str) else request.input
        job = _start_answering(messages, request, service, jobs)
        begun = {"id": f"resp_{uuid.uuid4().hex}", "object": "response", "created_at": int(time.time())}
        begun |= {"model": request.model or DEFAULT_NAME, "status": "in_progress", "output": [], "store": False}
        begun |= {"tools": [], "tool_choice": "none", "parallel_tool_calls": False}
        if request.stream:
            return event_stream(_events(job, begun))
        return _completed(begun, await job.outcome(connection))

    return router


def _start_answering(messages: Sequence[ChatMessage], request: Choice, service: Service, jobs: Jobs) -> Job[Answer]:
    attachments, question, earlier = _conversation(messages)

    @keeping_nothing()
    def work(emit: Emit) -> Answer:
        if not attachments:
            return replace(NO_FILE, question=question)
        library, choice = library_of(list(map(_file_of, attachments)), watch=emit), _chosen(request, service)
        return service.answer(library, question, choice, earlier, lambda step: emit(step.to_dict(None)))[0]

    return jobs.start(work)


def _reply_text(answer: Answer) -> str:
    return answer.text or (GREETING if answer.reason == GREETING else f"Unanswered. {answer.reason}")


def _chosen(request: Choice, service: Service) -> Choice:
    """A name that the server does not know, such as an app's built-in "gpt-4o", means the default."""
    name = request.model or ""
    known = [offer for offer in service.models if name in (offer, offer.partition(":")[2])] if name else []
    return Choice(model=known[0] if known else None, strategy=request.strategy, kb=request.kb, web=request.web)


def _conversation(messages: Sequence[ChatMessage]) -> tuple[list[Attachment], str, list[Exchange]]:
    """The files of the latest turn that has any, the question, and what was asked about those files before."""
    talk = [message for message in messages if message.role in ("user", "assistant")]
    turns = [list(turn) for _, turn in groupby(talk, key=lambda message: message.role)]
    attached = [[each for message in turn for each in message.attachments] for turn in turns]
    start = max((place for place, files in enumerate(attached) if files), default=None)
    if start is None:
        return [], talk[-1].text if talk else "", []
    if len(attached[start]) > MAX_FILES:
        raise InputError(f"A message can hold {MAX_FILES} files. Send fewer, or join them into one PDF.")
    texts = ["\n".join(message.text for message in turn if message.text) for turn in turns[start:]]
    questions = texts[::2]
    answers = [None if text.startswith("Unanswered.") else text for text in texts[1::2]]
    return attached[start], questions[-1], list(map(Exchange, questions[:-1], answers))


def _file_of(attachment: Attachment) -> File:
    image = attachment.image_url.url if isinstance(attachment.image_url, ImageUrl) else attachment.image_url
    if not (given := attachment.file_data or attachment.file_url or image):
        cause = "relook stores no files, so it knows no file_id" if attachment.file_id else "A part holds no file"
        raise InputError(f"{cause}. Send the file as file_data, file_url or image_url.")
    name = attachment.filename or "The picture"
    if is_url(given):
        from relook.knowledge.web.pages import public_file

        return File(name, public_file(given, MAX_UPLOAD_BYTES))
    header, _, data = given.rpartition(",")
    if not (header.startswith("data:") and header.endswith(";base64")) and (header or not attachment.file_data):
        raise InputError("A file's URL must be a base64 data URL, or a public http(s) address. Paths are never read.")
    try:
        return File(name, base64.b64decode(data + "=="))
    except ValueError:
        raise InputError(f"{name} is not valid base64. Encode it again.") from None


def _usage(answer: Answer) -> dict[str, int]:
    read, written = answer.usage.input_tokens, answer.usage.output_tokens
    return {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}


async def _chunks(job: Job[Answer], head: Json, options: StreamOptions) -> AsyncIterator[ServerSentEvent]:
    """Steps go out as `reasoning_content`, which chat apps show apart from the answer."""
    head = {**head, "object": "chat.completion.chunk"}

    def chunk(delta: dict[str, str], finish: str | None = None, **more: object) -> ServerSentEvent:
        return event({**head, "choices": [{"index": 0, "delta": delta, "finish_reason": finish}], **more})

    try:
        yield chunk({"role": "assistant", "content": ""})
        async for step in job.progress():
            if step:
                told = f"{step['thought']} {step['tool']}: {step['observation']}".strip()
                yield chunk({"reasoning_content": f"{told}\n"})
        yield chunk({"content": _reply_text(job.result)})
        yield chunk({}, "stop", relook=job.result.to_dict())
        if options.include_usage:
            yield event({**head, "choices": [], "usage": _usage(job.result)})
    except Exception as error:
        yield event(explained(error)[1])
    finally:
        job.cancel()
    yield event("[DONE]")


def _completed(begun: Json, answer: Answer) -> Json:
    text = {"type": "output_text", "text": _reply_text(answer), "annotations": []}
    message = {"id": f"msg_{uuid.uuid4().hex}", "type": "message", "role": "assistant", "status": "completed"}
    read, written = answer.usage.input_tokens, answer.usage.output_tokens
    usage: Json = {"input_tokens": read, "output_tokens": written, "total_tokens": read + written}
    usage |= {"input_tokens_details": {"cached_tokens": 0}, "output_tokens_details": {"reasoning_tokens": 0}}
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
