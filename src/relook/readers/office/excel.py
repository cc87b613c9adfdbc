"""The sheets that a workbook shows, without their hidden rows and columns."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from relook.files.workbooks import shown_cells
from relook.readers.office.blocks import NewPage, Omission, SourceBlock, SourceCell, table_blocks, text_blocks
from relook.readers.office.graphics import MAX_POINTS, graphic_blocks
from relook.readers.office.islands import island_blocks
from relook.readers.office.package import PackagePart, attribute, find, find_all, is_on, outermost, tag
from relook.readers.office.slides import shape_blocks
from relook.readers.struck import struck_through
from relook.text.number_formats import formatted

# Each cell is held with its box, and more would not fit in a worker's memory.
MAX_CELLS = 250_000

# A program that writes a formula may leave its value for Excel to work out. Empty text is a value.
_UNCOMPUTED = re.compile(rb'<c (?![^<>]*t="str")[^<>]*><f(?: [^<>]*)?>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


def read_excel(main: PackagePart, book: Any) -> Iterator[SourceBlock]:
    room = MAX_CELLS
    for link in find_all(main.root, "sheets/sheet"):
        name, part = attribute(link, "name") or "", main.linked(attribute(link, "id"))
        if attribute(link, "state") not in (None, "visible") or not part:
            continue
        blocks: list[SourceBlock] = []
        if name in book and hasattr(book[name], "merged_cells"):  # a sheet may be only a chart
            cells = _cells(book[name])
            blocks += _sheet_blocks(book[name], cells[:room])
            if len(cells) > room:
                blocks.append(Omission(f"the rows from {cells[room].row} on, past the limit of {MAX_CELLS:,} cells"))
            room = max(room - len(cells), 0)
            if _UNCOMPUTED.search(part.read()):
                blocks.append(Omission("formulas with no saved values. Open the file in Excel, and save it"))
        if drawing := part.of_kind("drawing"):
            blocks += _drawn(drawing, book)
        if blocks:
            yield from (NewPage(), *text_blocks(name, "heading", 1), *blocks)


def _cells(sheet: Any) -> list[SourceCell]:
    rows = {row for row, size in sheet.row_dimensions.items() if size.hidden}
    sizes = (size for size in sheet.column_dimensions.values() if size.hidden)
    columns = {column for size in sizes for column in range(size.min or 0, min(size.max or 0, 16_384) + 1)}
    spans = {(each.min_row, each.min_col): (each.size["rows"], each.size["columns"]) for each in sheet.merged_cells}
    cells = []
    for (row, column), text in sorted(shown_cells(sheet).items()):
        if row not in rows and column not in columns:
            font, (down, across) = sheet.cell(row, column).font, spans.get((row, column), (1, 1))
            shown = struck_through(text) if font.strike else text
            cells.append(SourceCell(row, column, shown, down, across, bool(font.b)))
    return cells


def _sheet_blocks(sheet: Any, cells: list[SourceCell]) -> Iterator[SourceBlock]:
    """A range that is formatted as a table is one. Other tables are found by the blanks round them."""
    from openpyxl.utils import range_boundaries

    found: list[tuple[tuple[int, int], list[SourceBlock]]] = []
    for table in sheet.tables.values():
        left, top, right, bottom = (number or 0 for number in range_boundaries(table.ref))
        inside = [cell for cell in cells if top <= cell.row <= bottom and left <= cell.column <= right]
        cells = [cell for cell in cells if not (top <= cell.row <= bottom and left <= cell.column <= right)]
        found.append(((top, left), list(table_blocks(inside, 0 if table.headerRowCount == 0 else 1))))
    for _, blocks in sorted([*found, *island_blocks(cells)], key=lambda each: each[0]):
        yield from blocks


def _drawn(drawing: PackagePart, book: Any) -> Iterator[SourceBlock]:
    for node in outermost(drawing.root, "sp", "pic", "graphicFrame"):
        if not is_on(find(node, "//cNvPr"), "hidden", default=False):
            is_text = tag(node) == "sp"
            yield from shape_blocks(node, drawing) if is_text else graphic_blocks(node, drawing, partial(_range, book))


def _range(book: Any, formula: str) -> list[str]:
    from openpyxl.utils import range_to_tuple

    with suppress(ValueError, KeyError, TypeError, AttributeError):
        name, (left, top, right, bottom) = range_to_tuple(formula)
        if (right - left + 1) * (bottom - top + 1) <= MAX_POINTS:  # type: ignore[operator]
            rows = book[name.replace("''", "'")].iter_rows(top, bottom, left, right)
            return [formatted(cell.value, cell.number_format) for row in rows for cell in row]
    return []
