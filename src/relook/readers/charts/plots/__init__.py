"""Read any plot that has a value axis, in stages: its canvas, its marks, their names, the rows and the values.

A new kind of mark is a function from the canvas to `Drawn` series, called in `_marks`.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from relook.document.elements import Chart
from relook.document.layout import Data, Mark
from relook.geometry import Box, Region
from relook.readers.charts.frames import AxisLabel, Frame
from relook.readers.charts.legend import as_series
from relook.readers.charts.numerals import rounded, value_of
from relook.readers.charts.plots.boxes import read_boxes
from relook.readers.charts.plots.canvas import Canvas
from relook.readers.charts.plots.curves import read_curves
from relook.readers.charts.plots.exact import on_paths
from relook.readers.charts.plots.fills import is_markers, read_fills
from relook.readers.charts.plots.intervals import read_intervals
from relook.readers.charts.plots.rows import rows_of
from relook.readers.charts.plots.series import Drawn, Spot
from relook.readers.charts.plots.values import axes_of, values_of
from relook.readers.charts.scale import Axis, on_gridlines
from relook.readers.charts.scene import ChartScene
from relook.readers.charts.swatches import Swatch, name_paints
from relook.readers.charts.titles import Titles, said

MAX_SERIES = 12
MIN_SIDE = 12  # pixels


def read_plot(frame: Frame, swatches: list[Swatch], titles: Titles, scene: ChartScene) -> Chart | None:
    ink, texts, area = scene.ink, scene.texts, frame.area.clip(scene.ink.frame)
    turned = area.transposed() if frame.is_horizontal else area
    unruled, scale = (
        frame.axis.scale,
        on_gridlines(frame.axis, turned, scene.rules, ink.text_height, frame.is_horizontal),
    )
    frame = replace(frame, area=area, axis=replace(frame.axis, scale=scale))
    corners = None if scene.corners is None else scene.corners[:, :: -1 if frame.is_horizontal else 1]
    if corners is not None and (exact := on_paths(frame.axis, frame, corners, ink)):
        second = frame.second and (on_paths(frame.second, frame, corners, ink) or frame.second)
        frame, corners = replace(frame, axis=exact, second=second), corners - turned[:2]
    else:
        corners = None
    if min(frame.area.width, frame.area.height) < MIN_SIDE:
        return None
    inside = [text for text in texts if frame.area.holds_centre_of(text.box) and text not in frame.texts]
    canvas = Canvas(frame, ink.pixels, inside, swatches, ink.is_rough, corners)
    foot, axis = canvas.common_foot, frame.axis
    if corners is None and foot is not None and 0 < abs(foot - canvas.baseline) < 0.5 * frame.line_height:
        # A label is centred on its tick less exactly than a bar stands on zero.
        foot += canvas.origin.y1
        scale = replace(axis.scale, offset=-axis.scale.slope * foot) if scale == unruled else axis.scale
        canvas = canvas.with_frame(frame := replace(frame, axis=replace(axis, scale=scale)))
    drawn = _marks(canvas)
    if not 0 < len(drawn) <= MAX_SERIES:
        return None
    keys = name_paints([own.paint for own in drawn], swatches, canvas.backdrop) if not drawn[0].name else {}
    drawn = [
        replace(own, name=keys[at].name if at in keys else own.name or _written_by(own, canvas))
        for at, own in enumerate(drawn)
    ]
    if sum(bool(own.name) for own in drawn) >= max(len(swatches), 2):  # the legend is accounted for
        drawn = [own for own in drawn if own.name]
    order = [swatch.name for swatch in swatches]
    drawn = _one_series(
        sorted(drawn, key=lambda own: order.index(own.name) if own.name in order else len(order)), canvas
    )
    dots = [own for own in drawn if own.kind == "dots"]
    if frame.along and sum(len(own.spots) for own in dots) > max(len(frame.labels), 7):
        drawn = dots  # a line through them is a fit
    is_scatter = len(dots) == len(drawn) and frame.along
    chart = _scatter(drawn, titles, canvas) if is_scatter else _tabulated(drawn, titles, canvas)
    near = frame.box.grown(frame.box.width // 3, frame.box.height // 4)
    left_out = tuple(s.name for s in swatches if keys and s not in keys.values() and near.holds_centre_of(s.box))
    return chart and replace(chart, left_out=left_out, confidence=chart.confidence * (0.85 if left_out else 1))


def _marks(canvas: Canvas) -> list[Drawn]:
    if boxes := read_boxes(canvas):
        return boxes
    markers = [fill for fill in canvas.solids if is_markers(fill, canvas)]
    fills = [fill for fill in canvas.solids if fill not in markers]
    filled = read_fills(fills, canvas)
    # On bars, such strokes are error bars.
    if not filled and (intervals := read_intervals(canvas)):
        return intervals
    curves = read_curves(fills, markers, canvas)

    def is_edge(line: Drawn) -> bool:
        """Of an area, or the tops of bars."""
        assert line.at
        if not canvas.frame.second and any(np.abs(own.paint.astype(int) - line.paint).max() < 20 for own in filled):
            return True
        heads = [own.at(x) for own in filled if own.at for x in np.linspace(line.spots[0].x, line.spots[-1].x, 9)]
        spots = [spot for spot in (*heads, *(s for own in filled for s in own.spots)) if spot]
        hits = sum(bool((near := line.at(s.x)) and abs(near.head - s.head) < 0.5 * canvas.text_height) for s in spots)
        return hits > 0.6 * len(spots) / max(len(filled), 1) > 0

    return [*filled, *(own for own in curves if (not is_edge(own) if own.at else not filled))]


def _written_by(own: Drawn, canvas: Canvas) -> str:
    """A line may be named at its end."""
    end = own.spots[-1].box if own.kind == "line" and own.spots else None
    words = (
        text for text in canvas.texts if end and text.is_level and value_of(text.text) is None and len(text.text) > 1
    )
    near = [t for t in words if end and canvas.local(t.box).grown(round(t.height), 0).clip(end).area]
    return near[0].text if near else ""


def _one_series(drawn: list[Drawn], canvas: Canvas) -> list[Drawn]:
    """Where each place has one bar, colour tells only the bars apart, or a waterfall's rises from its falls."""
    bars = [own for own in drawn if own.kind in ("bars", "floating")]
    spots = sorted((spot for own in bars for spot in own.spots), key=lambda spot: spot.x)
    pitch = np.median(np.diff([label.at for label in canvas.frame.labels]))
    if not bars or any(after.x - before.x < 0.7 * pitch for before, after in pairwise(spots)):
        return [own for own in drawn if own.kind != "floating"]
    steps = [(a, b) for a, b in pairwise(spots) if b.foot is not None]
    joins = [
        min(abs(end - own) for end in (a.head, a.foot or a.head) for own in (b.head, b.foot or 0)) < 4 for a, b in steps
    ]
    is_waterfall = len(steps) > 1 and sum(joins) > 0.7 * len(steps) and np.ptp([b.foot or 0 for _, b in steps]) > 4
    if steps and not is_waterfall:
        return [own for own in drawn if own.kind != "floating"]
    for at, spot in enumerate(spots[1:], 1):
        if spot.foot is not None and abs(spots[at - 1].head - spot.head) < abs(spots[at - 1].head - spot.foot):
            spots[at] = replace(spot, head=spot.foot, foot=spot.head)
    one = Drawn(
        "waterfall" if is_waterfall else "bars", bars[0].paint, tuple(spots), name=bars[0].name * (len(bars) == 1)
    )
    return [one, *(own for own in drawn if own not in bars)]


