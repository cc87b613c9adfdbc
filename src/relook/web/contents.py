"""The page's routes for one file: its pages, their elements, the grid of each, corrections and exports."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from relook import export
from relook.document.corrections import correction_at
from relook.document.document import Document
from relook.document.elements import DOUBTFUL, Chart, Element, Table
from relook.errors import InputError
from relook.export.markup import markdown_of
from relook.export.sheets import SheetGrid, Sheets, as_csv, as_workbook, sheets_of
from relook.geometry import Box
from relook.readers.source import draw_page
from relook.retrieval.library import Library
from relook.trace.report import as_png
from relook.web.downloads import Format, download
from relook.web.history import History
from relook.web.jobs import Jobs

GridFormat = Literal["xlsx", "csv", "md", "tsv"]


class CellEdit(BaseModel):
    row: int = Field(ge=-1)
    column: int = Field(ge=0)
    text: str = Field(max_length=1000)


class Outline(BaseModel):
    box: Box
    is_kept: bool = True


def content_routes(jobs: Jobs, history: History) -> APIRouter:
    router, at = APIRouter(prefix="/app/documents/{id}", include_in_schema=False), "/files/{file}/pages/{page}"

    def opened(id: str, file: int, page: int) -> Document:
        return Library([history.shown(id, file)], page).documents[0]  # which refuses a page that is not there

    def gridded(document: Document, page: int, place: int) -> Table | Chart:
        elements = document.with_panels(document.elements_on(page))
        if not 0 <= place < len(elements) or not isinstance(element := elements[place], Table | Chart):
            raise InputError("That table is no longer on the page. Reload the page.")
        return element

    @router.get(f"{at}/picture.png")
    async def picture(id: str, file: int, page: int, width: Annotated[int | None, Query(ge=16)] = None) -> Response:
        def work() -> bytes:
            drawn = draw_page(history.original(id, file), page)
            if width:
                drawn.thumbnail((width, 4 * width))
            return as_png(drawn)

        return Response(await jobs.run(work), media_type="image/png")

    @router.get(f"{at}/elements")
    async def elements(id: str, file: int, page: int) -> dict[str, Any]:
        def work() -> dict[str, Any]:
            document = opened(id, file, page)
            own, found = document.page(page), enumerate(document.with_panels(document.elements_on(page)))
            drawn = document.regions.get(page, ())
            listed = [_listed(e, page, place, drawn) for place, e in found if e.kind not in ("text", "picture")]
            return {"size": (own.width, own.height), "label": own.label, "warning": own.warning, "elements": listed}

        return await jobs.run(work)

    @router.put(f"{at}/outline", status_code=204)
    async def outline(id: str, file: int, page: int, asked: Outline) -> None:
        def work() -> None:
            if asked.is_kept and not opened(id, file, page).table_within(page, asked.box):
                raise InputError("No rows and columns were found in that box. Draw it round the whole table.")
            history.outline_table(id, file, page, asked.box, is_kept=asked.is_kept)

        await jobs.run(work)

    @router.get(f"{at}/elements/{{place}}/grid")
    async def grid(id: str, file: int, page: int, place: int) -> dict[str, Any]:
        return await jobs.run(lambda: _grid(gridded(opened(id, file, page), page, place)))

    @router.put(f"{at}/elements/{{place}}/cell", status_code=204)
    async def correct(id: str, file: int, page: int, place: int, edit: CellEdit) -> None:
        def work() -> None:
            element = gridded(opened(id, file, page), page, place)
            history.correct(id, file, *correction_at(element, edit.row, edit.column, " ".join(edit.text.split())))

        await jobs.run(work)

    @router.get(f"{at}/elements/{{place}}/export.{{kind}}")
    async def export_one(id: str, file: int, page: int, place: int, kind: GridFormat) -> Response:
        def work() -> Response:
            document = opened(id, file, page)
            element = gridded(document, page, place)
            gaps = [document.page(number).warning for number in getattr(element, "gaps", ())]
            sheets = Sheets([SheetGrid(document.name, element)], warnings=list(filter(None, gaps)))
            name = element.title or f"{element.kind} on page {element.page}"
            if kind in ("csv", "tsv"):
                return download(as_csv(sheets, is_tabbed=kind == "tsv"), [document.name, name], kind)
            content = markdown_of(element) + "\n" if kind == "md" else as_workbook(sheets, has_contents=False)
            return download(content, [document.name, name], kind)

        return await jobs.run(work)

    @router.get("/export.{kind}")
    async def export_all(id: str, kind: Format | Literal["tsv"]) -> Response:
        def work() -> Response:
            documents = [history.open(id, place) for place in range(len(history.file_set(id).files))]
            content = as_csv(sheets_of(documents), is_tabbed=True) if kind == "tsv" else None
            more = f"and {len(documents) - 1} more" * (len(documents) > 1)
            return download(content or export.exported(documents, f".{kind}"), [documents[0].name, more], kind)

        return await jobs.run(work)

    return router


def _listed(element: Element, page: int, place: int, drawn: Sequence[Box]) -> dict[str, Any]:
    box = element.on_page(page).box if isinstance(element, Table) else element.box
    item: dict[str, Any] = {"kind": element.kind, "box": box, "first_page": element.page, "place": place}
    item["is_drawn"] = any(box.overlaps(own, 0.5) for own in drawn)
    if isinstance(element, Table | Chart):
        item["shape"] = len(element.data.rows), len(element.data.columns)
    if element.kind == "field":
        return item | {"title": element.label, "text": element.text}
    return item | {"title": getattr(element, "title", "")}


def _grid(element: Table | Chart) -> dict[str, Any]:
    """The header is its first row."""
    data = element.data

    def cell(row: int, column: int, text: str) -> dict[str, Any]:
        if isinstance(element, Chart):
            box = element.box_of(row, column) if row >= 0 else element.box
            flags = {"estimate": (row, column) in element.estimates, "corrected": (row, column) in element.corrected}
            return {"text": text, "page": element.page, "box": box, **flags}
        if own := element.cell_at(row, column):
            flags = {"doubtful": own.confidence < DOUBTFUL, "corrected": own.is_corrected}
            return {"text": text, "page": own.page, "box": own.box, **flags}
        part = next((part for part in element.parts if row in element.rows_on(part.page)), element.parts[0])
        band = part.rows[row - element.rows_on(part.page).start].box if row >= 0 else part.columns[column].box
        return {"text": text, "page": part.page, "box": part.columns[column].box.clip(band)}

    rows = enumerate((data.columns, *data.rows), -1)
    return {
        "title": element.title,
        "unit": element.unit,
        "notes": element.notes,
        "confidence": element.confidence,
        "warning": element.layout().warning,
        "cells": [[cell(row, column, text) for column, text in enumerate(texts)] for row, texts in rows],
    }
