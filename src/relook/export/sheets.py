"""Tables and charts for a spreadsheet: CSV, or a workbook with real numbers."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from relook.document.document import Document
from relook.document.elements import Chart, Table
from relook.errors import InputError
from relook.records import inert
from relook.text.cells import Value, read_values

MAX_NAME_LENGTH, MAX_CELL_LENGTH = 31, 32_767  # Excel's own limits
MAX_COLUMN_WIDTH = 60

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True, slots=True)
class OutputSheet:
    file: str
    element: Table | Chart

    @property
    def pages(self) -> str:
        last = self.element.parts[-1].page if isinstance(self.element, Table) else self.element.page
        return str(last) if last == self.element.page else f"{self.element.page} to {last}"


def sheets_of(documents: Sequence[Document]) -> list[OutputSheet]:
    sheets = [OutputSheet(d.name, e) for d in documents for e in d.elements if isinstance(e, Table | Chart)]
    if not sheets:
        raise InputError("No table or chart was found, so there are no cells to write. Save the text as .md instead.")
    return sheets


def main_sheet(document: Document, page: int | None) -> OutputSheet:
    """The table or chart that `Document.layout` gives."""
    element = next(iter(document.main_elements(page)[1]), None)
    if not isinstance(element, Table | Chart):
        kind = "subplots" if element else "other"
        raise InputError(f"The picture was read as '{kind}', which has no cells. Give a table or a chart.")
    return OutputSheet(document.name, element)


def as_csv(sheets: Sequence[OutputSheet], *, is_tabbed: bool = False) -> bytes:
    """Several are parted by an empty row, each under a row that names it."""
    file = io.StringIO()
    writer = csv.writer(file, "excel-tab" if is_tabbed else "excel")
    for number, sheet in enumerate(sheets):
        data, name = sheet.element.data, sheet.element.title or sheet.element.kind.title()
        if number:
            writer.writerow([])
        if len(sheets) > 1:
            writer.writerow([inert(f"{name} ({PurePath(sheet.file).name}, page {sheet.pages})")])
        rows = [data.columns, *data.rows]
        if estimates := getattr(sheet.element, "estimates", ()):  # so that the values stay numbers
            marked = (
                "; ".join(name for at, name in enumerate(data.columns) if (row, at) in estimates)
                for row in range(len(data.rows))
            )
            rows = [(*row, note) for row, note in zip(rows, ("Estimated", *marked), strict=True)]
        writer.writerows(map(inert, row) for row in rows)
    # Without the byte order mark, Excel garbles accents.
    return file.getvalue().encode("utf-8" if file.getvalue().isascii() else "utf-8-sig", errors="replace")


def as_workbook(sheets: Sequence[OutputSheet], *, has_contents: bool = True) -> bytes:
    from openpyxl import Workbook
    from openpyxl.worksheet.hyperlink import Hyperlink

    book, file = Workbook(), io.BytesIO()
    contents = book.worksheets[0]
    contents.title = "Contents"
    for column, text in enumerate(("OutputSheet", "Kind", "Title", "Unit", "File", "Pages", "Confidence", "Notes"), 1):
        _put(contents.cell(1, column), text, is_bold=True)
    for number, sheet in enumerate(sheets, 1):
        element = sheet.element
        name = " ".join(
            re.sub(r"[\\/*?:\[\]'\x00-\x1f]", " ", f"{number} {element.title or element.kind.title()}").split()
        )
        page = book.create_sheet(_CONTROL.sub(" ", name)[:MAX_NAME_LENGTH].strip())
        _fill(page, element)
        about = (page.title, element.kind, element.title, element.unit, PurePath(sheet.file).name, sheet.pages)
        for column, text in enumerate((*about, "", " ".join(element.notes)), 1):
            _put(contents.cell(number + 1, column), text)
        contents.cell(number + 1, 6).value = int(sheet.pages) if sheet.pages.isdecimal() else sheet.pages
        contents.cell(number + 1, 7, round(element.confidence, 2)).number_format = "0%"
        contents.cell(number + 1, 1).hyperlink = Hyperlink(f"A{number + 1}", location=f"'{page.title}'!A1")
    _fit_columns(contents)
    if not has_contents:
        book.remove(contents)
    book.save(file)
    return file.getvalue()


def _fill(page: Any, element: Table | Chart) -> None:
    if isinstance(element, Table):
        top = element.header_rows
        for cell in element.cells:
            row, column = cell.row + top + 1, cell.column + 1
            is_bold = cell.row < 0 or element.row_roles[cell.row] != "body"
            _put(
                page.cell(row, column),
                cell.text,
                element.values[cell.row][cell.column] if cell.row >= 0 else None,
                is_bold,
            )
            if cell.row_span * cell.column_span > 1:
                page.merge_cells(None, row, column, row + cell.row_span - 1, column + cell.column_span - 1)
    else:
        top, data = 1, element.data
        values = read_values(data.rows, data.convention)
        for row, texts in enumerate((data.columns, *data.rows)):
            for column, text in enumerate(texts):
                _put(page.cell(row + 1, column + 1), text, values[row - 1][column] if row else None, not row)
        for cell in (page.cell(row + 2, column + 1) for row, column in element.estimates):
            cell.number_format = ";".join(f'"≈"{form}' for form in (cell.number_format, f"-{cell.number_format}"))
    page.freeze_panes = f"A{top + 1}"
    _fit_columns(page)


def _put(cell: Any, text: str, value: Value | None = None, is_bold: bool = False) -> None:
    """A number that could be read two ways stays as printed."""
    from openpyxl.styles import Font

    if value and not value.is_doubtful:
        cell.value = round(value.number / 100, value.decimals + 8) if value.is_percent else value.number
        cell.number_format = _number_format(text, value)
    elif text:
        cell.value, cell.data_type = _CONTROL.sub(" ", text)[:MAX_CELL_LENGTH], "s"  # or one with = is a formula
    if is_bold:
        cell.font = Font(bold=True)


def _number_format(text: str, value: Value) -> str:
    is_grouped = abs(value.number) >= 1000 and not re.search(r"\d{4}", text.partition(".")[0])
    digits = ("#,##0" if is_grouped else "0") + ("." + "0" * value.decimals if value.decimals else "")
    before, after = (re.sub(r'["\\]', "", mark) for mark in (value.currency, value.unit))
    shown = (f'"{before}"' if before else "") + digits + ("%" if value.is_percent else f'" {after}"' if after else "")
    return f"{shown};({shown})" if value.number < 0 and "(" in text else shown


def _fit_columns(page: Any) -> None:
    from openpyxl.utils import get_column_letter

    for number, cells in enumerate(page.iter_cols(values_only=True), 1):
        widest = max(len(f"{cell:,}" if isinstance(cell, float) else str(cell or "")) for cell in cells)
        page.column_dimensions[get_column_letter(number)].width = min(widest + 4, MAX_COLUMN_WIDTH)