def _tabulated(drawn: list[Drawn], titles: Titles, canvas: Canvas) -> Chart | None:
    frame, (rows, are_bins) = canvas.frame, rows_of(drawn, canvas)
    if len(rows) < 2:
        return None
    axes, is_settled = axes_of(drawn, [own.name for own in drawn], titles, canvas)
    across, upright = (said(lines) for lines in (titles.under, titles.left)[:: -1 if frame.is_horizontal else 1])
    names = [
        own.name
        or (said(titles.right) or _right_name(axis) if axis is frame.second else upright) * (axes.count(axis) == 1)
        or (f"Series {at}" if len(drawn) > 1 else "Value")
        for at, (own, axis) in enumerate(zip(drawn, axes, strict=True), 1)
    ]
    cells, marks = [[row.text] + [""] * len(drawn) for row in rows], []
    for column, (own, axis) in enumerate(zip(drawn, axes, strict=True), 1):
        spots = _by_row(own, rows)
        for (row, spot), (text, is_estimate) in zip(
            spots.items(), values_of(list(spots.values()), axis, canvas), strict=True
        ):
            cells[row][column] = text
            marks.append(Mark(row, column, canvas.placed(spot.box), is_estimate))
    kinds = {own.kind for own in drawn}
    kind = "histogram" if are_bins else "combo" if len(kinds) > 1 else kinds.pop()
    named = np.mean([not name.startswith("Series ") for name in names])
    filled = len({mark.row for mark in marks}) / len(rows) * np.mean([bool(row.text) for row in rows]) ** 0.5
    return Chart(
        box=frame.box,
        chart={"bars": "hbar" if frame.is_horizontal else "vbar"}.get(kind, kind),
        confidence=float(0.92 * (0.6 + 0.4 * named) * filled**0.5 * (1 if is_settled else 0.8)),
        data=Data((across, *names), tuple(map(tuple, cells))),
        categories=_bands(rows, canvas),
        series=tuple(
            as_series(name, own.paint)
            for name, own in zip(names, drawn, strict=True)
            if own.kind not in ("box", "intervals")
        ),
        marks=tuple(marks),
        text_height=canvas.text_height,
    )


