"""A table, a chart or a page's fields, as the grid that the page shows and exports."""

from typing import Any, Literal

from fastapi import Response

from relook.document.corrections import position_in
from relook.document.document import Document
from relook.document.elements import DOUBTFUL, Chart, Field, Table
from relook.document.export.markup import markdown_of
from relook.document.export.sheets import SheetGrid, Sheets, as_csv, as_workbook, field_rows
from relook.web.downloads import download

Gridded = Table | Chart | list[Field]
GridFormat = Literal["xlsx", "csv", "md", "tsv"]


def grid_of(found: Gridded) -> dict[str, Any]:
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


def exported_grid(document: Document, found: Gridded, kind: GridFormat) -> Response:
    if isinstance(found, list):
        sheets, name = Sheets(fields=field_rows(document, found)), f"fields on page {found[0].page}"
    else:
        grid = SheetGrid(document.name, found)
        sheets, name = Sheets([grid], warnings=grid.warnings), found.title or f"{found.kind} on page {found.page}"
    content: str | bytes
    if kind == "md":
        content = "\n\n".join(map(markdown_of, found)) if isinstance(found, list) else markdown_of(found)
        content += "\n"
    else:
        content = as_workbook(sheets, has_contents=False) if kind == "xlsx" else as_csv(sheets, is_tabbed=kind == "tsv")
    return download(content, [document.name, name], kind)
