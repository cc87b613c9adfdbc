"""A grid's outline, and how much it looks like a table before any text is read."""

import numpy as np

from relook.geometry import Box
from relook.readers.ink import Pixels
from relook.readers.rules import Rules
from relook.readers.tables.cells import Cell
from relook.readers.tables.extent import MIN_PROSE_LINE_IN_TEXT_HEIGHTS
from relook.readers.words import Marks, group_lines

MAX_PADDING_IN_TEXT_HEIGHTS = 3
# Tables are seldom emptier than this; the labels of a chart usually are.
USUAL_FILLED_SHARE = 0.6


def outer_edges(text: Box, rules: Rules, text_height: float) -> Box:
    """Out to the border where there is one, or else a small margin."""
    reach, margin = round(MAX_PADDING_IN_TEXT_HEIGHTS * text_height), round(0.4 * text_height)
    down = rules.down[text.y1 : text.y2].mean(axis=0) > 0.8
    across = rules.across[:, text.x1 : text.x2].mean(axis=1) > 0.8

    def distance(outward: Pixels) -> int:
        return int(outward[:reach].argmax()) + 1 if outward[:reach].any() else margin

    return Box(
        text.x1 - distance(down[: text.x1][::-1]),
        text.y1 - distance(across[: text.y1][::-1]),
        text.x2 + distance(down[text.x2 :]),
        text.y2 + distance(across[text.y2 :]),
    )


def grid_score(cells: list[list[Cell]], area: Box, marks: Marks, rules: Rules, text_height: float) -> float:
    """From 0 to 1. Charts, prose and skewed scans also cut into grids, but each fails one of these."""
    lines = [[[Box.around(line) for line in group_lines(cell.words, text_height)] for cell in row] for row in cells]
    every = [line for row in lines for cell in row for line in cell]
    ruled = rules.down[area.slices].mean(axis=0)[5:-5].max(initial=0) > 0.6
    if not ruled and np.percentile([line.width for line in every], 30) > MIN_PROSE_LINE_IN_TEXT_HEIGHTS * text_height:
        return 0.0
    filled = np.array([[bool(cell) for cell in row] for row in lines])
    fullness = min(1.0, filled.mean() / USUAL_FILLED_SHARE)
    # Even a sparse table has a full header and a full first column.
    if filled[0, 1:].all() and filled[1:, 0].all():
        fullness = max(fullness, 0.8)
    level = np.mean([line.height < 1.9 * text_height for line in every])
    drawn = min(1.0, sum(box.clip(area).area for box in marks.drawings) / area.area * 4)
    return float(fullness**2 * level**3 * (1 - drawn) * _alignment(lines, text_height))


def _alignment(lines: list[list[list[Box]]], text_height: float) -> float:
    """The share of lines that keep to their column's left edge, right edge or centre, or to a second such place."""
    aligned, total = 0, 0
    for column in zip(*lines, strict=True):
        places = np.array([(line.x1, line.cx, line.x2) for cell in column for line in cell]).reshape(-1, 3)
        total += len(places)
        for _ in range(1 + (len(places) > 3)):
            if len(places):
                sample = places[:: max(1, len(places) // 100)]
                near = np.abs(places[None] - sample[:, None]) <= 0.5 * text_height
                at, edge = np.unravel_index(near.sum(axis=1).argmax(), (len(sample), 3))
                aligned += int(near[at, :, edge].sum())
                places = places[~near[at, :, edge]]
    return min(1.0, aligned / max(total, 1) / 0.85) ** 2
