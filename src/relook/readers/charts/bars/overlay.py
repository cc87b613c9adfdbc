"""Lines drawn over upright bars. They may have a scale of their own that no axis shows, so only their labels count."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from relook.geometry import Box
from relook.readers.charts.bars.plot import Plot
from relook.readers.charts.lines.strokes import (
    MAX_GREY_SPREAD,
    MIN_STROKE_CONTRAST,
    Strokes,
    gridlines_in,
    without_text,
)
from relook.readers.charts.lines.traces import Trace, find_traces
from relook.readers.charts.lines.values import Point, printed_near
from relook.readers.charts.numerals import form_of, value_of
from relook.readers.charts.scale import fit_scale
from relook.readers.charts.scene import ChartScene
from relook.readers.detection import TextLine
from relook.readers.ink import Pixels, difference

# A line shows in this much of the way from the first bar to the last. Outlines and error bars show in less.
MIN_SHOWN_SHARE = 0.6
RIM = 3  # pixels


@dataclass(frozen=True, slots=True, eq=False)
class Overlay:
    paint: Pixels
    points: dict[int, Point]
    labels: dict[int, TextLine]
    """Both are by the row of the category."""


def find_overlays(
    plot: Plot, centres: Sequence[float], paints: Iterable[Pixels], texts: list[TextLine], scene: ChartScene
) -> list[Overlay]:
    if plot.horizontal:
        return []
    overlays, height = [], scene.ink.text_height
    for trace in _traces(plot, centres, paints, scene):
        points = {
            row: Point(0, x, float(np.interp(x, trace.xs, trace.ys)))
            for row, x in enumerate(centres)
            if trace.xs[0] - height <= x <= trace.xs[-1] + height
        }
        labels = _labels(points, texts, height)
        texts = [text for text in texts if text not in labels.values()]
        overlays.append(Overlay(trace.paint, points, labels))
    return overlays


def _traces(plot: Plot, centres: Sequence[float], paints: Iterable[Pixels], scene: ChartScene) -> list[Trace]:
    ink, area = scene.ink, Box.rounded(centres[0], 0, centres[-1] + 1, plot.box.y2)
    strength = difference(ink.pixels, scene.paper)
    unlike_all = np.minimum.reduce([strength, *(difference(ink.pixels, paint) for paint in paints)])
    mask = np.zeros(strength.shape, np.uint8)
    mask[area.slices] = unlike_all[area.slices] >= MIN_STROKE_CONTRAST
    for box in (block.box for bar in plot.bars for block in bar.blocks):
        inside = mask[box.grown(-RIM, -RIM).slices].copy()
        mask[box.grown(RIM, RIM).slices] = 0
        mask[box.grown(-RIM, -RIM).slices] = inside
    mask &= 1 - gridlines_in(mask, ink.text_height)
    least = MIN_SHOWN_SHARE * area.width
    if np.count_nonzero(mask.any(axis=0)) < least:
        return []
    strokes = Strokes(scene.paper, np.where(mask, strength, 0), mask, np.ptp(ink.pixels, axis=2) <= MAX_GREY_SPREAD)
    traces = find_traces(ink, strokes, without_text(strokes, scene.texts, ink.text_height), area.width)
    # A level line is a rule, and one that jumps about is made of scraps.
    return [
        trace
        for trace in traces
        if len(trace.xs) >= least and np.ptp(trace.ys) > RIM and np.abs(np.diff(trace.ys)).max() < 2 * ink.text_height
    ]


def _labels(points: dict[int, Point], texts: list[TextLine], text_height: float) -> dict[int, TextLine]:
    """The numbers of one form that stand by the points, and rise and fall with them."""
    pairs, rows = printed_near(list(points.values()), texts), {point: row for row, point in points.items()}

    def nearest(form: str) -> dict[int, TextLine]:
        return {rows[point]: text for point, text in reversed(pairs) if form_of(text.text) == form}

    def support(labels: dict[int, TextLine]) -> int:
        places = [(points[row].y, value_of(text.text) or 0) for row, text in labels.items()]
        return len(fit_scale(places, 0.3 * text_height, up=-1)[1])

    best = max(map(nearest, sorted({form_of(text.text) for _, text in pairs})), key=support, default={})
    return best if support(best) > 0.6 * len(points) else {}
