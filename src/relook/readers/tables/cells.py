"""Fill a grid with its words, joining the places that one merged cell spans."""

from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from relook.geometry import Box
from relook.readers.ink import Ink, Pixels, runs
from relook.readers.rules import Rules
from relook.readers.tables.extent import phrases

# A grid draws at least this share of its cells' borders; then a missing border means a merged cell.
MIN_DRAWN_SHARE = 0.55
FAINTEST_RULE = 2  # levels of 255


@dataclass(frozen=True, slots=True)
class Grid:
    xs: list[int]
    ys: list[int]
    """The edges of the columns and of the rows, the outer ones included."""

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.ys) - 1, len(self.xs) - 1

    def place(self, word: Box) -> tuple[int, int]:
        return bisect(self.ys[1:-1], word.cy), bisect(self.xs[1:-1], word.cx)


@dataclass(eq=False, slots=True)
class Cell:
    places: set[tuple[int, int]]
    words: list[Box] = field(default_factory=list)
    text: str = ""


def fill_grid(grid: Grid, words: list[Box], ink: Ink, rules: Rules) -> list[list[Cell]]:
    """The cell at each row and column. A merged cell is the same object in each place."""
    rows, columns = grid.shape
    cells = [[Cell({(row, column)}) for column in range(columns)] for row in range(rows)]

    def join(one: Cell, other: Cell) -> None:
        if one is not other:
            one.places |= other.places
            for row, column in other.places:
                cells[row][column] = one

    below = _drawn(rules.across, ink.pixels, grid.ys, grid.xs)
    beside = _drawn(rules.down.T, ink.pixels.transpose(1, 0, 2), grid.xs, grid.ys).T
    if beside.size and beside.mean() >= MIN_DRAWN_SHARE:
        # A header may stand over the grid, with no borders of its own.
        top = sorted(word for word in words if word.cy < grid.ys[1])
        beside[0] |= not beside[0].any() and bool(top) and len(phrases(top, ink.text_height)) >= max(3, columns - 1)
        for row, column in np.argwhere(~beside & (beside.mean(axis=0) > 0.1) & beside[1:].any(axis=0)).tolist():
            join(cells[row][column], cells[row][column + 1])
    if below.size and below.mean() >= MIN_DRAWN_SHARE:
        for row, column in np.argwhere(~below & below.any(axis=1, keepdims=True) & below.any(axis=0)).tolist():
            join(cells[row][column], cells[row + 1][column])
    for row, span in _underlined_headings(grid, words, rules.across, ink.text_height):
        for column in span[1:]:
            join(cells[row][span[0]], cells[row][column])
    for word in words:
        row, _ = grid.place(word)
        for column in range(bisect(grid.xs[1:-1], word.x1 + 2), bisect(grid.xs[1:-1], word.x2 - 2)):
            join(cells[row][column], cells[row][column + 1])
    for word in words:
        row, column = grid.place(word)
        cells[row][column].words.append(word)
    return cells


def _underlined_headings(
    grid: Grid, words: list[Box], across: Pixels, text_height: float
) -> Iterator[tuple[int, list[int]]]:
    """The row and the columns of each heading that stands alone over a short rule, near the top."""
    for row, (top, cut) in enumerate(pairwise(grid.ys[:-1][:3])):
        for start, stop in runs(across[cut]):
            span = [at for at, edges in enumerate(pairwise(grid.xs)) if start < sum(edges) / 2 < stop]
            over = sorted(word for word in words if top <= word.cy < cut and start < word.cx < stop)
            if 1 < len(span) < grid.shape[1] and over and len(phrases(over, text_height)) == 1:
                yield row, span


def _drawn(rules: Pixels, pixels: Pixels, cuts: list[int], spans: list[int]) -> Pixels:
    """Whether a rule lies on each inner cut, within each span."""
    drawn = np.zeros((len(cuts) - 2, len(spans) - 1), bool)
    for index, cut in enumerate(cuts[1:-1]):
        on_cut = rules[max(0, cut - 3) : cut + 4].max(axis=0, initial=0)
        drawn[index] = [2 * on_cut[start:stop].sum() > stop - start for start, stop in pairwise(spans)]
        # Where a rule is known to run, a much fainter trace shows that it goes on.
        for span in np.flatnonzero(~drawn[index]) if on_cut[spans[0] : spans[-1]].any() else ():
            patch = pixels[max(0, cut - 3) : cut + 4, spans[span] : spans[span + 1]].mean(axis=2)
            if patch.size:
                low, high = np.percentile(patch - patch[0], [25, 75], axis=1)
                drawn[index, span] = low.max() >= FAINTEST_RULE or high.min() <= -FAINTEST_RULE
    return drawn
