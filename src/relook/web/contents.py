"""The page's routes for one file: its pages, their elements, the grid of each, corrections and exports."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

import pydantic
from fastapi import APIRouter, Query, Response

from relook.document import export
from relook.document.corrections import FIELD_VALUE, correction_at, position_in
from relook.document.document import Document
from relook.document.elements import DOUBTFUL, Chart, Element, Field, Table, Text
from relook.document.export.markup import markdown_of
from relook.document.export.sheets import SheetGrid, Sheets, as_csv, as_workbook, field_rows
from relook.errors import InputError
from relook.geometry import Box
from relook.readers.source import draw_page
from relook.retrieval.library import Library
from relook.trace.report import as_png
from relook.web.history import History
from relook.web.jobs import Emit, Jobs
from relook.web.replies import Format, download

Gridded = Table | Chart | list[Field]
GridFormat = Literal["xlsx", "csv", "md", "tsv"]


class CellEdit(pydantic.BaseModel):
    row: int = pydantic.Field(ge=-1)
    column: int = pydantic.Field(ge=0)
    text: str = pydantic.Field(max_length=1000)


class Outline(pydantic.BaseModel):
    box: Box
    is_kept: bool = True


def content_routes(jobs: Jobs, history: History) -> APIRouter:
    router, at = APIRouter(prefix="/app/documents/{id}", include_in_schema=False), "/files/{file}/pages/{page}"

    def opened(id: str, file: int, page: int) -> Document:
        return Library([history.shown(id, file)], page).documents[0]  # which refuses a page that is not there

    def gridded(document: Document, page: int, place: int) -> Gridded:
        """A field stands for all the fields of its page."""
        elements = document.with_panels(document.elements_on(page))
        element = elements[place] if 0 <= place < len(elements) else None
        if isinstance(element, Table | Chart):
            return element
        if element and element.kind == "field":
            return [each for each in elements if each.kind == "field"]
        raise InputError("That table is no longer on the page. Reload the page.")

    @router.get(f"{at}/picture.png")
    @jobs.queued
    def picture(id: str, file: int, page: int, width: Annotated[int | None, Query(ge=16)] = None) -> Response:
        drawn = draw_page(history.original(id, file), page)
        if width:
            drawn.thumbnail((width, 4 * width))
        return Response(as_png(drawn), media_type="image/png")

    @router.get(f"{at}/elements")
    @jobs.queued
    def elements(id: str, file: int, page: int) -> dict[str, Any]:
        return _contents(opened(id, file, page), page)

    @router.put(f"{at}/outline", status_code=204)
    @jobs.queued
    def outline(id: str, file: int, page: int, asked: Outline) -> None:
        if asked.is_kept and not opened(id, file, page).table_within(page, asked.box):
            raise InputError("No rows and columns were found in that box. Draw it round the whole table.")
        history.outline_table(id, file, page, asked.box, is_kept=asked.is_kept)

    @router.get(f"{at}/elements/{{place}}/grid")
    @jobs.queued
    def grid(id: str, file: int, page: int, place: int) -> dict[str, Any]:
        return _grid_of(gridded(opened(id, file, page), page, place))

    @router.put(f"{at}/elements/{{place}}/cell")
    @jobs.queued
    def correct(id: str, file: int, page: int, place: int, edit: CellEdit) -> dict[str, Any]:
        """It returns the grid, since correcting a merged cell changes several of its places."""
        found, text = gridded(opened(id, file, page), page, place), " ".join(edit.text.split())
        if not isinstance(found, list):
            history.correct(id, file, *correction_at(found, edit.row, edit.column, text))
        elif 0 <= edit.row < len(found) and edit.column == FIELD_VALUE[1]:
            history.correct(id, file, *correction_at(found[edit.row], *FIELD_VALUE, text))
        else:
            raise InputError("Only the value of a field can be corrected.")
        return _grid_of(gridded(opened(id, file, page), page, place))

    @router.get(f"{at}/elements/{{place}}/export.{{kind}}")
    @jobs.queued
    def export_one(id: str, file: int, page: int, place: int, kind: GridFormat) -> Response:
        document = opened(id, file, page)
        return _exported_grid(document, gridded(document, page, place), kind)

    @router.get("/export.{kind}")
    @jobs.queued
    def export_all(id: str, kind: Format | Literal["tsv"], emit: Emit) -> Response:
        documents = history.open_all(id, emit)
        more = f"and {len(documents) - 1} more" if len(documents) > 1 else ""
        return download(export.exported(documents, f".{kind}"), [documents[0].name, more], kind)

    return router


def _contents(document: Document, number: int) -> dict[str, Any]:
    page, whole = document.page(number), document.with_panels(document.elements_on(number))
    parts = [element.on_page(number) if isinstance(element, Table) else element for element in whole]
    tables = [part.box for part in parts if isinstance(part, Table)]
    # For each box that the person drew, the table that it became.
    drawn = {
        max(tables, key=lambda table: table.clip(box).area / Box.around([table, box]).area): box
        for box in (document.regions.get(number, ()) if tables else ())
    }
    listed = [
        _listed(element) | {"box": part.box, "place": place, "drawn": drawn.get(part.box)}
        for place, (element, part) in enumerate(zip(whole, parts, strict=True))
        if element.kind not in ("text", "picture")
    ]
    lost = [each.text for each in document.corrections.get(number, ()) if not document.position_of(number, each)]
    about_lost = f"These corrections are kept, but fit no cell as the page is now read: {', '.join(lost)}."
    return {
        "size": (page.width, page.height),
        "label": page.label,
        "warning": f"{page.warning} {about_lost if lost else ''}".strip(),
        "elements": listed,
        "lines": [line for part in parts for line in _lines(part, number)],
    }


def _listed(element: Element) -> dict[str, Any]:
    item: dict[str, Any] = {"kind": element.kind, "first_page": element.page}
    if isinstance(element, Table | Chart):
        item["shape"] = len(element.data.rows), len(element.data.columns)
    if element.kind == "field":
        return item | {"title": element.label, "text": element.text}
    return item | {"title": getattr(element, "title", "")}


def _lines(element: Element, page: int) -> Iterator[tuple[str, Box, str]]:
    """The text that can be selected on the page: each piece with its box, and what follows it when it is copied."""
    if isinstance(element, Table):
        cells = [cell for cell in element.cells if cell.page == page]
        for cell, after in zip(cells, [*cells[1:], None], strict=False):
            yield cell.text, cell.box, "\t" * (after.column - cell.column) if after and after.row == cell.row else "\n"
    elif isinstance(element, Text):
        lines = element.lines or ((0, element.box),)
        for (start, box), stop in zip(lines, [*(at for at, _ in lines[1:]), None], strict=True):
            yield element.text[start:stop], box, "\n" if stop is None else ""
    elif element.kind == "field":
        yield f"{element.label} {element.text}", element.box, "\n"


def _grid_of(found: Gridded) -> dict[str, Any]:
    """The header is its first row."""
    if isinstance(found, list):
        header = [{"text": text, "fixed": True} for text in ("Label", "Value")]
        return {"title": "Fields", "notes": [], "cells": [header, *map(_field_row, found)]}
    rows, columns = range(-1, len(found.data.rows)), range(len(found.data.columns))
    return {
        "title": found.title,
        "unit": found.unit,
        "notes": found.notes,
        "confidence": found.confidence,
        "warning": " ".join([found.layout().warning or "", *SheetGrid("", found).warnings]).strip(),
        "cells": [[_cell(found, row, column) for column in columns] for row in rows],
    }


def _cell(element: Table | Chart, row: int, column: int) -> dict[str, Any]:
    at = position_in(element, row, column)
    shown = {"text": at.text, "page": at.page, "box": at.box}
    if isinstance(element, Chart):
        return shown | {"estimate": at[:2] in element.estimates, "corrected": at[:2] in element.corrected}
    cell = element.cell_at(row, column)
    return shown | {"doubtful": cell.confidence < DOUBTFUL, "corrected": cell.is_corrected} if cell else shown


def _field_row(field: Field) -> list[dict[str, Any]]:
    place = {"page": field.page, "box": field.box}
    flags = {"doubtful": field.confidence < DOUBTFUL, "corrected": field.is_corrected}
    return [place | {"text": field.label, "fixed": True}, place | flags | {"text": field.text}]


def _exported_grid(document: Document, found: Gridded, kind: GridFormat) -> Response:
    if isinstance(found, list):
        sheets, name = Sheets(fields=field_rows(document, found)), f"fields on page {found[0].page}"
    else:
        grid = SheetGrid(document.name, found)
        sheets, name = Sheets([grid], warnings=grid.warnings), found.title or f"{found.kind} on page {found.page}"
    if kind == "md":
        text = "\n\n".join(map(markdown_of, found)) if isinstance(found, list) else markdown_of(found)
        return download(f"{text}\n", [document.name, name], kind)
    content = as_workbook(sheets, has_contents=False) if kind == "xlsx" else as_csv(sheets, is_tabbed=kind == "tsv")
    return download(content, [document.name, name], kind)
