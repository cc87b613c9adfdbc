"""Lines, and the level ones that mark a value to compare with."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from relook.geometry import Box
from relook.readers.charts.canvas import Canvas, Fill
from relook.readers.charts.series import Drawn, Spot
from relook.readers.charts.strokes import MAX_GREY_SPREAD, find_strokes
from relook.readers.charts.traces import Trace, bends_of, find_traces, height_at
from relook.readers.pictures.ink import dilate, mask_of, opened

# Of its own length, the share in which a line shows, outside its markers. A dashed line has about half.
MIN_SHOWN_SHARE = 0.3
# Of the plot's width, the least that a line spans; and a grey one, which may be a leader or the frame of a legend.
MIN_SPAN, MIN_GREY_SPAN = 0.12, 0.35


def read_lines(canvas: Canvas, fills: Sequence[Fill], markers: Sequence[Box]) -> list[Drawn]:
    """They may run over these fills, and through these markers."""
    strokes = find_strokes(canvas, list(fills))
    is_marker = mask_of((box.grown(2, 2) for box in markers), strokes.mask)
    is_filled = np.maximum.reduce([np.zeros_like(is_marker), *(fill.mask for fill in fills)])
    is_at_a_rim = dilate(is_filled, 11, 11) & dilate(opened(canvas.blank, 5, 5), 11, 11)
    traces = [_with_markers(trace, markers) for trace in find_traces(strokes)]
    found = []
    for trace in traces:
        places, span = (trace.ys.astype(int), trace.xs.astype(int)), trace.box.width
        is_grey = np.ptp(trace.paint) <= MAX_GREY_SPREAD
        is_level = np.mean(abs(trace.ys - np.median(trace.ys)) < 1) > 0.9
        steps, is_hop = np.abs(np.diff(trace.ys)), np.diff(trace.xs) > 1
        hops, climb = steps[is_hop].sum(), steps[~is_hop].sum()  # its rise and fall in its gaps, and where it shows
        is_whole = (is_marker[places] == 0).sum() > MIN_SHOWN_SHARE * span and hops < max(0.6 * span, climb)
        # Scraps of frames, whiskers and letters are grey, and can be strung together.
        is_whole &= not is_grey or (hops < max(0.15 * span, climb) and np.diff(trace.xs).max() < span / 5)
        is_rim = is_at_a_rim[places].mean() > 0.8
        is_hatching = is_filled[places].mean() > 0.7 and len(trace.xs) < 0.8 * span
        is_long = span > (MIN_GREY_SPAN if is_grey else MIN_SPAN) * strokes.mask.shape[1]
        if is_whole and is_long and not is_hatching and (is_level or not ((is_grey or is_rim) and _is_in_steps(trace))):
            found.append(_line("rule" if is_level and not trace.markers else "line", trace, traces, canvas))
    # A series may be level too, but then it starts and ends where the others do.
    ends = [(line.spots[0].x, line.spots[-1].x) for line in found if line.kind == "line"]
    for at, line in enumerate(found):
        is_alongside = any(abs(line.spots[0].x - a) < 4 and abs(line.spots[-1].x - b) < 4 for a, b in ends)
        if is_alongside and np.ptp(line.paint) > MAX_GREY_SPREAD:
            found[at] = replace(line, kind="line")
    return found


def _with_markers(trace: Trace, markers: Sequence[Box]) -> Trace:
    """JPEG dulls a line more than its markers, which then have a paint of their own."""
    touched = [box for box in markers if np.hypot(trace.xs - box.cx, trace.ys - box.cy).min() < 0.7 * box.height]
    return replace(trace, markers=[*trace.markers, *touched]) if len(touched) > max(2, len(trace.markers)) else trace


def _is_in_steps(trace: Trace) -> bool:
    """Gridlines, whiskers and the outlines of bars are level, with gaps between."""
    return bool((np.diff(trace.ys) == 0).mean() > 0.9 and (np.diff(trace.xs) > 1).sum() > 2)


def _line(kind: str, trace: Trace, traces: list[Trace], canvas: Canvas) -> Drawn:
    height = canvas.text_height
    side, bends = max(2, round(0.5 * height)), bends_of(trace.xs, trace.ys, height)

    def at(x: float) -> Spot | None:
        y = height_at(trace, x, min(3 * height, 0.8 * canvas.pitch), height)
        y = y and (_under_another(trace, x, traces, height) or y)
        return None if y is None else Spot.around(x, y, side, side)

    return Drawn(kind, trace.paint, tuple(filter(None, map(at, bends))), at)


def _under_another(trace: Trace, x: float, traces: list[Trace], text_height: float) -> float | None:
    """Past its visible end, a line that has met another one runs on under it."""
    end = 0 if x < trace.xs[0] else -1
    for other in () if trace.xs[0] - 1 <= x <= trace.xs[-1] + 1 else traces:
        gap = np.hypot(other.xs - trace.xs[end], other.ys - trace.ys[end]).min()
        if other is not trace and gap < 0.5 * text_height and other.xs[0] - 2 <= x <= other.xs[-1] + 2:
            return float(np.interp(x, other.xs, other.ys))
    return None
