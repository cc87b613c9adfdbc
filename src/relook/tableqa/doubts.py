"""Doubts that the rankers cannot see: how numbers and dates are written, and how well a chart was read."""

import re
from collections.abc import Callable
from dataclasses import replace

from relook.document.layout import Data
from relook.tableqa.language import Node, Op, ProgramStep
from relook.tableqa.outcome import Outcome
from relook.tableqa.proposals import Proposal
from relook.tableqa.table import QueryTable

# The ranker learns charts from generated questions, on which it is surer than real ones allow. No real chart may be
# trained on, so these are set by hand: for each operation beyond looking a value up, and for going by a colour.
OPERATION_ON_A_CHART, COLOUR_ON_A_CHART = 0.85, 0.85
# The reader numbers a series whose name it could not find.
UNNAMED_ANSWER = 0.1
_LOOKUPS = frozenset([Op.ALL, Op.MATCH, Op.BOTH, Op.EITHER, Op.CELLS, Op.VALUE, Op.HIGHEST, Op.LOWEST])


def chart_discount(proposal: Proposal) -> float:
    def steps(node: Node[object]) -> list[ProgramStep]:
        return [node.step, *(step for input in node.inputs for step in steps(input))]

    used = steps(proposal.solution.program) if proposal.solution else []
    by_colour = any(step.column and step.column.role == "colour" for step in used)
    is_unnamed = bool(re.search(r"\bSeries \d", proposal.outcome.answer or ""))
    operations = sum(step.op not in _LOOKUPS for step in used)
    return float(OPERATION_ON_A_CHART**operations * COLOUR_ON_A_CHART**by_colour * UNNAMED_ANSWER**is_unnamed)


def unsettled(outcome: Outcome, data: Data, table: QueryTable, answer_on: Callable[[Data], str | None]) -> str | None:
    """Asks again with each way of reading, and says why if the answers differ."""
    for column in table.columns:
        if column.place not in outcome.columns or not (ways := column.other_readings):
            continue
        known = data.convention
        settled = (
            replace(known, day_first=way.day_first)
            if column.kind == "date"
            else replace(known, decimal_mark=way.decimal_mark)
            for way in ways
        )
        one, other = (answer_on(replace(data, convention=convention)) for convention in settled)
        if one == other:
            continue
        name = f'"{column.name}"' if column.name else "this column"
        if column.kind == "date":
            return (
                f"Nothing shows whether the dates of {name} put the day or the month first. "
                f"With the month first the answer is {one}, and with the day first it is {other}."
            )
        return (
            f"Nothing shows whether the points in {name} mark decimals or thousands. "
            f"With decimals the answer is {one}, and with thousands it is {other}."
        )
    return None
