"""Follow a line from left to right, over dashes and under other lines."""

from dataclasses import dataclass

import cv2
import numpy as np

from relook.geometry import Box
from relook.readers.charts.strokes import MAX_MARKER_IN_TEXT_HEIGHTS, Strokes
from relook.readers.pictures.ink import Pixels, components, dilate, opened

# A path earns 1 for each column that it covers, and pays these for each pixel that it jumps.
JUMP_UP_COST, JUMP_ALONG_COST = 0.35, 0.1
# A steep line covers few columns, so it earns by its height too.
HEIGHT_REWARD = 0.25
MAX_RUNS = 8000
# A series shows in at least this much of the plot's width, and of its own.
MIN_SHARE_OF_PLOT, MIN_SHOWN_SHARE = 0.1, 0.25


@dataclass(frozen=True, slots=True, eq=False)
class Trace:
    paint: Pixels
    mask: Pixels
    """All that has this paint."""
    xs: Pixels
    ys: Pixels
    """The middle of the line in each column where it shows."""
    markers: list[Box]

    @property
    def box(self) -> Box:
        return Box.rounded(self.xs[0], self.ys.min(), self.xs[-1] + 1, self.ys.max() + 1)


def find_traces(strokes: Strokes) -> list[Trace]:
    """Return a trace for each paint that runs far enough through the plot."""
    paints, width = strokes.find_paints(), strokes.mask.shape[1]
    traces = [
        Trace(paint, mask, *_best_path(mask), _markers(mask, strokes.text_height))
        for paint, mask in zip(paints, strokes.masks_by_paint(paints), strict=True)
    ]
    kept: list[Trace] = []
    taken = np.zeros_like(strokes.mask)
    for trace in sorted(traces, key=lambda trace: -len(trace.xs)):
        if len(trace.xs) < max(MIN_SHARE_OF_PLOT * width, 2):
            continue
        # Edges, crossings and JPEG's stains make paints of their own, which lie along a real line.
        is_fringe = taken[trace.ys.astype(int), trace.xs.astype(int)].mean() > 0.7
        is_whole = len(trace.xs) >= (0.8 if is_fringe else MIN_SHOWN_SHARE) * trace.box.width
        if is_whole and (not is_fringe or _has_a_body(trace, width)):
            kept.append(trace)
            points = np.column_stack([trace.xs, trace.ys]).astype(np.int32)
            taken |= dilate(cv2.polylines(np.zeros_like(taken), [points], False, 1), 7, 7)
    return kept


def _markers(mask: Pixels, text_height: float) -> list[Box]:
    largest = MAX_MARKER_IN_TEXT_HEIGHTS * text_height
    blobs = components(opened(mask, 0.5 * text_height, 0.5 * text_height))
    return [box for box in blobs if max(box.width, box.height) <= min(largest, 1.25 * min(box.width, box.height))]


def _has_a_body(trace: Trace, width: int) -> bool:
    """A line that hugs another is two pixels thick in its own paint, and as long as the plot."""
    thick = cv2.erode(trace.mask, np.ones((2, 1), np.uint8))[trace.ys.astype(int), trace.xs.astype(int)]
    return bool(thick.sum() > 0.5 * width)


def _best_path(mask: Pixels) -> tuple[Pixels, Pixels]:
    """Choose the chain of upright runs of pixels, one to a column, that earns the most."""
    columns, edges = np.nonzero(np.diff(np.pad(mask.T.astype(np.int8), ((0, 0), (1, 1))), axis=1))
    xs, tops, bottoms = columns[::2], edges[::2], edges[1::2]
    if not 0 < len(xs) <= MAX_RUNS:
        return np.zeros(0), np.zeros(0)
    earned, before = np.zeros(len(xs)), np.full(len(xs), -1)
    firsts = np.searchsorted(xs, xs)
    for run, (x, top, bottom, stop) in enumerate(zip(xs, tops, bottoms, firsts, strict=True)):
        rises = np.maximum(np.maximum(tops[:stop] - bottom, top - bottoms[:stop]), 0)
        gains = earned[:stop] - JUMP_UP_COST * rises - JUMP_ALONG_COST * (x - 1 - xs[:stop])
        if stop and gains.max() > 0:
            before[run] = last = gains.argmax()
            fresh = bottom - top - max(0, min(bottom, bottoms[last]) - max(top, tops[last]))
            earned[run] = gains[last] + HEIGHT_REWARD * fresh
        earned[run] += 1
    path = [int(earned.argmax())]
    while before[path[-1]] >= 0:
        path.append(before[path[-1]])
    path.reverse()
    return xs[path] + 0.5, (tops[path] + bottoms[path]) / 2


def height_at(trace: Trace, x: float, reach: float, text_height: float) -> float | None:
    """A corner is blunted, or lies under a marker, so the stretches within `reach` on each side are run on to it."""
    if max(trace.xs[0] - x, x - trace.xs[-1]) > max(0.8 * text_height, 0.5 * reach):
        return None
    plain = float(np.interp(x, trace.xs, trace.ys))
    for marker in trace.markers:
        if abs(marker.cx - x) <= min(0.7 * marker.width, 0.4 * reach) and abs(marker.cy - plain) <= 1.5 * marker.height:
            return marker.cy
    clear = min(0.5 * text_height, 0.25 * reach)
    sides = [_run_on(trace, x, clear < way * (trace.xs - x), reach) for way in (-1, 1)]
    fitted = [side for side in sides if side]
    if len(fitted) == 2:
        (left, left_slope), (right, right_slope) = fitted
        turn = left_slope - right_slope
        if abs(turn) > 0.15 and abs(shift := (right - left) / turn) <= 0.4 * text_height:
            return left + left_slope * shift
    elif fitted and min(x - trace.xs[0], trace.xs[-1] - x) <= reach:
        return fitted[0][0]
    return plain


def _run_on(trace: Trace, x: float, side: Pixels, reach: float) -> tuple[float, float] | None:
    """The height at `x`, and the slope, of a stretch that is straight."""
    near = side & (np.abs(trace.xs - x) <= reach)
    xs, ys = trace.xs[near] - x, trace.ys[near]
    if len(xs) < 4:
        return None
    half = len(xs) // 2
    slope = float(np.median((ys[-half:] - ys[:half]) / (xs[-half:] - xs[:half])))
    heights = ys - slope * xs
    height = float(np.median(heights))
    return (height, slope) if np.median(np.abs(heights - height)) <= 0.6 + 0.2 * abs(slope) else None


def bends_of(xs: Pixels, ys: Pixels, text_height: float) -> list[float]:
    """Return the x of each end of a line, and of each clear bend."""
    points = np.column_stack([xs, ys]).astype(np.float32)
    return [float(x) for x in cv2.approxPolyDP(points, 0.25 * text_height, False)[:, 0, 0]]
