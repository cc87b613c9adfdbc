"""Read a line chart: its strokes, the axes, a trace for each colour, the x positions, the values and the names."""

from itertools import pairwise

import numpy as np

from relook.document.elements import Chart
from relook.document.layout import Data, Mark
from relook.geometry import Box, Region
from relook.readers.charts.legend import LegendEntry, as_series
from relook.readers.charts.lettering import pieces
from relook.readers.charts.lines.names import name_lines
from relook.readers.charts.lines.positions import LinePosition, aligned, find_labels, with_years_between
from relook.readers.charts.lines.strokes import MAX_GREY_SPREAD, around_curves, find_strokes, without_text
from relook.readers.charts.lines.traces import Trace, corners, find_traces, height_at
from relook.readers.charts.lines.values import Point, printed_near, read_values, scale_from_printed
from relook.readers.charts.numerals import value_of
from relook.readers.charts.scale import Axis, read_axis
from relook.readers.charts.scene import ChartScene
from relook.readers.charts.slants import with_slanted_labels
from relook.readers.detection import TextLine

# Fewer numbers in a column than this may be the first values of the lines, and not an axis.
MIN_SURE_TICKS = 4
# Of the plot's width, the least that a grey, black or nameless series shows in.
MIN_DOUBTFUL_SHARE = 0.35
# Over the plot, where the name of the top line may stand.
NAME_REACH_IN_TEXT_HEIGHTS = 5


def read_lines(scene: ChartScene) -> Chart | None:
    ink, height = scene.ink, scene.ink.text_height
    strokes = find_strokes(ink)
    if around_curves(strokes.mask, strokes.is_grey, height) is None:
        return None
    drawn = without_text(strokes, scene.texts, height)
    curves = around_curves(drawn, strokes.is_grey, height)
    if curves is None:
        return None
    axis = read_axis(scene.texts, curves.grown(-round(2 * height), 0), ink, scene.rules)
    ticks = axis.ticks if axis and _is_sure(axis) else ()
    texts = [text for text in scene.texts if text not in ticks]
    floor = max([curves.y2 - height, *(tick.box.cy for tick in ticks)])
    texts = with_slanted_labels(texts, floor + height, (curves.x1, curves.x2), ink)
    labels = find_labels(texts, curves, floor, ink)
    if len(labels) < 2:
        return None
    texts = [text for text in texts if not any(text.box.holds_centre_of(p.lines[0].box) for p in labels)]
    area = _plot_area(curves, labels, ticks, height)
    plotted = np.zeros_like(strokes.mask)
    plotted[area.slices] = drawn[area.slices]
    traces = find_traces(ink, strokes, plotted, curves.width)
    traces = [trace for trace in traces if not _is_scrap(trace, curves)]
    names = name_lines(
        traces, texts, Box(0, area.y1 - round(NAME_REACH_IN_TEXT_HEIGHTS * height), ink.frame.x2, area.y2), strokes, ink
    )
    order = _series_order(traces, names)
    if not order:
        return None
    positions = _positions(labels, [traces[series] for series in order], texts, height)
    points = _points(traces, order, positions, height)
    pairs = printed_near(list(points.values()), texts)
    scale, support = scale_from_printed(pairs)
    scale = axis.scale if axis and support <= len(axis.ticks) * (3 if ticks else 1) else scale
    positions = [position for position in positions if any((series, position) in points for series in order)]
    if scale is None or len(positions) < 2:
        return None
    values = read_values(list(points.values()), pairs, scale)
    cells = {place: values[point] for place, point in points.items()}
    reach, shown = round(0.5 * height), {(point, text.text) for point, text in pairs}
    marks = [
        Mark(
            positions.index(position),
            order.index(series) + 1,
            Box.rounded(p.x, p.y, p.x, p.y).grown(reach, reach),
            (p, values[p]) not in shown,
        )
        for (series, position), p in points.items()
    ]
    columns = [
        names[s].name if s in names else f"Series {at}" if len(order) > 1 else "Value" for at, s in enumerate(order, 1)
    ]
    regions = tuple(_regions(positions, area, [text for _, text in pairs], axis, names))
    return Chart(
        box=Box.around(box for region in regions for box in (region.box, *region.keep)),
        chart="line",
        text_height=height,
        confidence=(0.9 if ticks or support else 0.6) * (1 if len(order) == 1 or len(names) >= len(order) else 0.8),
        categories=regions,
        data=Data(("", *columns), tuple((p.label, *(cells.get((s, p), "") for s in order)) for p in positions)),
        marks=tuple(marks),
        series=tuple(as_series(name, traces[series].paint) for name, series in zip(columns, order, strict=True)),
    )


