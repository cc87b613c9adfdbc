"""Tables, charts and fields for a spreadsheet: CSV, or a workbook with real numbers."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any

from relook.document.elements import Chart, Field, Table
from relook.document.export.exportable import Exportable
from relook.errors import InputError
from relook.files.records import inert
from relook.text.cells import Value, read_column
from relook.text.charsets import without_controls
from relook.text.conventions import convention_of

MAX_NAME_LENGTH, MAX_CELL_LENGTH = 31, 32_767  # Excel's own limits
MAX_COLUMN_WIDTH = 60
# The archive's comment. A spreadsheet program drops it on saving, so a workbook that was edited is the user's own.
SIGNATURE = b"Written by relook"
CONTENTS = ("Sheet", "Kind", "Title", "Unit", "File", "Pages", "Confidence", "Notes")
FIELDS = ("Label", "Value", "Change", "Group", "Role", "File", "Page", "Confidence")


@dataclass(frozen=True, slots=True)
class SheetGrid:
    """A table or a chart, with the name of its file."""

    file: str
    element: Table | Chart

    @property
    def name(self) -> str:
        return self.element.title or self.element.kind.title()

    @property
    def pages(self) -> str:
        last = self.element.parts[-1].page if isinstance(self.element, Table) else self.element.page
        return str(last) if last == self.element.page else f"{self.element.page} to {last}"

    @property
    def warnings(self) -> list[str]:
        return [f"It may lack rows from page {page}, which was not read." for page in getattr(self.element, "gaps", ())]


@dataclass(frozen=True, slots=True)
class FieldRow:
    file: str
    field: Field
    value: Value | None

    @property
    def texts(self) -> tuple[str, ...]:
        field = self.field
        return field.label, field.text, field.change, field.group, field.role, PurePath(self.file).name


@dataclass(frozen=True, slots=True)
class Sheets:
    """All that goes into one spreadsheet."""

    grids: Sequence[SheetGrid] = ()
    fields: Sequence[FieldRow] = ()
    warnings: Sequence[str] = ()


def sheets_of(documents: Sequence[Exportable], skipped: Sequence[str] = ()) -> Sheets:
    """`skipped` has a message for each file that could not be read at all."""
    grids = [SheetGrid(d.name, e) for d in documents for e in d.elements if isinstance(e, Table | Chart)]
    fields = [row for document in documents for row in field_rows(document, document.fields)]
    if not grids and not fields:
        raise InputError("No table, chart or field was found, so there are no cells to write. Save the text as .md.")
    return Sheets(grids, fields, [*skipped, *(warning for document in documents for warning in document.warnings)])


def field_rows(document: Exportable, fields: Sequence[Field]) -> list[FieldRow]:
    convention = convention_of(document.page(page).printed.text for page in {field.page for field in fields})

    def value_of(text: str) -> Value | None:
        """A field has no column to show what it is, and bare digits or `12 Main` are as often a code or a name."""
        (value,) = read_column([text], convention)
        is_amount = value and (value.currency or value.is_percent or re.fullmatch(r"\W?\d+([.,]\d+)+\W?", text))
        return value if value and is_amount and not value.unit else None

    return [FieldRow(document.name, field, value_of(field.text)) for field in fields]


def as_csv(sheets: Sheets, *, is_tabbed: bool = False) -> bytes:
    """Several grids are parted by an empty row, each under a row that names it. Fields and warnings follow."""
    parts = [(f"{grid.name} ({PurePath(grid.file).name}, page {grid.pages})", _rows(grid)) for grid in sheets.grids]
    if sheets.fields:
        rows = [(*row.texts, str(row.field.page), f"{row.field.confidence:.2f}") for row in sheets.fields]
        parts.append(("Fields", [FIELDS, *rows]))
    blocks = [[(name,), *rows] if len(parts) > 1 else rows for name, rows in parts]
    if sheets.warnings:
        blocks.append([(f"Warning: {warning}",) for warning in sheets.warnings])
    file = io.StringIO()
    writer = csv.writer(file, "excel-tab" if is_tabbed else "excel")
    for number, block in enumerate(blocks):
        if number:
            writer.writerow([])
        writer.writerows(map(inert, row) for row in block)
    # Without the byte order mark, Excel garbles accents.
    return file.getvalue().encode("utf-8" if file.getvalue().isascii() else "utf-8-sig", errors="replace")


def _rows(grid: SheetGrid) -> list[tuple[str, ...]]:
    """A chart's estimates are named in a column of their own, so that the values stay numbers."""
    data = grid.element.data
    if not (estimates := getattr(grid.element, "estimates", ())):
        return [data.columns, *data.rows]
    return [(*data.columns, "Estimated")] + [
        (*texts, "; ".join(name for at, name in enumerate(data.columns) if (row, at) in estimates))
        for row, texts in enumerate(data.rows)
    ]


