"""The routes for programs. They keep nothing."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, Literal, TypeVar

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
from relook.web.downloads import Format, download
from relook.web.extracting import schema_for
from relook.web.jobs import Emit, Job, Jobs
from relook.web.service import Service
from relook.web.streaming import step_json, steps_then_answer

FAILURES: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": schemas.Error, "description": "400 bad input, 401 no token, 413 too large, 429 busy."},
    "5XX": {"model": schemas.Error, "description": "502 the model failed."},
}


FILE = "A picture, a PDF or an Office file."
MULTIPART = Form(media_type="multipart/form-data")

T = TypeVar("T")
Route = TypeVar("Route", bound=Callable[..., Any])


class Upload(BaseModel):
    image: UploadFile = Field(description=FILE)
    page: int | None = Field(default=None, description="The page to use, from 1. It is found by default.")


class Edits(BaseModel):
    corrections: Json[dict[int, list[Correction]]] | None = Field(
        default=None,
        description='JSON, by page: {"2": [[row, column, "text", [x1, y1, x2, y2]]]}. The box is that of the table or '
        "chart, and may be left out for the page's largest. Rows count from 0 on that page, and the header is -1.",
    )
    tables: Json[dict[int, list[Box]]] | None = Field(
        default=None, description='JSON, by page: {"2": [[x1, y1, x2, y2]]}. Each box is read as one table.'
    )


class AskForm(schemas.Choice, Upload, Edits):
    question: str
    more: list[UploadFile] = Field(default=[], description="Further files to look in.")
    stream: bool = Field(
        default=False, description="Send server-sent events: each `step`, and then `answer` or `error`."
    )
    pictures: bool = Field(default=False, description="Include each step's picture.")


class ReadForm(Edits):
    image: UploadFile = Field(description=FILE)
    pages: str | None = Field(default=None, description="Such as 1-3,7. All by default.")
    only: Literal["tables"] | None = Field(default=None, description="Skip charts and photos.")
    table: list[str] = Field(default=[], description="Keep only the tables with these words in the title.")
    format: Format | None = Field(default=None, description="Send a file of this kind instead of JSON.")


class Files(BaseModel):
    image: UploadFile = Field(description=FILE)
    more: list[UploadFile] = Field(default=[], description="Further files.")


class ExtractForm(Files, schemas.Columns):
    model: str | None = Field(default=None, description="One that the server offers. Its first by default.")


class SearchForm(Files):
    words: str
    exact: bool = Field(default=False, description="List every place that prints these very words.")
    limit: int | None = Field(default=None, description="At most this many: 10, or all with exact.")


class LayoutForm(Upload):
    panel: str | None = Field(default=None, description="Read this panel of a figure as a chart.")


def _files(uploads: Sequence[UploadFile]) -> list[File]:
    """Each gets a name of its own, since evidence says which file it is from."""
    names = unique_labels(upload.filename or "The picture" for upload in uploads)
    return [File(name, upload.file.read()) for name, upload in zip(names, uploads, strict=True)]


def _opened(
    file: File,
    pages: str | list[int] | None,
    edits: Edits,
    emit: Emit,
    only_tables: bool = False,
    titles: Sequence[str] = (),
) -> Document:
    document = open_document(
        file,
        pages,
        only_tables=only_tables,
        watch=emit,
        corrections=edits.corrections,
        regions=edits.tables,
        titles=titles,
    )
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

    def start(work: Callable[[Emit], T]) -> Job[T]:
        def without_caching(emit: Emit) -> T:
            with keeping_nothing():
                return work(emit)

        return jobs.start(without_caching)

    @route("/api/ask", answers.Answer)
    async def ask(form: Annotated[AskForm, MULTIPART], request: Request) -> dict[str, Any] | Response:
        """Answer a question about documents or pictures."""

        def work(emit: Emit) -> dict[str, Any]:
            sent = []

            def on_step(step: Step) -> None:
                sent.append(step_json(step, with_picture=form.pictures))
                emit(sent[-1])

            files, pages = _files([form.image, *form.more]), None if form.page is None else [form.page]
            first = _opened(files[0], pages, form, emit) if form.corrections or form.tables else files[0]
            library = library_of([first, *files[1:]], form.page, emit)
            return service.answer(library, form.question, form, (), on_step)[0].to_dict() | {"steps": sent}

        job = start(work)
        return steps_then_answer(job) if form.stream else await job.outcome(request)

    @route("/api/read", documents.Document)
    async def read(form: Annotated[ReadForm, MULTIPART], request: Request) -> dict[str, Any] | Response:
        """Read every table, chart, field, paragraph and picture of a file."""

        def work(emit: Emit) -> dict[str, Any] | Response:
            document = _opened(_files([form.image])[0], form.pages, form, emit, bool(form.only), form.table)
            if form.format:
                return download(exported([document], f".{form.format}"), [document.name], form.format)
            return document.to_dict()

        return await start(work).outcome(request)

    @route("/api/layout", documents.Layout)
    async def layout(form: Annotated[LayoutForm, MULTIPART], request: Request) -> dict[str, Any]:
        """Read the rows, columns, bars or panels of a file's main table or chart, and their text."""

        def work(emit: Emit) -> dict[str, Any]:
            document = open_document(_files([form.image])[0], form.page, watch=emit)
            return read_layout(document, page=form.page, panel=form.panel).to_dict()

        return await start(work).outcome(request)

    @route("/api/extract", list[answers.Record])
    async def extract(form: Annotated[ExtractForm, MULTIPART], request: Request) -> list[dict[str, Any]]:
        """Take the same values from each file. One that cannot be read gets a record that says why."""

        def work(emit: Emit) -> list[dict[str, Any]]:
            schema, asker = schema_for(form), service.asker(schemas.Choice(model=form.model))
            records = []
            for record in records_of(_files([form.image, *form.more]), schema, asker):
                emit(None)
                records.append(record.to_dict())
            return records

        return await start(work).outcome(request)

    @route("/api/search", list[answers.Evidence])
    async def search(form: Annotated[SearchForm, MULTIPART], request: Request) -> list[dict[str, Any]]:
        """Find the passages that best fit some words."""

        def work(emit: Emit) -> list[dict[str, Any]]:
            library = library_of(_files([form.image, *form.more]), watch=emit)
            found = searching.search(library, form.words, exact=form.exact, limit=form.limit)
            return [passage.to_dict() for passage in found]

        return await start(work).outcome(request)

    @router.get("/api/choices")
    async def choices() -> schemas.Offered:
        """The models, strategies and knowledge bases on offer, and where each model sends a picture."""
        return service.offered()

    @router.get("/api/health")
    async def health() -> schemas.Health:
        """Answers at once, however busy the server is. It needs no token."""
        return schemas.Health(version=__version__, jobs=jobs.count, capacity=jobs.capacity)

    return router
