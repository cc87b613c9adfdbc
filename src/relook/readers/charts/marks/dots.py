"""Dots that no line joins."""

from collections.abc import Sequence

import cv2
import numpy as np

from relook.geometry import Box
from relook.readers.charts.canvas import Canvas, Fill
from relook.readers.charts.series import Drawn, Spot
from relook.readers.charts.strokes import MAX_MARKER_IN_TEXT_HEIGHTS, MIN_STROKE_CONTRAST
from relook.readers.pictures.ink import colour_distance, components, dilate, opened

MAX_DOTS = 1000
# Where dots overlap, this share of the clumps are still single, and none spans more than this share of the plot.
MIN_SMALL_SHARE, MAX_CLUMP_SPAN = 0.5, 0.4


def blobs_of(fill: Fill, canvas: Canvas) -> list[Box]:
    """Return the fill's thick parts, if most are small and round. A noisy line has such parts too, but joins them."""
    side, largest = max(3, 0.45 * canvas.text_height), MAX_MARKER_IN_TEXT_HEIGHTS * canvas.text_height
    parts = components(opened(fill.seen, side, side))
    small = [box for box in parts if max(box.width, box.height) <= min(largest, 1.6 * min(box.width, box.height))]
    joined = max((box.width for box in components(opened(fill.seen, 3, 3))), default=0)
    return parts if len(small) >= MIN_SMALL_SHARE * len(parts) and joined < MAX_CLUMP_SPAN * fill.seen.shape[1] else []


def small_markers(canvas: Canvas) -> list[Fill]:
    """Find dots that are too small, or too thickly outlined, to show a flat colour. Their middles give the colour."""
    side = max(3, 0.35 * canvas.text_height)
    mask = opened((canvas.strength >= MIN_STROKE_CONTRAST).view(np.uint8) & canvas.free, side, side)
    fills: list[Fill] = []
    for box in components(mask)[:MAX_DOTS]:
        paint = canvas.pixels[int(box.cy), int(box.cx)]
        if max(box.width, box.height) <= min(3 * canvas.text_height, 1.6 * min(box.width, box.height)):
            alike = next((fill for fill in fills if colour_distance(fill.paint, paint) < MIN_STROKE_CONTRAST), None)
            if not alike:
                fills.append(alike := Fill(paint, empty := np.zeros_like(mask), empty))
            alike.seen[box.slices] = mask[box.slices]
    return fills


def read_dots(canvas: Canvas, markers: Sequence[Fill], lines: Sequence[Drawn]) -> list[Drawn]:
    """Markers that lie on a line of their own colour are that line's."""
    found = []
    for fill in markers:
        spots = _dots(fill, canvas)
        alike = [line.at for line in lines if line.at and colour_distance(line.paint, fill.paint) <= 90]
        on_lines = [any((on := at(s.x)) and abs(on.head - s.head) < 0.7 * s.box.height for at in alike) for s in spots]
        if spots and np.mean(on_lines) < 0.6:
            found.append(Drawn("dots", fill.paint, spots))
    return found


def _dots(markers: Fill, canvas: Canvas) -> tuple[Spot, ...]:
    """Find each dot. Where dots overlap, each lies at a peak of the distance from the edge."""
    side = max(3, 0.35 * canvas.text_height)
    depth = cv2.distanceTransform(opened(markers.seen, side, side), cv2.DIST_L2, 3)
    if not depth.any():
        return ()
    radius = max(2, round(float(np.median([depth[box.slices].max() for box in components(depth > 0)]))))
    peaks = (depth >= dilate(depth, 2 * radius, 2 * radius)) & (depth > 0.6 * radius)
    boxes = components(dilate(peaks.view(np.uint8), 3, 3))[:MAX_DOTS]
    # The strokes of bold letters pass for dots. A point's own name may reach over it, but only with its ends.
    words = [
        t.box if t.height > 1.2 * canvas.plot.line_height else t.box.grown(-round(0.6 * t.height), -round(t.height / 7))
        for t in canvas.texts
        if t.is_level and len(t.text) > 3
    ]
    boxes = [box for box in boxes if not any(word.holds_centre_of(canvas.placed(box)) for word in words)]
    return tuple(sorted((Spot(box.cx, box.cy, box.grown(radius, radius)) for box in boxes), key=lambda spot: spot.x))