def as_workbook(sheets: Sheets, *, has_contents: bool = True) -> bytes:
    from openpyxl import Workbook

    book = Workbook()
    contents = book.worksheets[0]
    contents.title = "Contents"
    _put_header(contents, CONTENTS)
    for number, grid in enumerate(sheets.grids, 1):
        element = grid.element
        name = " ".join(re.sub(r"[\\/*?:\[\]']", " ", without_controls(f"{number} {grid.name}")).split())
        _fill(page := book.create_sheet(name[:MAX_NAME_LENGTH].strip()), grid)
        about = (element.kind, element.title, element.unit, PurePath(grid.file).name, grid.pages, "", _notes(grid))
        row = _list_sheet(contents, page, about)
        contents.cell(row, 6).value = int(grid.pages) if grid.pages.isdecimal() else grid.pages
        contents.cell(row, 7, round(element.confidence, 2)).number_format = "0%"
    if sheets.fields:
        _fill_fields(page := book.create_sheet("Fields"), sheets.fields)
        _list_sheet(contents, page, ["fields"])
    if sheets.warnings:
        page = book.create_sheet("Warnings")
        for row, warning in enumerate(sheets.warnings, 1):
            put_cell(page.cell(row, 1), warning)
        _list_sheet(contents, page, ["warnings", f"Not everything could be read. {sheets.warnings[0]}"])
    if not has_contents:
        book.remove(contents)
    return signed_bytes(book)


def signed_bytes(book: Any) -> bytes:
    """Save an openpyxl workbook, with its columns fitted, so that `is_signed` knows it."""
    for page in book.worksheets:
        _fit_columns(page)
    book.properties.creator = "relook"
    book.save(file := io.BytesIO())
    with zipfile.ZipFile(file, "a") as archive:
        archive.comment = SIGNATURE
    return file.getvalue()


def is_signed(path: Path) -> bool:
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return archive.comment == SIGNATURE
    return False


def _notes(grid: SheetGrid) -> str:
    reasons = dict.fromkeys(value.why_text for row in grid.element.values for value in row if value)
    kept_as_text = (f"A cell stays text where {reason}." for reason in reasons if reason)
    return " ".join([*grid.warnings, *grid.element.notes, *kept_as_text])


def _list_sheet(contents: Any, page: Any, about: Iterable[str]) -> int:
    from openpyxl.worksheet.hyperlink import Hyperlink

    row: int = contents.max_row + 1
    for column, text in enumerate((page.title, *about), 1):
        put_cell(contents.cell(row, column), text)
    contents.cell(row, 1).hyperlink = Hyperlink(f"A{row}", location=f"'{page.title}'!A1")
    return row


def _put_header(page: Any, names: Iterable[str]) -> None:
    for column, name in enumerate(names, 1):
        put_cell(page.cell(1, column), name, is_bold=True)
    page.freeze_panes = "A2"


def _fill(page: Any, grid: SheetGrid) -> None:
    element, values = grid.element, grid.element.values
    if isinstance(element, Table):
        for cell in element.cells:
            row, column = cell.row + element.header_rows + 1, cell.column + 1
            is_bold = cell.row < 0 or element.row_roles[cell.row] != "body"
            value = values[cell.row][cell.column] if cell.row >= 0 else None
            put_cell(page.cell(row, column), cell.text, value, is_bold)
            if cell.row_span * cell.column_span > 1:
                page.merge_cells(None, row, column, row + cell.row_span - 1, column + cell.column_span - 1)
        page.freeze_panes = f"A{element.header_rows + 1}"
        return
    _put_header(page, element.data.columns)
    for row, texts in enumerate(element.data.rows):
        for column, text in enumerate(texts):
            put_cell(page.cell(row + 2, column + 1), text, values[row][column])
    for cell in (page.cell(row + 2, column + 1) for row, column in element.estimates):
        cell.number_format = ";".join(f'"≈"{form}' for form in (cell.number_format, f"-{cell.number_format}"))


def _fill_fields(page: Any, rows: Sequence[FieldRow]) -> None:
    _put_header(page, FIELDS)
    for number, row in enumerate(rows, 2):
        for column, (name, text) in enumerate(zip(FIELDS, row.texts, strict=False), 1):
            put_cell(page.cell(number, column), text, row.value if name == "Value" else None)
        page.cell(number, len(FIELDS) - 1, row.field.page)
        page.cell(number, len(FIELDS), round(row.field.confidence, 2)).number_format = "0%"


def put_cell(cell: Any, text: str, value: Value | None = None, is_bold: bool = False) -> None:
    """A number that could be read two ways, or that is not all that its cell says, stays as printed."""
    from openpyxl.styles import Font

    if value and not value.why_text:
        cell.value = round(value.number / 100, value.decimals + 8) if value.is_percent else value.number
        cell.number_format = _number_format(text, value)
    elif text:
        cell.value, cell.data_type = without_controls(text)[:MAX_CELL_LENGTH], "s"  # or one with = is a formula
    if is_bold:
        cell.font = Font(bold=True)


def _number_format(text: str, value: Value) -> str:
    is_grouped = abs(value.number) >= 1000 and not re.search(r"\d{4}", text.partition(".")[0])
    digits = ("#,##0" if is_grouped else "0") + ("." + "0" * value.decimals if value.decimals else "")
    before, after = (re.sub(r'["\\]', "", without_controls(mark)) for mark in (value.currency, value.unit))
    shown = (f'"{before}"' if before else "") + digits + ("%" if value.is_percent else f'" {after}"' if after else "")
    return f"{shown};({shown})" if value.number < 0 and "(" in text else shown


def _fit_columns(page: Any) -> None:
    from openpyxl.utils import get_column_letter

    for number, cells in enumerate(page.iter_cols(values_only=True), 1):
        widest = max(len(f"{cell:,}" if isinstance(cell, float) else str(cell or "")) for cell in cells)
        page.column_dimensions[get_column_letter(number)].width = min(widest + 4, MAX_COLUMN_WIDTH)
