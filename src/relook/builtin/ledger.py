"""The figures of several tables, fields and sentences side by side, so that one can be set against another."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from relook.document.elements import Field, Table, Text
from relook.document.layout import TRUSTED, Data
from relook.knowledge.sentences import sentence_spans
from relook.retrieval.library import Hit
from relook.tableqa.statements.figures import statement_of
from relook.text.numbers import format_number, read_quantity
from relook.text.periods import years_in
from relook.text.search import terms
from relook.textqa.figures import figures_in
from relook.trace.answer import Evidence

MAX_ROWS = 10


@dataclass(frozen=True, slots=True)
class Entry:
    hit: Hit
    line: object
    """Entries of one row, or of one list in a sentence, have the same."""
    label: str
    section: str
    year: int | None
    value: float
    """In units of one, or in points if it is a percentage."""
    scale: float
    is_percent: bool
    evidence: Evidence
    confidence: float


def entries_of(hits: Sequence[Hit]) -> list[Entry]:
    return [entry for hit in hits for entry in _entries(hit)]


def as_table(entries: Sequence[Entry], question: str) -> tuple[Data, dict[tuple[int, int], Entry]] | None:
    """The lines that the question most nearly names, with a column for each year, and where each cell is from."""
    asked, lines = set(terms(question)), dict[object, list[Entry]]()
    for entry in entries:
        lines.setdefault(entry.line, []).append(entry)

    def fit(line: list[Entry]) -> float:
        own = set(terms(line[0].label))
        return len(own & asked) ** 2 / (len(own) + 1)

    distinct = {tuple((e.label, e.year, e.value) for e in line): line for line in reversed(lines.values())}
    kept = sorted(filter(fit, reversed(distinct.values())), key=lambda line: -fit(line))[:MAX_ROWS]
    if sum(map(len, kept)) < 2:
        return None
    years = sorted({entry.year for line in kept for entry in line}, key=lambda year: -(year or 0))
    scale = min((entry.scale for line in kept for entry in line if entry.scale > 1), default=1.0)
    cells = {(row, years.index(own.year) + 1): own for row, line in enumerate(kept) for own in reversed(line)}

    def text(entry: Entry | None) -> str:
        return (
            f"{format_number(entry.value / (1 if entry.is_percent else scale))}{'%' * entry.is_percent}"
            if entry
            else ""
        )

    rows = tuple(
        (line[0].label, *(text(cells.get((row, at + 1))) for at in range(len(years)))) for row, line in enumerate(kept)
    )
    unit = {1e3: "thousands", 1e6: "millions", 1e9: "billions"}.get(scale, "")
    return Data(("", *(str(year or "") for year in years)), rows, unit=unit), cells


def _entries(hit: Hit) -> Iterator[Entry]:
    element, name = hit.element, hit.place.document.name
    if isinstance(element, Table) and element.score >= TRUSTED:
        yield from _in_table(hit, element)
    elif isinstance(element, Field) and (own := read_quantity(element.text)):
        evidence, year = (
            Evidence(name, element.page, element.box, element.text),
            max(years_in(element.label), default=None),
        )
        yield Entry(
            hit,
            id(element),
            element.label,
            "",
            year,
            own.value(),
            abs(own.factor),
            own.is_percent,
            evidence,
            element.confidence,
        )
    elif isinstance(element, Text) and element.role != "heading":
        flat = " ".join(element.text.split())
        for sentence in (flat[start:stop].strip() for start, stop in sentence_spans(flat)):
            evidence = Evidence(name, element.page, element.box, sentence)
            for figure in figures_in(sentence):
                if figure.value is not None and figure.kind != "duration":
                    line, is_percent = (sentence, figure.label, figure.kind), figure.kind == "percent"
                    yield Entry(
                        hit,
                        line,
                        figure.label,
                        "",
                        figure.year,
                        figure.value,
                        figure.multiple,
                        is_percent,
                        evidence,
                        element.confidence,
                    )


def _in_table(hit: Hit, table: Table) -> Iterator[Entry]:
    """Only where a row has one figure for a year: among segments, nothing says which is meant."""
    statement = statement_of(table.data)
    for label, row in statement.rows.items() if statement else ():
        figures = [figure for figure in row if figure.value is not None and not figure.column.is_change]
        amounts = [figure for figure in figures if not figure.is_rate] or figures
        for figure in amounts:
            rivals = [other for other in amounts if other.year == figure.year and other is not figure]
            if (not rivals or figure.column.is_total) and (cell := table.cell_at(label.place, figure.column.place)):
                quantity = read_quantity(figure.text)
                own = abs(quantity.factor) if quantity else 1.0
                is_unscaled = own > 1 or figure.is_rate or "per" in (*label.stems, *figure.section.stems)
                scale = 1.0 if is_unscaled or not statement else statement.scale or 1.0
                text = f"{label.name} {figure.section.name}" if label.kind <= {"total"} else label.name
                evidence = Evidence(hit.place.document.name, cell.page, cell.box, cell.text)
                entry = Entry(
                    hit,
                    label,
                    text,
                    figure.section.name,
                    figure.year,
                    0.0,
                    scale * own,
                    figure.is_rate,
                    evidence,
                    cell.confidence,
                )
                yield replace(entry, value=(figure.value or 0.0) * scale)
