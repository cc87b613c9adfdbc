"""What a person says that misread cells and fields hold.

A correction is stored with the box and the text that it replaces, not with a row and a column alone. So it stays on
its cell when a box is drawn again, or when a later reader counts the rows differently.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple, TypeVar

from relook.document.elements import Cell, Chart, Field, Table
from relook.errors import InputError
from relook.geometry import Box

Correctable = Table | Chart | Field
C = TypeVar("C", Table, Chart, Field)
# Where a field's value stands, as if the field were a row of two cells.
FIELD_VALUE = (0, 1)


class Correction(NamedTuple):
    row: int
    """Among the rows on its page. -1 is the header."""
    column: int
    text: str
    box: Box | None = None
    """The box of the table or chart on that page. None is the largest. It is used only if there is no `place`."""
    place: Box | None = None
    """The cell's own box. If it is given, the cell is found by it."""
    was: str = ""
    """The text that had been read there."""


class Position(NamedTuple):
    """A row and a column of an element, with what is there. The rows of all its pages are counted."""

    row: int
    column: int
    page: int
    box: Box
    text: str


def position_in(element: Correctable, row: int, column: int) -> Position:
    if isinstance(element, Field):
        return Position(*FIELD_VALUE, element.page, element.box, element.text)
    data = element.data
    if not (-1 <= row < len(data.rows) and 0 <= column < len(data.columns)):
        raise InputError(
            f"The {element.kind} has no row {row} with a column {column}. "
            f"Its rows go from -1 to {len(data.rows) - 1}, and its columns from 0 to {len(data.columns) - 1}."
        )
    text = (data.columns if row < 0 else data.rows[row])[column]
    if isinstance(element, Chart):
        return Position(row, column, element.page, element.box_of(row, column) if row >= 0 else element.box, text)
    part = next((part for part in element.parts if row in element.rows_on(part.page)), element.parts[0])
    if row < 0:
        header = [cell.box for at in range(-element.header_rows, 0) if (cell := element.cell_at(at, column))]
        band = Box.around(header) if header else element.box
    elif cell := element.cell_at(row, column):
        return Position(row, column, cell.page, cell.box, text)
    else:
        band = part.rows[row - element.rows_on(part.page).start].box
    return Position(row, column, part.page, part.columns[column].box.clip(band), text)


def correction_at(element: Correctable, row: int, column: int, text: str) -> tuple[int, Correction]:
    """Return the page too. `row` counts the rows of all pages."""
    old = position_in(element, row, column)
    first = element.rows_on(old.page).start if isinstance(element, Table) else 0
    return old.page, Correction(old.row - first, old.column, text, place=old.box, was=old.text)


def position_of(correction: Correction, element: Correctable, page: int) -> Position | None:
    """Find the cell that is meant, if this element has it on this page."""
    first = element.rows_on(page).start if isinstance(element, Table) else 0
    counted = (correction.row + first if correction.row >= 0 else correction.row, correction.column)
    place, positions = correction.place, list(_positions_on(element, page))
    if place is None:
        return next((position for position in positions if position[:2] == counted), None)

    def is_same_text(position: Position) -> bool:
        return bool(position.text) and position.text in (correction.was, correction.text)

    def is_there(position: Position) -> bool:
        if is_same_text(position):
            return place.overlaps(position.box, 0.5)
        is_alike = (position.row < 0) == (correction.row < 0)
        return is_alike and place.holds_centre_of(position.box) and position.box.holds_centre_of(place)

    def likeness(position: Position) -> tuple[float, bool, bool]:
        shared = place.clip(position.box).area / max(Box.around([place, position.box]).area, 1)
        return shared, is_same_text(position), position[:2] == counted

    return max(filter(is_there, positions), key=likeness, default=None)


def _positions_on(element: Correctable, page: int) -> Iterator[Position]:
    if isinstance(element, Field):
        yield position_in(element, *FIELD_VALUE)
        return
    rows = element.rows_on(page) if isinstance(element, Table) else range(len(element.data.rows))
    for row in (-1, *rows):
        yield from (position_in(element, row, column) for column in range(len(element.data.columns)))


def corrected(element: C, page: int, corrections: Iterable[Correction]) -> C:
    for correction in corrections:
        if not (at := position_of(correction, element, page)):
            continue
        if isinstance(element, Table):
            element = _with_cell(element, at, correction.text)
        elif isinstance(element, Chart):
            element = _with_value(element, at, correction.text)
        else:
            is_ticked = None if element.is_ticked is None else correction.text not in ("", "☐")
            text = correction.text if is_ticked is None else "☑" if is_ticked else "☐"
            element = replace(element, text=text, is_ticked=is_ticked, confidence=1.0, is_corrected=True)
    return element


def _with_cell(table: Table, at: Position, text: str) -> Table:
    cells, old = list(table.cells), table.cell_at(at.row, at.column)
    if at.row < 0 and table.header_rows > 1:  # the person corrected the column's whole label
        header = [Cell(**position_in(table, -1, column)._asdict()) for column in range(table.width)]
        cells, old = [*header, *(cell for cell in cells if cell.row >= 0)], header[at.column]
    cells = [cell for cell in cells if cell is not old]
    cells.append(replace(old or Cell(**at._asdict()), text=text, confidence=1.0, is_corrected=True))
    return replace(table, cells=tuple(sorted(cells, key=lambda cell: (cell.row, cell.column))))


def _with_value(chart: Chart, at: Position, text: str) -> Chart:
    grid, categories = [list(row) for row in (*chart.data.rows, chart.data.columns)], list(chart.categories)
    grid[at.row][at.column] = text
    if not at.column and 0 <= at.row < len(categories):
        categories[at.row] = replace(categories[at.row], label=text)
    data = replace(chart.data, columns=tuple(grid[-1]), rows=tuple(map(tuple, grid[:-1])))
    return replace(chart, data=data, categories=tuple(categories), corrected=chart.corrected | {at[:2]})
