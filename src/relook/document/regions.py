"""A table that a person drew a box round takes the place of what was read there."""

from dataclasses import replace

from relook.document.elements import Cell, Element, Part, Table, Text
from relook.document.page import Page
from relook.geometry import Box


def with_drawn_table(page: Page, drawn: Table, box: Box) -> Page:
    """It keeps the title of the table that it meets. What that table had outside the box stays on the page."""
    covered = [e for e in page.elements if e.box.overlaps(drawn.box, 0.2 if isinstance(e, Table) else 0.5)]
    tables = [element for element in covered if isinstance(element, Table)]
    if tables:
        drawn = replace(drawn, title=tables[0].title, unit=tables[0].unit, notes=tables[0].notes)
    elements = [element for element in page.elements if element not in covered]
    for added in (drawn, *filter(None, (_outside(table, box) for table in tables))):
        elements.insert(sum(element.box.y1 <= added.box.y1 for element in elements), added)
    return replace(page, elements=tuple(elements))


def _outside(table: Table, box: Box) -> Element | None:
    """Keep the rows and columns that have a cell outside the box. If they are too few for a table, they are text."""
    left = [cell for cell in table.cells if not box.holds_centre_of(cell.box)]
    if not left:
        return None
    rows = sorted({cell.row for cell in left if cell.row >= 0})
    columns = sorted({cell.column for cell in left})
    if not rows or len(columns) < 2:
        return Text(page=table.page, box=Box.around(c.box for c in left), text=" ".join(c.text for c in left))

    def moved(cell: Cell) -> Cell:
        down = sum(row < 0 or row in rows for row in range(cell.row, cell.row + cell.row_span))
        across = sum(column in columns for column in range(cell.column, cell.column + cell.column_span))
        row = rows.index(cell.row) if cell.row >= 0 else cell.row
        return replace(cell, row=row, column=columns.index(cell.column), row_span=down, column_span=across)

    cells = [moved(cell) for cell in table.cells if cell.column in columns and (cell.row < 0 or cell.row in rows)]
    (whole,), around = table.parts, Box.around(cell.box for cell in left)
    part = Part(whole.page, tuple(whole.columns[at] for at in columns), tuple(whole.rows[at] for at in rows))
    return replace(table, box=around, cells=tuple(cells), parts=(part,))
