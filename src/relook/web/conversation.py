"""A conversation as OpenAI's two APIs send it, and the job that answers its last message."""

import base64
import binascii
from collections.abc import Sequence
from itertools import groupby

from pydantic import BaseModel, Field

from relook.answering.followups import Exchange
from relook.answering.sources import library_of
from relook.errors import InputError
from relook.files.cache import keeping_nothing
from relook.files.loading import File
from relook.files.paths import is_url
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


def start_answering(messages: Sequence[ChatMessage], request: Choice, service: Service, jobs: Jobs) -> Job[Answer]:
    attachments, question, earlier = _conversation(messages)

    def work(emit: Emit) -> Answer:
        if not attachments:
            return Answer(
                question=question, text=None, status="unanswered", reason=NO_FILE, strategy="auto", model=DEFAULT_NAME
            )
        with keeping_nothing():
            library = library_of(list(map(_file_of, attachments)), watch=emit)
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
    except (binascii.Error, ValueError):
        raise InputError(f"{name} is not valid base64. Encode it again.") from None
