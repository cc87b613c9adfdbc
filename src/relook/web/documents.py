"""The page's routes: pictures that are kept, their tables, and conversations about them."""

from typing import Any, Literal

from fastapi import APIRouter, Response, UploadFile
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field

from relook.answering.followups import Exchange
from relook.document.corrections import Correction
from relook.document.document import Document
from relook.errors import InputError, RelookError
from relook.export.sheets import as_csv, as_workbook, main_sheet
from relook.retrieval.library import Library
from relook.trace.report import as_png
from relook.web.history import History, Upload
from relook.web.jobs import Emit, Jobs
from relook.web.schemas import Choice
from relook.web.service import Service
from relook.web.streaming import step_json, steps_then_answer

WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


class AskRequest(Choice):
    question: str
    page: int = 1


class Cell(BaseModel):
    row: int = Field(ge=-1)
    column: int = Field(ge=0)
    text: str = Field(max_length=1000)


def document_routes(service: Service, jobs: Jobs, history: History) -> APIRouter:
    router = APIRouter(prefix="/app/documents", include_in_schema=False)

    def opened(id: str, page: int) -> Document:
        return Library([history.open(id)], page).documents[0]  # which refuses a page that is not there

    @router.post("")
    async def add(image: UploadFile) -> Upload:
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
        return Response(await jobs.run(lambda: as_png(opened(id, page).picture(page))), media_type="image/png")

    @router.get("/{id}/pages/{page}/layout")
    async def layout(id: str, page: int) -> dict[str, Any]:
        def work() -> dict[str, Any]:
            document = opened(id, page)
            size = document.page(page).width, document.page(page).height
            return document.layout(page).to_dict() | {"size": size, "corrections": document.corrections.get(page, [])}

        return await jobs.run(work)

    @router.put("/{id}/pages/{page}/cell", status_code=204)
    async def correct(id: str, page: int, cell: Cell) -> None:
        def work() -> None:
            data = opened(id, page).layout(page).data
            if data is None or cell.row >= len(data.rows) or cell.column >= len(data.columns):
                raise InputError("The table has no such cell. Reload the page.")
            history.correct(id, page, Correction(cell.row, cell.column, " ".join(cell.text.split())))

        await jobs.run(work)

    @router.get("/{id}/pages/{page}/table.{kind}")
    async def table(id: str, page: int, kind: Literal["csv", "xlsx"]) -> Response:
        def work() -> bytes:
            found = [main_sheet(opened(id, page), page)]
            return as_csv(found) if kind == "csv" else as_workbook(found, has_contents=False)

        headers = {"Content-Disposition": f'attachment; filename="table.{kind}"'}
        return Response(await jobs.run(work), media_type="text/csv" if kind == "csv" else WORKBOOK, headers=headers)

    @router.post("/{id}/ask")
    async def ask(id: str, asked: AskRequest) -> Response:
        def work(emit: Emit) -> dict[str, Any]:
            earlier = [Exchange(run.understood, run.answer) for run in history.document(id).runs]
            library = Library([history.open(id, lambda _: emit(None))])
            answer, understood = service.answer(
                library, asked.question, asked, earlier, lambda s: emit(step_json(s, with_picture=True)), asked.page
            )
            emit(None)  # a run that was cancelled is not kept
            page = answer.page or 1
            try:
                return history.trace(id, history.add_run(id, page, answer, understood)) or answer.to_dict()
            except RelookError as error:  # an answer that was paid for outlives a full disk
                return answer.to_dict() | {"page": page, "unsaved": str(error)}

        return steps_then_answer(jobs.start(work))

    @router.get("/{id}/runs/{run}/{name}")
    def file(id: str, run: str, name: str) -> FileResponse:
        return FileResponse(history.file(id, run, name), filename="relook-run.html" if name.endswith(".html") else None)

    return router
