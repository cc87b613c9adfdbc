"""The things on a page. Each knows its page, its box in pixels, its text as printed, and how sure the reader is."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from relook.document.drawing import GREEN, GREY, Colour
from relook.document.layout import Data, Layout, Mark, Series
from relook.geometry import Box, Region
from relook.shapes import Kind
from relook.text.cells import Value, read_values
from relook.text.conventions import Convention
from relook.text.rows import row_roles

if TYPE_CHECKING:
    import pandas

# A cell or a field that the reader is less sure of than this is shown as doubtful.
DOUBTFUL = 0.9

_LAYOUT_KINDS: dict[str, Kind] = {"hbar": "hbar", "vbar": "vbar", "pie": "pie", "line": "line", "area": "line"}

TextRole = Literal["paragraph", "heading", "item", "code", "formula", "caption", "note", "running"]
"""`item` is one entry of a list. `running` is a header or footer that the pages repeat, or a page's number."""


@dataclass(frozen=True, kw_only=True)
class _Placed:
    page: int = 1
    box: Box
    confidence: float = 1.0


@dataclass(frozen=True, kw_only=True)
class Text(_Placed):
    kind: Literal["text"] = "text"
    text: str
    role: TextRole = "paragraph"
    level: int = 0
    """A heading's level or a list item's depth, from 1. It is 0 for other text, and where it is not known."""
    links: tuple[tuple[str, str], ...] = ()
    """The words of each link, and its address."""
    struck: tuple[tuple[int, str], ...] = ()
    """Struck-out words, each run with its place in the text. They are no part of the text."""
    prominence: float = field(default=0.0, repr=False)
    """How much a heading's type stands out. Headings are ranked by it."""
    is_bookmarked: bool = field(default=False, repr=False)
    lines: tuple[tuple[int, Box], ...] = field(default=(), repr=False)
    """Where each printed line starts in the text, and its box."""

    def box_of(self, words: str) -> Box:
        """Return the box around the lines that hold these words."""
        start = self.text.casefold().find(words.casefold())
        spans = zip(self.lines, [*(at for at, _ in self.lines[1:]), len(self.text)], strict=False)
        boxes = [box for (at, box), stop in spans if at < start + len(words) and start < stop]
        return Box.around(boxes) if boxes and start >= 0 else self.box


@dataclass(frozen=True, kw_only=True)
class Field(_Placed):
    """A label with its value."""

    kind: Literal["field"] = "field"
    label: str
    text: str
    change: str = ""
    """On a dashboard's tile: "▲ 4%"."""
    role: str = ""
    """On a receipt or an invoice: `seller`, `date`, `tax` or `total`."""
    is_ticked: bool | None = None
    """The state of a check box or a radio button. Its `label` is then its option, and its `text` is ☑ or ☐."""
    group: str = ""
    """The question that a check box or a radio button answers, if the page prints one."""
    is_repeat: bool = False
    """It names a part of a bill whose words are also in a table or a text, such as the seller. Markdown omits it."""
    is_corrected: bool = False
    struck: tuple[tuple[int, str], ...] = ()


@dataclass(frozen=True, kw_only=True)
class _Titled(_Placed):
    title: str = ""
    unit: str = ""
    """Such as "USD thousands"."""
    notes: tuple[str, ...] = ()
    text_height: float = 0.0


@dataclass(frozen=True, kw_only=True)
class Picture(_Titled):
    """A photo, a diagram, or a chart that was not understood."""

    kind: Literal["picture"] = "picture"
    text: str = ""
    """The words in it."""


@dataclass(frozen=True)
class Cell(_Placed):
    row: int
    """In the body, from 0. The header's rows count back from -1."""
    column: int
    text: str
    row_span: int = 1
    column_span: int = 1
    value: float | None = None
    is_corrected: bool = False
    struck: tuple[tuple[int, str], ...] = ()


@dataclass(frozen=True, slots=True)
class Part:
    """The piece of a table that is on one page."""

    page: int
    columns: tuple[Region, ...]
    rows: tuple[Region, ...]


