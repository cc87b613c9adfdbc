"""Questions that only just have no answer: the row or the column that they name is taken out of their table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from recipes.tables.examples import Example, is_right
from relook.document.layout import Data
from relook.tableqa.columns import members
from relook.tableqa.engine import Engine, Solution
from relook.tableqa.language import Op
from relook.tableqa.table import QueryTable, table_of

SHARE = 0.5
MIN_ROWS_LEFT = 2


def ablated(examples: Sequence[Example], engine: Engine, seed: int = 0) -> Iterator[Example]:
    """A count is left alone, since the count of what is not there is 0."""
    chance = Random(seed)
    for example in examples:
        if example.source == "statements" or example.answer is None or chance.random() > SHARE:
            continue
        table = table_of(example.data, example.kind, example.series)
        solution = engine.solve(example.question, table) if table else None
        if not (table and solution and is_right(solution.answer, example.answer)):
            continue
        if solution.program.step.op is not Op.COUNT and not isinstance(solution.program.value, bool):
            for data in chance.sample(
                ablations := list(_without_a_part(example.data, table, solution)), min(len(ablations), 1)
            ):
                yield replace(example, source="ablated", data=data, answer=None, series=())


def _without_a_part(data: Data, table: QueryTable, solution: Solution) -> Iterator[Data]:
    scope, program = solution.scope, solution.program
    for mention in scope.mentions[:1]:
        gone = {table.origins[row] for row in members(mention.rows)}
        if mention.words & program.words and mention.share > 0.9 and len(data.rows) - len(gone) >= MIN_ROWS_LEFT:
            yield replace(data, rows=tuple(row for at, row in enumerate(data.rows) if at not in gone))
    steps = [program.step, *(source.step for source in program.inputs)]
    for column in dict.fromkeys(step.column for step in steps if step.column and step.op is not Op.MATCH):
        if (at := column.place) and column.measures and scope.headings[column].share > 0.9 and len(data.columns) > 2:
            rows = tuple(row[:at] + row[at + 1 :] for row in data.rows)
            yield replace(data, columns=data.columns[:at] + data.columns[at + 1 :], rows=rows)
