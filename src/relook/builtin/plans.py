"""From a question and the cells to a plan: which columns, which rows, and one operation over them."""

from collections.abc import Sequence
from dataclasses import dataclass

from relook.builtin.mentions import FILLER, CellMention, find_cells, overlap, words_of
from relook.layout.result import Data
from relook.numbers import format_number, parse_quantity

# The few words that name an operation. With none, a question looks a cell up.
OPERATIONS = {
    "difference": {"difference", "gap"},
    "mean": {"average", "mean"},
    "max": {"most", "highest", "largest", "biggest", "greatest", "maximum", "longest", "tallest"},
    "min": {"least", "fewest", "lowest", "smallest", "minimum", "shortest"},
    "sum": {"total", "sum", "combined", "together"},
}
# These ask for a condition, an order or a look at the picture. Ignoring one would give a confident wrong answer.
BEYOND_THE_ENGINE = frozenset(
    "above after at_least at_most before below besides color colour consecutive different each except exceed false "
    "fewer first last less median more next no not only other over previous ratio same second than third top true "
    "under unique without".split()
)
YES_OR_NO = frozenset("are can did do does has have is was were".split())


class CannotAnswerError(Exception):
    """The message says why, as a clause."""


@dataclass(frozen=True, slots=True)
class Plan:
    columns: tuple[int, ...]
    rows: tuple[int, ...]
    answer: str
    working: str


def plan_answer(question: str, data: Data, *, is_chart: bool) -> Plan:
    words = words_of(question)
    headers = [overlap(label, words) for label in data.columns]
    in_headers = frozenset(place for share, places in headers if share >= 0.9 for place in places)
    cues = frozenset(at for at, word in enumerate(words) if any(word in own for own in OPERATIONS.values()))
    beyond = frozenset(at for at, word in enumerate(words) if word in BEYOND_THE_ENGINE)
    mentions = find_cells(data, words, in_headers | cues | beyond)
    in_cells = frozenset(place for mention in mentions for place in mention.places)
    free = [word for at, word in enumerate(words) if at not in in_cells | in_headers]
    _refuse_what_is_beyond(words, free)
    operation = next((name for name, own in OPERATIONS.items() if own.intersection(free)), None)
    # Best named first; of two named alike, the one that comes first in the question.
    named = [(overlap(label, words, in_cells), column) for column, label in enumerate(data.columns)]
    ranked = sorted((-round(share, 1) * len(at), min(at), column) for (share, at), column in named if share >= 0.3)
    asked = [column for _, _, column in ranked if all(column != mention.column for mention in mentions)]
    if not asked and not is_chart and not mentions and not ranked and not _asks_a_count(words):
        raise CannotAnswerError("the question names no column or cell that was read")
    reading = _Reading(data, mentions, _rows_named(mentions, data), asked, is_chart)
    if operation in ("max", "min"):
        return reading.extreme(
            operation,
            wants_number=_asks_a_count(words)
            or "which" not in words
            and "who" not in words
            and len(asked) < 2
            and not is_chart,
        )
    if operation == "difference":
        return reading.difference()
    if operation == "mean" and (len(reading.rows) > 1 or not mentions):
        return reading.combine("mean")
    if _asks_a_count(words) or operation == "sum":
        return (
            reading.combine("sum") if reading.quantity_is_named() and (mentions or operation) else reading.count(free)
        )
    return reading.look_up()


def _refuse_what_is_beyond(words: Sequence[str], free: Sequence[str]) -> None:
    if not words or words[0] in YES_OR_NO:
        raise CannotAnswerError("it does not judge yes-or-no questions")
    for word in (*free, *(f"{a}_{b}" for a, b in zip(words, words[1:], strict=False))):
        if word in BEYOND_THE_ENGINE:
            raise CannotAnswerError(f"it has no operation for '{word.replace('_', ' ')}'")


def _asks_a_count(words: Sequence[str]) -> bool:
    return any(
        pair in (("how", "many"), ("how", "much"), ("number", "of")) for pair in zip(words, words[1:], strict=False)
    )


def _rows_named(mentions: Sequence[CellMention], data: Data) -> list[int]:
    """Mentions in one column are alternatives, and those in different columns must all hold."""
    rows = set(range(len(data.rows)))
    if not mentions:  # a row of totals is not one more item
        return [
            row for row in sorted(rows) if not any(words_of(c) in (["total"], ["totals"]) for c in data.rows[row][:2])
        ]
    for column in {mention.column for mention in mentions}:
        rows &= {row for mention in mentions if mention.column == column for row in mention.rows}
    if not rows:
        raise CannotAnswerError("no row has everything that the question names")
    return sorted(rows)


