"""A first, cheap look, which turns tables and photographs away before any reader starts on them."""

import cv2
import numpy as np

from relook.geometry import Box
from relook.readers.charts.marks.disc import find_discs
from relook.readers.pictures.ink import FLAT_TOLERANCE, Ink, Pixels, colour_codes, difference, opened, page_colour
from relook.readers.pictures.words import Marks

# A chart is mostly even fills, and nearly all of these are in a few colours. A figure's heat maps need not be.
MIN_PAPER_SHARE, MIN_PLAIN_SHARE = 0.55, 0.9
FEW_COLOURS = 16
SAMPLED_PIXELS = 8000
# In a table, the space that is this far from every word holds nothing but rules and pale fills.
OPEN_REACH_IN_TEXT_HEIGHTS = 2
MIN_OPEN_INK_IN_SQUARE_TEXT_HEIGHTS = 2.5
MIN_BOLD_FILL_CONTRAST, MIN_BOLD_FILL_SHARE = 70, 0.06
MIN_DRAWING_IN_TEXT_HEIGHTS = 4.5
MIN_BAR_IN_TEXT_HEIGHTS = 2.5
# Text that touches a cell's side takes less than this off its fill.
MIN_BAR_STEP_IN_TEXT_HEIGHTS = 1.5
MAX_CELL_CONTRAST = 45
MAX_FILLS = 400


def is_plain(ink: Ink) -> bool:
    """The picture is drawn in a few flat colours, as no photograph is."""
    step = max(1, int((ink.frame.area / SAMPLED_PIXELS) ** 0.5))
    is_paper = ink.is_paper[::step, ::step]
    if is_paper.mean() < MIN_PAPER_SHARE:
        return False
    codes = colour_codes(ink.pixels[::step, ::step][is_paper], 5)
    return bool(np.sort(np.unique_counts(codes).counts)[-FEW_COLOURS:].sum() >= MIN_PLAIN_SHARE * len(codes))


def has_graphics(ink: Ink, marks: Marks) -> bool:
    """There is more in it than words, rules and the fills of cells."""
    side = MIN_DRAWING_IN_TEXT_HEIGHTS * ink.text_height
    has_drawing = any(min(box.width, box.height) >= side for box in marks.drawings)
    if has_drawing or _is_marked_away_from_words(ink, marks) or _has_uneven_bars(ink):
        return True
    return any(find_discs(ink.pixels, page_colour(ink.pixels), ink.text_height))


def _is_marked_away_from_words(ink: Ink, marks: Marks) -> bool:
    """Look for ink that lies far from every word, on a grid of squares as large as a letter."""
    cell = max(1, round(ink.text_height))
    rows, columns = ink.frame.height // cell, ink.frame.width // cell
    if not rows or not columns:
        return False
    boxes = np.array([word for word in marks.words if not _is_a_dot(word, marks.mask)], int).reshape(-1, 4)
    is_open: Pixels = np.ones((rows, columns), np.uint8)
    for x1, y1, x2, y2 in (boxes[boxes[:, 3] - boxes[:, 1] >= 0.6 * cell] // cell).tolist():
        is_open[y1 : y2 + 1, x1 : x2 + 1] = 0
    is_open = cv2.erode(is_open, np.ones((3, 3), np.uint8), iterations=OPEN_REACH_IN_TEXT_HEIGHTS, borderValue=0)
    whole_cells = marks.mask[: rows * cell, : columns * cell] * np.uint8(255)
    inked = cv2.resize(whole_cells, (columns, rows), interpolation=cv2.INTER_AREA)
    if (inked * is_open).sum() >= 255 * MIN_OPEN_INK_IN_SQUARE_TEXT_HEIGHTS:
        return True
    # A series that is nearly level passes for a rule, but it is seldom grey.
    ys, xs = np.nonzero(ink.mask[: rows * cell, : columns * cell : cell] & np.repeat(is_open, cell, axis=0))
    if np.count_nonzero(np.ptp(ink.pixels[ys, xs * cell], axis=1) >= MIN_BOLD_FILL_CONTRAST) > columns / 2:
        return True
    middles = np.ascontiguousarray(ink.pixels[cell // 2 :: cell, cell // 2 :: cell][:rows, :columns])
    is_bold = difference(middles, page_colour(ink.pixels)) >= MIN_BOLD_FILL_CONTRAST
    return bool((opened(is_bold.astype(np.uint8), 3, 1) & is_open).mean() >= MIN_BOLD_FILL_SHARE)


def _is_a_dot(box: Box, mask: Pixels) -> bool:
    return abs(box.width - box.height) <= 2 and cv2.countNonZero(mask[box.slices]) > 0.7 * box.area


def _has_uneven_bars(ink: Ink) -> bool:
    """Two fills of one thickness stand on one line and differ in length. A table's cells never do."""
    small = cv2.resize(ink.pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_NEAREST)
    is_paper: Pixels = cv2.resize(ink.is_paper.view(np.uint8), small.shape[1::-1], interpolation=cv2.INTER_NEAREST)
    contrast = difference(small, page_colour(ink.pixels))
    fills: Pixels = np.where(contrast > FLAT_TOLERANCE, is_paper, 0)
    stats: Pixels = cv2.connectedComponentsWithStats(fills, connectivity=4)[2][1:]
    # A pale fill with text in it is a cell.
    least = np.where(contrast[stats[:, 1], stats[:, 0] + stats[:, 2] // 2] < MAX_CELL_CONTRAST, 0.97, 0.5)
    stats = stats[(stats[:, 4] > least * stats[:, 2] * stats[:, 3]) & (stats[:, 4] > 0.1 * ink.text_height**2)]
    x, y, width, height, _ = stats[np.argsort(-stats[:, 4])[:MAX_FILLS]].T
    unit = ink.text_height / 2
    return _are_uneven(x, width, y, height, unit) or _are_uneven(y, height, x, width, unit)


def _are_uneven(sides: Pixels, thicknesses: Pixels, starts: Pixels, lengths: Pixels, text_height: float) -> bool:
    def alike(values: Pixels) -> Pixels:
        return np.isclose(values[:, None], values, rtol=0, atol=1)

    pairs = alike(thicknesses) & ~alike(sides) & (alike(starts) | alike(starts + lengths))
    is_longer = lengths - lengths[:, None] >= MIN_BAR_STEP_IN_TEXT_HEIGHTS * text_height
    return bool((pairs & is_longer & (lengths >= MIN_BAR_IN_TEXT_HEIGHTS * text_height)).any())
