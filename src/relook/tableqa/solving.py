"""The way into the engine: a question and a table or chart in, the answer with its working and its cells out."""

import re
from dataclasses import replace
from functools import cache
from typing import get_args

from relook.document.layout import Layout
from relook.models.loglinear import Weights
from relook.tableqa.engine import WEIGHTS, load_engine
from relook.tableqa.forms import in_form
from relook.tableqa.outcome import Outcome
from relook.tableqa.proposals import propose
from relook.tableqa.statements.entries import scale_of
from relook.tableqa.table import QueryTable, table_of
from relook.text.instructions import split_instructions
from relook.text.numbers import DecimalMark
from relook.text.search import terms

# On held-out questions, about five in six of the answers above this are right.
DEFAULT_MIN_CONFIDENCE = 0.5
# An answer that has a reason against it is no likelier than this.
MAX_DOUBTED_CONFIDENCE = 0.3
STATEMENTS_FILE, CONFIDENCE_FILE = "statements.json", "confidence.json"
# The reader numbers a series whose name it could not find.
UNNAMED_ANSWER = 0.1


def solve(question: str, layout: Layout) -> Outcome:
    data = layout.data
    if data is None or (table := table_of(data, layout.kind, layout.series)) is None:
        return Outcome()
    question, form = split_instructions(question)
    coverage, calibration = _coverage(question, table), _weights(CONFIDENCE_FILE)
    if not (proposals := propose(question, data, table, load_engine(), _weights(STATEMENTS_FILE))):
        return Outcome(coverage=coverage)
    best = max(proposals, key=lambda proposal: calibration.chance(proposal.traits))
    confidence = calibration.chance(best.traits)
    if table.is_chart and re.search(r"\bSeries \d", best.outcome.answer or ""):
        confidence *= UNNAMED_ANSWER
    if reason := _unsettled(question, layout, table, best.outcome):
        confidence = min(confidence, MAX_DOUBTED_CONFIDENCE)
    explained = frozenset().union(*(proposal.outcome.explained for proposal in proposals))
    outcome = replace(best.outcome, confidence=confidence, reason=reason, coverage=coverage, explained=explained)
    return in_form(outcome, form, scale_of(data))


@cache
def _weights(name: str) -> Weights:
    return Weights.load(WEIGHTS / name)


def _unsettled(question: str, layout: Layout, table: QueryTable, outcome: Outcome) -> str | None:
    """Ask again with each way of reading a column that nothing settles, and say why if the answers differ."""
    for column in table.columns:
        if not (layout.data and column.place in outcome.columns and column.is_unsettled):
            continue
        data, is_date = layout.data, column.kind == "date"
        ways = [replace(data.convention, day_first=order) for order in (False, True)]
        ways = ways if is_date else [replace(data.convention, decimal_mark=mark) for mark in get_args(DecimalMark)]
        one, other = (solve(question, replace(layout, data=replace(data, convention=way))).answer for way in ways)
        if one == other:
            continue
        name = f'"{column.name}"' if column.name else "this column"
        if is_date:
            return (
                f"Nothing shows whether the dates of {name} put the day or the month first. "
                f"With the month first the answer is {one}, and with the day first it is {other}."
            )
        return (
            f"Nothing shows whether the points in {name} mark decimals or thousands. "
            f"With decimals the answer is {one}, and with thousands it is {other}."
        )
    return None


def _coverage(question: str, table: QueryTable) -> float:
    asked = set(terms(question))
    texts = [table.title, *(text for column in table.columns for text in (column.name, *column.groups))]
    return len(asked.intersection(terms(" ".join(texts)))) / max(len(asked), 1)
