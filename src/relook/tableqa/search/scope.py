"""What one search works with: the parts of the table that the question may be about, and the steps made so far."""

from collections.abc import Sequence
from typing import TypeVar

from relook.tableqa.columns import Column, Measure
from relook.tableqa.language import Node, Op, ProgramStep, Rows
from relook.tableqa.links import find_headings, find_mentions
from relook.tableqa.question import TableQuestion
from relook.tableqa.search.derived import derived_measures
from relook.tableqa.table import QueryTable

T = TypeVar("T")

# The search is bounded by how many of each it looks at, the best named first.
MAX_MENTIONS, MAX_COLUMNS, MAX_MEASURES, MAX_MINOR_MEASURES = 9, 10, 6, 3
LIKELY_COLUMNS, LIKELY_MEASURES = 3, 2
# Past this many rows every operation costs enough to look at half as many.
LONG_TABLE = 400
MIN_NAMED_SHARE = 0.15


class Scope:
    def __init__(self, question: TableQuestion, table: QueryTable) -> None:
        self.question, self.table, self.cues = question, table, question.cues
        self.headings = find_headings(question, table)
        self.thrift = 2 if len(table.origins) > LONG_TABLE else 1
        self.mentions = find_mentions(question, table, self.headings)[: MAX_MENTIONS // self.thrift]
        self.steps: dict[ProgramStep, int] = {}
        self._remarks: dict[tuple[str, ...], int] = {}

        printed = {c.name.lower() for c in table.columns if c.is_printed}
        asked_for = {column for column in table.columns if self.headings[column].share == 1}
        usable = [c for c in table.columns if c.groups and (c.is_printed or (c in asked_for and c.name not in printed))]
        ranked = sorted(usable, key=lambda column: -self.headings[column].strength)
        self.named = [column for column in ranked if self.headings[column].share >= MIN_NAMED_SHARE]
        self.columns = _distinct([*ranked[: MAX_COLUMNS - 2], table.key, table.columns[0]])
        self.likely_columns = self.columns if table.is_chart else _distinct([*ranked[:LIKELY_COLUMNS], table.key])

        measured = sorted((c for c in ranked if c.measures), key=lambda column: column.role != "value")
        times = [column for column in measured if column.kind in ("date", "year")][:1]
        kept = _distinct([*measured[: MAX_MEASURES // self.thrift - 1], *times])
        self.measures = [column.measures[0] for column in kept]
        self.times = [column.measures[0] for column in times]
        self.likely_measures = self.measures[:LIKELY_MEASURES]
        self.minor_measures = [measure for column in kept for measure in column.measures[1:]][:MAX_MINOR_MEASURES]
        self.derived = derived_measures(table, question, self.headings, self.measures)
        self.totals = [derived for derived in self.derived if derived.kind in ("stack", "sum across")][:1]
        self.everything = self.node(table.body, ProgramStep(Op.ALL))

    def number(self, step: ProgramStep) -> int:
        return self.steps.setdefault(step, len(self.steps))

    def remark(self, *traits: str) -> int:
        if (known := self._remarks.get(traits)) is None:
            known = self._remarks[traits] = self.number(ProgramStep(Op.REMARK, traits=traits))
        return known

    def node(self, value: T, step: ProgramStep, *inputs: Node[object], remarks: Sequence[int] = ()) -> Node[T]:
        trail, words = (self.number(step), *remarks), step.words
        for input in inputs:
            trail += input.trail
            words |= input.words
        return Node(value, step, inputs, trail, words)

    def both(self, one: Rows, other: Rows) -> Rows:
        rows = one.value & other.value
        effect = "empty" if not rows else "redundant" if rows in (one.value, other.value) else "narrower"
        columns = "one column" if one.step.column is other.step.column else "two columns"
        return self.node(rows, ProgramStep(Op.BOTH, traits=(effect, columns)), one, other)


def measuring(op: Op, measure: Measure, words: int = 0, stated: str = "", *traits: str) -> ProgramStep:
    return ProgramStep(op, measure.column, measure, words, stated, traits)


def size_of(count: int) -> str:
    return str(count) if count < 4 else "few" if count < 8 else "many"


def _distinct(columns: Sequence[Column]) -> list[Column]:
    return list(dict.fromkeys(columns))
