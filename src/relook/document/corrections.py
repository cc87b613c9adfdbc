"""What a person says that misread cells hold."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from relook.document.elements import Cell, Chart, Table
from relook.errors import InputError
from relook.geometry import Box


class Correction(NamedTuple):
    """Of a table or chart, counting the rows on one page."""

    row: int
    """-1 is the header."""
    column: int
    text: str
    box: Box | None = None
    """Of the table or chart on that page. None is the largest."""


def correction_at(element: Table | Chart, row: int, column: int, text: str) -> tuple[int, Correction]:
    """With its page. `row` counts the rows of all pages."""
    if row >= len(element.data.rows) or column >= len(element.data.columns):
        raise InputError("The table has no such cell. Reload the page.")
    if isinstance(element, Chart):
        return element.page, Correction(row, column, text, element.box)
    page = next((part.page for part in element.parts if row in element.rows_on(part.page)), element.page)
    return page, Correction(row - element.rows_on(page).start, column, text, element.on_page(page).box)


def corrected_table(table: Table, page: int, corrections: Iterable[Correction]) -> Table:
    rows = table.rows_on(page)
    (part,) = (part for part in table.parts if part.page == page)
    for row, column, text, _ in corrections:
        if not (-1 <= row < len(rows) and 0 <= column < table.width):
            continue
        cells, old = list(table.cells), table.cell_at(row if row < 0 else rows[row], column)
        if row < 0 and table.header_rows > 1:  # the person corrected the column's whole label
            boxes = (region.box for region in table.parts[0].columns)
            labels = enumerate(zip(table.data.columns, boxes, strict=True))
            header = [Cell(row=-1, column=at, page=table.page, box=box, text=name) for at, (name, box) in labels]
            cells, old = [*header, *(cell for cell in cells if cell.row >= 0)], header[column]
        if old:
            cells[cells.index(old)] = replace(old, text=text, confidence=1.0, is_corrected=True)
        else:
            box = part.columns[column].box.clip(part.rows[max(row, 0)].box)
            cells.append(
                Cell(row=row if row < 0 else rows[row], column=column, page=page, box=box, text=text, is_corrected=True)
            )
        table = replace(table, cells=tuple(sorted(cells, key=lambda cell: (cell.row, cell.column))))
    return table


def corrected_chart(chart: Chart, corrections: Iterable[Correction]) -> Chart:
    grid, categories = [list(row) for row in (*chart.data.rows, chart.data.columns)], list(chart.categories)
    corrected = set()
    for row, column, text, _ in corrections:
        if -1 <= row < len(chart.data.rows) and 0 <= column < len(grid[row]):
            corrected.add((row, column))
            grid[row][column] = text
            if not column and 0 <= row < len(categories):
                categories[row] = replace(categories[row], label=text)
    data = replace(chart.data, columns=tuple(grid[-1]), rows=tuple(map(tuple, grid[:-1])))
    return replace(chart, data=data, categories=tuple(categories), corrected=frozenset(corrected))
