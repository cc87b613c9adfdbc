"""The page's routes for its history: files that are kept, and conversations about them."""

import re
import uuid
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Form, Response, UploadFile
from fastapi.responses import FileResponse

from relook.answering.followups import Exchange
from relook.errors import RelookError
from relook.retrieval.library import Library
from relook.seek.study.recording import PATTERN
from relook.trace.report import render_report
from relook.web.downloads import download
from relook.web.history import FileSet, History
from relook.web.jobs import Emit, Jobs
from relook.web.schemas import Choice
from relook.web.service import Service
from relook.web.streaming import step_json, steps_then_answer

# The page offers its own next steps, so a reason's advice for the command line is left out.
_ADVICE = re.compile(r"(?:(?<=[.?] )|^)(?:[^.?]|\.(?! ))*(?:(?<!\S)--[a-z]|pip install)(?:[^.?]|\.(?! ))*\.? ?")


class AskRequest(Choice):
    question: str
    page: int = 1
    """The one that is shown."""


def document_routes(service: Service, jobs: Jobs, history: History, recordings: Path) -> APIRouter:
    router = APIRouter(prefix="/app", include_in_schema=False)

    @router.post("/documents")
    async def add(image: UploadFile, to: Annotated[str | None, Form()] = None) -> FileSet:
        return await jobs.run(lambda: history.add(image.filename or "Picture", image.file.read(), to))

    @router.get("/documents")
    def documents() -> list[dict[str, Any]]:
        return [
            file_set.model_dump(include={"id", "name", "created"})
            | {"more": len(file_set.more), "last": file_set.runs[-1].question if file_set.runs else None}
            for file_set in history.file_sets()
        ]

    @router.delete("/documents", status_code=204)
    def delete_all(response: Response) -> None:
        deletion = uuid.uuid4().hex
        for file_set in history.file_sets():
            history.delete(file_set.id, deletion)
        for path in list(recordings.rglob(PATTERN)):
            history.trash.keep(deletion, path)
            path.unlink()
        response.headers["X-Undo"] = deletion * history.trash.can_undo(deletion)

    @router.get("/documents/{id}")
    def document(id: str) -> dict[str, Any]:
        found = history.file_set(id)
        runs = [_for_the_page(trace) for run in found.runs if (trace := history.trace(id, run))]
        return {"id": id, "files": [file.model_dump(include={"name", "pages"}) for file in found.files], "runs": runs}

    @router.delete("/documents/{id}", status_code=204)
    def delete(id: str, response: Response) -> None:
        history.delete(id, deletion := uuid.uuid4().hex)
        response.headers["X-Undo"] = deletion * history.trash.can_undo(deletion)

    @router.post("/undo/{deletion}", status_code=204)
    def undo(deletion: str) -> None:
        history.trash.undo(deletion)

    @router.post("/documents/{id}/ask")
    async def ask(id: str, asked: AskRequest) -> Response:
        def work(emit: Emit) -> dict[str, Any]:
            file_set = history.file_set(id)
            earlier = [Exchange(run.understood, run.answer) for run in file_set.runs]
            library = Library([history.open(id, at, lambda _: emit(None)) for at in range(len(file_set.files))])
            answer, understood = service.answer(
                library, asked.question, asked, earlier, lambda s: emit(step_json(s, with_picture=True)), asked.page
            )
            emit(None)  # a run that was cancelled is not kept
            page = answer.page or 1
            try:
                trace = history.trace(id, history.add_run(id, page, answer, understood))
            except RelookError as error:  # an answer that was paid for outlives a full disk
                trace = answer.to_dict() | {"page": page, "unsaved": str(error)}
            return _for_the_page(trace or answer.to_dict())

        return steps_then_answer(jobs.start(work))

    @router.get("/documents/{id}/runs/{run}/report.html")
    def report(id: str, run: str) -> Response:
        file_set = history.file_set(id)
        trace = next((history.trace(id, own) for own in file_set.runs if own.id == run), None) or {}
        names = [trace.get("original", ""), *(step["image"] for step in trace.get("steps", ()))]
        pictures = {name: history.file(id, run, name).read_bytes() for name in names if name is not None}
        trace["file"] = trace.get("file") or file_set.name
        named = [trace["file"], f"page {trace['page']}", trace["understood"]]
        return download(render_report(_for_the_page(trace), pictures), named, "html")

    @router.get("/documents/{id}/runs/{run}/{name}")
    def picture(id: str, run: str, name: str) -> FileResponse:
        return FileResponse(history.file(id, run, name))

    return router


def _for_the_page(trace: dict[str, Any]) -> dict[str, Any]:
    """A guess that is given no chance is not worth showing."""
    reason = _ADVICE.sub("", trace.get("reason") or "").strip()
    guess = trace.get("best_guess") if (trace.get("confidence") or 0) >= 0.005 else None
    return trace | {"reason": reason, "best_guess": guess}
