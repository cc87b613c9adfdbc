"""A question about a document, with its answer and the values that the answer rests on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from relook.document.elements import Cell, Element, Part, Table, Text
from relook.document.layout import Data
from relook.geometry import Box, Region

NOWHERE = Box(0, 0, 1, 1)


class Source(NamedTuple):
    element: Element
    text: str = ""
    cell: tuple[int, int] | None = None


@dataclass(frozen=True)
class Lesson:
    corpus: str
    question: str
    elements: tuple[Element, ...]
    answer: str | None
    """None when the document does not say."""
    intents: tuple[str, ...] = ("value",)
    """One of these is right."""
    sources: tuple[Source, ...] = ()
    """The base of a change or a share comes last. A table with no cell named stands for all its rows."""


def table_from(data: Data) -> Table:
    grid = list(enumerate((data.columns, *data.rows), -1))
    cells = [Cell(row=row, column=at, box=NOWHERE, text=text) for row, texts in grid for at, text in enumerate(texts)]
    part = Part(1, (Region("", NOWHERE),) * len(data.columns), (Region("", NOWHERE),) * len(data.rows))
    filled = tuple(cell for cell in cells if cell.text)
    return Table(box=NOWHERE, title=data.title, unit=data.unit, cells=filled, parts=(part,))


def paragraphs_from(texts: Sequence[str]) -> list[Text]:
    return [Text(box=NOWHERE, text=text) for text in texts]
