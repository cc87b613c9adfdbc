"""Read an Excel file's sheets as rows of text, as the cells show it, with the pictures that lie on each row."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, time
from pathlib import Path
from typing import Any

from relook.errors import InputError

SUFFIXES = (".xlsx", ".xlsm")
# A workbook is held whole, and takes some tens of times its size.
MAX_BYTES = 200 * 1024 * 1024


@dataclass(frozen=True, slots=True)
class Worksheet:
    name: str
    rows: dict[int, list[str]]
    """By their numbers, from 1."""
    pictures: dict[int, list[bytes]]


def read_sheets(path: Path) -> Iterator[Worksheet]:
    """The visible ones. A formula gives the value that was last saved for it."""
    import openpyxl

    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_BYTES >> 20} MB. Save it as CSV.")
    try:
        with warnings.catch_warnings(action="ignore"):  # about features that it would not write back
            book = openpyxl.load_workbook(path, data_only=True)
    except Exception:  # A damaged file raises whatever its parser does.
        raise InputError(f"{path} is damaged, or has a password. Save it again as a plain .xlsx file.") from None
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            yield Worksheet(sheet.title, _rows(sheet), _pictures(sheet))


def _rows(sheet: Any) -> dict[int, list[str]]:
    # Its public ways in make a cell for every place up to the last one that has a style, which may be millions.
    cells = {place: text for place, cell in sheet._cells.items() if (text := _shown(cell))}
    columns = sorted({column for _, column in cells})
    return {row: [cells.get((row, column), "") for column in columns] for row in sorted({row for row, _ in cells})}


def _pictures(sheet: Any) -> dict[int, list[bytes]]:
    pictures = defaultdict(list)
    for picture in sheet._images:  # openpyxl has no public way to list them
        if corner := getattr(picture.anchor, "_from", None):
            last = getattr(picture.anchor, "to", corner)
            pictures[(corner.row + last.row) // 2 + 1].append(picture._data())
    return pictures


def _shown(cell: Any) -> str:
    value, style = cell.value, cell.number_format.split(";")[0]
    if isinstance(value, datetime):
        return value.isoformat(" ") if value.time() != time() else value.date().isoformat()
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value).strip()
    if not (digits := re.search(r"(0+)(?:\.(0+))?", re.sub(r'\[.*?\]|".*?"', "", style))):
        return f"{value:.15g}" if isinstance(value, float) else str(value)
    places, is_percent = len(digits[2] or ""), "%" in style
    number = f"{value * (100 if is_percent else 1):.{places}f}".zfill(len(digits[1]) + places + bool(places))
    currency = re.search(r"[€£¥₹]|\$(?![-€£¥₹A-Z])", style)
    return (currency[0] if currency else "") + number + "%" * is_percent
