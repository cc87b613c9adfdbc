"""The routes for programs. They keep nothing."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Request, Response, UploadFile
from pydantic import BaseModel, Field, Json

from relook import __version__
from relook.answering import searching
from relook.answering.sources import library_of
from relook.api import read_layout
from relook.document.corrections import Correction
from relook.document.document import Document
from relook.document.export import exported
from relook.document.layout import unique_labels
from relook.errors import InputError
from relook.extraction.extractor import records_of
from relook.files.cache import keeping_nothing
from relook.files.loading import File
from relook.geometry import Box
from relook.readers.source import open_document
from relook.shapes import answers, documents
from relook.trace.answer import Step
from relook.web import schemas
from relook.web.extracting import schema_for
from relook.web.jobs import Emit, Jobs
from relook.web.replies import Format, download, step_json, steps_then_answer
from relook.web.service import Service

FAILURES: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": schemas.Error, "description": "400 bad input, 401 no token, 413 too large, 429 busy."},
    "5XX": {"model": schemas.Error, "description": "502 the model failed."},
}

PAGE = "The page to use, from 1. It is found by default."
MULTIPART = Form(media_type="multipart/form-data")

Route = Callable[..., Any]


class Upload(BaseModel):
    image: UploadFile = Field(description="A picture, a PDF or an Office file.")

    def files(self) -> list[File]:
        """Each gets a name of its own, since evidence says which file it is from."""
        uploads = [self.image, *getattr(self, "more", ())]
        names = unique_labels(upload.filename or "The picture" for upload in uploads)
        return [File(name, upload.file.read()) for name, upload in zip(names, uploads, strict=True)]


class Uploads(Upload):
    more: list[UploadFile] = Field(default=[], description="Further files.")


class Edits(BaseModel):
    corrections: Json[dict[int, list[Correction]]] | None = Field(
        default=None,
        description='JSON, by page: {"2": [[row, column, "text", [x1, y1, x2, y2]]]}. The box is that of the table or '
        "chart, and may be left out for the page's largest. Rows count from 0 on that page, and the header is -1.",
    )
    tables: Json[dict[int, list[Box]]] | None = Field(
        default=None, description='JSON, by page: {"2": [[x1, y1, x2, y2]]}. Each box is read as one table.'
    )


class AskForm(schemas.Choice, Uploads, Edits):
    question: str
    page: int | None = Field(default=None, description=PAGE)
    stream: bool = Field(default=False, description="Send server-sent events: each `step`, then `answer` or `error`.")
    pictures: bool = Field(default=False, description="Include each step's picture.")


class ReadForm(Upload, Edits):
    pages: str | None = Field(default=None, description="Such as 1-3,7. All by default.")
    only: Literal["tables"] | None = Field(default=None, description="Skip charts and photos.")
    table: list[str] = Field(default=[], description="Keep only the tables with these words in the title.")
    format: Format | None = Field(default=None, description="Send a file of this kind instead of JSON.")


class ExtractForm(Uploads, schemas.Columns):
    model: str | None = Field(default=None, description="One that the server offers. Its first by default.")


class SearchForm(Uploads):
    words: str
    exact: bool = Field(default=False, description="List every place that prints these very words.")
    limit: int | None = Field(default=None, description="At most this many: 10, or all with exact.")


class LayoutForm(Upload):
    page: int | None = Field(default=None, description=PAGE)
    panel: str | None = Field(default=None, description="Read this panel of a figure as a chart.")


def _opened(file: File, pages: str | list[int] | None, edits: Edits, emit: Emit, **choices: Any) -> Document:
    document = open_document(file, pages, watch=emit, corrections=edits.corrections, regions=edits.tables, **choices)
    for page in {*document.corrections, *document.regions}:
        if not 1 <= page <= document.page_count:
            raise InputError(f"{file.name} has no page {page} to correct. Pages count from 1.")
    for page in set(document.corrections).intersection(document.numbers):
        for correction in document.corrections[page]:
            if not document.position_of(page, correction):
                raise InputError(
                    f"Page {page} has no table or chart with a row {correction.row} and a column {correction.column} "
                    "at that place. Read the file first, and take the row, column and box from the reply."
                )
    return document


def api_routes(service: Service, jobs: Jobs) -> APIRouter:
    router = APIRouter(responses=FAILURES)

    def route(path: str, shape: object) -> Callable[[Route], Route]:
        return router.post(path, response_model=None, responses={200: {"model": shape}})

    @route("/api/ask", answers.Answer)
    async def ask(form: Annotated[AskForm, MULTIPART], request: Request) -> dict[str, Any] | Response:
        """Answer a question about documents or pictures."""

        @keeping_nothing()
        def work(emit: Emit) -> dict[str, Any]:
            sent = []

            def on_step(step: Step) -> None:
                sent.append(step_json(step, with_picture=form.pictures))
                emit(sent[-1])

            files, pages = form.files(), None if form.page is None else [form.page]
            first = _opened(files[0], pages, form, emit) if form.corrections or form.tables else files[0]
            library = library_of([first, *files[1:]], form.page, emit)
            return service.answer(library, form.question, form, (), on_step)[0].to_dict() | {"steps": sent}

        job = jobs.start(work)
        return steps_then_answer(job) if form.stream else await job.outcome(request)

    @route("/api/read", documents.Document)
    @jobs.queued
    @keeping_nothing()
    def read(form: Annotated[ReadForm, MULTIPART], emit: Emit) -> dict[str, Any] | Response:
        """Read every table, chart, field, paragraph and picture of a file."""
        document = _opened(form.files()[0], form.pages, form, emit, only_tables=bool(form.only), titles=form.table)
        if form.format:
            return download(exported([document], f".{form.format}"), [document.name], form.format)
        return document.to_dict()

    @route("/api/layout", documents.Layout)
    @jobs.queued
    @keeping_nothing()
    def layout(form: Annotated[LayoutForm, MULTIPART], emit: Emit) -> dict[str, Any]:
        """Read the rows, columns, bars or panels of a file's main table or chart, and their text."""
        document = open_document(form.files()[0], form.page, watch=emit)
        return read_layout(document, page=form.page, panel=form.panel).to_dict()

    @route("/api/extract", list[answers.Record])
    @jobs.queued
    @keeping_nothing()
    def extract(form: Annotated[ExtractForm, MULTIPART], emit: Emit) -> list[dict[str, Any]]:
        """Take the same values from each file. One that cannot be read gets a record that says why."""
        schema, asker = schema_for(form), service.asker(schemas.Choice(model=form.model))
        records = []
        for record in records_of(form.files(), schema, asker):
            emit(None)
            records.append(record.to_dict())
        return records

    @route("/api/search", list[answers.Evidence])
    @jobs.queued
    @keeping_nothing()
    def search(form: Annotated[SearchForm, MULTIPART], emit: Emit) -> list[dict[str, Any]]:
        """Find the passages that best fit some words."""
        found = searching.search(library_of(form.files(), watch=emit), form.words, exact=form.exact, limit=form.limit)
        return [passage.to_dict() for passage in found]

    @router.get("/api/choices")
    async def choices() -> schemas.Offered:
        """The models, strategies and knowledge bases on offer, and where each model sends a picture."""
        return service.offered()

    @router.get("/api/health")
    async def health() -> schemas.Health:
        """Answers at once, however busy the server is. It needs no token."""
        return schemas.Health(version=__version__, jobs=jobs.count, capacity=jobs.capacity)

    return router
