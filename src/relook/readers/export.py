"""A layout's cells as files for a spreadsheet, in which text stays text."""

import csv
import io
import re

from relook.document.layout import Data, Layout, is_plain_number
from relook.errors import InputError
from relook.records import inert
from relook.text.numbers import parse_number

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")


def as_csv(layout: Layout) -> str:
    data, file = _cells(layout), io.StringIO()
    csv.writer(file).writerows(map(inert, row) for row in (data.columns, *data.rows))
    return file.getvalue()


def as_workbook(layout: Layout) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    data, book, file = _cells(layout), Workbook(), io.BytesIO()
    sheet = book.worksheets[0]
    for y, row in enumerate((data.columns, *data.rows), 1):
        for x, text in enumerate(row, 1):
            cell = sheet.cell(y, x)
            if y > 1 and is_plain_number(text):
                cell.value = parse_number(text)
            elif text:
                cell.value, cell.data_type = _CONTROL.sub(" ", text), "s"  # or one that starts with = is a formula
            cell.font = Font(bold=y == 1)
    for x, column in enumerate(zip(data.columns, *data.rows, strict=True), 1):
        sheet.column_dimensions[get_column_letter(x)].width = min(max(map(len, column)) + 3, 60)
    book.save(file)
    return file.getvalue()


def _cells(layout: Layout) -> Data:
    if layout.data is None:
        raise InputError(f"The picture was read as '{layout.kind}', which has no cells. Give a table or a chart.")
    return layout.data