def _is_sure(axis: Axis) -> bool:
    """Its numbers are many, or evenly spaced."""
    steps = np.diff(sorted(tick.box.cy for tick in axis.ticks))
    return len(axis.ticks) >= MIN_SURE_TICKS or bool(len(steps) > 1 and np.ptp(steps) < 0.05 * steps.max() + 2)


def _plot_area(curves: Box, labels: list[LinePosition], ticks: tuple[TextLine, ...], text_height: float) -> Box:
    tops = sorted(tick.box.y1 for tick in ticks)
    top = min(curves.y1, 1.5 * tops[0] - 0.5 * tops[1]) if tops else curves.y1
    left, right = min(curves.x1, labels[0].x), max(curves.x2, labels[-1].x)
    bottom = max(curves.y2, min(label.lines[0].box.y1 for label in labels))
    return Box.rounded(left - text_height, top - text_height, right + text_height, bottom)


def _is_scrap(trace: Trace, curves: Box) -> bool:
    """A short grey stroke is a leader, or the frame of a legend."""
    return bool(np.ptp(trace.paint) <= MAX_GREY_SPREAD and len(trace.xs) < MIN_DOUBTFUL_SHARE * curves.width)


def _series_order(traces: list[Trace], names: dict[int, LegendEntry]) -> list[int]:
    """As their names are read. A nameless level stroke is a rule, and a short one an icon."""
    longest = max((trace.box.width for trace in traces), default=0)

    def is_series(trace: Trace) -> bool:
        return trace.box.width > MIN_DOUBTFUL_SHARE * longest and bool(
            np.mean(np.abs(trace.ys - np.median(trace.ys)) < 1) < 0.85
        )

    named = sorted(names, key=lambda s: (sum(n.box.y2 < names[s].box.cy for n in names.values()), names[s].box.x1))
    nameless = [series for series, trace in enumerate(traces) if series not in names and is_series(trace)]
    return named + sorted(nameless, key=lambda series: traces[series].ys.mean())


def _positions(
    labels: list[LinePosition], traces: list[Trace], texts: list[TextLine], text_height: float
) -> list[LinePosition]:
    span = Box.around(trace.box for trace in traces)
    bends = [float(x) for trace in traces for x in corners(trace, text_height)]
    inner = span.grown(0, round(3 * text_height))
    printed = [
        text.box.cx for text in texts if len(text.text) > 1 and value_of(text.text) and inner.holds_centre_of(text.box)
    ]
    return with_years_between(aligned(labels, bends, text_height), bends + printed, span, text_height)


def _points(
    traces: list[Trace], order: list[int], positions: list[LinePosition], text_height: float
) -> dict[tuple[int, LinePosition], Point]:
    reach = min(0.8 * float(np.median([b.x - a.x for a, b in pairwise(positions)])), 3 * text_height)
    return {
        (series, position): Point(series, position.x, y)
        for series in order
        for position in positions
        if (y := height_at(traces[series], position.x, reach, text_height)) is not None
    }


def _regions(
    positions: list[LinePosition], area: Box, printed: list[TextLine], axis: Axis | None, names: dict[int, LegendEntry]
) -> list[Region]:
    """Bands that meet halfway between positions, from the top of the plot through the labels."""
    span = Box.around([area, *(text.box for text in printed), *(line.box for p in positions for line in p.lines)])
    xs = [position.x for position in positions]
    edges = [(a + b) / 2 for a, b in pairwise([2 * xs[0] - xs[1], *xs, 2 * xs[-1] - xs[-2]])]
    shared = (*(tick.box for tick in (axis.ticks if axis else ())), *(entry.box for entry in names.values()))
    return [
        Region(position.label, Box.rounded(left, span.y1, right, span.y2 + 2), shared + pieces(position.lines))
        for position, (left, right) in zip(positions, pairwise(edges), strict=True)
    ]
