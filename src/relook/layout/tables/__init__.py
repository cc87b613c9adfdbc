"""Read a table: its extent, its columns, its rows, then its cells and header."""

from itertools import pairwise

import numpy as np

from relook.geometry import Box, Region
from relook.layout.ink import Ink
from relook.layout.result import Data, Layout
from relook.layout.rules import Rules
from relook.layout.tables.cells import Cell, Grid, fill_grid
from relook.layout.tables.columns import column_cuts
from relook.layout.tables.extent import table_words
from relook.layout.tables.rows import row_cuts
from relook.layout.tables.shape import grid_score, outer_edges
from relook.layout.words import Marks, group_lines, read_boxes

MIN_GRID_SCORE = 0.3
MAX_HEADER_ROWS = 3


def read_table(ink: Ink, rules: Rules, marks: Marks) -> Layout | None:
    height = ink.text_height
    words = table_words(marks.words, rules, height)
    xs = column_cuts(words, rules.down, height) if words else []
    ys = row_cuts(words, xs, rules.across, marks.mask, height) if xs else []
    if not ys:
        return None
    area = outer_edges(Box.around(words), rules, height).clip(ink.frame)
    grid = Grid([area.x1, *xs, area.x2], [area.y1, *ys, area.y2])
    cells = fill_grid(grid, words, rules)
    score = grid_score(cells, area, marks, rules, height)
    if score < MIN_GRID_SCORE:
        return None
    legibility = _read_cells(cells, ink)
    return _as_layout(grid, cells, score * legibility)


def _read_cells(cells: list[list[Cell]], ink: Ink) -> float:
    """Give each cell its text, and return the share of lines that were read with certainty."""
    distinct = dict.fromkeys(cell for row in cells for cell in row)
    lines = [(cell, Box.around(line)) for cell in distinct for line in group_lines(cell.words, ink.text_height)]
    readings = read_boxes(ink, [box for _, box in lines])
    for (cell, _), reading in zip(lines, readings, strict=True):
        cell.text = f"{cell.text} {reading.text}".strip()
    return float(np.mean([reading.score > 0.8 for reading in readings]))


def _header_rows(cells: list[list[Cell]]) -> range:
    """The header starts under any title that spans the table, and goes on while its cells span others."""

    def is_banner(row: list[Cell]) -> bool:
        return len(set(row)) == 1

    def leads_on(index: int) -> bool:
        row, below = cells[index], cells[index + 1]
        reaches_down = any(cell is under for cell, under in zip(row, below, strict=True))
        heads_a_group = any(
            a is b and a.text and c is not d for (a, b), (c, d) in zip(pairwise(row), pairwise(below), strict=True)
        )
        return reaches_down or (
            heads_a_group and not any(cell.text[:1].isdigit() and len(cell.text) != 4 for cell in below)
        )

    first = 0
    while first + 2 < len(cells) and is_banner(cells[first]):
        first += 1
    last = first
    while last + 2 < len(cells) and last + 1 - first < MAX_HEADER_ROWS and leads_on(last):
        last += 1
    return range(first, last + 1)


def _as_layout(grid: Grid, cells: list[list[Cell]], confidence: float) -> Layout:
    xs, ys, header = grid.xs, grid.ys, _header_rows(cells)

    def merged(line: list[Cell]) -> tuple[Box, ...]:
        return tuple(
            Box.around(cell.words).grown(1, 1) for cell in dict.fromkeys(line) if len(cell.places) > 1 and cell.words
        )

    columns = []
    for index, (left, right) in enumerate(pairwise(xs)):
        label = " ".join(cell.text for cell in dict.fromkeys(cells[row][index] for row in header) if cell.text)
        columns.append(Region(label, Box(left, ys[header.start], right, ys[-1]), merged([row[index] for row in cells])))
    body = range(header.stop, len(cells))
    rows = [Region(cells[at][0].text, Box(xs[0], ys[at], xs[-1], ys[at + 1]), merged(cells[at])) for at in body]
    data = Data(tuple(column.label for column in columns), tuple(tuple(cell.text for cell in cells[at]) for at in body))
    return Layout(kind="table", confidence=confidence, columns=tuple(columns), rows=tuple(rows), data=data)
