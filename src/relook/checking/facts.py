"""Each value that a document prints, with the labels that say what it is."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz

from relook.document.elements import DOUBTFUL, Chart, Element, Field, Table, Text
from relook.tableqa.answers import key_of
from relook.text.numbers import read_quantity
from relook.text.words import plain
from relook.trace.answer import Evidence

# A value that was measured on a chart may be this far from what a model reads there.
ESTIMATE_SLACK = 0.05
MIN_LIKENESS = 88  # of 100

_SENTENCE_END = re.compile(r"(?<=[.!?]) (?=[A-Z“\"(])")


@dataclass(frozen=True, slots=True, eq=False)
class DocumentFact:
    evidence: Evidence
    element: Element
    row: int = 0
    column: int = 0
    labels: tuple[str, ...] = ()
    """The other cells of its row, or a field's label."""
    section: str = ""
    header: str = ""
    value: float | None = None
    is_estimate: bool = False
    is_doubtful: bool = False

    @property
    def text(self) -> str:
        return self.evidence.text

    @property
    def is_prose(self) -> bool:
        return isinstance(self.element, Text)

    @property
    def name(self) -> str:
        return ", ".join(filter(None, (*self.labels[:1], self.header)))

    def reads(self, text: str) -> bool:
        """Whatever its case, its currency, or the way that it shows a minus."""
        if key_of(text) == key_of(self.text):
            return True
        said, own = read_quantity(text), read_quantity(self.text)
        if not said or not own:
            return False
        if self.is_estimate:
            return abs(said.value() - own.value()) <= ESTIMATE_SLACK * abs(own.value())
        # An expense is printed in brackets, and spoken of without them.
        signs = (1, -1) if "(" in self.text else (1,)
        sizes = {own.value(), self.value, own.value() / abs(own.factor)}
        # "$122.8 million" may be printed as 122.8, under a heading that gives the scale.
        unit = getattr(self.element, "unit", "") + self.header
        is_scaled = bool(re.search(r"(?i)thousand|illion|'000|\b[$€£]?(?:m|bn)\b", unit))
        spoken = {said.value(), *([said.value() / abs(said.factor)] if is_scaled else [])}
        return any(sign * size in sizes for size in spoken for sign in signs)


def document_facts(file: str, element: Element) -> Iterator[DocumentFact]:
    match element:
        case Field():
            evidence = Evidence(file, element.page, element.box, element.text)
            yield DocumentFact(evidence, element, labels=(element.label,), is_doubtful=element.confidence < DOUBTFUL)
        case Text(role="running"):
            return
        case Text():
            for place, sentence in enumerate(_SENTENCE_END.split(element.text)):
                yield DocumentFact(Evidence(file, element.page, element.box_of(sentence), sentence), element, place)
        case Table():
            sections = _sections(element)
            for cell in (cell for cell in element.cells if cell.row >= 0):
                evidence, data = Evidence(file, cell.page, cell.box, cell.text), element.data
                for row in range(cell.row, min(cell.row + cell.row_span, len(data.rows))):
                    labels, header = _others(data.rows[row], cell.column), data.columns[cell.column]
                    yield DocumentFact(
                        evidence, element, row, cell.column, labels, sections[row], header, cell.value,
                        is_doubtful=cell.confidence < DOUBTFUL,
                    )  # fmt: skip
        case Chart():
            for row, texts in enumerate(element.data.rows):
                for column, text in ((at, text) for at, text in enumerate(texts) if text):
                    evidence = Evidence(file, element.page, element.box_of(row, column), text)
                    labels, header = _others(texts, column), element.data.columns[column]
                    is_estimate = (row, column) in element.estimates
                    yield DocumentFact(evidence, element, row, column, labels, "", header, is_estimate=is_estimate)


def _others(row: Sequence[str], column: int) -> tuple[str, ...]:
    return tuple(text for at, text in enumerate(row) if at != column and text)


def _sections(table: Table) -> list[str]:
    sections = [""]
    for row, role in zip(table.data.rows, table.row_roles, strict=True):
        sections.append(row[0] if role == "section" else sections[-1])
    return sections[1:]


def likeness(said: str, printed: str) -> float:
    """Of two labels, from 0 to 1. Their numbers must agree, and the model may shorten a header."""
    if key_of(said) == key_of(printed):
        return 1.0
    said, printed = plain(said), plain(printed)
    if not set(re.findall(r"\d+", said)) <= set(re.findall(r"\d+", printed)):
        return 0.0
    if (ratio := fuzz.ratio(said, printed)) >= MIN_LIKENESS:
        return ratio / 101
    words = set(re.findall(r"\w+", said))
    return 0.5 + ratio / 400 if words and words <= set(re.findall(r"\w+", printed)) else 0.0
