"""Read an Excel file's sheets as rows of text, as the cells show it, with the pictures that lie on each row."""

import io
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from relook.errors import InputError
from relook.files.archives import MAX_XML_BYTES, open_archive
from relook.text.number_formats import formatted

SUFFIXES = (".xlsx", ".xlsm")
# A workbook is held whole, and takes some tens of times its size.
MAX_BYTES = 200 * 1024 * 1024
# openpyxl makes an object for each cell of a merged or linked range, which one short line can make billions.
MAX_CELLS_IN_RANGES = 2_000_000

_RANGE = re.compile(rb"""<(?:\w+:)?(?:mergeCell|hyperlink)\s[^<>]*?\bref=["']([$A-Za-z\d]+:[$A-Za-z\d]+)""")


@dataclass(frozen=True, slots=True)
class Worksheet:
    name: str
    rows: dict[int, list[str]]
    """By their numbers, from 1."""
    pictures: dict[int, list[bytes]]


def open_workbook(data: bytes, name: str, max_xml_bytes: int = MAX_XML_BYTES) -> Any:
    """Open it as openpyxl's workbook. A formula gives the value that was last saved for it."""
    import openpyxl
    from openpyxl.utils import range_boundaries

    def cells_in(reference: bytes) -> int:
        left, top, right, bottom = range_boundaries(reference.decode())
        return ((right or 16_384) - (left or 1) + 1) * ((bottom or 1_048_576) - (top or 1) + 1)

    archive = open_archive(data, name, max_xml_bytes)
    try:
        sheets = (archive.read(part) for part in archive.namelist() if part.endswith(".xml"))
        if sum(cells_in(found) for sheet in sheets for found in _RANGE.findall(sheet)) <= MAX_CELLS_IN_RANGES:
            with warnings.catch_warnings(action="ignore"):  # about features that it would not write back
                return openpyxl.load_workbook(io.BytesIO(data), data_only=True, keep_links=False)
    except Exception:  # A damaged file raises whatever its parser does.
        raise InputError(f"{name} is damaged, or has a password. Save it again as a plain .xlsx file.") from None
    raise InputError(f"{name} merges or links over {MAX_CELLS_IN_RANGES:,} cells. Unmerge the largest ranges.")


def shown_cells(sheet: Any) -> dict[tuple[int, int], str]:
    """The text of each cell that has any, by its row and column, from 1."""
    # Its public ways in make a cell for every place up to the last one that has a style, which may be millions.
    cells = ((place, cell) for place, cell in sheet._cells.items() if cell.value is not None)
    return {place: text for place, cell in cells if (text := formatted(cell.value, cell.number_format))}


def read_sheets(path: Path) -> Iterator[Worksheet]:
    """The visible ones."""
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_BYTES >> 20} MB. Save it as CSV.")
    for sheet in open_workbook(path.read_bytes(), str(path), MAX_BYTES).worksheets:
        if sheet.sheet_state == "visible":
            yield Worksheet(sheet.title, _rows(shown_cells(sheet)), _pictures(sheet))


def _rows(cells: dict[tuple[int, int], str]) -> dict[int, list[str]]:
    columns = sorted({column for _, column in cells})
    return {row: [cells.get((row, column), "") for column in columns] for row in sorted({row for row, _ in cells})}


def _pictures(sheet: Any) -> dict[int, list[bytes]]:
    pictures = defaultdict(list)
    for picture in sheet._images:  # openpyxl has no public way to list them
        if corner := getattr(picture.anchor, "_from", None):
            last = getattr(picture.anchor, "to", corner)
            pictures[(corner.row + last.row) // 2 + 1].append(picture._data())
    return pictures
