"""Points with intervals, as in a forest plot: at each label a thin stroke, with a marker between its ends."""

import numpy as np

from relook.readers.charts.canvas import Canvas
from relook.readers.charts.series import Drawn, Spot
from relook.readers.charts.strokes import MIN_STROKE_CONTRAST
from relook.readers.pictures.ink import Pixels, runs

NAMES = ("Point estimate", "Lower end of interval", "Upper end of interval")
MAX_MARKER_IN_TEXT_HEIGHTS, MIN_MARKER_IN_TEXT_HEIGHTS = 2, 0.35


def read_intervals(canvas: Canvas) -> list[Drawn]:
    places = [label.at for label in canvas.labels] if canvas.frame.axis else []
    drawn = (canvas.strength >= 2 * MIN_STROKE_CONTRAST).view(np.uint8) & canvas.free
    found = [(x, levels) for x in places if (levels := _levels(x, drawn, canvas))]
    if len(found) < max(3, 0.8 * len(places)):
        return []
    reach = 0.5 * canvas.text_height
    spots = zip(*([Spot.around(x, y, reach, reach) for y in levels] for x, levels in found), strict=True)
    return [Drawn("intervals", canvas.backdrop, alike, name=name) for name, alike in zip(NAMES, spots, strict=True)]


def _levels(x: float, drawn: Pixels, canvas: Canvas) -> list[float] | None:
    height = canvas.text_height
    slot = drawn[:, max(round(x - 1.5 * height), 0) : round(x + 1.5 * height)]
    if slot.shape[1] < 2 * height:
        return None
    slot = slot * (slot.mean(axis=0) < 0.9)  # the frame may run beside the first or the last
    # A hollow marker is as wide as a solid one.
    widths = np.array([np.ptp(inked) + 1 if len(inked := np.flatnonzero(row)) else 0 for row in slot])
    is_crossed = widths > MAX_MARKER_IN_TEXT_HEIGHTS * height  # by a gridline
    middle = slot[:, slot.shape[1] // 2 - round(height / 2) : slot.shape[1] // 2 + round(height / 2)]
    start, stop = max(runs(middle.any(axis=1)), key=lambda run: run[1] - run[0], default=(0, 0))
    stroke = np.where(is_crossed, 0, widths)[start:stop]
    is_mostly_clear = is_crossed[start:stop].sum() <= max(height, 0.1 * len(stroke))
    if not (is_mostly_clear and 0.8 * height < len(stroke) < 0.9 * len(widths)):
        return None
    stem = float(np.percentile(stroke[stroke > 0], 15) if stroke.any() else 0)
    bulges = [(a, b) for a, b in runs(stroke > stem + 2) if b - a >= MIN_MARKER_IN_TEXT_HEIGHTS * height]
    has_one_marker = len(bulges) == 1 and bulges[0][0] > 0 and bulges[0][1] < len(stroke)
    if not has_one_marker or stem > MIN_MARKER_IN_TEXT_HEIGHTS * height:
        return None
    return [start + sum(bulges[0]) / 2, start + 1, stop - 1]
