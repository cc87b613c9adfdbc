"""Find a chart's tick marks, since one next to its label reads as a dash or a dot."""

from collections import Counter

import numpy as np

from relook.geometry import Box
from relook.readers.pictures.ink import Ink, Pixels, closed, components, mask_of, opened, page_colour, unlike

MAX_TICK_LENGTH_IN_TEXT_HEIGHTS = 1.3
# With its blurred sides.
MAX_TICK_WIDTH_IN_TEXT_HEIGHTS = 0.4
# No stroke of a letter is this long.
MIN_AXIS_IN_TEXT_HEIGHTS = 2.2
# Gridlines of the page's colour cut the edge of a filled plot, just where its ticks are.
MAX_BREAK_IN_AXIS = 7  # pixels


def find_tick_marks(ink: Ink) -> Pixels:
    marked = unlike(ink.pixels, page_colour(ink.pixels))
    under = _hanging_stubs(marked, ink.text_height)
    left = _hanging_stubs(np.ascontiguousarray(np.rot90(marked)), ink.text_height)
    return under | np.rot90(left, -1)


def _hanging_stubs(marked: Pixels, text_height: float) -> Pixels:
    """Find short, thin strokes that hang free from a level edge, where two or more are alike."""
    edges = closed(opened(marked, MIN_AXIS_IN_TEXT_HEIGHTS * text_height, 1), MAX_BREAK_IN_AXIS, 1)

    def hangs(box: Box) -> bool:
        """An axis in the page's colour leaves a gap; then only having no neighbours tells a tick from a letter."""
        if edges[max(0, box.y1 - 2) : box.y1, box.x1].any():
            return True
        is_alone = marked[box.grown(round(0.7 * text_height), 0).slices].sum() == marked[box.slices].sum()
        return bool(is_alone and box.height < 0.7 * text_height and edges[max(0, box.y1 - 4) : box.y1, box.x1].any())

    width, length = max(3, MAX_TICK_WIDTH_IN_TEXT_HEIGHTS * text_height), MAX_TICK_LENGTH_IN_TEXT_HEIGHTS * text_height
    small = (box for box in components(marked & (1 - edges)) if box.width <= width and box.height <= length)
    stubs = [box for box in small if hangs(box) and not edges[box.y2 : box.y2 + 1, box.x1].any()]
    ends = Counter(box.y2 for box in stubs)
    return mask_of((box for box in stubs if ends[box.y2] >= 2), marked) > 0
