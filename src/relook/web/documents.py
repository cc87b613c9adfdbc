"""The page's routes for its history: files that are kept, and conversations about them."""

import re
from dataclasses import asdict, replace
from itertools import filterfalse
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Form, Response, UploadFile
from fastapi.responses import FileResponse

from relook.answering.followups import Exchange
from relook.answering.searching import search
from relook.errors import RelookError
from relook.retrieval.library import Library
from relook.seek.study.recording import PATTERN
from relook.text.sentences import sentences_of
from relook.trace.answer import Step
from relook.trace.report import render_report
from relook.web.history import FileSet, History
from relook.web.jobs import Emit, Jobs
from relook.web.replies import download, step_json, steps_then_answer
from relook.web.schemas import Choice
from relook.web.service import Service

MAX_PLACES = 1000

# The page offers its own next steps, so a reason's advice for the command line is left out.
_ADVICE = re.compile(r"(?<!\S)--[a-z]|pip install")
_THIS = re.compile(r"\bthis\b", re.IGNORECASE)
_ONLY_SHOWN = "Only {} was asked. To ask all the files, leave out the word “this”."


class AskRequest(Choice):
    question: str
    file: int = 0
    page: int = 1
    """The file and the page that are shown."""


def document_routes(service: Service, jobs: Jobs, history: History, recordings: Path) -> APIRouter:
    router = APIRouter(prefix="/app", include_in_schema=False)

    @router.post("/documents")
    @jobs.queued
    def add(image: UploadFile, to: Annotated[str | None, Form()] = None) -> FileSet:
        return history.add(image.filename or "Picture", image.file.read(), to)

    @router.get("/documents")
    def documents() -> list[dict[str, Any]]:
        return [
            {"id": file_set.id, "name": file_set.name, "created": file_set.created, "more": len(file_set.files) - 1}
            | {"last": file_set.runs[-1].question if file_set.runs else None}
            for file_set in history.file_sets()
        ]

    @router.get("/documents/{id}")
    def document(id: str) -> dict[str, Any]:
        found = history.file_set(id)
        runs = [_for_the_page(trace) for run in found.runs if (trace := history.trace(id, run))]
        files = [{"name": file.name, "pages": file.pages, "key": file.stored_as} for file in found.files]
        return {"id": id, "files": files, "runs": runs}

    @router.delete("/documents", status_code=204)
    def delete_all() -> None:
        history.delete([file_set.id for file_set in history.file_sets()], "everything", [*recordings.rglob(PATTERN)])

    @router.delete("/documents/{id}", status_code=204)
    def delete(id: str) -> None:
        history.delete([id], history.file_set(id).name)

    @router.delete("/documents/{id}/files/{file}", status_code=204)
    def delete_file(id: str, file: int) -> None:
        history.delete_file(id, file)

    @router.delete("/documents/{id}/runs/{run}", status_code=204)
    def delete_run(id: str, run: str) -> None:
        history.delete_run(id, run)

    @router.get("/deletions")
    def deletions(within: str) -> list[dict[str, str]]:
        """List the deletions that can still be undone, the oldest first."""
        return [{"id": id, "name": each.name} for id, each in history.trash.deletions.items() if each.within == within]

    @router.post("/undo/{deletion}", status_code=204)
    def undo(deletion: str) -> None:
        history.trash.undo(deletion)

    @router.post("/documents/{id}/ask")
    async def ask(id: str, asked: AskRequest) -> Response:
        def work(emit: Emit) -> dict[str, Any]:
            earlier = [Exchange(run.understood, run.answer) for run in history.file_set(id).runs]
            documents = history.open_all(id, emit)

            def on_step(step: Step) -> None:
                emit(step_json(step, with_picture=True))

            # "This" points at the file that is shown, so no other file may answer in its place.
            shown = documents[asked.file : asked.file + 1] if _THIS.search(asked.question) else []
            library = Library(shown or documents)
            answer, understood = service.answer(library, asked.question, asked, earlier, on_step, asked.page)
            if shown and len(documents) > 1:
                answer = replace(answer, file=shown[0].name)
                if not answer.text:
                    answer = replace(answer, reason=f"{answer.reason} {_ONLY_SHOWN.format(shown[0].name)}")
            emit(None)  # a run that was cancelled is not kept
            page = answer.page or 1
            try:
                trace = history.trace(id, history.add_run(id, page, answer, understood))
            except RelookError as error:  # an answer that was paid for outlives a full disk
                trace = answer.to_dict() | {"page": page, "unsaved": str(error)}
            return _for_the_page(trace or answer.to_dict())

        return steps_then_answer(jobs.start(work))

    @router.get("/documents/{id}/find")
    @jobs.queued
    def find(id: str, words: str, emit: Emit) -> dict[str, Any]:
        """Every place that prints the words, or else the passages that fit them best."""
        library = Library(history.open_all(id, emit))
        exact = search(library, words, exact=True, limit=MAX_PLACES)
        places, is_cut = list(map(asdict, exact or search(library, words))), len(exact) == MAX_PLACES
        return {"places": places, "is_exact": bool(exact), "is_cut": is_cut, "warnings": library.warnings}

    @router.get("/documents/{id}/runs/{run}/report.html")
    def report(id: str, run: str) -> Response:
        file_set = history.file_set(id)
        trace = next((history.trace(id, listed) for listed in file_set.runs if listed.id == run), None) or {}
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
    reason = " ".join(filterfalse(_ADVICE.search, sentences_of(trace.get("reason") or "")))
    guess = trace.get("best_guess") if (trace.get("confidence") or 0) >= 0.005 else None
    return trace | {"reason": reason, "best_guess": guess}
