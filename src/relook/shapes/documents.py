"""A document with its elements, a chunk, and a layout."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from relook.shapes import Kind
from relook.shapes.shape import Box, Number, Omissible, Rounded, Shape

Struck = Annotated[Omissible[list[str]], BeforeValidator(lambda runs: [words for _, words in runs])]


class Region(Shape):
    label: str
    box: Box
    corners: Omissible[list[tuple[int, int]]]
    page: Omissible[int | None]


class Cells(Shape):
    columns: list[str]
    rows: list[list[str]]


class Series(Shape):
    name: str
    colour: str


class Layout(Shape):
    version: int = 1
    kind: Kind
    confidence: Rounded
    page: Omissible[int | None]
    warning: Omissible[str | None]
    columns: Omissible[list[Region]]
    rows: Omissible[list[Region]]
    categories: Omissible[list[Region]]
    panels: Omissible[list[Region]]
    data: Omissible[Cells | None]
    series: Omissible[list[Series]]
    others: Omissible[list["Layout"]]


class Cell(Shape):
    row: int = Field(description="In the body, from 0. The header's rows count back from -1.")
    column: int
    page: int
    box: Box
    text: str = Field(description="As printed.")
    value: Number | None = Field(description="Its number, if it is one. A percentage is in points.")


class TableCell(Cell):
    row_span: int
    column_span: int
    struck: Struck
    confidence: Rounded


class ChartCell(Cell):
    estimate: bool = Field(description="The value was measured, not printed.")


class Element(Shape):
    kind: str
    page: int
    box: Box
    confidence: Rounded


class Text(Element):
    kind: Literal["text"]
    text: str
    role: str = Field(description="Such as heading or item.")
    level: Omissible[int] = Field(description="Of a heading or a list item, from 1.")
    links: Annotated[
        Omissible[list[dict[str, str]]],
        BeforeValidator(lambda links: [{"text": text, "address": address} for text, address in links]),
    ]
    struck: Struck


class FormField(Element):
    kind: Literal["field"]
    label: str
    text: str = Field(description="Its value.")
    change: Omissible[str]
    role: Omissible[str] = Field(description="Such as total.")
    group: Omissible[str]
    is_ticked: bool | None = Field(default=None, exclude_if=lambda state: state is None)


class Titled(Element):
    title: str
    unit: str
    notes: list[str]


class Picture(Titled):
    kind: Literal["picture"]
    text: str


class Table(Titled):
    kind: Literal["table"]
    pages: list[int] = Field(description="Those that it is on.")
    gaps: Omissible[list[int]] = Field(description="Unread pages that may hold more of its rows.")
    data: Cells
    header_rows: int
    row_roles: list[str] = Field(description="For each row of the body: body, section or total.")
    cells: list[TableCell]


class Chart(Titled):
    kind: Literal["chart"]
    chart: str = Field(description="Its kind, such as vbar, line or pie.")
    axis_titles: Annotated[
        dict[str, str],
        BeforeValidator(lambda titles: dict(zip(("categories", "values", "second_values"), titles, strict=True))),
    ]
    data: Cells
    series: list[Series]
    categories: list[Region]
    cells: list[ChartCell] = Field(validation_alias="marked_values")
    left_out: list[str]


class Figure(Titled):
    kind: Literal["figure"]
    panels: list[Region]


class Page(Shape):
    number: int
    width: int
    height: int
    label: Omissible[str]


class Document(Shape):
    version: int = 1
    file: str
    pages: list[Page]
    elements: list[Annotated[Text | FormField | Picture | Table | Chart | Figure, Field(discriminator="kind")]]
    warnings: Omissible[list[str]]


class Chunk(Shape):
    text: str
    headings: list[str]
    file: str
    page: int
    boxes: list[Box]
