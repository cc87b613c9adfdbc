"""Which rows are the header: usually the first, sometimes several, sometimes none."""

import re
from itertools import pairwise

import cv2
import numpy as np

from relook.geometry import Box
from relook.readers.ink import FLAT_TOLERANCE, Ink, commonest_colour
from relook.readers.rules import Rules
from relook.readers.tables.cells import Cell, Grid
from relook.text.numbers import parse_number

MAX_HEADER_ROWS = 3
MIN_BOLD_OVER_PLAIN = 1.2


def header_rows(grid: Grid, cells: list[list[Cell]], ink: Ink, rules: Rules) -> range:
    """The header starts under any title that spans the table, and goes on while its cells span others."""
    first = 0
    while first + 2 < len(cells) and _is_a_title(cells[first], cells[first + 1]):
        first += 1
    if _reads_like_the_body(cells[first], cells[first + 1 :]) and not _is_set_apart(first, grid, cells, ink, rules):
        return range(first, first)
    last = first
    furthest = min(len(cells) - 2, first + MAX_HEADER_ROWS - 1)
    while last < furthest and _leads_on(cells[last:], _ruled_share(last, grid, rules)):
        last += 1
    return range(first, last + 1)


def _is_a_title(row: list[Cell], below: list[Cell]) -> bool:
    """It spans the table, or stands alone at the left over a full row of words."""
    is_alone = len(row) > 2 and not any(cell.text for cell in row[1:])
    return len(set(row)) == 1 or (is_alone and all(cell.text and not _is_figure(cell.text) for cell in below))


def _is_figure(text: str) -> bool:
    """A number, but not a year, which heads a column as often as it fills one."""
    return parse_number(text) is not None and not re.fullmatch(r"(19|20)\d\d", text)


def _ruled_share(row: int, grid: Grid, rules: Rules) -> float:
    """How much of a row's lower edge is ruled."""
    edge = grid.ys[row + 1]
    return float(rules.across[max(0, edge - 3) : edge + 3, grid.xs[0] : grid.xs[-1]].any(axis=0).mean())


def _leads_on(rows: list[list[Cell]], ruled_share: float) -> bool:
    """The second of these rows belongs to the header, as the first does."""
    row, below, *body = rows
    if any(cell is under for cell, under in zip(row, below, strict=True)):
        return True
    pairs = zip(pairwise(row), pairwise(below), strict=True)
    if not any(a is b and a.text and c is not d for (a, b), (c, d) in pairs):
        return False
    if 0.1 < ruled_share < 0.9:  # journals underline a heading that has parts
        return True

    def has_figures(cell: Cell) -> bool:
        return bool(re.search(r"\d", re.sub(r"^(19|20)\d\d$|\(.*\)|\[.*\]", "", cell.text)))

    # Under a spanning heading comes either its parts or the first row of data.
    numeric = [at for at in range(len(row)) if np.mean([has_figures(other[at]) for other in body]) > 0.5]
    return not numeric or sum(has_figures(below[at]) for at in numeric) < len(numeric) / 2


def _reads_like_the_body(row: list[Cell], body: list[list[Cell]]) -> bool:
    """It has a figure over every column of figures, and they do not just number the columns."""
    numeric = [at for at in range(len(row)) if np.mean([_is_figure(other[at].text) for other in body]) > 0.6]
    figures = [parse_number(row[at].text) or 0 for at in numeric]
    counts_up = len(figures) > 2 and len(set(np.diff(figures[1:]))) == 1 and figures[2] - figures[1] == 1
    return bool(numeric) and all(_is_figure(row[at].text) for at in numeric) and not counts_up


def _is_set_apart(index: int, grid: Grid, cells: list[list[Cell]], ink: Ink, rules: Rules) -> bool:
    """By its own fill, by bold type, or by the only rule."""
    rows = range(index, min(index + 6, len(cells)))
    bands = [Box(grid.xs[0], grid.ys[at], grid.xs[-1], grid.ys[at + 1]) for at in rows]
    fill, *fills = (commonest_colour(ink.pixels[band.slices]).astype(int) for band in bands)
    ruled = [_ruled_share(at, grid, rules) > 0.8 for at in rows]
    weight, *weights = (_stroke_width(cells[at], ink) for at in rows)
    return bool(
        all(np.abs(fill - other).max() > FLAT_TOLERANCE / 2 for other in fills)
        or (ruled[0] and not any(ruled[1:-1]) and len(bands) > 2)
        or weight > MIN_BOLD_OVER_PLAIN * np.median(weights)
    )


def _stroke_width(row: list[Cell], ink: Ink) -> float:
    strokes = [ink.contrast[word.grown(1, 0).slices] for cell in row for word in cell.words]
    edges = sum(cv2.norm(stroke[:, 1:], stroke[:, :-1], cv2.NORM_L1) for stroke in strokes)
    return sum(float(stroke.sum()) for stroke in strokes) / max(edges, 1)
