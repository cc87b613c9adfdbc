"""The shapes of requests and replies."""

from typing import Literal

from pydantic import BaseModel, Field

Box = tuple[int, int, int, int]


class Choice(BaseModel):
    model: str | None = Field(default=None, description="One that the server offers. Its first by default.")
    strategy: str | None = Field(default=None, description="auto, focus, seek, plain or pipeline.")
    kb: str | None = Field(default=None, description="The name of a knowledge base, or none. The first by default.")
    web: bool | None = Field(default=None, description="False keeps a server that was started with --web off the web.")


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


class Usage(BaseModel):
    model_calls: int
    input_tokens: int
    output_tokens: int
    cost: float | None


class Answer(BaseModel):
    version: int
    question: str
    answer: str | None
    status: Literal["answered", "unanswered"]
    reason: str | None = None
    best_guess: str | None = None
    confidence: float | None
    basis: Literal["picture", "sources", "memory"] | None
    explanation: str
    evidence: list[Evidence]
    is_estimate: bool = False
    file: str | None = None
    check: Literal["confirmed", "contradicted", "unchecked"] | None = None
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


class Series(BaseModel):
    name: str
    colour: str


class Layout(BaseModel):
    version: int
    kind: Literal["table", "hbar", "vbar", "line", "pie", "subplots", "other"]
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


class Element(BaseModel, extra="allow"):
    """Each kind has further fields of its own."""

    kind: Literal["table", "chart", "figure", "field", "text", "picture"]
    page: int
    box: Box
    confidence: float


class Document(BaseModel):
    version: int
    file: str
    pages: list[Page]
    elements: list[Element]
    warnings: list[str] = []
