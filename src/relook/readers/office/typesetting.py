"""Give each block its page and its box. An Office file has no pages until some program lays it out."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, groupby

from relook.document.elements import Cell, Chart, Element, Field, Part, Picture, Table, Text, words_in
from relook.document.layout import Data, Mark, Series
from relook.errors import InputError
from relook.files import raster
from relook.geometry import Box, Region
from relook.readers.office.blocks import NewPage, Omission, SourceBlock, SourceCell, SourcePicture, SourceTable
from relook.readers.office.fonts import TypeStyle, width_of, wrapped
from relook.readers.struck import without_struck
from relook.text.charsets import without_controls
from relook.text.units import scale_in, scale_name

# A4, at two pixels a point. A page grows sideways to hold a wide table.
PAGE_WIDTH, PAGE_HEIGHT, MARGIN = 1190, 1684, 70
TEXT_WIDTH = PAGE_WIDTH - 2 * MARGIN
MAX_TABLE_WIDTH, MAX_COLUMN_WIDTH, MIN_COLUMN_WIDTH, MAX_COLUMNS = 12_000, 440, 40, 300
GAP, PADDING, INDENT = 16, 8, 36
MAX_LINES_A_CELL, MAX_LINES_A_PARAGRAPH = 30, 50
MAX_TITLE_LENGTH = 150
MAX_ICON_WIDTH = 160
# A chart with more points than this does not fit a page, so it is given as a table.
MAX_CHART_ROWS = 100

BODY, BOLD = TypeStyle(20), TypeStyle(20, 600)
HEADINGS = (TypeStyle(34, 600), TypeStyle(28, 600), TypeStyle(23, 600))
SERIES_COLOURS = ("#a9c8f0", "#f6c695", "#b1dcaf", "#efb0b0", "#cfbfe8", "#d9c2b6")


@dataclass
class TypesetPage:
    number: int
    label: str = ""
    width: int = PAGE_WIDTH
    bottom: int = MARGIN
    elements: list[Element] = field(default_factory=list)
    pictures: dict[Box, SourcePicture] = field(default_factory=dict)
    omissions: list[str] = field(default_factory=list)


def style_of(text: Text) -> TypeStyle:
    if text.role == "heading":
        return HEADINGS[min(max(text.level, 1), len(HEADINGS)) - 1]
    return BOLD if text.role == "caption" else BODY


def typeset(blocks: Iterable[SourceBlock], page_height: int) -> list[TypesetPage]:
    typesetter = _Typesetter(page_height)
    for block in blocks:
        typesetter.add(block)
    pages = typesetter.pages
    return pages if len(pages) == 1 or pages[-1].elements or pages[-1].label else pages[:-1]


class _Typesetter:
    def __init__(self, page_height: int) -> None:
        self.pages, self._limit = [TypesetPage(1)], page_height - MARGIN
        self._heading, self._lead = "", list[Text]()
        """The latest heading, and the texts since the latest table."""

    def add(self, block: SourceBlock) -> None:
        page = self.pages[-1]
        match block:
            case NewPage() if page.elements or page.omissions or (page.label and block.label):
                self.pages.append(TypesetPage(page.number + 1, block.label))
            case NewPage():
                page.label = block.label
            case Omission():
                page.omissions.append(block.what)
            case Text():
                text, struck = without_struck(without_controls(block.text))
                self._text(replace(block, text=text, struck=struck))
            case Field():
                (label, _), (text, struck) = (without_struck(without_controls(s)) for s in (block.label, block.text))
                block = replace(block, label=label, text=text, struck=struck)
                lines = field_lines(block)
                box = self._room(max(width_of(line, BODY) for line in lines), len(lines) * BODY.line_height)
                self._put(replace(block, box=box))
            case SourcePicture():
                self._picture(block)
            case SourceTable():
                self._table(block)
            case Chart():
                self._chart(block)

    def _room(self, width: int, height: int) -> Box:
        """The next free place, on a new page if this one is too full."""
        if self.pages[-1].bottom + height > self._limit:
            self.add(NewPage())
        page = self.pages[-1]
        box = Box(MARGIN, page.bottom, MARGIN + max(width, 1), page.bottom + height)
        page.bottom, page.width = box.y2 + GAP, max(page.width, box.x2 + MARGIN)
        return box

    def _put(self, element: Element) -> None:
        self.pages[-1].elements.append(replace(element, page=self.pages[-1].number))

    def _text(self, text: Text) -> None:
        style, indent = style_of(text), INDENT * min(text.level, 9) if text.role == "item" else 0
        lines = wrapped(text.text, style, TEXT_WIDTH - indent)
        for first in range(0, len(lines), MAX_LINES_A_PARAGRAPH):
            some = lines[first : first + MAX_LINES_A_PARAGRAPH]
            (start, _), (last, ending), top = some[0], some[-1], self._room(0, len(some) * style.line_height)
            line = Box(0, 0, 0, style.line_height).moved(top.x1 + indent, top.y1)
            placed = tuple(
                (at - start, line._replace(x2=line.x1 + width_of(words, style)).moved(0, row * style.line_height))
                for row, (at, words) in enumerate(some)
            )
            box = Box.around(box for _, box in placed)
            words, struck = text.text[start : last + len(ending)], () if first else text.struck
            self._put(replace(text, text=words, struck=struck, box=box, lines=placed))
        if text.role == "heading":
            self._heading, self._lead = text.text, []
        else:
            self._lead.append(text)

    def _picture(self, picture: SourcePicture) -> None:
        if 0 < picture.width < MAX_ICON_WIDTH:
            return
        try:
            width, height = raster.size_of(picture.data)
        except InputError:  # such as a Windows metafile
            self._put(Picture(box=self._room(TEXT_WIDTH // 4, 4 * GAP)))
            return
        left, top, right, bottom = picture.crop
        shape = (height * max(1 - top - bottom, 0.01)) / (width * max(1 - left - right, 0.01))
        width = round(min(picture.width or width, TEXT_WIDTH, (PAGE_HEIGHT - 2 * MARGIN) / shape))
        box = self._room(width, max(round(width * shape), 1))
        self._put(Picture(box=box))
        self.pages[-1].pictures[box] = picture

    def _title(self) -> tuple[str, str]:
        """A table's title is the caption just over it, or else the latest heading. The unit is stated near it."""
        lead, self._lead = [text for text in self._lead[-3:] if len(text.text) <= MAX_TITLE_LENGTH], []
        captions = [text.text for text in lead if text.role == "caption"]
        short = [t.text for t in lead[-1:] if t.role == "paragraph" and not t.text.endswith((".", "!", "?"))]
        return " ".join(captions or short or [self._heading]), " ".join(text.text for text in lead)

    def _table(self, source: SourceTable, own_title: str = "") -> None:
        title, lead = self._title()
        title, cells = own_title or title, [cell for cell in source.cells if cell.column < MAX_COLUMNS]
        scale = scale_in(f"{title} {lead} {cells[0].text if source.header_rows else ''}")
        grid = _Measured(cells, source.header_rows)
        start, count = source.header_rows, len(grid.heights)
        while start < count:
            header = sum(grid.heights[: source.header_rows])
            if self.pages[-1].bottom + header + sum(grid.heights[start : start + 2]) > self._limit:
                self.add(NewPage())
            room, stop = self._limit - self.pages[-1].bottom - header - grid.heights[start], start + 1
            while stop < count and (room := room - grid.heights[stop]) >= 0:
                stop += 1
            box = self._room(grid.edges[-1], header + sum(grid.heights[start:stop]))
            piece = grid.piece(range(start, stop), box, self.pages[-1].number)
            unit, is_continued = scale_name(scale) if scale else "", start > source.header_rows
            self._put(replace(piece, title=title, unit=unit, is_continued=is_continued))
            if len(cells) < len(source.cells):
                self.add(Omission(f"a table's columns after the first {MAX_COLUMNS}"))
            start = stop

    def _chart(self, source: Chart) -> None:
        """It is set as the grid of its values, and drawn with a bar behind each."""
        rows = enumerate((source.data.columns, *source.data.rows))
        cells = [SourceCell(row, column, text) for row, texts in rows for column, text in enumerate(texts)]
        if len(source.data.rows) > MAX_CHART_ROWS or len(source.data.columns) > MAX_COLUMNS:
            self._table(SourceTable(cells, 1), source.title)
            return
        grid, title = _Measured(cells, 1, min_width=TEXT_WIDTH // 5), source.title or self._title()[0]
        box = self._room(max(grid.edges[-1], TEXT_WIDTH), sum(grid.heights) + BOLD.line_height)
        table = grid.piece(range(1, len(grid.heights)), box._replace(y1=box.y1 + BOLD.line_height), 1)
        colours = [SERIES_COLOURS[at % len(SERIES_COLOURS)] for at in range(table.width - 1)]
        chart = replace(
            source,
            box=box,
            title=without_controls(title),
            data=Data(table.data.columns, table.data.rows),
            categories=table.parts[0].rows,
            series=tuple(map(Series, table.data.columns[1:], colours)),
            marks=tuple(Mark(c.row, c.column, c.box, False) for c in table.cells if c.row >= 0 and c.column),
            text_height=table.text_height,
        )
        self._put(chart)


class _Measured:
    """The widths of a table's columns and the heights of its rows."""

    def __init__(self, cells: Sequence[SourceCell], header_rows: int, min_width: int = MIN_COLUMN_WIDTH) -> None:
        self._header_rows = header_rows
        cells = [cell if cell.text.isprintable() else replace(cell, text=without_controls(cell.text)) for cell in cells]
        count = min(max(cell.column + cell.column_span for cell in cells), MAX_COLUMNS)
        self._rows = {row: list(held) for row, held in groupby(cells, key=lambda cell: cell.row)}
        self._tall = [cell for cell in cells if cell.row_span > 1 and cell.row >= header_rows]
        # A header wraps rather than widen its column.
        longest = [""] * count
        for cell in (cell for cell in cells if cell.column_span == 1 and cell.text):
            text = max(cell.text.split() or [""], key=len) if cell.row < header_rows else cell.text[:80]
            longest[cell.column] = max(longest[cell.column], text, key=len)
        widest = max(min(MAX_TABLE_WIDTH // count, MAX_COLUMN_WIDTH), MIN_COLUMN_WIDTH)
        widths = (min(max(round(1.1 * width_of(text, BOLD)) + 3 * PADDING, min_width), widest) for text in longest)
        self.edges = list(accumulate(widths, initial=0))
        self.heights = [BODY.line_height + PADDING] * max(cell.row + cell.row_span for cell in cells)
        for cell in cells:
            width = self.edges[min(cell.column + cell.column_span, count)] - self.edges[cell.column]
            lines = len(cell_lines(cell.text, width, is_header=cell.row < header_rows))
            height = math.ceil(lines / cell.row_span) * BODY.line_height + PADDING
            self.heights[cell.row] = max(self.heights[cell.row], height)

    def piece(self, body: range, box: Box, page: int) -> Table:
        """These rows of the body, under the header."""
        rows, count = [*range(self._header_rows), *body], len(self.edges) - 1
        tops = list(accumulate((self.heights[row] for row in rows), initial=box.y1))
        xs = [box.x1 + edge for edge in self.edges]
        tall = (cell for cell in self._tall if cell.row < body.start < cell.row + cell.row_span)
        carried = [replace(cell, row=body.start, row_span=cell.row + cell.row_span - body.start) for cell in tall]
        cells = []
        for at, row in enumerate(rows):
            held = [*self._rows.get(row, ()), *(cell for cell in carried if cell.row == row)]
            in_body = at - self._header_rows
            for cell in sorted((cell for cell in held if cell.text), key=lambda cell: cell.column):
                down, across = min(cell.row_span, len(rows) - at), min(cell.column_span, count - cell.column)
                place = Box(xs[cell.column], tops[at], xs[cell.column + across], tops[at + down])
                text, struck = without_struck(cell.text)
                cells.append(Cell(in_body, cell.column, text, down, across, page=page, box=place, struck=struck))
        labels = {cell.row + self._header_rows: cell.text for cell in cells if not cell.column}
        columns = tuple(Region("", Box(xs[at], box.y1, xs[at + 1], box.y2)) for at in range(count))
        bands = (Region(labels.get(at, ""), Box(xs[0], tops[at], xs[-1], tops[at + 1])) for at in range(len(rows)))
        part = Part(page, columns, tuple(bands)[self._header_rows :])
        return Table(page=page, box=box, cells=tuple(cells), parts=(part,), text_height=0.7 * BODY.size)


def field_lines(field: Field) -> list[str]:
    return [line for _, line in wrapped(words_in(field), BODY, TEXT_WIDTH)[:MAX_LINES_A_PARAGRAPH]]


def cell_lines(text: str, width: int, *, is_header: bool) -> list[str]:
    """A very long cell is drawn only in part. Its text is kept whole."""
    if len(text) * 0.6 * BODY.size <= width - 2 * PADDING and text.isascii():
        return [text]
    lines = wrapped(text[: 80 * MAX_LINES_A_CELL], BOLD if is_header else BODY, width - 2 * PADDING)
    return [line for _, line in lines[:MAX_LINES_A_CELL]]
