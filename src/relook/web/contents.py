"""The page's routes for one file: its pages, their elements, the grid of each, corrections and exports."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field

from relook.document import export
from relook.document.corrections import FIELD_VALUE, correction_at
from relook.document.document import Document
from relook.document.elements import Chart, Element, Table, Text
from relook.errors import InputError
from relook.geometry import Box
from relook.readers.source import draw_page
from relook.retrieval.library import Library
from relook.trace.report import as_png
from relook.web.downloads import Format, download
from relook.web.grids import Gridded, GridFormat, exported_grid, grid_of
from relook.web.history import History
from relook.web.jobs import Emit, Jobs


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
    async def picture(id: str, file: int, page: int, width: Annotated[int | None, Query(ge=16)] = None) -> Response:
        def work() -> bytes:
            drawn = draw_page(history.original(id, file), page)
            if width:
                drawn.thumbnail((width, 4 * width))
            return as_png(drawn)

        return Response(await jobs.run(work), media_type="image/png")

    @router.get(f"{at}/elements")
    async def elements(id: str, file: int, page: int) -> dict[str, Any]:
        return await jobs.run(lambda: _contents(opened(id, file, page), page))

    @router.put(f"{at}/outline", status_code=204)
    async def outline(id: str, file: int, page: int, asked: Outline) -> None:
        def work() -> None:
            if asked.is_kept and not opened(id, file, page).table_within(page, asked.box):
                raise InputError("No rows and columns were found in that box. Draw it round the whole table.")
            history.outline_table(id, file, page, asked.box, is_kept=asked.is_kept)

        await jobs.run(work)

    @router.get(f"{at}/elements/{{place}}/grid")
    async def grid(id: str, file: int, page: int, place: int) -> dict[str, Any]:
        return await jobs.run(lambda: grid_of(gridded(opened(id, file, page), page, place)))

    @router.put(f"{at}/elements/{{place}}/cell")
    async def correct(id: str, file: int, page: int, place: int, edit: CellEdit) -> dict[str, Any]:
        """It returns the grid, since correcting a merged cell changes several of its places."""

        def work() -> dict[str, Any]:
            found, text = gridded(opened(id, file, page), page, place), " ".join(edit.text.split())
            if not isinstance(found, list):
                history.correct(id, file, *correction_at(found, edit.row, edit.column, text))
            elif 0 <= edit.row < len(found) and edit.column == FIELD_VALUE[1]:
                history.correct(id, file, *correction_at(found[edit.row], *FIELD_VALUE, text))
            else:
                raise InputError("Only the value of a field can be corrected.")
            return grid_of(gridded(opened(id, file, page), page, place))

        return await jobs.run(work)

    @router.get(f"{at}/elements/{{place}}/export.{{kind}}")
    async def export_one(id: str, file: int, page: int, place: int, kind: GridFormat) -> Response:
        def work() -> Response:
            document = opened(id, file, page)
            return exported_grid(document, gridded(document, page, place), kind)

        return await jobs.run(work)

    @router.get("/export.{kind}")
    async def export_all(id: str, kind: Format | Literal["tsv"], request: Request) -> Response:
        def work(emit: Emit) -> Response:
            documents = history.open_all(id, emit)
            more = f"and {len(documents) - 1} more" if len(documents) > 1 else ""
            return download(export.exported(documents, f".{kind}"), [documents[0].name, more], kind)

        return await jobs.start(work).outcome(request)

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
