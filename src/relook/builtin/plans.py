"""Carry a query out: one operation over some rows and columns, with its working."""

from collections.abc import Iterable
from dataclasses import dataclass

from relook.builtin.query import CannotAnswerError, Query, read_query
from relook.layout.result import Data
from relook.numbers import format_number, parse_quantity

MIN_NUMERIC_SHARE = 0.7


@dataclass(frozen=True, slots=True)
class Plan:
    columns: tuple[int, ...]
    rows: tuple[int, ...]
    answer: str
    working: str


def plan_answer(question: str, data: Data, *, is_chart: bool) -> Plan:
    query = read_query(question, data)
    planner = _Planner(query, data, is_chart)
    if query.operation in ("max", "min"):
        return planner.extreme()
    if query.operation == "difference":
        return planner.difference()
    if query.operation or query.wants_number:
        return planner.combine() if planner.names_a_quantity() else planner.count()
    return planner.look_up()


@dataclass(frozen=True, slots=True)
class _Planner:
    query: Query
    data: Data
    is_chart: bool

    def look_up(self) -> Plan:
        query = self.query
        if not query.chosen_by:
            raise CannotAnswerError("the question names no row or bar that was read")
        others = [column for column in range(len(self.data.columns)) if column not in query.chosen_by]
        names = [self._name_column()] if (self.is_chart or query.wants_name) and self._name_column() in others else []
        choices = [*names, *query.asked] if self.is_chart else [*query.asked, *names]
        column = next(iter(choices or (others if len(others) == 1 else [])), None)
        if column is None:
            raise CannotAnswerError("the question names no column or series to read")
        return self._cells(column, query.rows)

    def count(self) -> Plan:
        """All rows are counted only when the question names nothing but the thing to count."""
        query = self.query
        if query.operation == "mean" or (not query.chosen_by and query.unmatched + len(query.asked) > 1):
            raise CannotAnswerError("it cannot tell which rows the question means")
        count = len(query.rows)
        return self._plan([], query.rows, str(count), f"{count} row{' matches' if count == 1 else 's match'}.")

    def combine(self) -> Plan:
        if not self.query.chosen_by and not self.query.operation:
            raise CannotAnswerError("the question names no row or bar that was read")
        column, values = self._quantities()
        if len(values) == 1:
            return self._cells(column, values)
        terms, total = " + ".join(map(format_number, values.values())), sum(values.values())
        if self.query.operation == "mean":
            terms, total = f"({terms}) / {len(values)}", total / len(values)
        return self._plan([column], values, format_number(total), f"{terms} = {format_number(total)}.")

    def difference(self) -> Plan:
        column, values = self._quantities()
        if len(values) != 2:
            raise CannotAnswerError("a difference needs two rows or bars to be named")
        low, high = sorted(values.values())
        gap = format_number(high - low)
        return self._plan([column], values, gap, f"{format_number(high)} - {format_number(low)} = {gap}.")

    def extreme(self) -> Plan:
        query, (column, values) = self.query, self._quantities()
        best, word = (max(values.values()), "highest") if query.operation == "max" else (min(values.values()), "lowest")
        rows = [row for row, value in values.items() if value == best]
        others = [] if self.is_chart else [other for other in query.asked if other != column]
        is_about_an_item = query.wants_name or others or (self.is_chart and query.unmatched > 2)
        shown = [*others, self._name_column()][0] if is_about_an_item and not query.wants_number else column
        working = f"The {word} {self._name(column)} is {self.data.rows[rows[0]][column]}."
        return self._plan([column, shown], rows, self._cells(shown, rows).answer, working)

    def names_a_quantity(self) -> bool:
        has_one_series = self.is_chart and bool(self.query.chosen_by or self.query.operation)
        return has_one_series or any(map(self._is_numeric, self.query.asked))

    def _cells(self, column: int, rows: Iterable[int]) -> Plan:
        cells = list(dict.fromkeys(filter(None, (self.data.rows[row][column] for row in rows))))
        if not cells:
            raise CannotAnswerError("the cell that holds the answer is empty")
        return self._plan([column], rows, " || ".join(cells), f"{self._name(column)} there is {', '.join(cells)}.")

    def _quantities(self) -> tuple[int, dict[int, float]]:
        candidates = [*self.query.asked, *([1] if len(self.data.columns) == 2 else [])]
        column = next(filter(self._is_numeric, candidates), None)
        if column is None:
            raise CannotAnswerError("the question names no column or series of numbers")
        values = {row: parse_quantity(self.data.rows[row][column]) for row in self.query.rows}
        if found := {row: value for row, value in values.items() if value is not None}:
            return column, found
        raise CannotAnswerError("the cells that the question names hold no numbers")

    def _is_numeric(self, column: int) -> bool:
        cells = [row[column] for row in self.data.rows if any(map(str.isalnum, row[column]))]
        return bool(cells) and sum(parse_quantity(cell) is not None for cell in cells) >= MIN_NUMERIC_SHARE * len(cells)

    def _name_column(self) -> int:
        """The one that says what each row is: the first that holds words."""
        worded = (column for column in range(len(self.data.columns)) if not self._is_numeric(column))
        return 0 if self.is_chart else next(worded, 0)

    def _name(self, column: int) -> str:
        return self.data.columns[column] or "The label"

    def _plan(self, columns: Iterable[int], rows: Iterable[int], answer: str, working: str) -> Plan:
        return Plan(tuple(sorted({*columns, *self.query.chosen_by})), tuple(rows), answer, working)