def _right_name(axis: Axis) -> str:
    return "Percentage (right axis)" if axis.ticks[0].text.endswith("%") else "Right axis"


def _by_row(own: Drawn, rows: Sequence[AxisLabel]) -> dict[int, Spot]:
    if own.at:
        return {at: spot for at, row in enumerate(rows) if (spot := own.at(row.at))}
    places, reach = np.array([row.at for row in rows]), 0.55 * float(np.median(np.diff([row.at for row in rows])))
    nearest = sorted(own.spots, key=lambda spot: (spot.box.width // 3, -np.abs(places - spot.x).min()))
    return {int(gaps.argmin()): spot for spot in nearest if (gaps := np.abs(places - spot.x)).min() <= reach}


def _bands(rows: Sequence[AxisLabel], canvas: Canvas) -> tuple[Region, ...]:
    xs, span = [row.at for row in rows], canvas.local(canvas.frame.box)
    edges = [(a + b) / 2 for a, b in pairwise([2 * xs[0] - xs[1], *xs, 2 * xs[-1] - xs[-2]])]
    shared = (*(tick.box for tick in canvas.frame.axis.ticks), *(swatch.box for swatch in canvas.swatches))
    return tuple(
        Region(
            row.text,
            canvas.placed(Box.rounded(left, span.y1, right, span.y2)),
            shared + tuple(t.box for t in row.lines),
        )
        for row, (left, right) in zip(rows, pairwise(edges), strict=True)
    )


def _scatter(drawn: list[Drawn], titles: Titles, canvas: Canvas) -> Chart | None:
    """A row for each point, named by the words beside it or else by its series."""
    frame, along = canvas.frame, canvas.frame.along
    assert along
    points = [(own, spot) for own in drawn for spot in own.spots]
    words = [
        t
        for t in canvas.texts
        if t.is_level and value_of(t.text) is None and not any(s.box.holds_centre_of(t.box) for s in canvas.swatches)
    ]
    gaps = sorted(
        (max(-box.x_overlap(spot.box), 0) + max(-box.y_overlap(spot.box), 0) + 0.1 * abs(box.cy - spot.head), at, place)
        for place, box in enumerate(canvas.local(text.box) for text in words)
        for at, (_, spot) in enumerate(points if len(points) < 4 * len(words) else ())
    )
    names: dict[int, int] = {}
    for gap, at, place in gaps:
        if gap < frame.line_height and at not in names and place not in names.values():
            names[at] = place
    labels = [words[names[at]].text.strip("•● ") if at in names else own.name for at, (own, _) in enumerate(points)]
    xs = rounded([(along.value(x := spot.x + frame.area.x1), along.per_pixel(x)) for _, spot in points])
    ys = rounded(
        [(frame.axis.scale.value(y := s.head + frame.area.y1), frame.axis.scale.per_pixel(y)) for _, s in points]
    )
    boxes = [canvas.placed(spot.box) for _, spot in points]
    return Chart(
        box=frame.box,
        chart="scatter",
        confidence=0.8 if len(points) > 2 else 0.3,
        data=Data(
            ("Name", said(titles.under) or "x", said(titles.left) or "y"), tuple(zip(labels, xs, ys, strict=True))
        ),
        categories=tuple(map(Region, labels, boxes)),
        marks=tuple(Mark(row, column, box, True) for row, box in enumerate(boxes) for column in (1, 2)),
        text_height=canvas.text_height,
    )
