"""Read tables: the extent of each, its columns, its rows, then its cells and header."""

import re
from dataclasses import replace
from itertools import pairwise

import numpy as np

from relook.document.layout import UNREADABLE, Data, Layout
from relook.geometry import Box, Region
from relook.readers.ink import Ink
from relook.readers.legibility import is_illegible, is_plainly_read, is_wordy, once
from relook.readers.ocr import Reading
from relook.readers.rules import Rules
from relook.readers.tables.cells import Cell, Grid, fill_grid
from relook.readers.tables.columns import column_cuts
from relook.readers.tables.extent import find_tables
from relook.readers.tables.header import header_rows
from relook.readers.tables.rows import row_cuts
from relook.readers.tables.shape import grid_score, outer_edges
from relook.readers.tables.spreadsheet import without_frame
from relook.readers.text_layer import LineReader
from relook.readers.words import Marks, group_lines

MIN_GRID_SCORE = 0.3
# Beside a larger table, a smaller or less regular grid is more likely a page's header, a list or a footer.
MIN_OTHER_CELLS, MIN_OTHER_CONFIDENCE = 6, 0.7
CERTAIN_READING = 0.8


def read_tables(ink: Ink, rules: Rules, marks: Marks, read: LineReader) -> Layout | None:
    """The table with the most cells, holding the others."""
    blocks = find_tables(marks.words, rules, ink.text_height)
    tables = [table for words in blocks if (table := _read_table(words, ink, rules, marks, read))]
    if not tables:
        return None

    def size(table: Layout) -> int:
        return len(table.columns) * (len(table.rows) + 1)

    main = max(tables, key=lambda table: size(table) * table.confidence)
    others = [
        t for t in tables if t is not main and size(t) >= MIN_OTHER_CELLS and t.confidence >= MIN_OTHER_CONFIDENCE
    ]
    return replace(main, others=tuple(sorted(others, key=lambda table: table.columns[0].box.y1)))


def _read_table(words: list[Box], ink: Ink, rules: Rules, marks: Marks, read: LineReader) -> Layout | None:
    height = ink.text_height
    xs = column_cuts(words, rules.down, height)
    ys = row_cuts(words, xs, rules.across, marks.mask, height) if xs else []
    if not ys:
        return None
    area = outer_edges(Box.around(words), rules, height).clip(ink.frame)
    grid = Grid([area.x1, *xs, area.x2], [area.y1, *ys, area.y2])
    cells = fill_grid(grid, words, ink, rules)
    if inside := without_frame(cells, rules, read, height):
        return _read_table(inside, ink, rules, marks, read)
    score = grid_score(cells, area, marks, rules, height)
    if score < MIN_GRID_SCORE:
        return None
    legibility = _read_cells(cells, read, height)
    return _as_layout(grid, cells, header_rows(grid, cells, ink, rules), score * legibility)


def _read_cells(cells: list[list[Cell]], read: LineReader, text_height: float) -> float:
    """Give each cell its text, and return the share of lines that were read with certainty."""
    distinct = dict.fromkeys(cell for row in cells for cell in row)
    lines = [(cell, Box.around(line)) for cell in distinct for line in group_lines(cell.words, text_height)]
    readings = read([box for _, box in lines])
    unread = _unreadable(cells, lines, readings, text_height)
    for place, ((cell, _), reading) in enumerate(zip(lines, readings, strict=True)):
        cell.text = once(f"{cell.text} {UNREADABLE if place in unread else reading.text}".strip())
    _mend_capital_i(cells)
    return float(np.mean([reading.score > CERTAIN_READING for reading in readings]))


def _unreadable(
    cells: list[list[Cell]], lines: list[tuple[Cell, Box]], readings: list[Reading], text_height: float
) -> set[int]:
    """The places of the lines that are words of an illegible table, or doubtful words of an illegible column."""
    wordy = {n for n, (_, box) in enumerate(lines) if is_wordy(readings[n].text, box.width, text_height)}

    def is_lost(places: set[int]) -> bool:
        return is_illegible([(readings[n].text, readings[n].score) for n in places])

    columns = ({n for n in wordy if lines[n][0] in own} for own in map(set, zip(*cells, strict=True)))
    doubtful = {n for column in columns if is_lost(column) for n in column}
    is_all = is_lost(wordy)
    return {n for n in (wordy if is_all else doubtful) if not is_plainly_read(readings[n].text, readings[n].score)}


def _mend_capital_i(cells: list[list[Cell]]) -> None:
    """Many typefaces draw I and l alike. A word ends in l, and among capitalised names one starts with I."""
    for column in zip(*cells, strict=True):
        for cell in column:
            cell.text = re.sub(r"(?<=[a-z]{3})I\b", "l", cell.text)
        initials = [cell.text[0] for cell in column if cell.text[:1].isalpha() and cell.text[0] != "l"]
        if len(initials) > 2 and all(map(str.isupper, initials)):
            for cell in column:
                cell.text = re.sub(r"^l(?=[a-z]{2,},? [A-Z])", "I", cell.text)


def _as_layout(grid: Grid, cells: list[list[Cell]], header: range, confidence: float) -> Layout:
    xs, ys, body = grid.xs, grid.ys, range(header.stop, len(cells))

    def merged(line: list[Cell]) -> tuple[Box, ...]:
        spanning = (cell for cell in dict.fromkeys(line) if len(cell.places) > 1 and cell.words)
        return tuple(Box.around(cell.words).grown(1, 1) for cell in spanning)

    columns = []
    for index, (left, right) in enumerate(pairwise(xs)):
        label = " ".join(cell.text for cell in dict.fromkeys(cells[row][index] for row in header) if cell.text)
        columns.append(Region(label, Box(left, ys[header.start], right, ys[-1]), merged([row[index] for row in cells])))
    rows = [Region(cells[at][0].text, Box(xs[0], ys[at], xs[-1], ys[at + 1]), merged(cells[at])) for at in body]
    data = Data(tuple(column.label for column in columns), tuple(tuple(cell.text for cell in cells[at]) for at in body))
    return Layout(kind="table", confidence=confidence, columns=tuple(columns), rows=tuple(rows), data=data)