@dataclass(frozen=True, slots=True)
class _Reading:
    """A question as it bears on the cells."""

    data: Data
    mentions: Sequence[CellMention]
    rows: Sequence[int]
    asked: Sequence[int]
    """Columns named in the question, other than those that choose the rows."""
    is_chart: bool

    def look_up(self) -> Plan:
        if not self.mentions:
            raise CannotAnswerError("the question names no row or bar that was read")
        chosen_by = {mention.column for mention in self.mentions}
        others = [column for column in range(len(self.data.columns)) if column not in chosen_by]
        if self.is_chart and 0 not in chosen_by:
            column = 0
        elif self.asked or len(others) == 1:
            column = [*self.asked, *others][0]
        elif not self.is_chart and self._name_column() in others:
            column = self._name_column()
        else:
            raise CannotAnswerError("the question names no column or series to read")
        cells = list(dict.fromkeys(filter(None, (self.data.rows[row][column] for row in self.rows))))
        if not cells:
            raise CannotAnswerError("the cell that the question names is empty")
        return self._plan([column], self.rows, " || ".join(cells), f"{self._name(column)} there is {', '.join(cells)}.")

    def count(self, free: Sequence[str]) -> Plan:
        unexplained = [
            word for word in free if word not in FILLER and not any(word in own for own in OPERATIONS.values())
        ]
        if not self.mentions and (self.is_chart and "bars" not in free or len(unexplained) > 2):
            raise CannotAnswerError("it cannot tell which rows to count")
        count = len(self.rows)
        return self._plan([], self.rows, str(count), f"{count} row{' matches' if count == 1 else 's match'}.")

    def combine(self, operation: str) -> Plan:
        column, values = self._quantities()
        if len(values) == 1:
            cell = self.data.rows[next(iter(values))][column]
            return self._plan([column], list(values), cell, f"{self._name(column)} there is {cell}.")
        terms, total = " + ".join(map(format_number, values.values())), sum(values.values())
        if operation == "mean":
            terms, total = f"({terms}) / {len(values)}", total / len(values)
        return self._plan([column], list(values), format_number(total), f"{terms} = {format_number(total)}.")

    def difference(self) -> Plan:
        column, values = self._quantities()
        if len(values) != 2:
            raise CannotAnswerError("a difference needs two rows or bars to be named")
        low, high = sorted(values.values())
        working = f"{format_number(high)} - {format_number(low)} = {format_number(high - low)}."
        return self._plan([column], list(values), format_number(high - low), working)

    def extreme(self, operation: str, *, wants_number: bool) -> Plan:
        column, values = self._quantities()
        best = max(values.values()) if operation == "max" else min(values.values())
        rows = [row for row, value in values.items() if value == best]
        others = [other for other in self.asked if other != column]
        shown = column if wants_number else others[0] if others and not self.is_chart else self._name_column()
        answer = " || ".join(dict.fromkeys(self.data.rows[row][shown] for row in rows))
        working = f"The {'highest' if operation == 'max' else 'lowest'} {self._name(column)} is {self.data.rows[rows[0]][column]}."
        return self._plan([column, shown], rows, answer, working)

    def quantity_is_named(self) -> bool:
        return any(map(self._is_numeric, self.asked)) or (
            self.is_chart and bool(self.mentions or len(self.data.columns) == 2)
        )

    def _quantities(self) -> tuple[int, dict[int, float]]:
        numeric = [column for column in self.asked if self._is_numeric(column)]
        if not numeric and len(self.data.columns) == 2 and self._is_numeric(1):
            numeric = [1]
        if not numeric:
            raise CannotAnswerError("the question names no column or series of numbers")
        values = {row: parse_quantity(self.data.rows[row][numeric[0]]) for row in self.rows}
        if found := {row: value for row, value in values.items() if value is not None}:
            return numeric[0], found
        raise CannotAnswerError("the cells that the question names hold no numbers")

    def _is_numeric(self, column: int) -> bool:
        cells = [row[column] for row in self.data.rows if any(map(str.isalnum, row[column]))]
        return bool(cells) and sum(parse_quantity(cell) is not None for cell in cells) >= 0.7 * len(cells)

    def _name_column(self) -> int:
        """The one that says what each row is: the first that holds words."""
        worded = (column for column in range(len(self.data.columns)) if not self._is_numeric(column))
        return 0 if self.is_chart else next(worded, 0)

    def _name(self, column: int) -> str:
        return self.data.columns[column] or "The label"

    def _plan(self, columns: Sequence[int], rows: Sequence[int], answer: str, working: str) -> Plan:
        if not answer:
            raise CannotAnswerError("the cell that holds the answer is empty")
        used = sorted({*columns, *(mention.column for mention in self.mentions)})
        return Plan(tuple(used), tuple(rows), answer, working)
