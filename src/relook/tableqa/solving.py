"""The way into the engine: a question and a table or chart in, the answer with its working and its cells out."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from relook.document.layout import Data, Layout
from relook.loglinear import Weights
from relook.tableqa.absence import absent_measure, absent_name, absent_year, unknown_words
from relook.tableqa.doubts import unsettled
from relook.tableqa.engine import WEIGHTS, Engine, load_engine
from relook.tableqa.forms import in_form
from relook.tableqa.outcome import Outcome
from relook.tableqa.proposals import Proposal, propose
from relook.tableqa.question import read_question
from relook.tableqa.statements.figures import scale_of
from relook.tableqa.table import Table, table_of
from relook.text.instructions import split_instructions
from relook.text.search import terms

__all__ = ["DEFAULT_MIN_CONFIDENCE", "Outcome", "Solver", "load_solver", "solve"]

# On held-out questions, about five in six of the answers above this are right.
DEFAULT_MIN_CONFIDENCE = 0.5
# An answer that has a reason against it is no likelier than this.
MAX_DOUBTED_CONFIDENCE = 0.3
STATEMENTS_FILE, CONFIDENCE_FILE = "statements.json", "confidence.json"


@dataclass(frozen=True, slots=True)
class Solver:
    engine: Engine
    statements: Weights
    confidence: Weights

    def solve(self, question: str, layout: Layout, context: str = "") -> Outcome:
        data = layout.data
        if data is None or (table := table_of(data, layout.kind, layout.series)) is None:
            return Outcome()
        question, form = split_instructions(question)
        coverage = _coverage(question, table)
        if not (proposals := self.proposals(question, data, table)):
            return Outcome(coverage=coverage)
        best = max(proposals, key=lambda own: self.confidence.chance(own.traits))
        confidence = self.confidence.chance(best.traits)
        linked = frozenset().union(*(own.linked for own in proposals))
        reason = _absence(question, data, table, best, context, linked) or unsettled(
            best.outcome, data, table, lambda settled: self.solve(question, replace(layout, data=settled)).answer
        )
        hint = unknown_words(question, data, _noun(table), linked) or ""
        confidence = min(confidence, MAX_DOUBTED_CONFIDENCE) if reason else confidence
        outcome = replace(best.outcome, confidence=confidence, reason=reason, coverage=coverage, hint=hint)
        return in_form(outcome, form, scale_of(data))

    def proposals(self, question: str, data: Data, table: Table) -> list[Proposal]:
        return propose(question, data, table, self.engine, self.statements)


@cache
def load_solver(folder: Path = WEIGHTS) -> Solver:
    return Solver(load_engine(folder), Weights.load(folder / STATEMENTS_FILE), Weights.load(folder / CONFIDENCE_FILE))


def solve(question: str, layout: Layout, context: str = "") -> Outcome:
    """`context` is the text around the table. A name or a year that it holds is not missing."""
    return load_solver().solve(question, layout, context)


def _absence(
    question: str, data: Data, table: Table, best: Proposal, context: str, linked: frozenset[str]
) -> str | None:
    """A claim about what is not there is false, which is an answer."""
    read, solution = read_question(question), best.solution
    if solution and isinstance(solution.program.value, bool) and not read.opens_with_verb:
        return None
    return (
        absent_year(question, data, _noun(table), context)
        or absent_name(question, data, _noun(table), context, linked)
        or (absent_measure(question, solution.scope, solution.program, data) if solution else None)
    )


def _noun(table: Table) -> str:
    return "chart" if table.is_chart else "table"


def _coverage(question: str, table: Table) -> float:
    asked = set(terms(question))
    texts = [table.title, *(text for column in table.columns for text in (column.name, *column.groups))]
    return len(asked.intersection(terms(" ".join(texts)))) / max(len(asked), 1)
