"""Lines, and dots that no line joins."""

import cv2
import numpy as np

from relook.geometry import Box
from relook.readers.charts.lines.strokes import MAX_GREY_SPREAD
from relook.readers.charts.lines.traces import Trace, find_traces
from relook.readers.charts.plots.canvas import Canvas, Fill
from relook.readers.charts.plots.series import Drawn, Spot
from relook.readers.ink import components, dilate, opened

# Of its own length, the share in which a line shows, outside its markers. A dashed line has about half.
MIN_SHOWN_SHARE = 0.35
MAX_DOTS, MAX_MARKERS_OFF_A_LINE = 1000, 12


def read_curves(fills: list[Fill], markers: list[Fill], canvas: Canvas) -> list[Drawn]:
    ink, strokes = canvas.strokes(fills)
    width, blobs = strokes.mask.shape[1], [dilate(own.mask, 3, 3) for own in markers]
    is_marker = np.maximum.reduce(blobs or [np.zeros_like(strokes.mask)])
    found = []
    traces = find_traces(ink, strokes, strokes.mask, width)
    for trace in traces:
        bare = ~is_marker[trace.ys.astype(int), trace.xs.astype(int)].astype(bool)
        is_grey, is_level = (
            np.ptp(trace.paint) <= MAX_GREY_SPREAD,
            np.mean(np.abs(trace.ys - np.median(trace.ys)) < 1.5) > 0.8,
        )
        hops = np.abs(np.diff(trace.ys))[np.diff(trace.xs) > 1]
        is_whole = bare.sum() > MIN_SHOWN_SHARE * trace.box.width and hops.sum() < 0.6 * trace.box.width
        is_ruling = is_grey and (is_level or trace.box.width < 0.4 * width or _is_in_steps(trace))
        is_hatching = (
            ink.is_paper[trace.ys.astype(int), trace.xs.astype(int)].mean() > 0.7
            and len(trace.xs) < 0.8 * trace.box.width
        )
        if is_whole and not (is_ruling or is_hatching) and trace.box.width > 0.15 * width:
            found.append(_line(trace, traces, canvas))
    for own in markers:
        spots = _dots(own, canvas)
        alike = [line for line in found if np.abs(line.paint.astype(int) - own.paint).max() <= 90]
        on_lines = [
            any(
                near and abs(near.head - s.head) < 0.4 * s.box.height
                for near in (line.at(s.x) for line in alike if line.at)
            )
            for s in spots
        ]
        if spots and np.mean(on_lines) < 0.6:
            is_a_cloud = len(spots) > MAX_MARKERS_OFF_A_LINE  # through which a line can always be traced
            found = [line for line in found if not is_a_cloud or np.abs(line.paint.astype(int) - own.paint).max() > 60]
            found.append(Drawn("dots", own.paint, spots))
    return found


def _is_in_steps(trace: Trace) -> bool:
    """Gridlines, whiskers and the outlines of bars are level, with gaps between."""
    return bool((np.diff(trace.ys) == 0).mean() > 0.9 and (np.diff(trace.xs) > 1).sum() > 2)


def _line(trace: Trace, traces: list[Trace], canvas: Canvas) -> Drawn:
    reach = max(2, round(0.4 * canvas.text_height))

    def at(x: float) -> Spot | None:
        if max(trace.xs[0] - x, x - trace.xs[-1]) > canvas.text_height:
            return None
        marker = next((box for box in trace.markers if abs(box.cx - x) < 0.5 * box.width), None)
        y = _height(trace, x, traces, canvas.text_height)
        y = marker.cy if marker and abs(marker.cy - y) < marker.height else y
        return Spot(x, y, Box.rounded(x - reach, y - reach, x + reach, y + reach))

    return Drawn("line", trace.paint, tuple(filter(None, map(at, trace.xs[[0, -1]].tolist()))), at)


def _height(trace: Trace, x: float, traces: list[Trace], text_height: float) -> float:
    """Past its visible end, a line that has met another one runs on under it."""
    end = 0 if x < trace.xs[0] else -1
    if not trace.xs[0] - 1 <= x <= trace.xs[-1] + 1:
        for other in traces:
            gap = np.hypot(other.xs - trace.xs[end], other.ys - trace.ys[end]).min()
            if other is not trace and gap < 0.5 * text_height and other.xs[0] - 2 <= x <= other.xs[-1] + 2:
                return float(np.interp(x, other.xs, other.ys))
    return float(np.interp(x, trace.xs, trace.ys))


def _dots(markers: Fill, canvas: Canvas) -> tuple[Spot, ...]:
    """Where they overlap, each lies at a peak of the distance from the edge."""
    side = max(3, 0.35 * canvas.text_height)
    depth = cv2.distanceTransform(opened(markers.mask, side, side), cv2.DIST_L2, 3)
    if not depth.any():
        return ()
    radius = max(2, round(float(np.median([depth[box.slices].max() for box in components(depth > 0)]))))
    peaks = (depth >= dilate(depth, 2 * radius, 2 * radius)) & (depth > 0.6 * radius)
    boxes = components(dilate(peaks.view(np.uint8), 3, 3))[:MAX_DOTS]
    # The strokes of bold letters pass for dots. A point's own name may reach over it, but only with its ends.
    words = [
        canvas.local(t.box.grown(-round(0.6 * t.height), -round(0.15 * t.height)))
        for t in canvas.texts
        if t.is_level and len(t.text) > 3
    ]
    words += [
        canvas.local(t.box) for t in canvas.texts if t.height > 1.2 * canvas.frame.line_height and len(t.text) > 3
    ]
    boxes = [box for box in boxes if not any(word.holds_centre_of(box) for word in words)]
    return tuple(sorted((Spot(box.cx, box.cy, box.grown(radius, radius)) for box in boxes), key=lambda spot: spot.x))
