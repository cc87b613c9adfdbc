"""Box plots: at each label a box with a line across it, and a whisker from each end."""

import numpy as np

from relook.readers.charts.canvas import Canvas
from relook.readers.charts.series import Drawn, Spot
from relook.readers.charts.strokes import MIN_STROKE_CONTRAST
from relook.readers.pictures.ink import Pixels, opened, runs

NAMES = ("Minimum", "Lower quartile", "Median", "Upper quartile", "Maximum")
"""The ends are those of the whiskers, so they leave out any outliers."""


def read_boxes(canvas: Canvas) -> list[Drawn]:
    places = [label.at for label in canvas.labels] if canvas.frame.axis else []
    drawn, reach = (canvas.strength >= MIN_STROKE_CONTRAST).view(np.uint8) & canvas.free, 0.3 * canvas.pitch
    found = [(x, levels) for x in places if (levels := _levels(x, drawn, canvas))]
    if len(found) < max(2, 0.7 * len(places)):
        return []
    spots = [[Spot.around(x, y, reach, 3) for y in levels] for x, levels in found]
    return [Drawn("box", canvas.backdrop, tuple(box[at] for box in spots), name=name) for at, name in enumerate(NAMES)]


def _levels(x: float, drawn: Pixels, canvas: Canvas) -> list[float] | None:
    left, right = max(round(x - 0.48 * canvas.pitch), 0), round(x + 0.48 * canvas.pitch)
    slot, middle = drawn[:, left:right], round(x) - left
    if slot.shape[1] < 9 or not 3 <= middle < slot.shape[1] - 3:
        return None
    # Upright strokes only, so that gridlines do not count: the box has them at its sides, and a whisker in the middle.
    upright = opened(slot, 1, max(5, 0.4 * canvas.text_height))
    is_box = upright[:, : middle - 3].any(axis=1) & upright[:, middle + 4 :].any(axis=1)
    is_whisker = upright[:, middle - 3 : middle + 4].any(axis=1) & ~is_box
    top, bottom = max(runs(is_box), key=lambda run: run[1] - run[0], default=(0, 0))
    above = next((start for start, stop in runs(is_whisker) if 0 <= top - stop <= 2), None)
    below = next((stop for start, stop in runs(is_whisker) if 0 <= start - bottom <= 2), None)
    sides = np.flatnonzero(upright[top:bottom].any(axis=0))
    if above is None or below is None or bottom - top < 8 or np.ptp(sides) < max(12, 1.5 * canvas.text_height):
        return None
    # Gridlines and a noisy curve also cross, but they make no straight sides, and run to the frame.
    has_sides = min(upright[top:bottom, sides[at]].mean() for at in (0, -1)) > 0.8
    is_centred = abs(sides[0] + sides[-1] - 2 * middle) <= 6
    if not (has_sides and is_centred) or below - above > 0.97 * np.ptp(np.flatnonzero(drawn.any(axis=1))):
        return None
    if canvas.zero is not None and min(abs(y - canvas.zero) for y in (top, bottom)) < canvas.text_height:
        return None  # a bar, with an error bar and a tick
    inner = canvas.pixels[top + 3 : bottom - 3, left + sides[0] + 3 : left + sides[-1] - 3]
    shades = np.median(inner, axis=1).astype(int)
    contrast = np.abs(shades - np.median(shades, axis=0).astype(int)).max(axis=1)
    if contrast.max() < MIN_STROKE_CONTRAST:
        return None
    median = top + 3.5 + float(np.flatnonzero(contrast >= 0.9 * contrast.max()).mean())
    return [above + 0.5, top + 0.5, median, bottom - 0.5, below - 0.5]
