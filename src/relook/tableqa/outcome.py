"""What the engine makes of a question."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Outcome:
    answer: str | None = None
    """The best guess, whatever its confidence."""
    confidence: float = 0.0
    working: str = ""
    selection: str = ""
    """A sentence that says which rows are taken."""
    rows: tuple[int, ...] = ()
    columns: tuple[int, ...] = ()
    """The places in the layout's data that are to be marked."""
    cells: tuple[tuple[int, int], ...] = ()
    """The row and column of each cell that the answer rests on, the answer's own first."""
    reason: str | None = None
    """Why the answer must not be given as a sure one."""
    explained: frozenset[str] = frozenset()
    """The question's stems that were found in the table, in any spelling, or that a program uses."""
    coverage: float = 0.0
    """The share of the question's content words that the cells, headers and title account for."""
    exact: float | None = None
    """A number that was worked out, before it was rounded."""
    is_amount: bool = False
    """It is in the table's unit, and no count, ratio or name."""
