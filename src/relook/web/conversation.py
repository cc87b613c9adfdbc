"""A conversation as OpenAI's two APIs send it, and the job that answers its last message."""

import base64
import binascii
from collections.abc import Sequence

from pydantic import BaseModel, Field

from relook.answering.followups import Exchange
from relook.answering.sources import library_of
from relook.cache import keeping_nothing
from relook.errors import InputError
from relook.picture import is_url
from relook.trace.answer import Answer
from relook.web.guard import MAX_UPLOAD_BYTES
from relook.web.jobs import Emit, Job, Jobs
from relook.web.schemas import Choice
from relook.web.service import Service

DEFAULT_NAME = "relook"
MAX_FILES = 10
# Chat apps send a bare "Hello" to test a connection.
NO_FILE = "relook answers questions about a picture or a PDF. Attach one to your message."


class ImageUrl(BaseModel):
    url: str = Field(description="A data URL, or a public http(s) address.")


class FileData(BaseModel):
    file_data: str = Field(description="A PDF, as a data URL.")


class ContentPart(BaseModel):
    type: str
    file: FileData | None = None
    file_data: str | None = None
    text: str | None = None
    image_url: ImageUrl | str | None = None


class ChatMessage(BaseModel):
    role: str
    content: str | list[ContentPart] | None = None

    @property
    def text(self) -> str:
        parts = self.content if isinstance(self.content, list) else [ContentPart(type="text", text=self.content)]
        return "\n".join(part.text for part in parts if part.text)

    @property
    def pictures(self) -> list[str]:
        parts = self.content if isinstance(self.content, list) else []
        urls = (part.file.file_data if part.file else part.file_data or part.image_url for part in parts)
        return [url if isinstance(url, str) else url.url for url in urls if url]


def start_answering(messages: Sequence[ChatMessage], request: Choice, service: Service, jobs: Jobs) -> Job[Answer]:
    urls, question, earlier = _conversation(messages)

    def work(emit: Emit) -> Answer:
        if not urls:
            return Answer(
                question=question, text=None, status="unanswered", reason=NO_FILE, strategy="auto", model=DEFAULT_NAME
            )
        with keeping_nothing():
            library = library_of(list(map(_picture_at, urls)), watch=lambda _: emit(None))
            return service.answer(
                library, question, _chosen(request, service), earlier, lambda s: emit(s.to_dict(None))
            )[0]

    return jobs.start(work)


def reply_text(answer: Answer) -> str:
    return answer.text or (NO_FILE if answer.reason == NO_FILE else f"Unanswered. {answer.reason}")


def _chosen(request: Choice, service: Service) -> Choice:
    """A name that the server does not know, such as an app's built-in "gpt-4o", means the default."""
    name = request.model or ""
    known = [offer for offer in service.models if name in (offer, offer.partition(":")[2])] if name else []
    return Choice(model=known[0] if known else None, strategy=request.strategy, kb=request.kb, web=request.web)


def _conversation(messages: Sequence[ChatMessage]) -> tuple[list[str], str, list[Exchange]]:
    """The latest message's files, the question, and what was asked about those files before."""
    talk = [message for message in messages if message.role in ("user", "assistant")]
    pictured = [place for place, message in enumerate(talk) if message.pictures]
    if not pictured:
        return [], talk[-1].text if talk else "", []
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
