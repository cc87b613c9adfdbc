"""An answer, and an extracted record."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from relook.shapes import Basis, Check
from relook.shapes.shape import Box, Number, Omissible, Rounded, Shape


class Step(Shape):
    thought: str
    tool: str
    input: str
    observation: str
    code: str
    boxes: list[Box]
    image: str | None = Field(description="A file's name, or a data URL if pictures were asked for.")
    page: Omissible[int | None]
    state: Omissible[str | None]
    verdict: Omissible[str | None]
    finding: str | None = Field(default=None, exclude_if=lambda finding: finding is None)


class Evidence(Shape):
    file: str
    page: int
    box: Box
    text: str


class Source(Shape):
    id: str
    title: str
    url: str
    quote: str


class Usage(Shape):
    model_calls: int
    input_tokens: int
    output_tokens: int
    cost: float | None


class Answer(Shape):
    version: int = 1
    question: str
    answer: str | None
    status: Literal["answered", "unanswered", "error"]
    reason: Omissible[str | None]
    error: Omissible[str | None] = Field(description="Only in a batch.")
    best_guess: Omissible[str | None]
    confidence: Annotated[float, AfterValidator(lambda number: round(number, 3))] | None
    basis: Basis | None
    explanation: str
    evidence: list[Evidence]
    passages: list[Evidence] = Field(description="The likeliest few, also if it is unanswered.")
    scale: Omissible[str | None] = Field(description="Such as thousands, where the document states one.")
    is_estimate: Omissible[bool]
    check: Omissible[Check | None]
    file: Omissible[str | None]
    page: Omissible[int | None]
    warnings: Omissible[list[str]]
    strategy: str
    model: str
    original: str | None
    steps: list[Step]
    sources: list[Source]
    usage: Usage
    seconds: Rounded


class Extracted(Shape):
    value: bool | Number | str = Field(description="A date is ISO text, and a currency is its ISO code.")
    text: str = Field(description="As printed.")
    confidence: Rounded
    page: int | None
    box: Box | None


class Record(Shape):
    version: int = 1
    file: str
    values: dict[str, Extracted | None] = Field(description="By column. What is not printed is null.")
    items: list[dict[str, bool | Number | str | None]]
    review: list[str] = Field(description="It is empty only if every value can be used unread.")
