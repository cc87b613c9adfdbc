"""The language of table operations. A program is a tree of steps; each node holds what its step came to."""

from enum import StrEnum, auto
from itertools import takewhile
from typing import Generic, NamedTuple, TypeVar

from relook.tableqa.columns import Column, Measure


class Op(StrEnum):
    # These give rows.
    ALL = auto()
    TOTALS = auto()
    MATCH = auto()
    EXCEPT = auto()
    BLANK = auto()
    FILLED = auto()
    EQUAL = auto()
    ABOVE = auto()
    BELOW = auto()
    AT_LEAST = auto()
    AT_MOST = auto()
    BETWEEN = auto()
    ABOVE_ROW = auto()
    BELOW_ROW = auto()
    ABOVE_MEAN = auto()
    BELOW_MEAN = auto()
    SAME = auto()
    NEXT = auto()
    PREVIOUS = auto()
    THROUGH = auto()
    BOTH = auto()
    EITHER = auto()
    HIGHEST = auto()
    LOWEST = auto()
    NTH_HIGHEST = auto()
    NTH_LOWEST = auto()
    TOP = auto()
    BOTTOM = auto()
    MIDDLE = auto()
    COMMONEST = auto()
    RAREST = auto()
    REPEATED = auto()
    HIGHEST_SUM = auto()
    LOWEST_SUM = auto()
    HIGHEST_MEAN = auto()
    LOWEST_MEAN = auto()
    # These give text.
    CELLS = auto()
    HIGHEST_COLUMN = auto()
    LOWEST_COLUMN = auto()
    COLUMN_OF = auto()
    CHOICE = auto()
    # These give a number.
    VALUE = auto()
    COUNT = auto()
    DISTINCT = auto()
    STREAK = auto()
    SUM = auto()
    MEAN = auto()
    MEDIAN = auto()
    RANGE = auto()
    SHARE = auto()
    DIFFERENCE = auto()
    CHANGE = auto()
    GROWTH = auto()
    RATIO = auto()
    PERCENT = auto()
    PLUS = auto()
    MIDPOINT = auto()
    PRODUCT = auto()
    # These give true or false.
    SOME = auto()
    EVERY = auto()
    MOST = auto()
    ONLY = auto()
    TOGETHER = auto()
    GREATER = auto()
    LESS = auto()
    EQUALS = auto()
    ALIKE = auto()
    AND = auto()
    NOT = auto()
    UNSUPPORTED = auto()
    # This computes nothing: it tells the ranker something about a program, such as how many rows it found.
    REMARK = auto()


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


def mask_in(rows: Node[object]) -> int:
    assert isinstance(rows.value, int)
    return rows.value


def number_in(number: Node[object]) -> float:
    assert isinstance(number.value, float)
    return number.value
