"""Records as a workbook, CSV, JSON, or one page that shows every value in its place. Text stays text in each."""

import base64
import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any

from PIL import ImageDraw

from relook.document import export
from relook.document.export.sheets import put_cell, signed_bytes
from relook.errors import InputError
from relook.extraction.records import Record, Typed, whole
from relook.extraction.schema import Column, Schema
from relook.files.records import inert
from relook.geometry import Box
from relook.readers.source import open_document
from relook.text.templates import render

# How much of the page is shown round a value, in pixels, and how large that may be.
AROUND, SHOWN = (260, 60), (620, 260)

Cell = Typed | date | int | None
Row = Sequence[Cell]


def _cell(value: Typed | None, column: Column) -> Cell:
    with suppress(ValueError):
        return date.fromisoformat(value) if column.kind == "date" and isinstance(value, str) else whole(value)
    return value


def rows_of(record: Record, schema: Schema) -> dict[str, list[Row]]:
    """Return the record's rows for each sheet."""
    file, found = record.file, [(name, value) for name, value in record.values.items() if value]
    cells = (_cell(record[column.name], column) for column in schema.columns)
    return {
        "Records": [(file, *cells, " ".join(record.review))],
        "Items": [(file, *(_cell(item[column.name], column) for column in schema.items)) for item in record.items],
        "Review": [(file, reason) for reason in record.review],
        "Sources": [(file, name, value.text, value.page, round(value.confidence, 2)) for name, value in found],
    }


def headers_of(schema: Schema) -> dict[str, Row]:
    return {
        "Records": ("File", *(column.name for column in schema.columns), "Review"),
        **({"Items": ("File", *(item.name for item in schema.items))} if schema.items else {}),
        "Review": ("File", "Reason"),
        "Sources": ("File", "Column", "As printed", "Page", "Confidence"),
    }


def as_workbook(records: Iterable[Record], schema: Schema) -> bytes:
    from openpyxl import Workbook

    book, parts = Workbook(), [rows_of(record, schema) for record in records]
    book.remove(book.worksheets[0])
    for name, header in headers_of(schema).items():
        sheet = book.create_sheet(name)
        sheet.freeze_panes = "B2"
        for line, row in enumerate([header, *(row for part in parts for row in part[name])], 1):
            for at, value in enumerate(row, 1):
                if isinstance(value, str):
                    put_cell(sheet.cell(line, at), value, is_bold=line == 1)
                else:
                    sheet.cell(line, at, value)
    return signed_bytes(book)


def as_csv(records: Iterable[Record], schema: Schema) -> bytes:
    writer = csv.writer(file := io.StringIO())
    for row in (headers_of(schema)["Records"], *(rows_of(record, schema)["Records"][0] for record in records)):
        writer.writerow(inert(cell) if isinstance(cell, str) else cell for cell in row)
    # Without the byte order mark, Excel garbles accents.
    return file.getvalue().encode("utf-8-sig", errors="replace")


def as_json(records: Iterable[Record], schema: Schema) -> str:
    return "".join(json.dumps(record.to_dict()) + "\n" for record in records)


def as_html(records: Iterable[Record], schema: Schema) -> str:
    shown = ((record, dict(_pictures(record))) for record in records)
    return render(__package__, "records.html", records=shown, schema=schema, shown=shown_as)


def shown_as(value: Typed | None) -> str:
    return "" if value is None else f"{value:,.2f}" if isinstance(value, float) and value % 1 else str(whole(value))


def _pictures(record: Record) -> Iterator[tuple[str, str]]:
    """A file that has since been moved has none."""
    placed = [(name, found) for name, found in record.values.items() if found and found.box]
    with suppress(InputError):
        document = open_document(record.file) if placed else None
        for name, value in sorted(placed, key=lambda pair: pair[1].page or 0):
            assert document and value.box and value.page
            page = document.picture(value.page)
            window = value.box.grown(*AROUND).clip(Box(0, 0, *page.size))
            picture, box = page.crop(window).convert("RGB"), value.box.grown(4, 4)
            outline = (box.x1 - window.x1, box.y1 - window.y1, box.x2 - window.x1, box.y2 - window.y1)
            ImageDraw.Draw(picture).rectangle(outline, outline="red", width=3)
            picture.thumbnail(SHOWN)
            picture.save(file := io.BytesIO(), "webp", quality=60)
            yield name, base64.b64encode(file.getvalue()).decode()


FORMATS: dict[str, Callable[[Iterable[Record], Schema], Any]] = {
    ".xlsx": as_workbook,
    ".csv": as_csv,
    ".json": as_json,
    ".jsonl": as_json,
    ".html": as_html,
}


def check_name(path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"The name {path} does not say which format to write. End it in {', '.join(FORMATS)}.")
    export.check_replaceable(path)


def save(records: Iterable[Record], schema: Schema, path: Path) -> None:
    check_name(path)
    export.write(path, FORMATS[path.suffix.lower()](records, schema))
