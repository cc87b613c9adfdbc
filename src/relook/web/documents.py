"""The page's routes: pictures that are kept, their tables, and conversations about them."""

from typing import Any, Literal

from fastapi import APIRouter, Response, UploadFile
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field

from relook.answering.followups import Exchange
from relook.errors import InputError, RelookError
from relook.picture import Correction
from relook.readers.cache import layout_of
from relook.readers.export import as_csv, as_workbook
from relook.trace.report import as_png
from relook.web.history import Document, History
from relook.web.jobs import Emit, Jobs
from relook.web.schemas import Choice
from relook.web.service import Service
from relook.web.streaming import step_json, steps_then_answer

WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


class Question(Choice):
    question: str
    page: int = 1


class Cell(BaseModel):
    row: int = Field(ge=-1)
    column: int = Field(ge=0)
    text: str = Field(max_length=1000)


def document_routes(service: Service, jobs: Jobs, history: History) -> APIRouter:
    router = APIRouter(prefix="/app/documents", include_in_schema=False)

    @router.post("")
    async def add(image: UploadFile) -> Document:
        return await jobs.run(lambda: history.add(image.filename or "Picture", image.file.read()))

    @router.get("")
    def documents() -> list[dict[str, Any]]:
        return [
            {
                **document.model_dump(include={"id", "name"}),
                "last": document.runs[-1].question if document.runs else None,
            }
            for document in history.documents()
        ]

    @router.delete("", status_code=204)
    def delete_all() -> None:
        for document in history.documents():
            history.delete(document.id)

    @router.get("/{id}")
    def document(id: str) -> dict[str, Any]:
        found = history.document(id)
        return found.model_dump() | {"runs": [trace for run in found.runs if (trace := history.trace(id, run))]}

    @router.delete("/{id}", status_code=204)
    def delete(id: str) -> None:
        history.delete(id)

    @router.get("/{id}/pages/{page}/picture.png")
    async def picture(id: str, page: int) -> Response:
        return Response(await jobs.run(lambda: as_png(history.page(id, page).image)), media_type="image/png")

    @router.get("/{id}/pages/{page}/layout")
    async def layout(id: str, page: int) -> dict[str, Any]:
        def work() -> dict[str, Any]:
            loaded = history.page(id, page)
            return layout_of(loaded).to_dict() | {"size": loaded.image.size, "corrections": loaded.corrections}

        return await jobs.run(work)

    @router.put("/{id}/pages/{page}/cell", status_code=204)
    async def correct(id: str, page: int, cell: Cell) -> None:
        def work() -> None:
            data = layout_of(history.page(id, page)).data
            if data is None or cell.row >= len(data.rows) or cell.column >= len(data.columns):
                raise InputError("The table has no such cell. Reload the page.")
            history.correct(id, page, Correction(cell.row, cell.column, " ".join(cell.text.split())))

        await jobs.run(work)

    @router.get("/{id}/pages/{page}/table.{kind}")
    async def table(id: str, page: int, kind: Literal["csv", "xlsx"]) -> Response:
        def work() -> bytes:
            found = layout_of(history.page(id, page))
            # Excel takes a CSV for UTF-8 only if it opens with a byte order mark.
            return as_csv(found).encode("utf-8-sig") if kind == "csv" else as_workbook(found)

        headers = {"Content-Disposition": f'attachment; filename="table.{kind}"'}
        return Response(await jobs.run(work), media_type="text/csv" if kind == "csv" else WORKBOOK, headers=headers)

    @router.post("/{id}/ask")
    async def ask(id: str, asked: Question) -> Response:
        def work(emit: Emit) -> dict[str, Any]:
            earlier = [
                Exchange(run.understood, run.answer) for run in history.document(id).runs if run.page == asked.page
            ]
            page = history.page(id, asked.page)
            answer, understood = service.answer(
                page, asked.question, asked, earlier, lambda step: emit(step_json(step, with_picture=True))
            )
            emit(None)  # a run that was cancelled is not kept
            try:
                return history.trace(id, history.add_run(id, asked.page, answer, understood)) or answer.to_dict()
            except RelookError as error:  # an answer that was paid for outlives a full disk
                return answer.to_dict() | {"page": asked.page, "unsaved": str(error)}

        return steps_then_answer(jobs.start(work))

    @router.get("/{id}/runs/{run}/{name}")
    def file(id: str, run: str, name: str) -> FileResponse:
        return FileResponse(history.file(id, run, name), filename="relook-run.html" if name.endswith(".html") else None)

    return router
