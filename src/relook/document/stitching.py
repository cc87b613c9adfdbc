"""Join the pieces of a table that runs over pages."""

import re
from collections.abc import Sequence
from dataclasses import replace
from math import prod

from relook.document.elements import Element, Picture, Table, Text
from relook.document.page import Page
from relook.geometry import Box, Region
from relook.text.numbers import parse_quantity

MAX_LOGO_SHARE = 0.02

_CONTINUED = re.compile(r"\bcont(?:inued|inuation|'d|\.)|\bcarried forward|\bbrought forward", re.I)
_YEAR = re.compile(r"(?:19|20)\d\d")


def last_table(page: Page) -> Table | None:
    """The table that nothing of substance follows."""
    content = [e for e in _content(page) if not (isinstance(e, Text) and e.role == "note")]
    return content[-1] if content and isinstance(content[-1], Table) else None


def first_table(page: Page) -> Table | None:
    """The table that nothing but its own title comes before."""
    content = _content(page)
    table = next((element for element in content if isinstance(element, Table)), None)
    before = content[: content.index(table)] if table else []
    return table if table and all(isinstance(e, Text) and e.text in table.title for e in before) else None


def _content(page: Page) -> list[Element]:
    def is_furniture(element: Element) -> bool:
        if isinstance(element, Text):
            return element.role == "running" or (len(element.text) < 40 and bool(_CONTINUED.search(element.text)))
        return isinstance(element, Picture) and element.box.area < MAX_LOGO_SHARE * page.width * page.height

    return [element for element in page.elements if not is_furniture(element)]


def continues(before: Table, after: Table, page: Page) -> bool:
    """`after` is the first table of `page`, and `before` the last of the page before it."""
    if before.width != after.width:
        return False
    running = [e.text for e in page.elements if isinstance(e, Text) and e.role == "running"]
    says_so = bool(_CONTINUED.search(after.title))
    if after.title and not says_so and after.title not in (before.title, *running):
        return False
    labels = [[row[0] for row in table.data.rows] for table in (before, after)]
    if labels[0] == labels[1] and len(set(labels[0])) > 1:  # the same items again, for another month or branch
        return False
    if after.header_rows and not _is_headed_by_data(after):
        return before.data.columns == after.data.columns or (says_so and not before.header_rows)
    return _are_aligned(before, after) and _numeric_columns(before) == _numeric_columns(after)


def _are_aligned(one: Table, other: Table) -> bool:
    """Facing pages have different margins, so columns are measured from each table's own edge."""
    pairs = zip(one.parts[0].columns, other.parts[0].columns, strict=True)
    shift = one.box.x1 - other.box.x1
    return all(a.box.x_overlap(b.box.moved(shift, 0)) > 0.5 * min(a.box.width, b.box.width) for a, b in pairs)


def _numeric_columns(table: Table) -> list[bool]:
    columns = ([cell for cell in column if cell] for column in zip(*table.data.rows, strict=True))
    return [2 * sum(any(map(str.isdigit, cell[:3])) for cell in cells) > len(cells) for cells in columns]


def _is_headed_by_data(table: Table) -> bool:
    """Alone on its page, a piece's first row can pass for a header."""
    over = [name for name, is_numeric in zip(table.data.columns, _numeric_columns(table), strict=False) if is_numeric]
    is_figure = (parse_quantity(name) is not None and not _YEAR.fullmatch(name) for name in over)
    return table.header_rows == 1 and bool(over) and all(is_figure)


def joined(pieces: Sequence[Table]) -> Table:
    first, *rest = pieces
    cells, parts = list(first.cells), list(first.parts)
    for piece in rest:
        (part,), start = piece.parts, sum(len(part.rows) for part in parts)
        keeps_header = _is_headed_by_data(piece) and piece.data.columns != first.data.columns
        if keeps_header:
            top = piece.box._replace(y2=part.rows[0].box.y1) if part.rows else piece.box
            part = replace(part, rows=(Region("", Box(*top)), *part.rows))
        cells += [replace(c, row=c.row + start + keeps_header) for c in piece.cells if keeps_header or c.row >= 0]
        parts.append(part)
    return replace(
        first,
        cells=tuple(cells),
        parts=tuple(parts),
        notes=tuple(dict.fromkeys(note for piece in pieces for note in piece.notes)),
        confidence=prod(piece.confidence for piece in pieces),
        score=min(piece.score for piece in pieces),
    )