@dataclass(frozen=True, kw_only=True)
class Table(_Titled):
    """Its `confidence` is the chance that it is whole: every cell right, and in its place."""

    kind: Literal["table"] = "table"
    cells: tuple[Cell, ...] = field(repr=False)
    """Those that hold text or ink, in reading order."""
    parts: tuple[Part, ...] = field(repr=False)
    score: float = 1.0
    """How sure the reader is that it is a table, and legible."""
    convention: Convention = field(default_factory=Convention)
    gaps: tuple[int, ...] = ()
    """The pages that it may run on to, but that were not read, or not wholly. It may lack their rows."""
    is_continued: bool = False
    """On a typeset page, it is the next piece of the table that ends the page before."""

    @property
    def width(self) -> int:
        return len(self.parts[0].columns)

    @property
    def pages(self) -> list[int]:
        return [part.page for part in self.parts]

    @property
    def header_rows(self) -> int:
        return max(0, -min((cell.row for cell in self.cells), default=0))

    @cached_property
    def _grid(self) -> dict[tuple[int, int], Cell]:
        return {
            (row, column): cell
            for cell in self.cells
            for row in range(cell.row, cell.row + cell.row_span)
            for column in range(cell.column, cell.column + cell.column_span)
        }

    def cell_at(self, row: int, column: int) -> Cell | None:
        return self._grid.get((row, column))

    @cached_property
    def data(self) -> Data:
        def text(rows: range, column: int) -> str:
            return " ".join(cell.text for cell in dict.fromkeys(self.cell_at(row, column) for row in rows) if cell)

        across, header = range(self.width), range(-self.header_rows, 0)
        body = range(sum(len(part.rows) for part in self.parts))
        rows = tuple(tuple(cell.text if (cell := self.cell_at(row, at)) else "" for at in across) for row in body)
        return Data(tuple(text(header, at) for at in across), rows, self.title, self.unit, self.convention)

    @cached_property
    def values(self) -> list[list[Value | None]]:
        return read_values(self.data.rows, self.convention)

    @cached_property
    def row_roles(self) -> tuple[str, ...]:
        """For each row of the body: `body`, `section` or `total`."""
        return row_roles(self.data.rows, self.values)

    def with_values(self) -> "Table":
        def valued(cell: Cell) -> Cell:
            value = self.values[cell.row][cell.column] if cell.row >= 0 else None
            return replace(cell, value=float(value.number)) if value and not value.why_text else cell

        table = replace(self, cells=tuple(map(valued, self.cells)))
        vars(table).update(data=self.data, values=self.values)
        return table

    def rows_on(self, page: int) -> range:
        start = sum(len(part.rows) for part in self.parts if part.page < page)
        return range(start, start + sum(len(part.rows) for part in self.parts if part.page == page))

    def on_page(self, page: int) -> "Table":
        """Return the rows that are on this page, under the table's header."""
        if len(self.parts) == 1:
            return self
        (part,), rows = (part for part in self.parts if part.page == page), self.rows_on(page)
        cells = [cell for cell in self.cells if cell.row < 0]
        cells += [replace(cell, row=cell.row - rows.start) for cell in self.cells if cell.row in rows]
        box = Box.around(column.box for column in part.columns)
        return replace(self, page=page, box=box, cells=tuple(cells), parts=(part,))

    def layout(self, page: int | None = None) -> Layout:
        """Return the table as seen on one of its pages, the first by default. A row on another page says so."""
        shown = next((part for part in self.parts if part.page == page), self.parts[0])
        rows = [replace(row, page=None if part is shown else part.page) for part in self.parts for row in part.rows]
        return Layout(
            kind="table",
            confidence=self.score,
            columns=tuple(replace(c, label=name) for c, name in zip(shown.columns, self.data.columns, strict=True)),
            rows=tuple(replace(row, label=texts[0]) for row, texts in zip(rows, self.data.rows, strict=True)),
            data=self.data,
            text_height=self.text_height,
        )

    def to_pandas(self) -> "pandas.DataFrame":
        return self.layout().to_pandas()


