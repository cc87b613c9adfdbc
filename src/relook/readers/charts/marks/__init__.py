"""The kinds of mark, one to a file.

A mark on axes is a function from a `Canvas` to `Drawn` series, called in `read_marks`. The later stages then name the
series, and give them their rows and values. A chart with no axes is a function from a `Plot` to a `Reading`.
"""

from collections.abc import Sequence

import numpy as np

from relook.readers.charts.canvas import Canvas
from relook.readers.charts.marks.areas import read_areas
from relook.readers.charts.marks.bars import read_bars
from relook.readers.charts.marks.boxes import read_boxes
from relook.readers.charts.marks.dots import blobs_of, read_dots, small_markers
from relook.readers.charts.marks.intervals import read_intervals
from relook.readers.charts.marks.lines import read_lines
from relook.readers.charts.series import Drawn
from relook.readers.pictures.ink import Pixels, colour_distance, opened

# A line can be traced through any cloud of more dots than this.
MAX_DOTS_OFF_A_LINE = 12
# No line is this thick.
MIN_BAND_IN_TEXT_HEIGHTS = 1.2


def read_marks(canvas: Canvas) -> list[Drawn]:
    if boxes := read_boxes(canvas):
        return boxes
    filled = read_areas(canvas, canvas.fills) or read_bars(canvas, canvas.fills)
    # On bars, such strokes are error bars.
    if not filled and (intervals := read_intervals(canvas)):
        return intervals
    rest = [fill for fill in canvas.fills if not any(series.paint is fill.paint for series in filled)]
    blobs = {fill: blobs_of(fill, canvas) for fill in rest}
    markers, side = [fill for fill in rest if blobs[fill]], MIN_BAND_IN_TEXT_HEIGHTS * canvas.text_height
    bands = [fill for fill in rest if opened(fill.mask, side, side).sum() > 0.5 * fill.mask.sum()]
    under = [fill for fill in canvas.fills if fill not in markers and (fill not in rest or fill in bands)]
    lines = read_lines(canvas, under, [box for boxes in blobs.values() for box in boxes])
    lines = [line for line in lines if not _is_an_edge(line, filled, canvas)]
    is_bare = not markers and all(line.kind == "rule" for line in lines)
    dots = [] if filled else read_dots(canvas, small_markers(canvas) if is_bare else markers, lines)
    clouds = [series.paint for series in dots if len(series.spots) > MAX_DOTS_OFF_A_LINE]
    return [*filled, *(line for line in lines if not _is_near(line.paint, clouds, 60)), *dots]


def _is_near(paint: Pixels, others: Sequence[Pixels], levels: int) -> bool:
    return any(colour_distance(other, paint) < levels for other in others)


def _is_an_edge(line: Drawn, filled: Sequence[Drawn], canvas: Canvas) -> bool:
    """The line runs along an area's edge, or over the tops of bars."""
    assert line.at
    if not canvas.frame.second and _is_near(line.paint, [series.paint for series in filled], 20):
        return True
    for plotted in filled:
        xs = np.linspace(line.spots[0].x, line.spots[-1].x, 9).tolist()
        spots = list(filter(None, map(plotted.at, xs))) if plotted.at else plotted.spots
        hits = sum(bool((near := line.at(s.x)) and abs(near.head - s.head) < 0.6 * canvas.text_height) for s in spots)
        if hits > 0.6 * len(spots):
            return True
    return False
