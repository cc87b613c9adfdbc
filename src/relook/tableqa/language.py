"""The language of table operations. A program is a tree of steps; each node holds what its step came to."""

from enum import StrEnum
from itertools import takewhile
from typing import Generic, NamedTuple, Self, TypeVar

from relook.tableqa.columns import Column, Measure


class Op(StrEnum):
    """An operation's name, which the ranker knows, and the words in which it is explained."""

    wording: str

    def __new__(cls, name: str, wording: str = "") -> Self:
        op = str.__new__(cls, name)
        op._value_, op.wording = name, wording
        return op

    # These give rows. Their words follow "the rows". {0} and {1} are the inputs' own clauses, {rows} is the first
    # input in full, and {among} is the same where it is not all rows.
    ALL = "all"
    TOTALS = "totals", "of totals"
    MATCH = "match", "where {column} {has} {stated}"
    EXCEPT = "except", "other than those {0}"
    BLANK = "blank", "where {column} is blank"
    FILLED = "filled", "where {column} is not blank"
    EQUAL = "equal", "where {measure} is {stated}"
    ABOVE = "above", "where {measure} is {over} {stated}"
    BELOW = "below", "where {measure} is {under} {stated}"
    AT_LEAST = "at_least", "where {measure} is {stated} or {more}"
    AT_MOST = "at_most", "where {measure} is {stated} or {less}"
    BETWEEN = "between", "where {measure} is between {stated}"
    ABOVE_ROW = "above_row", "where {measure} is {over} that of {rows}"
    BELOW_ROW = "below_row", "where {measure} is {under} that of {rows}"
    ABOVE_MEAN = "above_mean", "where {measure} is over its mean"
    BELOW_MEAN = "below_mean", "where {measure} is under its mean"
    SAME = "same", "with the same {column} as {rows}"
    NEXT = "next", "just after {rows}"
    PREVIOUS = "previous", "just before {rows}"
    THROUGH = "through", "from the one {0} to the one {1}"
    BOTH = "both"
    EITHER = "either"
    HIGHEST = "highest", "with the {high} {measure}{among}"
    LOWEST = "lowest", "with the {low} {measure}{among}"
    NTH_HIGHEST = "nth_highest", "with the {stated} {high} {measure}{among}"
    NTH_LOWEST = "nth_lowest", "with the {stated} {low} {measure}{among}"
    TOP = "top", "with the {stated} {high} {measure}{among}"
    BOTTOM = "bottom", "with the {stated} {low} {measure}{among}"
    MIDDLE = "middle", "in the middle{among}"
    COMMONEST = "commonest", "of the commonest {column}{among}"
    RAREST = "rarest", "of the rarest {column}{among}"
    REPEATED = "repeated", "whose {column} occurs more than once"
    HIGHEST_SUM = "highest_sum", "of the {column} with the highest total {measure}{among}"
    LOWEST_SUM = "lowest_sum", "of the {column} with the lowest total {measure}{among}"
    HIGHEST_MEAN = "highest_mean", "of the {column} with the highest mean {measure}{among}"
    LOWEST_MEAN = "lowest_mean", "of the {column} with the lowest mean {measure}{among}"
    # These give text. From here on, {0} and {1} are the inputs' values, and {terms} the values that were read.
    CELLS = "cells", "{column} there is {result}"
    HIGHEST_COLUMN = "highest_column", "Of {measure}, the highest there is {result}"
    LOWEST_COLUMN = "lowest_column", "Of {measure}, the lowest there is {result}"
    COLUMN_OF = "column_of", "That cell is in the column {result}"
    CHOICE = "choice", "So it is {result}"
    # These give a number.
    VALUE = "value", "{measure} is {result} {where}"
    COUNT = "count", "The count {where} is {result}"
    DISTINCT = "distinct", "{column} has {result} different values there"
    STREAK = "streak", "The longest unbroken run of them is {result}"
    SUM = "sum", "{sum} = {result}"
    MEAN = "mean", "({sum}) / {count} = {result}"
    MEDIAN = "median", "The median of {terms} is {result}"
    RANGE = "range", "{largest} - {smallest} = {result}"
    SHARE = "share", "{part} of {whole} is {result}"
    DIFFERENCE = "difference", "{larger} - {smaller} = {result}"
    CHANGE = "change", "{1} - {0} = {result}"
    GROWTH = "growth", "From {0} to {1} is a change of {result}"
    RATIO = "ratio", "{0} / {1} = {result}"
    PERCENT = "percent", "{0} is {result} of {1}"
    PLUS = "plus", "{0} + {1} = {result}"
    MIDPOINT = "midpoint", "({0} + {1}) / 2 = {result}"
    PRODUCT = "product", "{0} × {1} = {result}"
    # These give true or false.
    SOME = "some", "It is {result} that {rows} can be found among {others}"
    EVERY = "every", "It is {result} that {rows} can all be found among {others}"
    MOST = "most", "It is {result} that most of {rows} can be found among {others}"
    ONLY = "only", "It is {result} that, of {others}, there is none but {rows}"
    TOGETHER = "together", "It is {result} that there is a {noun} {clauses}"
    GREATER = "greater", "{0} is{not} more than {1}"
    LESS = "less", "{0} is{not} less than {1}"
    EQUALS = "equals", "{0} is{not} {1}"
    ALIKE = "alike", "{column} is{not} the same in {rows} and in {others}"
    AND = "and", "So the whole is {result}"
    NOT = "not", "So its denial is {result}"
    UNSUPPORTED = "unsupported", "No {noun} was found that bears this out"
    # This computes nothing: it tells the ranker something about a program, such as how many rows it found.
    REMARK = "remark"


GIVES_ROWS = frozenset(takewhile(lambda op: op is not Op.CELLS, Op))


class ProgramStep(NamedTuple):
    """An operation with its arguments. A question makes hundreds, and thousands of nodes, so both are tuples."""

    op: Op
    column: Column | None = None
    measure: Measure | None = None
    words: int = 0
    """The question's words that state its value."""
    stated: str = ""
    """That value, for telling."""
    traits: tuple[str, ...] = ()
    """What else the ranker may know of it."""


T_co = TypeVar("T_co", covariant=True)


class Node(NamedTuple, Generic[T_co]):
    value: T_co
    step: ProgramStep
    inputs: "tuple[Node[object], ...]"
    trail: tuple[int, ...]
    """The numbers of all the steps in this tree, and of the remarks on them."""
    words: int
    """The question's words that those steps use."""


Rows = Node[int]
Text = Node[tuple[str, ...]]
Number = Node[float]
Truth = Node[bool]
Program = Node[tuple[str, ...] | float | bool]


def nodes_of(node: Node[object]) -> list[Node[object]]:
    """List the nodes of a tree, each after its inputs."""
    return [*(earlier for source in node.inputs for earlier in nodes_of(source)), node]


def mask_in(rows: Node[object]) -> int:
    assert isinstance(rows.value, int)
    return rows.value


def number_in(number: Node[object]) -> float:
    assert isinstance(number.value, float)
    return number.value
