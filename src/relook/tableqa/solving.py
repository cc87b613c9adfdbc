"""The way into the engine: a question and a table or chart in, the answer with its working and its cells out."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from relook.document.layout import Data, Layout
from relook.models.loglinear import Weights
from relook.tableqa.absence import absent_label, absent_measure, absent_name, absent_year, unknown_words
from relook.tableqa.doubts import chart_discount, unsettled
from relook.tableqa.engine import WEIGHTS, Engine, load_engine
from relook.tableqa.forms import in_form
from relook.tableqa.language import Op, mask_in
from relook.tableqa.outcome import Outcome
from relook.tableqa.proposals import Proposal, propose
from relook.tableqa.statements.entries import scale_of
from relook.tableqa.table import QueryTable, table_of
from relook.text.instructions import split_instructions
from relook.text.periods import years_in
from relook.text.search import terms

__all__ = ["DEFAULT_MIN_CONFIDENCE", "Outcome", "Solver", "load_solver", "solve"]

# On held-out questions, about five in six of the answers above this are right.
DEFAULT_MIN_CONFIDENCE = 0.5
# An answer that has a reason against it is no likelier than this.
MAX_DOUBTED_CONFIDENCE = 0.3
MIN_TITLE_TERMS = 3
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
        best = max(proposals, key=lambda proposal: self.confidence.chance(proposal.traits))
        confidence = self.confidence.chance(best.traits) * (chart_discount(best) if table.is_chart else 1)
        linked = frozenset().union(*(proposal.linked for proposal in proposals))
        solution = next((proposal.solution for proposal in proposals if proposal.solution), None)
        reason = (
            _absence(question, data, table, best, context, linked)
            or (solution and absent_label(solution.scope, solution.program, data, _noun(table), context))
            or unsettled(
                best.outcome, data, table, lambda settled: self.solve(question, replace(layout, data=settled)).answer
            )
        )
        hint = unknown_words(question, data, _noun(table), linked) or ""
        confidence = min(confidence, MAX_DOUBTED_CONFIDENCE) if reason else confidence
        outcome = replace(best.outcome, confidence=confidence, reason=reason, coverage=coverage, hint=hint)
        return in_form(outcome, form, scale_of(data))

    def proposals(self, question: str, data: Data, table: QueryTable) -> list[Proposal]:
        return propose(question, data, table, self.engine, self.statements)


@cache
def load_solver(folder: Path = WEIGHTS) -> Solver:
    return Solver(load_engine(folder), Weights.load(folder / STATEMENTS_FILE), Weights.load(folder / CONFIDENCE_FILE))


def solve(question: str, layout: Layout, context: str = "") -> Outcome:
    """`context` is the text around the table. A name or a year that it holds is not missing."""
    return load_solver().solve(question, layout, context)


def _absence(
    question: str, data: Data, table: QueryTable, best: Proposal, context: str, linked: frozenset[str]
) -> str | None:
    """A claim about a year that is not there is false, which is an answer."""
    solution, noun = best.solution, _noun(table)
    is_claim = best.outcome.answer in ("True", "False")
    # A chart that is cut from its page does not say what it is about, so a place or a year may be its subject.
    if table.is_chart and solution and len(terms(data.title)) - len(terms(" ".join(data.axis_names))) < MIN_TITLE_TERMS:
        is_dated = any(column.kind in ("year", "date") for column in table.columns) or years_in(" ".join(data.columns))
        return (absent_year(question, data, noun, context) if is_dated and not is_claim else None) or (
            absent_name(question, data, noun, context, linked) if _leaves_a_choice_open(best) else None
        )
    return (
        (None if is_claim else absent_year(question, data, noun, context))
        or absent_name(question, data, noun, context, linked)
        or (absent_measure(question, solution.scope, solution.program, data) if solution else None)
    )


def _leaves_a_choice_open(best: Proposal) -> bool:
    """It reads several marks as they are, where the missing name would have picked one."""
    assert best.solution
    program = best.solution.program
    is_reading = program.step.op in (Op.CELLS, Op.SUM) and "sum" not in best.solution.scope.cues
    return best.outcome.confidence < DEFAULT_MIN_CONFIDENCE or (
        is_reading and mask_in(program.inputs[0]).bit_count() > 1
    )


def _noun(table: QueryTable) -> str:
    return "chart" if table.is_chart else "table"


def _coverage(question: str, table: QueryTable) -> float:
    asked = set(terms(question))
    texts = [table.title, *(text for column in table.columns for text in (column.name, *column.groups))]
    return len(asked.intersection(terms(" ".join(texts)))) / max(len(asked), 1)
