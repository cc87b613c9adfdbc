"""The shapes of requests and replies."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from relook.document.layout import Kind, Series
from relook.trace.answer import Basis, Check
from relook.trace.usage import Usage

Box = Annotated[
    tuple[int, int, int, int], Field(description="[x1, y1, x2, y2] in pixels of the page, from its top left.")
]


class Choice(BaseModel):
    model: str | None = Field(default=None, description="One that the server offers. Its first by default.")
    strategy: str | None = Field(default=None, description="auto, focus, seek, plain or pipeline.")
    kb: str | None = Field(default=None, description="The name of a knowledge base, or none. The first by default.")
    web: bool | None = Field(default=None, description="False keeps a server that was started with --web off the web.")


class Columns(BaseModel):
    preset: str = Field(default="", description="Ready-made columns: invoice.")
    fields: str = Field(default="", max_length=10_000, description='Or your own: "Tenant, Rent:amount, Ends:date".')


class OfferedModel(BaseModel):
    name: str
    sends_to: str | None = Field(description="The host that gets the picture; null if it stays on this machine.")
    strategies: list[str] = Field(description="Those that it can run on this server.")


class Offered(BaseModel):
    models: list[OfferedModel]
    strategy: str
    strategies: list[str]
    knowledge_bases: list[str]
    web: list[str]
    fallback: OfferedModel | None


class Health(BaseModel):
    status: Literal["ok"] = "ok"
    version: str
    jobs: int = Field(description="Running or waiting.")
    capacity: int


class Failure(BaseModel):
    message: str
    type: str


class Error(BaseModel):
    error: Failure


class Step(BaseModel):
    thought: str
    tool: str
    input: str
    observation: str
    code: str
    boxes: list[Box]
    image: str | None = Field(description="A data URL, if pictures were asked for.")
    state: str | None = None
    verdict: str | None = None
    finding: str | None = None
    page: int | None = None


class Evidence(BaseModel):
    file: str
    page: int
    box: Box
    text: str


class Source(BaseModel):
    id: str
    title: str
    url: str
    quote: str


class Answer(BaseModel, extra="allow"):
    version: int
    question: str
    answer: str | None
    status: Literal["answered", "unanswered"]
    reason: str | None = None
    best_guess: str | None = None
    confidence: float | None
    basis: Basis | None
    explanation: str
    evidence: list[Evidence]
    passages: list[Evidence] = Field(default=[], description="The likeliest few, also if it is unanswered.")
    scale: str | None = Field(default=None, description="Such as thousands, where the document states one.")
    is_estimate: bool = False
    file: str | None = None
    check: Check | None = None
    page: int | None = None
    warnings: list[str] = []
    strategy: str
    model: str
    original: str | None
    steps: list[Step]
    sources: list[Source]
    usage: Usage
    seconds: float


class Region(BaseModel):
    label: str
    box: Box
    corners: list[tuple[int, int]] | None = None
    page: int | None = None


class Cells(BaseModel):
    columns: list[str]
    rows: list[list[str]]


class Layout(BaseModel):
    version: int
    kind: Kind
    confidence: float
    page: int | None = None
    warning: str | None = None
    columns: list[Region] = []
    rows: list[Region] = []
    categories: list[Region] = []
    panels: list[Region] = []
    data: Cells | None = None
    series: list[Series] = []
    others: list["Layout"] = []


class Page(BaseModel):
    number: int
    width: int
    height: int
    label: str | None = None


class Cell(BaseModel, extra="allow"):
    row: int = Field(description="In the body, from 0. The header's rows count back from -1.")
    column: int
    page: int
    box: Box
    text: str = Field(description="As printed.")
    value: int | float | None = Field(description="Its number, if it is one. A percentage is in points.")
    row_span: int = 1
    column_span: int = 1
    confidence: float | None = Field(default=None, description="In a table.")
    estimate: bool | None = Field(default=None, description="In a chart: the value was measured, not printed.")


class Element(BaseModel, extra="allow"):
    kind: Literal["table", "chart", "figure", "field", "text", "picture"]
    page: int
    box: Box
    confidence: float
    text: str = Field(default="", description="Of a text or a picture; or a field's value.")
    role: str = Field(default="", description="Of a text, as in heading or item; or of a field, as in total.")
    level: int = Field(default=0, description="Of a heading or a list item, from 1.")
    label: str = Field(default="", description="Of a field.")
    is_ticked: bool | None = Field(default=None, description="Of a field that is a check box.")
    title: str = Field(default="", description="Of a table, a chart, a figure or a picture, as are unit and notes.")
    unit: str = ""
    notes: list[str] = []
    data: Cells | None = Field(default=None, description="Of a table or a chart: its text, row by row.")
    cells: list[Cell] = Field(default=[], description="Of a table or a chart: each cell with its place.")
    pages: list[int] = Field(default=[], description="Those that a table is on.")
    gaps: list[int] = Field(default=[], description="Unread pages that may hold more rows of a table.")
    header_rows: int = 0
    row_roles: list[str] = Field(default=[], description="For each row of a table's body: body, section or total.")
    chart: str = Field(default="", description="A chart's kind, as in vbar, line or pie.")
    series: list[Series] = []
    categories: list[Region] = []
    panels: list[Region] = Field(default=[], description="Of a figure.")


class Document(BaseModel):
    version: int
    file: str
    pages: list[Page]
    elements: list[Element]
    warnings: list[str] = []


class Extracted(BaseModel):
    value: bool | int | float | str = Field(description="A date is ISO text, and a currency is its ISO code.")
    text: str = Field(description="As printed.")
    confidence: float
    page: int | None
    box: Box | None


class Record(BaseModel):
    version: int
    file: str
    values: dict[str, Extracted | None] = Field(description="By column. What is not printed is null.")
    items: list[dict[str, bool | int | float | str | None]]
    review: list[str] = Field(description="It is empty only if every value can be used unread.")