@dataclass(frozen=True, kw_only=True)
class Chart(_Titled):
    kind: Literal["chart"] = "chart"
    chart: str
    """vbar, hbar, line, pie, area, combo, histogram, waterfall, dots, scatter, box, intervals, heatmap,
    funnel, treemap or radar."""
    data: Data
    categories: tuple[Region, ...] = field(repr=False)
    series: tuple[Series, ...] = ()
    marks: tuple[Mark, ...] = field(default=(), repr=False)
    left_out: tuple[str, ...] = ()
    """What it shows that is not in its data."""
    axis_titles: tuple[str, str, str] = ("", "", "")
    """The titles of the categories, of the values, and of a second axis of values."""
    corrected: frozenset[tuple[int, int]] = frozenset()

    @cached_property
    def estimates(self) -> frozenset[tuple[int, int]]:
        """The row and column of each value that was measured, not printed."""
        return frozenset((mark.row, mark.column) for mark in self.marks if mark.is_estimate) - self.corrected

    @cached_property
    def values(self) -> list[list[Value | None]]:
        return read_values(self.data.rows, self.data.convention)

    @property
    def marked_values(self) -> list[dict[str, object]]:
        """Give each mark's place, text and number, and say whether that number is an estimate."""
        numbers = [[value and value.number for value in row] for row in self.values]
        return [
            {"row": mark.row, "column": mark.column, "page": self.page, "box": mark.box}
            | {"text": self.data.rows[mark.row][mark.column], "value": numbers[mark.row][mark.column]}
            | {"estimate": (mark.row, mark.column) in self.estimates}
            for mark in self.marks
        ]

    @property
    def as_shown(self) -> Data:
        """The data, with ≈ before each estimate."""
        rows = [list(texts) for texts in self.data.rows]
        for row, column in self.estimates:
            rows[row][column] = f"≈{rows[row][column]}"
        return replace(self.data, rows=tuple(map(tuple, rows)))

    def box_of(self, row: int, column: int) -> Box:
        """Return the box of that value's bar, point or slice."""
        boxes = (mark.box for mark in self.marks if (mark.row, mark.column) == (row, column))
        return next(boxes, self.categories[row].box if row < len(self.categories) else self.box)

    @classmethod
    def of(cls, layout: Layout) -> "Chart":
        assert layout.data is not None
        return cls(
            box=layout.box,
            confidence=layout.confidence,
            chart=layout.kind,
            data=layout.data,
            categories=layout.categories,
            series=layout.series,
            marks=layout.marks,
            text_height=layout.text_height,
        )

    def layout(self, page: int | None = None) -> Layout:
        first, last = (self.categories[at].box if self.categories else self.box for at in (0, -1))
        kind: Kind = "hbar" if (first.x1, first.x2) == (last.x1, last.x2) and first != last else "vbar"
        title = " ".join(filter(None, (self.title, *self.axis_titles)))
        axis_names = self.axis_titles[0], " ".join(self.axis_titles[1:]).strip()
        return Layout(
            kind=_LAYOUT_KINDS.get(self.chart, kind),
            confidence=self.confidence,
            categories=self.categories,
            data=replace(self.data, title=title, unit=self.unit, axis_names=axis_names),
            series=self.series,
            marks=tuple(replace(mark, is_estimate=(mark.row, mark.column) in self.estimates) for mark in self.marks),
            text_height=self.text_height,
        )

    def to_pandas(self) -> "pandas.DataFrame":
        return self.layout().to_pandas()


@dataclass(frozen=True, kw_only=True)
class Figure(_Titled):
    """Several panels. In a document, a chart follows it for each panel that could be read."""

    kind: Literal["figure"] = "figure"
    panels: tuple[Region, ...]
    charts: tuple[Chart | None, ...] = field(repr=False)
    """For each panel, if it could be read."""

    def layout(self, page: int | None = None) -> Layout:
        return Layout(kind="subplots", confidence=self.confidence, panels=self.panels, text_height=self.text_height)


Structured = Table | Chart | Figure
Element = Text | Field | Picture | Table | Chart | Figure


def words_in(element: Element) -> str:
    """Return all that the element says, as lines of text."""
    match element:
        case Text():
            return element.text
        case Field(is_ticked=bool()):
            return f"{element.text} {element.label}"
        case Field():
            return f"{element.label}: {element.text} {element.change}".strip()
        case Picture():
            lines = [element.text]
        case Figure():
            lines = [panel.label for panel in element.panels]
        case _:
            lines = [" | ".join(row) for row in (element.data.columns, *element.data.rows)]
            lines += getattr(element, "axis_titles", ())
    return "\n".join(filter(str.strip, lines))


def outlines_of(element: Element) -> list[tuple[Region, Colour]]:
    """Return the outlines by which a person can check it."""
    if isinstance(element, Structured):
        return element.layout().outlines()
    is_running = isinstance(element, Text) and element.role == "running"
    return [(Region("", element.box.grown(3, 3)), GREY if is_running else GREEN)]
