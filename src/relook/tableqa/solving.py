"""The way into the engine: a question and a table or chart in, the answer with its working and its cells out."""

from dataclasses import dataclass

from relook.document.layout import Layout
from relook.tableqa.engine import load_engine
from relook.tableqa.explanation import Explanation
from relook.tableqa.table import Table, table_of
from relook.text.instructions import split_instructions
from relook.text.search import terms

# Under this, an answer to a question about a table is nearly always wrong, or the question is about something else.
DEFAULT_MIN_CONFIDENCE = 0.1


@dataclass(frozen=True, slots=True)
class Outcome:
    answer: str | None = None
    """The best guess, whatever its confidence."""
    confidence: float = 0.0
    working: str = ""
    selection: str = ""
    """A sentence that says which rows are taken."""
    rows: tuple[int, ...] = ()
    columns: tuple[int, ...] = ()
    """The places in the layout's data that are to be marked."""
    cells: tuple[tuple[int, int], ...] = ()
    """The row and column of each cell that the answer rests on, the answer's own first."""
    reason: str | None = None
    """Why the answer must not be given as a sure one."""
    coverage: float = 0.0
    """The share of the question's content words that the cells, headers and title account for."""


def solve(question: str, layout: Layout) -> Outcome:
    table = table_of(layout.data, layout.kind, layout.series) if layout.data else None
    if table is None:
        return Outcome()
    question, _ = split_instructions(question)
    coverage = _coverage(question, table)
    if not (solution := load_engine().solve(question, table)):
        return Outcome(coverage=coverage)
    told = Explanation(solution.program, table)
    return Outcome(
        answer=solution.answer,
        confidence=solution.confidence,
        working=told.working(),
        selection=told.selection(),
        rows=tuple(told.rows()),
        columns=tuple(told.columns()),
        cells=tuple(told.cells()),
        coverage=coverage,
    )


def _coverage(question: str, table: Table) -> float:
    asked = set(terms(question))
    texts = [table.title, *(text for column in table.columns for text in (column.name, *column.groups))]
    return len(asked.intersection(terms(" ".join(texts)))) / max(len(asked), 1)
